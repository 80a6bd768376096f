// Random inputs for a program of gt4py.next: a mesh, fields on it, and scalars that fit both.
#include <algorithm>
#include <random>

#include "interp/oracle.h"
#include "ir/script.h"
#include "ir/walk.h"
#include "verify/inputs/flow.h"
#include "verify/inputs/recipe.h"

namespace plumbline::verify {
namespace {

using DimensionKind = ir::Dimension::Kind;

constexpr std::int64_t kUsualSlots = 3;

/// How much room one attempt gives.
struct Room {
  std::int64_t margin = 0;  ///< Between a domain and the ends of the arrays.
  std::int64_t halo = 0;    ///< What an input has beyond an output, along a line.
  bool skips = true;
};
constexpr Room kRooms[] = {{0, 0}, {1, 0}, {2, 0},  {0, 1},        {0, 2},
                           {1, 2}, {3, 4}, {4, 16}, {0, 0, false}, {3, 4, false}};

/// What a program does with its dimensions and its integers.
class Uses {
 public:
  /// An integer scalar that bounds a domain or a `concat_where`. The later kinds overrule the earlier.
  struct Bound {
    enum class Kind : std::uint8_t { Below, Above, Start, Stop } kind;
    ir::DimensionId dimension;
  };

  Uses(const ir::Program& program, ir::Index3 domain) : program_(program), flow_(program) {
    for (const ir::Dimension& dimension : program.dimensions) {
      const auto earlier =
          std::ranges::count_if(program.dimensions, [&](const ir::Dimension& other) { return other < dimension; });
      const std::int64_t across = earlier == 0 ? domain.i : earlier == 1 ? domain.j : domain.i + domain.j;
      sizes.push_back(dimension.kind == DimensionKind::Horizontal ? across
                      : dimension.kind == DimensionKind::Local    ? kUsualSlots
                                                                  : domain.k);
    }
    ir::for_each_expr(program, [&](const ir::Expr& expr) { add(expr); });
    ir::for_each_stmt(program, [&](const ir::Stmt& stmt) {
      if (const auto* action = std::get_if<ir::Action>(&stmt.node)) add(std::get<ir::Store>(action->node));
    });
  }

  std::vector<std::int64_t> sizes;  ///< By dimension.
  std::map<ir::FieldId, Bound> bounds;
  std::set<ir::FieldId> offsets;
  std::set<ir::DimensionId> lines;                                  ///< Those that are shifted along.
  std::set<std::pair<ir::DimensionId, std::int64_t>> single_slots;  ///< Those that are taken outside a reduction.

 private:
  void add_slot(ir::DimensionId local, std::int64_t slot) {
    constexpr std::int64_t kMostSlots = 1024;
    single_slots.emplace(local, slot);
    sizes[local] = std::clamp(slot + 1, sizes[local], kMostSlots);
  }

  void add_bound(const ir::Expr& expr, Bound bound) {
    for (const ir::FieldId id : flow_.behind(expr)) {
      Bound& known = bounds.try_emplace(id, bound).first->second;
      if (bound.kind > known.kind) known = bound;
    }
  }

  void add(const ir::Expr& expr) {
    if (const auto* hop = ir::pointwise_as<ir::Hop>(expr); hop && hop->slot)
      add_slot(program_.fields[hop->table].dimensions[1], *hop->slot);
    if (const auto* move = ir::pointwise_as<ir::Move>(expr)) {
      move->from ? void(lines.insert(move->dimension)) : add_slot(move->dimension, move->offset);
      if (move->by) std::ranges::copy(flow_.behind(*move->by), std::inserter(offsets, offsets.end()));
    }
    const auto* comparison = std::get_if<ir::Binary>(&expr.node);
    if (const auto* index = comparison ? ir::pointwise_as<ir::Coordinate>(*comparison->lhs) : nullptr) {
      const bool is_below = comparison->op == ir::BinaryOp::Greater || comparison->op == ir::BinaryOp::GreaterEqual;
      add_bound(*comparison->rhs, {is_below ? Bound::Kind::Below : Bound::Kind::Above, index->dimension});
    }
  }

  void add(const ir::Store& store) {
    for (std::size_t n = 0; n < store.box.size(); ++n) {
      const ir::DimensionId dimension = program_.fields[store.target].dimensions[n];
      add_bound(*store.box[n].start, {Bound::Kind::Start, dimension});
      add_bound(*store.box[n].stop, {Bound::Kind::Stop, dimension});
      if (const auto* literal = std::get_if<ir::Literal>(&store.box[n].stop->node))
        sizes[dimension] = std::max(sizes[dimension], std::get<std::int64_t>(literal->value));
    }
  }

