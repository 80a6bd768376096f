#include "interp/arithmetics/bounds/port.h"

namespace plumbline::interp {

Interval loosened(Interval x, Type type, double ulps) {
  if (!x.is_finite()) return x;
  const Format format = format_of(type);
  const double share = ulps * (type == Type::Float32 ? 0x1p-23 : 0x1p-52);
  const auto lowered = [&](double end) {
    if (end == 0) return end;
    const double slack = std::max(std::abs(end) * share, format.least);
    return sum_of(end, -slack).down({Type::Float64, true});
  };
  return {lowered(x.lo), -lowered(-x.hi), x.nan};
}

Interval port_number(Interval x, Type type) {
  if (!is_ordinary(x)) return Interval::anything();
  const double least_normal = format_of(type).least_normal;
  return x.lo < least_normal && x.hi > -least_normal ? with_both_zeros(x) : x;
}

Interval port_result(Interval x, Type type, const ErrorModel& model) {
  const Interval wide = loosened(x, type, static_cast<double>(model.port_ulps));
  if (type == Type::Float64 || !is_ordinary(wide)) return port_number(wide, type);
  return port_number({round_down(wide.lo, type), round_up(wide.hi, type), false}, type);
}

}  // namespace plumbline::interp
