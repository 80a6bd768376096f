#include "report/subject.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ir/routine.h"
#include "ir/script_call.h"
#include "report/progress.h"
#include "report/result.h"
#include "support/text.h"
#include "verify/diagnosis/exercise.h"

namespace plumbline::report {
namespace {

void describe_settings(const verify::Subject& subject, Outcome& outcome) {
  std::vector<std::string> spelled;
  Json ranges = Json::object();
  for (const auto& [name, range] : subject.settings.ranges) {
    spelled.push_back(name + "=" + spell(range));
    ranges[name] = spell(range);
  }
  if (!subject.config.empty()) outcome.text += fmt::format("  settings: {}\n", subject.config);
  if (!spelled.empty()) outcome.text += fmt::format("  ranges: {}\n", fmt::join(spelled, " "));
  outcome.json["config"] = subject.config.empty() ? Json() : Json(subject.config);
  outcome.json["ranges"] = std::move(ranges);
}

}  // namespace

void introduce(const verify::Subject& subject, Outcome& outcome) {
  const ir::Program& program = subject.parsed.program;
  const ir::Index3 domain = subject.call.domain;
  Json origins = Json::object();
  for (ir::FieldId id = 0; id < subject.call.arguments.size(); ++id) {
    const ir::Field& field = program.fields[id];
    const ir::Argument& argument = subject.call.arguments[id];
    if (field.axes == ir::Axes{} || argument.array.shape.empty()) continue;
    origins[field.name] = Json(ir::on_axes(field.axes, argument.origin));
  }
  std::vector<std::string> shifted;
  for (const auto& [name, origin] : ir::origins_of(program, subject.call).by_field) {
    origins[name] = origin;
    shifted.push_back(fmt::format("{}={}", name, fmt::join(origin, ",")));
  }
  const bool has_domain = program.language == ir::Language::GTScript;
  outcome.text += fmt::format("{}: {}{}, with {}\n", subject.path, program.name,
                              !has_domain ? "" : fmt::format(" on {}x{}x{}", domain.i, domain.j, domain.k),
                              subject.seed ? fmt::format("random inputs of seed {}", *subject.seed) : subject.inputs);
  describe_settings(subject, outcome);
  if (subject.seed && !shifted.empty()) outcome.text += fmt::format("  origins: {}\n", fmt::join(shifted, " "));
  if (program.routine && !program.routine->absent.empty())
    outcome.text += fmt::format("  absent: {}\n", fmt::join(program.routine->absent, ", "));
  outcome.json["path"] = subject.path;
  outcome.json["stencil"] = program.name;
  outcome.json["domain"] = !has_domain ? Json() : Json::array({domain.i, domain.j, domain.k});
  outcome.json["origin"] = std::move(origins);
  outcome.json["seed"] = or_null(subject.seed);
  add_warnings(outcome, subject.parsed.warnings);
}

void warn_of_idle_parts(const verify::Subject& subject, const verify::Judge& judge, const verify::Standard& standard,
                        Outcome& outcome) {
  const verify::Exercise exercise = verify::exercise_of(judge, standard, subject.seed.has_value());
  Json lines = Json::array();
  for (const SourcePos& line : exercise.never_ran) lines.push_back(with_position(Json::object(), line));
  outcome.json["never_ran"] = std::move(lines);
  add_warnings(outcome, exercise.warnings);
}

Outcome outcome_of(const std::string& label, const verify::Result& result, interp::ErrorModel model) {
  Json json = to_json(result);
  json["policy"] = name_of(model.policy);
  json["libm"] = name_of(model.libm);
  json["port_ulps"] = model.policy == interp::Policy::Port ? Json(model.port_ulps) : Json();
  return {status_of(result.verdict), std::string(name_of(result.verdict)), indented(label + ": " + render(result), 2),
          std::move(json)};
}

Outcome outcome_of(const backend::Target& target, const verify::Result& result) {
  Outcome outcome = outcome_of(target.spec, result, target.model);
  outcome.json.update({{"backend", target.spec}, {"layout", name_of(target.layout)}});
  return outcome;
}

void report_rejection(const verify::Subject& subject, const std::optional<Diagnostic>& reason, Outcome& outcome) {
  add_warnings(outcome, subject.stored.warnings);
  if (!reason) {
    return absorb(outcome,
                  {verify::Status::Fault, "not-rejected",
                   subject.path + ": not-rejected: the case expects a refusal, but it is legal and has a meaning\n"});
  }
  outcome.verdict = "rejected";
  outcome.text =
      fmt::format("{}: rejected, as the case expects\n{}", subject.path, indented(render(*reason, "reason"), 2));
  outcome.json["reason"] = to_json(*reason);
}

Outcome for_each_stencil(const std::vector<verify::Located>& located,
                         const std::function<void(const verify::Located&, Outcome&)>& act,
                         const std::function<void(const verify::Located&, const Outcome&)>& note) {
  Outcome whole;
  Json listed = Json::array();
  std::map<std::string, int> tally;
  ProgressLine progress;
  for (const verify::Located& each : located) {
    if (located.size() > 1)
      progress.update(fmt::format("stencil {} of {}: {}", listed.size() + 1, located.size(),
                                  each.stencil.empty() ? each.path : each.stencil));
    Outcome part;
    part.json = Json::object({{"path", each.path}, {"stencil", each.stencil.empty() ? Json() : Json(each.stencil)}});
    try {
      if (each.failure) std::rethrow_exception(each.failure);
      act(each, part);
    } catch (const std::exception&) {
      const Outcome failure = outcome_of_exception();
      merge(part, failure);
      if (located.size() > 1) {
        part.text +=
            fmt::format("{}: {}{}{}\n", each.path, each.stencil, each.stencil.empty() ? "" : ": ", failure.verdict);
      }
    }
    if (note) note(each, part);
    absorb(whole, part);
    listed.push_back(to_json(part));
    ++tally[part.verdict];
  }
  if (located.size() > 1) {
    std::vector<std::string> counts;
    for (const auto& [verdict, count] : tally) counts.push_back(fmt::format("{} {}", count, verdict));
    const bool are_routines =
        std::ranges::all_of(located, [](const verify::Located& each) { return front::is_fortran(each.path); });
    whole.text +=
        fmt::format("{} {}: {}\n", located.size(), are_routines ? "routines" : "stencils", fmt::join(counts, ", "));
  }
  whole.json["stencils"] = std::move(listed);
  return whole;
}

}  // namespace plumbline::report
