// Counts the rulings on one field's points, and reports the worst.
#pragma once

#include "verify/judge/appeal.h"
#include "verify/judge/pattern.h"

namespace plumbline::verify {

class FieldTally {
 public:
  /// Adds to the counts of `judgement`.
  FieldTally(const FieldResult& result, const ir::Grid& domain, const Criteria& criteria, Judgement& judgement);

  /// Counts the elements that their bounds settle, and adds the others to `open`. `judged`, unless it is empty, says
  /// which to look at.
  void add_all(const std::vector<bool>& judged, std::vector<OpenPoint>& open);
  /// One of those others, after its appeal.
  void add(const OpenPoint& open);

  /// Adds a report if any point is wrong or undecided, and a chart if one is wanted. Gives the worst ruling.
  Ruling finish();

 private:
  struct Farthest {
    double distance = -1;
    std::int64_t index = 0;
    Appeal appeal;
  };
  struct Failures {
    PointPattern pattern;
    std::vector<bool> elements;
    std::int64_t count = 0;
    Farthest farthest;
  };

  [[nodiscard]] PointReport report_on(const Farthest& farthest) const;
  [[nodiscard]] FieldReport report_on(Failures& failures) const;
  void measure_bounds(std::int64_t index, const Point& point);
  void count(std::int64_t index, const Point& point, Ruling ruling, const Appeal& appeal);
  void draw(std::int64_t index, const Point& point, bool wrong, bool loose);

  const FieldResult& result_;
  const Criteria& criteria_;
  Judgement& judgement_;
  Ruling worst_ = Ruling::Identical;
  std::int64_t written_ = 0, widest_at_ = 0;
  double largest_ = 0, widest_ = 0, widest_relative_ = 0;
  Failures wrong_, undecided_;
  std::optional<Chart> chart_;
};

}  // namespace plumbline::verify
