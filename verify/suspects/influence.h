// What each value of a run did to the points that came out wrong, and to those that came out right.
#pragma once

#include "interp/observers/tape.h"
#include "verify/suspects/trials.h"

namespace plumbline::verify::suspects {

class Influence {
 public:
  /// Of the wrong points, this many are followed.
  static constexpr std::size_t kProbes = 14;

  Influence(interp::Tape tape, const Window& window);

  /// From 0 to 1: how well some change to each statement that ran would explain the window.
  [[nodiscard]] std::unordered_map<const ir::Stmt*, double> suspicion() const;

  struct Forecast {
    double promise = 0;  ///< From 0 to 1.
    double scale = 1;    ///< By what to multiply the change, if its size is open.
  };

  /// For the alternatives from `first` to `end` together, to first order. With a `scale` of nothing, it is fitted.
  [[nodiscard]] Forecast forecast(std::size_t first, std::size_t end, std::optional<double> scale) const;

 private:
  /// What one evaluation of a statement feeds.
  struct Effect {
    std::uint32_t probes = 0;              ///< A bit for each.
    bool feeds_early = false;              ///< It feeds a right point that was stored before the first wrong one.
    std::array<double, kProbes> slopes{};  ///< In units of each probe's error.
    double harm = 0;                       ///< The slope of all the right points, in units of their tolerances.
  };

  void choose_probes();
  void follow_paths();
  /// By mark.
  [[nodiscard]] std::vector<double> slopes_of(const std::vector<std::pair<interp::Tape::Node, double>>& seeds) const;
  [[nodiscard]] double cover_of(std::uint32_t probes) const;
  /// How many probes one change of the value would explain at once, and that change.
  [[nodiscard]] std::pair<int, double> agreement_in(const Effect& effect) const;

  const interp::Tape tape_;
  const Window& window_;
  std::vector<std::size_t> probes_;     ///< Points of the window.
  std::vector<Effect> effects_;         ///< By mark.
  std::vector<std::uint32_t> mark_at_;  ///< By node.
};

}  // namespace plumbline::verify::suspects
