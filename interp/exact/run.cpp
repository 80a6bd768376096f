#include "interp/evaluator.h"
#include "interp/exact/arithmetic.h"
#include "interp/exact/enclosure.h"
#include "interp/outputs.h"

namespace plumbline::interp {
namespace {

constexpr std::int64_t kFirstPrecision = 128;

/// Computes `box`, or says why not.
std::optional<ir::Diagnostic> attempt(const Plan& plan, Evaluator<ExactArithmetic>& evaluator,
                                      const ExactArithmetic& arithmetic, Box box, Outputs& outputs) {
  try {
    evaluator.run(box, [&](const Place& place, const ExactNumber& x) {
      const ir::Field& field = plan.program.fields[place.field];
      try {
        outputs.set(place, arithmetic.rounded(x, field.type));
      } catch (const Fault& fault) {
        stop_at(fault, field.pos, place.point);
      }
    });
    return std::nullopt;
  } catch (const ir::NoMeaning& stop) {
    return stop.diagnostic();
  }
}

}  // namespace

ExactRun run_exact(const ir::Program& program, const ir::Call& call, const Limits& limits, const Boxes& boxes) {
  const Plan plan(program, call);
  Outputs outputs(plan);
  const Boxes tiles = plan.tiles(boxes, ExactArithmetic::kCells);
  auto tile = tiles.begin();

  // What one tile needs, the next is likely to need too, so the precision only rises.
  for (std::int64_t precision = kFirstPrecision;; precision = std::min(4 * precision, limits.precision_bits)) {
    const bool is_last = precision >= limits.precision_bits;
    ExactArithmetic arithmetic(precision, is_last);
    Evaluator evaluator(plan, arithmetic, limits);
    std::optional<ir::Diagnostic> stop;
    while (tile != tiles.end() && !(stop = attempt(plan, evaluator, arithmetic, *tile, outputs))) ++tile;
    if (!stop) return {std::move(outputs).by_name()};

    if (stop->rule != kUnresolved) {
      // Without rounding, the program took a turn that `ieee` does not.
      stop->message = "in exact arithmetic, " + stop->message;
      stop->rule = kUnresolved;
    } else if (!is_last) {
      continue;
    }
    return {{}, std::move(stop)};
  }
}

}  // namespace plumbline::interp
