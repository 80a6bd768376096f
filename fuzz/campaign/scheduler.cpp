#include "fuzz/campaign/scheduler.h"

#include <algorithm>

namespace plumbline::fuzz {
namespace {

/// How far each job may run ahead of a program that is slow or being shrunk.
constexpr std::int64_t kLead = 128;

}  // namespace

void Scheduler::start_batches(std::int64_t entered, bool finding_is_likely, const std::vector<Finding>& findings) {
  std::int64_t horizon = entered + std::max(kLead, 2 * steering_.largest_batch()) * campaign_.jobs;
  if (finding_is_likely) horizon = std::min(horizon, steering_.effect_of(entered));
  while (pool_.size() < campaign_.jobs && campaign_.wants(next_) && next_ < horizon) {
    const Batch batch = steering_.batch_at(next_, findings);
    pool_.start(next_, [&] {
      Json trials = Json::array();
      for (const Trial& trial : run_batch(campaign_.experiment, batch, folder_)) trials.push_back(to_json(trial));
      return trials;
    });
    next_ += std::ssize(batch.indices);
  }
}

void Scheduler::receive(const Pool::Done& batch) {
  const std::vector<Stored> trials = batch.value.items();
  for (std::size_t n = 0; n < steering_.batch_at(batch.id, {}).indices.size(); ++n) {
    ended_[batch.id + n] = batch.error ? Trial{{.totals = {{"programs", 1}, {"errors", 1}}}} : trial_from(trials.at(n));
  }
}

const Trial* Scheduler::trial_at(std::int64_t position) const {
  return ended_.contains(position) ? &ended_.at(position) : nullptr;
}

void Scheduler::steer_after(std::int64_t position) {
  const std::int64_t first = steering_.effect_of(position);
  if (next_ <= first) return;
  pool_.cancel(first);
  ended_.erase(ended_.lower_bound(first), ended_.end());
  for (const std::filesystem::path& folder : campaign_.own_cases_below(folder_.pending())) {
    if (program_in_name(folder) >= campaign_.index_at(first)) remove_case(folder);
  }
  next_ = first;
}

}  // namespace plumbline::fuzz
