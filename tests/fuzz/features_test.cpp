#include "fuzz/features.h"

#include <gtest/gtest.h>

#include "front/parse.h"

namespace plumbline::fuzz {
namespace {

using enum Feature;

const std::filesystem::path kRoot = PLUMBLINE_SOURCE_DIR;

std::string features_of_case(const std::string& name) {
  const ir::Program program = front::parse(front::read_source(kRoot / "examples/cases" / name / "stencil.py")).program;
  std::string names;
  for (const Feature feature : features_of(program).list()) names += std::string(name_of(feature)) + " ";
  return names;
}

std::string complaint_about(std::string_view list) {
  try {
    (void)parse_features(list);
    return "";
  } catch (const InputError& error) {
    return error.diagnostic().message;
  }
}

TEST(Features, OfTheExamples) {
  EXPECT_EQ(features_of_case("chained-temporaries-widen-extents"), "ij-offset extended ");
  EXPECT_EQ(features_of_case("while-inside-branch"), "in-place if while masked-loop integer ");
  EXPECT_EQ(features_of_case("k-offset-write-with-mixed-integer-index"),
            "forward intervals variable-k k-write integer ");
  EXPECT_EQ(features_of_case("ext-scan-tuple-carry"), "intervals ij-offset select scan tuple-carry integer ");
  EXPECT_EQ(features_of_case("ext-reductions"), "reduction horizontal-reduction partial-reduction ");
  EXPECT_EQ(features_of_case("table-indexed-by-bare-field"), "data-dims runtime-index table flat-field integer ");
  EXPECT_EQ(features_of_case("integer-division-is-true-division"), "float32 divide integer ");
}

TEST(Features, AreEachNamedAndInTheManual) {
  const std::string manual = front::read_source(kRoot / "docs/generator.md")->text;
  for (const Feature feature : FeatureSet::all().list()) {
    EXPECT_EQ(feature_named(name_of(feature)), feature);
    EXPECT_NE(manual.find("| `" + std::string(name_of(feature)) + "` |"), std::string::npos) << name_of(feature);
  }
}

TEST(ParseFeatures, IncludesAndExcludes) {
  const FeatureFilter filter = parse_features("scan, while,-region,no-float32,");
  EXPECT_EQ(filter.included, (FeatureSet{Scan, While}));
  EXPECT_EQ(filter.excluded, (FeatureSet{Region, Float32}));
  EXPECT_TRUE(parse_features("").included.empty());
  EXPECT_EQ(parse_features("no-physics,-scan").excluded, kPhysics | FeatureSet{Scan});
}

TEST(ParseFeatures, NamesWhatIsWrong) {
  EXPECT_EQ(complaint_about("scan,-loops"), "there is no feature called `loops`");
  EXPECT_EQ(complaint_about("scan,-scan"), "`scan` is asked for, but is excluded too");
  EXPECT_EQ(complaint_about("nested-loop,-for,-while"),
            "`nested-loop` is asked for, but needs `while` or `for`, which the list rules out");
  EXPECT_EQ(complaint_about("flat-temporary,-flat-field"),
            "`flat-temporary` is asked for, but needs `flat-write`, which the list rules out");
  EXPECT_EQ(complaint_about("nested-loop,-for"), "");
}

}  // namespace
}  // namespace plumbline::fuzz
