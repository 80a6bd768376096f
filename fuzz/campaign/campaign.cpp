#include "fuzz/campaign.h"

#include <fmt/format.h>

#include <algorithm>

#include "fuzz/campaign/restart.h"
#include "fuzz/campaign/review.h"
#include "fuzz/campaign/signals.h"
#include "fuzz/control.h"
#include "support/files.h"
#include "support/machine.h"

namespace plumbline::fuzz {
namespace {

/// After the deadline, for the shrinking task to save what it has.
constexpr std::chrono::seconds kGrace{2};

std::vector<backend::BackendRef> backends_of(const Experiment& experiment) {
  std::vector<backend::BackendRef> backends;
  for (const Subject& subject : experiment.subjects) backends.push_back(subject.setup.backend);
  return backends;
}

/// The loop of one run. It hands what the pool's tasks give to the scheduler and the review.
class Runner {
 public:
  Runner(const Campaign& campaign, const Folder& folder, ShardState state)
      : campaign_(campaign),
        ledger_(campaign, folder, std::move(state)),
        pool_(backends_of(campaign.experiment), campaign.experiment.generator.language),
        scheduler_(campaign, folder, pool_, ledger_.entered()),
        review_(campaign, folder, ledger_, scheduler_, pool_) {}

  ShardState run() {
    const auto [end, reason] = run_until_end();
    pool_.cancel(INT64_MIN);
    ledger_.close(end, reason);
    review_.tidy_pending();
    return ledger_.state();
  }

 private:
  std::pair<RunState, std::string> run_until_end() try {
    ledger_.save();
    while (!signals_.has_caught() && !review_.is_complete() && has_time()) step();
    if (signals_.has_caught()) return {RunState::Interrupted, ""};
    if (review_.is_shrinking()) {
      // A step of shrinking may outlast the grace, and the programs that ran meanwhile still count.
      review_.stop_shrinking();
      review_.enter_trials();
    }
    return {RunState::Finished, review_.is_complete() ? "" : doubt_on_stuck_trial()};
  } catch (const std::runtime_error& error) {
    return {RunState::Stopped, error.what()};
  }

  [[nodiscard]] bool has_time() const {
    return (review_.is_shrinking() ? Clock::now() - kGrace : Clock::now()) < ledger_.deadline();
  }

  void step() {
    const bool is_in_time = Clock::now() < ledger_.deadline();
    if (is_in_time) scheduler_.start_batches(ledger_.entered(), review_.finding_is_likely(), review_.findings());
    if (is_in_time) review_.shrink_ahead();
    pool_.wait(is_in_time ? std::min(ledger_.next_save(), ledger_.deadline()) : ledger_.next_save());
    if (signals_.has_caught()) return;  // The signal may have reached the tasks too.
    while (const std::optional<Pool::Done> done = pool_.take_done()) receive(*done);
    review_.enter_trials();
    if (Clock::now() < ledger_.next_save()) return;
    ledger_.save();
    campaign_.on_progress({ledger_.state().tally, std::ssize(review_.findings()), ledger_.state().seconds,
                           review_.is_shrinking() ? std::optional(next_program()) : std::nullopt});
  }

  void receive(const Pool::Done& done) {
    if (done.id < 0) return review_.receive(done);
    if (done.error) ledger_.note_error(fmt::format("program {}: {:.2000}", campaign_.index_at(done.id), *done.error));
    scheduler_.receive(done);
  }

  [[nodiscard]] std::int64_t next_program() const { return campaign_.index_at(ledger_.entered()); }

  /// A backend that hangs must not pass just because the campaign's time ran out before its own.
  [[nodiscard]] std::string doubt_on_stuck_trial() const {
    const Seconds age = pool_.age_of(ledger_.entered());
    for (const Subject& subject : campaign_.experiment.subjects) {
      if (age <= subject.setup.verify.timeout + subject.setup.backend->profile().build_timeout) return "";
    }
    return fmt::format("program {} had run for {:.0f} s without a verdict when the time ran out", next_program(),
                       age.count());
  }

