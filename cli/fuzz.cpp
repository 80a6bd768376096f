#include <fmt/format.h>

#include <algorithm>

#include "cli/campaign_reports.h"
#include "cli/command.h"
#include "cli/judging.h"
#include "cli/scale.h"
#include "fuzz/campaign.h"
#include "fuzz/slurm.h"
#include "ir/spelling.h"
#include "report/progress.h"
#include "support/machine.h"
#include "verify/registry.h"

namespace plumbline::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kMaxPrograms = std::int64_t{1} << 48;
constexpr Seconds kDefaultTime{60}, kDefaultTimeout{20};

std::string spell(const fuzz::Progress& progress) {
  const std::int64_t programs = progress.tally.total("programs");
  return fmt::format("{:.0f} s: {} programs ({:.1f}/s), {} failed, {} findings{}", progress.seconds, programs,
                     static_cast<double>(programs) / progress.seconds, progress.tally.total("failed"),
                     progress.findings, progress.shrinking ? fmt::format("; shrinking {}", *progress.shrinking) : "");
}

class Fuzz final : public Command {
 public:
  void declare(CLI::App& app) override {
    add_backend(app, backends_,
                "A backend to test; may be repeated. Other options vary [default: each of ours that is available]");
    add(app, "--language", language_, "NAME",
        "gtscript, next or fortran [default: the one that the backends read themselves]");
    add(app, "--time", time_, "TIME", "Stop after this long [default: 60s, without --programs]");
    add(app, "--programs", programs_, "N", "Stop after this many programs")->check(up_to(kMaxPrograms));
    add(app, "--max-findings", max_findings_, "N", "Stop at this many new findings")->check(up_to(kMaxPrograms));
    add(app, "--seed", seed_, "N", "Which programs [default: 0]");
    add(app, "--jobs,-j", jobs_, "N", "Processes; the results do not depend on it [default: the CPUs at hand]")
        ->check(up_to(kMaxJobs));
    add(app, "--out,-o", out_, "DIR", "The campaign's folder [default: a numbered one in plumbline-fuzz]");
    add(app, "--features", features_, "LIST", "What every program has and what none has, as in scan,while,no-region");
    add(app, "--statements", statements_, "N",
        "About how many statements a program has [default: 12, or 5 in the other languages]")
        ->check(up_to(fuzz::kMaxStatements));
    app.add_flag("--no-steering", unsteered_, "Do not keep programs away from the faults that are known or found");
    add(app, "--shard", shard_, "I/N", "Run only every Nth program, those whose number leaves I");
    add(app, "--slurm", slurm_, "N", "Submit N shards as a Slurm job array")->check(up_to(fuzz::kMaxShards));
    add(app, "--sbatch", sbatch_, "OPTION", "An option for sbatch, as in --sbatch=--partition=gpu; may be repeated");
    reports_.declare(app);
    judging_.declare_policy(app);
    judging_.declare_port_ulps(app);
    judging_.declare_max_width(app);
    judging_.declare_rigorous(app);
    judging_.declare_backend(app);
  }

  Outcome run() override {
    fuzz::Campaign campaign = plan();
    if (slurm_) return submit(campaign);

    const std::vector<std::string> lacking = fuzz::drop_unavailable(campaign.experiment);
    if (campaign.experiment.subjects.empty()) return nothing_to_test(lacking);
    const fuzz::Folder folder = open_folder(campaign);
    if (!backends_.empty()) campaign.lacking = lacking;
    fuzz::add_control(campaign.experiment);
    campaign.build = fuzz::build_of(campaign.experiment);
    const fuzz::ShardState state = run_showing_progress(campaign, folder);
    fuzz::Summary summary = fuzz::summarise(folder, campaign.shard, state, campaign.known);
    for (const std::string& line : campaign.lacking) summary.doubt(line);

    Outcome outcome = reports_.report(summary, campaign.shards == 1 ? folder.path() : fs::path());
    for (const std::string& line : backends_.empty() ? lacking : std::vector<std::string>()) {
      outcome.text.insert(0, "skipped: " + line + "\n");
    }
    outcome.json["out"] = folder.path().string();
    return outcome;
  }

