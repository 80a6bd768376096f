// The meaning of an access through a view: subscripts with lower bounds, on elements that may lie in any order.
#pragma once

#include <array>
#include <set>

#include "interp/accesses.h"

namespace plumbline::interp {

/// Rounding decides the shape of an array or of a section. The bounds cannot follow that, and give up.
struct ShapeInDoubt {};

using Subscripts = std::array<IntegerRange, kMaxRank>;

template <Arithmetic A>
void note_touch(State<A>& state, const ir::Access& access, std::int64_t component, bool writes, const SourcePos& pos) {
  if constexpr (A::kCertain) {
    for (AliasWatch& watch : state.watches) watch.note(access, component, writes, pos);
  }
}

template <Arithmetic A>
std::int64_t answer_to(State<A>& state, const ir::Inquiry& inquiry, const SourcePos& pos) {
  const Layout& layout = state.layouts[inquiry.view];
  if (inquiry.kind == ir::Inquiry::Kind::Exists) return layout.exists;
  if (!layout.exists) {
    if (A::kCertain) stop_not_allocated(state.binding.program.views[inquiry.view], state.site(pos));
    return 0;
  }
  const Layout::Dimension& dimension = layout.dimensions[inquiry.dimension];
  return inquiry.kind == ir::Inquiry::Kind::Lower ? dimension.lower : dimension.extent;
}

/// Evaluates the subscripts, and gives the component that they name. Where numbers are sets, it is negative unless they
/// name just one.
template <Arithmetic A>
std::int64_t locate_element(State<A>& state, const ir::Access& access, Subscripts& subscripts,
                            typename A::Number& chosen, const SourcePos& pos) {
  const Layout& layout = state.layouts[access.view];
  std::int64_t offset = layout.first;
  bool is_one = A::kCertain || layout.shifts.empty();
  for (std::size_t n = 0; n < access.indices.size(); ++n) {
    const auto [lo, hi] = subscripts[n] = evaluate_index(state, *access.indices[n], chosen);
    if (layout.exists && lo == hi && layout.dimensions[n].holds(lo)) [[likely]] {
      offset += (lo - layout.dimensions[n].lower) * layout.dimensions[n].stride;
    } else if (is_one = false; A::kCertain) {
      stop_subscript_out_of_range(state.binding.program.views[access.view], layout, n, lo, state.site(pos));
    }
  }
  const std::int64_t component = is_one ? layout.component_at(offset) : Layout::kPastTheEnd;
  if (A::kCertain && component < 0)
    stop_past_actual_argument(state.binding.program.views[access.view], state.site(pos));
  return component;
}

/// A read through subscripts that are in doubt gives any of the elements that they may name.
template <Arithmetic A>
[[gnu::noinline]] Value<A> load_any_element(State<A>& state, const ir::Access& access, const Subscripts& subscripts) {
  constexpr double kMostCandidates = 1024;
  const Type type = state.field(access.field).type;
  const Layout& layout = state.layouts[access.view];
  double count = std::max(1.0, static_cast<double>(layout.shifts.size()));
  for (std::size_t n = 0; n < access.indices.size(); ++n)
    count *= static_cast<double>(subscripts[n].hi) - static_cast<double>(subscripts[n].lo) + 1;
  std::vector<std::int64_t> components;
  if (count <= kMostCandidates && !layout.may_stray) components = layout.components_in(subscripts);
  if (static_cast<double>(components.size()) != count) return {state.arithmetic.anything(type, Cause::Index)};
  Value<A> value = load(state, {access.field, {}, components.front()});
  for (const std::int64_t component : components) {
    value.number =
        state.arithmetic.join(value.number, load(state, {access.field, {}, component}).number, type, Cause::Index);
  }
  return value;
}

template <Arithmetic A>
[[gnu::noinline]] Value<A> load_element(State<A>& state, const ir::Access& access, const ir::Expr& read) {
  typename A::Number indices{};
  Subscripts subscripts;
  const std::int64_t component = locate_element(state, access, subscripts, indices, read.pos);
  state.arithmetic.evaluating(read, state.point);
  if constexpr (!A::kCertain) {
    if (component < 0) return load_any_element(state, access, subscripts);
  }
  note_touch(state, access, component, false, read.pos);
  state.arithmetic.naming(state.layouts[access.view], {access.field, {}, component});
  Value<A> value = load(state, {access.field, {}, component}, &read);
  if constexpr (A::kCertain) {
    if (value.poison.read == &read && !state.memory.find({access.field, {}, component})) [[unlikely]]
      value.poison = poison_at(read, state.layouts[access.view].subscripts_of(component));
  }
  state.arithmetic.chosen_by(value.number, indices);
  return value;
}

/// Through subscripts that are in doubt, it may have changed each element that they may name, or not.
template <Arithmetic A>
[[gnu::noinline]] void store_element(State<A>& state, const ir::Access& access, Value<A>& value, const ir::Stmt& stmt) {
  Subscripts subscripts;
  const std::int64_t component = locate_element(state, access, subscripts, value.number, stmt.pos);
  if constexpr (!A::kCertain) {
    if (component < 0) {
      for (const std::int64_t each : state.layouts[access.view].components_in(subscripts))
        store_in_any(state, {{access.field, {}, each}}, value, stmt);
      return;
    }
  }
  note_touch(state, access, component, true, stmt.pos);
  state.arithmetic.naming(state.layouts[access.view], {access.field, {}, component});
  store(state, {access.field, {}, component}, value, stmt);
}

/// What a loop changes, as far as that has a say in which elements it writes.
struct Changes {
  std::set<ir::FieldId> fields;
  std::set<ir::ViewId> views;

  /// Throws `ShapeInDoubt` if it allocates or releases what is used after it.
  Changes(const std::vector<ir::Use>& uses, const ir::Stmt& loop);
  [[nodiscard]] bool reach(const ir::ExprRef& expr) const;
};

/// Whatever a loop that is given up might write may now be anything. Subscripts that it cannot change still hold.
template <Arithmetic A>
void give_up_elements(State<A>& state, const std::vector<ir::Use>& uses, const ir::Stmt& loop) {
  const Changes changes(uses, loop);
  for (const ir::Use& use : uses) {
    if (!use.writes) continue;
    const ir::Access& target = use.access;
    const Value<A> anything{state.arithmetic.anything(state.field(target.field).type, Cause::Loop)};
    const auto forget = [&](const Place& place) { store(state, place, anything, loop); };
    if (target.indices.empty() || changes.views.contains(target.view)) {
      Places{{target.field}, 1, state.memory.components_of(target.field)}.for_each(forget);
      continue;
    }
    Subscripts subscripts;
    for (std::size_t n = 0; n < target.indices.size(); ++n) {
      subscripts[n] = changes.reach(target.indices[n])
                          ? range_of(Type::Int64)
                          : state.arithmetic.range(evaluate(state, *target.indices[n]).number);
    }
    for (const std::int64_t component : state.layouts[target.view].components_in(subscripts))
      forget({target.field, {}, component});
  }
}

/// After `ShapeInDoubt`, any element of any output may be anything.
template <Arithmetic A>
void give_up_outputs(State<A>& state) {
  if constexpr (!A::kCertain) {
    state.journal = {};
    for (ir::FieldId id = 0; id < state.binding.call.arguments.size(); ++id) {
      for (std::int64_t n = 0; state.binding.written[id] && n < state.memory.components_of(id); ++n)
        state.memory.write({id, {}, n}) = {state.arithmetic.anything(state.field(id).type, Cause::Index)};
    }
  }
}

}  // namespace plumbline::interp
