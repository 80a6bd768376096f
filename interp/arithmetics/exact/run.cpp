#include <deque>

#include "interp/arithmetics/exact/arithmetic.h"
#include "interp/arithmetics/exact/enclosure.h"
#include "interp/outputs.h"
#include "interp/schedules/boxes.h"
#include "interp/schedules/share.h"

namespace plumbline::interp {
namespace {

constexpr std::int64_t kFirstPrecision = 128;

/// The evaluator at one precision.
class Attempt {
 public:
  Attempt(const Plan& plan, std::int64_t precision, const Limits& limits)
      : plan_(plan), arithmetic_(precision), schedule_(plan, arithmetic_, limits) {}

  /// Computes `box`, or says why not.
  std::optional<Diagnostic> run(Box box, Outputs& outputs) {
    if (schedule_.stopped_in_reduction()) return last_stop_;
    try {
      schedule_.run(box, [&](const Place& place, const ExactNumber& x) { outputs.set(place, rounded(x, place)); });
      return std::nullopt;
    } catch (const NoMeaning& stop) {
      return last_stop_ = stop.diagnostic();
    }
  }

 private:
  Scalar rounded(const ExactNumber& x, const Place& place) const {
    const ir::Field& field = plan_.program.fields[place.field];
    try {
      return arithmetic_.rounded(x, field.type);
    } catch (const Fault& fault) {
      stop_at(fault, {field.pos,
                      plan_.program.language == ir::Language::GTScript ? std::optional(place.point) : std::nullopt});
    }
  }

  const Plan& plan_;
  ExactArithmetic arithmetic_;
  BoxSchedule<ExactArithmetic> schedule_;
  std::optional<Diagnostic> last_stop_;
};

/// Computes each tile at the first precision that settles it. Throws `NoMeaning` if none does.
void settle_tiles(const Plan& plan, const Limits& limits, const NextTile& next, Outputs& outputs) {
  std::deque<Attempt> attempts;
  for (std::int64_t precision = kFirstPrecision; precision < limits.precision_bits; precision *= 4) {
    attempts.emplace_back(plan, precision, limits);
  }
  attempts.emplace_back(plan, std::max(limits.precision_bits, kFirstPrecision), limits);

  while (const std::optional<Box> tile = next()) {
    std::optional<Diagnostic> stop;
    for (Attempt& attempt : attempts) {
      stop = attempt.run(*tile, outputs);
      if (!stop || stop->rule != kUnresolved) break;
    }
    if (stop) throw NoMeaning(*stop);
  }
}

}  // namespace

ExactRun run_exact(const ir::Program& program, const ir::Call& call, const Limits& limits, const Columns& columns) try {
  const Plan plan(program, call);
  Outputs outputs(plan);
  share_tiles(plan, plan.tiles(columns, ExactArithmetic::kCells), limits, "exact",
              [&](const NextTile& next) { settle_tiles(plan, limits, next, outputs); });
  return {std::move(outputs).by_name()};
} catch (const NoMeaning& error) {
  Diagnostic stop = error.diagnostic();
  // Any other stop means that, without rounding, the program took a turn that `ieee` does not.
  if (stop.rule != kUnresolved) stop.message = "in exact arithmetic, " + stop.message;
  stop.rule = kUnresolved;
  return {{}, std::move(stop)};
}

}  // namespace plumbline::interp
