#include "verify/suspects/screening.h"
#include "verify/suspects/search.h"
#include "verify/suspects/solve.h"

namespace plumbline::verify::suspects {
namespace {

using Support = Suspect::Support;

/// Once a hypothesis fits, the search goes on for its rivals: those with this share of its promise, or all for as long
/// as that share of the budget lasts.
constexpr double kRivalPromise = 0.5, kBudgetForAnyRival = 0.02, kBudgetForRivals = 0.25;
constexpr std::size_t kMostFitting = 12;
/// The judge costs many runs. Each of these hypotheses is put to it, and further ones while the budget lasts.
constexpr int kAlwaysJudged = 2;
constexpr std::int64_t kRunsForAJudgement = 12;
/// A hypothesis that does not fit is named if it explains this share of the wrong points.
constexpr double kShareWorthNaming = 0.2;
constexpr double kLeastSuspicion = 0.01;

struct Tried {
  Hypothesis hypothesis;
  double oddness = 0;
  Fit fit;
  Support support = Support::Partial;
  std::int64_t different = 0;  ///< In the whole file.
};

double share_explained(const Fit& fit) {
  return static_cast<double>(fit.explained - fit.broken) / static_cast<double>(std::max<std::int64_t>(fit.wrong, 1));
}

/// In bits. A constant that needs many digits, or that only switches a term off, is making up for something else.
double oddness_of(const Tried& tried) {
  constexpr double kBitsOfADigit = 3.3, kBitsIfTrivial = 6;
  const std::optional<Unknown>& unknown = tried.hypothesis.unknown;
  const double own = tried.oddness + (tried.hypothesis.also.empty() ? 0 : 0.5);
  if (!unknown) return own;
  const int more = digits_of(unknown->tried, unknown->type) - digits_of(unknown->written, unknown->type);
  const bool is_trivial = unknown->tried == 0 || std::abs(unknown->tried) == 1 || unknown->tried == -unknown->written;
  return own + kBitsOfADigit * std::max(more, 0) + (is_trivial || unknown->is_threshold ? kBitsIfTrivial : 0);
}

class SlipSearch {
 public:
  SlipSearch(const Sites& sites, const Judge& judge, Trials& trials) : sites_(sites), judge_(judge), trials_(trials) {}

  void run(const Passes& passes, Inquest& inquest) {
    const Screening screening = screen(sites_, judge_, trials_);
    inquest.hypotheses = std::ssize(screening.candidates);
    std::optional<std::pair<double, double>> first;  // Its promise, and the share of the budget that was spent.
    for (const Candidate& candidate : screening.candidates) {
      const double since = first ? trials_.share_spent() - first->second : 0;
      const bool is_rival = !first || candidate.promise >= kRivalPromise * first->first;
      if (inquest.tried > 0 && trials_.share_spent() > 1) break;
      if (since > (is_rival ? kBudgetForRivals : kBudgetForAnyRival) || fitting_.size() >= kMostFitting) break;
      trials_.show_progress("hypotheses");
      if (!is_outdone(candidate)) try_out(candidate), ++inquest.tried;
      if (!first && !fitting_.empty()) first = {candidate.promise, trials_.share_spent()};
    }
    confirm(passes);
    list_suspects(screening.suspicion, inquest.suspects);
  }

 private:
  /// Its line has a likelier hypothesis that cannot be bettered.
  [[nodiscard]] bool is_outdone(const Candidate& candidate) const {
    return std::ranges::any_of(fitting_, [&](const Tried& each) {
      return each.support == Support::SameBits && oddness_of(each) <= candidate.oddness &&
             line_key(each.hypothesis.pos) == line_key(candidate.hypothesis.pos);
    });
  }

  /// If it fits the windows but not the file, the column where it fails becomes a window, and it has another try.
  void try_out(const Candidate& candidate) {
    constexpr int kMostTries = 4;
    for (int tries = 0; tries < kMostTries; ++tries) {
      const Hypothesis& blank = candidate.hypothesis;
      const Hypothesis hypothesis = blank.unknown ? solved(blank, sites_, judge_.call(), trials_) : blank;
      const std::optional<ir::Program> program = apply(hypothesis, sites_, judge_.call());
      const std::optional<Fit> fit = program ? fit_of_trial(hypothesis, candidate.oddness, *program) : std::nullopt;
      const std::optional<Arrays> results = fit ? trials_.run_whole(*program) : std::nullopt;
      if (!results) return;
      const std::int64_t different = trials_.count_different(*results);
      if (different > 0 && trials_.add_window_against(*results) && !fits_last_window(hypothesis, *program)) continue;
      fitting_.push_back(
          {hypothesis, candidate.oddness, *fit, different == 0 ? Support::SameBits : Support::Partial, different});
      return;
    }
  }

  /// A routine that is cut to one column takes that for both its first and its last.
  [[nodiscard]] bool is_fair_in(const Window& window, const Hypothesis& hypothesis) const {
    return window.wrong > 0 || !window.column.cut || hypothesis.slip != Slip::Bound;
  }

