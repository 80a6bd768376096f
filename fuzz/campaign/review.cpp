#include "fuzz/campaign/review.h"

#include <fmt/format.h>

#include <algorithm>

namespace plumbline::fuzz {

Review::Review(const Campaign& campaign, const Folder& folder, Ledger& ledger, Scheduler& scheduler, Pool& pool)
    : campaign_(campaign),
      folder_(folder),
      ledger_(ledger),
      scheduler_(scheduler),
      pool_(pool),
      triage_(folder, ledger.state().buckets, [this](const Finding& finding) { return knows(finding); }) {}

bool Review::knows(const Finding& finding) const { return is_known(campaign_.known, finding, ledger_.state().fixed); }

bool Review::has_enough_findings() const {
  const auto is_new = [&](const Finding& finding) { return !knows(finding); };
  return campaign_.max_findings && suspects_done_ == 0 &&
         std::ranges::count_if(findings(), is_new) >= *campaign_.max_findings;
}

const Suspect& Review::suspect() const { return scheduler_.trial_at(ledger_.entered())->suspects[suspects_done_]; }

void Review::enter_trials() {
  while (!is_shrinking_ && !is_complete()) {
    const std::int64_t position = ledger_.entered();
    const Trial* trial = scheduler_.trial_at(position);
    if (!trial) return;
    if (suspects_done_ == trial->suspects.size()) {
      ledger_.enter(*trial, triage_.buckets());
      scheduler_.forget(position);
      suspects_done_ = 0;
    } else if (triage_.presume(suspect(), position)) {
      ++suspects_done_;
    } else if (Clock::now() >= ledger_.deadline()) {
      file(false);
    } else {
      start_shrinking();
    }
  }
}

void Review::start_shrinking() {
  const ShrinkOptions options{.deadline = ledger_.deadline(),
                              .rename = true,
                              .shunned = scheduler_.steering().patterns_at(INT64_MAX - 1, findings()),
                              .likely_pass = suspect().signature.pass};
  pool_.start(kShrinking, [&] { return Json(shrink_suspect(campaign_.experiment, suspect(), folder_, options)); });
  is_shrinking_ = true;
}

void Review::end_shrinking(bool has_shrunk_case) {
  is_shrinking_ = false;
  file(has_shrunk_case);
}

void Review::file(bool has_shrunk_case) {
  const Finding* finding = triage_.file(suspect(), ledger_.entered(), has_shrunk_case);
  ++suspects_done_;
  if (!finding) return;
  campaign_.on_news(fmt::format("{} finding: {}, in {}", knows(*finding) ? "known" : "new", spell(finding->signature),
                                finding->folder.string()));
  if (finding->shrunk) scheduler_.steer_after(ledger_.entered());
}

void Review::tidy_pending() const {
  std::vector<Finding> kept = findings();
  for (const std::filesystem::path& folder : campaign_.own_cases_below(folder_.pending())) {
    Finding finding = load_finding(folder);
    const bool ran_ahead = has_enough_findings() && finding.program >= campaign_.index_at(ledger_.entered());
    if (ran_ahead || std::ranges::any_of(kept, [&](const Finding& old) { return repeats(old, finding); })) {
      remove_case(folder);
    } else {
      kept.push_back(std::move(finding));
    }
  }
}

}  // namespace plumbline::fuzz
