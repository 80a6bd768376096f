// Tries changed programs on a few columns, against the results that are to be explained.
#pragma once

#include "data/data_file.h"
#include "interp/arithmetics/liberal.h"
#include "verify/judge/judge.h"
#include "verify/suspects/columns.h"

namespace plumbline::verify::suspects {

/// A column, with what the reference and the port left in it.
struct Window {
  struct Point {
    double ieee = 0, actual = 0;
    double tolerance = 0;  ///< How far rounding may move it.

    [[nodiscard]] bool is_wrong() const;
    /// A wrong point has the rounding errors of another computation, so most of its distance will do.
    [[nodiscard]] bool is_met_by(double value) const;
  };

  std::int64_t number = 0;
  Column column;
  std::vector<Point> points;  ///< By element.
  std::int64_t wrong = 0, stores = 0;
};

/// How the values of a trial lie, in points.
struct Fit {
  std::int64_t wrong = 0;
  std::int64_t explained = 0, moved = 0;  ///< Of the wrong ones.
  std::int64_t broken = 0;                ///< Right ones that it makes wrong.
  std::int64_t beyond_rounding = 0, other_bits = 0;
  double gain = 0;  ///< Summed over the wrong ones: the share of its distance that each loses.

  [[nodiscard]] std::int64_t misses() const { return wrong - explained + broken; }
  Fit& operator+=(const Fit& other);
};

using Values = std::vector<double>;

/// 0 if both are NaN, and infinite if one is.
[[nodiscard]] double apart(double a, double b);
[[nodiscard]] Fit fit_of(const Values& values, const Window& window);

class Trials {
 public:
  /// `program` does what that of `judge` does. All must outlive this.
  Trials(const ir::Program& program, Judge& judge, const data::DataFile& actual, const Judgement& judgement,
         const Criteria& criteria);

  std::vector<Window> windows;  ///< Those that have wrong points come first.

  [[nodiscard]] std::int64_t wrong_points() const;
  /// Whether so few miss that ties, which no witness happened to break, may be the cause.
  [[nodiscard]] bool is_close(const Fit& fit) const;

  /// Nothing if it has no meaning there.
  [[nodiscard]] std::optional<Values> run(ir::Program program, const Window& window,
                                          const interp::Liberties& liberties = {});

  /// Nothing if it has no meaning.
  [[nodiscard]] std::optional<Arrays> run_whole(const ir::Program& program);
  [[nodiscard]] std::optional<Arrays> run_whole(const ir::Program& program, const interp::Liberties& liberties,
                                                interp::LiberalRun& details);
  [[nodiscard]] std::int64_t count_different_from_ieee() const { return count_different(judge_.ieee()); }
  /// Of the elements that are judged: how many have other bits than the port's.
  [[nodiscard]] std::int64_t count_different(const Arrays& results) const;
  /// Adds the column in which `results` are furthest from the port's, unless it is there. Says whether it did.
  bool add_window_against(const Arrays& results);

  /// In whole `ieee` runs.
  [[nodiscard]] double cost() const;
  /// Of what a search may spend, from 0 on.
  [[nodiscard]] double share_spent() const;
  void charge(std::int64_t stores) { spent_ += stores; }
  void show_progress(std::string_view pass) const;

 private:
  [[nodiscard]] bool is_judged(ir::Element element) const;
  template <class Visit>
  void for_each_different(const Arrays& results, const Visit& visit) const;
  void choose_windows();
  void add_window(std::int64_t number);
  void measure_rounding(const ir::Program& program, Window& window);

  const ir::Program& program_;
  const Judge& judge_;
  const data::DataFile& actual_;
  const Judgement& judgement_;
  const Criteria& criteria_;
  const interp::Bounds& bounds_;
  const ColumnFinder columns_;
  const std::int64_t overhead_;  ///< What it costs to prepare a run, in stores.
  std::int64_t spent_ = 0;
};

}  // namespace plumbline::verify::suspects
