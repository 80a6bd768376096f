// What each pass does, and where it must hold back. `tests/cpu` checks the values of such programs.
#include <gtest/gtest.h>

#include "backend/options.h"
#include "codegen/pipeline.h"
#include "codegen/touch.h"
#include "tests/codegen/stencil_text.h"

namespace plumbline::codegen {
namespace {

/// Inlining would take away the temporaries that most of these are about, so it is on only where it is asked for.
Optimised optimised(const std::string& body, Settings given = {}) {
  given.emplace("inline", "off");
  return optimise(test::stencil(body), backend::complete(given, backend::pass_switches()),
                  {.halo_span = 8, .arguments = 500});
}

Plan plan_of(const std::string& body, const Settings& given = {}) { return optimised(body, given).plan; }

Placement placement_of(const Plan& plan, const std::string& name) {
  for (ir::FieldId id = 0; id < plan.placements.size(); ++id) {
    if (plan.program.fields[id].name == name) return plan.placements[id];
  }
  throw std::logic_error("no field " + name);
}

const ir::Body& only_body(const Plan& plan) { return plan.kernels.at(0).sweeps.at(0).stages.at(0).body; }

const std::string kLaplacianOfLaplacian = R"(
    with computation(PARALLEL), interval(...):
        t = a[1, 0, 0] + a[-1, 0, 0]
        u = t[0, 1, 0] + t[-1, 0, 0]
        out = u * u
)";

const std::string kRunningSum = R"(
    with computation(FORWARD):
        with interval(0, 2):
            t = a
        with interval(2, None):
            t = t[0, 0, -2] + a
    with computation(PARALLEL), interval(...):
        out = t
)";

TEST(Fusion, TilesRecomputeTheRimOfATemporary) {
  const Plan plan = plan_of(kLaplacianOfLaplacian);
  ASSERT_EQ(plan.kernels.size(), 1);
  const std::vector<Stage>& stages = plan.kernels[0].sweeps.at(0).stages;
  ASSERT_EQ(stages.size(), 2);
  EXPECT_EQ(stages[0].reach, (ir::Extent{-1, 0, 0, 1}));
  EXPECT_EQ(stages[1].reach, ir::Extent{});
  EXPECT_EQ(placement_of(plan, "t").storage, Storage::Rolling);
  EXPECT_EQ(placement_of(plan, "t").depth, 1);
  EXPECT_EQ(placement_of(plan, "u").storage, Storage::Register);
}

TEST(Fusion, ASweepLeavesTheNextBlockItsFirstStatements) {
  const Plan plan = plan_of(kRunningSum + R"(
    with computation(PARALLEL), interval(0, -1):
        u = a * b
        v = u + t[0, 0, 1]
        out += v
)");
  EXPECT_EQ(placement_of(plan, "u").storage, Storage::Register);
}

TEST(Hoisting, TakesWhatIsSlowAndTheSameOnEveryLevel) {
  const auto hoists = [](const std::string& statements) {
    return std::ranges::count(optimised("\n    with computation(FORWARD), interval(...):\n" + statements).fired,
                              "hoist") > 0;
  };
  EXPECT_TRUE(hoists("        t = flat + 1.0\n        out = a * sqrt(t)\n"));
  EXPECT_FALSE(hoists("        out = a * (flat + 1.0)\n"));
  EXPECT_FALSE(hoists("        out = a / flat\n"));
  EXPECT_FALSE(hoists("        out = a * sqrt(flat)\n        flat = a\n"));
  EXPECT_FALSE(hoists("        with horizontal(region[I[0], :]):\n            out = sqrt(flat[1, 0])\n"));
}

TEST(Fusion, EachSwitchTurnsItsPassOff) {
  const std::vector<std::string> all = optimised(kRunningSum).fired;
  EXPECT_EQ(all, (std::vector<std::string>{"scan", "fuse", "fuse-sweeps", "rolling"}));
  EXPECT_EQ(plan_of(kLaplacianOfLaplacian, {{"fuse", "off"}}).kernels.size(), 3);
  EXPECT_EQ(plan_of(kLaplacianOfLaplacian, {{"fuse-sweeps", "off"}}).kernels.at(0).sweeps.size(), 3);
  EXPECT_EQ(placement_of(plan_of(kLaplacianOfLaplacian, {{"registers", "off"}}), "u").storage, Storage::Rolling);
  EXPECT_EQ(placement_of(plan_of(kRunningSum, {{"rolling", "off"}}), "t").storage, Storage::Tile);
  EXPECT_EQ(plan_of(kRunningSum, {{"scan", "outer"}}).kernels.at(0).schedule, Schedule::Levels);
}

TEST(Fusion, StopsBeforeOverwritingWhatANeighbourReads) {
  const Plan plan = plan_of(R"(
    with computation(PARALLEL), interval(...):
        with horizontal(region[I[0], :]):
            b = a[1, 0, 0]
    with computation(PARALLEL), interval(...):
        a = 0.0
)");
  EXPECT_EQ(plan.kernels.size(), 2);
}

TEST(Columns, ASweepThatSpreadsSidewaysStaysByLevels) {
  const Plan spreading = plan_of(R"(
    with computation(FORWARD), interval(1, None):
        u = a
        t = u[0, 0, -1]
        u = t[1, 0, 0]
        out = u
)");
  EXPECT_EQ(spreading.kernels.at(0).schedule, Schedule::Levels);
}