  bool fits_last_window(const Hypothesis& hypothesis, const ir::Program& program) {
    const std::optional<Values> values = trials_.run(program, trials_.windows.back());
    const bool fits = values && trials_.is_close(fit_of(*values, trials_.windows.back()));
    if (fits && trials_.windows.back().wrong == 0) trials_.windows.pop_back();
    return fits || !is_fair_in(trials_.windows.back(), hypothesis);
  }

  /// Nothing unless it is close. It goes on to the next window only while it explains much.
  std::optional<Fit> fit_of_trial(const Hypothesis& hypothesis, double oddness, const ir::Program& program) {
    Fit all;
    for (const Window& window : trials_.windows) {
      if (!is_fair_in(window, hypothesis)) continue;
      const std::optional<Values> values = trials_.run(program, window);
      if (!values) return std::nullopt;
      if (all += fit_of(*values, window); share_explained(all) < kShareWorthNaming) break;
    }
    note_likeness(hypothesis, all);
    if (all.wrong == trials_.wrong_points() && trials_.is_close(all)) return all;
    if (share_explained(all) >= kShareWorthNaming) partial_.push_back({hypothesis, oddness, all});
    return std::nullopt;
  }

  /// A change to the right line moves the points that are wrong and no others, even if it is not the slip.
  void note_likeness(const Hypothesis& hypothesis, const Fit& fit) {
    const auto reached = static_cast<double>(std::max<std::int64_t>(fit.wrong + fit.broken, 1));
    const double pattern = static_cast<double>(fit.moved) / reached, gain = fit.gain / reached;
    double& likeness = likeness_[line_key(hypothesis.pos)];
    if (hypothesis.also.empty()) likeness = std::max(likeness, pattern * pattern + 2 * gain * gain);
  }

  void confirm(const Passes& passes) {
    // Where the port rounds otherwise, the right hypothesis still shares more bits with it than one that is only equal.
    std::int64_t fewest = INT64_MAX;
    for (const Tried& each : fitting_) fewest = std::min(fewest, each.different);
    std::ranges::stable_sort(fitting_, {}, [&](const Tried& each) {
      const auto least = static_cast<double>(fewest);
      const bool is_worse = static_cast<double>(each.different) > least + std::sqrt(least);
      return std::tuple(is_worse ? each.different : 0, oddness_of(each));
    });
    int judged = 0;
    for (Tried& each : fitting_) {
      if (each.support == Support::SameBits) continue;
      if ((judged >= kAlwaysJudged || fewest == 0) && !is_cheap_to_judge()) return;
      ++judged, trials_.charge(kRunsForAJudgement * judge_.coverage().stores);
      if (passes(*apply(each.hypothesis, sites_, judge_.call()))) {
        each.support = Support::WithinRounding;
      } else if (!is_cheap_to_judge()) {
        return;
      }
    }
  }

  [[nodiscard]] bool is_cheap_to_judge() const {
    constexpr std::int64_t kFewStores = 300'000;
    return judge_.coverage().stores < kFewStores;
  }

  static void add(const Tried& tried, const SourcePos& pos, std::vector<Suspect>& suspects) {
    add_suspect({pos, tried.support, std::string(name_of(tried.hypothesis.slip)), tried.hypothesis.text,
                 tried.fit.explained, tried.fit.wrong},
                suspects);
  }

  void list_suspects(const std::vector<double>& suspicion, std::vector<Suspect>& suspects) {
    std::ranges::stable_partition(fitting_, [](const Tried& each) { return each.support != Support::Partial; });
    for (const Tried& each : fitting_) add(each, each.hypothesis.pos, suspects);
    for (const Tried& each : fitting_) {
      for (const SourcePos& pos : each.hypothesis.also) add(each, pos, suspects);
    }
    // Where one fits, those that do not are no news.
    if (!fitting_.empty()) return;
    std::ranges::stable_sort(partial_, {}, [](const Tried& each) {
      return std::tuple(each.fit.broken - each.fit.explained, each.fit.other_bits, oddness_of(each));
    });
    constexpr std::size_t kMostPartial = 3;
    for (const Tried& each : partial_) {
      if (suspects.size() < kMostPartial) add(each, each.hypothesis.pos, suspects);
    }
    list_by_data_flow(suspicion, suspects);
  }

  void list_by_data_flow(const std::vector<double>& suspicion, std::vector<Suspect>& suspects) {
    std::vector<std::pair<double, const Seat*>> ranked;
    for (const Seat& seat : sites_.seats) {
      if (seat.stmt->pos.source && suspicion[seat.number] > kLeastSuspicion)
        ranked.emplace_back(suspicion[seat.number] * (0.5 + likeness_[line_key(seat.stmt->pos)]), &seat);
    }
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& each) { return each.first; });
    for (const auto& each : ranked) add_suspect({each.second->stmt->pos}, suspects);
  }

  const Sites& sites_;
  const Judge& judge_;
  Trials& trials_;
  std::vector<Tried> fitting_, partial_;
  std::map<LineKey, double> likeness_;
};

}  // namespace

void search_for_slips(const Sites& sites, const Judge& judge, Trials& trials, const Passes& passes, Inquest& inquest) {
  SlipSearch(sites, judge, trials).run(passes, inquest);
}

}  // namespace plumbline::verify::suspects
