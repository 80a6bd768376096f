#pragma once

#include <optional>
#include <vector>

#include "ir/program.h"

namespace plumbline::interp {

/// For each stored value that has width, the statement that stored it and the value to which it owes most of that.
class WideningLog {
 public:
  /// Returns the link for the new value. Link 0 stands for no value; `width` is relative to the value.
  [[nodiscard]] std::uint32_t record(const ir::Stmt& stmt, std::uint32_t source, double width);

  /// Follows the links back, and finds the statement that multiplied the width most, over all its turns.
  [[nodiscard]] std::optional<ir::SourcePos> culprit(std::uint32_t link) const;

 private:
  struct Entry {
    const ir::Stmt* stmt;
    std::uint32_t source;
    float width;
  };
  std::vector<Entry> entries_;
};

}  // namespace plumbline::interp
