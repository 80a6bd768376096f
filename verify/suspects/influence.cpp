#include "verify/suspects/influence.h"

#include <bit>
#include <random>
#include <set>

namespace plumbline::verify::suspects {
namespace {

using Node = interp::Tape::Node;

constexpr std::uint32_t kFeedsEarly = 1U << 31;
/// A change that moves the right points by this many tolerances would have shown.
constexpr double kHarmful = 8;
/// What counts of a change that reaches a probe in a way that no slope tells.
constexpr double kUntold = 0.15;
constexpr double kLeastScore = 0.01, kAfterHarm = 0.15;

double median_of(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

/// `ratio` is the forecast change over the real one.
double closeness_of(double ratio) {
  if (ratio == 0 || !std::isfinite(ratio)) return kUntold;
  return ratio < 0 ? kUntold / 4 : std::max(kUntold / 2, std::exp(-2 * std::abs(std::log(ratio))));
}

}  // namespace

Influence::Influence(interp::Tape tape, const Window& window)
    : tape_(std::move(tape)), window_(window), effects_(tape_.marks.size()), mark_at_(tape_.steps.size()) {
  for (std::size_t n = 0; n < tape_.marks.size(); ++n) mark_at_[tape_.marks[n].node] = static_cast<std::uint32_t>(n);
  choose_probes();
  follow_paths();
  for (std::size_t p = 0; p < probes_.size(); ++p) {
    const Window::Point& point = window.points[probes_[p]];
    if (!std::isfinite(point.actual - point.ieee)) continue;
    const std::vector<double> slopes = slopes_of({{tape_.results[probes_[p]], 1 / (point.actual - point.ieee)}});
    for (std::size_t n = 0; n < slopes.size(); ++n) effects_[n].slopes[p] = slopes[n];
  }
  // With random signs, the slope of their sum is about the length of the vector of their slopes.
  std::minstd_rand signs;
  std::vector<std::pair<Node, double>> right;
  for (std::size_t n = 0; n < window.points.size(); ++n) {
    constexpr double kLeastTolerance = 1e-40;
    const Window::Point& point = window.points[n];
    const double tolerance = std::max({point.tolerance, std::abs(point.ieee) * 0x1p-52, kLeastTolerance});
    if (!point.is_wrong() && std::isfinite(point.ieee))
      right.emplace_back(tape_.results[n], (signs() % 2 == 0 ? 1 : -1) / tolerance);
  }
  const std::vector<double> harms = slopes_of(right);
  for (std::size_t n = 0; n < harms.size(); ++n) effects_[n].harm = harms[n];
}

/// The earliest wrong point of each field lies nearest to the slip. Any further ones are spread over the rest.
void Influence::choose_probes() {
  std::vector<std::size_t> wrong, later;
  for (std::size_t n = 0; n < window_.points.size(); ++n) {
    if (window_.points[n].is_wrong() && tape_.results[n] != 0) wrong.push_back(n);
  }
  std::ranges::stable_sort(wrong, {}, [&](std::size_t n) { return tape_.results[n]; });
  std::set<ir::FieldId> fields;
  for (const std::size_t n : wrong)
    (fields.size() < kProbes - 2 && fields.insert(window_.column.elements[n].field).second ? probes_ : later)
        .push_back(n);
  const std::size_t more = std::min(later.size(), probes_.size() > kProbes / 3 ? 2 : kProbes - probes_.size());
  for (std::size_t n = 0; n < more; ++n) probes_.push_back(later[n * later.size() / more]);
}

void Influence::follow_paths() {
  std::vector<std::uint32_t> feeds(tape_.steps.size());
  for (std::size_t p = 0; p < probes_.size(); ++p) feeds[tape_.results[probes_[p]]] |= 1U << p;
  const Node onset = probes_.empty() ? UINT32_MAX : tape_.results[probes_.front()];
  for (std::size_t n = 0; n < window_.points.size(); ++n) {
    if (!window_.points[n].is_wrong() && tape_.results[n] < onset) feeds[tape_.results[n]] |= kFeedsEarly;
  }
  for (std::size_t node = feeds.size(); node-- > 1;)
    feeds[tape_.steps[node].a] |= feeds[node], feeds[tape_.steps[node].b] |= feeds[node];
  for (std::size_t n = 0; n < effects_.size(); ++n) {
    const std::uint32_t own = feeds[tape_.marks[n].node];
    effects_[n] = {own & ~kFeedsEarly, (own & kFeedsEarly) != 0};
  }
}

std::vector<double> Influence::slopes_of(const std::vector<std::pair<Node, double>>& seeds) const {
  std::vector<double> slopes(tape_.steps.size());
  for (const auto& [node, seed] : seeds) slopes[node] += seed;
  for (std::size_t node = slopes.size(); node-- > 1;) {
    const interp::Tape::Step& step = tape_.steps[node];
    if (const double slope = slopes[node]; slope != 0 && std::isfinite(slope))
      slopes[step.a] += slope * step.da, slopes[step.b] += slope * step.db;
  }
  std::vector<double> at_marks;
  for (const interp::Tape::Mark& mark : tape_.marks) at_marks.push_back(slopes[mark.node]);
  return at_marks;
}

double Influence::cover_of(std::uint32_t probes) const {
  if (probes_.empty()) return 1;
  return std::max(kLeastScore, std::pow(std::popcount(probes) / static_cast<double>(probes_.size()), 4));
}

std::pair<int, double> Influence::agreement_in(const Effect& effect) const {
  constexpr double kSameWithin = 0.05;
  std::pair<int, double> best{0, 0};
  for (const double slope : effect.slopes) {
    if (slope == 0 || !std::isfinite(slope)) continue;
    const auto agrees = [&](double other) { return std::abs(other / slope - 1) < kSameWithin; };
    const auto count = static_cast<int>(std::ranges::count_if(effect.slopes, agrees));
    if (count > best.first) best = {count, 1 / slope};
  }
  return best;
}

std::unordered_map<const ir::Stmt*, double> Influence::suspicion() const {
  struct Tally {
    std::uint32_t probes = 0, explained = 0;
    int agreement = 0;
    double felt = 0, harmless = 0;  ///< Evaluations that feed a point; of those, the ones that need harm none.
    bool is_test = false;
  };
  std::unordered_map<const ir::Stmt*, Tally> tallies;
  for (std::size_t n = 0; n < effects_.size(); ++n) {
    const Effect& effect = effects_[n];
    Tally& tally = tallies[tape_.marks[n].stmt];
    tally.probes |= effect.probes, tally.is_test = tape_.marks[n].operand->type == Type::Bool;
    const auto [agreement, change] = agreement_in(effect);
    const double size = agreement > 0 ? change : tape_.steps[tape_.marks[n].node].value;
    const bool harms = std::abs(size * effect.harm) > kHarmful;
    if (agreement > 0 || harms) tally.felt += 1, tally.harmless += harms ? 0 : 1;
    if (harms) continue;
    tally.agreement = std::max(tally.agreement, agreement);
    for (std::size_t p = 0; p < probes_.size(); ++p) tally.explained |= effect.slopes[p] != 0 ? 1U << p : 0;
  }
  std::unordered_map<const ir::Stmt*, double> scores;
  const double count = std::max(1.0, static_cast<double>(probes_.size()));
  for (const auto& [stmt, tally] : tallies) {
    const double direction =
        tally.is_test ? 2 * kUntold : (tally.agreement + std::popcount(tally.explained)) / (2 * count);
    const double innocence = (tally.harmless + 1) / (tally.felt + 1);
    scores[stmt] = probes_.empty() ? 0.5 + innocence / 2
                                   : cover_of(tally.probes) * (kUntold / 2 + direction) * (0.5 + innocence / 2);
  }
  return scores;
}

Influence::Forecast Influence::forecast(std::size_t first, std::size_t end, std::optional<double> scale) const {
  Effect sum;
  double early_flips = 0;
  for (std::size_t alternative = first; alternative < end; ++alternative) {
    for (const auto [node, by] : tape_.deviations[alternative]) {
      const Effect& effect = effects_[mark_at_[node]];
      sum.probes |= effect.probes;
      early_flips += std::isinf(by) && effect.feeds_early ? 1 : 0;
      if (!std::isfinite(by)) continue;
      sum.harm += effect.harm * by;
      for (std::size_t p = 0; p < probes_.size(); ++p) sum.slopes[p] += effect.slopes[p] * by;
    }
  }
  std::vector<double> told(sum.slopes.begin(), sum.slopes.end());
  std::erase_if(told, [](double ratio) { return ratio == 0 || !std::isfinite(ratio); });
  const double factor = scale ? *scale : told.empty() ? 1 : 1 / median_of(told);
  double closeness = probes_.empty() ? 1 : 0;
  for (std::size_t p = 0; p < probes_.size(); ++p)
    closeness += closeness_of(sum.slopes[p] * factor) / static_cast<double>(probes_.size());
  const double harm = std::abs(sum.harm * factor) > kHarmful ? kAfterHarm : 1;
  // A change of any size fits one probe, and one that moves none fits none.
  const double freedom = scale || probes_.empty() ? 1 : told.empty() ? kAfterHarm : 0.5;
  return {cover_of(sum.probes) * closeness * harm * freedom / std::cbrt(1 + early_flips), factor};
}

}  // namespace plumbline::verify::suspects
