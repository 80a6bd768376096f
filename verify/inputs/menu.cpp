#include "verify/inputs/menu.h"

#include <fmt/format.h>

#include <algorithm>

#include "interp/scalar.h"
#include "ir/walk.h"

namespace plumbline::verify {
namespace {

using Kind = ValueRange::Kind;
using Ranges = std::vector<ValueRange>;

Ranges each_alone(std::initializer_list<double> values) {
  Ranges ranges;
  for (const double value : values) ranges.push_back({value, value});
  return ranges;
}

Ranges fitting(const ir::Field& field, Ranges ranges) {
  const double most = is_float(field.type) ? 1e30 : std::min<double>(interp::range_of(field.type).hi, 1e9);
  std::erase_if(ranges, [&](const ValueRange& range) { return std::max(-range.lo, range.hi) > most; });
  return ranges;
}

/// Short enough to type.
double to_three_digits(double x) { return std::strtod(fmt::format("{:.3g}", x).c_str(), nullptr); }

}  // namespace

Ranges common_ranges(const ir::Field& field, std::int64_t levels) {
  const bool scalar = field.role == ir::Role::Scalar;
  const auto top = static_cast<double>(levels);
  if (field.type == Type::Bool) return scalar ? each_alone({0}) : each_alone({1, 0});
  if (is_integer(field.type)) {
    if (scalar) return fitting(field, each_alone({1, 0, 3, -1, std::floor(top / 2), top - 1}));
    return fitting(field, {{1, 2}, {0, 1}, {1, 1}, {0, 0}, {-2, 2}, {0, top - 1}, {-1, 0}});
  }
  if (scalar) return each_alone({2, 0.01, -0.25, 0, 1, 100, 1e-5});
  Ranges ranges{{-1, 1},   {0.05, 0.95}, {1e-4, 1e-2},        {2, 4},
                {50, 150}, {-1.5, -0.5}, {0, 3, Kind::Whole}, {-1e-3, 1e-3}};
  if (!field.axes.k) return ranges;
  ranges.insert(ranges.begin() + 2,
                {{1, top + 1, Kind::Rising}, {1, top + 1, Kind::Falling}, {100, 1e5, Kind::Rising}});
  return ranges;
}

Ranges ranges_near(const ir::Field& field, double constant) {
  const bool scalar = field.role == ir::Role::Scalar;
  if (field.type == Type::Bool || constant == 0) return {};
  if (is_integer(field.type)) {
    const double whole = std::round(constant);
    return fitting(field, scalar ? each_alone({whole, whole + 1, whole - 1}) : Ranges{{whole - 2, whole + 2}});
  }
  const double step = std::abs(constant) / 4;
  const double lo = to_three_digits(constant - step), hi = to_three_digits(constant + step);
  if (scalar) return fitting(field, each_alone({hi, lo, constant}));
  return fitting(field,
                 {{lo, hi}, {hi, to_three_digits(constant + 4 * step)}, {to_three_digits(constant - 3 * step), lo}});
}

std::vector<double> constants_in(const ir::Expr& expr) {
  std::vector<double> constants;
  ir::for_each_expr(std::make_shared<const ir::Expr>(expr), [&](const ir::Expr& inner) {
    const auto* literal = std::get_if<ir::Literal>(&inner.node);
    const auto* unary = std::get_if<ir::Unary>(&inner.node);
    if (literal) constants.push_back(std::visit([](auto x) { return static_cast<double>(x); }, literal->value));
    if (unary && unary->op == ir::UnaryOp::Negate && std::holds_alternative<ir::Literal>(unary->operand->node)) {
      constants.back() = -constants.back();
    }
  });
  std::erase_if(constants, [](double x) { return !std::isfinite(x); });
  return constants;
}

}  // namespace plumbline::verify
