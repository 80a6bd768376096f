// Runs a legal program, on a call that `ir::check_call` accepts, in each of the three arithmetics.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "interp/cause.h"
#include "interp/policy.h"
#include "ir/grid.h"

namespace plumbline::interp {

struct Limits {
  /// The rounds that one point may make in one top-level statement, nested loops counted together.
  /// In Fortran, those of each loop; a counted one may make one more for each element of the largest array.
  std::int64_t loop_steps = 100'000;
  /// The precision at which `exact` gives up.
  std::int64_t precision_bits = 8192;
  /// How many may work at once. Results do not depend on it.
  std::int64_t threads = 1;
  /// Told now and then, by one thread at a time, which pass is under way and what share of it is done.
  std::function<void(std::string_view pass, double share)> progress;
};

/// A flag for each column of the domain, as `ir::Grid` numbers them. A run computes these columns alone, from what they
/// depend on, and leaves the others as they came. No flags at all means the whole domain.
using Columns = std::vector<bool>;

using StatementSet = std::set<const ir::Stmt*>;

/// What an `ieee` run met.
struct Coverage {
  StatementSet stored;  ///< The statements that stored something.
  /// For each bool expression that was reached: 1 if it was false, 2 if it was true, 3 if both.
  std::map<const ir::Expr*, int> outcomes;
  std::set<const ir::Expr*> signed_remainders;  ///< Each `%` whose result depended on whose sign it takes.
  bool met_nan_in_choice = false;               ///< An operand of `min` or `max` was NaN.
  std::int64_t stores = 0;
};

/// What a strict backend gives: each written parameter, whole. Throws `NoMeaning`.
/// The other runs assume that this one did not throw.
[[nodiscard]] Arrays run_ieee(const ir::Program& program, const ir::Call& call, const Limits& limits = {},
                              const Columns& columns = {}, Coverage* coverage = nullptr,
                              Remainder remainder = Remainder::Divisor);

struct ExactRun {
  Arrays outputs;  ///< Each written parameter, whole: the true values, correctly rounded.
  /// Set if some value or branch could not be settled; it says where. `outputs` is then empty.
  std::optional<Diagnostic> unresolved;
};

[[nodiscard]] ExactRun run_exact(const ir::Program& program, const ir::Call& call, const Limits& limits = {},
                                 const Columns& columns = {});

/// All that a correct backend may leave in one parameter. Each member has an entry for each element of its array.
struct FieldBounds {
  enum Flag : std::uint8_t {
    kWritten = 1,    ///< Some statement may write it. If none does, it must keep its bits.
    kMayBeNan = 2,   ///< Any NaN is allowed besides the range.
    kFloat32 = 4,    ///< It owes most of its width to rounding in float32.
    kUndecided = 8,  ///< Nothing is known: the range is everything.
  };

  /// The range, ends included, in the field's type. -0.0 lies below 0.0. If only NaN is allowed, `lo > hi`.
  Array lo, hi;
  std::vector<std::uint8_t> flags;
};

using Bounds = std::map<std::string, FieldBounds>;

/// The bounds of each written parameter.
[[nodiscard]] Bounds run_bounds(const ir::Program& program, const ir::Call& call, const ErrorModel& model,
                                const Limits& limits = {}, const Columns& columns = {});

/// The second, costlier pass: narrows `bounds` in `columns` by following how the errors of the values
/// that sweeps, scans and loops carry cancel one another. `can_tighten` says whether the program and the policy leave
/// room for that.
[[nodiscard]] bool can_tighten(const ir::Program& program, const ErrorModel& model);
void tighten_bounds(const ir::Program& program, const ir::Call& call, const ErrorModel& model, const Limits& limits,
                    const Columns& columns, Bounds& bounds);

struct Widening {
  SourcePos pos;
  Cause cause;
};

/// The statement that did most to widen the bounds of `element`, if any widened them.
[[nodiscard]] std::optional<Widening> find_widening(const ir::Program& program, const ir::Call& call,
                                                    const ErrorModel& model, ir::Element element,
                                                    const Limits& limits = {});

/// An operation that made NaN or an infinity out of finite numbers, and how many points of an output are left with
/// that.
struct Origin {
  const ir::Expr* expr;
  ir::FieldId output;
  std::int64_t points = 0;
};

/// Follows the values of an `ieee` run. Those with the most points come first.
[[nodiscard]] std::vector<Origin> find_origins(const ir::Program& program, const ir::Call& call,
                                               const Limits& limits = {}, const Columns& columns = {});

/// How much of a program mattered in one run. It counts the statements that store: assignments, scans, reductions.
struct Liveness {
  int statements = 0;
  int executed = 0;  ///< Those that ran at some point.
  int live = 0;      ///< Those of which some value fed or guarded a value that is left in an output.
};

/// Follows the values of an `ieee` run. Throws `NoMeaning`.
[[nodiscard]] Liveness measure_liveness(const ir::Program& program, const ir::Call& call, const Limits& limits = {});

}  // namespace plumbline::interp