 private:
  /// Checks the options, and probes none of our backends yet.
  fuzz::Campaign plan() const {
    fuzz::Campaign campaign{.experiment = {seed_},
                            .jobs = jobs_.value_or(default_jobs()),
                            .programs = programs_,
                            .max_findings = max_findings_,
                            .known = fuzz::load_findings(reports_.known),
                            .steers = !unsteered_};
    if (time_ || !programs_) campaign.time = time_.value_or(kDefaultTime);
    read_shards(campaign);

    std::vector<std::string> specs = judging_.on_pythons(backends_);
    for (const backend::BackendRef& usual :
         verify::default_backends(asked_language().value_or(ir::Language::GTScript))) {
      if (backends_.empty()) specs.push_back(usual->name());
    }
    for (const std::string& spec : specs) {
      fuzz::Setup setup = fuzz::parse_setup(spec, judging_.given_policy(), judging_.verify_options());
      setup.port_ulps = judging_.criteria().model.port_ulps;
      campaign.experiment.subjects.push_back({std::move(setup)});
    }
    campaign.experiment.generator = generator_for(fuzz::choose_language(campaign.experiment, asked_language()));
    fuzz::respect_profiles(campaign.experiment);
    try {
      (void)fuzz::generate(seed_, 0, campaign.experiment.generator);
    } catch (const std::logic_error&) {
      // Only settings that cannot be met are refused here. The campaign reports a fault of the generator's.
    }
    return campaign;
  }

  /// A campaign that is resumed keeps its own.
  std::optional<ir::Language> asked_language() const {
    if (language_.empty()) {
      const fuzz::Folder folder(out_);
      return !out_.empty() && folder.holds_campaign() ? std::optional(folder.identity().language) : std::nullopt;
    }
    if (const std::optional<ir::Language> language = ir::language_named(language_)) return language;
    throw usage_error(fmt::format("`--language` takes gtscript, next or fortran, not `{}`", language_));
  }

  fuzz::GeneratorSettings generator_for(ir::Language language) const {
    fuzz::GeneratorSettings settings{.kinds = fuzz::parse_kinds(features_, language), .language = language};
    if (language == ir::Language::Fortran) {
      settings.hazards = fuzz::parse_hazards(features_);
      settings.statements = fuzz::kFortranStatements;
    } else if (language == ir::Language::Next) {
      settings.parts = fuzz::parse_parts(features_);
      settings.statements = fuzz::kNextStatements;
    } else {
      settings.features = fuzz::parse_features(features_);
    }
    settings.statements = static_cast<int>(statements_.value_or(settings.statements));
    return settings;
  }

  void read_shards(fuzz::Campaign& campaign) const {
    if (!slurm_ && !sbatch_.empty()) throw usage_error("`--sbatch` needs `--slurm`");
    campaign.shards = slurm_.value_or(1);
    if (shard_.empty()) return;
    if (slurm_) throw usage_error("`--slurm` makes its own shards, so it does not go with `--shard`");
    std::int64_t index = -1;
    if (const std::size_t slash = shard_.find('/');
        slash != std::string::npos && slash > 0 && slash + 1 < shard_.size()) {
      index = read_index("--shard", shard_.substr(0, slash));
      campaign.shards = read_index("--shard", shard_.substr(slash + 1));
    }
    if (index < 0 || index > campaign.shards || campaign.shards < 1 || campaign.shards > fuzz::kMaxShards) {
      throw usage_error(fmt::format("`--shard` takes I/N, with I from 0 to N and N from 1 to {}, not `{}`",
                                    fuzz::kMaxShards, shard_));
    }
    campaign.shard = index % campaign.shards;
  }

  Outcome nothing_to_test(const std::vector<std::string>& lacking) const {
    Outcome outcome = reports_.report({.doubts = lacking});
    outcome.verdict = name_of(verify::Verdict::Unavailable);
    outcome.text.clear();
    for (const std::string& line : lacking) outcome.text += line + "\n";
    return outcome;
  }

  fuzz::Folder open_folder(const fuzz::Campaign& campaign) const {
    const verify::Criteria criteria = judging_.criteria();
    const fuzz::Identity identity{seed_,
                                  judging_.on_pythons(backends_),
                                  features_,
                                  campaign.experiment.generator.statements,
                                  std::string(name_of(criteria.model.policy)),
                                  criteria.standard.max_width,
                                  campaign.shards,
                                  unsteered_,
                                  criteria.standard.rigorous,
                                  criteria.model.port_ulps,
                                  campaign.experiment.generator.language};
    fuzz::Folder folder =
        out_.empty() ? fuzz::choose_folder("plumbline-fuzz", identity, campaign.shard) : fuzz::Folder(out_);
    folder.open(identity);
    reports_.check();  // They may lie in the folder.
    return folder;
  }

