// Integer expressions that cannot overflow, indices that stay in range, and conditions that go both ways.
#include <utility>

#include "fuzz/generator/access.h"
#include "fuzz/generator/expressions.h"

namespace plumbline::fuzz::generator {
namespace {

constexpr Range kSmallIntegers{-3, 3};

bool fits_its_type(const Value& value) { return value.range.magnitude() <= (value.type == Type::Int8 ? 127 : 10'000); }

bool level_varies(const Draft& draft) {
  const auto [start, end] = draft.block().interval;
  return !draft.scope.closed && start.from_end != end.from_end;
}

Value level(const Draft& draft) { return {"K", draft.literal_int, {0, draft.most_levels - 1.0}}; }

/// An integer that a float decides.
Value truncated(Draft& draft, int depth) {
  const Value x = off_ties(draft, scaled(draft, real(draft, depth), {-8, 8, 4096}));
  const Type type = one_of({Type::Int64, Type::Int32});
  const char* function = type == draft.literal_int && chance(50) ? "int" : name_of(type).data();
  return apply(function, x, type, {std::trunc(x.range.lo - 0.01), std::trunc(x.range.hi + 0.01)});
}

Value integer_leaf(Draft& draft) {
  Variable* found =
      pick(draft, [&](const Variable& variable) { return is_integer(variable.type) && is_readable(draft, variable); });
  if (found && found->unread) return read(draft, *found);
  if (draft.scope.closed) {
    if (found) return read(draft, *found);
    const Value test = condition(draft, 0);
    return test + draft.whole(between(0, 2));
  }
  if (draft.wants(Feature::Level, 25)) return level(draft);
  if (draft.index_nesting < 2) {
    if (Variable* added = maybe_new_input(draft, draft.any_integer_type(), kSmallIntegers)) return read(draft, *added);
  }
  return read(draft, found && !chance(20) ? *found : varying_input(draft, true, kSmallIntegers));
}

Value whole_remainder(Draft& draft, int depth) {
  const bool any_sign = draft.wants(Feature::SignedModulo, 60);
  Value a = integer(draft, depth - 1);
  if (!any_sign && a.range.lo < 0) a = absolute(a);
  if (draft.literal_int == Type::Int64 && chance(25)) {
    // Past 32 bits, or past what a double holds.
    const Value large{chance(50) ? "9007199254740993" : "3000000019", Type::Int64, {}};
    return (a + large) % draft.whole(one_of({3, 5, 7}));
  }
  const Value divisor = chance(30) ? index_in(draft, 2, 4) : draft.whole(between(2, 5));
  return a % (any_sign && chance(30) ? -divisor : divisor);
}

Value compare_integers(Draft& draft, int depth) {
  const Value a = integer(draft, depth);
  const char* op = one_of({"<", "<=", ">", ">=", "==", "!="});
  if (!draft.scope.closed && chance(50)) {
    const Value b = read(draft, varying_input(draft, true, kSmallIntegers));
    if (!is_same(a, b)) return relation(a, op, b);
  }
  // Ranges overestimate, and values gather near zero.
  const double pivot = std::clamp(0.0, a.range.lo, std::max(a.range.lo, a.range.hi - 1));
  const bool splits_above = op == std::string_view("<") || op == std::string_view(">=");
  return relation(a, op, draft.whole(pivot + (splits_above ? 1 : 0)));
}

/// Whatever a small value is, an input that spans `kSigned` lies now above it and now below.
Value compare_reals(Draft& draft, int depth) {
  const char* op = one_of({"<", ">", "<=", ">="});
  const Value b = plain_input(draft);
  if (chance(70)) {
    const Value a = scaled(draft, real(draft, depth), {-4, 4, 4096});
    if (!is_same(a, b)) return relation(off_ties(draft, a), op, b);
  }
  return relation(b, op, draft.constant(one_of({0.0, 0.5, -0.5}), b.type));
}

/// A test that NaN or an infinity can sway.
Value test_special(Draft& draft, Variable& variable) {
  const Value x = read(draft, variable);
  if (x.range.sharp() && chance(60)) {
    const char* op = one_of({"<", ">=", "!="});
    const Value test = relation(x, op, draft.constant(0.0, x.type));
    return chance(50) ? negation(test) : test;
  }
  return apply(one_of({"isnan", "isinf", "isfinite"}), x, Type::Bool, {0, 1});
}

Value condition_leaf(Draft& draft, int depth) {
  const auto readable = [&](const Filter& filter) {
    return pick(draft, [&](const Variable& variable) { return filter(variable) && is_readable(draft, variable); });
  };
  Variable* flag = readable([](const Variable& variable) { return variable.type == Type::Bool; });
  if (flag && (flag->unread || chance(25))) return read(draft, *flag);
  if (!draft.scope.closed && draft.wants_first(Feature::BoolField, 15)) {
    Variable* added = maybe_new_input(draft, Type::Bool, {0, 1});
    return read(draft, added ? *added : draft.add_parameter({"", Kind::Input, Type::Bool, {0, 1}}));
  }
  Variable* special = readable([](const Variable& variable) { return variable.range.special; });
  if (special && chance(35)) return test_special(draft, *special);
  if (level_varies(draft) && draft.wants(Feature::Level, 8)) {
    const char* op = one_of({"<", ">=", "!="});
    return relation(level(draft), op, draft.whole(draft.block().interval.start.offset + 1));
  }
  const bool has_integers =
      !draft.scope.closed || readable([](const Variable& variable) { return is_integer(variable.type); });
  return has_integers && chance(25) ? compare_integers(draft, depth) : compare_reals(draft, depth);
}

}  // namespace

Value integer(Draft& draft, int depth) {
  if (depth <= 0) return integer_leaf(draft);
  if (draft.wants(Feature::Cast, 20)) return truncated(draft, depth - 1);
  if (draft.wants(Feature::Modulo, 20)) return whole_remainder(draft, depth);
  const Value a = integer(draft, depth - 1);
  Value result = a;
  if (draft.wants(Feature::Select, 12)) {
    const Value test = condition(draft, 0);
    result = select(test, a, draft.whole(between(-1, 2)));
  } else if (a.range.magnitude() <= 5 && draft.wants(Feature::Power, 10)) {
    result = power(a, draft.whole(between(2, 3)));
  } else if (chance(15)) {
    result = chance(50) ? absolute(a) : -a;
  } else if (chance(12)) {
    result = a + condition(draft, 0);
  } else {
    const Value b = chance(50) ? integer(draft, 0) : draft.whole(between(1, 3));
    result = chance(25) ? a * b : !is_same(a, b) && chance(40) ? a - b : a + b;
    if (!fits_its_type(result)) result = maximum(a, b);
  }
  return fits_its_type(result) ? result : a;
}

Value condition(Draft& draft, int depth) {
  if (depth <= 0 || !chance(25)) return condition_leaf(draft, depth);
  const Value a = condition_leaf(draft, depth - 1);
  if (chance(25)) return negation(a);
  const Value b = condition_leaf(draft, 0);
  return is_same(a, b) ? a : relation(a, one_of({"and", "or", "and", "or", "!="}), b);
}

Value index_in(Draft& draft, int lo, int hi) {
  const bool could_call = std::exchange(draft.may_call, false);
  ++draft.index_nesting;
  Variable* ready = pick(draft, [&](const Variable& variable) {
    return is_integer(variable.type) && variable.range.within(lo, hi) && is_readable(draft, variable);
  });
  Value index;
  if (ready && chance(ready->parameter ? 40 : 80)) {
    index = read(draft, *ready);
  } else if (!draft.scope.closed && chance(25)) {
    index = read(draft, varying_input(draft, true, {static_cast<double>(lo), static_cast<double>(hi)}));
  } else {
    index = confined(draft, integer(draft, between(0, 1)), lo, hi);
  }
  --draft.index_nesting;
  draft.may_call = could_call;
  return index;
}

Value confined(Draft& draft, Value value, int lo, int hi) {
  if (value.range.within(lo, hi)) return value;
  const auto moved = [&](const Value& from, double by) {
    return by == 0 ? from : by > 0 ? from + draft.whole(by) : from - draft.whole(-by);
  };
  if (value.range.hi - value.range.lo <= hi - lo) {
    return moved(value, value.range.lo < lo ? lo - value.range.lo : hi - value.range.hi);
  }
  if (draft.wants(Feature::Modulo, 60)) {
    if (value.range.lo < 0 && !draft.wants(Feature::SignedModulo, 70)) value = absolute(value);
    return moved(value % draft.whole(hi - lo + 1), lo);
  }
  // Clamping keeps the values near zero apart, so bring those into the range first.
  if (lo > 0 || hi < 0) value = moved(value, lo > 0 ? lo : hi);
  if (value.range.lo >= hi) value = moved(value, lo - value.range.lo);
  if (value.range.hi <= lo) value = moved(value, hi - value.range.hi);
  if (value.range.lo < lo) value = maximum(value, draft.whole(lo));
  return value.range.hi > hi ? minimum(value, draft.whole(hi)) : value;
}

}  // namespace plumbline::fuzz::generator
