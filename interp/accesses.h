// The meaning of an access: which element it names, what a read of that finds, and what a store does.
#pragma once

#include "interp/state.h"

namespace plumbline::interp {

template <Arithmetic A>
Value<A> evaluate(State<A>& state, const ir::Expr& expr);

/// The elements that an access may name. It is just `first`, unless an index is in doubt.
struct Places {
  Place first;
  std::int64_t levels = 1, components = 1;  ///< How many, from `first` on.
  bool strays = false;                      ///< An index may be out of range.

  [[nodiscard]] bool is_one() const { return levels == 1 && components == 1 && !strays; }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::int64_t k = 0; k < levels; ++k) {
      for (std::int64_t n = 0; n < components; ++n) {
        visit(Place{first.field, {first.point.i, first.point.j, first.point.k + k}, first.component + n});
      }
    }
  }
};

inline bool has_run_time_index(const ir::Access& access) { return access.level || !access.indices.empty(); }

inline Place at_constant_offsets(const ir::Access& access, ir::Index3 point) {
  return {access.field, {point.i + access.offset.i, point.j + access.offset.j, point.k + access.offset.k}};
}

/// The values of an index, which takes part in choosing `chosen`.
template <Arithmetic A>
IntegerRange evaluate_index(State<A>& state, const ir::Expr& index, typename A::Number& chosen) {
  const Value<A> value = evaluate(state, index);
  if (!std::holds_alternative<ir::Literal>(index.node)) require_sound(state, value, Sink::Index, index.pos);
  state.arithmetic.chosen_by(chosen, value.number);
  return state.arithmetic.range(value.number);
}

/// `f[0, 0, e]` and `f.at(K=e)`. Nothing if it may be out of range.
template <Arithmetic A>
std::optional<IntegerRange> run_time_level(State<A>& state, const ir::Access& access, typename A::Number& chosen) {
  const IntegerRange valid = state.binding.shapes[access.field].levels;
  const IntegerRange given = evaluate_index(state, *access.level, chosen);
  const std::int64_t base = access.absolute ? 0 : state.point.k;
  if (given.lo >= valid.lo - base && given.hi <= valid.hi - base) return IntegerRange{base + given.lo, base + given.hi};
  if (!A::kCertain) return std::nullopt;
  const std::int64_t level = std::min(given.lo, INT64_MAX - base) + base;
  stop_level_out_of_range(state.field(access.field), level, valid, {access.level->pos, state.point});
}

/// `f[0, 0, 0][n]`. Nothing if it may be out of range.
template <Arithmetic A>
std::optional<IntegerRange> data_index(State<A>& state, const ir::Access& access, std::size_t dimension,
                                       typename A::Number& chosen) {
  const ir::Field& field = state.field(access.field);
  const ir::Expr& index = *access.indices[dimension];
  const IntegerRange given = evaluate_index(state, index, chosen);
  if (given.lo >= 0 && given.hi < field.data_dims[dimension]) return given;
  if (!A::kCertain) return std::nullopt;
  stop_index_out_of_range(field, dimension, given.lo, {index.pos, state.point});
}

/// `chosen` is what is read or written there.
template <Arithmetic A>
Places locate(State<A>& state, const ir::Access& access, typename A::Number& chosen) {
  Places places{at_constant_offsets(access, state.point)};
  if (access.level) {
    const std::optional<IntegerRange> given = run_time_level(state, access, chosen);
    const IntegerRange levels = given.value_or(state.binding.shapes[access.field].levels);
    places.strays |= !given;
    places.first.point.k = levels.lo;
    places.levels = levels.hi - levels.lo + 1;
  }
  IntegerRange components{0, 0};
  for (std::size_t n = 0; n < access.indices.size(); ++n) {
    const std::int64_t length = state.field(access.field).data_dims[n];
    const std::optional<IntegerRange> given = data_index(state, access, n, chosen);
    const IntegerRange indices = given.value_or(IntegerRange{0, length - 1});
    places.strays |= !given;
    components = {components.lo * length + indices.lo, components.hi * length + indices.hi};
  }
  places.first.component = components.lo;
  places.components = components.hi - components.lo + 1;
  return places;
}

