// What programs compute in `ieee` and `exact`, on the whole domain and on boxes.
#include <gtest/gtest.h>

#include "front/case.h"
#include "interp/schedules/plan.h"
#include "tests/interp/example.h"

namespace plumbline::interp {
namespace {

using testing::Example;

Example of_expression(const std::string& expression, double x) {
  Example example("\ndef s(x: F, out: F):\n    with computation(PARALLEL), interval(...):\n        out = " + expression,
                  {1, 1, 1});
  example.fill("x", x);
  return example;
}

double ieee(const std::string& expression, double x = 1) {
  const Example example = of_expression(expression, x);
  return example.at(run_ieee(example.program, example.call), "out");
}

double exact(const std::string& expression, double x = 1) {
  const Example example = of_expression(expression, x);
  const ExactRun run = run_exact(example.program, example.call);
  EXPECT_FALSE(run.unresolved) << expression;
  return example.at(run.outputs, "out");
}

TEST(Meaning, EveryCaseGivesItsExpectedArrays) {
  int compared = 0;
  for (const auto& entry : std::filesystem::directory_iterator(PLUMBLINE_SOURCE_DIR "/examples/cases")) {
    const front::Case loaded = front::load_case(entry.path());
    if (!loaded.expected) continue;
    const ir::Program program = front::parse(loaded.source, loaded.parse_options).program;
    const ir::Call call = ir::make_call(program, loaded.inputs, loaded.origins, loaded.domain);
    EXPECT_TRUE(run_ieee(program, call) == loaded.expected->arrays) << entry.path();
    EXPECT_TRUE(run_exact(program, call).outputs == loaded.expected->arrays) << entry.path();
    ++compared;
  }
  EXPECT_GE(compared, 18);
}

TEST(Meaning, TheLanguagesOddities) {
  EXPECT_EQ(ieee("int(x) / 3"), 0.3333333432674408);
  EXPECT_EQ(ieee("sqrt(int(x))", 2), 1.4142135381698608);
  EXPECT_EQ(ieee("int(x) % 2", -7), 1);
  EXPECT_EQ(ieee("x % -2.0", 7.5), -0.5);
  EXPECT_EQ(ieee("(int(x) + 1) % 2", 0x1p53), 1);
  EXPECT_EQ(ieee("int(x) ** 39 % 1000", 3), 267);
  EXPECT_EQ(ieee("round(x)", 2.5), 2);
  EXPECT_EQ(ieee("round_away_from_zero(x)", -0.5), -1);
  EXPECT_TRUE(std::signbit(ieee("round(x)", -0.5)));
  EXPECT_TRUE(std::signbit(ieee("x % -2.0", 4)));
}

TEST(Meaning, FunctionsAreCorrectlyRoundedOnHardCases) {
  // The true values lie just above and just below a tie, closer than `long double` can tell.
  EXPECT_EQ(ieee("exp(x)", 0x1p-53), 1 + 0x1p-52);
  EXPECT_EQ(ieee("exp(x)", 0x1.fffffffffffffp-54), 1);
  EXPECT_EQ(ieee("x ** 3.0", 0x1p18 - 1), 18014192351838208.0);  // 18014192351838207, a tie.
  EXPECT_EQ(ieee("x ** -1075.0", 2), 0);
}

TEST(Meaning, ExactRoundsOnlyAtTheEndAndInConversions) {
  EXPECT_EQ(ieee("(x + 1e30) - 1e30"), 0);
  EXPECT_EQ(exact("(x + 1e30) - 1e30"), 1);
  EXPECT_EQ(exact("x * x * x / x / x", 1e300), 1e300);
  EXPECT_EQ(exact("1.0 if x / 49.0 * 49.0 == x else 0.0"), 1);
  EXPECT_EQ(exact("float32(x / 3.0)"), 0.3333333432674408);
  EXPECT_EQ(exact("exp(x) - 1.0", 1e-200), 1e-200);
  EXPECT_EQ(exact("sqrt(x) * sqrt(x)", 2), 2);
  EXPECT_EQ(exact("sqrt(x) - sqrt(x)", 2), 0);
  EXPECT_EQ(exact("1.0 / (x - x)"), kInfinity);
  EXPECT_EQ(exact("round(x / 3.0 * 7.5)"), 2);
  EXPECT_EQ(exact("int(x / 3.0 * 9.0)", -1), -3);
  EXPECT_TRUE(std::signbit(exact("ceil(x / 3.0)", -1)));
  EXPECT_TRUE(std::isnan(exact("log(x / 3.0)", -1)));
}

TEST(Meaning, ExactSaysWhatItCannotSettle) {
  const Example equal = of_expression("1.0 if sqrt(x) * sqrt(x) == x else 0.0", 2);
  const ExactRun run = run_exact(equal.program, equal.call);
  ASSERT_TRUE(run.unresolved);
  EXPECT_EQ(run.unresolved->rule, "unresolved");
  EXPECT_EQ(run.unresolved->pos.line, 12);
  EXPECT_TRUE(run.outputs.empty());

  const Example other_turn = of_expression("x[0, 0, int((x + 1e30) - 1e30)]", 1);
  EXPECT_NO_THROW((void)run_ieee(other_turn.program, other_turn.call));
  EXPECT_TRUE(run_exact(other_turn.program, other_turn.call).unresolved);
}

TEST(Meaning, AScanUpdatesAllCarriesAtOnce) {
  Example example(R"(
@scan_operator(axis=K, forward=True, init=(0.0, 1.0))
def fibonacci(carry, x):
    return carry[1], carry[0] + carry[1] * x
def s(q: F, a: F, b: F):
    with computation(PARALLEL), interval(1, None):
        a, b = fibonacci(q)
)",
                  {2, 2, 7});
  example.fill("q", 1);
  EXPECT_EQ(example.at(run_ieee(example.program, example.call), "a", {1, 1, 6}), 8);
}

TEST(Meaning, AnEmptyReductionGivesItsIdentity) {
  const Example example(R"(
def s(q: F, total: Flat, lo: Number, hi: Number):
    with computation(PARALLEL), interval(1, -1):
        total = reduce_sum(q, over=K)
        lo, hi = reduce_min_max(q, over=IJK)
)",
                        {2, 2, 2});
  const Arrays outputs = run_ieee(example.program, example.call);
  EXPECT_EQ(example.at(outputs, "total"), 0);
  EXPECT_EQ(example.at(outputs, "lo"), kInfinity);
  EXPECT_EQ(example.at(outputs, "hi"), -kInfinity);
}

