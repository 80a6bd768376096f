#include "interp/observers/masks.h"

#include <boost/unordered/unordered_flat_map.hpp>

#include "interp/arithmetics/ieee.h"
#include "interp/schedules/boxes.h"
#include "interp/schedules/share.h"

namespace plumbline::interp {
namespace {

struct Followed {
  Scalar value;
  bool is_fed = false;
  bool is_stored = false;  ///< If not, a read finds it as it came.
};

/// `ieee`, with each value knowing whether a masked input took part in it.
struct Following : CertainArithmetic<Following, Followed> {
  using Number = Followed;
  static constexpr std::int64_t kCells = Ieee::kCells;

  const Plan& plan;
  const std::vector<const data::Mask*>& masks;                        ///< By field.
  boost::unordered_flat_map<const ir::Expr*, std::int64_t> integers;  ///< The latest values of what may be an index.
  std::int64_t named = 0;

  static Followed number(Scalar value, Type) { return {value}; }
  static IntegerRange range(const Followed& x) { return Ieee::range(x.value); }
  static Followed cast(const Followed& x, Type from, Type to) { return {Ieee::cast(x.value, from, to), x.is_fed}; }
  static Followed unary(ir::UnaryOp op, Type type, const Followed& x) {
    return {Ieee::unary(op, type, x.value), x.is_fed};
  }
  static Followed binary(ir::BinaryOp op, Type type, const Followed& a, const Followed& b) {
    return {Ieee::binary(op, type, a.value, b.value), a.is_fed || b.is_fed};
  }

  static void chosen_by(Followed& x, const Followed& chooser) { x.is_fed |= chooser.is_fed; }
  static void stored_by(Followed& x, Type, const ir::Stmt&) { x.is_stored = true; }

  void naming(const Layout&, const Place& place) { named = place.component; }

  void evaluated(Followed& x, const ir::Expr& expr, const ir::Index3& point) {
    if (!is_float(expr.type)) integers[&expr] = x.value.integer;
    const auto* read = std::get_if<ir::Read>(&expr.node);
    const data::Mask* mask = read && !x.is_stored ? masks[read->access.field] : nullptr;
    if (mask) x.is_fed |= (*mask)[index_of(read->access, point)];
    const auto* fetch = ir::pointwise_as<ir::Fetch>(expr);
    if (fetch && masks[fetch->field]) x.is_fed |= (*masks[fetch->field])[named];
  }

  [[nodiscard]] std::int64_t index_of(const ir::Access& access, ir::Index3 point) const {
    if (access.view != 0) return named;
    point = {point.i + access.offset.i, point.j + access.offset.j, point.k + access.offset.k};
    if (access.level) point.k = (access.absolute ? 0 : point.k) + integers.at(access.level.get());
    std::vector<std::int64_t> indices;
    for (const ir::ExprRef& index : access.indices) indices.push_back(integers.at(index.get()));
    return plan.shapes[access.field].index_of(point) + component_of(plan.program.fields[access.field], indices);
  }
};

}  // namespace

Feeds follow_masks(const ir::Program& program, const ir::Call& call, const data::Masks& masks, const Limits& limits,
                   const Columns& columns) {
  const Plan plan(program, call);
  Feeds feeds;
  std::vector<const data::Mask*> by_field(program.fields.size());
  for (ir::FieldId id = 0; id < call.arguments.size(); ++id) {
    const std::string& name = program.fields[id].name;
    if (masks.contains(name)) by_field[id] = &masks.at(name);
    if (plan.written[id]) feeds[name].resize(call.arguments[id].array.size());
  }
  const auto note = [&](const Place& place, const Followed& x) {
    const std::int64_t index = plan.index_of(place);
    feeds.at(program.fields[place.field].name)[index] = x.is_fed ? Feed::Masked : Feed::Plain;
  };
  share_tiles(plan, plan.tiles(columns, Following::kCells), limits, "masks", [&](const NextTile& next) {
    Following arithmetic{{}, plan, by_field};
    BoxSchedule schedule(plan, arithmetic, limits);
    while (const std::optional<Box> box = next()) schedule.run(*box, note);
  });
  return feeds;
}

}  // namespace plumbline::interp
