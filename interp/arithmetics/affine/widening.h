#pragma once

#include <optional>
#include <vector>

#include "interp/oracle.h"

namespace plumbline::interp {

/// For each stored value that has width, the statement that stored it and the value to which it owes most of that.
class WideningLog {
 public:
  /// Returns the link for the new value. Link 0 stands for no value; `width` is relative to the value.
  [[nodiscard]] std::uint32_t record(const ir::Stmt& stmt, std::uint32_t source, double width, Cause cause);

  /// Follows the links back, and finds the statement that multiplied the width most, over all its turns.
  [[nodiscard]] std::optional<Widening> culprit(std::uint32_t link) const;

 private:
  struct Entry {
    const ir::Stmt* stmt;
    std::uint32_t source;
    float width;
    Cause cause;
  };
  std::vector<Entry> entries_;
};

/// What counts as no width: half a rounding in float64.
inline constexpr double kNoWidth = 0x1p-54;

}  // namespace plumbline::interp
