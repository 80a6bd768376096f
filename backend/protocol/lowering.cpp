#include "backend/protocol/lowering.h"

#include <fmt/format.h>

#include <algorithm>

#include "ir/build.h"
#include "ir/walk.h"

namespace plumbline::backend {
namespace {

using namespace ir;

/// Nested loops multiply.
constexpr std::int64_t kMostUnrolledStatements = 1 << 16;

ExprRef read(const Program& program, FieldId field, int k_offset = 0) {
  return make_read(program, {field, {0, 0, k_offset}});
}

StmtRef store(const Program& program, FieldId field, ExprRef value) {
  return make_assign(program, {field}, std::move(value));
}

/// 1 or -1 for a literal or a negated one, else 0.
int sign_of(const Expr& expr) {
  if (const auto* cast = std::get_if<Cast>(&expr.node); cast && !cast->written) return sign_of(*cast->operand);
  if (const auto* unary = std::get_if<Unary>(&expr.node))
    return unary->op == UnaryOp::Negate ? -sign_of(*unary->operand) : 0;
  const auto* literal = std::get_if<Literal>(&expr.node);
  return !literal ? 0 : std::get<std::int64_t>(literal->value) > 0 ? 1 : -1;
}

ExprRef is_short_of(const ExprRef& next, const ExprRef& stop, const ExprRef& step, Type literal_int) {
  const ExprRef up = make_binary(BinaryOp::Less, next, stop), down = make_binary(BinaryOp::Greater, next, stop);
  if (sign_of(*step) != 0) return sign_of(*step) > 0 ? up : down;
  const ExprRef zero = make_integer(0, literal_int);
  return make_binary(BinaryOp::Or, make_binary(BinaryOp::And, make_binary(BinaryOp::Greater, step, zero), up),
                     make_binary(BinaryOp::And, make_binary(BinaryOp::Less, step, zero), down));
}

void append_while(const For& loop, Program& program, Body& lowered) {
  const auto evaluated_once = [&](const ExprRef& value, std::string_view suffix) {
    if (sign_of(*value) != 0) return value;
    const FieldId field = add_field(program, loop.counter, suffix, value->type);
    lowered.push_back(store(program, field, value));
    return read(program, field);
  };
  const Type type = promote(promote(program.literal_int, loop.start->type), promote(loop.stop->type, loop.step->type));
  const FieldId next = add_field(program, loop.counter, "next", type);
  lowered.push_back(store(program, next, loop.start));
  const ExprRef stop = evaluated_once(loop.stop, "stop");
  const ExprRef step = evaluated_once(loop.step, "step");

  Body body{store(program, loop.counter, read(program, next))};
  std::ranges::move(with_while_loops(loop.body, program), std::back_inserter(body));
  body.push_back(store(program, next, make_binary(BinaryOp::Add, read(program, next), step)));
  lowered.push_back(
      make_stmt(While{is_short_of(read(program, next), stop, step, program.literal_int), std::move(body)}));
}

/// The value of sums, differences and products of integer literals, unless one on the way is large for its type.
std::optional<std::int64_t> constant_of(const Expr& expr) {
  if (!is_integer(expr.type)) return std::nullopt;
  std::optional<std::int64_t> value;
  if (const auto* literal = std::get_if<Literal>(&expr.node)) value = std::get<std::int64_t>(literal->value);
  if (const auto* cast = std::get_if<Cast>(&expr.node)) value = constant_of(*cast->operand);
  if (const auto* unary = std::get_if<Unary>(&expr.node); unary && unary->op == UnaryOp::Negate) {
    if (const auto operand = constant_of(*unary->operand)) value = -*operand;
  }
  if (const auto* binary = std::get_if<Binary>(&expr.node)) {
    const auto a = constant_of(*binary->lhs), b = constant_of(*binary->rhs);
    if (a && b && binary->op == BinaryOp::Add) value = *a + *b;
    if (a && b && binary->op == BinaryOp::Subtract) value = *a - *b;
    if (a && b && binary->op == BinaryOp::Multiply) value = *a * *b;
  }
  const std::int64_t limit = std::int64_t{1} << (8 * std::min<std::int64_t>(size_of(expr.type), 4) - 1);
  return value && *value > -limit && *value < limit ? value : std::nullopt;
}

class Unroller {
 public:
  explicit Unroller(const Program& program) : program_(program) {}

  std::optional<Body> run(const For& loop) {
    Body rounds;
    append_rounds(loop, rounds);
    return has_failed_ ? std::nullopt : std::optional(rounds);
  }

