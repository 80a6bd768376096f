// Array constructors and structure constructors.
#include "front/fortran/lowering.h"

namespace plumbline::front::fortran {

/// False unless the number of its elements is a constant.
bool Lowering::add_scalars(const Node& item, Operands& scalars) {
  if (item.is("implied-do")) {
    const auto is_constant = [&](const Node& limit) { return !limit.is_given() || is_literal(integer(limit)); };
    bool is_counted = std::ranges::all_of(std::span(item.children).first(3), is_constant);
    if (!is_counted) return false;
    for_each_round(item, [&] {
      for (const Node& inner : item[3].children) is_counted = is_counted && add_scalars(inner, scalars);
    });
    return is_counted;
  }
  const Operand value = evaluate(item);
  if (value.type.derived) refuse(item.pos, "an array constructor of a derived type");
  if (value.rank() == 0)
    return scalars.push_back({value.type, {}, Operand::of(frozen(value.value())).at, {}, {}, value.text}), true;
  const std::optional<std::vector<ExprRef>> literals = literals_of(value);
  for (const ExprRef& literal : literals.value_or(std::vector<ExprRef>()))
    scalars.push_back({value.type, {}, Operand::of(literal).at});
  return literals.has_value();
}

void Lowering::for_each_item(const Node& item, const std::function<void(const Operand&)>& visit) {
  if (!item.is("implied-do")) return visit(evaluate(item));
  ir::For loop{scratch(Type::Int32),
               integer(item[0]),
               integer(item[1]),
               item[2].is_given() ? integer(item[2]) : whole(1),
               {},
               true};
  context_.names.emplace_back(item.text, Operand::of(read({loop.counter}, item.pos)));
  loop.body = collect([&] {
    for (const Node& inner : item[3].children) for_each_item(inner, visit);
  });
  context_.names.pop_back();
  emit(std::move(loop));
}

Operand Lowering::array_constructor(const Node& node) {
  std::optional<DataType> type = node[0].is_given() ? std::optional(type_from(node[0])) : std::nullopt;
  Operands scalars;
  bool is_counted = true;
  const ir::Body before = collect([&] {
    for (const Node& item : node.from(1)) is_counted = is_counted && add_scalars(item, scalars);
  });
  if (is_counted && (type || !scalars.empty())) {
    body_->insert(body_->end(), before.begin(), before.end());
    if (!type) type = scalars[0].type;
    std::vector<ExprRef> elements;
    for (const Operand& scalar : scalars) elements.push_back(as_type(*type, scalar, node.pos).value());
    return vector_of(*type, elements);
  }
  // Its elements are counted first.
  const ir::FieldId count = scratch(Type::Int32, whole(0));
  const auto add = [&](const ExprRef& more) { store({count}, plus(read({count}, pos_), more, pos_)); };
  for (const Node& item : node.from(1)) {
    for_each_item(item, [&](const Operand& value) {
      if (!type) type = value.type;
      add(product(value.extents, pos_));
    });
  }
  if (!type || type->derived) refuse(node.pos, "this array constructor");
  const Operand array = operand_of(temporary(*type, {read({count}, pos_)}), node.pos);
  store({count}, whole(0));
  for (const Node& item : node.from(1)) {
    for_each_item(item, [&](const Operand& value) {
      const Operand stored = as_type(*type, value, node.pos);
      for_each_position(value.extents, [&](const Position& position) {
        add(whole(1));
        store(array.place({read({count}, pos_)}), stored.at(position));
      });
    });
  }
  return {array.type, array.extents, array.at};
}

Operand Lowering::vector_of(const DataType& type, const std::vector<ExprRef>& elements) {
  const ExprRef size = whole(std::ssize(elements));
  const bool is_constant = std::ranges::all_of(elements, is_literal);
  const Operand array = operand_of(
      is_constant ? table_of(type, {{whole(1), size}}, elements, "(constant)") : temporary(type, {size}), pos_);
  for (std::int64_t n = 0; !is_constant && n < std::ssize(elements); ++n)
    store(array.place({whole(n + 1)}), elements[n]);
  return {array.type, array.extents, array.at};
}

Operand Lowering::structure_constructor(const Symbol& type, const Arguments& arguments, const SourcePos& pos) {
  const Variable made = temporary({DataType::Base::Derived, 0, &type}, {});
  const std::vector<const Symbol*> members = library_.components_of(type);
  if (arguments.size() > members.size())
    reject(pos, fmt::format("`{}` has only {} component(s)", type.name, members.size()));
  for (std::size_t n = 0; n < arguments.size(); ++n) {
    const Variable part = component(made, arguments[n].keyword.empty() ? members[n]->name : arguments[n].keyword, pos);
    if (!arguments[n].value) continue;
    if (part.symbol->has("pointer")) refuse(pos, "a pointer assignment");
    assign(operand_of(part, pos), *arguments[n].value);
  }
  return operand_of(made, pos);
}

}  // namespace plumbline::front::fortran
