// Float expressions. Each function gets an argument on which it is well conditioned, and each jump one that rounding
// cannot push across it, so that the oracle's bounds stay tight.
#include <array>

#include "fuzz/generator/access.h"
#include "fuzz/generator/expressions.h"
#include "fuzz/generator/routines.h"

namespace plumbline::fuzz::generator {
namespace {

/// No intermediate value grows past this, or it would drown the terms beside it.
constexpr Range kLargest{-32, 32, 8192};

struct LibraryFunction {
  std::string_view name;
  double lo, hi;       ///< The arguments that it is given: around zero, or positive.
  double least, most;  ///< Its values there.
  double slope;        ///< Its greatest slope there.
};

constexpr auto kLibrary = std::to_array<LibraryFunction>({
    {"sqrt", 0.5, 4.5, 0.7, 2.2, 0.8},  {"sqrt", 0.5, 16.5, 0.7, 4.1, 0.8},
    {"exp", -2, 2, 0.13, 7.4, 7.4},     {"exp", -1, 1, 0.36, 2.8, 2.8},
    {"log", 0.5, 8.5, -0.7, 2.2, 2},    {"log10", 0.5, 8.5, -0.31, 1, 0.9},
    {"cbrt", 0.5, 8.5, 0.79, 2.1, 0.6}, {"gamma", 0.5, 2.5, 0.88, 1.8, 3.5},
    {"erf", -2, 2, -1, 1, 1.2},         {"erfc", -2, 2, 0, 2, 1.2},
    {"sin", -16, 16, -1, 1, 1},         {"cos", -16, 16, -1, 1, 1},
    {"tan", -1, 1, -1.6, 1.6, 3.5},     {"asin", -0.8, 0.8, -1, 1, 1.7},
    {"acos", -0.8, 0.8, 0.6, 2.5, 1.7}, {"atan", -8, 8, -1.5, 1.5, 1},
    {"sinh", -2, 2, -3.7, 3.7, 3.8},    {"cosh", -2, 2, 1, 3.8, 3.7},
    {"tanh", -4, 4, -1, 1, 1},          {"asinh", -8, 8, -2.8, 2.8, 1},
    {"acosh", 1.5, 5.5, 0.9, 2.4, 0.9}, {"atanh", -0.8, 0.8, -1.1, 1.1, 2.8},
});

Variable& any_real_variable(Draft& draft, bool special) {
  Variable* found = pick(draft, [&](const Variable& variable) {
    return is_float(variable.type) && is_readable(draft, variable) && (special || variable.range.tame());
  });
  if (draft.scope.closed) return *found;
  if (special && draft.wants_first(Feature::SpecialValues, 15)) {
    return draft.add_parameter({"", Kind::Input, draft.any_float_type(), {kSigned.lo, kSigned.hi, 0, true}});
  }
  if (found && found->unread) return *found;
  if (Variable* added = maybe_new_input(draft, draft.any_float_type(), kSigned)) return *added;
  return found && !chance(found == draft.last_read ? 60 : 12)
             ? *found
             : varying_input(draft, false, chance(25) ? kPositive : kSigned);
}

/// One field at two or three points, as in a difference or a filter.
Value neighbourhood(Draft& draft, bool special) {
  Variable& variable = any_real_variable(draft, special);
  const Value first = read_neighbour(draft, variable);
  const Value second = read(draft, variable);
  if (is_same(first, second)) return blend(draft, first, real(draft, 0, special));
  const Value sum = blend(draft, first, second);
  return chance(30) ? blend(draft, sum, read_neighbour(draft, variable)) : sum;
}

Value product(Draft& draft, int depth, bool special) {
  const Value a = real(draft, depth - 1, special);
  if (chance(40)) return coefficient(draft, a.type) * a;
  const Value b = real(draft, depth - 1);
  // Infinity times something that may or may not be zero could be anything.
  return a.range.special && !b.range.sharp() && b.range.lo <= 0 ? a + b : a * b;
}

Value quotient(Draft& draft, int depth, bool special) {
  const Value a = real(draft, depth - 1, special);
  if (draft.allows(Feature::Float32) && !a.range.special && chance(25)) {
    // GT4Py accepts a quotient of integers only where it meets a float.
    const Value dividend = confined(draft, integer(draft, 1), -9, 9);
    return a + dividend / index_in(draft, 1, 3);
  }
  if (chance(30)) return a / draft.constant(one_of({2.0, 4.0, 3.0}), a.type);
  return a / mapped_into(draft, real(draft, depth - 1), 0.5, 4.5);
}

Value library_call(Draft& draft, int depth, bool special) {
  const LibraryFunction function = one_of(kLibrary);
  const Value x = mapped_into(draft, real(draft, depth - 1, special), function.lo, function.hi);
  Range range{function.least, function.most, 0, x.range.special};
  range.noise = function.slope * x.range.noise + 8 * range.magnitude();
  return apply(function.name, x, x.type, range);
}

Value raised(Draft& draft, int depth) {
  const Value base = real(draft, depth - 1);
  if (!chance(40)) {
    const Value small = mapped_into(draft, base, -2, 2);
    return power(small, draft.whole(between(2, 3)));
  }
  const Value positive = mapped_into(draft, base, 0.5, 2.5);
  if (chance(30)) return power(positive, draft.whole(one_of({-1, -2, 4})));
  if (chance(50)) return power(positive, draft.constant(one_of({0.5, 2.0, 1.5, -0.5}), base.type));
  return power(positive, mapped_into(draft, real(draft, 0), -2, 2));
}

Value rounded(Draft& draft, int depth, bool special) {
  const Value x = off_ties(draft, real(draft, between(0, depth - 1), special));
  const char* function = one_of({"floor", "ceil", "trunc", "round", "round_away_from_zero"});
  const Value whole = apply(function, x, x.type, {std::floor(x.range.lo), std::ceil(x.range.hi), 0, x.range.special});
  return blend(draft, whole, real(draft, 0));
}

Value remainder(Draft& draft, int depth) {
  const bool any_sign = draft.wants(Feature::SignedModulo, 50);
  Value x = real(draft, between(0, depth - 1));
  x = off_ties(draft, any_sign || x.range.lo >= 0 ? x : absolute(x));
  const double divisor = one_of({1.0, 0.5, 1.5});
  Value result = x % draft.constant(any_sign && chance(40) ? -divisor : divisor, x.type);
  result.range.noise += x.range.noise;
  return result;
}

Value converted(Draft& draft, int depth, bool special) {
  const Type type = draft.allows(Feature::Float32) && chance(60) ? Type::Float32 : Type::Float64;
  const char* function = type == draft.literal_float && chance(30) ? "float" : name_of(type).data();
  const Value x = chance(35) ? confined(draft, integer(draft, depth - 1), -9, 9) : real(draft, depth - 1, special);
  Range range = x.range;
  if (!range.sharp()) range.noise += range.magnitude();
  return apply(function, x, type, range);
}

Value extreme(Draft& draft, int depth) {
  const Value a = real(draft, depth - 1);
  const Value b = real(draft, 0);
  const bool overlap = a.range.lo < b.range.hi && b.range.lo < a.range.hi && !is_same(a, b);
  if (!overlap) return a + b;
  return chance(50) ? maximum(a, b) : minimum(a, b);
}

Value compound(Draft& draft, int depth, bool special) {
  if (may_call(draft) && draft.wants(Feature::Function, 5)) return call_function(draft, 1).front();
  if (draft.wants(Feature::Library, 10)) return library_call(draft, depth, special);
  if (draft.wants(Feature::Divide, 10)) return quotient(draft, depth, special);
  if (draft.wants(Feature::Power, 5)) return raised(draft, depth);
  if (draft.wants(Feature::Rounding, 5)) return rounded(draft, depth, special);
  if (draft.wants(Feature::Modulo, 3)) return remainder(draft, depth);
  if (draft.wants(Feature::Cast, 6)) return converted(draft, depth, special);
  if (draft.wants(Feature::Select, 7)) {
    const Value test = condition(draft, depth - 1);
    const Value a = real(draft, depth - 1, special);
    const Value b = chance(25) ? coefficient(draft, a.type) : real(draft, 0, special);
    return select(test, a, is_same(a, b) ? -b : b);
  }
  if (chance(8) && draft.allows(Feature::MinMax)) return extreme(draft, depth);
  if (chance(7)) {
    const Value a = real(draft, depth - 1, special);
    return chance(50) ? absolute(a) : -a;
  }
  if (chance(15)) return neighbourhood(draft, special);
  if (chance(40)) return product(draft, depth, special);
  const Value a = real(draft, depth - 1, special);
  if (!draft.allows(Feature::Integer)) return blend(draft, a, real(draft, between(0, depth - 1), special));
  if (draft.wants_first(Feature::NarrowInt, 5) || draft.wants_first(Feature::Level, 5) || chance(10)) {
    return blend(draft, a, confined(draft, integer(draft, depth - 1), -9, 9));
  }
  if (chance(4)) return blend(draft, a, condition(draft, 0));
  return blend(draft, a, chance(15) ? coefficient(draft, a.type) : real(draft, between(0, depth - 1), special));
}

}  // namespace

Value real(Draft& draft, int depth, bool special) {
  if (depth <= 0) return read(draft, any_real_variable(draft, special));
  return scaled(draft, compound(draft, depth, special), kLargest);
}

Value plain_input(Draft& draft) {
  return read(draft, draft.scope.closed ? *draft.scope.probe : varying_input(draft, false, kSigned));
}

Value coefficient(Draft& draft, Type like) {
  if (!draft.dyadic && chance(60)) return draft.constant(one_of({0.1, 0.3, 0.9, 1.7, -0.7, 1.0 / 3}), like);
  return draft.constant(one_of({0.5, 2.0, 0.25, 1.5, 0.75, 1.0, -0.5, -1.0, 3.0}), like);
}

Value blend(Draft& draft, const Value& a, const Value& b) {
  // A value less itself leaves nothing but noise.
  if (is_same(a, b)) return a + draft.constant(0.5, a.type) * b;
  if (!chance(40)) return chance(30) ? b + a : a + b;
  return chance(30) ? b - a : a - b;
}

Value scaled(Draft& draft, const Value& value, Range limit) {
  const Range range = value.range;
  if (range.magnitude() <= limit.hi && range.noise <= limit.noise) return value;
  double factor = 0.5;
  while (factor * range.magnitude() > limit.hi || factor * (range.noise + range.magnitude()) > limit.noise) factor /= 2;
  return draft.constant(factor, value.type) * value;
}

Value mapped_into(Draft& draft, const Value& value, double lo, double hi) {
  if (value.range.within(lo, hi)) return value;
  if (lo < 0) return scaled(draft, value, {lo, hi, kLargest.noise});
  const Value size = absolute(scaled(draft, value, {0, hi - lo, kLargest.noise}));
  return size + draft.constant(lo, value.type);
}

Value fitted(Draft& draft, const Value& value) {
  const Range limit = invariant_of(value.type);
  if (is_float(value.type)) return scaled(draft, value, limit);
  return confined(draft, value, static_cast<int>(limit.lo), static_cast<int>(limit.hi));
}

Value off_ties(Draft& draft, const Value& value) {
  if (value.range.sharp()) return value;
  // No short sum or product of the other constants comes near one of these. Each is new, since two alike could cancel.
  const double shift = 0.05 + std::fmod(std::sqrt(++draft.shifts + 0.37), 0.37);
  return value + draft.constant(std::round(shift * 1e5) / 1e5, value.type);
}

}  // namespace plumbline::fuzz::generator
