#include "report/parting.h"

#include <fmt/format.h>

#include "report/result.h"
#include "report/subject.h"
#include "support/text.h"

namespace plumbline::report {
namespace {

Json parting_json(const std::optional<verify::PartingValue>& side) {
  if (!side) return {};
  Json json = with_position(Json::object(), side->pos);
  json["field"] = side->location ? Json(side->location->field) : Json();
  json.update(to_json(side->location.value_or(ir::Location{})));
  json["value"] = side->location ? Json(side->value) : Json(side->value != 0);
  return json;
}

}  // namespace

std::string summary_of(const verify::Comparison& comparison) {
  if (comparison.result.judgement->fields.empty()) return "the two do not part on these inputs";
  if (comparison.own && comparison.other)
    return comparison.own->location ? "they first part at this value" : "they first part at this test";
  return comparison.own || comparison.other ? "only one of them stores this value"
                                            : "neither stores the point that differs";
}

std::vector<Note> lines_of(const verify::Comparison& comparison) {
  std::vector<Note> lines;
  for (const std::optional<verify::PartingValue>& side : {comparison.own, comparison.other}) {
    if (!side) continue;
    lines.push_back({side->pos, side->location ? fmt::format("`{}` is {}", spell(*side->location), side->value)
                                               : fmt::format("the test is {}", side->value != 0)});
  }
  return lines;
}

Outcome outcome_of(const std::string& label, const verify::Comparison& comparison, interp::ErrorModel model) {
  Outcome outcome = outcome_of(label, comparison.result, model);
  std::string text = summary_of(comparison) + "\n";
  for (const Note& line : lines_of(comparison)) text += plumbline::render({line.pos, line.message}, "note") + "\n";
  const Json both{{"own", parting_json(comparison.own)}, {"other", parting_json(comparison.other)}};
  outcome.json["parting"] = comparison.own || comparison.other ? both : Json();
  outcome.text = render_explained(label, comparison.result, text);
  return outcome;
}

}  // namespace plumbline::report
