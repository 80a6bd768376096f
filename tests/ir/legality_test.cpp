#include <gtest/gtest.h>

#include "tests/ir/snippet.h"

namespace plumbline::ir {
namespace {

using snippet::block;
using snippet::parallel;

/// The rule that `body` breaks, or `legal`.
std::string rule_of(const std::string& body) {
  try {
    snippet::with_body(body);
    return "legal";
  } catch (const IllegalProgram& error) {
    EXPECT_GT(error.diagnostic().pos.line, 5) << error.what();
    EXPECT_FALSE(error.diagnostic().help.empty()) << error.what();
    return error.diagnostic().rule;
  }
}

std::string two_intervals(const std::string& order, const std::string& first, const std::string& second) {
  return "    with computation(" + order + "):\n        with interval(" + first + "):\n            out = a\n" +
         "        with interval(" + second + "):\n            out = b\n";
}

TEST(Legality, AnIntervalHoldsALevel) {
  EXPECT_EQ(rule_of(block("PARALLEL", "2, 2", "out = a")), "empty-interval");
  EXPECT_EQ(rule_of(block("BACKWARD", "3, 1", "out = a")), "empty-interval");
  EXPECT_EQ(rule_of(block("PARALLEL", "-2, 5", "out = a")), "empty-interval");
  EXPECT_EQ(rule_of(block("PARALLEL", "5, -2", "out = a")), "legal");
}

TEST(Legality, IntervalsAreDisjointAndInTheSweepsOrder) {
  EXPECT_EQ(rule_of(two_intervals("FORWARD", "0, 2", "1, None")), "overlapping-intervals");
  EXPECT_EQ(rule_of(two_intervals("FORWARD", "1, None", "0, 1")), "interval-order");
  EXPECT_EQ(rule_of(two_intervals("PARALLEL", "1, None", "0, 1")), "interval-order");
  EXPECT_EQ(rule_of(two_intervals("BACKWARD", "0, 1", "1, None")), "interval-order");
  EXPECT_EQ(rule_of(two_intervals("BACKWARD", "1, None", "0, 1")), "legal");
  EXPECT_EQ(rule_of(two_intervals("FORWARD", "0, 9", "-9, None")), "legal");
}

TEST(Legality, OnlySweepsWriteAcrossLevels) {
  EXPECT_EQ(rule_of(parallel("flat = a")), "flat-write-in-parallel");
  EXPECT_EQ(rule_of(block("FORWARD", "...", "flat = a")), "legal");
  EXPECT_EQ(rule_of(block("PARALLEL", "1, None", "out[0, 0, -1] = a")), "k-offset-write-in-parallel");
  EXPECT_EQ(rule_of(parallel("out[0, 0, n] = a")), "k-offset-write-in-parallel");
  EXPECT_EQ(rule_of(block("BACKWARD", "1, None", "out[0, 0, -1] = a")), "legal");
}

TEST(Legality, NoTwoColumnsWriteOneElement) {
  EXPECT_EQ(rule_of(block("FORWARD", "...", "out[1, 0, 0] = a")), "write-at-offset");
  EXPECT_EQ(rule_of(block("FORWARD", "...", "column = a")), "write-to-broadcast-field");
}

TEST(Legality, AStatementDoesNotReadANeighbourThatItWrites) {
  EXPECT_EQ(rule_of(parallel("t = a;t = t[1, 0, 0];out = t")), "target-read-at-offset");
  EXPECT_EQ(rule_of(parallel("t = a;if b > 0:;  t = b;else:;  u = t[0, 1, 0]")), "offset-read-in-statement");
  EXPECT_EQ(rule_of(parallel("t = a;while t[1, 0, 0] > 0:;  t = t - 1")), "offset-read-in-statement");
  EXPECT_EQ(rule_of(parallel("t = a;u = t[1, 0, 0];t = u;out = t")), "legal");
}

TEST(Legality, ABlockReadsNeighboursOnlyOfTemporariesBornInIt) {
  EXPECT_EQ(rule_of(parallel("t = a;out = t[1, 0, 0]")), "legal");
  EXPECT_EQ(rule_of(parallel("t = b") + parallel("t = a;out = t[1, 0, 0]")), "offset-read-in-block");
  EXPECT_EQ(rule_of(parallel("t = b") + parallel("out = t[1, 0, 0];t = a")), "offset-read-in-block");
  EXPECT_EQ(rule_of(parallel("t = b") + parallel("t = a") + parallel("out = t[1, 0, 0]")), "legal");
}

TEST(Legality, AParallelBlockDoesNotReadAnotherLevelThatItWrites) {
  EXPECT_EQ(rule_of(parallel("out = out[0, 0, 1]")), "k-offset-read-in-parallel");
  EXPECT_EQ(rule_of(parallel("b = out[0, 0, n];out = a")), "k-offset-read-in-parallel");
  EXPECT_EQ(rule_of(parallel("out = a;b = out.at(K=0)")), "k-offset-read-in-parallel");
  EXPECT_EQ(rule_of(block("PARALLEL", "0, 1", "out = out[0, 0, 1]")), "legal");
  EXPECT_EQ(rule_of(block("FORWARD", "...", "out = out[0, 0, 1]")), "legal");
}

TEST(Legality, ATemporaryHasNoLevelsBeyondTheDomain) {
  EXPECT_EQ(rule_of(block("FORWARD", "...", "t = a;out = t[0, 0, -1]")), "temporary-level-out-of-range");
  EXPECT_EQ(rule_of(block("BACKWARD", "0, -1", "t = a;out = t[0, 0, 2]")), "temporary-level-out-of-range");
}

TEST(Legality, AWrittenParameterIsNeverExtended) {
  EXPECT_EQ(rule_of(parallel("b = a") + parallel("out = b[1, 0, 0]")), "extended-output");
  EXPECT_EQ(rule_of(parallel("out = b[1, 0, 0]") + parallel("b = a")), "extended-output");
  EXPECT_EQ(rule_of(parallel("b = a;t = b;out = t[0, -1, 0]")), "extended-output");
  EXPECT_EQ(rule_of(parallel("t = a;if a > 0:;  t = 1.0;  b = a;out = t[1, 0, 0]")), "extended-output");
  EXPECT_EQ(rule_of(parallel("t = a;b = t;out = t[1, 0, 0]")), "legal");
}

TEST(Legality, Regions) {
  EXPECT_EQ(rule_of(parallel("t = a;with horizontal(region[I[0], :]):;  out = t[1, 0, 0]")), "offset-read-in-region");
  EXPECT_EQ(rule_of(parallel("with horizontal(region[I[0], :]):;  out = a[1, 0, 0]")), "legal");
  EXPECT_EQ(rule_of(parallel("with horizontal(region[I[-1]:I[0], :]):;  out = a")), "reversed-region");
  EXPECT_EQ(rule_of(parallel("with horizontal(region[I[0], :]):;  with horizontal(region[:, J[0]]):;    out = a")),
            "nested-region");
}

TEST(Legality, Reductions) {
  EXPECT_EQ(rule_of(parallel("flat = reduce_sum(a, over=K);out = flat")), "legal");
  EXPECT_EQ(rule_of(parallel("flat = reduce_sum(a, over=IJK)")), "reduction-target");
  EXPECT_EQ(rule_of(block("FORWARD", "...", "flat = reduce_sum(a, over=K)")), "reduction-placement");
  EXPECT_EQ(rule_of(parallel("if n > 0:;  flat = reduce_sum(a, over=K)")), "reduction-placement");
  EXPECT_EQ(rule_of(parallel("flat, flat = reduce_min_max(a, over=K)")), "repeated-target");
  EXPECT_EQ(rule_of(parallel("t = reduce_sum(a, over=K);u = t;out = u[1, 0, 0]")), "extended-reduction");
}

}  // namespace
}  // namespace plumbline::ir
