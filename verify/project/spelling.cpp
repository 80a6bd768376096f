#include "verify/project/spelling.h"

#include <algorithm>
#include <string_view>

#include "data/axes.h"

namespace plumbline::verify {
namespace {

constexpr std::size_t kLongName = 8;

bool is_within(std::string_view a, std::string_view b, int slips) {
  const std::size_t common = std::ranges::mismatch(a, b).in1 - a.begin();
  a.remove_prefix(common), b.remove_prefix(common);
  if (a.empty() || b.empty()) return std::ssize(a) + std::ssize(b) <= slips;
  if (slips-- == 0) return false;
  const bool is_swap = a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
  return is_within(a.substr(1), b.substr(1), slips) || is_within(a.substr(1), b, slips) ||
         is_within(a, b.substr(1), slips) || (is_swap && is_within(a.substr(2), b.substr(2), slips));
}

}  // namespace

bool is_misspelling(std::string written, std::string meant) {
  if (written == meant) return false;
  written = lower_case(written), meant = lower_case(meant);
  if (written.size() == 1 && meant.size() == 1) return written == meant;
  return is_within(written, meant, meant.size() < kLongName ? 1 : 2);
}

}  // namespace plumbline::verify
