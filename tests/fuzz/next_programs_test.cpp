// Generated programs of gt4py.next, and shrinking them, with the reader and the oracle.
#include <gtest/gtest.h>

#include "fuzz/features.h"
#include "fuzz/forms.h"
#include "fuzz/generate.h"
#include "fuzz/next/parts.h"
#include "fuzz/shrink.h"
#include "fuzz/shrink/needs.h"
#include "interp/oracle.h"

namespace plumbline::fuzz::next {
namespace {

Generated program_with(std::set<std::string> parts, std::uint64_t index) {
  return generate(0, index, {.statements = 5, .language = ir::Language::Next, .parts = {.included = std::move(parts)}});
}

Specimen specimen_with(std::set<std::string> parts, std::uint64_t index) {
  const Generated generated = program_with(std::move(parts), index);
  return {generated.source, generated.program, generated.calls.at(0)};
}

bool has_scan(const Specimen& specimen) { return forms_of(specimen.program).contains("scan"); }

TEST(NextPrograms, EachPartComesOnRequestInAProgramThatHasAMeaning) {
  std::uint64_t index = 0;
  for (const Part& part : all_parts()) {
    const Generated generated = program_with({std::string(part.name)}, index++);
    EXPECT_TRUE(generated.parts.contains(std::string(part.name))) << part.name;
    EXPECT_NO_THROW((void)interp::run_ieee(generated.program, generated.calls.at(0))) << generated.source;
  }
}

TEST(NextPrograms, DependOnTheSeedAndTheIndexAlone) {
  EXPECT_EQ(program_with({}, 3).source, program_with({}, 3).source);
  EXPECT_NE(program_with({}, 3).source, program_with({}, 4).source);
}

TEST(NextPrograms, ShrinkToAFewLinesThatNeedOnlyTheFault) {
  const fuzz::Test test = [](const Specimen& candidate) {
    return has_scan(candidate) ? std::optional(Evidence{}) : std::nullopt;
  };
  for (std::uint64_t index = 0; index < 5; ++index) {
    const Specimen small = shrink(specimen_with({"scan", "where", "call"}, index), {}, test, {}).specimen;
    EXPECT_LE(count_statements(small.program), 4) << small.source;
    const Forms needs = measure_needs(small, has_scan);
    EXPECT_TRUE(needs.contains("scan") && !needs.contains("where") && !needs.contains("call")) << small.source;
  }
}

TEST(NextPrograms, AFormCanBeRewrittenAway) {
  const std::optional<Specimen> rewritten = rewrite_away(specimen_with({"where"}, 1), "where");
  EXPECT_TRUE(rewritten && !forms_of(rewritten->program).contains("where"));
}

}  // namespace
}  // namespace plumbline::fuzz::next
