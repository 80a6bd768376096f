// Variables and their parts: elements, sections and components.
#include "front/fortran/lowering.h"

namespace plumbline::front::fortran {

using Subscript = ir::Section::Subscript;

const Operand* Lowering::bound_name(const std::string& name) const {
  const auto found = std::find_if(context_.names.rbegin(), context_.names.rend(),
                                  [&](const auto& each) { return each.first == name; });
  return found == context_.names.rend() ? nullptr : &found->second;
}

std::optional<Operand> Lowering::named(const Node& name, bool may_be_absent, bool is_applied) {
  if (const Operand* bound = bound_name(name.text))
    return bound->variable ? operand_of(*bound->variable, name.pos) : *bound;
  if (is_applied) {
    const Symbol* symbol = library_.look_up(*context_.scope, name.text).symbol;
    const bool is_text = symbol && symbol->type && symbol->type->text == "character" && !symbol->has("external");
    if (!symbol || symbol->statement_function || (symbol->rank() == 0 && !is_text)) return std::nullopt;
  }
  const Symbol* symbol = library_.resolve(*context_.scope, name.text, name.pos);
  if (!symbol) symbol = &implicitly_declared(name.text, name.pos);
  if (symbol->procedure || symbol->has("external") || symbol->has("intrinsic") || !symbol->specifics.empty() ||
      symbol->components)
    refuse(name.pos, fmt::format("`{}` here: a procedure as an argument", name.text));
  const Variable variable = variable_of(*symbol, name.pos);
  if (variable.is_absent && !may_be_absent) {
    require(ir::make_bool(false), "absent-argument", fmt::format("the optional argument `{}` is absent", name.text),
            "guard this with `IF (PRESENT(...))`, or give the argument");
  }
  return operand_of(variable, name.pos);
}

std::optional<Operand> Lowering::designator(const Node& node, bool may_be_absent) {
  if (node.is("name")) return named(node, may_be_absent, false);
  if (!node.is("member") && !node.is("apply")) return std::nullopt;
  const Node& base = node[0];
  if (node.is("apply") && base.is("member")) {
    const Operand whole = evaluate(base[0]);
    if (!whole.variable) refuse(node.pos, "a component of this");
    return subscripted(component(*whole.variable, base.text, base.pos), node, whole.rank());
  }
  if (std::optional<Operand> parts = node.is("member") ? component_of_elements(node) : std::nullopt) return parts;
  const std::optional<Operand> whole = node.is("apply") && base.is("name") ? named(base, false, true) : evaluate(base);
  if (!whole) return std::nullopt;
  if (!whole->variable && whole->type.is(DataType::Base::Character)) return unknown(whole->type, node.pos);
  if (!whole->variable) refuse(node.pos, "a part of this");
  if (node.is("apply")) return subscripted(*whole->variable, node, 0);
  Variable part = component(*whole->variable, node.text, node.pos);
  if (whole->rank() == 0) return operand_of(part, node.pos);
  if (part.rank() > whole->rank()) reject(node.pos, "two parts of this are arrays");
  std::vector<Subscript> all;
  for (const Variable::Dimension& dimension : part.dimensions) all.push_back(all_of(dimension));
  return operand_of(section(part, all, std::vector(all.size(), fortran::whole(1))), node.pos);
}

/// `points(s)%x` is `points%x` with those subscripts, which may then be vectors.
std::optional<Operand> Lowering::component_of_elements(const Node& member) {
  const Node& apply = member[0];
  const std::optional<Operand> whole =
      apply.is("apply") && apply[0].is("name") ? named(apply[0], false, true) : std::nullopt;
  if (!whole || !whole->variable || !whole->variable->record) return std::nullopt;
  const Variable part = component(*whole->variable, member.text, member.pos);
  if (part.rank() != whole->rank() || part.record || part.is_deferred) return std::nullopt;
  return subscripted(part, apply, 0);
}

Subscript Lowering::all_of(const Variable::Dimension& dimension) const {
  return {dimension.lower, plus(dimension.extent, minus(dimension.lower, whole(1), pos_), pos_), whole(1)};
}

/// The first `skipped` dimensions are those of the array that it is a component of, and are taken whole.
Operand Lowering::subscripted(const Variable& variable, const Node& apply, std::size_t skipped) {
  if (variable.rank() == skipped && variable.type.is(DataType::Base::Character)) {
    // A substring is not followed, and to assign to one leaves all the text unknown.
    Operand part = unknown({DataType::Base::Character, 1}, apply.pos);
    part.place = [access = variable.access](const Position&) { return access; };
    if (skipped > 0) refuse(apply.pos, "substrings of an array");
    return part;
  }
  if (apply.children.size() - 1 + skipped != variable.rank())
    reject(apply.pos, fmt::format("`{}` has {} dimension(s), but is given {} subscript(s)", variable.name,
                                  variable.rank() - skipped, apply.children.size() - 1));
  std::vector<Subscript> subscripts;
  std::vector<std::optional<Operand>> vectors;
  std::vector<ExprRef> lower_bounds;
  for (std::size_t n = 0; n < variable.rank(); ++n) {
    Subscript& subscript = subscripts.emplace_back(all_of(variable.dimensions[n]));
    const Node* given = n < skipped ? nullptr : &apply[n - skipped + 1];
    std::optional<Operand> index = given && !given->is("range") ? std::optional(evaluate(*given)) : std::nullopt;
    if (index && (!index->type.is(DataType::Base::Integer) || index->rank() > 1))
      refuse(given->pos, "a subscript that is no integer");
    if (index && index->rank() == 0) {
      subscript = {index->value()};
      continue;
    }
    for (std::size_t part = 0; given && !index && part < 3; ++part) {
      if ((*given)[part].is_given())
        *std::array{&subscript.first, &subscript.last, &subscript.step}[part] = integer((*given)[part]);
    }
    vectors.push_back(index ? std::optional(operand_of(copy_of(*index), given->pos)) : std::nullopt);
    lower_bounds.push_back(index ? variable.dimensions[n].lower : whole(1));
  }
  const Variable part = section(variable, std::move(subscripts), std::move(lower_bounds));
  const bool gathers = std::ranges::any_of(vectors, [](const auto& vector) { return vector.has_value(); });
  return gathers ? gathered(part, vectors, apply.pos) : operand_of(part, apply.pos);
}

/// With vector subscripts, which are copies.
Operand Lowering::gathered(const Variable& variable, const std::vector<std::optional<Operand>>& vectors,
                           const SourcePos& pos) {
  if (variable.record) refuse(pos, "a vector subscript of a derived type");
  Operand operand{variable.type, variable.extents()};
  for (std::size_t n = 0; n < vectors.size(); ++n) {
    if (vectors[n]) operand.extents[n] = vectors[n]->extents[0];
  }
  operand.place = [access = variable.access, vectors](const Position& position) {
    ir::Access element = access;
    for (std::size_t n = 0; n < vectors.size(); ++n)
      element.indices.push_back(vectors[n] ? vectors[n]->at({position[n]}) : position[n]);
    return element;
  };
  operand.at = [this, place = operand.place, pos](const Position& position) { return read(place(position), pos); };
  operand.require_distinct = [this, variable, vectors] {
    for (std::size_t n = 0; n < vectors.size(); ++n) {
      if (vectors[n]) require_distinct(*vectors[n], variable.dimensions[n], variable.name);
    }
  };
  return operand;
}

/// Subscripts out of range are left for the store to name.
void Lowering::require_distinct(const Operand& vector, const Variable::Dimension& along, const std::string& name) {
  const Operand taken = operand_of(temporary({DataType::Base::Logical}, {along.extent}), pos_);
  const auto for_each_flag = [&](const std::function<void(const ir::Access&, const ExprRef&)>& visit) {
    for_each_position(vector.extents, [&](const Position& position) {
      const ExprRef subscript = vector.at(position),
                    at = frozen(minus(subscript, minus(along.lower, whole(1), pos_), pos_));
      emit_if(binary(ir::BinaryOp::And, binary(ir::BinaryOp::GreaterEqual, at, whole(1)),
                     binary(ir::BinaryOp::LessEqual, at, along.extent)),
              [&] { visit(taken.place({at}), subscript); });
    });
  };
  for_each_flag([&](const ir::Access& flag, const ExprRef&) { store(flag, ir::make_bool(false)); });
  for_each_flag([&](const ir::Access& flag, const ExprRef& subscript) {
    require(unary(ir::UnaryOp::Not, read(flag, pos_)), "repeated-subscript",
            "this assigns twice to the subscript {} of `" + name + "`",
            "give a vector subscript on the left no repeated values", {subscript});
    store(flag, ir::make_bool(true));
  });
}

/// The subscripts may be fewer than its dimensions. Those that remain then keep their bounds.
Variable Lowering::section(const Variable& variable, std::vector<Subscript> subscripts,
                           std::vector<ExprRef> lower_bounds) {
  if (variable.record) {
    const auto fix = [&](ExprRef& expr) { expr = expr ? frozen(expr) : expr; };
    for (Subscript& subscript : subscripts) fix(subscript.first), fix(subscript.last), fix(subscript.step);
    Variable part = variable;
    part.symbol = nullptr, part.is_deferred = part.is_assumed_size = false;
    return with_each_leaf(part, lower_bounds.size(),
                          [&](const Variable& leaf) { return section(leaf, subscripts, lower_bounds); });
  }
  for (std::size_t n = subscripts.size(); n < variable.rank(); ++n)
    subscripts.push_back(all_of(variable.dimensions[n])), lower_bounds.push_back(variable.dimensions[n].lower);
  Variable part{.name = variable.name, .type = variable.type, .access = variable.access};
  if (lower_bounds.empty()) {
    for (const Subscript& subscript : subscripts) part.access.indices.push_back(subscript.first);
    if (const auto offset = variable.constant ? variable.offset_of(part.access.indices) : std::nullopt)
      part.constant = std::make_shared<const std::vector<ExprRef>>(1, variable.constant->at(*offset));
    return part;
  }
  part.access.view = add_view(variable.name, variable.access.field, lower_bounds.size());
  std::vector<ir::Range> ranges;
  for (const auto& [first, last, step] : subscripts) {
    if (!last) continue;
    const ExprRef& lower = lower_bounds[ranges.size()];
    ranges.push_back({lower, plus(trips(first, last, step, pos_), minus(lower, whole(1), pos_), pos_)});
  }
  set_dimensions(part, ranges);
  act(ir::Section{part.access.view, variable.access.view, std::move(subscripts), std::move(lower_bounds)});
  return part;
}

Operand Lowering::operand_of(const Variable& variable, const SourcePos& pos) {
  Operand operand{.type = variable.type, .extents = variable.extents(), .variable = variable, .text = variable.text};
  if (variable.record) return operand;
  operand.place = [variable, pos](const Position& position) {
    ir::Access access = variable.access;
    for (std::size_t n = 0; n < position.size(); ++n)
      access.indices.push_back(plus(position[n], minus(variable.dimensions[n].lower, whole(1), pos), pos));
    return access;
  };
  operand.at = [this, variable, place = operand.place, pos](const Position& position) -> ExprRef {
    ir::Access access = place(position);
    const auto offset = !variable.constant     ? std::nullopt
                        : variable.rank() == 0 ? 0
                                               : variable.offset_of(access.indices);
    if (!offset) return read(std::move(access), pos);
    const ExprRef& value = variable.constant->at(*offset);
    return std::make_shared<const ir::Expr>(ir::Expr{value->node, value->type, pos});
  };
  return operand;
}

Variable Lowering::as_variable(const Operand& operand) {
  if (!operand.variable) return copy_of(operand);
  Variable variable = *operand.variable;
  for (ExprRef& index : variable.access.indices) index = frozen(index);
  return variable;
}

Variable Lowering::copy_of(const Operand& operand) {
  const Variable copy = temporary(operand.type, operand.extents);
  if (copy.record) {
    assign_record(copy, operand.variable.value());
  } else {
    const Operand target = operand_of(copy, pos_);
    for_each_position(target.extents,
                      [&](const Position& position) { store(target.place(position), operand.at(position)); });
  }
  return copy;
}

}  // namespace plumbline::front::fortran
