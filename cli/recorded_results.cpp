#include "cli/recorded_results.h"

#include <fmt/format.h>

#include "support/files.h"

namespace plumbline::cli {

using verify::RecordedCall;

RecordedResults::RecordedResults(const verify::Recording& recording, const RecordingOptions& options,
                                 std::string actual, const SubjectOptions& subject, verify::Criteria criteria,
                                 const verify::VerifyOptions& judging)
    : recording_(recording),
      whole_(options.whole),
      actual_(std::move(actual)),
      layout_(subject.settings().layout),
      criteria_(std::move(criteria)),
      sequence_(recording) {
  if (!criteria_.standard.outputs.empty() && !options.call && recording.calls.size() > 1)
    throw usage_error("on a recording, `--outputs` goes with `--call N`");
  if (verify::is_recording(actual_)) {
    other_.emplace(actual_);
  } else if (!actual_.empty() && whole_) {
    if (judging.sample > 0)
      throw usage_error("each call needs all that the earlier ones leave, so `--sample` does not apply");
    finals_ = final_outputs_of(recording);
  } else if (!actual_.empty() && !options.call && recording.calls.size() > 1) {
    throw usage_error("which results does `--actual` hold?",
                      "give `--call N` for those of one call, or `--whole` for the arrays at the end of the run");
  }
}

RecordedResults::Trial RecordedResults::trial_of(const RecordedCall& call) {
  if (!finals_.empty()) return final_trial_of(call);
  if (other_) {
    const auto twin = std::ranges::find(other_->calls, call.number, &RecordedCall::number);
    if (twin == other_->calls.end() || !twin->obstacle.empty())
      throw file_error(actual_, fmt::format("it has no arrays of a call {}", call.number), "record both runs alike",
                       "missing-array");
    Trial trial{recording_.subject_of(call, other_->inputs_of(*twin)), {other_->results_of(*twin)}, actual_, criteria_};
    trial.subject.inputs = "the inputs that it had in " + actual_;
    return trial;
  }
  Trial trial{recording_.subject_of(call), {}, actual_.empty() ? call.backend + ", as recorded" : actual_, criteria_};
  trial.subject.settings.layout = layout_;
  trial.results = actual_.empty() ? data::DataFile{recording_.results_of(call)} : read_results(trial.subject, actual_);
  return trial;
}

RecordedResults::Trial RecordedResults::final_trial_of(const RecordedCall& call) {
  const verify::FinalOutputs& own = finals_[&call - recording_.calls.data()];
  Trial trial{sequence_.subject_of(call), {}, actual_, criteria_};
  data::DataLayout layout = layout_;
  data::Parameters parameters = ir::parameters_of(trial.subject.parsed.program);
  std::erase_if(parameters, [&](const data::Parameter& parameter) { return !own.names.contains(parameter.name); });
  for (const auto& [parameter, name] : own.names)
    layout.variables[parameter] = layout_.variables.contains(name) ? layout_.variables.at(name) : name;
  trial.results = data::read_data(actual_, parameters, layout, data::Digits::All, data::Moment::After);
  std::erase_if(trial.results.values.unusable, [&](const auto& entry) { return !own.names.contains(entry.first); });
  for (const data::Parameter& parameter : parameters) {
    if (trial.results.values.find(parameter.name)) trial.criteria.standard.outputs.insert(parameter.name);
  }
  trial.criteria.left_out = own.overwritten;
  trial.is_judged = !trial.criteria.standard.outputs.empty();
  return trial;
}

void RecordedResults::keep(const RecordedCall& call, const Trial& trial, verify::Judge& judge, Outcome& outcome) {
  if (!finals_.empty()) return sequence_.keep(call, trial.subject, judge.ieee(), &judge.bounds_for(criteria_));
  if (!whole_) return;
  const verify::Subject chained = sequence_.subject_of(call);
  const Arrays ieee = interp::run_ieee(chained.parsed.program, chained.call, judge.limits());
  const double drift = verify::drift_between(ieee, trial.results.values.arrays);
  sequence_.keep(call, chained, ieee);
  outcome.json["drift"] = drift;
  if (drift > 0)
    outcome.text +=
        fmt::format("  by now the results are {:.2g} of their size from an `ieee` run of all calls\n", drift);
}

void excuse(const RecordedCall& call, verify::Result& result) {
  if (result.verdict != verify::Verdict::Wrong || call.doubt.empty()) return;
  result.verdict = verify::Verdict::Undecided;
  result.message = call.doubt + "; if that is not the cause, it is wrong";
}

}  // namespace plumbline::cli
