// The statements inside a block.
#include <cmath>
#include <utility>

#include "front/gtscript/lowering.h"
#include "ir/walk.h"

namespace plumbline::front {
namespace {

bool is_whole(const ir::Expr& value) {
  if (const auto* unary = std::get_if<ir::Unary>(&value.node)) {
    return unary->op >= ir::UnaryOp::Floor && unary->op <= ir::UnaryOp::RoundAway;
  }
  const auto* literal = std::get_if<ir::Literal>(&value.node);
  return literal && std::trunc(std::get<double>(literal->value)) == std::get<double>(literal->value);
}

}  // namespace

void Lowering::emit(ir::StmtRef stmt) { body_->push_back(std::move(stmt)); }

ir::Body Lowering::lower_body(Statements statements, Frame& frame) {
  ir::Body body;
  ir::Body* const outer = std::exchange(body_, &body);
  each_live(statements, frame, [&](const Statement& statement) {
    lower_statement(statement, frame);
    if (statement.form != Form::Declare) require_no_valueless(frame);
  });
  require_no_valueless(frame);
  body_ = outer;
  return body;
}

void Lowering::lower_statement(const Statement& statement, Frame& frame) {
  const std::vector<Node>& parts = statement.parts;
  if (statement.else_pos && statement.form != Form::If) {
    if (statement.form == Form::For) {
      illegal(*statement.else_pos, "unsupported-statement", "a `for` loop has no `else`",
              "put its body after the loop");
    }
    warn({*statement.else_pos, "GTScript drops the `else` of a `while`: its body never runs",
          "put its body after the loop", "dropped-else"});
  }
  switch (statement.form) {
    case Form::Assign:
      if (frame.caller) check_target_in_function(statement, frame);
      return assign({&parts[0], &frame, statement.pos}, parts[1], frame);
    case Form::Declare: return lower_declaration(statement, frame);
    case Form::For: return lower_for(statement, frame);
    case Form::If:
      return emit(ir::make_stmt(ir::If{lower_condition(parts[0], frame), lower_body(statement.body, frame),
                                       lower_body(statement.otherwise, frame)},
                                statement.pos));
    case Form::While:
      return emit(
          ir::make_stmt(ir::While{lower_condition(parts[0], frame), lower_body(statement.body, frame)}, statement.pos));
    case Form::With:
      if (parts.size() == 1 && parts[0].calls("horizontal") && !in_scan_)
        return lower_regions(parts[0], statement, frame);
      illegal(statement.pos, "statement-placement", "this `with` cannot stand here",
              "a block or a function can hold `with horizontal(...)` alone, and a scan operator no `with` at all");
    case Form::Return:
      if (!frame.result) {
        illegal(statement.pos, "return-placement", "this `return` cannot stand here",
                in_scan_ ? "make it the scan operator's last statement"
                         : "a stencil gives its results through its parameters");
      }
      if (frame.result->node->kind == Kind::Tuple && parts[0].kind != Kind::Tuple) {
        illegal(parts[0].pos, "tuple-shape", "the caller unpacks a tuple, but this `return` does not spell one out",
                "write `return a, b`", {{frame.result->pos, "it is unpacked here"}});
      }
      assign({frame.result->node, frame.result->frame, statement.pos}, parts[0], frame);
      return frame.result.reset();
    case Form::Externals:
    case Form::Expression:
    case Form::Foreign: break;
  }
  throw std::logic_error("a statement that acts at build time reached a block");
}

void Lowering::lower_declaration(const Statement& statement, Frame& frame) {
  const Node& name = statement.parts[0];
  FieldType type = declared_type(statement.parts[1], frame, true);
  if (name.kind != Kind::Name || !type.data_dims.empty() || (in_scan_ && type.axes != ir::kIJK)) {
    illegal(statement.pos, "declaration", "only a plain name without data dimensions can be declared here",
            "declare a temporary with data dimensions before the computations");
  }
  if (!frame.fields.contains(name.text)) frame.declared[name.text] = std::move(type);
  if (statement.parts.size() > 2) return assign({&name, &frame, statement.pos}, statement.parts[2], frame);
  frame.valueless.emplace(name.text, statement.pos);
}

/// The target of a loop, scan or reduction has no place for an annotation, so one may stand just before it.
void Lowering::require_no_valueless(const Frame& frame) {
  if (frame.valueless.empty()) return;
  illegal(frame.valueless.begin()->second, "declaration", "this annotation needs a value",
          "write `t: float32 = ...`; only the new target of a `for`, scan or reduction is declared on the line before");
}

ir::ExprRef Lowering::lower_condition(const Node& node, Frame& frame) {
  forbids_calls_ = "the condition of an `if` or `while`";
  ir::ExprRef condition = lower(node, frame);
  forbids_calls_ = nullptr;
  if (condition->type == Type::Bool) return condition;
  illegal(node.pos, "condition-type",
          fmt::format("a condition must be a bool, but this is {}", name_of(condition->type)),
          "compare it, as in `x != 0`");
}

void Lowering::lower_for(const Statement& statement, Frame& frame) {
  const Node &counter = statement.parts[0], &range = statement.parts[1];
  if (counter.kind != Kind::Name || !range.calls("range") || range.parts.size() < 2 || range.parts.size() > 4) {
    illegal(statement.pos, "for-range", "a `for` loop counts one name through a `range`",
            "write `for n in range(start, stop, step):`");
  }
  note_addition(statement.pos, "for-loop", "a `for` loop");
  std::vector<ir::ExprRef> bounds;
  Type type = program_.literal_int;
  if (range.parts.size() == 2) bounds.push_back(ir::make_integer(0, type, range.pos));
  for (std::size_t n = 1; n < range.parts.size(); ++n) {
    type = promote(type, bounds.emplace_back(lower(range[n], frame))->type);
    if (is_integer(bounds.back()->type)) continue;
    illegal(range[n].pos, "for-range",
            fmt::format("a `range` takes integers, but this is {}", name_of(bounds.back()->type)),
            "convert it with `int(x)`");
  }
  if (bounds.size() == 2) bounds.push_back(ir::make_integer(1, program_.literal_int, range.pos));
  const ir::FieldId id = whole_target(counter, frame, {ir::kIJK, type});
  if (const ir::Field& field = program_.fields[id]; is_parameter(field.role) || !is_integer(field.type)) {
    illegal(counter.pos, "for-range", fmt::format("`{}` cannot count: it is no integer temporary", counter.text),
            "give the counter a new name");
  }
  emit(ir::make_stmt(ir::For{id, bounds[0], bounds[1], bounds[2], lower_body(statement.body, frame)}, statement.pos));
}

void Lowering::assign(const Target& target, const Node& value, Frame& frame) {
  if (assign_vector(target, value, frame)) return;
  const Callee callee = callee_of(value, frame);
  if (callee.reduction) return lower_reduction(target, value, *callee.reduction, frame);
  if (callee.scan) return lower_scan(target, value, callee, frame);
  if (callee.function) return inline_call(target, value, callee, frame);
  const Carry* carry = carry_at(value, frame);
  if (const std::string& name = target.node->text; carry && !carry->members.empty() && target.frame == &frame &&
                                                   target.node->kind == Kind::Name && !frame.fields.contains(name) &&
                                                   frame.tuples.try_emplace(name, *carry).second) {
    return;
  }
  std::vector<Store> stores;
  pair_up(target, *target.node, value, frame, stores);
  store_in_turn(target, stores);
}

void Lowering::pair_up(const Target& whole, const Node& target, const Node& value, Frame& frame,
                       std::vector<Store>& stores) {
  if (target.kind != Kind::Tuple) {
    const Type type = stores.emplace_back(&target, lower(value, frame)).second->type;
    // A later value of the tuple may read a name that this one brings in.
    if (target.kind == Kind::Name) target_of(target, *whole.frame, {ir::kIJK, type});
  } else if (const Carry* carry = carry_at(value, frame)) {
    pair_up(target, *carry, stores);
  } else if (value.kind == Kind::Tuple && value.parts.size() == target.parts.size()) {
    for (std::size_t n = 0; n < value.parts.size(); ++n) pair_up(whole, target[n], value[n], frame, stores);
  } else {
    illegal(value.pos, "tuple-shape",
            fmt::format("this gives {} value(s) to {} target(s)", members_of(value).size(), target.parts.size()),
            "give each target one value", {{target.pos, "the targets"}});
  }
}

void Lowering::store_in_turn(const Target& target, const std::vector<Store>& stores) {
  std::set<ir::FieldId> written;
  const auto warn_if_written = [&](const ir::Expr& expr) {
    const auto* read = std::get_if<ir::Read>(&expr.node);
    if (!read || !written.contains(read->access.field)) return;
    warn({expr.pos,
          fmt::format("this reads the new value of `{}`: unlike Python, GTScript assigns a tuple member by member",
                      program_.fields[read->access.field].name),
          "copy the old value into a temporary first",
          "sequential-tuple",
          {{target.node->pos, "the targets"}}});
  };
  for (const auto& [node, value] : stores) {
    if (!written.empty()) for_each_expr(value, warn_if_written);
    ir::Access access = target_of(*node, *target.frame, {ir::kIJK, value->type});
    written.insert(access.field);
    store(std::move(access), value, target.pos);
  }
}

void Lowering::store(ir::Access access, const ir::ExprRef& value, const SourcePos& pos) {
  warn_if_truncated(access.field, *value, pos);
  emit(ir::make_assign(program_, std::move(access), value, pos));
}

void Lowering::warn_if_truncated(ir::FieldId target, const ir::Expr& value, const SourcePos& pos) {
  const ir::Field& field = program_.fields[target];
  if (!is_integer(field.type) || !is_float(value.type) || is_whole(value)) return;
  warn({pos,
        fmt::format("this {} is truncated, since `{}` is {}", name_of(value.type), field.name, name_of(field.type)),
        is_parameter(field.role) ? "write `int(...)` if that is meant"
                                 : "start it as a float, as in `0.0`, or write `int(...)` if that is meant",
        "truncating-store",
        {{field.pos, fmt::format("`{}` takes its type here", field.name)}}});
}

}  // namespace plumbline::front
