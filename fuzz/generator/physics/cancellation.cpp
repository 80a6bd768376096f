// Differences in which most digits cancel, or all.
#include "fuzz/generator/access.h"
#include "fuzz/generator/physics/operands.h"
#include "fuzz/generator/physics/phenomena.h"

namespace plumbline::fuzz::generator {
namespace {

Value binomial_sum(Process& process, const Values& row) {
  const int order = static_cast<int>(row.size()) - 1;
  Value sum = row[0];
  for (int n = 1, binomial = order; n <= order; binomial = binomial * (order - n) / (n + 1), ++n) {
    const Value term = binomial == 1 ? row[n] : process.number(binomial) * row[n];
    sum = n % 2 == 0 ? sum + term : sum - term;
  }
  return sum;
}

Value repeated_difference(Process& process, Values row) {
  for (; row.size() > 1; row.pop_back()) {
    for (std::size_t n = 0; n + 1 < row.size(); ++n) row[n] = row[n + 1] - row[n];
    if (row.size() == 3) row = {named(process, row[0]), named(process, row[1]), row[2]};
  }
  return row[0];
}

/// A centred difference of fourth order, or a fourth difference, with the terms in pairs.
Value paired_sum(Process& process, const Values& row) {
  if (chance(50)) return process.number(2.0 / 3) * (row[3] - row[1]) - process.number(1.0 / 12) * (row[4] - row[0]);
  return row[0] + row[4] - process.number(4) * (row[1] + row[3]) + process.number(6) * row[2];
}

Value high_difference(Process& process) {
  const Values row = in_a_row(process, one_of({3, 3, 4, 5, 5}));
  if (row.size() == 5 && chance(50)) return paired_sum(process, row);
  return row.size() < 5 && chance(35) ? repeated_difference(process, row) : binomial_sum(process, row);
}

Value pair_difference(Process& process) {
  const Values pair = alike(process, 2);
  return pair[0] - pair[1];
}

/// A quantity that is `times` as large as the process's own: a constant, or a field.
Value large_quantity(Process& process, double times) {
  const double size = to_digits(times * process.scale, 6);
  if (chance(40)) return process.number(size);
  return read_at(process.draft, add_input(process, {Pattern::Rough}, {size / 2, size}));
}

/// How many times larger a term may be for some digits of the other to be left, or now and then none.
double any_disparity(const Process& process) {
  return process.type == Type::Float32 ? one_of({273.15, 4e3, 101325.0, 3e7})
                                       : one_of({273.15, 101325.0, 6.371e9, 3e15});
}

/// `recovered`, which is `original` with the error of much larger terms.
Value with_lost_digits(const Process& process, const Value& recovered, const Value& original) {
  const double error = error_of(process.draft, recovered);
  return known_within(doubted(recovered), original.range.lo - error, original.range.hi + error);
}

Value absorbed(Process& process) {
  const Value small = amount(process);
  const Value large = large_quantity(process, any_disparity(process));
  const Value sum = maybe_named(process, chance(50) ? small + large : large + small);
  const Value recovered = with_lost_digits(process, sum - large, small);
  return chance(25) ? recovered - small : recovered;
}

/// A tendency, diagnosed from the state before and after a step.
Value tendency(Process& process) {
  const Value old = large_quantity(process, any_disparity(process));
  const Value step = time_step(process);
  const Value change = step * (chance(50) ? amount(process) : unrelated(process));
  const Value difference = with_lost_digits(process, stored(process, old + change) - old, change);
  return process.draft.allows(Feature::Divide) ? difference / step : difference * weight(process);
}

/// The mean of the squares less the square of the mean.
Value variance(Process& process) {
  Values row = in_a_row(process, between(2, 3));
  for (Value& value : row) value = named(process, value);
  Value sum = row[0], squares = row[0] * row[0];
  for (std::size_t n = 1; n < row.size(); ++n) sum = sum + row[n], squares = squares + row[n] * row[n];
  const Value share = process.number(1.0 / static_cast<double>(row.size()));
  const Value mean = stored(process, share * sum);
  return share * squares - mean * mean;
}

/// Of two vectors that are parallel at many points.
Value cross_product(Process& process) {
  const Values first = alike(process, 2);
  const Values second = alike(process, 2);
  return first[0] * second[1] - first[1] * second[0];
}

/// What a thin layer absorbs.
Value one_less_exponential(Process& process) {
  const Value depth = read_at(process.draft, add_input(process, {Pattern::Spread}, {1e-12, 1}));
  const Value kept = exponential(-weight(process) * depth);
  return (process.number(1) - kept) * amount(process);
}

Value any_cancellation(Process& process) {
  // These multiply two quantities, whose product would not be of the process's scale.
  if (process.scale == 1 && chance(18)) return one_of({variance, cross_product})(process);
  if (process.draft.allows(Feature::Library) && chance(12)) return one_less_exponential(process);
  return one_of({high_difference, high_difference, pair_difference, pair_difference, absorbed, tendency})(process);
}

/// The size of a difference, as of a shear.
Value length_of_difference(Process& process) {
  const auto square = [&](const Value& value) {
    const Value x = named(process, value);
    return known_within(x * x, 0, x.range.magnitude() * x.range.magnitude());
  };
  const Value first = square(one_of({pair_difference, pair_difference, high_difference})(process));
  return root(process, chance(35) ? first + square(pair_difference(process)) : first);
}

}  // namespace

void add_cancellation(Process& process) {
  const Draft& draft = process.draft;
  // The square of a small quantity's error may be subnormal, and -ffast-math can make the root of that NaN.
  if (draft.allows(Feature::Library) && process.scale >= 1 && chance(30)) {
    const Value length = length_of_difference(process);
    return deliver(process, chance(40) ? length + amount(process) : length);
  }
  const Value difference = any_cancellation(process);
  if (draft.allows(Feature::Divide) && chance(25)) {
    const Value thickness = weight(process);
    return deliver(process, one_of({difference / thickness, difference / -thickness, -(difference / thickness)}));
  }
  if (chance(15)) return deliver(process, aftermath(process, difference));
  deliver(process, chance(50) ? difference : process.number(one_of({4096.0, -0.3, 1e3, -2.5e6})) * difference);
}

}  // namespace plumbline::fuzz::generator
