#include "verify/suspects/columns.h"

#include <numeric>

#include "data/views.h"
#include "verify/judge/numbers.h"

namespace plumbline::verify::suspects {
namespace {

constexpr std::int64_t kStoresWorthACut = 200'000;

std::int64_t stride_of(const Array& array, std::size_t dimension) {
  return std::accumulate(array.shape.begin() + static_cast<std::ptrdiff_t>(dimension) + 1, array.shape.end(),
                         std::int64_t{1}, std::multiplies());
}

Array one_index_of(const Array& array, std::size_t dimension, std::int64_t index) {
  std::vector<std::size_t> order(array.shape.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<std::int64_t> start(order.size()), shape = array.shape;
  start[dimension] = index, shape[dimension] = 1;
  return data::window(array, order, start, shape);
}

}  // namespace

void Column::fit(ir::Program& program) const {
  for (ir::FieldId id = 0; cut && id < cut->arguments.size(); ++id) {
    const std::vector<std::int64_t>& shape = cut->arguments[id].array.shape;
    if (shape.size() == program.fields[id].data_dims.size()) program.fields[id].data_dims = shape;
  }
}

ColumnFinder::ColumnFinder(const ir::Program& program, const ir::Call& call, const Arrays& ieee, std::int64_t stores,
                           const interp::Limits& limits)
    : program_(program), call_(call), ieee_(ieee) {
  for (ir::FieldId id = 0; id < call.arguments.size(); ++id) {
    if (ieee.contains(program.fields[id].name)) outputs_[id] = ir::grid_of(program, call, id);
  }
  if (!program.routine || stores < kStoresWorthACut) return;
  const auto largest = std::ranges::max_element(ieee, {}, [](const auto& output) { return output.second.size(); });
  for (const std::int64_t length : largest->second.shape) {
    // A block of columns may be only partly filled.
    for (const std::int64_t least_count : {length, length / 2 + 1}) {
      cut_ = {length, least_count};
      if (length > 2 && cut_changes_nothing(length / 2, limits) && cut_changes_nothing(0, limits)) return;
    }
  }
  cut_.reset();
}

std::int64_t ColumnFinder::count() const { return cut_ ? cut_->length : call_.domain.i * call_.domain.j; }

std::optional<std::size_t> ColumnFinder::cut_dimension(const Array& array) const {
  const auto found = std::ranges::find(array.shape, cut_->length);
  return found == array.shape.end() ? std::nullopt : std::optional<std::size_t>(found - array.shape.begin());
}

std::optional<std::int64_t> ColumnFinder::number_of(ir::Element element) const {
  if (!outputs_.contains(element.field)) return std::nullopt;
  if (!cut_) return outputs_.at(element.field).column_of(element.index);
  const Array& array = call_.arguments[element.field].array;
  const std::optional<std::size_t> dimension = cut_dimension(array);
  return dimension ? std::optional(element.index / stride_of(array, *dimension) % cut_->length) : std::nullopt;
}

Column ColumnFinder::column(std::int64_t number) const {
  if (cut_) return cut_column(number);
  Column column{nullptr, interp::Columns(count())};
  column.flags[number] = true;
  for (const auto& [id, grid] : outputs_) {
    if (call_.arguments[id].array.size() == 0) continue;
    if (program_.script && number >= grid.count(ir::Axis::Kind::Horizontal)) continue;
    const std::int64_t first = grid.start_of_column(number);
    for (std::int64_t index = first, end = first + grid.column_length(); index < end; ++index)
      column.elements.push_back({id, index}), column.indices.push_back(index);
  }
  return column;
}

Column ColumnFinder::cut_column(std::int64_t number) const {
  ir::Call call{call_.domain};
  Column column;
  for (ir::FieldId id = 0; id < call_.arguments.size(); ++id) {
    const Array& whole = call_.arguments[id].array;
    const std::optional<std::size_t> dimension = cut_dimension(whole);
    Array& part = call.arguments.emplace_back().array = dimension ? one_index_of(whole, *dimension, number) : whole;
    if (part.shape.empty() && is_integer(part.type) && part.size() == 1) {
      const std::int64_t value = interp::element_of(part, 0).integer;
      if (value >= cut_->least_count && value <= cut_->length) interp::set_element(part, 0, {.integer = 1});
    }
    if (!dimension || !outputs_.contains(id)) continue;
    const std::int64_t stride = stride_of(whole, *dimension);
    for (std::int64_t index = 0; index < part.size(); ++index) {
      column.elements.push_back({id, index});
      column.indices.push_back((index / stride * cut_->length + number) * stride + index % stride);
    }
  }
  column.cut = std::make_shared<const ir::Call>(std::move(call));
  return column;
}

bool ColumnFinder::cut_changes_nothing(std::int64_t number, const interp::Limits& limits) const try {
  const Column column = cut_column(number);
  ir::Program program = program_;
  column.fit(program);
  const Arrays results = interp::run_ieee(program, *column.cut, {limits.loop_steps});
  for (std::size_t n = 0; n < column.elements.size(); ++n) {
    const std::string& name = program.fields[column.elements[n].field].name;
    const Number alone = number_at(results.at(name), column.elements[n].index);
    if (distance_between(alone, number_at(ieee_.at(name), column.indices[n])) != 0) return false;
  }
  return true;
} catch (const InputError&) {
  return false;
}

}  // namespace plumbline::verify::suspects
