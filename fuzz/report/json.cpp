#include "fuzz/features.h"
#include "fuzz/report.h"

namespace plumbline::fuzz {

Json to_json(const Finding& finding) {
  const front::Found& found = finding.found();
  const ir::Index3 domain = finding.saved.domain;
  const bool saved = !finding.folder.empty();
  return Json::object(
      {{"path", saved ? Json(finding.folder.string()) : Json()},
       {"verdict", found.verdict},
       {"backend", found.backend},
       {"pass", finding.signature.pass},
       {"cures", finding.cures},
       {"signature", spell(finding.signature)},
       {"seed", or_null(found.seed)},
       {"program", or_null(finding.program)},
       {"shrunk", finding.shrunk},
       {"statements", finding.statements},
       {"original_statements", finding.original_statements},
       {"language", ir::spelling_of(finding.language)},
       {"domain", finding.language != ir::Language::GTScript ? Json() : Json::array({domain.i, domain.j, domain.k})},
       {"source", finding.saved.source->text},
       {"report", finding.report},
       {"command", saved ? Json(command_for(finding)) : Json()}});
}

Json to_json(const Summary& summary) {
  Json findings = Json::array(), campaigns = Json::array(), shards = Json::array();
  for (const Listed& listed : summary.findings) {
    findings.push_back(to_json(listed.finding));
    findings.back().update({{"known", listed.known}, {"failures", listed.failures}, {"presumed", listed.presumed}});
  }
  for (const Identity& campaign : summary.campaigns) campaigns.push_back(to_json(campaign));
  for (const ShardSummary& shard : summary.shards) {
    shards.emplace_back(Json::object({{"seed", shard.seed},
                                      {"shard", shard.shard},
                                      {"state", name_of(shard.state)},
                                      {"reason", shard.reason},
                                      {"programs", shard.programs}}));
  }

  const Tally& tally = summary.tally;
  Json json = Json::object(
      {{"programs", tally.total("programs")}, {"findings", findings}, {"new_findings", summary.new_findings()}});
  for (const char* name : {"passed", "failed", "undecided", "unsupported", "discarded", "errors", "loose", "witnessed",
                           "unchecked_inputs", "calls", "discarded_calls", "probes", "strict", "large"}) {
    json[name] = tally.total(name);
  }
  json.update({{"decided", tally.decided},
               {"median_live_statements", tally.median_live()},
               {"features", tally.features},
               {"pairs", tally.pairs},
               {"passes", tally.passes},
               {"seconds", summary.seconds},
               {"programs_per_second", summary.programs_per_second},
               {"doubts", summary.doubts},
               {"versions", summary.versions},
               {"campaigns", campaigns},
               {"shards", shards}});
  return json;
}

}  // namespace plumbline::fuzz
