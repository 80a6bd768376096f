#include "verify/inputs.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "interp/oracle.h"
#include "ir/extents.h"
#include "ir/walk.h"
#include "verify/index_uses.h"

namespace plumbline::verify {
namespace {

using ir::Index3;

/// Ends included.
struct Range {
  std::int64_t lo = 0, hi = 0;
};

/// One way to choose what the defaults leave open.
struct Recipe {
  std::optional<Range> integers;  ///< For every integer. Without it, each gets a range that suits its use.
  std::int64_t spare_levels = 0;  ///< Below and above the domain, if a parameter is read at a run-time K offset.
};

constexpr std::int64_t kNearLevels = 2, kFarLevels = 128;
constexpr Range kPlainIntegers{1, 4};  // Never zero, as one may be a divisor.
constexpr Recipe kRecipes[] = {{std::nullopt, kNearLevels}, {std::nullopt, kFarLevels}, {Range{1, 2}, kNearLevels},
                               {Range{0, 1}, kNearLevels},  {Range{1, 1}, kNearLevels}, {Range{0, 0}, kNearLevels}};

Index3 greatest(Index3 a, Index3 b) { return {std::max(a.i, b.i), std::max(a.j, b.j), std::max(a.k, b.k)}; }

/// What all parameters need around the domain.
struct Margins {
  ir::Halo halo;
  bool run_time_levels = false;
};

Margins margins_of(const ir::Program& program, std::int64_t levels) {
  Margins margins;
  for (const ir::PlacedUse& placed : ir::placed_uses(program, ir::compute_extents(program))) {
    const ir::Access& access = placed.use.access;
    const ir::Field& field = program.fields[access.field];
    if (!ir::is_parameter(field.role) || field.axes == ir::Axes{}) continue;
    const ir::Extent reach = ir::shifted(placed.range, access.offset);
    const std::int64_t first = placed.interval.start.at(levels) + access.offset.k;
    const std::int64_t last = placed.interval.end.at(levels) + access.offset.k;
    margins.halo.before = greatest(margins.halo.before, {-reach.i_lo, -reach.j_lo, -first});
    margins.halo.after = greatest(margins.halo.after, {reach.i_hi, reach.j_hi, last - levels});
    margins.run_time_levels |= access.level && !access.absolute;
  }
  return margins;
}

double planned_bytes(const ir::Array& array) {
  auto bytes = static_cast<double>(ir::size_of(array.type));
  for (const std::int64_t length : array.shape) bytes *= static_cast<double>(length);
  return bytes;
}

/// Linux grants memory that it lacks, and later kills some process for it.
void check_memory(const ir::Program& program, const ir::Call& call) {
  // Ours, the backend's and what came back; of an output also the `ieee` value and the two bounds.
  constexpr double kInputCopies = 3, kOutputCopies = 6;
  const std::vector<bool> written = ir::written_fields(program);
  double needed = 0;
  for (ir::FieldId id = 0; id < call.arguments.size(); ++id) {
    needed += (written[id] ? kOutputCopies : kInputCopies) * planned_bytes(call.arguments[id].array);
  }
  const double present = 1.0 * sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  if (needed <= present) return;
  throw ir::InputError(
      {program.pos,
       fmt::format("judging the domain {}x{}x{} takes {:.3g} GiB of memory, but this machine has {:.3g} GiB",
                   call.domain.i, call.domain.j, call.domain.k, std::ldexp(needed, -30), std::ldexp(present, -30)),
       "use a smaller domain", "out-of-memory"});
}

/// Each array's shape and origin, without its elements. Throws if they would pass the limits of an `.npz` file.
ir::Call plan_call(const ir::Program& program, const CallRequest& request, Index3 domain, ir::Halo halo) {
  constexpr std::int64_t kAbsurd = std::int64_t{1} << 40;  // Keeps the sums below from overflowing.
  const auto length = [&](std::int64_t origin, std::int64_t points, std::int64_t after) {
    return std::clamp<std::int64_t>(origin, 0, kAbsurd) + std::clamp<std::int64_t>(points, 0, kAbsurd) + after;
  };
  ir::Origins origins = request.origins.value_or(ir::Origins{});
  if (!origins.all) origins.all = halo.before;
  ir::Call call{domain, {}};
  ir::Npz planned;
  double total = 0;
  for (const ir::Field& field : program.fields) {
    if (!ir::is_parameter(field.role)) break;
    const Index3 origin = ir::origin_of(field, origins);
    const Index3 size{length(origin.i, domain.i, halo.after.i), length(origin.j, domain.j, halo.after.j),
                      length(origin.k, domain.k, halo.after.k)};
    call.arguments.push_back({{field.type, ir::shape_of(field, size), {}}, origin});
    planned.arrays[field.name] = call.arguments.back().array;
    const double bytes = planned_bytes(call.arguments.back().array);
    total += bytes;
    if (bytes <= ir::kMaxArrayBytes && total <= ir::kMaxNpzBytes) continue;
    throw ir::InputError(
        {field.pos,
         fmt::format("on the domain {}x{}x{}, `{}` takes {:.3g} GiB; the limit is {} GiB an array, and "
                     "{} GiB for all together",
                     domain.i, domain.j, domain.k, field.name, std::ldexp(bytes, -30), ir::kMaxArrayBytes >> 30,
                     ir::kMaxNpzBytes >> 30),
         "use a smaller domain", "array-too-large"});
  }
  static_cast<void>(ir::make_call(program, std::move(planned), origins, domain));  // The checks that a file gets.
  check_memory(program, call);
  return call;
}

/// `level` is empty for a field without a K axis.
Range range_for(const ir::Field& field, const IndexUse& use, std::optional<std::int64_t> level, std::int64_t levels) {
  if (!use.length && !use.level && !use.offset) return field.role == ir::Role::Scalar ? Range{2, 2} : kPlainIntegers;
  Range range{use.length || use.level ? 0 : -kNearLevels, field.type == ir::Type::Int8 ? INT8_MAX : INT16_MAX};
  if (use.length) range.hi = std::min(range.hi, *use.length - 1);
  if (use.level) range.hi = std::min(range.hi, levels - 1);
  if (use.offset) range.hi = std::min(range.hi, kNearLevels);
  if (use.offset && level) {  // A temporary has no spare levels.
    const std::int64_t inside = std::clamp<std::int64_t>(*level, 0, levels - 1);
    range = {std::max(range.lo, -inside), std::min(range.hi, levels - 1 - inside)};
  }
  return {range.lo, std::max(range.lo, range.hi)};
}

/// A field's values depend on its name and not on its place, so a new parameter leaves the others as they were.
/// The standard fixes this engine's output, but not that of its distributions.
std::mt19937_64 engine_for(const ir::Field& field, std::uint64_t seed) {
  std::vector<std::uint32_t> words{static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32)};
  for (const unsigned char letter : field.name) words.push_back(letter);
  std::seed_seq sequence(words.begin(), words.end());
  return std::mt19937_64(sequence);
}

void fill(const ir::Field& field, const IndexUse& use, const Recipe& recipe, std::uint64_t seed, std::int64_t levels,
          ir::Argument& argument) {
  ir::Array& array = argument.array;
  array = ir::Array::zeros(field.type, array.shape);
  std::mt19937_64 random = engine_for(field, seed);
  const bool scalar = field.role == ir::Role::Scalar;
  std::int64_t per_level = 1;
  for (const std::int64_t length : field.data_dims) per_level *= length;
  const std::int64_t stored_levels = ir::from_axes(field.axes, array.shape).k;

  ir::with_native_type(field.type, [&]<class T>(T) {
    const std::span<T> elements = array.as<T>();
    for (std::int64_t n = 0; n < std::ssize(elements); ++n) {
      if constexpr (std::is_floating_point_v<T>) {
        elements[n] = static_cast<T>(scalar ? 0.25 : 0.5 + static_cast<double>(random() >> 11) * 0x1p-53);
      } else if constexpr (std::is_same_v<T, bool>) {
        elements[n] = scalar || random() >> 63;
      } else {
        std::optional<std::int64_t> level;
        if (field.axes.k) level = n / per_level % stored_levels - argument.origin.k;
        const Range range = recipe.integers.value_or(range_for(field, use, level, levels));
        elements[n] = static_cast<T>(range.lo + static_cast<std::int64_t>(random() % (range.hi - range.lo + 1)));
      }
    }
  });
}

bool has_meaning(const ir::Program& program, const ir::Call& call) {
  try {
    static_cast<void>(interp::run_ieee(program, call));
    return true;
  } catch (const ir::NoMeaning&) {
    return false;
  }
}

/// The least `shape - origin - halo` of the fields on each axis. Arrays that do not fit are left to `make_call`.
Index3 largest_domain(const ir::Program& program, const ir::Npz& inputs, const ir::Origins& origins) {
  constexpr std::int64_t kNone = std::numeric_limits<std::int64_t>::max();
  Index3 domain{kNone, kNone, kNone};
  const std::vector<std::optional<ir::Halo>> halos = ir::compute_halos(program);
  for (ir::FieldId id = 0; id < halos.size(); ++id) {
    const ir::Field& field = program.fields[id];
    const ir::Array* array = halos[id] ? inputs.find(field.name) : nullptr;
    if (!array || array->shape.size() != ir::shape_of(field, {}).size()) continue;
    const Index3 size = ir::from_axes(field.axes, array->shape), origin = ir::origin_of(field, origins);
    const auto fit = [&](bool present, std::int64_t Index3::*axis) {
      const std::int64_t start = std::clamp<std::int64_t>(origin.*axis, INT32_MIN, INT32_MAX);
      if (present) domain.*axis = std::min(domain.*axis, size.*axis - start - halos[id]->after.*axis);
    };
    fit(field.axes.i, &Index3::i), fit(field.axes.j, &Index3::j), fit(field.axes.k, &Index3::k);
  }
  // Where nothing fits, the least domain lets `make_call` name the array that is too small.
  const auto at_least = [](std::int64_t least, std::int64_t fits) {
    return fits == kNone ? least : std::max(least, fits);
  };
  return {at_least(1, domain.i), at_least(1, domain.j), at_least(ir::least_levels(program), domain.k)};
}

}  // namespace

