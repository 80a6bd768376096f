// Where each statement runs, and what a box of columns depends on.
#pragma once

#include "interp/mesh.h"
#include "interp/oracle.h"

namespace plumbline::interp {

/// A top-level statement.
struct Step {
  /// A read or write of a field that some statement writes.
  struct Touch {
    ir::FieldId field;
    bool writes;
    ir::Offset offset;
    Box region;
  };

  const ir::Stmt* stmt;
  Box range;           ///< The domain, widened by the statement's extent.
  bool spans_columns;  ///< It reduces over I or J.
  std::vector<Touch> touches;
};

/// A block, on this call's levels.
struct Stage {
  ir::Order order;
  Levels levels;
  std::size_t first_step, end_step;
};

/// All that is needed to compute some columns.
struct Cone {
  /// The columns on which each step runs: on its sweep's last level, on the one before, and so on while they grow.
  std::vector<std::vector<Box>> steps;
  std::vector<Box> fields;  ///< The columns in which each written field is touched.

  [[nodiscard]] Box columns_of(std::size_t step, std::size_t levels_to_come) const {
    return steps[step][std::min(levels_to_come, steps[step].size() - 1)];
  }
};

class Plan : public Binding {
 public:
  Plan(const ir::Program& program, const ir::Call& call);

  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  std::optional<Mesh> mesh;  ///< For gt4py.next, which has no steps and no cones.
  std::vector<Step> steps;
  std::vector<Stage> stages;

  /// Every step runs on `box` widened by its extent, and further wherever a later one reads its results.
  /// Unless `box` is the domain, reductions that span columns count as known.
  [[nodiscard]] Cone cone_of(Box box) const;
  /// Only what the reduction `step` needs for its terms in `box`. Earlier ones that span columns count as known.
  [[nodiscard]] Cone cone_of_terms(std::size_t step, Box box) const;

  /// Cuts those columns into pieces whose fields have about `cells` elements in all.
  [[nodiscard]] Boxes tiles(const Columns& wanted, std::int64_t cells) const;
  /// Such pieces of the domain that, taken in turn, give its columns in I, J order.
  [[nodiscard]] Boxes rows(std::int64_t cells) const;

 private:
  [[nodiscard]] Cone close(std::vector<Box> columns, std::size_t first_unknown) const;
  [[nodiscard]] std::int64_t columns_within(std::int64_t cells) const;
};

}  // namespace plumbline::interp
