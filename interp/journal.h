#pragma once

#include <unordered_map>
#include <utility>
#include <vector>

#include "data/type.h"

namespace plumbline::interp {

/// Lets both sides of a doubtful condition run from the same state, and joins what they leave.
template <class Cell>
class Journal {
 public:
  [[nodiscard]] bool in_doubt() const { return depth_ > 0; }

  /// To be called, while in doubt, before `cell` is overwritten. `before` is its value.
  void note(Cell& cell, const Cell& before, Type type) {
    std::size_t& latest = latest_[&cell];
    if (latest > start_) return;
    entries_.push_back({&cell, before, before, type, latest});
    latest = entries_.size();
  }

  /// `join(cell, other, type)` widens `cell` to hold `other`.
  template <class First, class Second, class Join>
  void either(const First& first, const Second& second, const Join& join) {
    const std::size_t outer = std::exchange(start_, entries_.size());
    ++depth_;
    first();
    for (std::size_t n = start_; n < entries_.size(); ++n) {
      entries_[n].after_first = std::exchange(*entries_[n].cell, entries_[n].before);
    }
    second();
    --depth_;

    // To an enclosing doubt, these are writes like any other.
    std::size_t kept = start_;
    for (std::size_t n = start_; n < entries_.size(); ++n) {
      const Entry entry = entries_[n];
      join(*entry.cell, entry.after_first, entry.type);
      const bool is_kept = in_doubt() && entry.earlier <= outer;
      if (is_kept) entries_[kept++] = {entry.cell, entry.before, entry.before, entry.type, entry.earlier};
      if (const std::size_t latest = is_kept ? kept : entry.earlier) {
        latest_[entry.cell] = latest;
      } else {
        latest_.erase(entry.cell);
      }
    }
    entries_.resize(kept);
    start_ = outer;
  }

 private:
  struct Entry {
    Cell* cell;
    Cell before, after_first;
    Type type;
    std::size_t earlier;  ///< What `latest_` had for the cell before.
  };

  std::vector<Entry> entries_;
  std::unordered_map<const Cell*, std::size_t> latest_;  ///< The number, from 1, of each cell's last entry.
  std::size_t start_ = 0;                                ///< Where the entries of the innermost doubt begin.
  int depth_ = 0;
};

}  // namespace plumbline::interp
