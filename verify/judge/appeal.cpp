#include "verify/judge/appeal.h"

#include "ir/walk.h"
#include "verify/judge/numbers.h"

namespace plumbline::verify {
namespace {

using interp::Choices;
using interp::NanOperand;
using interp::Remainder;

class Court {
 public:
  Court(const Judge& judge, const Criteria& criteria, std::span<OpenPoint> points)
      : judge_(judge), criteria_(criteria) {
    for (OpenPoint& point : points) open_.push_back(&point);
  }

  void hear() {
    try_remainders();
    try_nan_rules();
    if (criteria_.exact_passes) try_exact();
    if (!criteria_.standard.rigorous && criteria_.model.policy != interp::Policy::Fast) call_witnesses();
  }

 private:
  void drop_settled() {
    std::erase_if(open_, [&](const OpenPoint* each) {
      const Point point = each->point();
      return rule_on(point, criteria_, each->appeal) != Ruling::Undecided || is_beyond_appeal(point, each->appeal);
    });
  }

  [[nodiscard]] interp::Columns open_columns() const {
    interp::Columns columns = judge_.no_columns();
    for (const OpenPoint* each : open_) columns[each->result->grid.column_of(each->index).value()] = true;
    return columns;
  }

  /// Judges the open points against the bounds of a backend that makes those choices. Says which lie outside them.
  std::vector<bool> try_choices(Choices choices) {
    if (open_.empty()) return {};
    interp::ErrorModel model = criteria_.model;
    model.choices = choices;
    const interp::Bounds bounds =
        interp::run_bounds(judge_.program(), judge_.call(), model, judge_.limits(), open_columns());
    std::vector<bool> outside;
    for (OpenPoint* each : open_) {
      const Point point = each->point();
      const Number given = number_at(judge_.call().arguments[each->result->id].array, each->index);
      const Allowed allowed =
          allowed_at(bounds.at(each->result->field.name), each->index).value_or(Allowed{given, given, is_nan(given)});
      outside.push_back(is_outside(point.actual, allowed, model.policy));
      each->appeal.is_a_choice |=
          !outside.back() && !is_nan(point.actual) && !is_loose(allowed, point.actual, point.type, criteria_.standard);
    }
    return outside;
  }

  /// A backend gives each `%` one sign. Where the program has only one, the two signs are all the ways that there are.
  void try_remainders() {
    if (criteria_.model.choices.remainder != Remainder::Either || judge_.coverage().signed_remainders.empty()) return;
    const std::vector<bool> not_floored = try_choices({Remainder::Divisor}),
                            not_truncated = try_choices({Remainder::Dividend});
    const bool is_complete = count_remainders() == 1;
    for (std::size_t n = 0; n < open_.size(); ++n)
      open_[n]->appeal.is_no_choice = is_complete && not_floored[n] && not_truncated[n];
    drop_settled();
  }

  [[nodiscard]] int count_remainders() const {
    int count = 0;
    ir::for_each_expr(judge_.program(), [&](const ir::Expr& expr) {
      const auto* binary = std::get_if<ir::Binary>(&expr.node);
      count += binary && binary->op == ir::BinaryOp::Modulo;
    });
    return count;
  }

  void try_nan_rules() {
    if (!judge_.coverage().met_nan_in_choice) return;
    for (const NanOperand rule : {NanOperand::Dropped, NanOperand::First, NanOperand::Second}) {
      try_choices({criteria_.model.choices.remainder, rule});
      drop_settled();
    }
  }

  void try_exact() {
    if (open_.empty()) return;
    const interp::ExactRun exact = interp::run_exact(judge_.program(), judge_.call(), judge_.limits(), open_columns());
    if (exact.unresolved) return;
    for (OpenPoint* each : open_) {
      each->appeal.is_exact =
          number_at(exact.outputs.at(each->result->field.name), each->index) == each->point().actual;
    }
    drop_settled();
  }

  void call_witnesses() {
    drop_settled();
    for (int witness = interp::kAsWritten; !open_.empty(); ++witness) {
      std::vector<ir::Element> elements;
      for (const OpenPoint* each : open_) elements.push_back(each->element());
      const auto testimonies = interp::run_witness(judge_.program(), judge_.call(), criteria_.model, witness, elements,
                                                   open_columns(), judge_.limits());
      for (std::size_t n = 0; n < open_.size(); ++n) {
        if (testimonies[n])
          verify::hear(open_[n]->appeal.hearing, witness, *testimonies[n], open_[n]->point(), criteria_);
      }
      drop_settled();
      std::erase_if(open_, [&](const OpenPoint* each) { return witness >= most_witnesses(each->appeal.hearing); });
    }
  }

  const Judge& judge_;
  const Criteria& criteria_;
  std::vector<OpenPoint*> open_;
};

}  // namespace

void hear_appeals(const Judge& judge, const Criteria& criteria, std::span<OpenPoint> points) {
  if (!points.empty()) Court(judge, criteria, points).hear();
}

}  // namespace plumbline::verify
