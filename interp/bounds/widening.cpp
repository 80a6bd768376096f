#include "interp/bounds/widening.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace plumbline::interp {
namespace {

/// Past this, a value keeps its source's link, so that memory stays bounded.
constexpr std::size_t kMostEntries = 1 << 22;
/// What counts as no width: half a rounding in float64.
constexpr double kNoWidth = 0x1p-54;

}  // namespace

std::uint32_t WideningLog::record(const ir::Stmt& stmt, std::uint32_t source, double width) {
  if (width == 0) return 0;
  if (entries_.size() == kMostEntries) return source;
  entries_.push_back({&stmt, source, static_cast<float>(width)});
  return static_cast<std::uint32_t>(entries_.size());
}

std::optional<ir::SourcePos> WideningLog::culprit(std::uint32_t link) const {
  if (link == 0) return std::nullopt;
  std::unordered_map<const ir::Stmt*, double> gains;
  const ir::Stmt* worst = entries_[link - 1].stmt;
  // Width that a later statement takes away again, as by adding a larger number, does not count.
  for (double after = entries_[link - 1].width; link != 0; link = entries_[link - 1].source) {
    const Entry& entry = entries_[link - 1];
    const double before = std::min(after, entry.source == 0 ? kNoWidth : entries_[entry.source - 1].width);
    const double gain = gains[entry.stmt] += std::log(after / before);
    if (gain > gains[worst]) worst = entry.stmt;
    after = before;
  }
  return worst->pos;
}

}  // namespace plumbline::interp
