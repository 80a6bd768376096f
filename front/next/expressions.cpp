// Names, literals, members and choices between whole values.
#include <algorithm>

#include "front/next/lowering.h"

namespace plumbline::front::next {
namespace {

ir::ExprRef literal_for(const Number& number, const SourcePos& pos) {
  const Type type = number.dtype.type;
  if (is_float(type)) return ir::make_float(number.real, type, pos);
  const bool is_narrow =
      number.dtype.python && type == Type::Int64 && number.integer == static_cast<std::int32_t>(number.integer);
  return ir::make_integer(number.integer, is_narrow ? Type::Int32 : type, pos);
}

std::int64_t size_of(const Item& item) {
  if (const IndexSet* set = item.as<IndexSet>()) return set->comparisons;
  if (!item.as<Members>()) return 0;
  std::int64_t size = 1;
  for (const Item& member : item.as<Members>()->items) size += size_of(member);
  return size;
}

/// So that a diagnostic points at the use of a name, and not at the call that bound it.
Item placed_at(Item item, const SourcePos& pos) {
  if (Term* term = std::get_if<Term>(&item.held); term && ir::field_read_by(*term->expr))
    term->expr = std::make_shared<const ir::Expr>(ir::Expr{term->expr->node, term->type(), pos});
  return item;
}

}  // namespace

Item Lowering::evaluate(const Node& node) {
  const Descent descent(depth_, node.pos);
  switch (node.kind) {
    case Kind::Name: return evaluate_name(node);
    case Kind::Number: return item_for({number_of(node)}, node.pos);
    case Kind::Attribute: return placed_at(evaluate_attribute(node), node.pos);
    case Kind::Subscript: return placed_at(evaluate_subscript(node), node.pos);
    case Kind::Call: return evaluate_call(node);
    case Kind::Unary: return evaluate_unary(node);
    case Kind::Binary: return evaluate_binary(node);
    case Kind::Conditional: {
      const Term flag = flag_of(node[1]);
      const Item if_true = evaluate(node[0]);
      return choose(flag, if_true, evaluate(node[2]), node.pos);
    }
    case Kind::Tuple: {
      if (node.text == "[") break;
      Members members;
      for (const Node& part : node.parts) members.items.push_back(evaluate(part));
      return {std::move(members)};
    }
    case Kind::Chain:
      illegal(node.pos, "not-in-language", "gt4py.next has no chains of comparisons", "write `(a < b) & (b < c)`");
    default: break;
  }
  illegal(node.pos, "not-in-language", "gt4py.next has no such expression",
          "use operators, calls, tuples and literals");
}

bool Lowering::is_local(const std::string& name) const {
  return frame_->names.contains(name) || frame_->function->assigned.contains(name);
}

Item Lowering::evaluate_name(const Node& node) {
  if (!is_local(node.text)) {
    Item item = evaluate_outside(node, {frame_->function->line, true, true});
    if (item.as<Term>() && node.text != "True" && node.text != "False")
      lowered_.embedded_only = fmt::format("`{}` is a plain number from outside", node.text);
    return item;
  }
  const auto found = frame_->names.find(node.text);
  if (found == frame_->names.end())
    illegal(node.pos, "unknown-name", fmt::format("`{}` has no value here", node.text),
            "assign it first, and in both arms of an `if`");
  spend(size_of(found->second), node.pos);
  if (frame_ != program_frame_) return placed_at(found->second, node.pos);
  return map_terms(found->second, node.pos, [&](const Term& term) { return latest(term, node.pos); });
}

Item Lowering::evaluate_outside(const Node& node, Place place) {
  return item_for(module_.evaluate(node, {place}), node.pos);
}

Item Lowering::item_for(const Value& value, const SourcePos& pos) {
  spend(1, pos);
  if (const Number* number = value.as<Number>()) return {Term{literal_for(*number, pos)}};
  if (!value.as<Sequence>()) return {value};
  const Descent descent(depth_, pos);
  Members members;
  for (const Value& member : **value.as<Sequence>()) members.items.push_back(item_for(member, pos));
  return {std::move(members)};
}

Item Lowering::evaluate_attribute(const Node& node) {
  const std::string dotted = dotted_name(node);
  if (!dotted.empty() && !is_local(dotted.substr(0, dotted.find('.'))))
    return evaluate_outside(node, {frame_->function->line, true, true});
  const Item owner = evaluate(node[0]);
  if (const Members* members = owner.as<Members>(); members && members->record) {
    const std::vector<RecordMember> declared = members_of_record(module_, *members->record, node.pos);
    const auto found = std::ranges::find(declared, node.text, &RecordMember::name);
    if (found != declared.end()) return members->items[found - declared.begin()];
  }
  illegal(node.pos, "collection", fmt::format("this has no member `{}`", node.text),
          "only a named collection has names for its members");
}

std::int64_t Lowering::whole_literal(const Node& node) {
  const Term term = term_of(node);
  const auto* literal = std::get_if<ir::Literal>(&term.expr->node);
  if (!literal || term.is_field || !is_integer(term.type()))
    illegal(node.pos, "not-a-literal", "a whole literal is needed here", "write a number, or a member of an `Enum`");
  return std::get<std::int64_t>(literal->value);
}

Item Lowering::evaluate_subscript(const Node& node) {
  const Item owner = evaluate(node[0]);
  if (const Members* members = owner.as<Members>()) {
    const std::int64_t index = whole_literal(node[1]), size = std::ssize(members->items);
    if (index >= -size && index < size) return members->items[index < 0 ? index + size : index];
    illegal(node[1].pos, "index-range", fmt::format("this tuple has {} members, and none at {}", size, index),
            "count from 0");
  }
  if (const Term* field = owner.as<Term>()) {
    const Item slot = node[1].kind == Kind::Call ? evaluate(node[1]) : Item{Value{}};
    if (slot.as<Slot>()) return {slot_of(*field, *slot.as<Slot>(), node.pos)};
    illegal(node[1].pos, "dimensions", "only a slot of a sparse field can be taken so",
            "write `w[C2EDim(0)]`; only `out` can be sliced");
  }
  Shift shift = shift_in(owner, node[0].pos);
  if (shift.table.empty()) {
    shift.offset = std::clamp(whole_literal(node[1]), -kMaxBound, kMaxBound);
  } else {
    shift.slot = whole_literal(node[1]);
  }
  return {shift};
}

Term Lowering::flag_of(const Node& node) {
  const Term flag = term_of(node);
  if (flag.is_field || flag.type() != Type::Bool) {
    illegal(node.pos, "condition-type",
            fmt::format("`if` needs a scalar bool, but this is {}", spell(program_, spec_of({flag}, node.pos))),
            "compare it, and for a field use `where`");
  }
  return named(flag, "", node.pos);
}

Item Lowering::choose(const Term& flag, const Item& if_true, const Item& if_false, const SourcePos& pos) {
  require_spec(spec_of(if_true, pos), if_false, "like the first arm, the second", pos);
  return map_terms(if_true, if_false, pos, [&](const Term& first, const Term& second) {
    return first.expr == second.expr ? first : select(flag, first, second, true, pos);
  });
}

}  // namespace plumbline::front::next
