// The dimensions and tables of generated programs.
#pragma once

#include <map>
#include <string>

#include "data/array.h"

namespace plumbline::fuzz::next {

/// In the order of a field's dimensions.
enum class Dim : std::uint8_t { Cell, Edge, I, J, C2C, C2E, E2C, E2E, K, KHalf };

/// Half-open.
struct Range {
  int lo = 0, hi = 0;
  bool operator==(const Range&) const = default;
};
/// Empty for a scalar.
using Box = std::map<Dim, Range>;

struct Table {
  enum class Skips : std::uint8_t { Never, AfterFirst, NotAll, Anywhere };
  Dim local, rows, neighbours;
  int slots;
  Skips skips;
};
inline constexpr Table kTables[] = {{Dim::C2E, Dim::Cell, Dim::Edge, 3, Table::Skips::Never},
                                    {Dim::E2C, Dim::Edge, Dim::Cell, 2, Table::Skips::AfterFirst},
                                    {Dim::E2E, Dim::Edge, Dim::Edge, 4, Table::Skips::NotAll},
                                    {Dim::C2C, Dim::Cell, Dim::Cell, 3, Table::Skips::Anywhere}};

/// Null unless it has a local dimension.
[[nodiscard]] const Table* table_in(const Box& box);

/// As the text has it. A table is called like its local dimension, without `Dim`.
[[nodiscard]] std::string name_of(Dim dim);
[[nodiscard]] std::string name_of(const Table& table);
[[nodiscard]] std::string annotation_of(Type type, const Box& box);

/// All that a program may need before its first definition.
[[nodiscard]] std::string preamble();

/// The programs of a pack share one.
struct Grid {
  explicit Grid(std::uint64_t seed);

  /// For a dimension of the mesh.
  [[nodiscard]] Range whole(Dim dim) const;

  int cells, edges;
  Arrays tables;
};

}  // namespace plumbline::fuzz::next
