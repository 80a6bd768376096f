// The sweep's lists. `tests/cli/test_sweep.py` runs them, and Fortran's are in the campaigns on gfortran.
#include <gtest/gtest.h>

#include <cmath>

#include "fuzz/campaign/kinds.h"
#include "fuzz/forms.h"
#include "fuzz/sweep/edges.h"
#include "fuzz/sweep/operations.h"
#include "fuzz/sweep/spellings.h"
#include "fuzz/sweep/write.h"
#include "interp/oracle.h"
#include "ir/spelling.h"

namespace plumbline::fuzz::sweep {
namespace {

/// Throws unless the part has a meaning.
Forms forms_in(ir::Language language, const Part& part) {
  const Specimen specimen = write(language, part).specimen;
  EXPECT_EQ(interp::run_ieee(specimen.program, specimen.call).size(), part.size());
  return forms_of(specimen.program);
}

TEST(Sweep, HasEveryFunctionOfGtscriptAndEachProbeHasAMeaning) {
  Forms forms;
  for (const Part& part : operations_of(ir::Language::GTScript, true))
    forms.merge(forms_in(ir::Language::GTScript, part));
  for (auto op = static_cast<int>(ir::UnaryOp::Sqrt); op <= static_cast<int>(ir::UnaryOp::Atanh); ++op)
    EXPECT_TRUE(forms.contains(std::string(ir::spelling_of(static_cast<ir::UnaryOp>(op))))) << op;
  for (const Part& part : spellings()) (void)forms_in(ir::Language::GTScript, part);
  for (const Part& part : operations_of(ir::Language::Next, true)) (void)forms_in(ir::Language::Next, part);
}

TEST(Sweep, EdgesLieOnBothSidesOfATieAndBeyondWhatAFloatHolds) {
  const std::vector<Exact> floats = fine_edges_of(Type::Float64), integers = edges_of(Type::Int64);
  for (const double value : {std::nextafter(2.5, 0), 2.5, std::nextafter(2.5, 3), -5e-324})
    EXPECT_EQ(std::ranges::count(floats, value), 1) << value;
  for (const Exact value : {0x1p53L + 1, -0x1p63L, 0x1p63L - 1}) EXPECT_EQ(std::ranges::count(integers, value), 1);
}

TEST(Sweep, RunsOnceAtTheStartOfACampaignThatAsksForNothingElse) {
  const auto parts_in = [](const GeneratorSettings& settings) {
    std::size_t parts = 0;
    for (std::int64_t index = 0; index < 100; ++index) parts += !sweep_part_at(index, settings).empty();
    return parts;
  };
  EXPECT_EQ(parts_in({}), operations_of(ir::Language::GTScript, true).size() + spellings().size());
  EXPECT_EQ(parts_in({.kinds = parse_kinds("no-edges", ir::Language::GTScript)}), spellings().size());
  EXPECT_EQ(parts_in({.kinds = parse_kinds("no-sweep", ir::Language::GTScript)}), 0);
  EXPECT_EQ(parts_in({.features = parse_features("scan")}), 0);
}

TEST(Sweep, LeavesOutWhatIsExcluded) {
  const GeneratorSettings settings{.features = parse_features("no-float32,no-power"),
                                   .kinds = parse_kinds("edges", ir::Language::GTScript)};
  for (std::int64_t index = 0; index < 7; ++index) {
    const ir::Program program = write(ir::Language::GTScript, sweep_part_at(index, settings)).specimen.program;
    EXPECT_TRUE((features_of(program) & settings.features.excluded).empty()) << index;
  }
}

}  // namespace
}  // namespace plumbline::fuzz::sweep