  const ir::Program& program_;
  Flow flow_;
};

class MeshMaker {
 public:
  MeshMaker(const ir::Program& program, const CallRequest& request, const Uses& uses, Room room)
      : program_(program), request_(request), uses_(uses), room_(room), written_(ir::written_fields(program)) {}

  RandomCall run() && {
    for (ir::FieldId id = 0; id < written_.size() && ir::is_parameter(program_.fields[id].role); ++id) add_array(id);
    made_.call = ir::make_call(program_, std::move(arrays_), origins_, {});
    return std::move(made_);
  }

 private:
  [[nodiscard]] std::int64_t length_of(ir::DimensionId dimension) const {
    return uses_.sizes[dimension] + (program_.dimensions[dimension].kind == DimensionKind::Local ? 0 : room_.margin);
  }

  [[nodiscard]] std::int64_t value_of(Uses::Bound bound) const {
    switch (bound.kind) {
      case Uses::Bound::Kind::Below: return room_.margin + 1;
      case Uses::Bound::Kind::Above: return uses_.sizes[bound.dimension] - 1;
      case Uses::Bound::Kind::Start: return room_.margin;
      case Uses::Bound::Kind::Stop: break;
    }
    return uses_.sizes[bound.dimension];
  }

  ValueRange range_of(ir::FieldId id) {
    const ir::Field& field = program_.fields[id];
    if (request_.ranges.contains(field.name)) return made_.ranges[field.name] = request_.ranges.at(field.name);
    if (!is_integer(field.type)) return usual_range(field);
    if (!uses_.bounds.contains(id))
      return made_.ranges[field.name] = uses_.offsets.contains(id) ? ValueRange{-1, 1} : ValueRange{1, 4};
    const auto value = static_cast<double>(value_of(uses_.bounds.at(id)));
    return made_.ranges[field.name] = {value, value};
  }

  /// Each row keeps a neighbour.
  void skip_slots(ir::DimensionId local, Array& table) const {
    std::mt19937_64 random(request_.seed + local);
    const std::int64_t slots = table.shape[1];
    for (std::int64_t row = 0; row < table.shape[0]; ++row) {
      const auto kept = static_cast<std::int64_t>(random() % slots);
      for (std::int64_t slot = 0; slot < slots; ++slot) {
        if (random() % 4 == 0 && slot != kept && !uses_.single_slots.contains({local, slot}))
          table.as<std::int32_t>()[row * slots + slot] = ir::kSkipped;
      }
    }
  }

  void add_array(ir::FieldId id) {
    const ir::Field& field = program_.fields[id];
    std::vector<std::int64_t> shape;
    for (const ir::DimensionId dimension : field.dimensions) {
      const std::int64_t halo = written_[id] || !uses_.lines.contains(dimension) ? 0 : room_.halo;
      shape.push_back(length_of(dimension) + 2 * halo);
      origins_.by_field[field.name].push_back(halo);
    }
    const auto neighbours = program_.script->neighbours.find(id);
    const double last =
        neighbours == program_.script->neighbours.end() ? 0 : static_cast<double>(length_of(neighbours->second) - 1);
    Array& array = arrays_.arrays[field.name] =
        random_array(field, shape, field.is_table ? ValueRange{0, last} : range_of(id), request_.seed);
    if (field.is_table && room_.skips) skip_slots(field.dimensions[1], array);
  }

  const ir::Program& program_;
  const CallRequest& request_;
  const Uses& uses_;
  Room room_;
  std::vector<bool> written_;
  data::Npz arrays_;
  ir::Origins origins_;
  RandomCall made_;
};

/// A few columns at each end show what all would, but for a table's own holes.
bool has_meaning_on(const ir::Program& program, const ir::Call& call) try {
  constexpr std::int64_t kEnd = 256;
  interp::Columns columns(call.domain.i, true);
  for (std::int64_t column = kEnd; column < call.domain.i - kEnd; ++column) columns[column] = false;
  static_cast<void>(interp::run_ieee(program, call, {}, columns));
  return true;
} catch (const NoMeaning&) {
  return false;
}

}  // namespace

RandomCall random_script_call(const ir::Program& program, const CallRequest& request) {
  const ir::Index3 domain = request.domain.value_or(kDefaultDomain);
  if (std::min({domain.i, domain.j, domain.k}) < 1 || std::max({domain.i, domain.j, domain.k}) > INT32_MAX / 8)
    throw InputError({program.pos, "cannot make a mesh of that size",
                      "give `--domain` three positive sizes that fit the memory", "bad-domain"});
  const Uses uses(program, domain);
  for (const Room room : kRooms) {
    RandomCall made = MeshMaker(program, request, uses, room).run();
    if (has_meaning_on(program, made.call)) return made;
  }
  return MeshMaker(program, request, uses, kRooms[std::size(kRooms) - 1]).run();
}

}  // namespace plumbline::verify
