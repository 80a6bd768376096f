#include "verify/suspects/suspects.h"

#include <fmt/ranges.h>

#include "verify/diagnosis/causes.h"
#include "verify/judge/masked.h"
#include "verify/suspects/search.h"

namespace plumbline::verify {

Result judge_by_proof_first(Judge& judge, const data::Masks& inputs, const data::DataFile& actual,
                            const Criteria& criteria) {
  Criteria rigorous = criteria;
  rigorous.standard.rigorous = true;
  Result result = judge_masked(judge, inputs, actual, rigorous);
  if (result.verdict == Verdict::Undecided && !criteria.standard.rigorous)
    return judge_masked(judge, inputs, actual, criteria);
  if (result.verdict != Verdict::Wrong || criteria.standard.rigorous) return result;
  std::vector<std::string> open;
  std::erase_if(result.judgement->fields, [&](const FieldReport& field) {
    return field.verdict != Verdict::Wrong && (open.push_back(field.name), true);
  });
  if (!open.empty()) {
    result.message += fmt::format("{}not settled, since the verdict needed no witnesses: {}",
                                  result.message.empty() ? "" : "\n", fmt::join(open, ", "));
  }
  return result;
}

void suspects::add_suspect(Suspect suspect, std::vector<Suspect>& suspects) {
  const auto is_its_line = [&](const Suspect& other) { return line_key(other.pos) == line_key(suspect.pos); };
  if (suspects.size() < kMostSuspects && std::ranges::none_of(suspects, is_its_line))
    suspects.push_back(std::move(suspect));
}

Inquest find_suspects(Judge& judge, const data::Masks& inputs, const data::DataFile& actual, const Criteria& criteria) {
  Inquest inquest{judge_by_proof_first(judge, inputs, actual, criteria)};
  if (inquest.result.verdict == Verdict::Identical) return inquest;
  put_causes_first(judge.program(), inquest.result.judgement->fields);
  const suspects::Sites sites(judge.program());
  suspects::Trials trials(sites.program, judge, actual, *inquest.result.judgement, criteria);
  if (trials.windows.empty()) return inquest;

  const bool passes = inquest.result.verdict == Verdict::WithinBounds;
  if (passes || trials.wrong_points() == 0 || criteria.model.policy == interp::Policy::Strict)
    search_for_liberties(sites, trials, inquest);
  inquest.is_of_liberties = passes || !inquest.suspects.empty();
  if (trials.wrong_points() > 0 && (inquest.suspects.empty() || !inquest.suspects.front().reproduces())) {
    Inquest slips{inquest.result};
    const suspects::Passes is_passed = [&](const ir::Program& program) {
      Judge other(program, judge.call(), judge.limits(), judge.sample());
      return status_of(judge_by_proof_first(other, inputs, actual, criteria).verdict) == Status::Agreed;
    };
    search_for_slips(sites, judge, trials, is_passed, slips);
    // A result that passes is put down to a slip only by one that reproduces it.
    const bool is_found = !slips.suspects.empty() && slips.suspects.front().reproduces();
    if (is_found || !inquest.is_of_liberties) inquest = std::move(slips);
  }
  inquest.cost = trials.cost();
  return inquest;
}

}  // namespace plumbline::verify
