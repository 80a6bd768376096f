#include "fuzz/campaign/steering.h"

#include <algorithm>

namespace plumbline::fuzz {
namespace {

/// The length of a stretch without packs.
constexpr std::int64_t kStretch = 8;
/// One program in so many is not steered, since a second fault may need all the constructs of the first. On our own
/// backends a failure is cheap to recognise.
constexpr std::int64_t kPeriodForOurs = 2, kPeriodForOthers = 8;
/// Batches start at this size and double after every second, so that a short campaign has results too.
constexpr std::int64_t kFirstPack = 32;
/// Between a finding and the programs that it steers. Other jobs run these while it is shrunk.
constexpr std::int64_t kUnsteeredPacks = 2;
/// The same for an external backend without packs, where shrinking takes about as long as these programs.
constexpr std::int64_t kUnsteeredPrograms = 64;

struct Stretch {
  std::int64_t first = 0, end = 0;
};

Stretch batch_around(std::int64_t position, std::int64_t pack) {
  std::int64_t start = 0, size = std::min(pack, kFirstPack);
  for (; size < pack && position >= start + 2 * size; size = std::min(2 * size, pack)) start += 2 * size;
  const std::int64_t first = position - (position - start) % size;
  return {first, first + size};
}

/// An unshrunk finding says too little, and one without traits would rule out everything.
bool can_steer(const Finding& finding) { return finding.shrunk && !finding.pattern.empty(); }

/// Steering takes most programs from any second fault in the same constructs, and a rare fault hides too little to be
/// worth that. An external backend has many known faults, which steered the campaigns that found the others.
bool is_rare(const Finding& finding, std::int64_t shards) {
  constexpr std::int64_t kProgramsToFindAFrequentFault = 32;
  return !is_external(finding.signature) && finding.program.value_or(0) / shards >= kProgramsToFindAFrequentFault;
}

/// A shrunk finding keeps only the options that its fault needs. Those that the campaign may choose can be spared.
backend::Settings defaults_that_cure(const Finding& finding, const Experiment& experiment) {
  backend::Settings defaults;
  for (const Subject& subject : experiment.subjects) {
    const backend::Backend& backend = *subject.setup.backend;
    if (finding.language != ir::Language::Next || backend.name() != finding.signature.backend ||
        backend.profile().pack > 1 || !finding.found().backend.starts_with(backend.name()))
      continue;
    const backend::Settings needed = options_in(finding.found().backend, backend);
    for (const backend::Switch& option : backend.switches()) {
      if (needed.contains(option.name) && !subject.setup.options.contains(option.name))
        defaults[option.name] = option.values.front();
    }
  }
  return defaults;
}

/// A transformer has so many faults that few routines would be left which show none. So where it has other passes to
/// test, the routine stays and the pass at fault goes.
Obstacle obstacle_of(const Finding& finding, const Experiment& experiment) {
  const std::string& pass = finding.signature.pass;
  const auto can_spare_it = [&](const Subject& subject) {
    const auto passes = passes_of(subject.setup);
    return subject.setup.backend->name() == finding.signature.backend && !subject.setup.options.contains(pass) &&
           passes.size() > 1 && std::ranges::count(passes, std::pair{pass, std::string("off")}) > 0;
  };
  const bool has_detour =
      finding.language == ir::Language::Fortran && std::ranges::any_of(experiment.subjects, can_spare_it);
  return {finding.pattern, finding.signature.backend,
          has_detour ? backend::Settings{{pass, "off"}} : defaults_that_cure(finding, experiment)};
}

}  // namespace

Steering::Steering(const Campaign& campaign) : campaign_(campaign), period_(kPeriodForOurs) {
  for (const Subject& subject : campaign.experiment.subjects) {
    if (subject.setup.backend->reads_text()) period_ = kPeriodForOthers, delay_ = kUnsteeredPrograms;
    pack_ = std::max(pack_, subject.setup.backend->profile().pack);
    for (const Finding* finding : subject.known->failing()) {
      if (!campaign.steers || finding->language != campaign.experiment.generator.language || !can_steer(*finding) ||
          is_rare(*finding, campaign.shards))
        continue;
      known_.push_back(obstacle_of(*finding, campaign.experiment));
    }
  }
}

Batch Steering::batch_at(std::int64_t position, const std::vector<Finding>& findings) const {
  const auto [first, end] = batch_around(position, pack_);
  Batch batch{.leader = campaign_.index_at(first), .stride = campaign_.shards};
  for (std::int64_t next = position; next < end && campaign_.wants(next); ++next) {
    batch.indices.push_back(campaign_.index_at(next));
  }
  if (pack_ == 1 && position % period_ == period_ - 1) return batch;
  for (const Obstacle& obstacle : obstacles_at(position, findings)) {
    obstacle.detour.empty() ? batch.shunned.push_back(obstacle.pattern) : batch.detours.push_back(obstacle);
  }
  return batch;
}

std::int64_t Steering::effect_of(std::int64_t position) const {
  if (!campaign_.steers) return std::numeric_limits<std::int64_t>::max();
  if (pack_ == 1) return ((position + delay_) / kStretch + 1) * kStretch;
  return batch_around(position + kUnsteeredPacks * pack_, pack_).end;
}

std::vector<Obstacle> Steering::obstacles_at(std::int64_t position, const std::vector<Finding>& findings) const {
  std::vector<Obstacle> obstacles = known_;
  for (const Finding& finding : findings) {
    if (can_steer(finding) && effect_of(finding.program.value_or(0) / campaign_.shards) <= position)
      obstacles.push_back(obstacle_of(finding, campaign_.experiment));
  }
  return obstacles;
}

std::vector<Pattern> Steering::patterns_at(std::int64_t position, const std::vector<Finding>& findings) const {
  std::vector<Pattern> patterns;
  for (Obstacle& obstacle : obstacles_at(position, findings)) patterns.push_back(std::move(obstacle.pattern));
  return patterns;
}

}  // namespace plumbline::fuzz
