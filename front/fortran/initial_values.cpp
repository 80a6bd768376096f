// Named constants, initial values and `DATA`. Those of a module variable are only its default among the inputs.
#include "front/fortran/lowering.h"

namespace plumbline::front::fortran {
namespace {

constexpr std::int64_t kMostElements = 1 << 20;

/// Nothing unless they are constant and not too many.
std::optional<std::vector<Position>> positions_in(const Extents& extents) {
  const std::optional<std::int64_t> size = whole_value(product(extents, {}));
  if (!size || *size > kMostElements) return std::nullopt;
  std::vector<Position> positions(*size);
  for (std::int64_t n = 0; n < *size; ++n) {
    std::int64_t rest = n;
    for (const ExprRef& extent : extents)
      positions[n].push_back(whole(rest % *whole_value(extent) + 1)), rest /= *whole_value(extent);
  }
  return positions;
}

std::vector<ExprRef> subscripts_at(const Variable& variable, const Position& position) {
  std::vector<ExprRef> subscripts;
  for (std::size_t n = 0; n < position.size(); ++n)
    subscripts.push_back(plus(position[n], minus(variable.dimensions[n].lower, whole(1), {}), {}));
  return subscripts;
}

}  // namespace

std::optional<std::vector<ExprRef>> Lowering::literals_of(const Operand& operand) {
  const auto positions = operand.at ? positions_in(operand.extents) : std::nullopt;
  if (!positions) return std::nullopt;
  std::vector<ExprRef> literals;
  for (const Position& position : *positions) {
    if (!collect([&] { literals.push_back(operand.at(position)); }).empty() || !is_literal(literals.back()))
      return std::nullopt;
  }
  return literals;
}

Variable Lowering::table_of(const DataType& type, const std::vector<ir::Range>& ranges, std::vector<ExprRef> literals,
                            const std::string& name) {
  Variable table{.name = name, .type = type};
  table.constant = std::make_shared<const std::vector<ExprRef>>(std::move(literals));
  within(context_, setup_, pos_, [&] {
    table.access.field = add_field(name, type.stored(), pos_, true);
    if (!ranges.empty()) {
      table.access.view = add_view(name, table.access.field, ranges.size());
      act(ir::Allocate{table.access.field, table.access.view, ranges});
      set_dimensions(table, ranges);
    }
    std::size_t next = 0;
    const std::vector<Position> positions = positions_in(table.extents()).value();
    for (const Position& position : positions)
      initialise_element(table, subscripts_at(table, position), table.constant->at(next++));
  });
  return table;
}

Variable Lowering::named_constant(const Symbol& symbol) {
  if (!symbol.initial) reject(symbol.pos, fmt::format("the parameter `{}` has no value", symbol.name));
  DataType type = type_of(symbol);
  if (type.derived) return create(symbol, {Home::Kind::Static, symbol.name});
  const Operand value = as_type(type, evaluate(*symbol.initial), symbol.pos);
  if (type.is(DataType::Base::Character)) type.length = value.type.length;
  std::vector<ir::Range> ranges = declared_ranges(symbol);
  Extents extents;
  for (std::size_t n = 0; n < ranges.size(); ++n) {
    if (!ranges[n].upper && n < value.rank())
      ranges[n].upper = plus(value.extents[n], minus(ranges[n].lower, whole(1), pos_), pos_);
    if (!ranges[n].upper) reject(symbol.pos, fmt::format("the parameter `{}` has no shape", symbol.name));
    extents.push_back(trips(ranges[n].lower, ranges[n].upper, whole(1), pos_));
  }
  require_conformable(extents, value.extents, symbol.pos);
  const Operand spread{type, extents,
                       [&](const Position& position) { return value.at(value.rank() > 0 ? position : Position{}); }};
  if (std::optional<std::vector<ExprRef>> literals = literals_of(spread)) {
    Variable constant = table_of(type, ranges, std::move(*literals), symbol.name);
    constant.text = value.text;
    return constant;
  }
  // A compiler's own library may give such a value, so it is computed like any other.
  Variable computed{.name = symbol.name, .type = type, .symbol = &symbol};
  create_storage(computed, {Home::Kind::Static, symbol.name, nullptr, ranges});
  assign(operand_of(computed, pos_), value);
  return computed;
}

void Lowering::initialise_element(const Variable& whole, const std::vector<ExprRef>& subscripts,
                                  const ExprRef& literal) {
  const ir::Field& field = program_.fields[whole.access.field];
  if (!ir::is_parameter(field.role))
    return store({.field = whole.access.field, .indices = subscripts, .view = whole.access.view}, literal);
  const ExprRef value = converted(field.type, literal);
  if (!whole.offset_of(subscripts) || !is_literal(value))
    refuse(pos_, fmt::format("this initial value of `{}`", whole.name));
  std::vector<std::int64_t> shape;
  std::int64_t index = 0;
  for (std::size_t n = 0; n < whole.rank(); ++n) {
    shape.push_back(*whole_value(whole.dimensions[n].extent));
    index = index * shape.back() + *whole_value(subscripts[n]) - *whole_value(whole.dimensions[n].lower);
  }
  if (!facts_.initial_values.contains(field.name)) facts_.initial_values[field.name] = Array::zeros(field.type, shape);
  with_native_type(field.type, [&]<class T>(T) {
    facts_.initial_values[field.name].as<T>()[index] =
        std::visit([](auto x) { return static_cast<T>(x); }, std::get<ir::Literal>(value->node).value);
  });
}

void Lowering::initialise(const Variable& variable, const Node& initial) {
  const bool is_text = variable.type.is(DataType::Base::Character);
  // Another routine may have set a module's text.
  if (is_text && variable.name.find("::") != std::string::npos) return;
  const bool is_given = variable.record ? variable.name.find("::") != std::string::npos
                                        : ir::is_parameter(program_.fields[variable.access.field].role);
  if (is_given && variable.record) refuse(initial.pos, "an initial value for a module variable of a derived type");
  const Operand given = evaluate(initial);
  const std::size_t outer = variable.rank() - std::min(variable.rank(), given.rank());
  Operand value = variable.record ? given : as_type(variable.type, given, initial.pos);
  if (!variable.record) {
    value.extents = variable.extents();
    value.at = [at = value.at, outer](const Position& position) {
      return at({position.begin() + static_cast<std::ptrdiff_t>(outer), position.end()});
    };
    value.variable.reset();
  }
  if (!is_given || program_.fields[variable.access.field].starts_undefined) {
    // The first computation writes no parameter.
    if (is_given)
      return within(context_, frames_.front().prologue, pos_, [&] { assign(operand_of(variable, pos_), value); });
    return assign(operand_of(variable, pos_), value);
  }
  const std::optional<std::vector<ExprRef>> literals = literals_of(value);
  if (!literals || variable.name.find("::") == std::string::npos) return;
  std::size_t next = 0;
  const std::vector<Position> positions = positions_in(value.extents).value();
  for (const Position& position : positions)
    initialise_element(variable, subscripts_at(variable, position), (*literals)[next++]);
}

void Lowering::for_each_round(const Node& implied_do, const Step& step) {
  const std::int64_t first = constant_integer(implied_do[0]), last = constant_integer(implied_do[1]);
  const std::int64_t by = implied_do[2].is_given() ? constant_integer(implied_do[2]) : 1;
  if (by == 0) reject(implied_do.pos, "this step is zero");
  for (std::int64_t at = first; by > 0 ? at <= last : at >= last; at += by) {
    count_node();
    context_.names.emplace_back(implied_do.text, Operand::of(whole(at)));
    step();
    context_.names.pop_back();
  }
}

void Lowering::apply_data(const Node& object, std::deque<Operand>& values) {
  if (object.is("list")) {
    for (const Node& each : object.children) apply_data(each, values);
    return;
  }
  if (object.is("implied-do")) return for_each_round(object, [&] { apply_data(object[3], values); });
  const Variable whole = target(object.is("apply") ? object[0] : object).variable.value();
  if (whole.record || (object.is("apply") && object.children.size() != whole.rank() + 1))
    refuse(object.pos, "this object of `DATA`");
  // For each dimension, the subscripts that it takes.
  std::vector<std::vector<ExprRef>> along;
  Extents extents;
  for (std::size_t n = 0; n < whole.rank(); ++n) {
    Node range = object.is("apply") ? object[n + 1] : Node{"range", "", {{"none"}, {"none"}, {"none"}}};
    std::vector<ExprRef>& subscripts = along.emplace_back();
    const ir::Section::Subscript all = all_of(whole.dimensions[n]);
    if (!range.is("range")) subscripts.push_back(integer(range));
    for (std::size_t end = 0; end < 2 && range.is("range"); ++end) {
      if (!range[end].is_given())
        range.children[end] = {"integer",
                               std::to_string(constant_integer(Operand::of(end == 0 ? all.first : all.last), pos_))};
    }
    if (range.is("range")) for_each_round(range, [&] { subscripts.push_back(context_.names.back().second.value()); });
    extents.push_back(fortran::whole(std::ssize(subscripts)));
  }
  const auto positions = positions_in(extents);
  if (!positions) refuse(object.pos, "so large a `DATA` statement");
  for (const Position& position : *positions) {
    if (values.empty()) reject(object.pos, "this `DATA` statement has too few values");
    std::vector<ExprRef> subscripts;
    for (std::size_t n = 0; n < position.size(); ++n) subscripts.push_back(along[n][*whole_value(position[n]) - 1]);
    initialise_element(whole, subscripts, as_type(whole.type, values.front(), object.pos).value());
    values.pop_front();
  }
}

void Lowering::apply_data(const Symbol& symbol) {
  for (const Node* set : symbol.owner->data_sets) {
    bool has_it = false;
    for_each_node((*set)[0], [&](const Node& part) { has_it |= part.is("name") && part.text == symbol.name; });
    if (!has_it || !applied_data_.insert(set).second) continue;
    std::deque<Operand> values;
    for (const Node& value : (*set)[1].children) {
      const std::int64_t count = value.is("repeat") ? constant_integer(value[0]) : 1;
      if (count < 0 || count > kMostElements) refuse(value.pos, "so large a `DATA` statement");
      values.insert(values.end(), count, evaluate(value.is("repeat") ? value[1] : value));
    }
    apply_data((*set)[0], values);
  }
}

}  // namespace plumbline::front::fortran
