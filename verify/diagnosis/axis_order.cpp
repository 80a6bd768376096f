#include "verify/diagnosis/axis_order.h"

#include <algorithm>
#include <numeric>

#include "data/axes.h"
#include "data/views.h"
#include "ir/spelling.h"
#include "ir/walk.h"
#include "verify/judge/numbers.h"

namespace plumbline::verify {
namespace {

using Order = std::vector<std::size_t>;
using Shape = std::vector<std::int64_t>;

/// The likeliest first.
constexpr const char* kOrders[] = {"KJI", "KIJ", "JIK", "IKJ", "JKI", "IJK"};
/// With more parameters than this, no single one is tried in an order of its own.
constexpr std::size_t kMostSingles = 12;
/// A lead takes the error down to this share of what it was.
constexpr double kNear = 0.01;

/// One order for all arrays, for all outputs, or for one array.
std::vector<data::DataLayout> candidates(const Judge& judge, const data::DataLayout& layout) {
  std::vector<std::vector<std::string>> groups{{""}, {}};
  for (const auto& output : judge.ieee()) groups[1].push_back(output.first);
  const std::size_t parameters = judge.call().arguments.size();
  for (ir::FieldId id = 0; id < parameters && parameters <= kMostSingles; ++id)
    groups.push_back({judge.program().fields[id].name});

  std::vector<data::DataLayout> all;
  for (const std::vector<std::string>& group : groups) {
    for (const char* order : kOrders) {
      all.push_back(layout);
      for (const std::string& name : group) all.back().axes[name] = order;
    }
  }
  return all;
}

Order as_it_is(std::size_t rank) {
  Order order(rank);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

/// Where each axis of an array read by `to` lies in the same array read by `from`.
Order order_between(const ir::Field& field, const data::DataLayout& from, const data::DataLayout& to) {
  Order order = as_it_is(ir::shape_of(field, {}).size());
  const std::string own = ir::spelling_of(field.axes);
  const std::string old_axes = data::stated_axes(ir::parameter_of(field), from),
                    new_axes = data::stated_axes(ir::parameter_of(field), to);
  for (std::size_t axis = 0; axis < own.size(); ++axis) {
    const std::size_t stored = (new_axes.empty() ? own : new_axes).find(own[axis]);
    order[axis] = own.find((old_axes.empty() ? own : old_axes)[stored]);
  }
  return order;
}

Shape permuted(const Shape& values, const Order& order) {
  Shape result;
  for (const std::size_t axis : order) result.push_back(values[axis]);
  return result;
}

/// How far from a column a cut through the domain must lie to leave its values alone.
std::int64_t margin_of(const ir::Program& program) {
  std::int64_t halo = 0, region = 0;
  for (const std::optional<ir::Halo>& each : ir::compute_halos(program)) {
    if (each) halo = std::max({halo, each->before.i, each->before.j, each->after.i, each->after.j});
  }
  bool spans_columns = false;
  ir::for_each_stmt(program, [&](const ir::Stmt& stmt) {
    if (const auto* reduce = std::get_if<ir::Reduce>(&stmt.node)) spans_columns |= reduce->over.i || reduce->over.j;
    const auto* edge = std::get_if<ir::Region>(&stmt.node);
    if (!edge) return;
    for (const auto& bound : {edge->i.start, edge->i.end, edge->j.start, edge->j.end})
      region = std::max<std::int64_t>(region, bound ? std::abs(bound->offset) : 0);
  });
  return spans_columns ? INT32_MAX : 2 + 2 * halo + region;
}

/// The elements of `array`, in `order`, whose indices along I and J lie in `box`.
Array columns_of(const Array& array, const Order& order, ir::Axes axes, interp::Box box) {
  Shape start(order.size()), shape = permuted(array.shape, order);
  const auto cut = [&](std::size_t axis, std::int64_t begin, std::int64_t end) {
    start[axis] = std::clamp<std::int64_t>(begin, 0, shape[axis]);
    shape[axis] = std::clamp(end, start[axis], shape[axis]) - start[axis];
  };
  if (axes.i) cut(0, box.i_begin, box.i_end);
  if (axes.j) cut(axes.i ? 1 : 0, box.j_begin, box.j_end);
  return data::window(array, order, start, shape);
}

class Probe {
 public:
  Probe(const Judge& judge, const FieldReport& wrong, const Misread& files)
      : judge_(judge),
        program_(judge.program()),
        files_(files),
        worst_(wrong.worst),
        id_(worst_.element.field),
        field_(program_.fields[id_]),
        margin_(margin_of(program_)) {}

  /// False too for a layout that reads the arrays as an earlier one did.
  [[nodiscard]] bool is_a_lead(const data::DataLayout& layout) try {
    std::vector<Order> orders;
    for (ir::FieldId id = 0; id < judge_.call().arguments.size(); ++id) {
      const Array& array = judge_.call().arguments[id].array;
      const bool is_from_a_file = !array.bytes.empty() && (files_.request || id == id_);
      orders.push_back(is_from_a_file ? order_between(program_.fields[id], files_.layout, layout)
                                      : as_it_is(array.shape.size()));
    }
    if (std::ranges::all_of(orders, std::ranges::is_sorted) || !tried_.insert(orders).second) return false;
    const Order unchanged = as_it_is(orders[id_].size());
    const Order of_actual = data::is_netcdf(files_.actual.values.path) ? unchanged : orders[id_];
    if (!files_.request) orders[id_] = unchanged;
    return comes_near(orders, of_actual);
  } catch (const InputError&) {
    return false;
  }

 private:
  /// The call on the inputs in those orders, with the shapes of its arrays but none of their elements.
  [[nodiscard]] ir::Call outline(const std::vector<Order>& orders) const {
    ir::Call call{judge_.call().domain};
    data::Npz inputs;
    for (ir::FieldId id = 0; id < orders.size(); ++id) {
      const ir::Argument& given = judge_.call().arguments[id];
      call.arguments.push_back({{given.array.type, permuted(given.array.shape, orders[id])}, given.origin});
      inputs.arrays[program_.fields[id].name] = call.arguments.back().array;
    }
    return files_.request ? infer_call(program_, std::move(inputs), *files_.request) : call;
  }

  [[nodiscard]] bool comes_near(const std::vector<Order>& orders, const Order& of_actual) const {
    ir::Call call = outline(orders);
    const Array& actual = files_.actual.values.arrays.at(field_.name);
    if (permuted(actual.shape, of_actual) != call.arguments[id_].array.shape) return false;

    const ir::Index3 origin = call.arguments[id_].origin, was = ir::from_axes(field_.axes, worst_.location.position);
    Shape index = ir::on_axes(field_.axes, {was.i + origin.i, was.j + origin.j, was.k + origin.k});
    index.resize(of_actual.size());
    const ir::Index3 at = ir::from_axes(field_.axes, permuted(index, of_actual));
    const ir::Index3 point =
        cut_down(call, orders, {field_.axes.i ? at.i - origin.i : 0, field_.axes.j ? at.j - origin.j : 0});
    ir::check_call(program_, call);
    const std::int64_t i = std::clamp<std::int64_t>(point.i, 0, call.domain.i - 1),
                       j = std::clamp<std::int64_t>(point.j, 0, call.domain.j - 1);
    interp::Columns one(call.domain.i * call.domain.j);
    one[i * call.domain.j + j] = true;
    const Arrays ieee = interp::run_ieee(program_, call, judge_.limits(), one);

    const auto column = [&](const Array& array, const Order& order, std::int64_t x, std::int64_t y) {
      return columns_of(array, order, field_.axes, {x, x + 1, y, y + 1});
    };
    const ir::Index3 near = call.arguments[id_].origin;
    const auto mask = files_.actual.masks.find(field_.name);
    return are_near(column(actual, of_actual, at.i, at.j),
                    column(ieee.at(field_.name), as_it_is(of_actual.size()), point.i + near.i, point.j + near.j),
                    mask == files_.actual.masks.end() ? Array() : column(mask->second.flags, of_actual, at.i, at.j));
  }

  /// Narrows the domain of an outline to the columns around `point`, and fills in its arrays. Says where `point` is
  /// then.
  ir::Index3 cut_down(ir::Call& call, const std::vector<Order>& orders, ir::Index3 point) const {
    const auto span = [&](std::int64_t at, std::int64_t length) {
      const std::int64_t begin = std::clamp<std::int64_t>(at - margin_, 0, length - 1);
      return std::pair(begin, std::clamp(at + margin_ + 1, begin + 1, length));
    };
    const auto [i_begin, i_end] = span(point.i, call.domain.i);
    const auto [j_begin, j_end] = span(point.j, call.domain.j);
    for (ir::FieldId id = 0; id < orders.size(); ++id) {
      const Array& given = judge_.call().arguments[id].array;
      if (given.bytes.empty()) continue;
      ir::Index3& origin = call.arguments[id].origin;
      const interp::Box box{std::max<std::int64_t>(0, origin.i + std::min(i_begin - margin_, point.i)),
                            origin.i + std::max(i_end + margin_, point.i + 1),
                            std::max<std::int64_t>(0, origin.j + std::min(j_begin - margin_, point.j)),
                            origin.j + std::max(j_end + margin_, point.j + 1)};
      call.arguments[id].array = columns_of(given, orders[id], program_.fields[id].axes, box);
      origin = {origin.i + i_begin - box.i_begin, origin.j + j_begin - box.j_begin, origin.k};
    }
    call.domain = {i_end - i_begin, j_end - j_begin, call.domain.k};
    return {point.i - i_begin, point.j - j_begin};
  }

  [[nodiscard]] bool are_near(const Array& actual, const Array& ieee, const Array& masked) const {
    const double limit = kNear * distance_between(worst_.actual, worst_.ieee);
    for (std::int64_t n = 0; n < actual.size(); ++n) {
      if (!masked.bytes.empty() && masked.as<bool>()[n]) continue;
      if (!(distance_between(number_at(actual, n), number_at(ieee, n)) < limit)) return false;
    }
    return true;
  }

  const Judge& judge_;
  const ir::Program& program_;
  const Misread& files_;
  const PointReport& worst_;
  ir::FieldId id_;
  const ir::Field& field_;
  std::int64_t margin_;
  std::set<std::vector<Order>> tried_;
};

}  // namespace

std::vector<data::DataLayout> likelier_layouts(const Judge& judge, const FieldReport& wrong, const Misread& files) {
  Probe probe(judge, wrong, files);
  std::vector<data::DataLayout> leads;
  for (data::DataLayout& layout : candidates(judge, files.layout)) {
    if (probe.is_a_lead(layout)) leads.push_back(std::move(layout));
  }
  return leads;
}

}  // namespace plumbline::verify
