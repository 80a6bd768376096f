// Random expressions. `depth` is about how many operations lie between the root and a leaf.
#pragma once

#include "fuzz/generator/draft.h"

namespace plumbline::fuzz::generator {

/// A float. Only if `special` may it be NaN, infinite or doubtful.
[[nodiscard]] Value real(Draft& draft, int depth, bool special = false);
[[nodiscard]] Value integer(Draft& draft, int depth);
/// A bool that is true at some points and false at others, and that rounding does not decide.
[[nodiscard]] Value condition(Draft& draft, int depth);

/// An exact float that spans `kSigned` and varies from point to point.
[[nodiscard]] Value plain_input(Draft& draft);

/// A run-time integer from `lo` to `hi`.
[[nodiscard]] Value index_in(Draft& draft, int lo, int hi);

/// A float constant, far from zero.
[[nodiscard]] Value coefficient(Draft& draft, Type like);

/// A float that depends on both. `a` is a float, and `b` of any type.
[[nodiscard]] Value blend(Draft& draft, const Value& a, const Value& b);

/// `value` times the power of two that brings its magnitude and noise within those of `limit`.
[[nodiscard]] Value scaled(Draft& draft, const Value& value, Range limit);
/// A float, mapped into `lo` to `hi`, which lie either around zero or above it.
[[nodiscard]] Value mapped_into(Draft& draft, const Value& value, double lo, double hi);
/// An integer, wrapped or clamped to lie from `lo` to `hi`.
[[nodiscard]] Value confined(Draft& draft, Value value, int lo, int hi);
/// `value` made to fit the invariant of a mutable variable of its kind.
[[nodiscard]] Value fitted(Draft& draft, const Value& value);
/// A float, moved if need be so that rounding errors cannot carry it across a multiple of one half.
[[nodiscard]] Value off_ties(Draft& draft, const Value& value);

}  // namespace plumbline::fuzz::generator
