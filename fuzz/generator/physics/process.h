// A physical process while it is being written: a few statements whose temporaries nothing else touches.
// Each helper takes a spelling that the program's features allow, and may add statements, so it counts as a draw.
#pragma once

#include "fuzz/generator/draft.h"

namespace plumbline::fuzz::generator {

struct Process {
  Draft& draft;
  Type type;           ///< Of its fields.
  Type constant_type;  ///< Often wider, as where float32 fields meet plain literals.
  double scale = 1;    ///< The size of its quantities.

  /// It draws nothing.
  [[nodiscard]] Value number(double value) const { return draft.constant_of(value, constant_type); }
};

[[nodiscard]] Process any_process(Draft& draft);

/// `number`, to that many decimal digits.
[[nodiscard]] double to_digits(double number, int digits);
/// How far rounding may have moved `value`, in the narrowest type of the program.
[[nodiscard]] double error_of(const Draft& draft, const Value& value);
/// `value`, of which more is known than interval arithmetic can tell: it lies from `lo` to `hi`, but for rounding.
[[nodiscard]] Value known_within(Value value, double lo, double hi);
[[nodiscard]] Value doubted(Value value);
/// The range of a value whose error the rules for `noise` cannot follow, such as a ratio of two that may be tiny.
[[nodiscard]] Range doubtful_within(double lo, double hi);

/// Declares a temporary for values like `value`. If they are doubtful, its name starts with `doubt`.
Variable& declare(Process& process, const Value& value);
/// Assigns `value` to a new temporary, and reads that.
[[nodiscard]] Value stored(Process& process, const Value& value);
/// Stores it, unless it is a plain read.
[[nodiscard]] Value named(Process& process, const Value& value);
[[nodiscard]] Value maybe_named(Process& process, const Value& value);
/// Adds an assignment to the body of the `if test:` just written. The range of `target` then holds both values.
void assign_under(Process& process, const Value& test, Value& target, const Value& value);

[[nodiscard]] bool can_branch(const Draft& draft);
[[nodiscard]] bool can_limit(const Draft& draft);

/// A comparison that is left to tie, so rounding decides it unless both sides are exact.
[[nodiscard]] Value compare(const Value& a, std::string_view op, const Value& b);
/// A conditional expression, or a temporary that an `if` assigns. It needs `can_branch`.
[[nodiscard]] Value either(Process& process, const Value& test, const Value& if_true, const Value& if_false);
/// By `min` and `max`, or by a comparison. They need `can_limit`.
[[nodiscard]] Value lesser(Process& process, const Value& a, const Value& b);
[[nodiscard]] Value greater(Process& process, const Value& a, const Value& b);

/// A divisor that no backend can bring to zero: `value`, kept above a tiny constant.
[[nodiscard]] Value floored(Process& process, const Value& value);
/// The square root of a value that may be near zero, and that no backend can bring below it.
[[nodiscard]] Value root(Process& process, const Value& value);
[[nodiscard]] Value exponential(const Value& value);
/// `value` must be positive.
[[nodiscard]] Value logarithm(const Value& value);

/// Sends a result to an output of its own, or to the rest of the program, or both. A wide step ends here.
void deliver(Process& process, Value result);

}  // namespace plumbline::fuzz::generator
