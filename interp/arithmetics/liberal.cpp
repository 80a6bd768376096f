#include "interp/arithmetics/liberal.h"

#include "interp/arithmetics/ieee.h"
#include "interp/schedules/boxes.h"

namespace plumbline::interp {
namespace {

using ir::BinaryOp;
using ir::UnaryOp;

struct TooManyStores {};

/// A value, and the sum, product or quotient that made it.
struct Made {
  enum class By : std::uint8_t { Other, Sum, Product, Quotient, StoredProduct };
  Scalar value;
  double a = 0, b = 0;
  By by = By::Other;
};
using By = Made::By;

/// In the order of `ir::UnaryOp`, from `Cbrt` on.
constexpr std::pair<double (*)(double), float (*)(float)> kLibrary[] = {
    {cbrt, cbrtf}, {exp, expf},   {log, logf},     {log10, log10f}, {tgamma, tgammaf}, {erf, erff},   {erfc, erfcf},
    {sin, sinf},   {cos, cosf},   {tan, tanf},     {asin, asinf},   {acos, acosf},     {atan, atanf}, {sinh, sinhf},
    {cosh, coshf}, {tanh, tanhf}, {asinh, asinhf}, {acosh, acoshf}, {atanh, atanhf}};

double from_library(UnaryOp op, Type type, double x) {
  const auto [wide, narrow] = kLibrary[static_cast<std::size_t>(op) - static_cast<std::size_t>(UnaryOp::Cbrt)];
  return type == Type::Float32 ? narrow(static_cast<float>(x)) : wide(x);
}

double rounded(BinaryOp op, Type type, double a, double b) {
  return Ieee::binary(op, type, {.real = a}, {.real = b}).real;
}

double fused(Type type, double a, double b, double c) {
  if (type == Type::Float64) return std::fma(a, b, c);
  return std::fma(static_cast<float>(a), static_cast<float>(b), static_cast<float>(c));
}

bool is_constant(const ir::Expr& expr) {
  const auto* cast = std::get_if<ir::Cast>(&expr.node);
  return std::holds_alternative<ir::Literal>(cast ? cast->operand->node : expr.node);
}

class Liberal : public CertainArithmetic<Liberal, Made> {
 public:
  using Number = Made;
  static constexpr std::int64_t kCells = Ieee::kCells;

  Liberal(const Liberties& liberties, std::int64_t most_stores)
      : liberties_(liberties),
        takes_any_(liberties.everywhere.any() || !liberties.at.empty()),
        most_stores_(most_stores) {}

  LiberalRun run;

  static Made number(Scalar value, Type) { return {value}; }
  static IntegerRange range(const Made& x) { return Ieee::range(x.value); }
  static Made cast(const Made& x, Type from, Type to) { return {Ieee::cast(x.value, from, to)}; }

  void evaluating(const ir::Expr& expr, const ir::Index3&) { current_ = &expr; }

  void stored_by(Made& x, Type type, const ir::Stmt&) {
    if (++run.stores > most_stores_) throw TooManyStores{};
    x.by = x.by == By::Product || x.by == By::StoredProduct ? By::StoredProduct : By::Other;
    if (type == Type::Float32) x.value.real = nearest(x.value.real, type);
  }

  Made unary(UnaryOp op, Type type, const Made& x) {
    const Scalar written = Ieee::unary(op, type, x.value);
    if (!takes_any_ || !is_float(type)) return {written};
    if (op == UnaryOp::Negate) return {written, -x.a, x.b, x.by == By::Sum ? By::Other : x.by};
    if (op < UnaryOp::Cbrt || !takes(Liberty::Library)) return {written};
    return {{.real = noted({Liberty::Library, from_library(op, type, x.value.real)}, written.real)}};
  }

  Made binary(BinaryOp op, Type type, const Made& a, const Made& b) {
    const Scalar written = Ieee::binary(op, type, a.value, b.value);
    if (!takes_any_ || !is_float(type) || op >= BinaryOp::Min) return {written};
    return liberally(op, type, a, b, written.real);
  }

 private:
  using Taken = std::pair<Liberty, double>;

  [[nodiscard]] bool takes(Liberty liberty) const {
    const auto own = liberties_.at.find(current_);
    return (own == liberties_.at.end() ? liberties_.everywhere : own->second)[static_cast<std::size_t>(liberty)];
  }

  double noted(Taken taken, double written) {
    if (std::islessgreater(taken.second, written)) ++run.effects[{current_, taken.first}];
    return taken.second;
  }

