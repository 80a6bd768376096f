#include "interp/arithmetics/ieee.h"

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <mutex>

#include "interp/arithmetics/functions.h"
#include "interp/arithmetics/integers.h"
#include "interp/declare.h"
#include "interp/outputs.h"
#include "interp/schedules/boxes.h"
#include "interp/schedules/share.h"

namespace plumbline::interp {
namespace {

using ir::BinaryOp;
using ir::UnaryOp;

/// Python's: the result has the divisor's sign, even if it is zero.
double modulo(double a, double b) {
  const double rest = std::fmod(a, b);
  if (rest == 0) return std::copysign(0.0, b);
  return (rest < 0) != (b < 0) ? rest + b : rest;
}

/// By repeated squares, as the run-time libraries of Fortran compilers do.
double whole_power(Type type, double base, double exponent) {
  double result = 1;
  for (auto rest = static_cast<std::uint64_t>(std::abs(exponent)); rest > 0; rest /= 2) {
    if (rest % 2 == 1) result = nearest(result * base, type);
    base = nearest(base * base, type);
  }
  return exponent < 0 ? nearest(1 / result, type) : result;
}

/// `ieee`, which notes what it meets.
class WatchedIeee : public Ieee {
 public:
  explicit WatchedIeee(Remainder remainder) : remainder_(remainder) {}

  Scalar binary(BinaryOp op, Type type, Scalar a, Scalar b) {
    if (op == BinaryOp::Modulo) return modulo(type, a, b);
    const bool chooses = (op == BinaryOp::Min || op == BinaryOp::Max) && is_float(type);
    met_nan_in_choice_ |= chooses && std::isunordered(a.real, b.real);
    return Ieee::binary(op, type, a, b);
  }

  void accumulate(Scalar& total, BinaryOp op, Type type, Scalar term) { total = binary(op, type, total, term); }

  void evaluating(const ir::Expr& expr, const ir::Index3&) { current_ = &expr; }
  void evaluated(Scalar& x, const ir::Expr& expr, const ir::Index3&) {
    if (expr.type == Type::Bool) outcomes_[&expr] |= x.integer != 0 ? 2 : 1;
  }
  void stored_by(Scalar&, Type, const ir::Stmt& stmt) {
    ++stores_;
    if (std::exchange(last_, &stmt) != &stmt) stored_.insert(&stmt);
  }

  void add_to(Coverage& coverage) const {
    coverage.stored.insert(stored_.begin(), stored_.end());
    for (const auto& [expr, ways] : outcomes_) coverage.outcomes[expr] |= ways;
    coverage.signed_remainders.insert(signed_remainders_.begin(), signed_remainders_.end());
    coverage.stores += stores_;
    coverage.met_nan_in_choice |= met_nan_in_choice_;
  }

 private:
  [[gnu::noinline]] Scalar modulo(Type type, Scalar a, Scalar b) {
    const Scalar floored = Ieee::binary(BinaryOp::Modulo, type, a, b);
    const bool real = is_float(type);
    if (real ? std::signbit(a.real) == std::signbit(b.real) : (a.integer < 0) == (b.integer < 0)) return floored;
    const Scalar truncated = truncated_modulo(type, a, b);
    if (real ? !std::isnan(floored.real) : floored.integer != 0) signed_remainders_.insert(current_);
    return remainder_ == Remainder::Dividend ? truncated : floored;
  }

