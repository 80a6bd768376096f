#include "verify/judge/sample.h"

#include <algorithm>
#include <random>
#include <set>

#include "interp/reach.h"
#include "ir/walk.h"

namespace plumbline::verify {
namespace {

constexpr ir::Axis::Kind kHorizontal = ir::Axis::Kind::Horizontal;
/// Neighbours share most of what they depend on. Odd sizes make patches straddle the edges of a backend's tiles.
constexpr std::int64_t kPatchWidth = 5, kPatchHeight = 3;
/// A smaller sample is of single columns.
constexpr std::int64_t kLeastInPatches = 240;

bool writes_only_columns(const ir::Program& program, const ir::Call& call) {
  if (program.script) return true;
  const std::vector<bool> written = ir::written_fields(program);
  const std::size_t axes = ir::grid_of(call).axes_of(kHorizontal).size();
  for (ir::FieldId id = 0; id < written.size(); ++id) {
    if (!written[id] || !ir::is_parameter(program.fields[id].role)) continue;
    if (ir::grid_of(program, call, id).axes_of(kHorizontal).size() < axes) return false;
  }
  return true;
}

/// It sees the columns as a table, with a row for each point of the first axis.
class Sampler {
 public:
  Sampler(const ir::Grid& domain, std::int64_t count, std::uint64_t seed)
      : rows_(domain.axes.front().points),
        row_length_(domain.axes.front().column_stride),
        width_(count < kLeastInPatches ? 1 : kPatchWidth),
        height_(count < kLeastInPatches ? 1 : kPatchHeight),
        across_((rows_ + width_ - 1) / width_),
        down_((row_length_ + height_ - 1) / height_),
        left_(count),
        random_(seed),
        columns_(rows_ * row_length_) {}

  interp::Columns run() {
    const std::int64_t half = left_ / 2;
    for (const int corner : {0, 3, 1, 2}) take(corner % 2 * (across_ - 1), corner / 2 * (down_ - 1));
    const std::int64_t rim =
        across_ * down_ - std::max<std::int64_t>(across_ - 2, 0) * std::max<std::int64_t>(down_ - 2, 0);
    for (int side = 0; left_ > half && std::ssize(taken_) < rim; side = (side + 1) % 4) {
      side < 2 ? take(side * (across_ - 1), any_of(down_)) : take(any_of(across_), (side - 2) * (down_ - 1));
    }
    while (left_ > 0) {
      const std::int64_t x = any_of(across_);
      take(x, any_of(down_));
    }
    return columns_;
  }

 private:
  std::int64_t any_of(std::int64_t count) { return static_cast<std::int64_t>(random_() % count); }

  /// The last patch is cut to the columns that are left.
  void take(std::int64_t x, std::int64_t y) {
    if (!taken_.emplace(x, y).second) return;
    for (std::int64_t row = x * width_; row < std::min(rows_, (x + 1) * width_); ++row) {
      const std::int64_t length = std::min({height_, row_length_ - y * height_, left_});
      std::fill_n(columns_.begin() + row * row_length_ + y * height_, length, true);
      left_ -= length;
    }
  }

  std::int64_t rows_, row_length_, width_, height_, across_, down_, left_;
  std::mt19937_64 random_;
  std::set<std::pair<std::int64_t, std::int64_t>> taken_;
  interp::Columns columns_;
};

}  // namespace

interp::Columns sample_columns(const ir::Program& program, const ir::Call& call, std::int64_t count,
                               std::uint64_t seed) {
  const ir::Grid domain = ir::grid_of(call);
  if (count >= domain.count(kHorizontal) || !writes_only_columns(program, call)) return {};
  return Sampler(domain, count, seed).run();
}

std::vector<bool> elements_to_judge(const ir::Program& program, const ir::Call& call, ir::FieldId id,
                                    const interp::Columns& sample) {
  if (sample.empty() || !ir::written_fields(program)[id]) return {};
  std::vector<bool> judged = interp::writable_elements(program, call, id);
  judged.flip();
  const ir::Grid grid = ir::grid_of(program, call, id);
  for (std::int64_t column = 0; column < std::min(std::ssize(sample), grid.count(kHorizontal)); ++column) {
    if (sample[column]) std::fill_n(judged.begin() + grid.start_of_column(column), grid.column_length(), true);
  }
  return judged;
}

}  // namespace plumbline::verify
