#include "verify/suspects/screening.h"

#include "verify/suspects/influence.h"

namespace plumbline::verify::suspects {
namespace {

/// How often alternatives may be evaluated in one window, which bounds the memory too.
constexpr double kMostEvaluations = 1e7;
/// Of its line's suspicion: the promise of a hypothesis that a tape cannot follow.
constexpr double kUnscreened = 0.2;
constexpr double kNeverRan = 1e-3;

class Screener {
 public:
  Screener(const Sites& sites, const Judge& judge, Trials& trials) : sites_(sites), judge_(judge), trials_(trials) {}

  Screening run(std::vector<Hypothesis> hypotheses) && {
    weigh_statements();
    for (Hypothesis& hypothesis : hypotheses) {
      const double promise = kUnscreened * suspicion_of(hypothesis);
      result_.candidates.push_back({std::move(hypothesis), promise});
    }
    sort_candidates();
    forecast();
    sort_candidates();
    return std::move(result_);
  }

 private:
  void sort_candidates() { std::ranges::stable_sort(result_.candidates, std::greater(), &Candidate::promise); }

  [[nodiscard]] std::optional<interp::Tape> tape_of(const Window& window, std::vector<interp::Alternative> beside) {
    trials_.show_progress("data flow");
    ir::Program program = sites_.program;
    window.column.fit(program);
    trials_.charge(10 * window.stores);
    return interp::run_taped(program, window.column.call_within(judge_.call()),
                             {window.column.flags, window.column.elements, std::move(beside)}, judge_.limits());
  }

  /// The windows' scores are multiplied, and the root is taken by the number of those that are wrong.
  [[nodiscard]] double weight_of_a_window() const {
    return 1 / std::max(1.0, static_cast<double>(std::ranges::count_if(trials_.windows, &Window::wrong)));
  }

  void weigh_statements() {
    std::vector<double>& suspicion = result_.suspicion;
    suspicion.assign(sites_.seats.size(), 1), evaluations_.assign(sites_.seats.size(), 0);
    for (const Window& window : trials_.windows) {
      std::optional<interp::Tape> tape = tape_of(window, {});
      if (!tape) return;
      for (const interp::Tape::Mark& mark : tape->marks) {
        if (sites_.has_seat(*mark.stmt))
          evaluations_[sites_.seat_of(*mark.stmt).number] += 1 / static_cast<double>(trials_.windows.size());
      }
      const auto scores = Influence(std::move(*tape), window).suspicion();
      for (const Seat& seat : sites_.seats) {
        const auto found = scores.find(seat.stmt.get());
        const double score = found != scores.end() ? found->second : window.wrong > 0 ? kNeverRan : 1;
        suspicion[seat.number] *= std::pow(score, weight_of_a_window());
      }
    }
    is_taped_ = true;
    // A loop or a region has no value of its own.
    for (auto seat = sites_.seats.rbegin(); seat != sites_.seats.rend(); ++seat) {
      if (!seat->parent || evaluations_[seat->parent->number] > 0) continue;
      suspicion[seat->parent->number] = std::max(suspicion[seat->parent->number], suspicion[seat->number] / 2);
    }
    const double most = suspicion.empty() ? 1 : std::ranges::max(suspicion);
    for (double& each : suspicion) each /= most;
  }

  [[nodiscard]] double suspicion_of(const Hypothesis& hypothesis) const {
    double most = 0;
    for (const auto& change : hypothesis.expressions)
      most = std::max(most, result_.suspicion[sites_.spot_of(*change.first).seat->number]);
    if (!hypothesis.expressions.empty()) return hypothesis.slip == Slip::Bound ? std::sqrt(most) : most;
    for (const auto& change : hypothesis.statements)
      most = std::max(most, result_.suspicion[sites_.seat_of(*change.first).number]);
    // Other bounds compute points that the run did not.
    return hypothesis.slip == Slip::Bound ? 1 : most;
  }

  struct Followed {
    Candidate* candidate;
    std::size_t first, end;
    std::optional<double> scale;
  };

  void forecast() {
    std::vector<interp::Alternative> alternatives;
    std::vector<Followed> followed;
    double evaluations = 0;
    for (Candidate& candidate : result_.candidates) {
      if (!is_taped_ || evaluations > kMostEvaluations) break;
      const std::size_t first = alternatives.size();
      for (interp::Alternative& own : alternatives_for(candidate.hypothesis, sites_)) {
        evaluations += evaluations_[sites_.spot_of(*own.written).seat->number];
        alternatives.push_back(std::move(own));
      }
      const std::optional<Unknown>& unknown = candidate.hypothesis.unknown;
      if (alternatives.size() == first) continue;
      followed.push_back({&candidate, first, alternatives.size(), 1});
      if (unknown && !unknown->is_threshold) followed.back().scale.reset();
    }
    std::vector<double> promises(followed.size(), 1);
    for (const Window& window : trials_.windows) {
      std::optional<interp::Tape> tape = followed.empty() ? std::nullopt : tape_of(window, alternatives);
      if (!tape) return;
      trials_.charge(static_cast<std::int64_t>(evaluations / 2));
      const Influence influence(std::move(*tape), window);
      for (std::size_t n = 0; n < followed.size(); ++n) {
        const auto [promise, scale] = influence.forecast(followed[n].first, followed[n].end, followed[n].scale);
        promises[n] *= std::pow(promise, weight_of_a_window()), followed[n].scale = scale;
      }
    }
    for (std::size_t n = 0; n < followed.size(); ++n) {
      Candidate& candidate = *followed[n].candidate;
      candidate.promise = promises[n];
      const std::optional<Unknown> unknown = candidate.hypothesis.unknown;
      const double start = unknown ? unknown->written + (unknown->tried - unknown->written) * *followed[n].scale : 0;
      if (unknown && std::isfinite(start)) candidate.hypothesis = with_value(std::move(candidate.hypothesis), start);
    }
  }

  const Sites& sites_;
  const Judge& judge_;
  Trials& trials_;
  Screening result_;
  std::vector<double> evaluations_;  ///< By seat, in one window.
  bool is_taped_ = false;
};

}  // namespace

Screening screen(std::vector<Hypothesis> hypotheses, const Sites& sites, const Judge& judge, Trials& trials) {
  return Screener(sites, judge, trials).run(std::move(hypotheses));
}

}  // namespace plumbline::verify::suspects
