#pragma once

#include <cstddef>
#include <span>

namespace plumbline::gpu::sim {

/// A range of addresses, which costs no memory until parts of it are opened and used.
class Mapping {
 public:
  /// Throws `backend::Crashed` if the process may not have that many, as does `open`.
  explicit Mapping(std::size_t bytes);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  /// Makes a part readable and writable. `offset` is a multiple of the page size.
  std::span<std::byte> open(std::size_t offset, std::size_t bytes);

  [[nodiscard]] std::span<std::byte> all() const { return all_; }

 private:
  std::span<std::byte> all_;
};

/// Whether `range` holds all `size` bytes at `address`.
inline bool holds(std::span<const std::byte> range, const std::byte* address, std::size_t size) {
  const auto offset = reinterpret_cast<std::size_t>(address) - reinterpret_cast<std::size_t>(range.data());
  return offset < range.size() && size <= range.size() - offset;
}

}  // namespace plumbline::gpu::sim
