#include "fuzz/campaign/ledger.h"

#include <algorithm>

namespace plumbline::fuzz {
namespace {

constexpr std::size_t kMaxErrors = 20;
constexpr Seconds kLongestTime = std::chrono::years(100);

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

}  // namespace

Ledger::Ledger(const Campaign& campaign, const Folder& folder, ShardState state)
    : campaign_(campaign), folder_(folder), state_(std::move(state)) {
  if (state_.state == RunState::Finished) state_.seconds_this_round = 0;
  state_.state = RunState::Running;
  state_.reason.clear();
  if (!campaign.time) return;
  const Seconds left = std::min(*campaign.time, kLongestTime) - Seconds(state_.seconds_this_round);
  deadline_ = last_saved_ + std::chrono::duration_cast<Clock::duration>(left);
}

void Ledger::enter(const Trial& trial, const std::vector<Bucket>& buckets) {
  state_.tally += trial.tally;
  state_.buckets = buckets;
  for (const std::string& line : campaign_.lacking) {
    if (std::ranges::count(state_.lacking, line) == 0) state_.lacking.push_back(line);
  }
}

void Ledger::note_error(const std::string& line) {
  if (state_.errors.size() >= kMaxErrors) return;
  state_.errors.push_back(line);
  campaign_.on_news("error in Plumbline, " + line);
}

void Ledger::save() {
  const Clock::time_point now = Clock::now();
  const double seconds = Seconds(now - last_saved_).count();
  last_saved_ = now;
  state_.seconds += seconds;
  state_.seconds_this_round += seconds;
  folder_.save(campaign_.shard, state_);
}

void Ledger::close(RunState end, const std::string& reason) try {
  state_.state = end;
  state_.reason = first_line(reason);
  save();
} catch (const InputError& error) {
  if (end != RunState::Stopped) state_.reason = first_line(error.what());
  state_.state = RunState::Stopped;
}

}  // namespace plumbline::fuzz