  static fuzz::ShardState run_showing_progress(fuzz::Campaign campaign, const fuzz::Folder& folder) {
    report::ProgressLine line;
    campaign.on_progress = [&](const fuzz::Progress& progress) { line.update(spell(progress)); };
    campaign.on_news = [&](const std::string& news) { line.say(news); };
    return fuzz::run_campaign(campaign, folder);
  }

  /// This command again, for a task of the job array. Paths are absolute, since `sbatch` can change the folder.
  std::vector<std::string> task_command(const fuzz::Campaign& campaign, const fuzz::Folder& folder) const {
    std::vector<std::string> words{own_program(), "fuzz"};
    const auto add = [&](std::string_view option, const auto& value) {
      words.push_back(fmt::format("{}={}", option, value));
    };
    for (const std::string& backend : backends_) add("--backend", backend);
    for (const std::string& python : judging_.pythons) add("--python", python);
    if (unsteered_) words.emplace_back("--no-steering");
    for (const std::string& known : reports_.known) add("--known", fs::absolute(known).string());
    add("--out", fs::absolute(folder.path()).string());
    add("--seed", seed_);
    add("--statements", campaign.experiment.generator.statements);
    add("--language", ir::spelling_of(campaign.experiment.generator.language));
    if (!judging_.policy.empty()) add("--policy", judging_.policy);
    add("--timeout", judging_.timeout.count());
    if (!features_.empty()) add("--features", features_);
    if (judging_.max_width) add("--max-width", *judging_.max_width);
    if (judging_.port_ulps) add("--port-ulps", *judging_.port_ulps);
    if (judging_.rigorous) words.emplace_back("--rigorous");
    if (campaign.time) add("--time", campaign.time->count());
    if (campaign.programs) add("--programs", *programs_);
    if (campaign.max_findings) add("--max-findings", *max_findings_);
    return words;
  }

  Outcome submit(const fuzz::Campaign& campaign) const {
    const auto means_wait = [](const std::string& option) { return option == "--wait" || option == "-W"; };
    const bool waits = std::any_of(sbatch_.begin(), sbatch_.end(), means_wait);
    if (!waits && !(reports_.html.empty() && reports_.junit.empty())) {
      throw usage_error("`--slurm` returns before there is anything for `--html` or `--junit` to show",
                        "give them to `plumbline report` afterwards, or add `--sbatch=--wait`");
    }
    const fuzz::Folder folder = open_folder(campaign);
    const auto [job, task_failed] =
        fuzz::submit({campaign.shards, task_command(campaign, folder), jobs_, campaign.time, sbatch_}, folder);
    Outcome outcome{.verdict = "submitted",
                    .text = fmt::format("submitted {} shards as job {}\nto see how they do: plumbline report {}\n",
                                        campaign.shards, job, fuzz::shell_word(folder.path())),
                    .json = Json::object({{"programs", 0}, {"findings", Json::array()}})};
    if (waits) {
      fuzz::Summary summary = fuzz::summarise({folder}, campaign.known);
      // A task that never began leaves its shard as an earlier job finished it.
      if (task_failed && summary.status() == verify::Status::Agreed) {
        summary.doubt(fmt::format("a task of job {} failed: see the shards' logs", job));
      }
      outcome = reports_.report(summary, folder.path());
    }
    outcome.json["out"] = folder.path().string();
    outcome.json["job"] = job;
    return outcome;
  }

  std::vector<std::string> backends_, sbatch_;
  std::string out_, language_, features_, shard_;
  bool unsteered_ = false;
  std::optional<Seconds> time_;
  std::uint64_t seed_ = 0;
  std::optional<std::int64_t> programs_, max_findings_, jobs_, slurm_, statements_;
  JudgingOptions judging_{.timeout = kDefaultTimeout};
  ReportOptions reports_;
};

}  // namespace

CommandEntry fuzz_command() {
  return {
      "fuzz", "Test backends on generated programs, and shrink what fails",
      "Findings are saved as cases in the campaign's folder. The same command resumes a campaign that was killed.\n\n"
      "Examples:\n  plumbline fuzz --time 60s\n"
      "  plumbline fuzz --backend cpu,scan=outer --features scan,while --programs 500 --known fuzz/known\n"
      "  plumbline fuzz --backend psyclone:all --language fortran --time 10m\n"
      "  plumbline fuzz --slurm 32 --jobs 16 --time 8h --out night --sbatch=--partition=cpu",
      std::make_unique<Fuzz>()};
}

}  // namespace plumbline::cli
