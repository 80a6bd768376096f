#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "data/type.h"

namespace plumbline {

/// A dense array in C order and this machine's byte order. A bool is one byte, 0 or 1.
struct Array {
  Type type = Type::Float64;
  std::vector<std::int64_t> shape;
  std::vector<std::byte> bytes;

  [[nodiscard]] static Array zeros(Type type, std::vector<std::int64_t> shape) {
    std::int64_t size = size_of(type);
    for (const std::int64_t length : shape) size *= length;
    return {type, std::move(shape), std::vector<std::byte>(size)};
  }

  [[nodiscard]] std::int64_t size() const { return std::ssize(bytes) / size_of(type); }

  /// The elements, where `T` is the native type of `type`.
  template <class T>
  [[nodiscard]] std::span<T> as() {
    return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
  }
  template <class T>
  [[nodiscard]] std::span<const T> as() const {
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }

  bool operator==(const Array&) const = default;
};

[[nodiscard]] inline std::size_t hash_of(std::span<const std::byte> bytes) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

/// Arrays by name, as in an `.npz` file.
using Arrays = std::map<std::string, Array>;

}  // namespace plumbline
