// Runs that have no meaning, and ones that look like them but do.
#include <gtest/gtest.h>

#include "tests/interp/example.h"

namespace plumbline::interp {
namespace {

using testing::Example;

/// `body` starts on line 12. `n` is 0, but for `special` at (1, 1, 2).
Example with_body(const std::string& body, double special = 1, ir::Index3 domain = {3, 2, 4}) {
  Example example(R"(
def s(q: F, v: Vector, n: Int, small: Int32, out: F):
    with computation(FORWARD), interval(...):
)" + body,
                  domain);
  example.set("n", {1, 1, 2}, special);
  return example;
}

void expect_stop(const Example& example, const std::string& rule, int line,
                 const std::string& words = "(i=1, j=1, k=2)") {
  try {
    (void)run_ieee(example.program, example.call);
    ADD_FAILURE() << "expected " << rule;
  } catch (const NoMeaning& stop) {
    EXPECT_EQ(stop.diagnostic().rule, rule) << stop.what();
    EXPECT_EQ(stop.diagnostic().pos.line, line) << stop.what();
    EXPECT_NE(std::string(stop.what()).find(words), std::string::npos) << stop.what();
  }
}

double result_of(const Example& example) {
  return example.at(run_ieee(example.program, example.call), "out", {1, 1, 2});
}

TEST(Stops, IndicesOutOfRange) {
  expect_stop(with_body("        out = v[0, 0, 0][n]", 3), "index-out-of-range", 12);
  expect_stop(with_body("        v[0, 0, 0][n] = q", -1), "index-out-of-range", 12);
  expect_stop(with_body("        out = q[0, 0, n]", 2), "level-out-of-range", 12, "level 4 of `q`");
  expect_stop(with_body("        out[0, 0, n] = q", -3), "level-out-of-range", 12);
  expect_stop(with_body("        out = q.at(K=n)", 4), "level-out-of-range", 12);
  expect_stop(with_body("        out = q[0, 0, n * 9223372036854775807]"), "level-out-of-range", 12);
}

TEST(Stops, OnlyStatementsGuardAnIndex) {
  expect_stop(with_body("        out = v[0, 0, 0][n] if n < 3 else 7.0", 3), "index-out-of-range", 12);
  expect_stop(with_body("        if n < 3 and v[0, 0, 0][n] > 0.0:\n            out = 1.0", 3), "index-out-of-range",
              12);
  EXPECT_EQ(result_of(with_body("        out = 7.0\n        if n < 3:\n            out = v[0, 0, 0][n]", 3)), 7);
}

TEST(Stops, IntegersWithoutAResult) {
  expect_stop(with_body("        out = n * n * n", 3e6), "integer-overflow", 12);
  expect_stop(with_body("        out = int32(n) + int32(n)", 2e9), "integer-overflow", 12, "does not fit int32");
  expect_stop(with_body("        out = -n", -0x1p63), "integer-overflow", 12);
  expect_stop(with_body("        out = 3 ** n", 40), "integer-overflow", 12);
  expect_stop(with_body("        out = 5 % (n - 1)"), "division-by-zero", 12);
  expect_stop(with_body("        out = 3 ** n", -1), "negative-power", 12);
  expect_stop(with_body("        small = q * n", 1e10), "conversion-out-of-range", 12);
  expect_stop(with_body("        small = sqrt(q * n)", -1), "conversion-out-of-range", 12);
  EXPECT_EQ(result_of(with_body("        out = n % -1", -0x1p63)), 0);
  EXPECT_EQ(result_of(with_body("        out = int32(n)", 0x1p32 + 5)), 5);
}

TEST(Stops, LoopsThatDoNotEnd) {
  expect_stop(with_body("        while n > 0:\n            out = q"), "step-limit", 12);
  expect_stop(with_body("        for m in range(0, 3, 1 - n):\n            out = q"), "zero-step", 12);
  expect_stop(with_body("        for a in range(0, 400 * n, 1):\n            for b in range(0, 400, 1):\n"
                        "                out = q"),
              "step-limit", 13);
  // The first point stops the run, however many more there are.
  expect_stop(with_body("        while q > 0.0:\n            out = q", 1, {200, 200, 4}), "step-limit", 12,
              "(i=0, j=0, k=0)");
}

constexpr const char* kPartlyWritten = "        if n == 0:\n            t = q\n";

TEST(Stops, PoisonNamesItsOriginAndWhatItReached) {
  const auto after = [](const char* rest) { return with_body(kPartlyWritten + std::string(rest)); };
  expect_stop(after("        u = t * 0.0\n        out = u"), "unwritten-read", 14,
              "`t` is read before it is written, at point (i=1, j=1, k=2)");
  expect_stop(after("        u = t\n        out = u"), "unwritten-read", 14,
              ":15:9: note: the missing value reaches an output");
  expect_stop(after("        out = v[0, 0, 0][int(t)]"), "unwritten-read", 14, "an index");
  expect_stop(after("        while t > 2.0:\n            t = 0.0\n        out = q"), "unwritten-read", 14, "a loop");
  expect_stop(after("        for m in range(0, int(t), 1):\n            u = q\n        out = q"), "unwritten-read", 14,
              "a loop");
}

TEST(Stops, PoisonSpreadsToWhatItGuards) {
  const auto guarding = [](const char* rest) {
    return with_body(kPartlyWritten + std::string("        u = 1.0\n        if t > 9.0:\n") + rest);
  };
  expect_stop(guarding("            out = q"), "unwritten-read", 15, "an output");
  expect_stop(guarding("            u = 2.0\n        out = u"), "unwritten-read", 15, "an output");
  expect_stop(guarding("            u = v[0, 0, 0][n]\n        out = q"), "unwritten-read", 15, "an index");
  expect_stop(guarding("            while u > 2.0:\n                u = 0.0\n        out = q"), "unwritten-read", 15,
              "a loop");
  EXPECT_EQ(result_of(guarding("            u = 2.0\n        u = 3.0\n        out = u")), 3);
}

TEST(Stops, PoisonThatReachesNothingIsHarmless) {
  const auto after = [](const char* rest) { return with_body(kPartlyWritten + std::string(rest)); };
  EXPECT_EQ(result_of(after("        u = 1 % int(t + 1.0)\n        out = 2.0")), 2);
  EXPECT_EQ(result_of(after("        out = t if n == 0 else 3.0")), 3);
  EXPECT_EQ(result_of(after("        out = 1.0 if n == 0 and t > 0.0 else 4.0")), 4);
}

TEST(Stops, PoisonPassesThroughReductionsAndFromNeighbours) {
  Example example(R"(
def s(q: F, n: Int, total: Number):
    with computation(PARALLEL), interval(...):
        if n == 0:
            t = q
        total = reduce_sum(t[-1, 0, 0], over=IJK)
)");
  example.set("n", {-1, 1, 2}, 1);
  expect_stop(example, "unwritten-read", 14, "(i=-1, j=1, k=2)");
}

TEST(Stops, AColumnTooLargeToHoldIsRefused) {
  const Example example(R"(
def s(q: F, out: F):
    t: Field[IJK, (np.float64, (60000,))] = 0
    with computation(PARALLEL), interval(...):
        t[0, 0, 0][1] = q
        out = t[0, 0, 0][1]
)",
                        {1, 1, 400});
  EXPECT_THROW((void)run_ieee(example.program, example.call), InputError);
}

}  // namespace
}  // namespace plumbline::interp
