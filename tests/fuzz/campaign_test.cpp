#include "fuzz/campaign.h"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "backend/failure.h"
#include "fuzz/report.h"
#include "support/files.h"
#include "tests/fuzz/faulty_backend.h"
#include "tests/gpu/environment.h"

namespace plumbline::fuzz::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using verify::Status;

const std::map<std::string, Fault> kLostOffset{{"second", lose_j_offsets}};

/// Small programs, most of which show `kLostOffset`.
Campaign campaign_of(std::map<std::string, Fault> faults, std::int64_t programs) {
  const GeneratorSettings generator{.features = {.included = {Feature::IjOffset}}, .statements = 4, .calls = 1};
  return {.experiment = {7, generator, {{setup_with(std::move(faults)), "1.0"}}}, .programs = programs};
}

class Campaigns : public ::testing::Test {
 protected:
  Folder folder(const std::string& name) const { return Folder(scratch_.path / name); }

  Summary run(const Campaign& campaign, const std::string& name) const {
    folder(name).open({.seed = campaign.experiment.seed, .shards = campaign.shards});
    return summarise(folder(name), campaign.shard, run_campaign(campaign, folder(name)), campaign.known);
  }

  /// Runs it in a child process, after `prepare`. The child's exit status is the campaign's.
  pid_t start(
      const Campaign& campaign, const std::string& name, void (*prepare)() = [] {}) const {
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child != 0) return child;
    prepare();
    _exit(static_cast<int>(run(campaign, name).status()));
  }

  static int finish(pid_t child) {
    int status = 0;
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  void await_finding(const std::string& name) const {
    const fs::path findings = folder(name).findings();
    while (!fs::exists(findings) || fs::is_empty(findings)) std::this_thread::sleep_for(2ms);
  }

 private:
  plumbline::testing::TemporaryFolder scratch_;
};

/// All that must not depend on how the campaign was run.
std::string results_of(const Summary& summary) {
  std::string text = dump(to_json(summary.tally));
  for (const Listed& listed : summary.findings) {
    text += "\n" + listed.finding.folder.filename().string() + listed.finding.saved.source->text +
            spell(listed.finding.signature) + std::to_string(listed.failures);
  }
  return text;
}

TEST_F(Campaigns, ARightBackendPassesAndShardsAddUpToTheWhole) {
  Campaign campaign = campaign_of({}, 10);
  const Summary whole = run(campaign, "whole");
  EXPECT_EQ(whole.status(), Status::Agreed);
  EXPECT_EQ(whole.tally.total("passed"), 10);
  EXPECT_EQ(whole.tally.features.at("ij-offset"), 10);

  campaign.shards = 3;
  for (campaign.shard = 0; campaign.shard < 2; ++campaign.shard) run(campaign, "here");
  const Summary part = summarise({folder("here")}, {});
  EXPECT_EQ(part.status(), Status::NoVerdict);
  EXPECT_CONTAINS(render(part), "shard 2/3 is missing");
  run(campaign, "there");
  const Summary merged = summarise({folder("here"), folder("there"), folder("here")}, {});
  EXPECT_EQ(merged.status(), Status::Agreed);
  EXPECT_EQ(merged.tally, whole.tally);
}

TEST_F(Campaigns, OneFaultIsOneFindingWhateverTheJobsAndThroughAKill) {
  Campaign campaign = campaign_of(kLostOffset, 20);
  const Summary serial = run(campaign, "serial");
  ASSERT_EQ(serial.findings.size(), 1);
  const Listed& listed = serial.findings[0];
  EXPECT_EQ(serial.status(), Status::Fault);
  EXPECT_EQ(listed.finding.statements, 1);
  EXPECT_EQ(listed.finding.signature.pass, "second");
  EXPECT_EQ(listed.failures, serial.tally.total("failed"));
  EXPECT_GT(listed.presumed, 0);
  EXPECT_TRUE(fs::is_empty(folder("serial").pending()));

  campaign.jobs = 3;
  const pid_t child = start(campaign, "killed");
  await_finding("killed");
  kill(child, SIGKILL);
  finish(child);
  const Summary left = summarise({folder("killed")}, {});
  EXPECT_EQ(left.shards.at(0).state, RunState::Died);
  EXPECT_EQ(left.findings.at(0).finding.program, listed.finding.program);
  EXPECT_EQ(results_of(run(campaign, "killed")), results_of(serial));
}

