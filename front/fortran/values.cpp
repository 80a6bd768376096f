#include "front/fortran/values.h"

#include <fmt/format.h>

namespace plumbline::front::fortran {

Type DataType::stored() const {
  if (is(Base::Real)) return kind == 4 ? Type::Float32 : Type::Float64;
  if (is(Base::Logical)) return Type::Bool;
  if (!is(Base::Integer) || kind == 8) return Type::Int64;
  return kind == 4 ? Type::Int32 : kind == 2 ? Type::Int16 : Type::Int8;
}

DataType DataType::of(Type type) {
  if (type == Type::Bool) return {Base::Logical};
  return {is_float(type) ? Base::Real : Base::Integer, static_cast<int>(size_of(type))};
}

std::string DataType::spelling() const {
  constexpr const char* kNames[] = {"integer", "real", "logical"};
  if (derived) return fmt::format("type({})", derived->name);
  return is(Base::Character) ? "character" : fmt::format("{}({})", kNames[static_cast<int>(base)], kind);
}

Extents Variable::extents() const {
  Extents all;
  for (const Dimension& dimension : dimensions) all.push_back(dimension.extent);
  return all;
}

std::optional<std::int64_t> Variable::offset_of(const std::vector<ExprRef>& subscripts) const {
  std::int64_t offset = 0;
  for (std::size_t n = subscripts.size(); n-- > 0;) {
    const auto at = whole_value(subscripts[n]), lower = whole_value(dimensions[n].lower),
               extent = whole_value(dimensions[n].extent);
    if (!at || !lower || !extent || *at < *lower || *at >= *lower + *extent) return std::nullopt;
    offset = offset * *extent + *at - *lower;
  }
  return offset;
}

Operand Operand::of(const ExprRef& scalar) {
  return {DataType::of(scalar->type), {}, [scalar](const Position&) { return scalar; }};
}

}  // namespace plumbline::front::fortran