/// A box for each column must give what the whole domain gives.
void expect_same_by_columns(const Example& example) {
  const auto& [program, call] = example;
  const auto results_in = [&](const Columns& columns) {
    std::vector<Arrays> results{run_ieee(example.program, example.call, {}, columns),
                                run_exact(example.program, example.call, {}, columns).outputs,
                                {},
                                {},
                                {}};
    for (const auto& [name, bounds] : run_bounds(example.program, example.call, {}, {}, columns)) {
      results[2][name] = bounds.lo;
      results[3][name] = bounds.hi;
      Array& flags = results[4][name] = Array::zeros(Type::Int8, bounds.lo.shape);
      std::ranges::copy(bounds.flags, flags.as<std::int8_t>().begin());
    }
    return results;
  };
  const std::vector<Arrays> whole = results_in({});
  for (const int colour : {0, 1}) {
    const Columns columns = example.chessboard(colour);
    const std::vector<Arrays> pieces = results_in(columns);
    for (std::size_t kind = 0; kind < whole.size(); ++kind) {
      for (const auto& [name, array] : whole[kind]) {
        const ir::Grid grid = ir::grid_of(program, call, example.id_of(name));
        for (std::int64_t index = 0; index < array.size(); ++index) {
          if (const auto column = grid.column_of(index); column && !columns[*column]) continue;
          ASSERT_EQ(element_of(pieces[kind].at(name), index).integer, element_of(array, index).integer)
              << name << index;
        }
      }
    }
  }
}

