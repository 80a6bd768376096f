#pragma once

#include <algorithm>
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
    if (!is_noted(&cell, start_, entries_.size())) entries_.push_back({&cell, before, before, type});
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
      if (in_doubt() && !is_noted(entry.cell, outer, start_)) {
        entries_[kept++] = {entry.cell, entry.before, entry.before, entry.type};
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
  };

  bool is_noted(const Cell* cell, std::size_t from, std::size_t to) const {
    return std::any_of(entries_.begin() + from, entries_.begin() + to, [&](const Entry& e) { return e.cell == cell; });
  }

  std::vector<Entry> entries_;
  std::size_t start_ = 0;  ///< Where the entries of the innermost doubt begin.
  int depth_ = 0;
};

}  // namespace plumbline::interp
