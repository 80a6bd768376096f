// Decides whether some kernels can run as one, tile by tile, with no tile waiting for another.
#pragma once

#include <unordered_map>

#include "codegen/passes/passes.h"
#include "codegen/touch.h"

namespace plumbline::codegen {

/// How the kernels from `first` up to, but not including, `last` run as one.
struct Tiling {
  std::size_t first = 0, last = 0;
  std::vector<ir::Extent> reaches;                    ///< By stage, in order.
  std::unordered_map<ir::FieldId, ir::Extent> boxes;  ///< The temporaries that no other kernel touches.
};

/// A tile recomputes the rim that it needs of its private temporaries. Any other field that the kernels write, they
/// must touch within the tile alone, since its neighbours are writing theirs at the same time.
class TilingAnalysis {
 public:
  /// `plan` must outlive it, and keep its kernels in their places.
  TilingAnalysis(const Plan& plan, Limits limits);

  [[nodiscard]] std::optional<Tiling> tile(std::size_t first, std::size_t last) const;

 private:
  using Needs = std::unordered_map<ir::FieldId, ir::Extent>;
  using StageTouches = std::vector<Touch>;

  struct SweepTouches {
    std::vector<StageTouches> stages;
    std::vector<ir::FieldId> carried;  ///< What may flow from a later stage to an earlier one, at the next level.
  };
  struct Lifetime {
    std::size_t first = 0, last = 0;
  };

  [[nodiscard]] SweepTouches summarise(const Sweep& sweep) const;
  [[nodiscard]] std::optional<std::vector<ir::Extent>> reaches_of(const SweepTouches& sweep, Needs& needs) const;
  [[nodiscard]] bool place_fields(Tiling& tiling, const Needs& needs) const;
  [[nodiscard]] bool fits(ir::Extent halo) const;

  const Plan& plan_;
  Limits limits_;
  std::vector<std::vector<SweepTouches>> kernels_;
  std::unordered_map<ir::FieldId, Lifetime> lifetimes_;
};

/// The one kernel that `tiling` describes. Its private temporaries are placed in `plan`.
[[nodiscard]] Kernel apply(Plan& plan, const Tiling& tiling);

}  // namespace plumbline::codegen
