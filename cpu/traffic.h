// How a routine's data should move between memory and the caches.
#pragma once

#include <set>
#include <span>

#include "codegen/emit/routine.h"

namespace plumbline::cpu {

/// The arrays that the routine overwrites without reading. Their stores may go round the caches, which saves reading
/// each line from memory first.
[[nodiscard]] std::set<ir::FieldId> overwritten_fields(const codegen::Plan& plan, const codegen::Routine& routine);

/// For each of some stages that take turns row by row, the elements whose later rows it asks for ahead of time. Each
/// array's newest row is asked for once, and the asking is spread over the stages so that memory is never idle.
[[nodiscard]] std::vector<std::vector<ir::Access>> prefetches_of(const codegen::Plan& plan,
                                                                 std::span<const codegen::Stage> stages,
                                                                 ir::Order order,
                                                                 const std::set<ir::FieldId>& streamed);

/// What a routine asks of the caches, whatever the domain.
class Footprint {
 public:
  Footprint(const codegen::Plan& plan, const codegen::Routine& routine);

  /// The columns that a thread takes at a time: enough rows that few are computed twice, and few enough that what is
  /// used again is still in the cache.
  [[nodiscard]] codegen::Shape tile_for(const codegen::Invocation& invocation, int threads) const;

  /// Whether the arrays are too large for anyone to find them in the caches afterwards.
  [[nodiscard]] bool outgrows_caches(const codegen::Invocation& invocation) const;

 private:
  bool touches_other_rows_;
  std::int64_t recomputed_rows_;
  std::int64_t bytes_of_point_ = 0;                      ///< In the arrays that span the domain.
  std::int64_t kept_of_column_ = 0, kept_of_level_ = 0;  ///< Bytes that a tile comes back to, for each column.
};

}  // namespace plumbline::cpu
