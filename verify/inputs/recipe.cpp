#include "verify/inputs/recipe.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "interp/scalar.h"
#include "ir/extents.h"
#include "ir/walk.h"

namespace plumbline::verify {
namespace {

using ir::Index3;

/// Ends included.
struct Range {
  std::int64_t lo = 0, hi = 0;
};

constexpr Range kPlainIntegers{1, 4};  // Never zero, as one may be a divisor.

Index3 greatest(Index3 a, Index3 b) { return {std::max(a.i, b.i), std::max(a.j, b.j), std::max(a.k, b.k)}; }

std::int64_t levels_in(Index3 domain) { return std::clamp<std::int64_t>(domain.k, 1, INT32_MAX); }

double planned_bytes(const Array& array) {
  auto bytes = static_cast<double>(size_of(array.type));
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
  throw InputError(
      {program.pos,
       fmt::format("judging the domain {}x{}x{} takes {:.3g} GiB of memory, but this machine has {:.3g} GiB",
                   call.domain.i, call.domain.j, call.domain.k, std::ldexp(needed, -30), std::ldexp(present, -30)),
       "use a smaller domain", "out-of-memory"});
}

/// Throws if the arrays would pass the limits of an `.npz` file.
ir::Call plan_call(const ir::Program& program, ir::Origins origins, Index3 domain, ir::Halo halo) {
  constexpr std::int64_t kAbsurd = std::int64_t{1} << 40;  // Keeps the sums below from overflowing.
  const auto length = [&](std::int64_t origin, std::int64_t points, std::int64_t after) {
    return std::clamp<std::int64_t>(origin, 0, kAbsurd) + std::clamp<std::int64_t>(points, 0, kAbsurd) + after;
  };
  if (!origins.all) origins.all = halo.before;
  ir::Call call{domain, {}};
  data::Npz planned;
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
    if (bytes <= data::kMaxArrayBytes && total <= data::kMaxNpzBytes) continue;
    throw InputError({field.pos,
                      fmt::format("on the domain {}x{}x{}, `{}` takes {:.3g} GiB; the limit is {} GiB an array, and "
                                  "{} GiB for all together",
                                  domain.i, domain.j, domain.k, field.name, std::ldexp(bytes, -30),
                                  data::kMaxArrayBytes >> 30, data::kMaxNpzBytes >> 30),
                      "use a smaller domain", "array-too-large"});
  }
  static_cast<void>(ir::make_call(program, std::move(planned), origins, domain));  // The checks that a file gets.
  check_memory(program, call);
  return call;
}

/// `level` is empty for a field without a K axis.
Range range_for(const ir::Field& field, const IndexUse& use, std::optional<std::int64_t> level, std::int64_t levels) {
  if (!use.length && !use.level && !use.offset) return field.role == ir::Role::Scalar ? Range{2, 2} : kPlainIntegers;
  Range range{use.length || use.level ? 0 : -kNearLevels, field.type == Type::Int8 ? INT8_MAX : INT16_MAX};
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

void check_range(const ir::Field& field, const ValueRange& range) {
  const bool real = is_float(field.type);
  const double most =
      real ? interp::format_of(field.type).largest : std::min<double>(interp::range_of(field.type).hi, 0x1p53);
  const double least = field.type == Type::Bool ? 0 : real ? -most : -most - 1;
  const bool whole = range.lo == std::floor(range.lo) && range.hi == std::floor(range.hi);
  if (range.lo >= least && range.hi <= most && (whole || (real && range.kind != ValueRange::Kind::Whole))) return;
  throw InputError(
      {field.pos,
       fmt::format("the range {} does not suit `{}`, which is {}", spell(range), field.name, name_of(field.type)),
       "give ends that its type holds, and whole numbers where the values are whole", "bad-range"});
}

/// `share` is uniform in [0, 1), and `level` one of `levels`.
double value_in(const ValueRange& range, bool whole, double share, std::int64_t level, std::int64_t levels) {
  using Kind = ValueRange::Kind;
  if (range.kind == Kind::Rising || range.kind == Kind::Falling) {
    const auto step = static_cast<double>(range.kind == Kind::Rising ? level : levels - 1 - level);
    share = (step + 0.25 + share / 2) / static_cast<double>(levels);
  }
  if (whole || range.kind == Kind::Whole)
    return std::min(range.hi, range.lo + std::floor(share * (range.hi - range.lo + 1)));
  const double width = range.hi - range.lo;
  return std::isfinite(width) ? std::min(range.hi, range.lo + share * width)
                              : range.hi * share + range.lo * (1 - share);
}

void fill(const ir::Field& field, const IndexUse& use, const ValueRange* given, std::uint64_t seed, std::int64_t levels,
          ir::Argument& argument) {
  Array& array = argument.array;
  array = Array::zeros(field.type, array.shape);
  std::mt19937_64 random = engine_for(field, seed);
  const ValueRange range = given ? *given : usual_range(field);
  std::int64_t per_level = 1;
  for (const std::int64_t length : field.data_dims) per_level *= length;
  std::int64_t stored_levels = field.axes.k ? ir::from_axes(field.axes, array.shape).k : 1;
  // In the other languages the levels are taken to be the last dimension.
  if (!field.lower_bounds.empty() || !field.dimensions.empty()) per_level = 1, stored_levels = array.shape.back();
  const bool is_usual_integer = !given && is_integer(field.type);
  const bool by_level = is_usual_integer || range.kind != ValueRange::Kind::Uniform;

  with_native_type(field.type, [&]<class T>(T) {
    const std::span<T> elements = array.as<T>();
    for (std::int64_t n = 0; n < std::ssize(elements); ++n) {
      const std::int64_t level = by_level ? n / per_level % stored_levels : 0;
      if (is_usual_integer) {
        const Range valid =
            range_for(field, use, field.axes.k ? std::optional(level - argument.origin.k) : std::nullopt, levels);
        elements[n] = static_cast<T>(valid.lo + static_cast<std::int64_t>(random() % (valid.hi - valid.lo + 1)));
      } else {
        const double share = static_cast<double>(random() >> 11) * 0x1p-53;
        elements[n] = static_cast<T>(value_in(range, !std::is_floating_point_v<T>, share, level, stored_levels));
      }
    }
  });
}

}  // namespace

Array random_array(const ir::Field& field, std::vector<std::int64_t> shape, const ValueRange& range,
                   std::uint64_t seed) {
  check_range(field, range);
  ir::Argument argument{{field.type, std::move(shape), {}}};
  if (planned_bytes(argument.array) > data::kMaxArrayBytes) {
    throw InputError(
        {field.pos,
         fmt::format("`{}` takes more than {} GiB, which is the limit", field.name, data::kMaxArrayBytes >> 30),
         "use smaller sizes", "array-too-large"});
  }
  fill(field, {}, &range, seed, 1, argument);
  return std::move(argument.array);
}

CallMaker::CallMaker(const ir::Program& program, Index3 domain, std::optional<ir::Origins> origins, std::uint64_t seed)
    : program_(program), domain_(domain), origins_(std::move(origins)), seed_(seed), uses_(find_index_uses(program)) {
  const std::int64_t levels = levels_in(domain);
  for (const ir::PlacedUse& placed : ir::placed_uses(program, ir::compute_extents(program))) {
    const ir::Access& access = placed.use.access;
    const ir::Field& field = program.fields[access.field];
    if (!ir::is_parameter(field.role) || field.axes == ir::Axes{}) continue;
    const ir::Extent reach = ir::shifted(placed.range, access.offset);
    const std::int64_t first = placed.interval.start.at(levels) + access.offset.k;
    const std::int64_t last = placed.interval.end.at(levels) + access.offset.k;
    halo_.before = greatest(halo_.before, {-reach.i_lo, -reach.j_lo, -first});
    halo_.after = greatest(halo_.after, {reach.i_hi, reach.j_hi, last - levels});
    run_time_levels_ |= access.level && !access.absolute;
  }
}

std::map<ir::FieldId, Values> CallMaker::parameter_values(const Recipe& recipe) const {
  std::map<ir::FieldId, Values> values;
  for (ir::FieldId id = 0; id < program_.fields.size() && ir::is_parameter(program_.fields[id].role); ++id) {
    const ir::Field& field = program_.fields[id];
    if (const auto given = recipe.ranges.find(field.name); given != recipe.ranges.end()) {
      values[id] = {given->second.lo, given->second.hi};
    } else if (is_integer(field.type) && uses_[id].level) {
      // Its lowest value is only our choice, and no reason for levels below the domain.
      values[id].hi = static_cast<double>(range_for(field, uses_[id], std::nullopt, levels_in(domain_)).hi);
    }
  }
  return values;
}

ir::Call CallMaker::outline(const Recipe& recipe) const {
  for (const ir::Field& field : program_.fields) {
    if (ir::is_parameter(field.role) && recipe.ranges.contains(field.name))
      check_range(field, recipe.ranges.at(field.name));
  }
  const std::int64_t spare = run_time_levels_ ? recipe.spare_levels : 0;
  const ir::Halo indexed = halo_for_indexed_levels(program_, levels_in(domain_), parameter_values(recipe));
  return plan_call(program_, origins_.value_or(ir::Origins{}), domain_,
                   {greatest(halo_.before, greatest(indexed.before, {0, 0, spare})),
                    greatest(halo_.after, greatest(indexed.after, {0, 0, spare}))});
}

ir::Call CallMaker::make(const Recipe& recipe) const {
  ir::Call call = outline(recipe);
  for (ir::FieldId id = 0; id < call.arguments.size(); ++id) {
    const auto range = recipe.ranges.find(program_.fields[id].name);
    fill(program_.fields[id], uses_[id], range == recipe.ranges.end() ? nullptr : &range->second, seed_, domain_.k,
         call.arguments[id]);
  }
  return call;
}

}  // namespace plumbline::verify
