#include "verify/judge/masked.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "interp/observers/masks.h"
#include "ir/walk.h"
#include "support/files.h"
#include "support/text.h"
#include "verify/judge/numbers.h"
#include "verify/judge/sample.h"

namespace plumbline::verify {
namespace {

using interp::Feed;

constexpr std::int64_t kProbedColumns = 64;

InputError never_written(const std::string& path, const std::string& name, const data::Mask& mask) {
  return file_error(path, fmt::format("the array `{}` was never written: all of it is masked, by {}", name, mask.cause),
                    "write the variable before the file is closed", "never-written");
}

bool is_read(const ir::Program& program, ir::FieldId id) {
  bool found = false;
  ir::for_each_expr(program, [&](const ir::Expr& expr) { found |= ir::field_read_by(expr) == id; });
  return found;
}

/// An output may start without values, if the stencil writes it before it reads it.
bool feeds_a_whole_output(const ir::Program& program, const ir::Call& call, const data::Masks& masks) try {
  const interp::Columns sample = sample_columns(program, call, kProbedColumns, 0);
  return std::ranges::any_of(interp::follow_masks(program, call, masks, {}, sample), [](const auto& output) {
    return std::ranges::count(output.second, Feed::Masked) > 0 && std::ranges::count(output.second, Feed::Plain) == 0;
  });
} catch (const NoMeaning&) {
  return false;  // The run itself will say why.
}

class MaskedResults {
 public:
  MaskedResults(Judge& judge, const data::Masks& inputs, data::DataFile actual, Criteria criteria)
      : judge_(judge),
        program_(judge.program()),
        call_(judge.call()),
        inputs_(inputs),
        actual_(std::move(actual)),
        criteria_(std::move(criteria)),
        feeds_(interp::follow_masks(program_, call_, inputs, judge.limits(), judge.sample())) {
    for (ir::FieldId id = 0; id < call_.arguments.size(); ++id) {
      const auto mask = inputs.find(program_.fields[id].name);
      if (mask == inputs.end() || mask->second.covers_all()) continue;
      patchy_.push_back({id, &mask->second, ir::grid_of(program_, call_, id)});
    }
  }

  Result judge() {
    for (ir::FieldId id = 0; id < call_.arguments.size(); ++id) sort_masked(id);
    Result result = judge_file(judge_, actual_.values, criteria_);
    if (set_aside_fed(*result.judgement)) result = judge_file(judge_, std::move(actual_.values), criteria_);
    Judgement& judgement = *result.judgement;
    judgement.masked = masked_;
    if (judgement.points == 0 && judgement.is_vacuous() && !criteria_.left_out.empty())
      result.message = "nothing was checked: each point is masked, or fed by a masked input";
    if (doubts_.empty()) return result;
    if (result.verdict != Verdict::Wrong) result.verdict = judgement.verdict = Verdict::Undecided;
    if (!result.message.empty()) doubts_.push_back(result.message);
    result.message = fmt::format("{}", fmt::join(doubts_, "\n"));
    return result;
  }

 private:
  /// An input that is masked at some points only.
  struct Patchy {
    ir::FieldId id;
    const data::Mask* mask;
    ir::Grid grid;
  };

  /// Whether `input` lacks a value at a point of an output that has all of its axes.
  [[nodiscard]] static bool is_masked_at(const Patchy& input, const ir::Grid& output, const ir::Position& point) {
    if (!input.grid.axes_of(ir::Axis::Kind::Subscript).empty()) {
      const auto has_bounds_of = [](const ir::Axis& a, const ir::Axis& b) {
        return a.length == b.length && a.origin == b.origin;
      };
      return std::ranges::equal(input.grid.axes, output.axes, has_bounds_of) &&
             (*input.mask)[input.grid.index_of(point).value()];
    }
    ir::Position position;
    for (const ir::Axis& axis : input.grid.axes) {
      if (axis.kind == ir::Axis::Kind::Data) break;
      const std::optional<std::size_t> place = output.find(axis.name);
      if (!place) return false;
      position.push_back(point[*place]);
    }
    if (position.empty()) return false;
    position.resize(input.grid.axes.size());
    const std::optional<std::int64_t> first = input.grid.index_of(position);
    if (!first) return false;
    const auto flags = input.mask->flags.as<bool>().subspan(*first, input.grid.count(ir::Axis::Kind::Data));
    return std::ranges::count(flags, true) > 0;
  }