ir::Call default_call(const ir::Program& program, const CallRequest& request) {
  const Index3 domain = request.domain.value_or(greatest(kDefaultDomain, {1, 1, ir::least_levels(program)}));
  const Margins margins = margins_of(program, std::clamp<std::int64_t>(domain.k, 1, INT32_MAX));
  const std::vector<IndexUse> uses = find_index_uses(program);
  const auto follow = [&](const Recipe& recipe) {
    const Index3 spare{0, 0, margins.run_time_levels ? recipe.spare_levels : 0};
    ir::Call call = plan_call(program, request, domain,
                              {greatest(margins.halo.before, spare), greatest(margins.halo.after, spare)});
    for (ir::FieldId id = 0; id < call.arguments.size(); ++id) {
      fill(program.fields[id], uses[id], recipe, request.seed, domain.k, call.arguments[id]);
    }
    return call;
  };

  const bool has_integers = std::any_of(program.fields.begin(), program.fields.end(), [](const ir::Field& field) {
    return ir::is_parameter(field.role) && ir::is_integer(field.type);
  });
  if (!has_integers && !margins.run_time_levels) return follow(kRecipes[0]);
  for (const Recipe& recipe : kRecipes) {
    if (recipe.integers ? !has_integers : recipe.spare_levels == kFarLevels && !margins.run_time_levels) continue;
    if (ir::Call call = follow(recipe); has_meaning(program, call)) return call;
  }
  return follow(kRecipes[0]);
}

ir::Call infer_call(const ir::Program& program, ir::Npz inputs, const CallRequest& request) {
  const ir::Origins origins = request.origins.value_or(ir::Origins{});
  const Index3 domain = request.domain ? *request.domain : largest_domain(program, inputs, origins);
  return ir::make_call(program, std::move(inputs), origins, domain);
}

}  // namespace plumbline::verify