  Remainder remainder_;
  const ir::Expr* current_ = nullptr;
  const ir::Stmt* last_ = nullptr;
  boost::unordered_flat_set<const ir::Stmt*> stored_;
  boost::unordered_flat_map<const ir::Expr*, int> outcomes_;
  boost::unordered_flat_set<const ir::Expr*> signed_remainders_;
  std::int64_t stores_ = 0;
  bool met_nan_in_choice_ = false;
};

}  // namespace

Scalar Ieee::cast(Scalar x, Type from, Type to) {
  if (is_float(to)) return {.real = is_float(from) ? nearest(x.real, to) : nearest(x.integer, to)};
  if (!is_float(from)) return {.integer = wrap(x.integer, to)};
  if (to == Type::Bool) return {.integer = x.real != 0};
  if (!fits(x.real, to)) throw_unfit(x.real, to);
  return {.integer = static_cast<std::int64_t>(x.real)};
}

Scalar Ieee::unary(UnaryOp op, Type type, Scalar x) {
  if (!is_float(type)) return {.integer = integer_unary(op, type, x.integer)};
  switch (op) {
    case UnaryOp::Negate: return {.real = -x.real};
    case UnaryOp::Abs: return {.real = std::abs(x.real)};
    case UnaryOp::Floor: return {.real = std::floor(x.real)};
    case UnaryOp::Ceil: return {.real = std::ceil(x.real)};
    case UnaryOp::Trunc: return {.real = std::trunc(x.real)};
    case UnaryOp::Round: return {.real = std::nearbyint(x.real)};
    case UnaryOp::RoundAway: return {.real = std::round(x.real)};
    case UnaryOp::IsNan: return {.integer = std::isnan(x.real)};
    case UnaryOp::IsInf: return {.integer = std::isinf(x.real)};
    case UnaryOp::SignBit: return {.integer = std::signbit(x.real)};
    case UnaryOp::IsFinite: return {.integer = std::isfinite(x.real)};
    case UnaryOp::Sqrt: return {.real = nearest(std::sqrt(x.real), type)};
    default: return {.real = correctly_rounded(op, type, x.real)};
  }
}

/// float64 has over twice the digits of float32, so rounding a result again gives float32's own.
Scalar Ieee::binary(BinaryOp op, Type type, Scalar a, Scalar b) {
  if (!is_float(type)) return {.integer = integer_binary(op, type, a.integer, b.integer)};
  const double x = a.real, y = b.real;
  switch (op) {
    case BinaryOp::Add: return {.real = nearest(x + y, type)};
    case BinaryOp::Subtract: return {.real = nearest(x - y, type)};
    case BinaryOp::Multiply: return {.real = nearest(x * y, type)};
    case BinaryOp::Divide: return {.real = nearest(x / y, type)};
    case BinaryOp::Modulo: return {.real = nearest(modulo(x, y), type)};
    case BinaryOp::Power: return {.real = correctly_rounded_power(type, x, y)};
    case BinaryOp::WholePower: return {.real = whole_power(type, x, y)};
    case BinaryOp::Min: return {.real = std::isnan(y) || below(y, x) ? y : x};
    case BinaryOp::Max: return {.real = std::isnan(y) || below(x, y) ? y : x};
    default: return {.integer = std::isunordered(x, y) ? op == BinaryOp::NotEqual : compare(op, (x > y) - (x < y))};
  }
}

Scalar Ieee::truncated_modulo(Type type, Scalar a, Scalar b) {
  if (is_float(type)) return {.real = std::fmod(a.real, b.real)};
  const std::int64_t rest = integer_binary(BinaryOp::Modulo, type, a.integer, b.integer);
  return {.integer = rest != 0 && (a.integer < 0) != (b.integer < 0) ? rest - b.integer : rest};
}

Arrays run_ieee(const ir::Program& program, const ir::Call& call, const Limits& limits, const Columns& columns,
                Coverage* coverage, Remainder remainder) {
  const Plan plan(program, call);
  Outputs outputs(plan);
  std::mutex mutex;
  share_tiles(plan, plan.tiles(columns, Ieee::kCells), limits, "ieee", [&](const NextTile& next) {
    WatchedIeee arithmetic(remainder);
    BoxSchedule schedule(plan, arithmetic, limits);
    while (const std::optional<Box> box = next()) {
      schedule.run(*box, [&](const Place& place, Scalar value) { outputs.set(place, value); });
    }
    const std::lock_guard lock(mutex);
    if (coverage) arithmetic.add_to(*coverage);
  });
  return std::move(outputs).by_name();
}

Settle settler_for(const Mesh& mesh) {
  return [&mesh](const ir::Expr& expr) {
    WatchedIeee arithmetic(Remainder::Divisor);
    State state(mesh.binding, arithmetic, Limits{}, &mesh);
    return evaluate(state, expr).number.integer;
  };
}

void declare_arrays(const ir::Program& program, const ir::Call& call, const FitArray& fit) {
  const Binding binding(program, call);
  WatchedIeee arithmetic(Remainder::Divisor);
  State state(binding, arithmetic, Limits{});
  state.memory.reset(Boxes(program.fields.size(), binding.domain));
  for (const ir::StmtRef& stmt : program.computations.front().blocks.front().body) {
    state.start_at({});
    const auto* action = std::get_if<ir::Action>(&stmt->node);
    if (const auto* adopt = action ? std::get_if<ir::Adopt>(&action->node) : nullptr) {
      std::vector<DeclaredDimension> dimensions;
      for (const auto [lower, upper] : evaluate_ranges(state, adopt->ranges)) {
        const bool is_explicit = adopt->ranges[dimensions.size()].upper != nullptr;
        dimensions.push_back(
            {lower, is_explicit ? std::optional(std::max<std::int64_t>(upper - lower + 1, 0)) : std::nullopt});
      }
      fit(adopt->field, dimensions);
    }
    execute(state, *stmt);
  }
}

}  // namespace plumbline::interp
