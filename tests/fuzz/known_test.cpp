#include "fuzz/known.h"

#include <gtest/gtest.h>

#include "fuzz/campaign.h"
#include "fuzz/report.h"
#include "fuzz/shrink/needs.h"
#include "tests/fuzz/faulty_backend.h"
#include "tests/gpu/environment.h"

namespace plumbline::fuzz::test {
namespace {

using ir::BinaryOp;

Specimen specimen_with(const std::string& body) {
  const std::string source =
      "def s(a: Field[np.float64], b: Field[np.float64], out: Field[np.float64]):\n"
      "    with computation(PARALLEL), interval(...):\n        " +
      body + "\n";
  Specimen specimen{"import numpy as np\nfrom gt4py.cartesian import gtscript\n@gtscript.stencil(backend='debug')\n" +
                    source};
  specimen.program = front::parse_text(specimen.source).program;
  specimen.call.domain = {2, 2, 2};
  for (const ir::Field& field : specimen.program.fields) {
    ir::Argument argument = blank_argument(field, specimen.call.domain, {{1, 1, 1}, {1, 1, 1}});
    refill(argument.array, [&](std::int64_t at, double) { return static_cast<double>((at * field.name[0]) % 13 + 1); });
    specimen.call.arguments.push_back(argument);
  }
  return specimen;
}

Forms needs_in(const std::string& body, const std::map<std::string, Fault>& faults) {
  Failure failure{specimen_with(body), setup_with(faults)};
  failure.seen = observe(failure.specimen, failure.setup);
  EXPECT_TRUE(failure.seen.is_fault());
  return needs_of(failure).value();
}

TEST(Needs, LeaveOutWhatOnlyCarriesTheFault) {
  EXPECT_EQ(needs_in("out = b if a[0, 1, 0] <= 6.0 else 2.0 * b", {{"first", lose_j_offsets}}), Forms{"ij-offset"});
}

TEST(Needs, KeepAnOperatorThoughOneOtherIsFaultyToo) {
  const std::map<std::string, Fault> faults{{"first", confuse(BinaryOp::Multiply, BinaryOp::Max)},
                                            {"second", confuse(BinaryOp::Subtract, BinaryOp::Min)}};
  EXPECT_EQ(needs_in("out = a * b", faults), Forms{"*"});
}

TEST(Needs, HoldAnUpdateInPlaceOnlyIfNoConstructIsNeeded) {
  const Fault run_twice = [](ir::Program& program) { program.computations.push_back(program.computations.back()); };
  EXPECT_TRUE(needs_in("out = 2.0 * out", {{"first", run_twice}}).contains("in-place"));
  EXPECT_EQ(needs_in("out = min(out, a)", {{"first", confuse(BinaryOp::Min, BinaryOp::Add)}}),
            (Forms{"min", "min-max"}));
  EXPECT_FALSE(
      forms_of(rewrite_away(specimen_with("out = max(out, a)"), "in-place").value().program).contains("in-place"));
}

TEST(Needs, RewritingTakesAFormOutAndLeavesTheRest) {
  const Specimen specimen = specimen_with("out = min(a[0, 1, 0], max(b, sqrt(a))) - b[0, 0, 1]");
  for (const std::string form : {"min", "sqrt", "ij-offset", "-"}) {
    const Forms left = forms_of(rewrite_away(specimen, form).value().program);
    EXPECT_FALSE(left.contains(form));
    EXPECT_TRUE(left.contains("max") && left.contains("k-offset")) << form;
  }
}

TEST(KnownFaults, HideNoSecondFaultInTheSamePass) {
  const plumbline::testing::TemporaryFolder scratch;
  const auto run = [&](const Fault& fault, std::uint64_t seed, const std::vector<Finding>& known, const char* name) {
    const GeneratorSettings generator{.features = {.included = {Feature::MinMax}}, .statements = 3, .calls = 1};
    const Campaign campaign{.experiment = {seed, generator, {{setup_with({{"first", fault}}), "1.0"}}},
                            .programs = 30,
                            .max_findings = 1,
                            .known = known,
                            .steers = false};
    const Folder folder(scratch.path / name);
    folder.open({.seed = seed});
    return summarise(folder, 0, run_campaign(campaign, folder), known);
  };
  const Fault in_min = confuse(BinaryOp::Min, BinaryOp::Add), in_max = confuse(BinaryOp::Max, BinaryOp::Add);
  const std::vector<Finding> known{run(in_min, 1, {}, "first").findings.at(0).finding};

  const Summary again = run(in_min, 2, known, "again");
  EXPECT_GT(again.tally.total("failed"), 0);
  EXPECT_EQ(again.new_findings(), 0) << render(known[0]) << render(again);

  const Summary both = run([&](ir::Program& program) { in_min(program), in_max(program); }, 2, known, "both");
  ASSERT_EQ(both.new_findings(), 1);
  EXPECT_TRUE(both.findings.at(0).finding.needs.contains("max"));
}

}  // namespace
}  // namespace plumbline::fuzz::test
