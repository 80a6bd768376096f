#include "fuzz/generator/calls.h"

#include <fmt/format.h>

#include <limits>
#include <random>

#include "ir/extents.h"

namespace plumbline::fuzz::generator {
namespace {

/// Enough for the intervals, the regions and nearly all the offsets of any programs together.
constexpr std::int64_t kSharedLevels = 7, kSharedWidth = 2, kSharedMargin = 4;

enum class Inputs : std::uint8_t {
  Dyadic,     ///< Multiples of 1/4: sums and products are exact, and comparisons often tie.
  Realistic,  ///< Every bit of the mantissa in use.
  Special,    ///< Dyadic, with special values in the fields that can take them.
};

ir::Index3 any_domain(int number, std::int64_t least_levels, std::int64_t least_width) {
  ir::Index3 domain;
  if (number % 3 == 0) {
    domain = {one_of({5, 7, 9, 11, 18}), one_of({4, 5, 7}), one_of({5, 6, 7, 8})};
  } else if (number % 3 == 1) {
    // Just past a vector, a tile, a warp or a block of threads.
    const std::int64_t length = one_of({17, 16, 19, 33, 35, 67, 131, 259}), few = between(1, 3), some = between(2, 9);
    domain = one_of<ir::Index3>(
        {{length, few, some}, {length, some, few}, {few, length % 50, some}, {some, few, kMaxLevels}});
  } else {
    domain = {one_of({1, 1, 2, 3, 8}), one_of({1, 1, 2, 3}), least_levels + one_of({0, 0, 1, 2})};
  }
  domain = {std::max(domain.i, least_width), std::max(domain.j, least_width), std::max(domain.k, least_levels)};
  while (domain.i * domain.j > kMaxColumns || domain.i * domain.j * domain.k > kMaxPoints) {
    if (domain.k > least_levels && (domain.k >= domain.j || domain.j == least_width)) {
      --domain.k;
    } else if (domain.j > least_width) {
      --domain.j;
    } else {
      domain.i = domain.i / 2 | 1;
    }
  }
  return domain;
}

/// The tall call stands in for the one with a long axis, if there is one.
bool is_place_of_tall_call(int number, int count) { return number == std::min(1, count - 1); }

ir::Index3 any_tall_domain(std::int64_t least_width) {
  const std::int64_t levels =
      chance(50) ? one_of({60, 72, 79, 91, 127, 137}) : between(kLeastTallLevels, kMaxTallLevels);
  const std::int64_t width = std::max<std::int64_t>(between(1, 2), least_width);
  const std::int64_t length = between(2, static_cast<int>(kMaxPoints / levels / width));
  return chance(25) ? ir::Index3{width, length, levels} : ir::Index3{length, width, levels};
}

/// The elements that each parameter needs around the domain. Regions are ignored, since on a narrow domain they can
/// reach further than the program's halos say.
std::vector<ir::Halo> margins_of(const Draft& draft, const ir::Program& program, ir::Index3 domain) {
  std::vector<ir::Halo> margins;
  for (const std::optional<ir::Halo>& halo : ir::compute_halos(program)) margins.push_back(halo.value_or(ir::Halo{}));
  const auto raise = [](std::int64_t& most, std::int64_t to) { most = std::max({most, to, std::int64_t{0}}); };
  for (const ir::PlacedUse& placed : ir::placed_uses(program, ir::compute_extents(program))) {
    const ir::Access& access = placed.use.access;
    if (access.field >= margins.size()) continue;
    const Variable& variable = *draft.parameters[access.field];
    const ir::Extent reach = ir::shifted(placed.range, access.offset);
    const bool runtime = access.level && !access.absolute;
    auto& [before, after] = margins[access.field];
    raise(before.i, -reach.i_lo), raise(after.i, reach.i_hi);
    raise(before.j, -reach.j_lo), raise(after.j, reach.j_hi);
    raise(before.k, (runtime ? variable.below : -access.offset.k) - placed.interval.start.at(domain.k));
    raise(after.k, (runtime ? variable.above : access.offset.k) + placed.interval.end.at(domain.k) - domain.k);
  }
  return margins;
}

template <class T>
T special_value(std::uint64_t bits) {
  using Limits = std::numeric_limits<T>;
  const T values[] = {Limits::quiet_NaN(),  Limits::infinity(), T{0},
                      Limits::denorm_min(), Limits::min() / 4,  Limits::min()};
  const T value = values[bits / 2 % std::size(values)];
  return bits % 2 == 0 ? value : -value;
}

/// RapidCheck draws one seed an array: to record and shrink each element would cost more than running the program.
void fill(Array& array, Range range, Inputs inputs, std::uint64_t seed) {
  std::mt19937_64 engine(seed);
  with_native_type(array.type, [&]<class T>(T) {
    for (T& element : array.as<T>()) {
      const std::uint64_t bits = engine();
      const double uniform = std::ldexp(static_cast<double>(bits >> 11), -53), width = range.hi - range.lo;
      if constexpr (!std::is_floating_point_v<T>) {
        element = static_cast<T>(range.lo + std::floor(uniform * (width + 1)));
      } else if (inputs == Inputs::Special && range.special && bits % 4 == 0) {
        element = special_value<T>(bits / 4);
      } else if (inputs == Inputs::Realistic) {
        element = static_cast<T>(range.lo + uniform * width);
      } else {
        element = static_cast<T>(range.lo + std::floor(uniform * (4 * width + 1)) / 4);
      }
    }
  });
}

ir::Argument any_argument(const Variable& variable, ir::Halo margin, ir::Index3 domain, Inputs inputs, bool padded,
                          std::uint64_t call_seed, std::optional<std::uint64_t> seed = {}) {
  ir::Argument argument;
  std::vector<std::int64_t> shape;
  const auto add_axis = [&](bool present, std::int64_t ir::Index3::*axis) {
    if (!present) return;
    argument.origin.*axis = margin.before.*axis + (padded ? one_of({0, 0, 1, 2}) : 0);
    shape.push_back(argument.origin.*axis + domain.*axis + margin.after.*axis + (padded ? one_of({0, 0, 1}) : 0));
  };
  add_axis(variable.axes.i, &ir::Index3::i);
  add_axis(variable.axes.j, &ir::Index3::j);
  add_axis(variable.axes.k, &ir::Index3::k);
  shape.insert(shape.end(), variable.data_dims.begin(), variable.data_dims.end());
  argument.array = Array::zeros(variable.type, std::move(shape));
  const bool own_range = variable.kind == Kind::Input || variable.type == Type::Bool;
  if (!seed) seed = any_bits();
  if (variable.texture == Texture{}) {
    fill(argument.array, own_range ? variable.range : kSigned, inputs, *seed);
  } else {
    paint(argument, variable.axes, {variable.texture, variable.range, call_seed, *seed});
  }
  return argument;
}

ir::Call any_call_on(const Draft& draft, const ir::Program& program, ir::Index3 domain, Inputs inputs, bool padded) {
  ir::Call call{domain};
  const std::uint64_t seed = (draft.used() & kPhysics).empty() ? 0 : any_bits();
  const std::vector<ir::Halo> margins = margins_of(draft, program, domain);
  for (std::size_t id = 0; id < margins.size(); ++id) {
    call.arguments.push_back(any_argument(*draft.parameters[id], margins[id], domain, inputs, padded, seed));
  }
  return call;
}

/// The same for two inputs if either program could take the other's values.
std::uint64_t kind_of(const Variable& input) {
  std::uint64_t hash = 0;
  for (const char c : fmt::format("{} {} {} {}{}", annotation_of(input), input.range.lo, input.range.hi,
                                  input.range.special, key_of(input.texture))) {
    hash = hash * 1'000'003 + c;
  }
  return hash;
}

}  // namespace

ir::Call any_call(const Draft& draft, const ir::Program& program, int number, int count) {
  const std::int64_t least_levels = std::max<std::int64_t>(draft.least_levels, ir::least_levels(program));
  const bool tall = draft.used().has(Feature::LongRecurrence) && is_place_of_tall_call(number, count);
  const ir::Index3 domain =
      tall ? any_tall_domain(draft.least_width) : any_domain(number, least_levels, draft.least_width);
  Inputs inputs = tall || draft.mixed || (number > 0 && chance(55)) ? Inputs::Realistic : Inputs::Dyadic;
  if (number % 3 == 1 && draft.used().has(Feature::SpecialValues)) inputs = Inputs::Special;
  const bool padded = chance(75);
  return any_call_on(draft, program, domain, inputs, padded);
}

ir::Call any_large_call(const Draft& draft, const ir::Program& program) {
  const ir::Index3 domain =
      one_of<ir::Index3>({{256, 128, kMaxLevels}, {515, 67, kMaxLevels}, {131, 259, 16}, {2051, 19, 13}});
  return any_call_on(draft, program, domain, Inputs::Realistic, chance(50));
}

std::vector<SharedCall> any_shared_calls(int count, const FeatureFilter& features) {
  std::vector<SharedCall> calls;
  for (int number = 0; number < count; ++number) {
    calls.push_back({any_domain(number, kSharedLevels, kSharedWidth), number > 0 && chance(55), any_bits()});
  }
  if (with_dependants(features.excluded).has(Feature::LongRecurrence)) return calls;
  if (!features.included.has(Feature::LongRecurrence) && !chance(40)) return calls;
  for (int number = 0; number < count; ++number) {
    if (is_place_of_tall_call(number, count)) calls[number] = {any_tall_domain(kSharedWidth), true, any_bits()};
  }
  return calls;
}

ir::Call any_call(const Draft& draft, const ir::Program& program, int number, const SharedCall& shared) {
  ir::Call call{shared.domain};
  std::map<std::uint64_t, int> seen;
  for (ir::Halo margin : margins_of(draft, program, call.domain)) {
    const Variable& variable = *draft.parameters[call.arguments.size()];
    Inputs inputs = shared.realistic || draft.mixed ? Inputs::Realistic : Inputs::Dyadic;
    if (number % 3 == 1 && variable.range.special) inputs = Inputs::Special;
    const std::int64_t least = variable.kind == Kind::Input ? kSharedMargin : 1;
    for (ir::Index3* side : {&margin.before, &margin.after}) {
      *side = {std::max(side->i, least), std::max(side->j, least), std::max(side->k, kSharedMargin)};
    }
    const std::uint64_t kind = kind_of(variable);
    const std::uint64_t seed = variable.kind == Kind::Input ? shared.seed + kind * 64 + seen[kind]++ : any_bits();
    call.arguments.push_back(any_argument(variable, margin, call.domain, inputs, false, shared.seed, seed));
  }
  return call;
}

}  // namespace plumbline::fuzz::generator
