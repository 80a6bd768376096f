#include <map>

#include "interp/arithmetics/witness/arithmetic.h"
#include "interp/schedules/boxes.h"
#include "interp/schedules/share.h"
#include "interp/witness.h"

namespace plumbline::interp {
namespace {

using Visit = std::function<void(const Place&, const Witnessed&)>;

Testimony testimony_of(const Witnessed& x) {
  return {x.value, x.term.size, x.term.float32, x.path, x.fed_by_not_finite, x.term.recurrences != 0};
}

class Witness {
 public:
  Witness(const Plan& plan, const ErrorModel& model, int number, const Limits& limits)
      : arithmetic_(plan.program, model, number), schedule_(plan, arithmetic_, limits) {}

  /// Says whether it has a meaning there.
  bool run(Box box, const Visit& visit, Steering steering = {}) try {
    if (schedule_.stopped_in_reduction()) return false;
    arithmetic_.start(std::move(steering));
    schedule_.run(box, visit);
    return true;
  } catch (const NoMeaning&) {
    return false;
  }

 private:
  WitnessArithmetic arithmetic_;
  BoxSchedule<WitnessArithmetic> schedule_;
};

/// Whether rounding decides which of some far values an expression has.
bool is_decision(const ir::Expr& expr) {
  using ir::BinaryOp, ir::UnaryOp;
  if (const auto* cast = std::get_if<ir::Cast>(&expr.node))
    return is_float(cast->operand->type) && !is_float(expr.type);
  if (const auto* unary = std::get_if<ir::Unary>(&expr.node))
    return unary->op >= UnaryOp::Floor && unary->op < UnaryOp::Sqrt;
  const auto* binary = std::get_if<ir::Binary>(&expr.node);
  return binary && ir::is_comparison(binary->op) && is_float(binary->lhs->type);
}

/// Finds the decision that parts a witness from `ieee`, by making the witness decide as `ieee` did.
class BranchFinder {
 public:
  BranchFinder(const Plan& plan, const ErrorModel& model, ir::Element element, const Limits& limits)
      : plan_(plan), model_(model), limits_(limits), element_(element) {}

  std::optional<SourcePos> find(int number) {
    const std::optional<double> written =
        value_in(kAsWritten, [&](Scalar& result, const Turn& turn) { written_[turn] = result; });
    const std::optional<double> free = value_with_overruled(number, 0);
    if (!written || !free) return std::nullopt;
    const auto comes_back = [&](std::int64_t count) {
      const std::optional<double> value = value_with_overruled(number, count);
      return value && (*value == *written || std::abs(*value - *written) < std::abs(*value - *free));
    };
    // With `few` decisions overruled the value stays away, and with `enough` it comes back.
    std::int64_t few = 0, enough = std::ssize(written_);
    if (!comes_back(enough)) return std::nullopt;
    for (enough = overruled_; enough - few > 1;) {
      const std::int64_t middle = (few + enough) / 2;
      (comes_back(middle) ? enough : few) = middle;
    }
    static_cast<void>(value_with_overruled(number, enough));
    return last_overruled_ ? std::optional(last_overruled_->pos) : std::nullopt;
  }

 private:
  /// An expression, a point, and how often it was evaluated there before.
  using Turn = std::tuple<const ir::Expr*, std::int64_t, std::int64_t, std::int64_t, std::int64_t>;

  std::optional<double> value_with_overruled(int number, std::int64_t count) {
    overruled_ = 0, last_overruled_ = nullptr;
    return value_in(number, [&](Scalar& result, const Turn& turn) {
      const auto written = written_.find(turn);
      if (overruled_ == count || written == written_.end() || written->second.integer == result.integer) return;
      result = written->second, last_overruled_ = std::get<0>(turn), ++overruled_;
    });
  }

  std::optional<double> value_in(int number, const std::function<void(Scalar&, const Turn&)>& steer) const {
    std::map<Turn, std::int64_t> counts;
    const auto steering = [&](Scalar& result, const ir::Expr& expr, const ir::Index3& at) {
      if (is_decision(expr)) steer(result, {&expr, at.i, at.j, at.k, counts[{&expr, at.i, at.j, at.k, 0}]++});
    };
    const Array& given = plan_.call.arguments[element_.field].array;
    const Place target = plan_.place_of(element_);
    Scalar value = element_of(given, element_.index);
    const auto visit = [&](const Place& place, const Witnessed& x) {
      if (place == target) value = x.value;
    };
    if (!Witness(plan_, model_, number, limits_).run(column_of(target.point), visit, steering)) return {};
    return is_float(given.type) ? value.real : static_cast<double>(value.integer);
  }

  const Plan& plan_;
  const ErrorModel& model_;
  const Limits& limits_;
  ir::Element element_;
  std::map<Turn, Scalar> written_;
  std::int64_t overruled_ = 0;
  const ir::Expr* last_overruled_ = nullptr;
};

}  // namespace

std::vector<std::optional<Testimony>> run_witness(const ir::Program& program, const ir::Call& call,
                                                  const ErrorModel& model, int number,
                                                  std::span<const ir::Element> elements, const Columns& columns,
                                                  const Limits& limits) {
  const Plan plan(program, call);
  std::vector<std::optional<Testimony>> testimonies;
  testimonies.reserve(elements.size());
  for (const ir::Element& element : elements) {
    testimonies.emplace_back(Testimony{element_of(plan.call.arguments[element.field].array, element.index)});
  }
  const auto position_of = [&](ir::Element element) {
    return std::ranges::lower_bound(elements, element) - elements.begin();
  };
  const auto note = [&](const Place& place, const Witnessed& x) {
    const ir::Element element{place.field, plan.index_of(place)};
    const std::ptrdiff_t at = position_of(element);
    if (at < std::ssize(elements) && elements[at] == element) testimonies[at] = testimony_of(x);
  };
  const auto drop = [&](std::int64_t i, std::int64_t j) {
    for (ir::FieldId id = 0; id < plan.call.arguments.size(); ++id) {
      const Shape& shape = plan.shapes[id];
      const std::int64_t first = shape.index_of({i, j, shape.levels.lo});
      const std::int64_t end = shape.index_of({i, j, shape.levels.hi}) + shape.components;
      std::fill(testimonies.begin() + position_of({id, first}), testimonies.begin() + position_of({id, end}),
                std::nullopt);
    }
  };

  share_tiles(plan, plan.tiles(columns, WitnessArithmetic::kCells), limits, "witnesses", [&](const NextTile& next) {
    Witness witness(plan, model, number, limits);
    while (const std::optional<Box> box = next()) {
      if (witness.run(*box, note)) continue;
      // The other columns of the tile have no say in a column's verdict.
      for_each_column(*box, [&](std::int64_t i, std::int64_t j) {
        if (!witness.run(column_of({i, j}), note)) drop(i, j);
      });
    }
  });
  return testimonies;
}

std::optional<SourcePos> find_branch(const ir::Program& program, const ir::Call& call, const ErrorModel& model,
                                     int number, ir::Element element, const Limits& limits) {
  const Plan plan(program, call);
  return BranchFinder(plan, model, element, limits).find(number);
}

}  // namespace plumbline::interp
