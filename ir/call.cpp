#include "ir/call.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>

#include "data/npz.h"
#include "ir/extents.h"
#include "ir/script_call.h"

namespace plumbline::ir {
namespace {

/// Domains and origins stay below this, so that no sum of them overflows.
constexpr std::int64_t kMaxCoordinate = std::int64_t{1} << 31;
/// No 3D array holds more. Without one, nothing else would bound the work.
constexpr std::int64_t kMaxPoints = data::kMaxArrayBytes;

/// One spatial axis, for code that treats the three alike.
struct SpatialAxis {
  char name;
  bool Axes::*present;
  std::int64_t Index3::*of;
};
constexpr std::array<SpatialAxis, 3> kAxes{
    {{'I', &Axes::i, &Index3::i}, {'J', &Axes::j, &Index3::j}, {'K', &Axes::k, &Index3::k}}};

/// The points from `first` up to, but not including, `last`.
struct Box {
  Index3 first, last;
};

std::string spell(Index3 domain) { return fmt::format("{}x{}x{}", domain.i, domain.j, domain.k); }
std::string spell(const std::vector<std::int64_t>& shape) { return fmt::format("({})", fmt::join(shape, ", ")); }

std::vector<std::optional<Halo>> halos_of(const Program& program, const Extents& extents,
                                          const std::vector<PlacedUse>& uses) {
  std::vector<std::optional<std::int64_t>> below(program.fields.size()), above(program.fields.size());
  const auto raise = [](std::optional<std::int64_t>& most, std::int64_t to) { most = std::max(most.value_or(to), to); };
  for (const PlacedUse& placed : uses) {
    const Access& access = placed.use.access;
    if (access.level || !program.fields[access.field].axes.k) continue;
    const auto [start, end] = placed.interval;
    if (!start.from_end) raise(below[access.field], -(std::int64_t{start.offset} + access.offset.k));
    if (end.from_end) raise(above[access.field], std::int64_t{end.offset} + access.offset.k);
  }
  std::vector<std::optional<Halo>> halos;
  for (FieldId id = 0; id < program.fields.size() && is_parameter(program.fields[id].role); ++id) {
    std::optional<Halo>& halo = halos.emplace_back();
    if (const std::optional<Extent>& box = extents.fields[id]) {
      halo = Halo{{-box->i_lo, -box->j_lo, below[id].value_or(0)}, {box->i_hi, box->j_hi, above[id].value_or(0)}};
    }
  }
  return halos;
}

void check_domain(const Program& program, Index3 domain) {
  if (std::min({domain.i, domain.j, domain.k}) < 1 || std::max({domain.i, domain.j, domain.k}) >= kMaxCoordinate) {
    throw InputError({program.pos, fmt::format("cannot run on the domain {}", spell(domain)),
                      fmt::format("give it 1 to {} points on each axis", kMaxCoordinate - 1), "bad-domain"});
  }
  if (1.0 * domain.i * domain.j * domain.k > kMaxPoints) {
    throw InputError(
        {program.pos,
         fmt::format("the domain {} has more than {} points, which is the limit", spell(domain), kMaxPoints),
         "use a smaller domain", "bad-domain"});
  }
  if (const std::int64_t least = least_levels(program); domain.k < least) {
    throw InputError({program.pos,
                      fmt::format("the intervals of `{}` need at least {} levels, but the domain {} has {}",
                                  program.name, least, spell(domain), domain.k),
                      "run it on a deeper domain", "too-few-levels"});
  }
}

/// A backend may keep a temporary whole, and must not take the blame for one that no machine could hold.
void check_temporary_size(const Field& field, Extent extent, Index3 domain) {
  const Index3 size{domain.i + extent.i_hi - extent.i_lo, domain.j + extent.j_hi - extent.j_lo, domain.k};
  auto bytes = static_cast<double>(size_of(field.type));
  for (const SpatialAxis& axis : kAxes) bytes *= field.axes.*axis.present ? static_cast<double>(size.*axis.of) : 1;
  for (const std::int64_t length : field.data_dims) bytes *= static_cast<double>(length);
  if (bytes <= data::kMaxArrayBytes) return;
  throw InputError({field.pos,
                    fmt::format("on the domain {}, the temporary `{}` takes {:.3g} GiB; the limit is {} GiB an array",
                                spell(domain), field.name, std::ldexp(bytes, -30), data::kMaxArrayBytes >> 30),
                    "use a smaller domain, smaller offsets or smaller data dimensions", "array-too-large"});
}

void check_type_and_rank(const Field& field, const Argument& argument) {
  const Array& array = argument.array;
  if (array.type != field.type) {
    throw InputError(
        {field.pos,
         fmt::format("`{}` is declared {}, but its array is {}", field.name, name_of(field.type), name_of(array.type)),
         fmt::format("convert it, as with `{}.astype(\"{}\")`", field.name, name_of(field.type)), "array-type"});
  }
  std::vector<std::string> wanted;
  for (const SpatialAxis& axis : kAxes) {
    if (!(field.axes.*axis.present)) continue;
    wanted.emplace_back(1, axis.name);
    const std::int64_t origin = argument.origin.*axis.of;
    if (origin > -kMaxCoordinate && origin < kMaxCoordinate) continue;
    throw InputError({field.pos, fmt::format("the origin of `{}` is {} in {}", field.name, origin, axis.name),
                      "give the index of the domain's first point in the array", "halo-too-small"});
  }
  for (const std::int64_t length : field.data_dims) wanted.push_back(std::to_string(length));
  if (array.shape.size() == wanted.size() &&
      std::equal(field.data_dims.rbegin(), field.data_dims.rend(), array.shape.rbegin())) {
    return;
  }
  throw InputError({field.pos,
                    fmt::format("`{}` needs an array of shape ({}), but has one of shape {}", field.name,
                                fmt::join(wanted, ", "), spell(array.shape)),
                    wanted.empty() ? "a scalar is a 0-d array"
                                   : "an array has the field's axes in I, J, K order, then its data dimensions",
                    "array-shape"});
}

/// The elements that `placed` touches, counted from the origin, or nothing if it never runs. A run-time level is
/// checked when it runs, so for one the box holds no levels.
std::optional<Box> touched(const PlacedUse& placed, Index3 domain) {
  const Extent range = placed.range;
  Box box{{range.i_lo, range.j_lo, placed.interval.start.at(domain.k)},
          {domain.i + range.i_hi, domain.j + range.j_hi, placed.interval.end.at(domain.k)}};
  const auto clip = [&](const Span& span, std::int64_t Index3::*axis) {
    if (span.start) box.first.*axis = std::max(box.first.*axis, span.start->at(domain.*axis));
    if (span.end) box.last.*axis = std::min(box.last.*axis, span.end->at(domain.*axis));
  };
  for (const Region* region : placed.use.regions) clip(region->i, &Index3::i), clip(region->j, &Index3::j);
  if (box.first.i >= box.last.i || box.first.j >= box.last.j || box.first.k >= box.last.k) return std::nullopt;

  const Access& access = placed.use.access;
  const auto moved = [by = access.offset](Index3 at) { return Index3{at.i + by.i, at.j + by.j, at.k + by.k}; };
  if (access.level) box.last.k = box.first.k;
  return Box{moved(box.first), moved(box.last)};
}

/// Elements that an array must hold, and the access that touches them, if one does.
struct Need {
  Box box;
  const Use* cause = nullptr;
};

/// Throws unless the array meets all `needs`. It names the one that reaches furthest, so that one change is enough.
void check_covers(const Field& field, const Argument& argument, Index3 domain, const std::vector<Need>& needs) {
  std::size_t dimension = 0;
  for (const SpatialAxis& axis : kAxes) {
    if (!(field.axes.*axis.present)) continue;
    const Need *lowest = nullptr, *highest = nullptr;
    for (const Need& need : needs) {
      if (need.box.first.*axis.of >= need.box.last.*axis.of) continue;
      if (!lowest || need.box.first.*axis.of < lowest->box.first.*axis.of) lowest = &need;
      if (!highest || need.box.last.*axis.of > highest->box.last.*axis.of) highest = &need;
    }
    const std::int64_t length = argument.array.shape[dimension++], origin = argument.origin.*axis.of;
    if (!lowest) continue;
    const std::int64_t first = lowest->box.first.*axis.of, last = highest->box.last.*axis.of, size = domain.*axis.of;
    if (origin + first >= 0 && origin + last <= length) continue;

    const Use* cause = (origin + first < 0 ? lowest : highest)->cause;
    Diagnostic error{field.pos, "", "", "halo-too-small"};
    if (origin + first < 0) {
      error.message = fmt::format("`{}` needs a halo of {} before the domain in {}, but its origin there is {}",
                                  field.name, -first, axis.name, origin);
      error.help =
          fmt::format("give it an origin of at least {} in {}; an origin is never inferred", -first, axis.name);
    } else {
      error.message = fmt::format(
          "`{}` needs {} elements in {} (origin {}, domain {}, and a halo of {} after it), but its shape is {}",
          field.name, origin + last, axis.name, origin, size, last - size, spell(argument.array.shape));
      error.help = "pass a larger array, or a smaller domain or origin";
    }
    if (cause) error.notes.push_back({cause->pos, fmt::format("this {} needs it", cause->writes ? "write" : "read")});
    throw InputError(std::move(error));
  }
}

/// Nothing unless `use` touches a temporary on a level of `box` that it does not have.
std::optional<Diagnostic> beyond_levels(const Field& field, Index3 domain, const Box& box, const Use& use) {
  const bool has_levels = field.role == Role::Temporary && field.axes.k && box.first.k < box.last.k;
  if (!has_levels || (box.first.k >= 0 && box.last.k <= domain.k)) return std::nullopt;
  return Diagnostic{
      use.pos,
      fmt::format("the temporary `{}` is {} at level {}, but has only the levels 0 to {}", field.name,
                  use.writes ? "written" : "read", box.first.k < 0 ? box.first.k : box.last.k - 1, domain.k - 1),
      "narrow the interval, so that the offset stays within the domain", "temporary-level-out-of-range"};
}

/// Throws unless `box` lies within the domain widened by `extent`; for a temporary's write, also within its levels.
void check_within(const Field& field, Extent extent, Index3 domain, const Box& box, const Use& use) {
  const std::string_view verb = use.writes ? "written" : "read";
  if (auto error = use.writes ? beyond_levels(field, domain, box, use) : std::nullopt)
    throw NoMeaning(std::move(*error));
  const bool past_i = field.axes.i && (box.first.i < extent.i_lo || box.last.i > domain.i + extent.i_hi);
  const bool past_j = field.axes.j && (box.first.j < extent.j_lo || box.last.j > domain.j + extent.j_hi);
  if (!past_i && !past_j) return;
  throw NoMeaning(
      {use.pos,
       fmt::format("the domain {} is so narrow in {} that, under this region, `{}` is {} beyond its far edge",
                   spell(domain), past_i ? 'I' : 'J', field.name, verb),
       "run it on a wider domain", "domain-too-narrow"});
}

}  // namespace

std::vector<std::int64_t> on_axes(Axes axes, Index3 of) {
  std::vector<std::int64_t> values;
  if (axes.i) values.push_back(of.i);
  if (axes.j) values.push_back(of.j);
  if (axes.k) values.push_back(of.k);
  return values;
}

Index3 from_axes(Axes axes, const std::vector<std::int64_t>& values) {
  std::size_t next = 0;
  const auto take = [&](bool present) { return present ? values.at(next++) : 0; };
  return {take(axes.i), take(axes.j), take(axes.k)};
}

std::vector<std::int64_t> shape_of(const Field& field, Index3 size) {
  std::vector<std::int64_t> shape = on_axes(field.axes, size);
  shape.insert(shape.end(), field.data_dims.begin(), field.data_dims.end());
  return shape;
}

std::vector<std::optional<Halo>> compute_halos(const Program& program) {
  const Extents extents = compute_extents(program);
  return halos_of(program, extents, placed_uses(program, extents));
}

std::int64_t bytes_of_fields(const Program& program, const Index3& domain) {
  const std::vector<std::optional<Halo>> halos = compute_halos(program);
  std::int64_t total = 0;
  for (std::size_t id = 0; id < halos.size(); ++id) {
    const Field& field = program.fields[id];
    if (!halos[id] || field.role != Role::Field) continue;
    std::int64_t bytes = size_of(field.type) * (field.axes.i ? domain.i : 1) * (field.axes.j ? domain.j : 1) *
                         (field.axes.k ? domain.k : 1);
    for (const std::int64_t length : field.data_dims) bytes *= length;
    total += bytes;
  }
  return total;
}

std::int64_t least_levels(const Program& program) {
  std::int64_t spanning = 1, bottom = 0, top = 0;
  for (const Computation& computation : program.computations) {
    for (const Block& block : computation.blocks) {
      const auto [start, end] = block.interval;
      if (start.from_end) {
        top = std::max(top, -std::int64_t{start.offset});
      } else if (!end.from_end) {
        bottom = std::max<std::int64_t>(bottom, end.offset);
      } else {
        const auto reduces = [](const StmtRef& stmt) { return std::holds_alternative<Reduce>(stmt->node); };
        const bool may_be_empty = !block.body.empty() && std::all_of(block.body.begin(), block.body.end(), reduces);
        spanning = std::max(spanning, std::int64_t{start.offset} - end.offset + (may_be_empty ? 0 : 1));
      }
    }
  }
  return std::max(spanning, bottom + top);
}

std::optional<Diagnostic> find_read_beyond_levels(const Program& program, Index3 domain) {
  for (const PlacedUse& placed : placed_uses(program, compute_extents(program))) {
    const std::optional<Box> box = placed.use.writes ? std::nullopt : touched(placed, domain);
    if (!box) continue;
    if (auto found = beyond_levels(program.fields[placed.use.access.field], domain, *box, placed.use)) return found;
  }
  return std::nullopt;
}

void check_call(const Program& program, const Call& call) {
  if (program.script) return check_script_call(program, call);
  const Extents extents = compute_extents(program);
  const std::vector<PlacedUse> uses = placed_uses(program, extents);
  const std::vector<std::optional<Halo>> halos = halos_of(program, extents, uses);
  if (call.arguments.size() != halos.size()) throw std::logic_error("a call needs one argument for each parameter");

  const Index3 domain = call.domain;
  check_domain(program, domain);
  for (FieldId id = 0; id < halos.size(); ++id) {
    if (halos[id]) check_type_and_rank(program.fields[id], call.arguments[id]);
  }
  for (FieldId id = halos.size(); id < program.fields.size(); ++id) {
    const Field& field = program.fields[id];
    if (field.role == Role::Temporary && extents.fields[id]) check_temporary_size(field, *extents.fields[id], domain);
  }
  std::vector<std::vector<Need>> needs(halos.size());
  for (const PlacedUse& placed : uses) {
    const std::optional<Box> box = touched(placed, domain);
    if (!box) continue;
    const FieldId id = placed.use.access.field;
    const Field& field = program.fields[id];
    if (!is_parameter(field.role) || placed.use.writes)
      check_within(field, *extents.fields[id], domain, *box, placed.use);
    if (is_parameter(field.role)) needs[id].push_back({*box, &placed.use});
  }
  for (FieldId id = 0; id < halos.size(); ++id) {
    if (!halos[id]) continue;
    const auto [before, after] = *halos[id];
    const Box box{{-before.i, -before.j, -before.k}, {domain.i + after.i, domain.j + after.j, domain.k + after.k}};
    needs[id].push_back({box});
    check_covers(program.fields[id], call.arguments[id], domain, needs[id]);
  }
}

}  // namespace plumbline::ir