  [[gnu::noinline]] Made liberally(BinaryOp op, Type type, const Made& a, const Made& b, double written) {
    const double x = a.value.real, y = op == BinaryOp::Subtract ? -b.value.real : b.value.real;
    const bool adds = op <= BinaryOp::Subtract;
    std::optional<Taken> taken = adds               ? sum(op, type, a, b)
                                 : ir::is_power(op) ? power(type, x, y)
                                                    : product(op, type, a, y);
    if (!taken && type == Type::Float32 && takes(Liberty::Wide))
      taken = {Liberty::Wide, rounded(op, Type::Float64, x, b.value.real)};
    double result = taken ? noted(*taken, written) : written;
    if (std::abs(result) < format_of(type).least_normal && takes(Liberty::Flush))
      result = noted({Liberty::Flush, std::copysign(0.0, result)}, result);
    const By by = adds ? By::Sum : op == BinaryOp::Multiply ? By::Product : By::Quotient;
    return {{.real = result}, x, y, op <= BinaryOp::Divide ? by : By::Other};
  }

  [[nodiscard]] std::optional<Taken> sum(BinaryOp op, Type type, const Made& a, const Made& b) const {
    const double sign = op == BinaryOp::Subtract ? -1 : 1, y = sign * b.value.real;
    const auto fuses = [&](const Made& x, Liberty side) {
      return (x.by == By::Product || (x.by == By::StoredProduct && takes(Liberty::FuseStored))) && takes(side);
    };
    if (fuses(a, Liberty::FuseFirst)) return Taken{Liberty::FuseFirst, fused(type, a.a, a.b, y)};
    if (fuses(b, Liberty::FuseSecond)) return Taken{Liberty::FuseSecond, fused(type, sign * b.a, b.b, a.value.real)};
    if (a.by != By::Sum || !takes(Liberty::Regroup)) return std::nullopt;
    return Taken{Liberty::Regroup, rounded(BinaryOp::Add, type, a.a, rounded(BinaryOp::Add, type, a.b, y))};
  }

  [[nodiscard]] std::optional<Taken> product(BinaryOp op, Type type, const Made& a, double y) const {
    if (op == BinaryOp::Modulo) return std::nullopt;
    const auto* written = std::get_if<ir::Binary>(&current_->node);
    for (const Liberty liberty : {Liberty::ReciprocalOfConstant, Liberty::Reciprocal}) {
      const bool applies = liberty == Liberty::Reciprocal || (written && is_constant(*written->rhs));
      if (op == BinaryOp::Divide && applies && takes(liberty))
        return Taken{liberty, rounded(BinaryOp::Multiply, type, a.value.real, rounded(op, type, 1, y))};
    }
    if (a.by != By::Product || !takes(Liberty::Regroup)) return std::nullopt;
    return Taken{Liberty::Regroup, rounded(BinaryOp::Multiply, type, a.a, rounded(op, type, a.b, y))};
  }

  [[nodiscard]] std::optional<Taken> power(Type type, double x, double y) const {
    constexpr double kMostFactors = 64;
    if (y == std::floor(y) && std::abs(y) <= kMostFactors && takes(Liberty::Products))
      return Taken{Liberty::Products, rounded(BinaryOp::WholePower, type, x, y)};
    if (!takes(Liberty::Library)) return std::nullopt;
    return Taken{Liberty::Library,
                 type == Type::Float32 ? std::pow(static_cast<float>(x), static_cast<float>(y)) : std::pow(x, y)};
  }

  const Liberties& liberties_;
  const bool takes_any_;
  const std::int64_t most_stores_;
  const ir::Expr* current_ = nullptr;
};

}  // namespace

std::optional<LiberalRun> run_liberal(const ir::Program& program, const ir::Call& call, const Liberties& liberties,
                                      const Columns& columns, std::span<const ir::Element> elements,
                                      std::int64_t most_stores, const Limits& limits) try {
  const Plan plan(program, call);
  Liberal arithmetic(liberties, most_stores);
  arithmetic.run.values.resize(elements.size());
  BoxSchedule schedule(plan, arithmetic, limits);
  for (const Box box : plan.tiles(columns, Liberal::kCells)) {
    schedule.run(box, [&](const Place& place, const Made& x) {
      const ir::Element element{place.field, plan.index_of(place)};
      const auto at = std::ranges::lower_bound(elements, element);
      if (at != elements.end() && *at == element) arithmetic.run.values[at - elements.begin()] = x.value;
    });
  }
  return std::move(arithmetic.run);
} catch (const NoMeaning&) {
  return std::nullopt;
} catch (const TooManyStores&) {
  return std::nullopt;
}

}  // namespace plumbline::interp