 private:
  void append_rounds(const For& loop, Body& rounds) {
    const auto start = constant_of(*with_counters(loop.start)), stop = constant_of(*with_counters(loop.stop)),
               step = constant_of(*with_counters(loop.step));
    has_failed_ |= !start || !stop || step.value_or(0) == 0;
    for (std::int64_t round = 0; !has_failed_; ++round) {
      const std::int64_t next = *start + round * *step;
      if (*step > 0 ? next >= *stop : next <= *stop) break;
      const StmtRef count = store(program_, loop.counter, make_integer(next, Type::Int64));
      rounds.push_back(count);
      known_[loop.counter] = constant_of(*std::get<Assign>(count->node).value);
      std::ranges::move(unroll(loop.body), std::back_inserter(rounds));
      has_failed_ |= round == kMostUnrolledRounds || (statements_ += std::ssize(loop.body)) > kMostUnrolledStatements;
    }
    known_.erase(loop.counter);
  }

  Body unroll(const Body& body) {
    Body result;
    for (const StmtRef& stmt : body) {
      if (const auto* loop = std::get_if<For>(&stmt->node)) {
        append_rounds(*loop, result);
        continue;
      }
      // Its later rounds would see what its earlier ones store.
      if (std::holds_alternative<While>(stmt->node)) forget_stores_of(*stmt);
      result.push_back(
          map_parts(*stmt, std::bind_front(&Unroller::with_counters, this), std::bind_front(&Unroller::unroll, this)));
      forget_stores_of(*stmt);
    }
    return result;
  }

  void forget_stores_of(const Stmt& stmt) {
    for (const Use& use : uses_of(stmt)) {
      if (use.writes) known_.erase(use.access.field);
    }
  }

  ExprRef with_counters(const ExprRef& expr) {
    const auto* read = std::get_if<Read>(&expr->node);
    const bool is_here = read && read->access.offset == Offset{} && !read->access.level;
    const auto value = is_here ? known_[read->access.field] : std::nullopt;
    return value ? make_integer(*value, expr->type)
                 : map_operands(expr, std::bind_front(&Unroller::with_counters, this));
  }

  const Program& program_;
  std::map<FieldId, std::optional<std::int64_t>> known_;  ///< The values of counters.
  std::int64_t statements_ = 0;
  bool has_failed_ = false;
};

}  // namespace

FieldId add_field(Program& program, FieldId after, std::string_view suffix, Type type, Role role) {
  std::string name = fmt::format("{}_{}", program.fields[after].name, suffix);
  while (std::ranges::count(program.fields, name, &Field::name) > 0) name += '_';
  program.fields.push_back({std::move(name), role, type, role == Role::ScanLocal ? kIJ : kIJK});
  return program.fields.size() - 1;
}

Body with_while_loops(const Body& body, Program& program) {
  const auto as_it_is = [](const ExprRef& expr) { return expr; };
  const auto lower = [&](const Body& inner) { return with_while_loops(inner, program); };
  Body lowered;
  for (const StmtRef& stmt : body) {
    if (const auto* loop = std::get_if<For>(&stmt->node)) {
      append_while(*loop, program, lowered);
    } else {
      lowered.push_back(map_parts(*stmt, as_it_is, lower));
    }
  }
  return lowered;
}

std::optional<Body> unrolled(const For& loop, const Program& program) { return Unroller(program).run(loop); }

Body ScanSteps::carry_over(const Program& program, int k_offset) const {
  Body stores;
  for (const auto& [carry, result] : carries) stores.push_back(store(program, carry, read(program, result, k_offset)));
  return stores;
}

ScanSteps steps_of(const Scan& scan, Program& program, Role role) {
  ScanSteps steps;
  for (const Scan::Argument& argument : scan.arguments)
    steps.level.push_back(store(program, argument.local, argument.value));
  steps.level.insert(steps.level.end(), scan.body.begin(), scan.body.end());
  Body targets;
  for (const Scan::Member& member : scan.members) {
    const FieldId result = add_field(program, member.carry, "new", member.init->type, role);
    steps.carries.emplace_back(member.carry, result);
    steps.start.push_back(store(program, member.carry, member.init));
    steps.level.push_back(store(program, result, member.next));
    targets.push_back(store(program, member.target, read(program, result)));
  }
  steps.level.insert(steps.level.end(), targets.begin(), targets.end());
  return steps;
}

}  // namespace plumbline::backend
