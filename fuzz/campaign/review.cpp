#include "fuzz/campaign/review.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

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
      drop_shrinking(suspect());
      ++suspects_done_;
    } else if (const auto own = shrinkings_.find(suspect().name); own != shrinkings_.end()) {
      is_shrinking_ = !own->second.has_shrunk_case.has_value();
      if (!is_shrinking_) file(own->second.has_shrunk_case == true);
    } else if (Clock::now() >= ledger_.deadline()) {
      file(false);
    } else {
      start_shrinking(suspect(), position);
      is_shrinking_ = true;
    }
  }
}

/// No finding that is still to come takes back these trials, or steers them.
void Review::shrink_ahead() {
  const std::int64_t end = scheduler_.steering().effect_of(ledger_.entered());
  for (const auto& [position, trial] : scheduler_.ended()) {
    if (!is_shrinking_ || position >= end) return;
    const std::size_t first = position == ledger_.entered() ? suspects_done_ : 0;
    for (const Suspect& later : std::span(trial.suspects).subspan(first)) {
      if (pool_.size() >= campaign_.jobs) return;
      if (is_external(later.signature) && !shrinkings_.contains(later.name) && !triage_.has_seen(later))
        start_shrinking(later, position);
    }
  }
}

void Review::start_shrinking(const Suspect& suspect, std::int64_t position) {
  // What is shrunk ahead of its turn must come out as it would in its turn.
  const std::int64_t steered_as = is_external(suspect.signature) ? position : INT64_MAX - 1;
  const ShrinkOptions options{.deadline = ledger_.deadline(),
                              .rename = true,
                              .shunned = scheduler_.steering().patterns_at(steered_as, findings()),
                              .likely_pass = suspect.signature.pass};
  shrinkings_[suspect.name] = {--last_id_, position};
  pool_.start(last_id_, [&] { return Json(shrink_suspect(campaign_.experiment, suspect, folder_, options)); });
}

void Review::drop_shrinking(const Suspect& suspect) {
  const auto own = shrinkings_.extract(suspect.name);
  if (!own) return;
  pool_.cancel(own.mapped().id, own.mapped().id);
  remove_case(folder_.pending() / shrunk_name(suspect));
}

void Review::receive(const Pool::Done& done) {
  for (auto& [name, shrinking] : shrinkings_) {
    if (shrinking.id != done.id) continue;
    if (done.error) {
      ledger_.note_error(
          fmt::format("shrinking program {}: {:.2000}", campaign_.index_at(shrinking.position), *done.error));
    }
    shrinking.has_shrunk_case = done.value.flag();
    if (is_shrinking_ && name == suspect().name) return file(done.value.flag());
  }
}

void Review::stop_shrinking() {
  pool_.cancel(INT64_MIN, -1);
  for (auto& [name, shrinking] : shrinkings_) shrinking.has_shrunk_case = shrinking.has_shrunk_case.value_or(false);
  if (is_shrinking_) file(false);
}

void Review::file(bool has_shrunk_case) {
  is_shrinking_ = false;
  shrinkings_.erase(suspect().name);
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
