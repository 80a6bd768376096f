#include "fuzz/generator/physics/process.h"

#include <fmt/format.h>

#include "fuzz/generator/access.h"
#include "fuzz/generator/statements.h"

namespace plumbline::fuzz::generator {
namespace {

/// What the rest of the program can take in without drowning its own values, or losing these.
constexpr double kLeastShared = 1.0 / 64, kMostShared = 32, kMostSharedNoise = 2048;

Value value_of(const Variable& temporary) { return {temporary.name, temporary.type, temporary.range}; }

/// A temporary has the type of its first assignment, so the wider arm comes first in the text.
Value branched(Process& process, const Value& test, const Value& if_true, const Value& if_false) {
  Draft& draft = process.draft;
  const Value result = value_of(declare(process, select(test, if_true, if_false)));
  const bool overrides = if_true.type == if_false.type ? chance(50) : if_false.type == result.type;
  if (overrides) draft.add_store(result.text, "=", if_false);
  draft.add_line(fmt::format("if {}:", test.text));
  draft.add_store("    " + result.text, "=", if_true);
  if (overrides) return result;
  draft.add_line("else:");
  draft.add_store("    " + result.text, "=", if_false);
  return result;
}

Value extreme(Process& process, const Value& a, const Value& b, bool least) {
  const Value spelled = least ? minimum(a, b) : maximum(a, b);
  if (process.draft.allows(Feature::MinMax) && !(can_branch(process.draft) && chance(20))) return spelled;
  const Value x = named(process, a);
  const Value y = named(process, b);
  const char* op = least ? one_of({"<", "<="}) : one_of({">", ">="});
  // Either way that a tie goes, the value is the same. But a backend may compute it anew after the test.
  const Value chosen = either(process, relation(x, op, y), x, y);
  const double slack = error_of(process.draft, spelled);
  return known_within(chosen, spelled.range.lo - slack, spelled.range.hi + slack);
}

/// Ends a wide step with a read beyond the domain, as when a flux meets that of the next cell.
Value from_next_cell(Process& process, const Value& value) {
  Draft& draft = process.draft;
  Variable& field = declare(process, value);
  draft.add_store(field.name, "=", value);
  draft.begin_step(false);
  const Value neighbour = read_neighbour(draft, field);
  return chance(50) ? neighbour : neighbour - value_of(field);
}

/// Lets any later statement read `value`.
Value published(Process& process, Value value) {
  const double error = error_of(process.draft, value);
  if (value.range.noise > kMostSharedNoise) value.range.doubtful = true;
  if (value.range.doubtful)
    value.range = {value.range.lo - error, value.range.hi + error, 1, value.range.special, true};
  Variable& result = declare(process, value);
  process.draft.add_store(result.name, "=", value);
  result.hidden = false;
  result.unread = true;
  return value_of(result);
}

bool is_fit_to_publish(const Draft& draft, const Value& value) {
  const Range& range = value.range;
  // What a body leaves behind flows into a carried value.
  if (draft.scope.depth > 0 && (!range.tame() || range.noise > kMostSharedNoise)) return false;
  return range.magnitude() >= kLeastShared && range.magnitude() + error_of(draft, value) <= kMostShared;
}

}  // namespace

Process any_process(Draft& draft) {
  const Type type = draft.any_float_type();
  Process process{draft, type, chance(20) ? draft.literal_float : type};
  // In float32, products of traces and of rounding errors would be subnormal at 1e-9.
  const double least = draft.allows(Feature::Float32) ? 1e-6 : 1e-9;
  if (draft.allows(Feature::MixedScales) && chance(60)) process.scale = one_of({least, 1e-4, 200.0, 5e4});
  return process;
}

double to_digits(double number, int digits) { return std::stod(fmt::format("{:.{}g}", number, digits)); }

double error_of(const Draft& draft, const Value& value) {
  return value.range.noise * (draft.allows(Feature::Float32) ? 0x1p-23 : 0x1p-52);
}

Value known_within(Value value, double lo, double hi) {
  value.range.lo = lo;
  value.range.hi = hi;
  return value;
}

Value doubted(Value value) {
  value.range.doubtful = true;
  return value;
}

Range doubtful_within(double lo, double hi) { return {lo, hi, 64 * std::max(std::abs(lo), std::abs(hi)), false, true}; }

Variable& declare(Process& process, const Value& value) {
  Variable temporary{process.draft.fresh_name(value.range.doubtful ? "doubt" : "p"), Kind::Fixed, value.type,
                     value.range};
  temporary.hidden = true;
  return process.draft.add_local(std::move(temporary));
}

Value stored(Process& process, const Value& value) {
  const Variable& temporary = declare(process, value);
  process.draft.add_store(temporary.name, "=", value);
  return value_of(temporary);
}

Value named(Process& process, const Value& value) {
  const bool plain = value.binding == Binding::Atom && value.text.find('(') == std::string::npos;
  return plain ? value : stored(process, value);
}

Value maybe_named(Process& process, const Value& value) { return chance(50) ? named(process, value) : value; }

void assign_under(Process& process, const Value& test, Value& target, const Value& value) {
  process.draft.add_store("    " + target.text, "=", value);
  target.range = select(test, value, target).range;
}

bool can_branch(const Draft& draft) {
  return draft.allows(Feature::Integer) && (draft.allows(Feature::If) || draft.allows(Feature::Select));
}

bool can_limit(const Draft& draft) { return draft.allows(Feature::MinMax) || can_branch(draft); }

Value compare(const Value& a, std::string_view op, const Value& b) {
  const Value test = relation(a, op, b);
  return a.range.sharp() && b.range.sharp() ? test : doubted(test);
}

Value either(Process& process, const Value& test, const Value& if_true, const Value& if_false) {
  const Draft& draft = process.draft;
  if (!draft.allows(Feature::If) || (draft.allows(Feature::Select) && chance(55))) {
    return select(test, if_true, if_false);
  }
  return branched(process, test, if_true, if_false);
}

Value lesser(Process& process, const Value& a, const Value& b) { return extreme(process, a, b, true); }

Value greater(Process& process, const Value& a, const Value& b) { return extreme(process, a, b, false); }

Value floored(Process& process, const Value& value) {
  const Value tiny = process.number(to_digits(one_of({1e-14, 1e-12, 1e-10, 1e-8}) * value.range.magnitude(), 1));
  if (process.draft.allows(Feature::MinMax) && chance(65)) return maximum(value, tiny);
  return (value.range.lo < 0 ? absolute(value) : value) + tiny;
}

Value root(Process& process, const Value& value) {
  Value safe = value;
  if (value.range.lo < 0) {
    safe = process.draft.allows(Feature::MinMax) && chance(70) ? maximum(value, process.number(0)) : absolute(value);
  }
  const double lo = std::sqrt(safe.range.lo), hi = std::sqrt(safe.range.hi);
  return apply("sqrt", safe, safe.type, {lo, hi, hi + (lo > 0 ? safe.range.noise / lo : 0), false, lo == 0});
}

Value exponential(const Value& value) {
  const double most = std::exp(value.range.hi);
  return apply("exp", value, value.type, {std::exp(value.range.lo), most, most * (8 + value.range.noise)});
}

Value logarithm(const Value& value) {
  Range range{std::log(value.range.lo), std::log(value.range.hi)};
  range.noise = 8 * range.magnitude() + value.range.noise / value.range.lo;
  return apply("log", value, value.type, range);
}

void deliver(Process& process, Value result) {
  Draft& draft = process.draft;
  if (draft.scope.wide) result = from_next_cell(process, result);
  const auto in_ordinary_units = [&](const Value& value) {
    return process.scale == 1 ? value : value * process.number(to_digits(1 / process.scale, 3));
  };
  const bool shared = chance(65) && is_fit_to_publish(draft, in_ordinary_units(result));
  if (!shared) return add_bare_output(draft, result);
  if (process.scale != 1) result = named(process, result);
  const Value shown = published(process, in_ordinary_units(result));
  if (chance(75)) add_bare_output(draft, process.scale == 1 ? shown : result);
}

}  // namespace plumbline::fuzz::generator
