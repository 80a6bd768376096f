#include "fuzz/generator/access.h"

#include <fmt/format.h>

#include "fuzz/generator/expressions.h"

namespace plumbline::fuzz::generator {
namespace {

constexpr int kFarthest = 3;

/// Whether `a <= b` on every column that the program is called with.
bool never_above(const Draft& draft, ir::Bound a, ir::Bound b) {
  if (a.from_end == b.from_end) return a.offset <= b.offset;
  return b.from_end && a.offset - b.offset <= draft.least_levels;
}

/// The offsets that keep the current block within `levels`.
Window offsets_within(const Draft& draft, ir::Interval levels) {
  const auto [start, end] = draft.block().interval;
  Window window{kFarthest + 1, -kFarthest - 1};
  for (int dk = -kFarthest; dk <= kFarthest; ++dk) {
    if (never_above(draft, levels.start, {start.from_end, start.offset + dk}) &&
        never_above(draft, {end.from_end, end.offset + dk}, levels.end)) {
      window = {std::min(window.lo, dk), dk};
    }
  }
  return window;
}

bool may_change_level(const Draft& draft, const Variable& variable) {
  const auto [start, end] = draft.block().interval;
  const bool one_level = start.from_end == end.from_end && start.offset + 1 == end.offset;
  return draft.block().order != ir::Order::Parallel || one_level || variable.written_block != draft.block_id();
}

/// An offset other than zero, if `window` has one. Near ones are likelier.
int level_offset(Window window) {
  const int wish = one_of({-1, 1, -1, 1, -2, 2, -3, 3});
  const int offset = std::clamp(wish, window.lo, window.hi);
  return offset != 0 ? offset : std::clamp(-wish, window.lo, window.hi);
}

ir::Offset horizontal_offset(ir::Axes axes) {
  const auto step = [] { return one_of({1, -1, 1, -1, 1, -1, 2, -2}); };
  ir::Offset offset;
  const bool along_j = axes.j && (!axes.i || chance(50));
  (along_j ? offset.j : offset.i) = step();
  if (axes.i && axes.j && chance(20)) (along_j ? offset.i : offset.j) = step();
  return offset;
}

std::string data_indices(Draft& draft, const Variable& variable, bool writes) {
  std::vector<std::string> indices;
  for (const int length : variable.data_dims) {
    const bool runtime = length > 1 && draft.index_nesting < 2 &&
                         (!writes || draft.wants(Feature::RuntimeIndexWrite, 70)) &&
                         draft.wants(Feature::RuntimeIndex, writes ? 100 : 60);
    indices.push_back(runtime ? index_in(draft, 0, length - 1).text : std::to_string(between(0, length - 1)));
  }
  return joined(indices);
}

/// `name[i, j, level][indices]`, with the axes that the variable has.
std::string subscripted(const Draft& draft, const Variable& variable, ir::Offset offset, const std::string& level,
                        const std::string& indices) {
  if (variable.axes == ir::Axes{})
    return indices.empty() ? variable.name : fmt::format("{}.A[{}]", variable.name, indices);
  if (indices.empty() && offset == ir::Offset{} && level == "0" && (draft.scope.closed || !chance(10))) {
    return variable.name;
  }
  std::vector<std::string> slots;
  if (variable.axes.i) slots.push_back(std::to_string(offset.i));
  if (variable.axes.j) slots.push_back(std::to_string(offset.j));
  if (variable.axes.k) slots.push_back(level);
  return fmt::format("{}[{}]{}", variable.name, joined(slots), indices.empty() ? "" : "[" + indices + "]");
}

/// As in `f[I + 1, K - 1]`.
std::string with_named_axes(const Variable& variable, ir::Offset offset) {
  std::vector<std::string> slots;
  for (const auto& [axis, by] : {std::pair{'I', offset.i}, {'J', offset.j}, {'K', offset.k}}) {
    if (by != 0) slots.push_back(fmt::format("{} {} {}", axis, by < 0 ? '-' : '+', std::abs(by)));
  }
  return fmt::format("{}[{}]", variable.name, joined(slots));
}

Value note_read(Draft& draft, Variable& variable, std::string text, ir::Offset offset, bool changes_level) {
  if (offset.i != 0 || offset.j != 0) variable.shifted_block = draft.block_id(), variable.shifted_step = draft.step;
  draft.last_read = &variable;
  if (changes_level) variable.moved_block = draft.block_id();
  // One element says nothing about the others, nor another level about the one that is being overwritten.
  if (variable.data_dims.empty() && !(changes_level && variable.written_step == draft.step)) variable.unread = false;
  return {std::move(text), variable.type, variable.range};
}

Value read_at_runtime_offset(Draft& draft, Variable& variable, ir::Offset offset, Window window) {
  const int lo = between(window.lo, window.hi - 1);
  const Value level = index_in(draft, lo, std::min(window.hi, lo + 3));
  variable.below = std::max(variable.below, static_cast<int>(-level.range.lo));
  variable.above = std::max(variable.above, static_cast<int>(level.range.hi));
  return note_read(draft, variable,
                   subscripted(draft, variable, offset, level.text, data_indices(draft, variable, false)), offset,
                   true);
}

Value read_at_absolute_level(Draft& draft, Variable& variable) {
  std::string level;
  if (draft.wants(Feature::Level, 25)) {
    level = one_of({"max(K - 1, 0)", "min(K, 1)"});
  } else {
    draft.least_levels = std::max(draft.least_levels, between(2, 3));
    level = chance(70) ? index_in(draft, 0, draft.least_levels - 1).text : std::to_string(between(0, 1));
    if (level == "K") level = "0";
  }
  const std::string indices = data_indices(draft, variable, false);
  const std::string more = indices.empty() ? "" : fmt::format(", ddim=[{}]", indices);
  return note_read(draft, variable, fmt::format("{}.at(K={}{})", variable.name, level, more), {}, true);
}

}  // namespace

Window window_of(const Draft& draft, const Variable& variable) {
  if (!variable.axes.k) return {};
  if (variable.behind != 0) return variable.behind < 0 ? Window{variable.behind, -1} : Window{1, variable.behind};
  const Window window = variable.parameter ? Window{-2, 2} : offsets_within(draft, variable.defined);
  return may_change_level(draft, variable) ? window : Window{std::max(window.lo, 0), std::min(window.hi, 0)};
}

bool is_readable(const Draft& draft, const Variable& variable) {
  if (variable.hidden || variable.kind == Kind::Sink || (draft.scope.wide && !variable.wide)) return false;
  // A statement further down the block is not extended for the sake of this one.
  if (variable.behind != 0 && draft.scope.wide) return false;
  const Window window = window_of(draft, variable);
  return draft.allows(Feature::KOffset) ? window.lo <= window.hi : window.lo <= 0 && window.hi >= 0;
}

bool is_shiftable(const Draft& draft, const Variable& variable) {
  if (!variable.wide || !(variable.axes.i || variable.axes.j) || !draft.allows(Feature::IjOffset)) return false;
  if (variable.kind == Kind::Input) return true;
  const int block = draft.block_id();
  return !draft.scope.in_region && variable.behind == 0 && variable.written_step != draft.step &&
         (variable.born_block == block || variable.written_block != block);
}

bool is_writable(const Draft& draft, const Variable& variable) {
  if (variable.kind != Kind::Mutable || variable.behind != 0 || variable.wide != draft.scope.wide) return false;
  if (!is_readable(draft, variable)) return false;
  if (draft.scope.closed) return true;
  const int block = draft.block_id();
  const Window window = window_of(draft, variable);
  if (window.lo > 0 || window.hi < 0 || variable.shifted_step == draft.step) return false;
  if (variable.shifted_block == block && variable.born_block != block) return false;
  return draft.block().order != ir::Order::Parallel || (variable.axes.k && variable.moved_block != block);
}

Variable* pick(Draft& draft, const Filter& filter) {
  std::vector<Variable*> tickets;
  const auto enter = [&](const std::vector<Variable*>& variables) {
    for (Variable* variable : variables) {
      if (!filter(*variable)) continue;
      const bool waiting = variable->unread && variable->data_dims.empty();
      tickets.insert(tickets.end(), waiting ? 32 : variable == draft.last_read ? 1 : 4, variable);
    }
  };
  if (!draft.scope.closed) enter(draft.parameters);
  enter(draft.scope.locals);
  return tickets.empty() ? nullptr : one_of(tickets);
}

Value read_at(Draft& draft, Variable& variable, ir::Offset offset) {
  // Inside an index, GT4Py would take the axis names for the outer field's.
  const bool plain = variable.axes == ir::kIJK && variable.data_dims.empty() && draft.index_nesting == 0;
  std::string text =
      plain && offset != ir::Offset{} && chance(8)
          ? with_named_axes(variable, offset)
          : subscripted(draft, variable, offset, std::to_string(offset.k), data_indices(draft, variable, false));
  Value value = note_read(draft, variable, std::move(text), offset, offset.k != 0);
  if (variable.data_dims.empty()) value.place = fmt::format("{} {} {} {}", variable.name, offset.i, offset.j, offset.k);
  return value;
}

Value read_element(Draft& draft, Variable& variable, const std::string& indices) {
  return note_read(draft, variable, subscripted(draft, variable, {}, "0", indices), {}, false);
}

Value read(Draft& draft, Variable& variable) {
  const Window window = window_of(draft, variable);
  const bool may_compute = draft.index_nesting < 2 && !draft.scope.closed;
  const bool whole_column = variable.parameter || (variable.defined == ir::Interval{} && !variable.filling &&
                                                   variable.born_block != draft.block_id());
  if (may_compute && variable.axes == ir::kIJK && whole_column && may_change_level(draft, variable) &&
      draft.wants(Feature::AbsoluteK, 5)) {
    return read_at_absolute_level(draft, variable);
  }
  const bool input = variable.kind == Kind::Input;
  ir::Offset offset;
  if (is_shiftable(draft, variable) && draft.wants(Feature::IjOffset, input ? 22 : 50)) {
    offset = horizontal_offset(variable.axes);
  }
  if (may_compute && window.lo < window.hi && draft.wants(Feature::VariableK, input ? 5 : 20)) {
    return read_at_runtime_offset(draft, variable, offset, window);
  }
  const bool must_move = window.lo > 0 || window.hi < 0;
  if (must_move || (window.lo < window.hi && draft.wants(Feature::KOffset, input ? 18 : 45))) {
    offset.k = level_offset(window);
  }
  return read_at(draft, variable, offset);
}

Value read_neighbour(Draft& draft, Variable& variable) {
  const Window window = window_of(draft, variable);
  const bool vertical = window.lo < window.hi && draft.allows(Feature::KOffset);
  if (is_shiftable(draft, variable) && window.lo <= 0 && window.hi >= 0 && !(vertical && chance(50))) {
    return read_at(draft, variable, horizontal_offset(variable.axes));
  }
  return vertical ? read_at(draft, variable, {0, 0, level_offset(window)}) : read(draft, variable);
}

void claim(Draft& draft, Variable& variable) {
  variable.written_block = draft.block_id();
  variable.written_step = draft.step;
}

std::string target_of(Draft& draft, Variable& variable) {
  claim(draft, variable);
  std::string level = "0";
  if (variable.axes.k && !variable.wide && draft.block().order != ir::Order::Parallel) {
    const Window window = offsets_within(draft, variable.defined);
    if (window.lo < window.hi && draft.wants(Feature::KWrite, 30)) {
      const bool runtime = draft.wants(Feature::VariableK, 40);
      level = runtime ? index_in(draft, window.lo, window.hi).text : std::to_string(level_offset(window));
    }
  }
  return subscripted(draft, variable, {}, level, data_indices(draft, variable, true));
}

Variable& varying_input(Draft& draft, bool integer, Range range) {
  Variable* found = pick(draft, [&](const Variable& variable) {
    return variable.kind == Kind::Input && variable.axes == ir::kIJK && variable.data_dims.empty() &&
           (integer ? is_integer(variable.type) : is_float(variable.type)) && !variable.range.special &&
           variable.texture == Texture{} && variable.range.lo == range.lo && variable.range.hi == range.hi;
  });
  if (found && (integer || draft.parameters.size() > 5 || !chance(30))) return *found;
  const Type type = integer ? draft.any_integer_type() : draft.any_float_type();
  return draft.add_parameter({"", Kind::Input, type, range});
}

Variable* maybe_new_input(Draft& draft, Type type, Range range) {
  if (draft.scope.closed) return nullptr;
  Variable input{"", Kind::Input, type, range};
  if (draft.wants_first(Feature::FlatField, 8)) {
    input.axes = one_of<ir::Axes>(
        {ir::kIJ, ir::kIJ, {.k = true}, {.i = true}, {.j = true}, {.i = true, .k = true}, {.j = true, .k = true}});
    if (draft.allows(Feature::DataDims) && chance(20)) input.data_dims = any_data_dims();
  } else if (draft.wants_first(Feature::DataDims, 10)) {
    input.data_dims = any_data_dims();
  } else if (draft.wants_first(Feature::Table, 6)) {
    input.axes = {};
    input.data_dims = any_data_dims();
  } else if (chance(3)) {
    input.axes = {};
    if (is_float(type)) input.range = kPositive;
  } else {
    return nullptr;
  }
  return &draft.add_parameter(std::move(input));
}

std::vector<int> any_data_dims() {
  std::vector<int> lengths{one_of({2, 3, 3, 4, 5, 1})};
  if (lengths[0] <= 3 && chance(30)) lengths.push_back(between(2, 3));
  return lengths;
}

}  // namespace plumbline::fuzz::generator
