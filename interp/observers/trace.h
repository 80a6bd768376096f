// How one element came by its value.
#pragma once

#include "interp/scalar.h"

namespace plumbline::interp {

/// A place where accuracy was lost.
struct Loss {
  enum class Kind : std::uint8_t {
    Cancellation,   ///< Inexact operands of a sum cancel.
    Amplification,  ///< Another operation magnifies its operands' error.
    Doubt,          ///< A condition, or a rounding to a whole number, could go either way.
    NotFinite,      ///< Finite operands give NaN or an infinity.
  };
  Kind kind;
  SourcePos pos;
  double bits = 0;  ///< By how many the relative width of the bounds grew.
};

/// All that a correct backend may have. If only NaN is allowed, `lo > hi`.
struct Allowed {
  Scalar lo, hi;
  bool may_be_nan = false;
};

/// One store, or one test of a branch or a loop that could go either way.
struct TraceStep {
  const ir::Stmt* stmt = nullptr;
  std::optional<ir::FieldId> field;  ///< Empty for a test.
  ir::Index3 point;
  std::int64_t component = 0;
  Type type = Type::Bool;
  Scalar ieee;
  std::optional<Scalar> exact;  ///< Empty if it is unresolved, or if exact arithmetic does not come this way.
  std::optional<Allowed> allowed;
  std::vector<Loss> losses;
  ir::Location location;  ///< Its field, point and component, by their names.
};

/// The steps of the `ieee` run that fed or guarded `element`, in their order. The last store is the element's own;
/// there is none if the run leaves it as it came. The call must have a meaning. Throws `InputError` past a limit.
[[nodiscard]] std::vector<TraceStep> trace(const ir::Program& program, const ir::Call& call, const ErrorModel& model,
                                           ir::Element element, const Limits& limits = {});

}  // namespace plumbline::interp
