#include "fuzz/fortran/hazards.h"

namespace plumbline::fuzz::fortran {

const std::vector<HazardEntry>& all_hazards() {
  using enum Hazard;
  static const std::vector<HazardEntry> entries{
      {Stride, "stride", 30},
      {Reversed, "reversed", 30},
      {EmptySection, "empty-section", 25},
      {Overlap, "overlap", 35},
      {VectorSubscript, "vector-subscript", 20},
      {LowerBound, "lower-bound", 40},
      {AssumedShape, "assumed-shape", 30},
      {Inquiry, "inquiry", 25},
      {Where, "where", 25},
      {Elsewhere, "elsewhere", 60, Where},
      {Step, "step", 35},
      {NoTrips, "zero-trips", 25},
      {Jump, "exit-cycle", 25},
      {Return, "return", 20},
      {Outliving, "outliving", 40},
      {Induction, "induction", 25},
      {MovingIndex, "moving-index", 25},
      {AdjacentLoops, "adjacent-loops", 30},
      {WorkArray, "work-array", 25},
      {While, "while", 15},
      {MixedKinds, "mixed-kinds", 30},
      {KindSuffix, "kind-suffix", 50},
      {IntegerDivision, "integer-division", 30},
      {Rounding, "rounding", 20},
      {MinMax, "min-max", 25},
      {Sign, "abs-sign", 25},
      {Power, "power", 20},
      {Library, "library", 10},
      {Constant, "constant", 30},
      {Reduction, "reduction", 30},
      {Dim, "dim", 40, Reduction},
      {Mask, "mask", 50, Reduction},
      {Matmul, "matmul", 12},
      {DotProduct, "dot-product", 15},
      {Call, "call", 40},
      {Sequence, "sequence-association", 40, Call},
      {Keyword, "keyword", 35, Call},
      {Optional, "optional", 30, Call},
      {Value, "value", 35, Call},
      {Internal, "internal", 45, Call},
      {Save, "save", 25, Call},
      {Function, "function", 15},
      {Elemental, "elemental", 18},
      {StatementFunction, "statement-function", 18},
      {Associate, "associate", 22},
      {Select, "select-case", 15},
      {Derived, "derived-type", 15},
      {Allocatable, "allocatable", 15},
      {ModuleVariable, "module-variable", 12},
      {CollidingNames, "colliding-names", 10},
      {MixedCase, "mixed-case", 10},
      {Marked, "loki-comment", 60},
      {MarkedLoops, "loki-loops", 25, Marked},
      {Outlined, "loki-outline", 20, Marked},
  };
  return entries;
}

std::string_view name_of(Hazard hazard) { return all_hazards()[static_cast<std::size_t>(hazard)].name; }

}  // namespace plumbline::fuzz::fortran
