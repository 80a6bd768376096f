#include "interp/layout.h"

#include <fmt/format.h>

namespace plumbline::interp {

std::int64_t Layout::nth(std::int64_t count) const {
  if (count >= size) return kPastTheEnd;
  std::int64_t offset = first;
  for (const Dimension& dimension : dimensions) {
    offset += count % dimension.extent * dimension.stride;
    count /= dimension.extent;
  }
  return component_at(offset);
}

std::vector<std::int64_t> Layout::components_in(std::span<const IntegerRange> subscripts) const {
  if (!exists) return {};
  std::vector<std::int64_t> offsets = shifts.empty() ? std::vector<std::int64_t>{0} : shifts;
  for (std::int64_t& offset : offsets) offset += first;
  for (std::size_t n = 0; n < dimensions.size(); ++n) {
    const auto [lower, extent, stride] = dimensions[n];
    std::vector<std::int64_t> more;
    for (std::int64_t at = std::max(subscripts[n].lo, lower); at <= std::min(subscripts[n].hi, lower + extent - 1);
         ++at) {
      for (const std::int64_t offset : offsets) more.push_back(offset + (at - lower) * stride);
    }
    offsets = std::move(more);
  }
  for (std::int64_t& offset : offsets) offset = component_at(offset);
  std::erase(offsets, kPastTheEnd);
  return offsets;
}

std::vector<std::int64_t> Layout::subscripts_of(std::int64_t component) const {
  std::vector<std::int64_t> subscripts;
  for (const auto [lower, extent, stride] : (whole ? whole : this)->dimensions)
    subscripts.push_back(lower + component / stride % extent);
  return subscripts;
}

void Layout::add_doubt(const Dimension& along, IntegerRange subscripts) {
  const std::int64_t least = std::max(subscripts.lo, along.lower),
                     most = std::min(subscripts.hi, along.lower + along.extent - 1);
  may_stray |= least != subscripts.lo || most != subscripts.hi;
  std::vector<std::int64_t> more;
  for (const std::int64_t shift : shifts.empty() ? std::vector<std::int64_t>{0} : shifts) {
    for (std::int64_t at = least; at <= most; ++at) more.push_back(shift + (at - along.lower) * along.stride);
  }
  shifts = std::move(more), exists = !shifts.empty();
}

Layout dense_layout(std::span<const IntegerRange> bounds, const SourcePos& pos) {
  constexpr std::int64_t kMostElements = 1 << 27;
  Layout layout{.exists = true, .size = 1};
  for (const auto [lower, upper] : bounds) {
    const double extent = std::max(0.0, static_cast<double>(upper) - static_cast<double>(lower) + 1);
    if (extent * static_cast<double>(std::max<std::int64_t>(layout.size, 1)) > kMostElements || lower < INT32_MIN ||
        lower > INT32_MAX) {
      throw InputError({pos, fmt::format("this array has more than {} elements, or bounds beyond int32", kMostElements),
                        "use smaller sizes", "limit"});
    }
    layout.dimensions.push_back({lower, static_cast<std::int64_t>(extent), layout.size});
    layout.size *= layout.dimensions.back().extent;
  }
  return layout;
}

Layout layout_of(const Array& array, std::span<const IntegerRange> bounds) {
  Layout layout{.exists = true, .dimensions = std::vector<Layout::Dimension>(bounds.size()), .size = 1};
  for (std::size_t n = bounds.size(); n-- > 0; layout.size *= array.shape[n])
    layout.dimensions[n] = {bounds[n].lo, array.shape[n], layout.size};
  return layout;
}

}  // namespace plumbline::interp
