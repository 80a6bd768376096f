// All that the meaning of a node depends on, and may change. A schedule owns it, and moves it from point to point.
#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <unordered_map>

#include "interp/aliasing.h"
#include "interp/arithmetic.h"
#include "interp/journal.h"
#include "interp/layout.h"
#include "interp/memory.h"
#include "interp/mesh.h"
#include "interp/stop.h"
#include "ir/walk.h"

namespace plumbline::interp {

/// Where numbers are sets, an unwritten element may be anything, so nothing is poison.
struct NoPoison {
  constexpr explicit operator bool() const { return false; }
};

template <Arithmetic A>
struct Value {
  typename A::Number number{};
  /// If set, `number` means nothing.
  [[no_unique_address]] std::conditional_t<A::kCertain, Poison, NoPoison> poison{};
};

/// What the loops of one top-level statement have done at one point. In Fortran, what one loop has.
struct Rounds {
  std::int64_t limit = 0;
  bool is_counted = false;  ///< A `DO` with a counter, which ends even where it runs in doubt.
  std::int64_t all = 0;
  std::int64_t in_doubt = 0;        ///< Those that only some backends would run.
  std::int64_t doubtful_tests = 0;  ///< Tests that could go either way.
};

/// An element of a temporary of gt4py.next: the field, and then an index on each of its dimensions.
using Spot = std::array<std::int32_t, ir::kMaxDimensions + 1>;

struct HashOfSpot {
  std::size_t operator()(const Spot& spot) const {
    std::size_t hash = 0;
    for (const std::int32_t part : spot) hash = hash * 1'000'003 + static_cast<std::size_t>(part);
    return hash;
  }
};

template <Arithmetic A>
struct State {
  State(const Binding& binding, A& arithmetic, const Limits& limits, const Mesh* mesh = nullptr)
      : binding(binding),
        arithmetic(arithmetic),
        step_limit(limits.loop_steps),
        memory(binding),
        layouts(mesh ? mesh->layouts : std::vector<Layout>(binding.program.views.size())),
        mesh(mesh),
        at(binding.program.dimensions.size()) {}

  /// Moves to a point, outside any branch or loop.
  void start_at(ir::Index3 start) {
    point = start;
    guard = {};
    rounds = {step_limit};
  }

  [[nodiscard]] const ir::Field& field(ir::FieldId id) const { return binding.program.fields[id]; }
  [[nodiscard]] bool is_fortran() const { return binding.program.language == ir::Language::Fortran; }
  [[nodiscard]] Site site(const SourcePos& pos) const {
    const ir::Language language = binding.program.language;
    return {pos, language == ir::Language::GTScript ? std::optional(point) : std::nullopt, language};
  }

  const Binding& binding;
  A& arithmetic;
  const std::int64_t step_limit;
  Memory<Value<A>> memory;
  Journal<Value<A>> journal;
  ir::Index3 point;
  Value<A> guard;  ///< Stands for the conditions of the branches and loops around the current statement.
  Rounds rounds;
  std::unordered_map<const ir::Stmt*, std::vector<ir::Use>> uses;  ///< Of the loops that were given up.
  std::vector<Layout> layouts;                                     ///< By view.
  std::vector<AliasWatch> watches;

  // For gt4py.next.
  const Mesh* mesh;
  Point at;
  boost::unordered_flat_map<Spot, Value<A>, HashOfSpot> kept;
};

template <Arithmetic A>
Truth truth_of(const State<A>& state, const Value<A>& condition) {
  const IntegerRange range = state.arithmetic.range(condition.number);
  if (range.lo != range.hi) return Truth::Either;
  return range.lo != 0 ? Truth::True : Truth::False;
}

/// Does an operation of the arithmetic, and stops the run at `pos` if it has no result.
template <Arithmetic A, class Operation>
auto checked(const State<A>& state, const SourcePos& pos, const Operation& operation) {
  try {
    return operation();
  } catch (const Fault& fault) {
    stop_at(fault, state.site(pos));
  }
}

/// Stops the run if `value`, or a condition that guards it, is poison.
template <Arithmetic A>
void require_sound(const State<A>& state, const Value<A>& value, Sink sink, const SourcePos& pos) {
  if constexpr (A::kCertain) {
    const Poison& poison = value.poison ? value.poison : state.guard.poison;
    if (poison) stop_unwritten_read(state.binding, poison, sink, state.site(pos));
  }
}

}  // namespace plumbline::interp