TEST_F(Campaigns, StopsAtTheFirstNewFindingAndKnownOnesHideNoOther) {
  Campaign campaign = campaign_of(kLostOffset, 1000);
  campaign.max_findings = 1;
  campaign.jobs = 2;
  const Summary first = run(campaign, "first");
  ASSERT_EQ(first.findings.size(), 1);
  EXPECT_EQ(first.tally.total("programs"), *first.findings[0].finding.program + 1);

  campaign.known = load_findings({folder("first").path()});
  campaign.experiment.seed = 8;
  campaign.programs = 14;
  campaign.steers = false;
  const Summary again = run(campaign, "again");
  EXPECT_EQ(again.status(), Status::Agreed);
  EXPECT_TRUE(again.findings.at(0).known);
  const std::int64_t failures = again.findings.at(0).failures;
  EXPECT_GE(failures, 3);
  EXPECT_GE(failures - again.findings.at(0).presumed, std::min<std::int64_t>(failures, 4));
  EXPECT_CONTAINS(to_junit(again), R"(failures="0" errors="0" skipped="1")");

  campaign.programs = 1000;
  campaign.experiment.subjects[0].setup =
      setup_with({{"second", lose_j_offsets}, {"third", confuse(ir::BinaryOp::Subtract, ir::BinaryOp::Add)}});
  const Summary other = run(campaign, "other");
  EXPECT_EQ(other.new_findings(), 1);
  EXPECT_EQ(other.findings.at(0).finding.signature.pass, "third");
}

TEST_F(Campaigns, SteersRoundAFrequentFaultAtTheSameProgramsWhateverTheJobs) {
  Campaign campaign = campaign_of(kLostOffset, 40);
  campaign.experiment.generator.features = {};
  const Summary steered = run(campaign, "steered");
  campaign.jobs = 4;
  EXPECT_EQ(results_of(run(campaign, "parallel")), results_of(steered));

  campaign.steers = false;
  const std::int64_t unsteered = run(campaign, "unsteered").tally.total("failed");
  EXPECT_LT(4 * steered.tally.total("failed"), 3 * unsteered);

  // What is known steers from the start, but every second program still meets it.
  campaign.steers = true;
  campaign.known = load_findings({folder("steered").path()});
  const std::int64_t known = run(campaign, "known").tally.total("failed");
  EXPECT_GT(known, 0);
  EXPECT_LE(known, steered.tally.total("failed"));

  for (Finding& finding : campaign.known) finding.program = 100;
  campaign.programs = 8;
  const Summary rare = run(campaign, "rare");
  campaign.steers = false;
  EXPECT_EQ(rare.tally, run(campaign, "rare and unsteered").tally);
}

TEST_F(Campaigns, AFullDiskStopsItAndTheSameRunResumes) {
  Campaign campaign = campaign_of(kLostOffset, 1000);
  campaign.max_findings = 1;
  const auto fill_disk = [] {
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit small{400, 400};
    setrlimit(RLIMIT_FSIZE, &small);
  };
  EXPECT_EQ(finish(start(campaign, "full", fill_disk)), static_cast<int>(Status::NoVerdict));
  EXPECT_EQ(results_of(run(campaign, "full")), results_of(run(campaign, "roomy")));
}

TEST_F(Campaigns, ASecondRunIsKeptOutAndASignalEndsTheFirstInOrder) {
  const Campaign campaign = campaign_of(kLostOffset, 100000);
  const pid_t child = start(campaign, "busy");
  await_finding("busy");
  EXPECT_CONTAINS(plumbline::testing::message_of<InputError>([&] { run(campaign, "busy"); }), "another process");
  EXPECT_EQ(summarise({folder("busy")}, {}).shards.at(0).state, RunState::Running);
  kill(child, SIGTERM);
  EXPECT_EQ(finish(child), static_cast<int>(Status::Fault));
  EXPECT_EQ(summarise({folder("busy")}, {}).shards.at(0).state, RunState::Interrupted);
}

