// The meaning of what only a Fortran routine does: one `perform` for each node.
// Where numbers are sets, a run may go down a branch that has no meaning. What would stop it there is passed over.
#pragma once

#include "interp/expressions.h"

namespace plumbline::interp {

template <Arithmetic A>
void execute(State<A>& state, const ir::Body& body);

template <Arithmetic A>
std::int64_t evaluate_bound(State<A>& state, const ir::Expr& bound) {
  typename A::Number ignored{};
  const IntegerRange range = evaluate_index(state, bound, ignored);
  if (range.lo != range.hi) throw ShapeInDoubt{};
  return range.lo;
}

/// A missing upper bound is the lower one.
template <Arithmetic A>
std::vector<IntegerRange> evaluate_ranges(State<A>& state, const std::vector<ir::Range>& ranges) {
  std::vector<IntegerRange> bounds;
  for (const ir::Range& range : ranges) {
    const std::int64_t lower = evaluate_bound(state, *range.lower);
    bounds.push_back({lower, range.upper ? evaluate_bound(state, *range.upper) : lower});
  }
  return bounds;
}

/// The call has been fitted to the bounds, by `declare_arrays`.
template <Arithmetic A>
void perform(State<A>& state, const ir::Adopt& adopt, const ir::Stmt&) {
  state.layouts[adopt.view] =
      layout_of(state.binding.call.arguments[adopt.field].array, evaluate_ranges(state, adopt.ranges));
}

template <Arithmetic A>
void perform(State<A>& state, const ir::Allocate& allocate, const ir::Stmt& stmt) {
  if (allocate.view == 0) return state.memory.forget({allocate.field});
  if (allocate.outlives_block && state.journal.in_doubt()) throw ShapeInDoubt{};
  const Layout& layout = state.layouts[allocate.view] = dense_layout(evaluate_ranges(state, allocate.ranges), stmt.pos);
  state.memory.allocate(allocate.field, layout.size);
}

template <Arithmetic A>
void perform(State<A>& state, const ir::Release& release, const ir::Stmt&) {
  if (state.journal.in_doubt()) throw ShapeInDoubt{};
  state.layouts[release.view].exists = false;
}

/// The subscripts of a section without elements need not be in range.
template <Arithmetic A>
void perform(State<A>& state, const ir::Section& section, const ir::Stmt& stmt) {
  const Layout& parent = state.layouts[section.parent];
  const ir::ArrayView& name = state.binding.program.views[section.parent];
  Layout& layout = state.layouts[section.view];
  layout.dimensions.clear();
  layout.exists = parent.exists, layout.first = parent.first, layout.within = parent.within, layout.size = 1;
  layout.whole = parent.whole ? parent.whole : &parent;
  layout.shifts = parent.shifts, layout.may_stray = parent.may_stray;
  if (A::kCertain && !parent.exists) stop_not_allocated(name, state.site(stmt.pos));
  std::optional<std::pair<std::size_t, std::int64_t>> stray;
  for (std::size_t n = 0; layout.exists && n < section.subscripts.size(); ++n) {
    const ir::Section::Subscript& subscript = section.subscripts[n];
    const Layout::Dimension along = parent.dimensions[n];
    typename A::Number ignored{};
    const IntegerRange firsts = evaluate_index(state, *subscript.first, ignored);
    if (firsts.lo != firsts.hi) {
      if (subscript.last) throw ShapeInDoubt{};
      layout.add_doubt(along, firsts);
      continue;
    }
    const std::int64_t first = firsts.lo;
    const std::int64_t step = subscript.last ? evaluate_bound(state, *subscript.step) : 1;
    if (step == 0 && A::kCertain) stop_zero_step(state.site(stmt.pos));
    if (step == 0) throw ShapeInDoubt{};
    const std::int64_t last = subscript.last ? evaluate_bound(state, *subscript.last) : first;
    const std::int64_t extent = std::max<std::int64_t>(0, (last - first + step) / step);
    for (const std::int64_t end : {first + (extent - 1) * step, first}) {
      if (!along.holds(end)) stray = {n, end};
    }
    layout.first += (first - along.lower) * along.stride, layout.size *= std::min(extent, along.extent + 1);
    if (!subscript.last) continue;
    const std::int64_t lower = evaluate_bound(state, *section.lower_bounds[layout.dimensions.size()]);
    layout.dimensions.push_back({lower, extent, step * along.stride});
  }
  if (!stray || layout.size == 0) return;
  if (A::kCertain) stop_subscript_out_of_range(name, parent, stray->first, stray->second, state.site(stmt.pos));
  layout.exists = false;
}

template <Arithmetic A>
void perform(State<A>& state, const ir::Sequence& sequence, const ir::Stmt& stmt) {
  const Layout& parent = state.layouts[sequence.parent];
  const ir::ArrayView& name = state.binding.program.views[sequence.parent];
  if (A::kCertain && !parent.exists) stop_not_allocated(name, state.site(stmt.pos));
  if (parent.exists && !parent.shifts.empty()) throw ShapeInDoubt{};
  Layout& layout = state.layouts[sequence.view] = dense_layout(evaluate_ranges(state, sequence.ranges), stmt.pos);
  layout.exists = parent.exists, layout.within = &parent, layout.whole = parent.whole ? parent.whole : &parent;
  std::int64_t stride = 1;
  for (std::size_t n = 0; layout.exists && n < sequence.start.size(); stride *= parent.dimensions[n++].extent) {
    const std::int64_t subscript = evaluate_bound(state, *sequence.start[n]);
    layout.exists = parent.dimensions[n].holds(subscript);
    if (A::kCertain && !layout.exists) stop_subscript_out_of_range(name, parent, n, subscript, state.site(stmt.pos));
    if (layout.exists) layout.first += (subscript - parent.dimensions[n].lower) * stride;
  }
  if (sequence.ranges.back().upper || layout.size == 0) return;
  layout.dimensions.back().extent = (parent.size - layout.first + layout.size - 1) / layout.size;
  layout.size *= layout.dimensions.back().extent;
}

/// It keeps its bits, as it does under most compilers, but they have no meaning.
template <Arithmetic A>
void undefine(State<A>& state, const Place& place, const ir::Expr& read, const ir::Stmt& stmt) {
  if (!state.memory.find(place) && !state.memory.is_given(place.field)) return;
  if constexpr (A::kCertain) {
    Value<A> value = load(state, place);
    value.poison = {&read, Poison::kNoSubscript};
    state.memory.write(place) = value;
  } else {
    store(state, place, {state.arithmetic.anything(state.field(place.field).type, Cause::Unwritten)}, stmt);
  }
}

template <Arithmetic A>
void perform(State<A>& state, const ir::Undefine& node, const ir::Stmt& stmt) {
  const ir::Access& access = std::get<ir::Read>(node.read->node).access;
  std::vector<std::int64_t> components{0};
  if (access.view != 0) {
    Subscripts subscripts;
    subscripts.fill(range_of(Type::Int64));
    typename A::Number ignored{};
    if (!access.indices.empty()) locate_element(state, access, subscripts, ignored, stmt.pos);
    components = state.layouts[access.view].components_in(subscripts);
  }
  for (const std::int64_t component : components) undefine(state, {access.field, {}, component}, *node.read, stmt);
}

/// The terms come in the order of the counter, and the arithmetic allows for the others.
template <Arithmetic A>
void perform(State<A>& state, const ir::Fold& fold, const ir::Stmt& stmt) {
  A& arithmetic = state.arithmetic;
  const Type type = fold.term->type;
  typename A::Total total{arithmetic.number({}, type)};
  decltype(Value<A>::poison) poison{};
  for (std::int64_t n = 1, count = evaluate_bound(state, *fold.count); n <= count; ++n) {
    store(state, {fold.counter}, {arithmetic.number({.integer = n}, Type::Int32)}, stmt);
    execute(state, fold.body);
    const Value<A> term = evaluate(state, *fold.term);
    if (!poison) poison = term.poison;
    if (!poison) checked(state, stmt.pos, [&] { arithmetic.accumulate(total, ir::BinaryOp::Add, type, term.number); });
  }
  store(state, {fold.target}, {arithmetic.result(total, ir::BinaryOp::Add, type), poison}, stmt);
}

template <Arithmetic A>
void perform(State<A>& state, const ir::Require& require, const ir::Stmt& stmt) {
  if constexpr (A::kCertain) {
    const Value<A> condition = evaluate(state, *require.condition);
    if (!condition.poison && truth_of(state, condition) == Truth::True) return;
    require_sound(state, condition, Sink::Stop, stmt.pos);
    std::string message = require.message;
    for (const ir::ExprRef& shown : require.shown)
      message.replace(message.find("{}"), 2, std::to_string(evaluate_bound(state, *shown)));
    stop_at({message, require.help, require.rule}, state.site(stmt.pos));
  }
}

template <Arithmetic A>
void perform(State<A>& state, const ir::Unaliased& rule, const ir::Stmt& stmt) {
  state.watches.emplace_back(state.binding.program, rule, stmt.pos);
  execute(state, rule.body);
  state.watches.pop_back();
}

template <Arithmetic A>
void perform(State<A>&, const ir::Store&, const ir::Stmt&) {
  throw std::logic_error("a store of gt4py.next runs on whole columns");
}

template <Arithmetic A>
[[gnu::noinline]] void perform(State<A>& state, const ir::Action& action, const ir::Stmt& stmt) {
  std::visit([&](const auto& node) { perform(state, node, stmt); }, action.node);
}

}  // namespace plumbline::interp
