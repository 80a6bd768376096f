// Assignments to whole data dimensions, which are unrolled into one statement for each component.
#include <algorithm>

#include "front/gtscript/lowering.h"
#include "ir/spelling.h"

namespace plumbline::front {
namespace {

using Shape = std::vector<std::int64_t>;

std::int64_t count_of(const Shape& shape) {
  std::int64_t count = 1;
  for (const std::int64_t size : shape) count *= size;
  return count;
}

std::string spelled(const Shape& shape) {
  std::string text;
  for (const std::int64_t size : shape) text += fmt::format("{}{}", text.empty() ? "" : ", ", size);
  return "(" + text + ")";
}

[[noreturn]] void mismatch(const SourcePos& pos, const Shape& a, const Shape& b) {
  illegal(pos, "vector-shape",
          fmt::format("the data dimensions {} and {} do not go together here", spelled(a), spelled(b)),
          "combine equal shapes or single values; `@` takes a matrix and a vector");
}

/// A single value goes with every component.
const ir::ExprRef& element_of(const Tensor& tensor, std::int64_t at) {
  return tensor.elements[tensor.shape.empty() ? 0 : static_cast<std::size_t>(at)];
}

Tensor transposed(Tensor matrix, const SourcePos& pos) {
  if (matrix.shape.size() != 2) illegal(pos, "vector-shape", "`.T` needs two data dimensions", "drop it");
  Tensor result{{matrix.shape[1], matrix.shape[0]}, {}, matrix.size, matrix.height};
  for (std::int64_t row = 0; row < result.shape[0]; ++row) {
    for (std::int64_t column = 0; column < result.shape[1]; ++column) {
      result.elements.push_back(element_of(matrix, column * result.shape[0] + row));
    }
  }
  return result;
}

bool is_bare(const Node& node) {
  return node.kind == Kind::Name || (node.kind == Kind::Subscript && node[0].kind == Kind::Name);
}

}  // namespace

/// Returns false, having done nothing, unless the target is a field with data dimensions and no data index.
bool Lowering::assign_vector(const Target& target, const Node& value, Frame& frame) {
  const Node& node = *target.node;
  if (!is_bare(node)) return false;
  const auto found = target.frame->fields.find((node.kind == Kind::Name ? node : node[0]).text);
  if (found == target.frame->fields.end() || program_.fields[found->second].data_dims.empty()) return false;

  const Tensor values = tensor_of(value, frame);
  const Tensor targets = elements_of(target_of(node, *target.frame, {}), node.pos);
  if (!values.shape.empty() && values.shape != targets.shape) mismatch(target.pos, targets.shape, values.shape);
  charge(count_of(targets.shape) * (values.size + targets.size), target.pos);
  for (std::int64_t at = 0; at < count_of(targets.shape); ++at) {
    store(std::get<ir::Read>(element_of(targets, at)->node).access, element_of(values, at), target.pos);
  }
  return true;
}

Tensor Lowering::tensor_of(const Node& node, Frame& frame) {
  const Descent descent(depth_, node.pos);
  const std::int64_t before = nodes_;
  if (const std::optional<ir::Access> access = is_bare(node) ? access_of(node, frame) : std::nullopt) {
    Tensor tensor = elements_of(*access, node.pos);
    return {std::move(tensor.shape), std::move(tensor.elements), tensor.size + (access->level ? node.pos.length : 0),
            node.height + 1};
  }
  if (node.kind == Kind::Attribute && node.text == "T" && is_bare(node[0]) && access_of(node[0], frame)) {
    return transposed(tensor_of(node[0], frame), node.pos);
  }
  const std::optional<ir::BinaryOp> op = ir::binary_op_named(node.text);
  if (node.kind != Kind::Binary || (!op && node.text != "@")) {
    ir::ExprRef single = lower(node, frame);
    return {{}, {std::move(single)}, nodes_ - before, node.height};
  }
  const Tensor a = tensor_of(node[0], frame), b = tensor_of(node[1], frame);
  if (!op) return product_of(a, b, node.pos);
  if (!a.shape.empty() && !b.shape.empty() && a.shape != b.shape) mismatch(node.pos, a.shape, b.shape);
  Tensor result{a.shape.empty() ? b.shape : a.shape, {}, a.size + b.size + 1, std::max(a.height, b.height) + 1};
  if (result.height > kMaxDepth) too_deep(node.pos);
  charge(count_of(result.shape), node.pos);
  for (std::int64_t at = 0; at < count_of(result.shape); ++at) {
    result.elements.push_back(ir::make_binary(*op, element_of(a, at), element_of(b, at), node.pos));
  }
  return result;
}

Tensor Lowering::elements_of(const ir::Access& access, const SourcePos& pos) {
  Tensor tensor{program_.fields[access.field].data_dims};
  tensor.size += std::ssize(tensor.shape);
  charge(count_of(tensor.shape), pos);
  for (std::int64_t at = 0; at < count_of(tensor.shape); ++at) {
    ir::Access element = access;
    std::int64_t stride = count_of(tensor.shape);
    for (const std::int64_t size : tensor.shape) {
      stride /= size;
      element.indices.push_back(ir::make_integer(at / stride % size, program_.literal_int, pos));
    }
    tensor.elements.push_back(ir::make_read(program_, std::move(element), pos));
  }
  return tensor;
}

Tensor Lowering::product_of(const Tensor& matrix, const Tensor& vector, const SourcePos& pos) {
  if (matrix.shape.size() != 2 || vector.shape != Shape{matrix.shape[1]}) mismatch(pos, matrix.shape, vector.shape);
  const std::int64_t rows = matrix.shape[0], columns = matrix.shape[1];
  Tensor result{
      {rows}, {}, columns * (matrix.size + vector.size + 2), std::max(matrix.height, vector.height) + columns};
  if (result.height > kMaxDepth) too_deep(pos);
  charge(std::max(result.size, rows * columns), pos);
  for (std::int64_t row = 0; row < rows; ++row) {
    ir::ExprRef sum;
    for (std::int64_t column = 0; column < columns; ++column) {
      ir::ExprRef term = ir::make_binary(ir::BinaryOp::Multiply, element_of(matrix, row * columns + column),
                                         element_of(vector, column), pos);
      sum = sum ? ir::make_binary(ir::BinaryOp::Add, sum, std::move(term), pos) : std::move(term);
    }
    result.elements.push_back(std::move(sum));
  }
  return result;
}

}  // namespace plumbline::front
