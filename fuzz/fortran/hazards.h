// The parts of Fortran that generated routines have: what `--features` takes, and what a campaign counts.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

namespace plumbline::fuzz::fortran {

/// Assignments, array syntax, `DO` and `IF` are in any routine. Each comes after the one that it needs.
enum class Hazard : std::uint8_t {
  // clang-format off
  Stride, Reversed, EmptySection, Overlap, VectorSubscript, LowerBound, AssumedShape, Inquiry, Where, Elsewhere,
  Step, NoTrips, Jump, Return, Outliving, Induction, MovingIndex, AdjacentLoops, WorkArray, While,
  MixedKinds, KindSuffix, IntegerDivision, Rounding, MinMax, Sign, Power, Library, Constant,
  Reduction, Dim, Mask, Matmul, DotProduct,
  Call, Sequence, Keyword, Optional, Value, Internal, Save, Function, Elemental, StatementFunction,
  Associate, Select, Derived, Allocatable, ModuleVariable, CollidingNames, MixedCase,
  Marked, MarkedLoops, Outlined,
  // clang-format on
};
using Hazards = std::set<Hazard>;

struct HazardEntry {
  Hazard hazard;
  std::string_view name;
  int percent;  ///< Of the routines that may have what it needs, those that may have it.
  std::optional<Hazard> needs;
};

/// In the order of `Hazard`.
[[nodiscard]] const std::vector<HazardEntry>& all_hazards();
[[nodiscard]] std::string_view name_of(Hazard hazard);

struct HazardFilter {
  Hazards included;  ///< Every routine has all of these.
  Hazards excluded;  ///< No routine has any of these.
};

}  // namespace plumbline::fuzz::fortran