TEST(Sweeps, TakeTheDirectionThatKeepsTheDependence) {
  const auto sweeps_for = [](const std::string& read) {
    return plan_of(R"(
    with computation(PARALLEL), interval(...):
        t = a * a
    with computation(PARALLEL), interval(1, -1):
        out = )" + read +
                   "\n")
        .kernels.at(0)
        .sweeps;
  };
  EXPECT_EQ(sweeps_for("t").at(0).order, ir::Order::Parallel);
  EXPECT_EQ(sweeps_for("t[0, 0, -1]").at(0).order, ir::Order::Forward);
  EXPECT_EQ(sweeps_for("t[0, 0, 1]").at(0).order, ir::Order::Backward);
  EXPECT_EQ(sweeps_for("t[0, 0, 1] + t[0, 0, -1]").size(), 2);
  EXPECT_EQ(sweeps_for("t[0, 0, n]").size(), 2);
}

TEST(Rolling, KeepsAsManyLevelsAsAreReadBehind) { EXPECT_EQ(placement_of(plan_of(kRunningSum), "t").depth, 4); }

TEST(Registers, AValueKeptFromAnEarlierStageIsNoRegister) {
  const Plan plan = plan_of(R"(
    with computation(PARALLEL), interval(...):
        t = a
        u = a
    with computation(PARALLEL), interval(1, None):
        if b > 1.0:
            t = b
            u = b
        else:
            u = 0.0
        out = t + u
)");
  EXPECT_EQ(placement_of(plan, "t").storage, Storage::Rolling);
  EXPECT_EQ(placement_of(plan, "u").storage, Storage::Register);
}

TEST(DeadCode, KeepsWhatALaterRoundReads) {
  const Plan plan = plan_of(R"(
    with computation(PARALLEL), interval(...):
        t = 0.0
        unused = b
        while out < 4.0:
            out += 1.0 + t
            t = a
            unused += t
)",
                            {{"predicate", "off"}});
  const std::string text = print(plan);
  EXPECT_NE(text.find("t = a"), std::string::npos);
  EXPECT_EQ(text.find("unused"), std::string::npos);
}

TEST(Unroll, OnlyLoopsWithFewKnownRounds) {
  const auto keeps_loop = [](const std::string& stop) {
    return holds_loop(only_body(plan_of(R"(
    with computation(PARALLEL), interval(...):
        m = 0
        while m < )" + stop + R"(:
            out += modes[0, 0, 0][m % 4]
            m += 1
)")));
  };
  EXPECT_FALSE(keeps_loop("4"));
  EXPECT_TRUE(keeps_loop("1000"));
  EXPECT_TRUE(keeps_loop("n"));
}

TEST(Predicate, ARunTimeIndexKeepsItsGuard) {
  const auto branches = [](const std::string& index) {
    const Plan plan = plan_of(R"(
    with computation(PARALLEL), interval(...):
        if n < 4:
            out = modes[0, 0, 0][)" +
                              index + "]\n");
    return std::holds_alternative<ir::If>(only_body(plan).back()->node);
  };
  EXPECT_TRUE(branches("n"));
  EXPECT_FALSE(branches("2"));
}

TEST(Predicate, OnlyAValueThatLeavesABranchIsSelected) {
  const auto selects = [](const std::string& before, const std::string& after) {
    const Plan plan = plan_of(R"(
    with computation(PARALLEL), interval(...):
        )" + before + R"(
        if n < 4:
            t = a * a
            out = t + t
        )" + after + "\n");
    return std::ranges::count_if(only_body(plan), [](const ir::StmtRef& stmt) {
      return std::holds_alternative<ir::Select>(std::get<ir::Assign>(stmt->node).value->node);
    });
  };
  EXPECT_EQ(selects("", ""), 1);
  EXPECT_EQ(selects("t = a", "out += t"), 2);
}

bool inlines(const std::string& body) {
  return print(plan_of(body, {{"inline", "on"}})).find(" t = ") == std::string::npos;
}

TEST(Inline, MovesACheapValueToWhereItIsRead) {
  const Plan plan = plan_of(R"(
    with computation(PARALLEL), interval(...):
        t = a[1, 0, 0] * flat
        out = t[0, 1, 0] - t
)",
                            {{"inline", "on"}});
  EXPECT_NE(print(plan).find("out = a[1, 1, 0] * flat[0, 1] - a[1, 0, 0] * flat\n"), std::string::npos) << print(plan);
}

TEST(Inline, LeavesWhatIsCostlyOrWouldChange) {
  const std::string block = "\n    with computation(PARALLEL), interval(...):\n        ";
  EXPECT_TRUE(inlines(block + "t = a * b" + block + "out = t[1, 0, 0] - t\n"));
  EXPECT_FALSE(inlines(block + "t = a / b" + block + "out = t[1, 0, 0] - t\n"));
  EXPECT_FALSE(inlines(block + "t = a * b" + block + "a = 0.0" + block + "out = t\n"));
  EXPECT_FALSE(
      inlines(block + "t = a * b\n    with computation(PARALLEL), interval(1, None):\n        out = t[0, 0, -1]\n"));
}

TEST(Buffer, OnlyAnOutputWhoseReadsTheSweepHasWritten) {
  const auto buffers = [](const std::string& first_level) {
    return std::ranges::count(optimised(R"(
    with computation(FORWARD):
        with interval(0, 1):
            )" + first_level + R"(
        with interval(1, None):
            out = out[0, 0, -1] + a
)")
                                  .fired,
                              "buffer") == 1;
  };
  EXPECT_TRUE(buffers("out = a"));
  EXPECT_FALSE(buffers("out += a"));
  EXPECT_FALSE(buffers("b = a"));
}

TEST(Options, AnUnknownNameOrValueIsRefused) {
  EXPECT_THROW((void)backend::complete({{"fusion", "off"}}, backend::pass_switches()), InputError);
  EXPECT_THROW((void)backend::complete({{"scan", "off"}}, backend::pass_switches()), InputError);
}

}  // namespace
}  // namespace plumbline::codegen
