#include "fuzz/next/generator/grid.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <random>

#include "fuzz/shrink/arrays.h"

namespace plumbline::fuzz::next {

const Table* table_in(const Box& box) {
  for (const Table& table : kTables) {
    if (box.contains(table.local)) return &table;
  }
  return nullptr;
}

std::string name_of(Dim dim) {
  constexpr const char* kNames[] = {"Cell", "Edge", "I", "J", "C2CDim", "C2EDim", "E2CDim", "E2EDim", "K", "KHalf"};
  return kNames[static_cast<std::size_t>(dim)];
}

std::string name_of(const Table& table) { return name_of(table.local).substr(0, 3); }

std::string annotation_of(Type type, const Box& box) {
  std::vector<std::string> names;
  for (const auto& entry : box) names.push_back(name_of(entry.first));
  return box.empty() ? std::string(name_of(type))
                     : fmt::format("Field[Dims[{}], {}]", fmt::join(names, ", "), name_of(type));
}

std::string preamble() {
  std::string text = R"(import dataclasses
import enum
from typing import NamedTuple
import gt4py.next as gtx
from gt4py.next import Dims, Field, float32, float64, int32, int64
from gt4py.next import abs, astype, broadcast, fmod, max_over, maximum, min_over, minimum, neg, neighbor_sum, power, where
from gt4py.next import arcsinh, arctan, cbrt, ceil, cos, exp, floor, gamma, isfinite, isinf, isnan, log, sin, sqrt, tanh, trunc
from gt4py.next.ffront.experimental import as_offset, concat_where
K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
KHalf = gtx.flip_staggered(K)
Koff = gtx.FieldOffset("Koff", source=K, target=(K,))
)";
  for (const Dim dim : {Dim::Cell, Dim::Edge, Dim::I, Dim::J})
    text += fmt::format("{0} = gtx.Dimension(\"{0}\")\n", name_of(dim));
  for (const Table& table : kTables) {
    text += fmt::format(
        "{0}Dim = gtx.Dimension(\"{0}\", kind=gtx.DimensionKind.LOCAL)\n{0} = gtx.FieldOffset(\"{0}\", source={1}, "
        "target=({2}, {0}Dim))\n",
        name_of(table), name_of(table.neighbours), name_of(table.rows));
  }
  for (const char* type : {"float32", "float64"})
    text += fmt::format("class Constants_{0}({0}, enum.Enum):\n    A = 0.1\n    B = -2.5\n", type);
  for (const char* type : {"int32", "int64"})
    text += fmt::format("class Constants_{0}({0}, enum.Enum):\n    A = 1\n    B = -2\n", type);
  return text;
}

Grid::Grid(std::uint64_t seed) {
  std::mt19937_64 random(seed);
  cells = 3 + static_cast<int>(random() % 3), edges = 4 + static_cast<int>(random() % 4);
  for (const Table& table : kTables) {
    const Type type = random() % 4 == 0 ? Type::Int64 : Type::Int32;
    std::int64_t kept = 0;
    refill(tables[name_of(table)] = Array::zeros(type, {whole(table.rows).hi, table.slots}),
           [&](std::int64_t at, double) {
             const std::int64_t slot = at % table.slots;
             if (slot == 0)
               kept = table.skips == Table::Skips::AfterFirst ? 0 : static_cast<std::int64_t>(random() % table.slots);
             const bool is_bare_row = table.skips == Table::Skips::Anywhere && at / table.slots == 1;
             const bool skips = table.skips != Table::Skips::Never && slot != kept && random() % 3 == 0;
             return is_bare_row || skips ? -1.0 : static_cast<double>(random() % whole(table.neighbours).hi);
           });
  }
}

Range Grid::whole(Dim dim) const {
  const Table* table = table_in({{dim, {}}});
  return {0, table ? table->slots : dim == Dim::Cell ? cells : edges};
}

}  // namespace plumbline::fuzz::next
