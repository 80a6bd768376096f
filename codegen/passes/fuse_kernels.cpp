#include "codegen/passes/tiling.h"

namespace plumbline::codegen {
namespace {

// Both bound the search, so that its time grows with the program and no faster.
constexpr std::size_t kLongestRun = 256;
constexpr std::size_t kLongestPart = 32;

/// A run may fuse though its first half does not, as that half's temporaries are not yet private. So go from long to
/// short.
std::optional<Tiling> longest_tiling(const TilingAnalysis& analysis, std::size_t first, std::size_t end) {
  for (std::size_t last = end; last > first + 1; last = std::min(last - 1, first + kLongestPart)) {
    if (std::optional<Tiling> tiling = analysis.tile(first, last)) return tiling;
  }
  return std::nullopt;
}

}  // namespace

bool fuse_kernels(Plan& plan, Limits limits, bool also_levels) {
  const TilingAnalysis analysis(plan, limits);
  const auto may_fuse = [&](std::size_t k) {
    const Schedule schedule = plan.kernels[k].schedule;
    return schedule == Schedule::Tiles || (also_levels && schedule == Schedule::Levels);
  };

  std::vector<Kernel> fused;
  for (std::size_t first = 0; first < plan.kernels.size();) {
    std::size_t end = first;
    while (end < std::min(plan.kernels.size(), first + kLongestRun) && may_fuse(end)) ++end;
    const std::optional<Tiling> tiling = longest_tiling(analysis, first, end);
    fused.push_back(tiling ? apply(plan, *tiling) : plan.kernels[first]);
    first = tiling ? tiling->last : first + 1;
  }

  const bool changed = fused.size() < plan.kernels.size();
  plan.kernels = std::move(fused);
  return changed;
}

}  // namespace plumbline::codegen
