#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace plumbline {

/// The type of one value. The order is that of promotion: two operands meet in the greater of their types.
enum class Type : std::uint8_t { Bool, Int8, Int16, Int32, Int64, Float32, Float64 };

constexpr bool is_float(Type type) { return type == Type::Float32 || type == Type::Float64; }
constexpr bool is_integer(Type type) { return type != Type::Bool && !is_float(type); }
constexpr Type promote(Type a, Type b) { return a < b ? b : a; }

/// Calls `action` with a zero of the C++ type that holds `type`.
template <class Action>
constexpr decltype(auto) with_native_type(Type type, Action&& action) {
  switch (type) {
    case Type::Bool: return action(bool{});
    case Type::Int8: return action(std::int8_t{});
    case Type::Int16: return action(std::int16_t{});
    case Type::Int32: return action(std::int32_t{});
    case Type::Int64: return action(std::int64_t{});
    case Type::Float32: return action(float{});
    case Type::Float64: break;
  }
  return action(double{});
}

constexpr std::int64_t size_of(Type type) {
  return with_native_type(type, [](auto zero) { return static_cast<std::int64_t>(sizeof zero); });
}

/// NumPy's name for the type.
constexpr std::string_view name_of(Type type) {
  constexpr std::string_view names[] = {"bool", "int8", "int16", "int32", "int64", "float32", "float64"};
  return names[static_cast<std::size_t>(type)];
}

}  // namespace plumbline