TEST(Boxes, InwardReadsUnderRegions) {
  expect_same_by_columns(Example(R"(
def s(q: F, out: F):
    with computation(PARALLEL), interval(...):
        with horizontal(region[:, :]):
            t = q * 3.0
        out = q
        with horizontal(region[I[0], :]):
            out = t[3, 0, 0]
)",
                                 {5, 3, 2}));
}

TEST(Boxes, AConeThatGrowsLevelByLevel) {
  expect_same_by_columns(Example(R"(
def s(q: F, out: F):
    with computation(FORWARD), interval(...):
        with horizontal(region[:, :]):
            t = q
        u = q
        if K > 0:
            with horizontal(region[: I[-1], :]):
                u = t[1, 0, int(q) * 0 - 1]
        with horizontal(region[:, :]):
            t = u + q
        out = t
)",
                                 {7, 2, 4}));
}

TEST(Boxes, ReductionsThatFeedLaterStatements) {
  expect_same_by_columns(Example(R"(
def s(q: F, out: F, total: Number, row: Field[JK, np.float64], peak: Field[I, np.float64], column: Flat):
    with computation(PARALLEL), interval(1, None):
        t = q * q
        total = reduce_sum(t[1, 0, 0] - q, over=IJK)
        row = reduce_sum(t / total, over=I)
        peak = reduce_max(q + row, over=JK)
        column = reduce_sum(q * peak, over=K)
        out = row + column
)",
                                 {4, 3, 3}));
}

TEST(Boxes, ExactRefinesAReductionThatSpansThem) {
  const Example example(R"(
def s(q: F, out: F, total: Number):
    with computation(PARALLEL), interval(...):
        total = reduce_sum(1.0 if exp(q * 1e-60) > 1.0 else 0.0, over=IJK)
        out = q + total
)");
  expect_same_by_columns(example);
  EXPECT_EQ(example.at(run_exact(example.program, example.call).outputs, "total"), 24);
}

TEST(Boxes, ADomainOfManyTilesSumsInOrder) {
  Example example(R"(
def s(q: F, out: F, total: Number):
    with computation(PARALLEL), interval(...):
        t = q * q
        total = reduce_sum(t[0, 1, 0], over=IJK)
        out = t[1, 0, 0] + t[0, -1, 0] + total
)",
                  {70, 70, 64});
  const auto square = [&](ir::Index3 point) {
    const double q = Example::get(example.call.arguments[0].array, example.index_of("q", point));
    return q * q;
  };
  double total = 0;
  for (std::int64_t n = 0; n < 70 * 70 * 64; ++n) total += square({n / 64 / 70, n / 64 % 70 + 1, n % 64});

  ASSERT_GT(Plan(example.program, example.call).tiles({}, 1 << 19).size(), 1);
  const Arrays outputs = run_ieee(example.program, example.call);
  EXPECT_EQ(example.at(outputs, "total"), total);
  for (std::int64_t n = 0; n < 70; ++n) {
    EXPECT_EQ(example.at(outputs, "out", {n, n, 9}), square({n + 1, n, 9}) + square({n, n - 1, 9}) + total);
  }
}

TEST(Liveness, CountsWhatRanAndWhatMattered) {
  const Example example(R"(
def s(q: F, v: Vector, out: F):
    with computation(PARALLEL), interval(...):
        unused = q * 2.0
        out = 5.0
        guard = q > 0.0
        index = 1
        if guard:
            out = v[0, 0, 0][index]
        else:
            out = q
)");
  const Liveness liveness = measure_liveness(example.program, example.call);
  EXPECT_EQ(liveness.statements, 6);
  EXPECT_EQ(liveness.executed, 5);
  EXPECT_EQ(liveness.live, 3);
}

}  // namespace
}  // namespace plumbline::interp
