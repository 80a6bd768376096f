#include "interp/arithmetics/affine/widening.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace plumbline::interp {
namespace {

/// Past this, a value keeps its source's link, so that memory stays bounded.
constexpr std::size_t kMostEntries = 1 << 22;

/// What one statement did to the width, in bits: in all its turns, and in the worst.
struct Gain {
  double total = 0, most = -1;
  Cause cause = Cause::Rounding;
};

}  // namespace

std::uint32_t WideningLog::record(const ir::Stmt& stmt, std::uint32_t source, double width, Cause cause) {
  if (width == 0) return 0;
  if (entries_.size() == kMostEntries) return source;
  entries_.push_back({&stmt, source, static_cast<float>(width), cause});
  return static_cast<std::uint32_t>(entries_.size());
}

std::optional<Widening> WideningLog::culprit(std::uint32_t link) const {
  if (link == 0) return std::nullopt;
  std::unordered_map<const ir::Stmt*, Gain> gains;
  const ir::Stmt* worst = entries_[link - 1].stmt;
  // Width that a later statement takes away again, as by adding a larger number, does not count.
  for (double after = entries_[link - 1].width; link != 0; link = entries_[link - 1].source) {
    const Entry& entry = entries_[link - 1];
    const double before = std::min(after, entry.source == 0 ? kNoWidth : entries_[entry.source - 1].width);
    const double bits = std::log2(after / before);
    Gain& gain = gains[entry.stmt];
    gain.total += bits;
    if (bits > gain.most) gain.most = bits, gain.cause = entry.cause;
    if (gain.total > gains[worst].total) worst = entry.stmt;
    after = before;
  }
  return Widening{worst->pos, gains[worst].cause};
}

}  // namespace plumbline::interp
