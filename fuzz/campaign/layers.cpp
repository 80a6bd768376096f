#include "fuzz/campaign/layers.h"

#include <algorithm>
#include <cstring>

namespace plumbline::fuzz {
namespace {

/// The first byte in `stack` of the element that is number `n` in `array`.
std::int64_t byte_in(const Array& stack, std::int64_t layer, const Array& array, std::int64_t n) {
  std::int64_t element = layer, stride = stack.shape.back();
  for (std::size_t axis = array.shape.size(); axis-- > 0;) {
    element += n % array.shape[axis] * stride;
    n /= array.shape[axis];
    stride *= stack.shape[axis];
  }
  return element * size_of(stack.type);
}

}  // namespace

Array stacked(const std::vector<const Array*>& layers) {
  std::vector<std::int64_t> shape = layers.front()->shape;
  for (const Array* layer : layers) std::ranges::transform(shape, layer->shape, shape.begin(), std::ranges::max);
  shape.push_back(std::ssize(layers));

  Array stack = Array::zeros(layers.front()->type, shape);
  const std::int64_t size = size_of(stack.type);
  for (std::int64_t layer = 0; layer < std::ssize(layers); ++layer) {
    const Array& array = *layers[layer];
    for (std::int64_t n = 0; n < array.size(); ++n)
      std::memcpy(&stack.bytes[byte_in(stack, layer, array, n)], &array.bytes[n * size], size);
  }
  return stack;
}

Array layer_of(const Array& stack, std::int64_t layer, const std::vector<std::int64_t>& data_dims) {
  std::vector<std::int64_t> shape(stack.shape.begin(), stack.shape.end() - 1);
  std::ranges::copy_backward(data_dims, shape.end());
  Array array = Array::zeros(stack.type, shape);
  const std::int64_t size = size_of(stack.type);
  for (std::int64_t n = 0; n < array.size(); ++n)
    std::memcpy(&array.bytes[n * size], &stack.bytes[byte_in(stack, layer, array, n)], size);
  return array;
}

}  // namespace plumbline::fuzz