  [[nodiscard]] bool is_masked_in_inputs(const ir::Grid& output, std::int64_t index) const {
    const ir::Position point = output.position_of(index);
    return std::ranges::any_of(patchy_, [&](const Patchy& input) { return is_masked_at(input, output, point); });
  }

  void leave_out(const std::string& name, std::int64_t index) {
    std::vector<bool>& flags = criteria_.left_out[name];
    flags.resize(actual_.values.arrays.at(name).size());
    flags[index] = true;
  }

  /// Leaves out those of a parameter's masked elements that the inputs account for, and notes the others.
  void sort_masked(ir::FieldId id) {
    const std::string& name = program_.fields[id].name;
    const auto found = actual_.masks.find(name);
    if (found == actual_.masks.end() || found->second.flags.shape != call_.arguments[id].array.shape) return;
    const bool is_output = feeds_.contains(name);
    if (is_output && !criteria_.standard.judges(name)) return;
    const data::Mask& mask = found->second;
    const data::Mask* own = inputs_.contains(name) ? &inputs_.at(name) : nullptr;
    const Array& values = actual_.values.arrays.at(name);
    const Array& ieee = is_output ? judge_.ieee().at(name) : call_.arguments[id].array;
    const std::vector<bool> judged = elements_to_judge(program_, call_, id, judge_.sample());
    const ir::Grid grid = ir::grid_of(program_, call_, id);

    std::int64_t strays = 0;
    for (std::int64_t n = 0; n < values.size(); ++n) {
      if (!mask[n] || (!judged.empty() && !judged[n])) continue;
      const Feed feed = is_output ? feeds_.at(name)[n] : Feed::Unwritten;
      const Number value = number_at(values, n);
      const bool is_as_computed = distance_between(value, number_at(ieee, n)) == 0;
      if (feed == Feed::Unwritten && own && (*own)[n]) {
        leave_out(name, n);  // It is as it came, though the two files may mark it differently.
      } else if (feed == Feed::Masked || (is_output && is_masked_in_inputs(grid, n))) {
        leave_out(name, n), ++masked_;
      } else if (!is_as_computed || (feed == Feed::Plain && !is_nan(value))) {  // xarray masks each NaN.
        ++strays;
      }
    }
    if (strays == 0) return;
    if (mask.covers_all() && !is_nan(number_at(values, 0))) throw never_written(actual_.values.path, name, mask);
    doubts_.push_back(fmt::format("`{}` is masked, by {}, at {} where the inputs are not", name, mask.cause,
                                  counted(strays, "point")));
  }

  /// The model may have had other numbers where the file has fill values, so a result that those feed is never wrong.
  bool set_aside_fed(const Judgement& judgement) {
    const std::size_t before = doubts_.size();
    for (const FieldReport& field : judgement.fields) {
      if (field.verdict != Verdict::Wrong || !feeds_.contains(field.name)) continue;
      std::int64_t count = 0;
      for (std::int64_t n = 0; n < std::ssize(field.elements); ++n) {
        if (field.elements[n] && feeds_.at(field.name)[n] == Feed::Masked) leave_out(field.name, n), ++count;
      }
      if (count == 0) continue;
      doubts_.push_back(
          fmt::format("`{}` differs at {} that masked inputs feed: mask those too, or save the numbers "
                      "that the model had",
                      field.name, counted(count, "point")));
    }
    return doubts_.size() > before;
  }

  Judge& judge_;
  const ir::Program& program_;
  const ir::Call& call_;
  const data::Masks& inputs_;
  data::DataFile actual_;
  Criteria criteria_;
  interp::Feeds feeds_;
  std::vector<Patchy> patchy_;
  std::int64_t masked_ = 0;
  std::vector<std::string> doubts_;  ///< Each bars a pass.
};

}  // namespace

void require_written(const ir::Program& program, const ir::Call& call, const data::Masks& inputs,
                     const std::string& path) {
  const std::vector<bool> written = ir::written_fields(program);
  for (ir::FieldId id = 0; id < call.arguments.size(); ++id) {
    const auto mask = inputs.find(program.fields[id].name);
    if (mask == inputs.end() || !mask->second.covers_all() || !is_read(program, id)) continue;
    if (!written[id] || feeds_a_whole_output(program, call, {*mask}))
      throw never_written(path, mask->first, mask->second);
  }
}

Result judge_masked(Judge& judge, const data::Masks& inputs, data::DataFile actual, Criteria criteria) {
  if (inputs.empty() && actual.masks.empty()) return judge_file(judge, std::move(actual.values), criteria);
  return MaskedResults(judge, inputs, std::move(actual), std::move(criteria)).judge();
}

}  // namespace plumbline::verify
