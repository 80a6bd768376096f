// The shapes that optimisers look for, each planted as one or more computations.
#pragma once

#include "fuzz/generator/draft.h"

namespace plumbline::fuzz::generator {

/// Writes shapes until the budget is spent, and sends all that is still unread to outputs.
void write_program(Draft& draft);

/// The same with statements in a single block.
void write_one_block(Draft& draft);

/// A recurrence along the column, maybe with a second one back.
void add_sweeps(Draft& draft, ir::Order order);
void add_reduction(Draft& draft);
/// Now and then, a value that is overwritten while the old one is still needed. Says whether it added one.
bool maybe_add_hazard(Draft& draft);

/// Ends the current block, and starts another. `pending` is a temporary that the next one goes on to fill.
void next_block(Draft& draft, ir::Order order, ir::Interval interval = {}, bool joins = false,
                Variable* pending = nullptr);
/// Goes on in the current block if it is PARALLEL and covers the column, or else, and now and then, in a new one.
void in_parallel_block(Draft& draft);
/// Starts a step that is wide or not, at random.
void begin_any_step(Draft& draft);
[[nodiscard]] ir::Order any_order(Draft& draft);
[[nodiscard]] ir::Interval any_partial_interval();

}  // namespace plumbline::fuzz::generator
