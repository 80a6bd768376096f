#include "fuzz/generate.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "verify/judge/judge.h"

namespace plumbline::fuzz {
namespace {

using enum Feature;

TEST(Generate, DependsOnTheSeedAndTheIndexAlone) {
  const Generated first = generate(7, 3);
  EXPECT_NE(generate(7, 4).source, first.source);
  EXPECT_NE(generate(8, 3).source, first.source);
  const Generated again = generate(7, 3);
  EXPECT_EQ(again.source, first.source);
  ASSERT_EQ(again.calls.size(), 3U);
  EXPECT_EQ(again.calls[2].arguments[0].array, first.calls[2].arguments[0].array);
}

TEST(Generate, ProgramsAreAliveVariedAndTightlyBounded) {
  constexpr int kPrograms = 300;
  std::map<Feature, int> counts;
  std::vector<int> live;
  int loops = 0, wide = 0, statements = 0, all_live = 0;
  for (int index = 0; index < kPrograms; ++index) {
    const Generated generated = generate(1, index);
    for (const Feature feature : generated.features.list()) ++counts[feature];
    loops += (generated.features & FeatureSet{While, For}).empty() ? 0 : 1;
    const interp::Liveness liveness = interp::measure_liveness(generated.program, generated.calls.front());
    live.push_back(liveness.live);
    statements += liveness.statements, all_live += liveness.live;
    // Physics is ill-conditioned on purpose, and the bounds allow either sign for a remainder of mixed signs.
    if (!(generated.features & (kPhysics | FeatureSet{SignedModulo})).empty()) continue;
    wide += std::any_of(generated.calls.begin(), generated.calls.end(), [&](const ir::Call& call) {
      verify::Judge judge(generated.program, call);
      return judge.judge(judge.ieee()).widest > (generated.features.has(Float32) ? 1e-3 : 1e-9);
    });
  }
  std::sort(live.begin(), live.end());
  EXPECT_GE(live[kPrograms / 2], 10);
  EXPECT_LE(live[kPrograms / 2], 14);
  EXPECT_GE(all_live, statements * 93 / 100);
  EXPECT_LT(wide, kPrograms / 100);
  for (const int count : {loops, counts[DataDims], counts[Scan]}) EXPECT_GE(count, kPrograms / 5);
  for (const Feature feature : FeatureSet::all().list())
    EXPECT_EQ(counts[feature] > 0, feature != Fold) << name_of(feature);
}

TEST(Generate, DomainsOriginsAndInputsVary) {
  std::set<std::int64_t> widths, depths;
  bool origins_differ = false, has_nan = false;
  for (int index = 0; index < 200; ++index) {
    for (const ir::Call& call : generate(2, index).calls) {
      widths.insert(call.domain.i), depths.insert(call.domain.k);
      for (const ir::Argument& argument : call.arguments) {
        origins_differ |= argument.origin != call.arguments.front().origin;
        if (argument.array.type != Type::Float64) continue;
        for (const double value : argument.array.as<double>()) has_nan |= value != value;
      }
    }
  }
  for (const int width : {1, 7, 17, 33}) EXPECT_TRUE(widths.contains(width)) << width;
  for (const int depth : {1, 17}) EXPECT_TRUE(depths.contains(depth)) << depth;
  EXPECT_TRUE(origins_differ);
  EXPECT_TRUE(has_nan);
}

TEST(Generate, EachFeatureCanBeIncludedAndExcluded) {
  for (const Feature feature : FeatureSet::all().list()) {
    for (int index = 0; index < 3; ++index) {
      EXPECT_TRUE(generate(3, index, {{.included = {feature}}, 12, 1}).features.has(feature)) << name_of(feature);
      EXPECT_FALSE(generate(3, index, {{.excluded = {feature}}, 12, 1}).features.has(feature)) << name_of(feature);
    }
  }
}

TEST(Generate, MeetsDemandingFilters) {
  const FeatureSet many{ScanLoop, MaskedLoop, RuntimeIndexWrite, Region, Reduction, Float32};
  EXPECT_EQ(generate(4, 0, {{.included = many}}).features & many, many);
  EXPECT_TRUE(generate(4, 0, {{.excluded = FeatureSet::all()}}).features.empty());
}

TEST(Generate, RefusesSettingsThatCannotBeMet) {
  EXPECT_THROW((void)generate(0, 0, {.statements = 0}), InputError);
  EXPECT_THROW((void)generate(0, 0, {.statements = kMaxStatements + 1}), InputError);
  EXPECT_THROW((void)generate(0, 0, {.calls = 0}), InputError);
  EXPECT_THROW((void)generate(0, 0, {{{TupleCarry}, {Scan}}}), InputError);
}

TEST(ChooseOptions, KeepsWhatIsGivenAndReachesEveryOtherValue) {
  const std::vector<backend::Switch> switches{{"fuse", {"on", "off"}},
                                              {"tile", {"64", "2", "3"}},
                                              {"scan", {"inner", "outer"}},
                                              {"fixed", {"only"}},
                                              {"fast-math", {"off", "on"}}};
  std::map<std::string, int> counts;
  for (int index = 0; index < 200; ++index) {
    const backend::Settings chosen = choose_options(5, index, switches, {{"scan", "inner"}});
    EXPECT_EQ(chosen, choose_options(5, index, switches, {{"scan", "inner"}}));
    for (const auto& [name, value] : chosen) ++counts[name + "=" + value];
  }
  EXPECT_EQ(counts.size(), 4U);
  EXPECT_EQ(counts["scan=inner"], 200);
  EXPECT_GT(counts["tile=2"], 30);
  EXPECT_GT(counts["tile=3"], 30);
  EXPECT_GT(counts["fuse=off"], 5);
  EXPECT_LT(counts["fuse=off"], 60);
}

}  // namespace
}  // namespace plumbline::fuzz
