// Each pass rewrites a plan in place and says whether it changed anything. None reorders or alters floating-point
// operations, so all are valid under every policy.
#pragma once

#include "codegen/plan.h"

namespace plumbline::codegen {

/// What one kernel may need, on the machine at hand.
struct Limits {
  int halo_span = 0;  ///< The rows or columns that a tile computes beyond its own, both sides together.
  int arguments = 0;
};

/// Drops the statements on which no parameter depends.
bool remove_dead_code(Plan& plan);

/// Computes once a column what is slow and the same on every level, such as a quotient of metric terms.
bool hoist_from_levels(Plan& plan);

/// Computes a cheap temporary where it is read, at whatever offset, in place of storing it.
bool inline_temporaries(Plan& plan);

/// Turns kernels that run a level at a time into ones that run whole columns, where tiles need nothing from each other.
bool walk_columns(Plan& plan, Limits limits);

/// Joins consecutive kernels. What a later stage reads at an offset, each tile computes for itself, in a private copy.
/// Kernels that run by levels take part only if `also_levels`.
bool fuse_kernels(Plan& plan, Limits limits, bool also_levels);

/// Joins consecutive loops over K, where some direction keeps every dependence.
bool fuse_sweeps(Plan& plan);

/// Joins consecutive stages that run on the same points, where neither reads a neighbour that the other writes.
bool fuse_stages(Plan& plan);

/// Follows integer constants through a stage, and unrolls the short loops whose rounds are then known.
bool unroll_loops(Plan& plan);

/// Keeps an output that a sweep reads back, or writes in branches, in a temporary. The output itself is then only
/// stored, once at each point.
bool buffer_outputs(Plan& plan);

/// Makes a variable of each temporary whose values never leave their point and stage.
bool demote_to_registers(Plan& plan);

/// Keeps only the last few levels of a private temporary that one sweep writes and reads behind itself.
bool roll_buffers(Plan& plan);

/// Turns branches into masks, so that neighbouring points can run in the lanes of a vector. Afterwards loops stand only
/// in a stage or in other loops, and a loop's body does nothing at a point where its condition is false.
/// A loop with run-time levels is left as it is, under an `if`: a backend has better ways to search a column.
bool predicate_branches(Plan& plan);

}  // namespace plumbline::codegen
