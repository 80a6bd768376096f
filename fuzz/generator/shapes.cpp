#include "fuzz/generator/shapes.h"

#include <fmt/format.h>

#include "fuzz/generator/access.h"
#include "fuzz/generator/expressions.h"
#include "fuzz/generator/physics/physics.h"
#include "fuzz/generator/routines.h"
#include "fuzz/generator/statements.h"

namespace plumbline::fuzz::generator {
namespace {

using ir::Order;

/// Sends the unread temporaries that pass `filter` to an output.
void flush(Draft& draft, const Filter& filter) {
  draft.begin_step(false);
  std::vector<Variable*> spared;
  for (Variable* local : draft.scope.locals) {
    if (local->unread && !(filter(*local) && is_readable(draft, *local)))
      spared.push_back(local), local->unread = false;
  }
  if (Variable* first = pick(draft, [](const Variable& variable) { return variable.unread && !variable.parameter; })) {
    Value value = read(draft, *first);
    if (!is_float(value.type)) value = coefficient(draft, draft.any_float_type()) * value;
    add_output(draft, gather(draft, value, 0, true));
  }
  for (Variable* local : spared) local->unread = true;
}

/// Any statements, where they may fuse with those before them.
void add_stage(Draft& draft) {
  if (draft.wants(Feature::Intervals, 10)) {
    const Order order = any_order(draft);
    next_block(draft, order, any_partial_interval());
  } else if (draft.block().interval != ir::Interval{} || chance(35)) {
    next_block(draft, any_order(draft));
  }
  for (int n = between(1, 2); n > 0; --n) {
    begin_any_step(draft);
    add_statement(draft);
  }
}

/// Temporaries, each read at lopsided offsets by the next.
void add_chain(Draft& draft) {
  in_parallel_block(draft);
  draft.begin_step(true);
  Variable* link = &define(draft, right_hand_side(draft));
  for (int n = std::min(between(1, 3), draft.room() - 1); n > 0; --n) {
    if (chance(25)) next_block(draft, any_order(draft));
    draft.begin_step(n > 1 || chance(50));
    const Value neighbour = read_neighbour(draft, *link);
    const Value pair = blend(draft, neighbour, read(draft, *link));
    link = &define(draft, chance(50) ? pair : blend(draft, coefficient(draft, pair.type) * pair, real(draft, 0)));
  }
}

/// A temporary that the next computation reads on other levels: the two must not fuse blindly.
void add_look_ahead(Draft& draft) {
  next_block(draft, any_order(draft));
  begin_any_step(draft);
  Variable& column = define(draft, right_hand_side(draft));
  const Order order = chance(50) ? draft.block().order : any_order(draft);
  next_block(draft, order, one_of<ir::Interval>({{{false, 1}, {true, -1}}, {{false, 0}, {true, -1}}, {{false, 1}}}));
  const Value neighbour = read_neighbour(draft, column);
  add_output(draft, gather(draft, blend(draft, neighbour, read(draft, column)), draft.scope.locals.size() - 1, true));
}

/// One temporary, filled interval by interval. With the same statement in each, the intervals can merge.
void add_pieces(Draft& draft) {
  const Order order = any_order(draft);
  const ir::Bound low{false, between(1, 2)}, high{true, -between(1, 2)};
  std::vector<ir::Interval> pieces =
      one_of<std::vector<ir::Interval>>({{{{}, low}, {low}}, {{{}, high}, {high}}, {{{}, low}, {low, high}, {high}}});
  if (order == Order::Backward) std::reverse(pieces.begin(), pieces.end());
  const bool same = chance(40), joins = !chance(20);

  next_block(draft, order);
  begin_any_step(draft);
  const bool wide = draft.scope.wide;
  Value value = same ? real(draft, between(1, 2)) : Value{};
  Variable* target = nullptr;
  for (const ir::Interval piece : pieces) {
    next_block(draft, order, piece, joins && target);
    draft.begin_step(wide);
    if (!same) value = right_hand_side(draft);
    if (!target) target = &draft.add_local({"", Kind::Fixed, value.type, value.range});
    target->hidden = true;
    target->range = hull(target->range, value.range);
    claim(draft, *target);
    draft.add_store(target->name, "=", value);
  }
  if (!target->range.sharp()) target->range.noise += target->range.magnitude();
  target->defined = {};
  target->hidden = false;
  target->unread = true;
}

/// A temporary with a data dimension, stored to at run-time indices.
void add_scatter(Draft& draft) {
  in_parallel_block(draft);
  const Type type = draft.any_float_type();
  Variable& vector = draft.add_filled({"", Kind::Mutable, type, invariant_of(type), ir::kIJK, {between(2, 3)}});
  update(draft, vector, draft.scope.locals.size());
}

void add_vector_assignment(Draft& draft) {
  in_parallel_block(draft);
  const int length = between(2, 3);
  const Type type = draft.any_float_type();
  const auto input = [&](std::vector<int> data_dims) {
    return draft.add_parameter({"", Kind::Input, type, kSigned, ir::kIJK, std::move(data_dims)}).name;
  };
  const std::string u = input({length});
  const bool by_matrix = chance(40);
  const std::string text = by_matrix ? fmt::format("{}{} @ {}", input({length, length}), length == 2 ? ".T" : "", u)
                                     : fmt::format("{} * {}", varying_input(draft, false, kSigned).name, u);
  Variable& target = !by_matrix && chance(50)
                         ? draft.add_filled({"", Kind::Mutable, type, invariant_of(type), ir::kIJK, {length}})
                         : draft.add_parameter({"", Kind::Sink, type, kSigned, ir::kIJK, {length}});
  claim(draft, target);
  target.unread = target.kind == Kind::Mutable;
  draft.add_store(target.name, "=", {text});
  draft.statements += length - 1;
}

/// A sum, least or greatest over a data dimension, which some compilers have an operator for.
void add_fold(Draft& draft) {
  in_parallel_block(draft);
  const int length = between(2, 4);
  Variable& series = draft.add_parameter({"", Kind::Input, draft.any_float_type(), kSigned, ir::kIJK, {length}});
  const std::string counter = draft.fresh_name("n");
  const Value element = read_element(draft, series, counter);
  const Value term = chance(50) ? element : real(draft, 0) * element;
  const int kind = draft.allows(Feature::MinMax) ? between(0, 2) : 0;
  Variable& folded = define(draft, kind == 0 ? draft.constant(0, term.type) : plain_input(draft));
  const auto step = [&](const Value& old) {
    return kind == 0 ? old + term : kind == 1 ? minimum(old, term) : maximum(old, term);
  };
  Value value{folded.name, folded.type, folded.range};
  draft.add_line(fmt::format("for {} in range({}):", counter, length));
  draft.add_store("    " + folded.name, "=", step(value));
  for (int round = 0; round < length; ++round) folded.range = hull(folded.range, (value = step(value)).range);
}

void add_shape(Draft& draft) {
  const bool roomy = draft.room() >= 3;
  if (maybe_add_long_recurrence(draft) || maybe_add_process_stage(draft)) return;
  if (draft.allows(Feature::DataDims) && draft.wants(Feature::Fold, 25)) return add_fold(draft);
  if (draft.wants(Feature::Scan, 10)) return in_parallel_block(draft), begin_any_step(draft), add_scan(draft);
  if (roomy && (draft.wants_first(Feature::While, 8) || draft.wants_first(Feature::For, 8))) {
    if (draft.block().interval != ir::Interval{} || chance(25)) next_block(draft, any_order(draft));
    return begin_any_step(draft), add_loop(draft);
  }
  if (draft.wants(Feature::Reduction, 10)) return add_reduction(draft);
  if (roomy && chance(28)) {
    const Order first = chance(50) ? Order::Backward : Order::Forward;
    for (const Order order : {first, Order::Forward, Order::Backward}) {
      if (draft.allows(order == Order::Forward ? Feature::Forward : Feature::Backward)) return add_sweeps(draft, order);
    }
  }
  if (roomy && draft.wants(Feature::Extended, 8)) return add_chain(draft);
  if (roomy && draft.allows(Feature::Intervals) && chance(16)) {
    return draft.allows(Feature::KOffset) && chance(45) ? add_look_ahead(draft) : add_pieces(draft);
  }
  if (roomy && maybe_add_hazard(draft)) return;
  if (roomy && draft.wants_first(Feature::Vector, 6)) return add_vector_assignment(draft);
  if (draft.wants_first(Feature::RuntimeIndexWrite, 5)) return add_scatter(draft);
  add_stage(draft);
}

}  // namespace

void write_program(Draft& draft) {
  draft.open_block(Order::Parallel, {});
  do add_shape(draft);
  while (draft.room() > 1);
  if (draft.block().interval != ir::Interval{} || chance(25)) next_block(draft, Order::Parallel);
  flush(draft, [](const Variable&) { return true; });
}

void write_one_block(Draft& draft) {
  draft.open_block(any_order(draft), {});
  do {
    draft.begin_step(false);
    if (maybe_add_long_recurrence_here(draft) || maybe_add_process(draft, 15)) continue;
    const bool loops =
        draft.room() >= 3 && (draft.wants_first(Feature::While, 8) || draft.wants_first(Feature::For, 8));
    loops ? add_loop(draft) : add_statement(draft);
  } while (draft.room() > 1);
  flush(draft, [](const Variable&) { return true; });
}

void next_block(Draft& draft, Order order, ir::Interval interval, bool joins, Variable* pending) {
  flush(draft,
        [&](const Variable& local) { return &local != pending && local.axes.k && local.defined != ir::Interval{}; });
  draft.open_block(order, interval, joins);
}

void in_parallel_block(Draft& draft) {
  const DraftBlock& block = draft.block();
  if (block.order != Order::Parallel || block.interval != ir::Interval{} || chance(30))
    next_block(draft, Order::Parallel);
  draft.begin_step(false);
}

Order any_order(Draft& draft) {
  if (draft.wants(Feature::Forward, 15)) return Order::Forward;
  return draft.wants(Feature::Backward, 15) ? Order::Backward : Order::Parallel;
}

void begin_any_step(Draft& draft) { draft.begin_step(draft.allows(Feature::Extended) && chance(35)); }

ir::Interval any_partial_interval() {
  return one_of<ir::Interval>({{{false, 1}, {true, 0}},
                               {{false, 0}, {true, -1}},
                               {{false, 1}, {true, -1}},
                               {{false, 2}, {true, -1}},
                               {{false, 0}, {false, 1}},
                               {{true, -1}, {true, 0}},
                               {{false, 1}, {false, 3}},
                               {{true, -3}, {true, -1}}});
}

}  // namespace plumbline::fuzz::generator
