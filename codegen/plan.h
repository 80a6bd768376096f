// A program as loop nests: what the passes rewrite and the backends emit.
#pragma once

#include <functional>

#include "ir/extents.h"

namespace plumbline::codegen {

/// Statements that each point of one level runs alone. They are assignments, `if`, `while` and regions.
struct Stage {
  ir::Interval interval;
  ir::Extent range;  ///< It never runs outside the domain widened by this.
  ir::Extent reach;  ///< For one tile, it runs on that tile widened by this.
  ir::Body body;
  int lead = 0;  ///< In a sweep by rows, it runs this many rows ahead.
};

/// One loop over K. At each level, the stages whose interval holds it run in turn.
/// The levels of a parallel sweep are independent of each other.
struct Sweep {
  ir::Order order = ir::Order::Parallel;
  std::vector<Stage> stages;
  bool by_rows = false;  ///< At each level the stages take turns row by row, in place of each doing all its rows.
};

enum class Schedule : std::uint8_t {
  Tiles,      ///< Each tile of columns runs all the sweeps, independently of other tiles.
  Levels,     ///< One sweep, in which a stage finishes a whole level before the next starts.
  CollapseI,  ///< Reduces a field along I. Its one stage holds the statements of a `Collapse`.
  CollapseJ,
};

constexpr bool collapses(Schedule schedule) { return schedule >= Schedule::CollapseI; }

/// Work that ends before the next kernel starts.
struct Kernel {
  Schedule schedule = Schedule::Tiles;
  std::vector<Sweep> sweeps;
};

enum class Storage : std::uint8_t {
  Global,    ///< One array for the whole grid.
  Tile,      ///< Each tile has its own copy, of every level.
  Rolling,   ///< Each tile has its own copy, of the last few levels.
  Register,  ///< A variable, which lives for one point of one stage.
};

struct Placement {
  Storage storage = Storage::Global;
  ir::Extent box;        ///< A temporary covers the domain, or its tile, widened by this.
  int depth = 0;         ///< The levels that a rolling buffer keeps: a power of two.
  int rows = 0;          ///< If not 0, it keeps only this many rows of one level: a power of two.
  int spare_levels = 0;  ///< Below and above all levels, for reads whose value is not used. Nothing writes them.
};

struct Plan {
  ir::Program program;                ///< Its fields alone, and those that the passes added.
  std::vector<Placement> placements;  ///< By field.
  std::vector<Kernel> kernels;
  std::int64_t least_levels = 1;  ///< No call has fewer.
};

/// Adds a temporary whose name starts with `stem`.
ir::FieldId add_temporary(Plan& plan, const std::string& stem, Type type, ir::Axes axes, Placement placement);

/// The current point of `field`.
[[nodiscard]] ir::ExprRef read(const Plan& plan, ir::FieldId field);
[[nodiscard]] ir::StmtRef assign(const Plan& plan, ir::FieldId field, ir::ExprRef value);

void for_each_stage(const Kernel& kernel, const std::function<void(const Stage&)>& visit);

/// Visits the stages whose statements a pass may rewrite freely: all but those of collapsing kernels.
void for_each_pointwise_stage(Plan& plan, const std::function<void(Stage&)>& visit);

/// And the sweeps and kernels that are then left without any.
void remove_empty_stages(Plan& plan);

/// The plan as text, for people to read.
[[nodiscard]] std::string print(const Plan& plan);

}  // namespace plumbline::codegen