  const Campaign& campaign_;
  SignalCatcher signals_;
  Ledger ledger_;
  Pool pool_;
  Scheduler scheduler_;
  Review review_;
};

/// Each may take a build, so all jobs share the work. One that fails there is tried when it is needed.
void try_out_all(KnownFaults& known, const Subject& subject, const Campaign& campaign) {
  Pool pool({subject.setup.backend}, campaign.experiment.generator.language);
  for (std::int64_t next = 0; next < known.size() || pool.size() > 0;) {
    for (; next < known.size() && pool.size() < campaign.jobs; ++next)
      pool.start(next, [&] { return known.try_out(next); });
    pool.wait(Clock::now() + std::chrono::seconds(1));
    while (const std::optional<Pool::Done> done = pool.take_done()) {
      if (!done->error) known.adopt(done->id, done->value);
    }
  }
}

/// Tells each subject what is known, and gives the keys of the findings that have been fixed.
std::vector<std::string> recall_known(Campaign& campaign) {
  std::vector<std::string> keys;
  for (Subject& subject : campaign.experiment.subjects) {
    subject.known = std::make_shared<KnownFaults>(campaign.known, subject.setup);
    if (campaign.jobs > 1) try_out_all(*subject.known, subject, campaign);
    for (const Finding* finding : subject.known->fixed()) {
      if (std::ranges::count(keys, key_of(*finding)) > 0) continue;
      keys.push_back(key_of(*finding));
      campaign.on_news(fmt::format("{} no longer fails, so it does not count as known", finding->folder.string()));
    }
  }
  return keys;
}

}  // namespace

std::vector<std::filesystem::path> Campaign::own_cases_below(const std::filesystem::path& folder) const {
  std::vector<std::filesystem::path> cases = cases_below(folder);
  std::erase_if(cases, [&](const std::filesystem::path& each) { return program_in_name(each) % shards != shard; });
  return cases;
}

ir::Language choose_language(const Experiment& experiment, std::optional<ir::Language> asked) {
  std::vector<backend::BackendRef> backends = backends_of(experiment);
  // One that is not installed cannot say what it takes. Ours are not probed, since a login node may lack them.
  std::erase_if(backends,
                [](const backend::BackendRef& each) { return each->reads_text() && !each->availability().available; });
  std::vector<ir::Language> candidates;
  if (asked) candidates.push_back(*asked);
  for (const backend::BackendRef& backend : backends) {
    if (!asked) candidates.push_back(backend->profile().languages.front());
  }
  if (candidates.empty()) return ir::Language::GTScript;
  const auto first_without = [&](ir::Language language) {
    return std::ranges::find_if(backends, [&](const backend::BackendRef& each) {
      return std::ranges::count(each->profile().languages, language) == 0;
    });
  };
  for (const ir::Language language : candidates) {
    if (first_without(language) == backends.end()) return language;
  }
  throw InputError({{},
                    fmt::format("{} does not take `--language {}`", (*first_without(candidates.front()))->name(),
                                ir::spelling_of(candidates.front())),
                    "a campaign has one language: name only backends that take it",
                    "bad-language"});
}

void add_control(Experiment& experiment) {
  const auto transformer = std::ranges::find_if(
      experiment.subjects, [](const Subject& subject) { return is_transformer(*subject.setup.backend); });
  if (experiment.generator.language != ir::Language::Fortran || transformer == experiment.subjects.end()) return;
  const Setup control = control_for(transformer->setup);
  const backend::Availability availability = control.backend->availability();
  if (availability.available)
    experiment.subjects.push_back({.setup = control, .version = availability.detail, .is_control = true});
}

void respect_profiles(Experiment& experiment) {
  GeneratorSettings& generator = experiment.generator;
  if (generator.language != ir::Language::GTScript) return;
  for (const Subject& subject : experiment.subjects) {
    const backend::Profile profile = subject.setup.backend->profile();
    const FeatureSet lacked =
        with_dependants(profile.lacks | (profile.lowered ? FeatureSet{Feature::HorizontalReduction} : FeatureSet{}));
    if (const FeatureSet clash = lacked & generator.features.included; !clash.empty()) {
      throw InputError(
          {{},
           fmt::format("`{}` is asked for, but {} lacks it", spell(clash, "` and `"), subject.setup.backend->name()),
           "drop it from `--features`",
           "bad-features"});
    }
    generator.features.excluded = generator.features.excluded | lacked | (profile.avoids - generator.features.included);
    generator.favoured = generator.favoured | profile.favours;
    generator.lowered |= profile.lowered;
    if (profile.calls > 0) generator.calls = static_cast<int>(std::min<std::int64_t>(generator.calls, profile.calls));
  }
}

std::vector<std::string> drop_unavailable(Experiment& experiment) {
  std::vector<std::string> lacking;
  for (Subject& subject : std::exchange(experiment.subjects, {})) {
    const backend::Availability availability = subject.setup.backend->availability();
    if (availability.available) {
      experiment.subjects.push_back({subject.setup, availability.detail});
    } else {
      lacking.push_back(fmt::format("{} is unavailable: {}", subject.setup.backend->name(), availability.detail));
    }
  }
  return lacking;
}

/// A wrapper round a compiler, or a rebuilt one, reports the same version, so the files count too.
std::string build_of(const Experiment& experiment) {
  std::string build = file_identity(own_program());
  if (const std::string compiler = environment("PLUMBLINE_CXX"); !compiler.empty()) {
    build += "; " + compiler + " " + file_identity(compiler);
  }
  for (const Subject& subject : experiment.subjects) {
    build += fmt::format("; {} under {}", subject.version, name_of(subject.setup.target().model.policy));
  }
  return build;
}

ShardState run_campaign(Campaign campaign, const Folder& folder) {
  const ShardLock lock(folder, campaign.shard);
  ShardState state = state_to_go_on_from(campaign, folder);
  state.fixed = recall_known(campaign);
  return Runner(campaign, folder, std::move(state)).run();
}

}  // namespace plumbline::fuzz
