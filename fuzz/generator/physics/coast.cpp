#include "fuzz/generator/physics/coast.h"

#include "fuzz/generator/access.h"
#include "fuzz/generator/physics/operands.h"

namespace plumbline::fuzz::generator {
namespace {

/// NetCDF's default. Thirty times as much would overflow float32, so no fill is ever multiplied by more than a few.
constexpr double kNetcdfFill = 9.969209968386869e36;

Variable& add_masked_field(Process& process, Land land) {
  const double fill = one_of({1e20, 1e20, kNetcdfFill, -9999.0, -1e34});
  return add_input(process, {Pattern::Masked, 0, land, fill}, {0.5 * process.scale, 2 * process.scale});
}

Variable* maybe_add_mask(Process& process, Land land) {
  Draft& draft = process.draft;
  if (chance(30)) return nullptr;
  const bool flat = land == Land::Columns && draft.allows(Feature::FlatField);
  const double on_land = chance(35) ? 1 : 0;
  Variable& mask = add_input(process, {Pattern::Mask, 0, land, on_land}, {0, 1}, flat ? ir::kIJ : ir::kIJK);
  mask.type = draft.wants(Feature::BoolField, 50) ? Type::Bool
              : chance(30)                        ? draft.any_integer_type()
                                                  : draft.any_float_type();
  return &mask;
}

}  // namespace

Coast::Coast(Process& process, Land land)
    : process_(process), field_(add_masked_field(process, land)), mask_(maybe_add_mask(process, land)) {}

Value Coast::at_sea(ir::Offset offset) const { return read_at(process_.draft, field_, offset); }

Value Coast::anywhere(ir::Offset offset) const {
  Value value = at_sea(offset);
  value.range = hull(value.range, fill().range);
  return value;
}

Value Coast::is_sea(ir::Offset offset) const {
  if (!mask_) return is_no_fill(offset);
  const Value mask = mask_at(offset);
  const bool marks_land = mask_->texture.fill == 1;
  if (mask.type == Type::Bool) return marks_land ? negation(mask) : mask;
  if (is_integer(mask.type)) return relation(mask, marks_land ? "==" : "!=", process_.draft.whole(0));
  if (chance(50)) return relation(mask, "==", process_.number(marks_land ? 0 : 1));
  return relation(mask, marks_land ? "<" : ">", process_.number(0.5));
}

std::optional<Value> Coast::sea_factor(ir::Offset offset) const {
  if (!mask_ || !is_float(mask_->type)) return std::nullopt;
  return mask_->texture.fill == 1 ? process_.number(1) - mask_at(offset) : mask_at(offset);
}

Value Coast::mask_at(ir::Offset offset) const {
  if (!mask_->axes.k) offset.k = 0;
  return read_at(process_.draft, *mask_, offset);
}

Value Coast::is_no_fill(ir::Offset offset) const {
  const Value value = at_sea(offset);
  const double number = field_.texture.fill;
  // In another type, the constant would round to another number than the field holds.
  if (fill().type == value.type && chance(50)) return relation(value, "!=", fill());
  return relation(value, number > 0 ? "<" : ">", process_.number(to_digits(number / 2, 1)));
}

}  // namespace plumbline::fuzz::generator
