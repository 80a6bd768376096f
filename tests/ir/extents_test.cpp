#include "ir/extents.h"

#include <gtest/gtest.h>

#include "tests/ir/snippet.h"

namespace plumbline::ir {
namespace {

using snippet::parallel;

std::optional<Extent> extent_of(const std::string& name, const std::string& body) {
  const Program program = snippet::with_body(body);
  return compute_extents(program).fields.at(snippet::id_of(program, name));
}

TEST(Extents, AddUpAlongAChainAndAlwaysHoldTheDomain) {
  const Program program = snippet::with_body(parallel("t = a;u = t[2, 0, 0] - t[0, -1, 0];out = u[-1, 1, 0]"));
  const Extents extents = compute_extents(program);
  EXPECT_EQ(extents.statements[0][0], (std::vector<Extent>{{-1, 2, -1, 1}, {-1, 0, 0, 1}, {}}));
  EXPECT_EQ(extents.fields[snippet::id_of(program, "a")], (Extent{-1, 2, -1, 1}));
  EXPECT_EQ(extents.fields[snippet::id_of(program, "b")], std::nullopt);
}

TEST(Extents, AParameterNeedNotBeReadOnTheDomain) {
  EXPECT_EQ(extent_of("a", parallel("out = a[1, 0, 0]")), (Extent{1, 1, 0, 0}));
}

TEST(Extents, NothingIsPruned) {
  EXPECT_EQ(extent_of("a", parallel("t = a;t = b;out = t[0, 2, 0]")), (Extent{0, 0, 0, 2}));
  EXPECT_EQ(extent_of("a", parallel("out = a;if False:;  out = a[-3, 0, 0]")), (Extent{-3, 0, 0, 0}));
}

TEST(Extents, ALaterWriteIsNotExtendedForAnEarlierRead) {
  EXPECT_EQ(extent_of("b", parallel("t = a;u = t[1, 0, 0];t = b;out = t + u")), Extent{});
}

TEST(Extents, AWholeBranchHasOneRange) {
  EXPECT_EQ(extent_of("b", parallel("t = a;u = a;if a > 0:;  t = a;  u = b;out = t[1, 0, 0] + u")),
            (Extent{0, 1, 0, 0}));
}

TEST(Extents, AreZeroOnAMissingAxis) {
  EXPECT_EQ(extent_of("column", parallel("t = column;out = t[1, 1, 0]")), Extent{});
}

TEST(Extents, ARegionNeedsAHaloOnlyAtItsOwnEdge) {
  const std::string west = "with horizontal(region[I[0], :]):;  ";
  EXPECT_EQ(extent_of("a", parallel(west + "out = a[1, 0, 0]")), Extent{});
  EXPECT_EQ(extent_of("a", parallel(west + "out = a[-1, 1, 0]")), (Extent{-1, 0, 0, 1}));
}

TEST(Extents, AnAbsurdOffsetIsRefused) {
  EXPECT_THROW(extent_of("a", parallel("t = a[900000, 0, 0];out = t[900000, 0, 0]")), InputError);
}

}  // namespace
}  // namespace plumbline::ir
