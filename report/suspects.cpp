#include "report/suspects.h"

#include <fmt/format.h>

#include "report/result.h"
#include "report/subject.h"
#include "support/text.h"

namespace plumbline::report {
namespace {

using Support = verify::Suspect::Support;

constexpr std::size_t kSuspectsPrinted = 5;

Json suspect_json(const verify::Suspect& suspect) {
  constexpr std::string_view kSupports[] = {"same-bits", "within-rounding", "partial", "data-flow"};
  const bool has_hypothesis = suspect.support != Support::DataFlow;
  Json json = with_position(Json::object(), suspect.pos);
  json.update({{"hypothesis", has_hypothesis ? Json("as if " + suspect.hypothesis) : Json()},
               {"kind", has_hypothesis ? Json(suspect.kind) : Json()},
               {"reproduces", suspect.reproduces()},
               {"support", kSupports[static_cast<std::size_t>(suspect.support)]}});
  return json;
}

std::string claim_in(const verify::Suspect& suspect) {
  switch (suspect.support) {
    case Support::SameBits: return fmt::format("as if {} (reproduces the whole file, bit for bit)", suspect.hypothesis);
    case Support::WithinRounding:
      return fmt::format("as if {} (reproduces the whole file, within rounding)", suspect.hypothesis);
    case Support::Partial:
      return fmt::format("as if {} (accounts for {} of the {} tried)", suspect.hypothesis, suspect.explained,
                         counted(suspect.of, "differing point"));
    case Support::DataFlow: break;
  }
  return "suspect by the data flow";
}

}  // namespace

std::vector<Note> lines_of(const verify::Inquest& inquest) {
  std::vector<Note> lines;
  for (const verify::Suspect& suspect : inquest.suspects) {
    if (lines.size() < kSuspectsPrinted) lines.push_back({suspect.pos, claim_in(suspect)});
  }
  return lines;
}

std::string summary_of(const verify::Inquest& inquest) {
  const std::vector<verify::Suspect>& suspects = inquest.suspects;
  if (inquest.result.verdict == verify::Verdict::Identical) return "nothing differs, so there is nothing to explain";
  if (inquest.is_of_liberties && suspects.empty())
    return "it differs by rounding, and no liberty that was tried explains its bits";
  if (inquest.is_of_liberties) {
    return suspects.front().reproduces() ? "these liberties of a compiler, together, explain all its bits"
                                         : "these liberties of a compiler, together, explain most of its bits";
  }
  if (suspects.empty()) return "no line is suspect: no statement writes the points that differ";
  const auto reproducing = std::ranges::count_if(suspects, &verify::Suspect::reproduces);
  if (reproducing == 1) return "one line explains it";
  if (reproducing > 1) return fmt::format("{} lines would explain it; the likeliest comes first", reproducing);
  return fmt::format("no hypothesis was shown to reproduce the file ({} of {} were run), so the lines are ranked by {}",
                     inquest.tried, inquest.hypotheses,
                     suspects.front().support == Support::Partial ? "what comes nearest, and by the data flow"
                                                                  : "the data flow alone");
}

Outcome outcome_of(const std::string& label, const verify::Inquest& inquest, interp::ErrorModel model) {
  Outcome outcome = outcome_of(label, inquest.result, model);
  std::string text = summary_of(inquest) + "\n";
  outcome.json["suspects"] = Json::array();
  for (const verify::Suspect& suspect : inquest.suspects) outcome.json["suspects"].push_back(suspect_json(suspect));
  int rank = 0;
  for (const Note& line : lines_of(inquest))
    text += plumbline::render({line.pos, line.message}, fmt::format("suspect {}", ++rank)) + "\n";
  outcome.json["search"] = {{"hypotheses", inquest.hypotheses}, {"tried", inquest.tried}, {"whole_runs", inquest.cost}};
  outcome.text = render_explained(label, inquest.result, text);
  return outcome;
}

}  // namespace plumbline::report
