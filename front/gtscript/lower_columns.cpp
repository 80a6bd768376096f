// Scans and reductions: the additions that work on many points at once.
#include <algorithm>
#include <utility>

#include "front/gtscript/lowering.h"
#include "front/python/library.h"

namespace plumbline::front {
namespace {

[[noreturn]] void bad_scan(const SourcePos& pos, std::string_view message) {
  illegal(
      pos, "scan-operator", message,
      "write `@scan_operator(axis=K, forward=True, init=(0.0, 0))` on a `def step(carry, x)` that ends by returning "
      "the next carry");
}

[[noreturn]] void wrong_shape(const Node& node, const Carry& carry) {
  illegal(node.pos, "tuple-shape",
          fmt::format("this does not match the carry, which here is {}",
                      carry.members.empty() ? "one value" : fmt::format("a tuple of {}", carry.members.size())),
          "nest the tuples as `init` does");
}

int mentions(const Line& line, std::string_view name) {
  auto count =
      std::count_if(line.tokens.begin(), line.tokens.end(), [&](const Token& token) { return token.text == name; });
  for (const Line* inner : line.body) count += mentions(*inner, name);
  return static_cast<int>(count);
}

bool matches(const Node& names, const Value& init, std::set<std::string>& seen) {
  const auto* members = init.as<Sequence>();
  if (!members) return names.kind == Kind::Name && seen.insert(names.text).second;
  if (names.kind != Kind::Tuple || names.parts.size() != (*members)->size()) return false;
  for (std::size_t n = 0; n < names.parts.size(); ++n) {
    if (!matches(names[n], (**members)[n], seen)) return false;
  }
  return true;
}

/// If the operator starts with `a, b = carry` and never mentions `carry` again, these are the members' own names.
const Node* member_names(const Function& function, const Value& init) {
  const Statement& first = function.body.front();
  const std::string& carry = function.parameters.front().name.text;
  if (first.form != Form::Assign || !first.parts[1].is_name(carry) || mentions(*function.line, carry) != 2)
    return nullptr;
  std::set<std::string> seen;
  for (const Parameter& parameter : function.parameters) seen.insert(parameter.name.text);
  return init.as<Sequence>() && matches(first.parts[0], init, seen) ? &first.parts[0] : nullptr;
}

}  // namespace

/// Returns `init`.
Value Lowering::scan_options(const Callee& callee, ir::Scan& scan) {
  const Node& decorator = *callee.scan;
  if (decorator.kind != Kind::Call) bad_scan(decorator.pos, "a scan operator needs its axis");
  const std::vector<const Node*> options = bind_arguments(decorator, {"axis", "forward", "init"});
  const Frame outside{&stencil_, {callee.function->line}};
  const auto option = [&](std::size_t n, Value fallback) {
    return options[n] ? constant(*options[n], outside) : fallback;
  };
  if (option(0, {}) != *predefined("K")) bad_scan(decorator.pos, "a scan runs along K");
  scan.forward = truth_of(option(1, {python_bool(true)}), decorator.pos);
  return option(2, {python_float(0)});
}

Carry Lowering::declare_carry(const Value& init, const std::string& hint, const Node* names, Frame& frame,
                              ir::Scan& scan) {
  const Node& first = frame.function->parameters.front().name;
  const Descent descent(depth_, first.pos);
  charge(1, first.pos);
  Carry carry;
  if (const auto* members = init.as<Sequence>()) {
    if ((*members)->empty()) bad_scan(first.pos, "this carry's `init` holds an empty tuple");
    for (std::size_t n = 0; n < (*members)->size(); ++n) {
      carry.members.push_back(
          declare_carry((**members)[n], fmt::format("{}_{}", hint, n), names ? &(*names)[n] : nullptr, frame, scan));
    }
    return carry;
  }
  const ir::ExprRef literal = literal_of(init, first);
  const FieldType type{ir::kIJ, literal->type};
  carry.field = names ? add_temporary(*names, frame, type) : add_field(hint, false, type, first.pos);
  scan.members.push_back({carry.field, literal});
  return carry;
}

/// Null unless `node` is a tuple carry or, as in `carry[1][0]`, a part of one.
const Carry* Lowering::carry_at(const Node& node, const Frame& frame) {
  if (frame.tuples.empty()) return nullptr;
  if (node.kind == Kind::Name) {
    const auto found = frame.tuples.find(node.text);
    return found == frame.tuples.end() ? nullptr : &found->second;
  }
  const Carry* whole = node.kind == Kind::Subscript ? carry_at(node[0], frame) : nullptr;
  if (!whole) return nullptr;
  const Value index = constant(node[1], frame);
  const auto* number = index.as<Number>();
  const std::int64_t size = std::ssize(whole->members);
  if (!number || !is_integer(number->dtype.type) || number->integer < -size || number->integer >= size) {
    wrong_shape(node[1], *whole);
  }
  return &whole->members[static_cast<std::size_t>((number->integer + size) % size)];
}

void Lowering::pair_up(const Node& target, const Carry& carry, std::vector<Store>& stores) {
  charge(1, target.pos);
  if (carry.members.size() != (target.kind == Kind::Tuple ? target.parts.size() : 0)) wrong_shape(target, carry);
  if (carry.members.empty()) stores.emplace_back(&target, ir::make_read(program_, {carry.field}, target.pos));
  for (std::size_t n = 0; n < carry.members.size(); ++n) pair_up(target[n], carry.members[n], stores);
}

void Lowering::next_values(const Node& value, const Carry& carry, Frame& frame, std::vector<ir::ExprRef>& values) {
  if (carry.members.empty()) {
    values.push_back(lower(value, frame));
  } else if (value.kind == Kind::Tuple && value.parts.size() == carry.members.size()) {
    for (std::size_t n = 0; n < value.parts.size(); ++n) next_values(value[n], carry.members[n], frame, values);
  } else if (const Carry* kept = carry_at(value, frame); kept && kept->members.size() == carry.members.size()) {
    for (std::size_t n = 0; n < carry.members.size(); ++n) {
      const Node member{Kind::Subscript, "", value.pos, {value, Node{Kind::Number, std::to_string(n), value.pos}}};
      next_values(member, carry.members[n], frame, values);
    }
  } else {
    wrong_shape(value, carry);
  }
}

void Lowering::lower_scan(const Target& target, const Node& call, const Callee& callee, Frame& frame) {
  const Function& function = *callee.function;
  if (in_scan_)
    illegal(call.pos, "scan-placement", "a scan cannot stand inside another", "run them one after the other");
  note_addition(call.pos, "scan", "a scan");
  Frame inner = enter(call, callee, frame);
  if (function.parameters.empty() || function.body.back().form != Form::Return) {
    bad_scan(function.name.pos, "a scan operator takes the carry first, and ends with its `return`");
  }
  ir::Scan scan;
  const Value init = scan_options(callee, scan);
  const std::vector<const Node*> arguments = arguments_of(call, function, 1);
  for (std::size_t n = 0; n < arguments.size(); ++n) {
    scan.arguments.push_back({0, argument_value(arguments[n], function.parameters[n + 1], function, frame)});
  }

  in_scan_ = true;
  const Node *names = member_names(function, init), &first = function.parameters.front().name;
  const Carry carry = declare_carry(init, first.text, init.as<Sequence>() ? names : &first, inner, scan);
  if (init.as<Sequence>() && !names) inner.tuples[first.text] = carry;
  for (std::size_t n = 0; n < arguments.size(); ++n) {
    scan.arguments[n].local =
        add_temporary(function.parameters[n + 1].name, inner, {ir::kIJ, scan.arguments[n].value->type});
  }
  scan.body = lower_body(Statements(function.body).first(function.body.size() - 1).subspan(names ? 1 : 0), inner);
  std::vector<ir::ExprRef> values;
  ir::Body* const outer = std::exchange(body_, &scan.body);
  next_values(function.body.back().parts[0], carry, inner, values);
  body_ = outer;
  in_scan_ = false;

  std::vector<Store> results;
  pair_up(*target.node, carry, results);
  for (std::size_t n = 0; n < values.size(); ++n) {
    ir::Scan::Member& member = scan.members[n];
    warn_if_truncated(member.carry, *values[n], values[n]->pos);
    member.next = convert(member.init->type, values[n]);
    member.target = whole_target(*results[n].first, *target.frame, {ir::kIJK, member.init->type});
    warn_if_truncated(member.target, *results[n].second, results[n].first->pos);
  }
  emit(ir::make_stmt(std::move(scan), target.pos));
}

void Lowering::lower_reduction(const Target& target, const Node& call, ir::ReduceKind kind, Frame& frame) {
  if (in_scan_)
    illegal(call.pos, "reduction-placement", "a reduction cannot stand inside a scan", "reduce before the scan");
  note_addition(call.pos, "reduction", "a reduction");
  const std::vector<const Node*> arguments = bind_arguments(call, {"value", "over"});
  std::optional<ir::Axes> over;
  if (arguments[0] && arguments[1]) {
    const std::optional<Value> spelled =
        arguments[1]->kind == Kind::Name ? predefined(arguments[1]->text) : std::nullopt;
    over = axes_in(spelled ? *spelled : constant(*arguments[1], frame), arguments[1]->pos);
  }
  if (!over || *over == ir::Axes{}) {
    illegal(call.pos, "call-arguments", "a reduction needs a value and the axes to reduce over",
            fmt::format("write `{}(x, over=K)`, or name other axes, such as `IJ` or `IJK`", call[0].text));
  }
  ir::Reduce reduce{kind, *over, lower(*arguments[0], frame)};
  if (reduce.value->type == Type::Bool) {
    illegal(arguments[0]->pos, "operand-type", "a reduction needs numbers, but this is a bool",
            "convert it with `int(x)`");
  }
  const std::vector<const Node*> names = members_of(*target.node);
  if (names.size() != (kind == ir::ReduceKind::MinMax ? 2U : 1U)) {
    illegal(target.node->pos, "tuple-shape", "the targets do not match the reduction's results",
            "`reduce_min_max` gives two, and the other reductions one");
  }
  for (const Node* name : names) {
    reduce.targets.push_back(whole_target(*name, *target.frame, {{!over->i, !over->j, !over->k}, reduce.value->type}));
    warn_if_truncated(reduce.targets.back(), *reduce.value, target.pos);
  }
  emit(ir::make_stmt(std::move(reduce), target.pos));
}

}  // namespace plumbline::front
