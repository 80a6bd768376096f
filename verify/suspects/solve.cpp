#include "verify/suspects/solve.h"

#include <fmt/format.h>

namespace plumbline::verify::suspects {
namespace {

constexpr int kMostDigits = 17;

double with_digits(double value, int digits, Type type) {
  return interp::nearest(std::strtod(fmt::format("{:.{}e}", value, digits - 1).c_str(), nullptr), type);
}

class Solver {
 public:
  Solver(const Hypothesis& hypothesis, const Sites& sites, const ir::Call& call, Trials& trials)
      : hypothesis_(hypothesis), unknown_(*hypothesis.unknown), sites_(sites), call_(call), trials_(trials) {}

  double solve() {
    const double value = unknown_.is_threshold ? by_halving() : by_secants(written(), unknown_.tried);
    return trials_.is_close(at(value).fit) ? shortest_near(value) : value;
  }

 private:
  /// A value, and what it gives in the windows that were run.
  struct Trial {
    double value = 0;
    Values results;
    Fit fit;
  };

  /// The first window tells most of a constant that acts smoothly, but each bounds a threshold.
  [[nodiscard]] std::span<const Window> windows() const {
    return std::span(trials_.windows).first(unknown_.is_threshold || is_polishing_ ? trials_.windows.size() : 1);
  }

  [[nodiscard]] Trial written() const {
    Trial trial{unknown_.written};
    for (const Window& window : windows()) {
      for (const Window::Point& point : window.points) trial.results.push_back(point.ieee);
    }
    return trial;
  }

  const Trial& at(double given) {
    const double value = interp::nearest(given, unknown_.type);
    const auto [entry, is_new] = known_.try_emplace({value, windows().size()}, Trial{value});
    const std::optional<ir::Program> program =
        is_new ? apply(with_value(hypothesis_, value), sites_, call_) : std::nullopt;
    for (const Window& window : program ? windows() : std::span<const Window>()) {
      const Values values = trials_.run(*program, window).value_or(Values(window.points.size(), interp::kNan));
      entry->second.results.insert(entry->second.results.end(), values.begin(), values.end());
      entry->second.fit += fit_of(values, window);
    }
    return entry->second;
  }

  /// Each wrong point that moves gives an estimate. Those near their median are averaged, the surest counting most.
  [[nodiscard]] std::optional<double> estimate_from(const Trial& a, const Trial& b) const {
    std::vector<std::pair<double, double>> steps;
    std::size_t n = 0;
    for (const Window& window : windows()) {
      for (const Window::Point& point : window.points) {
        const double moved = b.results[n] - a.results[n], step = (point.actual - b.results[n++]) / moved;
        const double sureness = moved / std::max(point.tolerance, std::abs(point.actual) * 0x1p-52);
        if (point.is_wrong() && std::isfinite(step) && std::isfinite(sureness)) steps.emplace_back(step, sureness);
      }
    }
    if (steps.empty()) return std::nullopt;
    std::ranges::sort(steps);
    const double median = steps[steps.size() / 2].first;
    long double sum = 0, weights = 0;
    for (const auto& [step, sureness] : steps) {
      const long double weight = std::abs((step - median) * sureness) <= 1 ? 1.0L * sureness * sureness : 0;
      sum += weight * step, weights += weight;
    }
    return b.value + static_cast<double>(sum / weights) * (b.value - a.value);
  }

  double by_secants(Trial earlier, double value) {
    constexpr int kMostSteps = 12, kStepsToShowGain = 2;
    double best = value;
    for (int step = 0; step < kMostSteps && std::isfinite(value); ++step) {
      const Trial& latest = at(value);
      if (latest.fit.gain >= at(best).fit.gain) best = latest.value;
      const bool is_hopeless =
          step >= kStepsToShowGain && at(best).fit.gain < 0.5 * static_cast<double>(latest.fit.moved);
      if (latest.fit.beyond_rounding == 0 || is_hopeless || latest.value == earlier.value) break;
      value = estimate_from(earlier, latest).value_or(interp::kNan);
      earlier = latest;
    }
    return best;
  }

  /// It leaves some wrong points as they were, and makes none wrong.
  static bool falls_short(const Fit& fit) { return fit.broken == 0 && fit.moved < fit.wrong; }

  double by_halving() {
    constexpr int kMostDoublings = 6, kMostHalvings = 20;
    double near = unknown_.written, far = unknown_.tried;
    for (int step = 0; step < kMostDoublings && falls_short(at(far).fit); ++step)
      near = far, far *= far / unknown_.written;
    if (falls_short(at(far).fit)) return far;
    // The constant of a `min` or a `max` also goes into the results.
    if (at(far).fit.explained == 0) {
      const double smooth = by_secants(at(near), far);
      if (at(smooth).fit.misses() == 0) return smooth;
    }
    for (int step = 0; step < kMostHalvings && at(far).fit.misses() > 0; ++step) {
      const double middle = near * std::sqrt(far / near);
      const Fit& fit = at(middle).fit;
      if (fit.broken > 0 && fit.moved < fit.wrong) break;
      (falls_short(fit) ? near : far) = middle;
    }
    return at(far).fit.explained == 0 ? by_secants(at(near), far) : far;
  }

  double shortest_near(double value) {
    is_polishing_ = true;
    if (!trials_.is_close(at(value).fit)) return value;
    if (!unknown_.is_threshold) value = estimate_from(written(), at(value)).value_or(value);
    const Fit found = at(value).fit;
    std::optional<double> shortest;
    for (int digits = 1; digits <= kMostDigits; ++digits) {
      const double rounded = with_digits(value, digits, unknown_.type);
      // Far from the solution, a constant that acts smoothly need not be tried.
      const bool is_far = !unknown_.is_threshold && std::abs(rounded - value) > std::abs(value - unknown_.written) / 4;
      if (rounded == unknown_.written || is_far) continue;
      const Fit& fit = at(rounded).fit;
      if (fit.other_bits == 0) return rounded;
      if (!shortest && fit.beyond_rounding <= found.beyond_rounding + found.wrong / 50) shortest = rounded;
      // Other bits remain wherever the port rounds otherwise.
      if (shortest && found.other_bits > found.wrong) break;
    }
    const double ulp = std::ldexp(1.0, std::ilogb(value) + 1 - interp::format_of(unknown_.type).digits);
    for (const int steps : {1, -1, 2, -2}) {
      if (found.other_bits <= found.wrong && at(value + steps * ulp).fit.other_bits == 0) return value + steps * ulp;
    }
    return shortest.value_or(value);
  }

  const Hypothesis& hypothesis_;
  const Unknown unknown_;
  const Sites& sites_;
  const ir::Call& call_;
  Trials& trials_;
  std::map<std::pair<double, std::size_t>, Trial> known_;
  bool is_polishing_ = false;
};

}  // namespace

Hypothesis solved(const Hypothesis& hypothesis, const Sites& sites, const ir::Call& call, Trials& trials) {
  return with_value(hypothesis, Solver(hypothesis, sites, call, trials).solve());
}

int digits_of(double value, Type type) {
  int digits = 1;
  while (digits < kMostDigits && with_digits(value, digits, type) != value) ++digits;
  return digits;
}

}  // namespace plumbline::verify::suspects
