// The schedule of gt4py.next: each store at its points in some columns. What those need is computed on demand.
#pragma once

#include "interp/expressions.h"
#include "interp/undefined.h"

namespace plumbline::interp {

template <Arithmetic A>
typename A::Number value_to_store(State<A>& state, const Mesh::Stored& stored, const Place& place) try {
  state.point = {place.point.i, 0, place.component};
  Value<A> value = evaluate(state, *stored.store->value);
  if constexpr (A::kCertain) {
    if (value.poison) stop_undefined_point(*state.mesh, value.poison);
  }
  state.arithmetic.stored_by(value.number, stored.store->value->type, *stored.stmt);
  state.arithmetic.stored_in(value.number, place, *stored.stmt);
  return value.number;
} catch (const NoMeaning& stop) {
  stop_in_store(stop, state.binding, place, stored.stmt->pos);
}

/// Calls `visit(place, number)` for each element that is left in a parameter in those columns.
template <Arithmetic A, class Visit>
void run_stores(State<A>& state, Box columns, const Visit& visit) {
  const Mesh& mesh = *state.mesh;
  state.kept.clear();
  for (const Mesh::Stored& stored : mesh.stores) {
    const ir::FieldId target = stored.store->target;
    for (std::int64_t column = columns.i_begin; column < columns.i_end; ++column) {
      mesh.for_each_point(stored, column, state.at, [&] {
        const Place place{target, {column}, *mesh.index_in(target, state.at) % state.binding.shapes[target].components};
        const typename A::Number number = value_to_store(state, stored, place);
        if (!mesh.is_stored_again(stored, state.at)) visit(place, number);
      });
    }
  }
}

}  // namespace plumbline::interp
