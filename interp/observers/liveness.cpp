#include <bitset>
#include <unordered_map>

#include "interp/arithmetics/ieee.h"
#include "interp/schedules/boxes.h"

namespace plumbline::interp {
namespace {

/// One run follows this many statements.
constexpr std::size_t kWindow = 128;
using Sources = std::bitset<kWindow>;
using Numbering = std::unordered_map<const ir::Stmt*, std::size_t>;

struct Traced {
  Scalar value;
  Sources sources;  ///< The statements that fed or guarded it.
};

/// `ieee`, with each value knowing where it came from.
struct Tracing : CertainArithmetic<Tracing, Traced> {
  using Number = Traced;
  static constexpr std::int64_t kCells = Ieee::kCells;

  const Numbering& numbering;
  std::size_t first;  ///< The number of the window's first statement.
  Sources executed;

  static Traced number(Scalar value, Type) { return {value}; }
  static IntegerRange range(const Traced& x) { return Ieee::range(x.value); }
  static Traced cast(const Traced& x, Type from, Type to) { return {Ieee::cast(x.value, from, to), x.sources}; }
  static Traced unary(ir::UnaryOp op, Type type, const Traced& x) {
    return {Ieee::unary(op, type, x.value), x.sources};
  }
  static Traced binary(ir::BinaryOp op, Type type, const Traced& a, const Traced& b) {
    return {Ieee::binary(op, type, a.value, b.value), a.sources | b.sources};
  }

  static void chosen_by(Traced& x, const Traced& chooser) { x.sources |= chooser.sources; }

  void stored_by(Traced& x, Type, const ir::Stmt& stmt) {
    const auto found = numbering.find(&stmt);
    if (found == numbering.end() || found->second < first || found->second >= first + kWindow) return;
    x.sources.set(found->second - first);
    executed.set(found->second - first);
  }
};

Numbering number_stores(const ir::Program& program) {
  Numbering numbering;
  ir::for_each_stmt(program, [&](const ir::Stmt& stmt) {
    if (std::holds_alternative<ir::Assign>(stmt.node) || std::holds_alternative<ir::Scan>(stmt.node) ||
        std::holds_alternative<ir::Reduce>(stmt.node)) {
      numbering.try_emplace(&stmt, numbering.size());
    }
  });
  return numbering;
}

}  // namespace

Liveness measure_liveness(const ir::Program& program, const ir::Call& call, const Limits& limits) {
  const Plan plan(program, call);
  const Numbering numbering = number_stores(program);
  Liveness liveness{static_cast<int>(numbering.size())};
  for (std::size_t first = 0; first == 0 || first < numbering.size(); first += kWindow) {
    Tracing arithmetic{{}, numbering, first};
    BoxSchedule schedule(plan, arithmetic, limits);
    Sources live;
    for (const Box box : plan.tiles({}, Tracing::kCells)) {
      schedule.run(box, [&](const Place&, const Traced& output) { live |= output.sources; });
    }
    liveness.executed += static_cast<int>(arithmetic.executed.count());
    liveness.live += static_cast<int>(live.count());
  }
  return liveness;
}

}  // namespace plumbline::interp
