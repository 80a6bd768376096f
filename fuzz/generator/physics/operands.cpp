#include "fuzz/generator/physics/operands.h"

#include "fuzz/generator/access.h"
#include "fuzz/generator/expressions.h"
#include "fuzz/generator/statements.h"

namespace plumbline::fuzz::generator {
namespace {

/// One computation for several values, so that those that are equal stay so. It draws nothing.
using Formula = std::function<Value(const Value&)>;

/// Often one that the program has already, so that its processes have inputs in common.
Variable& input_like(Process& process, Texture texture, Range range, ir::Axes axes = ir::kIJK) {
  Variable* found = pick(process.draft, [&](const Variable& variable) {
    return variable.kind == Kind::Input && variable.texture == texture && variable.type == process.type &&
           variable.axes == axes && variable.range.lo == range.lo && variable.range.hi == range.hi;
  });
  return found && chance(60) ? *found : add_input(process, texture, range, axes);
}

Range any_range(const Process& process) {
  const Range range = chance(25) ? kSigned : kPositive;
  return {range.lo * process.scale, range.hi * process.scale};
}

Value constant_weight(const Process& process) { return process.number(one_of({0.3, 0.7, 0.9, 1.1, 1.7, 2.0 / 3})); }

Formula any_formula(Process& process, Range of) {
  const Draft& draft = process.draft;
  if (chance(15)) return [](const Value& x) { return x; };
  if (process.scale == 1 && chance(12)) return [](const Value& x) { return x * x; };
  const Value factor = weight(process);
  if (process.scale == 1 && draft.allows(Feature::Library) && chance(25)) {
    if (of.lo > 0 && chance(50)) return [=](const Value& x) { return logarithm(factor * x); };
    return [=, rate = process.number(-0.37)](const Value& x) { return factor * exponential(rate * x); };
  }
  if (draft.allows(Feature::Divide) && chance(25)) return [=](const Value& x) { return x / factor; };
  if (chance(25)) return [=, base = named(process, unrelated(process))](const Value& x) { return factor * x + base; };
  return [=](const Value& x) { return factor * x; };
}

Values applied(const Formula& formula, Values values) {
  for (Value& value : values) value = formula(value);
  return values;
}

Values row_of(Draft& draft, Variable& field, ir::Offset direction, int count) {
  const int first = count % 2 == 0 && chance(50) ? 1 - count / 2 : -(count / 2);
  Values row;
  for (int n = 0; n < count; ++n) row.push_back(read_at(draft, field, (first + n) * direction));
  return row;
}

Values twins(Process& process, int count) {
  const Range range = any_range(process);
  const Texture texture{Pattern::Twin, process.draft.twin_families++};
  Values values;
  for (int n = 0; n < count; ++n) values.push_back(read_at(process.draft, add_input(process, texture, range)));
  return applied(any_formula(process, range), values);
}

/// A ceiling, and values that have been cut off at it, as vapour is at saturation.
Values capped(Process& process, int count) {
  const Range range{0.5 * process.scale, 2 * process.scale};
  const auto fresh = [&] { return read_at(process.draft, add_input(process, {Pattern::Rough}, range)); };
  const Value factor = constant_weight(process);
  const Value ceiling = stored(process, factor * fresh());
  Values values{ceiling};
  while (std::ssize(values) < count) {
    const Value free = factor * fresh();
    values.push_back(maybe_named(process, lesser(process, free, ceiling)));
  }
  std::swap(values.front(), values[between(0, count - 1)]);
  return values;
}

/// The same number by another route, which rounds differently.
Value by_detour(Process& process, const Value& value) {
  const double share = one_of({0.1, 0.3, 0.7});
  Value result;
  if (process.draft.allows(Feature::Divide) && chance(40)) {
    const Value factor = weight(process);
    result = maybe_named(process, value * factor) / factor;
  } else if (chance(40)) {
    const Value x = named(process, value);
    result = process.number(share) * x + process.number(to_digits(1 - share, 1)) * x;
  } else if (chance(50)) {
    const Value shift = process.number(to_digits(10 * share * process.scale, 3));
    result = maybe_named(process, value + shift) - shift;
  } else {
    result = process.number(10) * maybe_named(process, process.number(0.1) * value);
  }
  const double error = error_of(process.draft, result);
  return known_within(result, value.range.lo - error, value.range.hi + error);
}

}  // namespace

Variable& add_input(Process& process, Texture texture, Range range, ir::Axes axes) {
  Variable& input = process.draft.add_parameter({"", Kind::Input, process.type, range, axes});
  input.texture = texture;
  input.hidden = range.magnitude() != kSigned.hi || texture.pattern == Pattern::Masked;
  return input;
}

Variable& add_prognostic(Process& process, Texture texture, Range range, ir::Axes axes) {
  Variable& state = process.draft.add_parameter({"", Kind::Fixed, process.type, range, axes});
  state.texture = texture;
  state.hidden = true;
  claim(process.draft, state);
  return state;
}

Value weight(Process& process) { return chance(35) ? constant_weight(process) : varying_weight(process); }

Value varying_weight(Process& process) {
  Draft& draft = process.draft;
  const bool waiting = pick(draft, [&](const Variable& variable) {
    return variable.unread && variable.range.tame() && is_float(variable.type) && is_readable(draft, variable);
  });
  if (!chance(waiting ? 75 : 25)) return read_at(draft, input_like(process, {Pattern::Rough}, kPositive));
  const Value size = mapped_into(draft, chance(50) ? right_hand_side(draft) : real(draft, 0), 0.5, 2.5);
  return stored(process, process.number(one_of({0.7, 0.9})) * size);
}

Value time_step(Process& process) {
  if (chance(50)) return process.number(one_of({0.3, 1.7, 7.5, 60.0}));
  return read_at(process.draft, input_like(process, {Pattern::Rough}, kPositive, {}));
}

Value unrelated(Process& process) {
  const Value value = scaled(process.draft, real(process.draft, between(0, 1)), invariant_of(process.type));
  return process.scale == 1 ? value : process.number(process.scale) * value;
}

Range range_of_amounts(const Process& process) { return {0, 2 * process.scale}; }

Value amount(Process& process) {
  const auto part = [&] {
    const Value factor = weight(process);
    return factor * read_at(process.draft, add_input(process, {Pattern::Patchy}, range_of_amounts(process)));
  };
  const Value first = part();
  return chance(20) ? first + part() : first;
}

std::optional<ir::Offset> any_direction(const Draft& draft) {
  std::vector<ir::Offset> directions;
  if (draft.allows(Feature::IjOffset)) directions = {{1, 0, 0}, {0, 1, 0}};
  if (draft.allows(Feature::KOffset)) directions.push_back({0, 0, 1});
  return directions.empty() ? std::nullopt : std::optional(one_of(directions));
}

Values in_a_row(Process& process, int count) {
  Draft& draft = process.draft;
  const std::optional<ir::Offset> direction = any_direction(draft);
  if (!direction) return twins(process, count);
  const Range range = any_range(process);
  Variable& field = input_like(process, {Pattern::Level}, range);
  if (!draft.scope.wide || direction->k != 0) {
    const Formula formula = any_formula(process, range);
    return applied(formula, row_of(draft, field, *direction, count));
  }
  // A factor that varied would leave no level stretch.
  const Value factor = constant_weight(process);
  const Value value = factor * read_at(draft, field);
  Variable& derived = declare(process, value);
  draft.add_store(derived.name, "=", value);
  draft.begin_step(chance(30));
  return row_of(draft, derived, *direction, count);
}

Values alike(Process& process, int count) {
  Values values = can_limit(process.draft) && count <= 3 && chance(20) ? capped(process, count)
                  : chance(45)                                         ? in_a_row(process, count)
                                                                       : twins(process, count);
  if (chance(35)) {
    Value& one = values[between(0, count - 1)];
    one = by_detour(process, one);
  }
  return values;
}

}  // namespace plumbline::fuzz::generator
