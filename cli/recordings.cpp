#include "cli/recordings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/progress.h"
#include "report/result.h"
#include "support/files.h"
#include "support/text.h"

namespace plumbline::cli {

using verify::RecordedCall;
using verify::Status;

void RecordingOptions::declare(CLI::App& app) {
  app.add_flag("--whole", whole, "Of a recording: take the calls as one program, each on what the earlier ones leave");
  add(app, "--call", call, "N", "Of a recording: only this call")->excludes("--whole");
}

bool RecordingOptions::applies_to(const std::string& path, const SubjectOptions& subject) const {
  if (!verify::is_recording(path)) {
    if (whole || call)
      throw usage_error("`--whole` and `--call` go with one recording", "make one with `plumbline record`");
    return false;
  }
  const bool chooses = !subject.stencil.empty() || !subject.inputs.empty() || !subject.domain.empty() ||
                       !subject.definitions.empty() || !subject.origins.empty() || !subject.ranges.empty();
  if (!chooses) return true;
  throw file_error(path, "a recording brings its own programs and inputs, so no option can choose others",
                   "choose one of its calls with `--call N`", "usage");
}

CallByCall::CallByCall(const std::string& path, const RecordingOptions& options)
    : recording(path), options_(options), changes_(changes_between_calls(recording)) {
  if (recording.calls.empty()) throw file_error(path, "this recording has no call", "", "bad-recording");
  if (options.call && std::ranges::count(recording.calls, *options.call, &RecordedCall::number) == 0) {
    throw file_error(
        path, fmt::format("this recording has no call {}", *options.call),
        fmt::format("its first is {}, and its last {}", recording.calls.front().number, recording.calls.back().number),
        "usage");
  }
}

void CallByCall::look_for_nan(const RecordedCall& call, const verify::Judge& judge, Outcome& outcome) {
  const auto has_nan = [](const auto& output) {
    for (std::int64_t index = 0; is_float(output.second.type) && index < output.second.size(); ++index) {
      if (!std::isfinite(interp::element_of(output.second, index).real)) return true;
    }
    return false;
  };
  if (std::ranges::none_of(judge.ieee(), has_nan)) return;
  const std::vector<interp::Origin> origins =
      interp::find_origins(judge.program(), judge.call(), judge.limits(), judge.sample());
  if (origins.empty()) return;
  const SourcePos pos = recording.original_of(call, origins.front().expr->pos);
  const std::string line = render(
      {pos, fmt::format("this makes NaN or an infinity, which reaches {} of `{}`",
                        counted(origins.front().points, "point"), judge.program().fields[origins.front().output].name)},
      "note");
  outcome.json["makes_nan"] = report::with_position(Json::object(), pos);
  outcome.text += indented(line, 2);
  if (!first_nan_) first_nan_ = &call, nan_line_ = line;
}

void CallByCall::note_changes(std::size_t n, Outcome& outcome) const {
  outcome.json["changed_by_host"] = changes_[n];
  if (changes_[n].empty()) return;
  outcome.text +=
      fmt::format("  new inputs, which host code{} changed since the last call: {}\n",
                  recording.has_gaps ? " or a call that is not recorded" : "", fmt::join(changes_[n], ", "));
}

Outcome CallByCall::run(const Act& act, report::StencilReports& reports, bool stops) {
  Outcome whole;
  whole.json["stencils"] = Json::array();
  std::map<std::string, int> tally;
  report::ProgressLine progress;
  for (std::size_t n = 0; n < recording.calls.size() && !(stops && first_wrong_); ++n) {
    const RecordedCall& call = recording.calls[n];
    if (options_.call.value_or(call.number) != call.number) continue;
    progress.update(fmt::format("call {} of {}: {}", call.number, recording.calls.back().number, call.name));
    Outcome part{.json = {{"call", call.number}, {"name", call.name}, {"makes_nan", nullptr}}};
    try {
      if (call.obstacle.empty()) act(call, part);
    } catch (const std::exception&) {
      merge(part, report::outcome_of_exception());
      part.text += fmt::format("call {}: {}: {}\n", call.number, call.name, part.verdict);
    }
    if (!call.obstacle.empty()) {
      absorb(part, {Status::NoVerdict, "undecided",
                    fmt::format("call {}: {} is not checked: {}\n", call.number, call.name, call.obstacle)});
    }
    note_changes(n, part);
    if (part.status == Status::Fault && !first_wrong_) first_wrong_ = &call;
    if (part.verdict.empty()) {
      whole.text += part.text;
      continue;
    }
    reports.add({recording.folder.string(), fmt::format("call {}, {}", call.number, call.name)}, part);
    absorb(whole, part), ++tally[part.verdict];
    whole.json["stencils"].push_back(to_json(part));
  }
  if (tally.empty())
    throw usage_error("no call leaves an array that is among the results",
                      "name each NAME, for the last call that has such a parameter, or NAME@CALL");
  std::vector<std::string> counts;
  for (const auto& [verdict, count] : tally) counts.push_back(fmt::format("{} {}", count, verdict));
  whole.text =
      fmt::format("{}: {}{}: {}\n{}{}", recording.folder.string(), counted(std::ssize(recording.calls), "call"),
                  options_.whole ? ", as one program" : "", fmt::join(counts, ", "), answer(whole), whole.text);
  return whole;
}

std::string CallByCall::answer(Outcome& whole) const {
  std::string text;
  if (first_wrong_)
    text += fmt::format("the first call that goes wrong is {}, {}\n", first_wrong_->number, first_wrong_->name);
  if (first_nan_)
    text += fmt::format("the first call that makes a NaN or an infinity is {}, {}\n{}\n", first_nan_->number,
                        first_nan_->name, nan_line_);
  if (!recording.has_ended) text += "the recorded run did not come to its end; these are its calls until then\n";
  whole.json["first_wrong"] = first_wrong_ ? Json(first_wrong_->number) : Json();
  whole.json["first_nan"] = first_nan_ ? Json(first_nan_->number) : Json();
  whole.json["ended"] = recording.has_ended;
  return indented(text, 2);
}

}  // namespace plumbline::cli