/// A temporary has its fill until it is written, or else no value. Nor have the levels below and above the domain.
template <Arithmetic A>
[[gnu::noinline]] Value<A> load_unwritten(State<A>& state, const Place& place, const ir::Expr* read) {
  const ir::Field& field = state.field(place.field);
  if (field.fill && state.memory.has_level(place)) {
    const Scalar fill = scalar_of(std::get<ir::Literal>(field.fill->node));
    return {state.arithmetic.cast(state.arithmetic.number(fill, field.fill->type), field.fill->type, field.type)};
  }
  if constexpr (A::kCertain) {
    const auto [i, j, k] = place.point;
    return {{}, {read, static_cast<std::int32_t>(i), static_cast<std::int32_t>(j), static_cast<std::int32_t>(k)}};
  } else {
    return {state.arithmetic.anything(field.type, Cause::Unwritten)};
  }
}

/// An element of a parameter that earlier calls have left in doubt.
template <Arithmetic A>
[[gnu::noinline]] Value<A> load_doubtful(State<A>& state, ir::FieldId field, std::int64_t index) {
  const auto& [least, greatest] = *state.binding.call.arguments[field].doubt;
  const Type type = least.type;
  const Scalar lo = element_of(least, index), hi = element_of(greatest, index);
  A& arithmetic = state.arithmetic;
  if (is_float(type) ? !(lo.real <= hi.real) : lo.integer > hi.integer)
    return {arithmetic.anything(type, Cause::Rounding)};
  return {arithmetic.join(arithmetic.number(lo, type), arithmetic.number(hi, type), type, Cause::Rounding)};
}

/// What was last stored there, or what the call gave a parameter. Poison names `read`.
template <Arithmetic A>
inline Value<A> load(State<A>& state, const Place& place, const ir::Expr* read = nullptr) {
  if (!state.memory.has_level(place)) return load_unwritten(state, place, read);
  if (const Value<A>* stored = state.memory.find(place)) return *stored;
  if (!state.memory.is_given(place.field)) return load_unwritten(state, place, read);
  if constexpr (!A::kCertain) {
    if (state.binding.call.arguments[place.field].doubt)
      return load_doubtful(state, place.field, state.binding.index_of(place));
  }
  return {state.arithmetic.number(state.memory.given(place), state.field(place.field).type)};
}

/// A read through an index that is in doubt gives any of the elements that it may name.
template <Arithmetic A>
Value<A> load_any(State<A>& state, const Places& places) {
  constexpr std::int64_t kMostCandidates = 1024;
  const Type type = state.field(places.first.field).type;
  if (places.strays || places.levels * places.components > kMostCandidates) {
    return {state.arithmetic.anything(type, Cause::Index)};
  }
  Value<A> value = load(state, places.first);
  places.for_each([&](const Place& place) {
    value.number = state.arithmetic.join(value.number, load(state, place).number, type, Cause::Index);
  });
  return value;
}

/// `value` has the field's type.
template <Arithmetic A>
void store(State<A>& state, const Place& place, const Value<A>& value, const ir::Stmt& stmt) {
  const ir::Field& field = state.field(place.field);
  if (ir::is_parameter(field.role)) require_sound(state, value, Sink::Output, stmt.pos);
  if (!A::kCertain && state.journal.in_doubt()) {
    const Value<A> before = load(state, place);
    state.journal.note(state.memory.write(place), before, field.type);
  }
  Value<A>& cell = state.memory.write(place);
  cell = value;
  if (state.guard.poison && !cell.poison) cell.poison = state.guard.poison;
  state.arithmetic.chosen_by(cell.number, state.guard.number);
  state.arithmetic.stored_by(cell.number, field.type, stmt);
  state.arithmetic.stored_in(cell.number, place, stmt);
}

/// A store through an index that is in doubt may have changed each element that it may name, or not.
template <Arithmetic A>
void store_in_any(State<A>& state, const Places& places, const Value<A>& value, const ir::Stmt& stmt) {
  const Type type = state.field(places.first.field).type;
  const typename A::Number stored = places.strays ? state.arithmetic.anything(type, Cause::Index) : value.number;
  places.for_each([&](const Place& place) {
    store(state, place, {state.arithmetic.join(stored, load(state, place).number, type, Cause::Index)}, stmt);
  });
}

template <Arithmetic A>
Value<A> convert(State<A>& state, const Value<A>& value, Type from, Type to, const SourcePos& pos) {
  if (value.poison || from == to) return value;
  return {checked(state, pos, [&] { return state.arithmetic.cast(value.number, from, to); })};
}

/// A store converts to its target's type. This one is at the current point.
template <Arithmetic A>
void store_converted(State<A>& state, ir::FieldId field, const Value<A>& value, Type type, const ir::Stmt& stmt) {
  store(state, {field, state.point}, convert(state, value, type, state.field(field).type, stmt.pos), stmt);
}

}  // namespace plumbline::interp
