// Scans and `for` loops as simpler statements. Each external backend that lacks one of the two gets it from here, as
// plain GTScript or in `program.json`. What these give does the same operations in the same order.
#pragma once

#include "ir/program.h"

namespace plumbline::backend {

/// Adds a field that is named after another.
ir::FieldId add_field(ir::Program& program, ir::FieldId after, std::string_view suffix, Type type,
                      ir::Role role = ir::Role::Temporary);

/// `body` with each `for` loop as a `while` loop. It adds the temporaries that those need.
[[nodiscard]] ir::Body with_while_loops(const ir::Body& body, ir::Program& program);

inline constexpr std::int64_t kMostUnrolledRounds = 256;

/// The rounds of `loop` in a row, with the counter's value in place of its reads. Nothing unless its bounds, and those
/// of the loops in it, are constants that give at most `kMostUnrolledRounds` each.
[[nodiscard]] std::optional<ir::Body> unrolled(const ir::For& loop, const ir::Program& program);

/// A scan as statements at a point.
struct ScanSteps {
  ir::Body start;  ///< Before the first level.
  ir::Body level;  ///< On each level. It leaves the results in fields of their own, and in the targets.
  std::vector<std::pair<ir::FieldId, ir::FieldId>> carries;  ///< Each with the field of its result.

  /// Between two levels: the results, found `k_offset` away, become the carries.
  [[nodiscard]] ir::Body carry_over(const ir::Program& program, int k_offset) const;
};

/// It adds the fields of the results, which get `role`.
[[nodiscard]] ScanSteps steps_of(const ir::Scan& scan, ir::Program& program, ir::Role role);

}  // namespace plumbline::backend