TEST_F(Campaigns, TheTimeEndsItEvenIfTheBackendHangs) {
  Campaign campaign = campaign_of({{"emitter", [](ir::Program&) { pause(); }}}, 5);
  campaign.time = 300ms;
  const Summary summary = run(campaign, "hung");
  EXPECT_EQ(summary.status(), Status::NoVerdict);
  EXPECT_EQ(summary.tally.total("programs"), 0);
}

TEST_F(Campaigns, AHangIsAFinding) {
  Campaign campaign = campaign_of({{"emitter", [](ir::Program&) { pause(); }}}, 1);
  campaign.experiment.generator.statements = 1;
  campaign.experiment.subjects[0].setup.verify.timeout = 10ms;
  EXPECT_EQ(run(campaign, "hung").verdict(), "timed-out");
}

TEST_F(Campaigns, AFolderOfTheFirstFormatStillOpens) {
  const Summary summary = summarise({Folder(PLUMBLINE_SOURCE_DIR "/tests/fuzz/format-1")}, {});
  EXPECT_EQ(summary.tally.total("programs"), 2);
  EXPECT_EQ(summary.shards.at(0).state, RunState::Finished);
  const Finding& finding = summary.findings.at(0).finding;
  EXPECT_EQ(finding.signature.pass, "fuse-sweeps");
  EXPECT_EQ(finding.program, 1);
  EXPECT_EQ(finding.picture.value().field, "out");
}

TEST_F(Campaigns, DecidingNothingIsNoPass) {
  const Summary lacking =
      run(campaign_of({{"emitter", [](ir::Program&) { throw backend::Unsupported("no"); }}}, 3), "a");
  EXPECT_EQ(lacking.tally.total("unsupported"), 3);
  EXPECT_EQ(lacking.status(), Status::NoVerdict);

  const Summary gone =
      run(campaign_of({{"emitter", [](ir::Program&) { throw backend::Unavailable("no device"); }}}, 3), "b");
  EXPECT_EQ(gone.status(), Status::NoVerdict);
  EXPECT_CONTAINS(render(gone), "stopped after 0 programs: no device");
}

TEST_F(Campaigns, ReportsKeepABackendsMessageAsText) {
  const auto refuse = [](ir::Program&) { throw backend::Refused("<script>&\x01\xff</script>"); };
  Campaign campaign = campaign_of({{"first", refuse}}, 1);
  const Summary summary = run(campaign, "it's <u>");
  EXPECT_EQ(summary.verdict(), "refused");
  for (const std::string& report : {to_html(summary), to_junit(summary)}) {
    EXPECT_CONTAINS(report, "&#60;script&#62;&#38;");
    for (const char* raw : {"<script", "<u>", "\x01", "\xff"}) EXPECT_EQ(report.find(raw), std::string::npos) << raw;
  }
  EXPECT_CONTAINS(command_for(summary.findings.at(0).finding), R"(it'\''s <u>/findings/000000-faulty' --backend)");
}

TEST_F(Campaigns, AFolderTakesNoOtherCampaignAndNoNewerFormat) {
  const auto refusal = [&](const char* name, const Identity& identity) {
    return plumbline::testing::message_of<InputError>([&] { folder(name).open(identity); });
  };
  folder("one").open({.seed = 1});
  EXPECT_CONTAINS(refusal("one", {.seed = 2}), "its `seed` is 1, not 2");
  write_file(folder("one").path() / "campaign.json", R"({"format": 3})");
  EXPECT_CONTAINS(refusal("one", {.seed = 1}), "newer release");
  write_file(folder("one").path() / "campaign.json", R"({"format": 1, "seed": "x"})");
  EXPECT_CONTAINS(refusal("one", {.seed = 1}), "damaged");

  fs::create_directory(folder("mine").path());
  write_file(folder("mine").path() / "report.html", "my own");
  EXPECT_CONTAINS(refusal("mine", {}), "new or empty folder");
}

TEST_F(Campaigns, WithoutAFolderOnlyAnUnfinishedRunIsResumed) {
  const fs::path parent = folder("runs").path();
  const Folder first = choose_folder(parent, {}, 0);
  first.open({});
  first.save(0, {RunState::Running});
  EXPECT_EQ(choose_folder(parent, {}, 0).path(), first.path());
  first.save(0, {RunState::Finished});
  EXPECT_EQ(choose_folder(parent, {}, 0).path(), parent / "2");
}

}  // namespace
}  // namespace plumbline::fuzz::test
