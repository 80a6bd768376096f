#include "data/views.h"

#include <algorithm>
#include <numeric>

#include "data/tensor.h"

namespace plumbline::data {

Array window(const Array& array, const std::vector<std::size_t>& order, const std::vector<std::int64_t>& start,
             const std::vector<std::int64_t>& shape) {
  Array block = Array::zeros(array.type, shape);
  if (block.bytes.empty()) return block;
  if (array.shape.empty()) return array;

  std::vector<std::size_t> permutation = order;
  xt::xstrided_slice_vector slices;
  for (std::size_t n = 0; n < order.size(); ++n) slices.emplace_back(xt::range(start[n], start[n] + shape[n]));
  for (std::size_t axis = 0; axis < array.shape.size(); ++axis) {
    if (std::ranges::count(order, axis) > 0) continue;
    permutation.push_back(axis);
    slices.emplace_back(std::ptrdiff_t{0});
  }
  with_bits_of(array.type, [&]<class Bits>(Bits) {
    auto target = tensor_of<Bits>(block);
    const auto source = tensor_of<Bits>(array);
    xt::noalias(target) = xt::strided_view(xt::transpose(source, permutation), slices);
  });
  return block;
}

Array transposed(const Array& array, const std::vector<std::size_t>& order) {
  std::vector<std::int64_t> shape;
  for (const std::size_t axis : order) shape.push_back(array.shape[axis]);
  return window(array, order, std::vector<std::int64_t>(order.size()), shape);
}

Array in_c_order(Array array) {
  if (array.shape.size() < 2) return array;
  std::vector<std::size_t> reversal(array.shape.size());
  std::iota(reversal.rbegin(), reversal.rend(), 0);
  std::ranges::reverse(array.shape);
  return transposed(array, reversal);
}

}  // namespace plumbline::data
