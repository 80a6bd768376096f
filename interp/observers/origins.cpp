// Follows NaN and the infinities from where they are made to the outputs.
#include <mutex>

#include "interp/arithmetics/ieee.h"
#include "interp/schedules/boxes.h"
#include "interp/schedules/share.h"

namespace plumbline::interp {
namespace {

struct Marked {
  Scalar value;
  const ir::Expr* origin = nullptr;  ///< Of a float that is not finite, unless it came from an input or a literal.
};

/// `ieee`, with each value that is not finite knowing which operation made it.
struct Marking : CertainArithmetic<Marking, Marked> {
  using Number = Marked;
  static constexpr std::int64_t kCells = Ieee::kCells;

  const ir::Expr* current = nullptr;

  void evaluating(const ir::Expr& expr, const ir::Index3&) { current = &expr; }

  static Marked number(Scalar value, Type) { return {value}; }
  static IntegerRange range(const Marked& x) { return Ieee::range(x.value); }

  [[nodiscard]] Marked cast(const Marked& x, Type from, Type to) const {
    return marked(Ieee::cast(x.value, from, to), is_float(from) && is_float(to), x, x);
  }
  [[nodiscard]] Marked unary(ir::UnaryOp op, Type type, const Marked& x) const {
    const bool classifies = op >= ir::UnaryOp::IsNan && op <= ir::UnaryOp::IsFinite;
    return marked(Ieee::unary(op, type, x.value), is_float(type) && !classifies, x, x);
  }
  [[nodiscard]] Marked binary(ir::BinaryOp op, Type type, const Marked& a, const Marked& b) const {
    return marked(Ieee::binary(op, type, a.value, b.value), is_float(type) && !ir::is_comparison(op), a, b);
  }

  [[nodiscard]] Marked marked(Scalar result, bool on_floats, const Marked& a, const Marked& b) const {
    if (!on_floats || std::isfinite(result.real)) return {result};
    if (std::isfinite(a.value.real) && std::isfinite(b.value.real)) return {result, current};
    return {result, a.origin ? a.origin : b.origin};
  }
};

}  // namespace

std::vector<Origin> find_origins(const ir::Program& program, const ir::Call& call, const Limits& limits,
                                 const Columns& columns) {
  const Plan plan(program, call);
  std::vector<Origin> origins;
  std::mutex mutex;
  const auto note = [&](const Place& place, const Marked& x) {
    if (!x.origin) return;
    const std::lock_guard lock(mutex);
    const auto is_it = [&](const Origin& known) { return known.expr == x.origin && known.output == place.field; };
    const auto found = std::ranges::find_if(origins, is_it);
    ++(found == origins.end() ? origins.emplace_back(Origin{x.origin, place.field}) : *found).points;
  };
  share_tiles(plan, plan.tiles(columns, Marking::kCells), limits, "origins of NaN", [&](const NextTile& next) {
    Marking arithmetic;
    BoxSchedule schedule(plan, arithmetic, limits);
    while (const std::optional<Box> box = next()) schedule.run(*box, note);
  });
  std::ranges::sort(origins, {}, [](const Origin& each) {
    return std::tuple(-each.points, each.output, each.expr->pos.line, each.expr->pos.column);
  });
  return origins;
}

}  // namespace plumbline::interp
