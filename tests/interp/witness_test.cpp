// What a witness may do, and what it must leave alone.
#include "interp/witness.h"

#include <gtest/gtest.h>

#include "tests/interp/example.h"

namespace plumbline::interp {
namespace {

using testing::Example;

constexpr int kWitnesses = 16;

Example with_body(const std::string& body, ir::Index3 domain = {4, 3, 5}) {
  return Example("\ndef s(x: F, y: F, out: F):\n    with computation(PARALLEL), interval(...):\n" + body, domain);
}

/// At each point of `out` in the domain, in I, J, K order.
std::vector<std::optional<Testimony>> testimonies_of(const Example& example, int witness,
                                                     Policy policy = Policy::Contract, const Columns& columns = {}) {
  const ir::Index3 n = example.call.domain;
  std::vector<ir::Element> spots;
  for (std::int64_t at = 0; at < n.i * n.j * n.k; ++at) {
    spots.push_back({example.id_of("out"), example.index_of("out", {at / n.k / n.j, at / n.k % n.j, at % n.k})});
  }
  return run_witness(example.program, example.call, {policy}, witness, spots, columns);
}

std::vector<double> values_of(const Example& example, int witness, Policy policy = Policy::Contract,
                              const Columns& columns = {}) {
  std::vector<double> values;
  for (const auto& testimony : testimonies_of(example, witness, policy, columns))
    values.push_back(testimony.value().value.real);
  return values;
}

/// All that the witnesses leave at the first point.
std::set<double> first_values_of(const Example& example, Policy policy = Policy::Contract) {
  std::set<double> values;
  for (int witness = kAsWritten; witness <= kWitnesses; ++witness)
    values.insert(values_of(example, witness, policy).front());
  return values;
}

std::set<double> values_on_ones(const std::string& value, Policy policy = Policy::Contract) {
  Example example = with_body("        out = " + value);
  example.fill("x", 1), example.fill("y", 1);
  return first_values_of(example, policy);
}

TEST(Witness, TheFirstIsIeee) {
  const Example example = with_body("        out = exp(x * y - 1.0) / sqrt(x) + float32(y * x) ** 2.0 + x % 0.3");
  const Arrays ieee = run_ieee(example.program, example.call);
  for (const Policy policy : {Policy::Strict, Policy::Contract, Policy::Port}) {
    const std::vector<double> values = values_of(example, kAsWritten, policy);
    for (std::int64_t at = 0; at < std::ssize(values); ++at)
      EXPECT_EQ(values[at], example.at(ieee, "out", {at / 15, at / 5 % 3, at % 5}));
  }
}

TEST(Witness, AnInexactResultGoesToEitherNeighbourAndAnExactOneStays) {
  EXPECT_EQ(values_on_ones("x / 3.0"), std::set({1.0 / 3, std::nextafter(1.0 / 3, 1)}));
  EXPECT_EQ(values_on_ones("float32(x) / 3"), std::set<double>({1.0F / 3, std::nextafter(1.0F / 3, 0.0F)}));
  EXPECT_EQ(values_on_ones("(x + 0.5) * 3.0 / 4.0 + exp(x - y)"), std::set({2.125}));
  EXPECT_EQ(values_on_ones("x / 3.0", Policy::Strict), std::set({1.0 / 3}));
}

TEST(Witness, AnAdditionMayTakeAProductUnrounded) {
  EXPECT_TRUE(values_on_ones("0.1 * (3.0 * x) - 0.3").contains(std::fma(0.1, 3, -0.3)));
  EXPECT_TRUE(values_on_ones("0.3 - 0.1 * (3.0 * x)").contains(std::fma(-0.1, 3, 0.3)));
  EXPECT_EQ(values_on_ones("0.1 * (3.0 * x) - 0.3", Policy::Strict).size(), 1);
}

TEST(Witness, ASumMayStayWide) {
  EXPECT_TRUE(values_on_ones("0.1 * x + 1000.0 - 1000.0").contains(0.1));
  EXPECT_FALSE(values_on_ones("0.1 * x + 1000.0 - 1000.0", Policy::Strict).contains(0.1));
}

TEST(Witness, LibraryFunctionsMoveUnderEveryPolicyAndOperandsOnlyUnderPort) {
  EXPECT_EQ(values_on_ones("exp(x)", Policy::Strict).size(), 3);
  EXPECT_EQ(values_on_ones("x - y").size(), 1);
  const std::set<double> differences = values_on_ones("x - y", Policy::Port);
  EXPECT_GT(differences.size(), 1);
  EXPECT_LT(*differences.rbegin() - *differences.begin(), 1e-15);
}

TEST(Witness, TilingChangesNothing) {
  const Example example = with_body("        t = x / y + x * y\n        out = t[1, 0, 0] * t[0, -1, 0] - t / 3.0");
  for (int witness = 1; witness <= kWitnesses; ++witness) {
    const std::vector<double> whole = values_of(example, witness);
    for (const int colour : {0, 1}) {
      const Columns columns = example.chessboard(colour);
      const std::vector<double> pieces = values_of(example, witness, Policy::Contract, columns);
      for (std::size_t at = 0; at < whole.size(); ++at) EXPECT_EQ(pieces[at] == whole[at], columns[at / 5]) << at;
    }
    EXPECT_NE(values_of(example, witness), values_of(example, kAsWritten));
  }
}

TEST(Witness, ASumComesInOtherOrders) {
  Example example(R"(
def s(x: F, out: F):
    with computation(PARALLEL), interval(...):
        total = reduce_sum(x, over=K)
    with computation(PARALLEL), interval(...):
        out = total
)",
                  {1, 1, 300});
  EXPECT_GE(first_values_of(example, Policy::Strict).size(), 3);
}

TEST(Witness, KnowsTheLargestTermInThePointsUnits) {
  const auto term_of = [](const std::string& value) {
    Example example = with_body("        out = " + value);
    example.fill("x", 1);
    return testimonies_of(example, kAsWritten).front().value().term;
  };
  EXPECT_NEAR(term_of("1000.0 * ((x / 3.0 + 1e6) - 1e6)"), 1e9, 1e3);
  EXPECT_NEAR(term_of("((x / 3.0 + 1e6) - 1e6) / 1000.0"), 1e3, 1);
  EXPECT_EQ(term_of("(x + 1e6) - 1e6"), 0);
  EXPECT_NEAR(term_of("max(x / 3.0, 0.0 * (1e20 / 3.0))"), 1.0 / 3, 1e-9);
}

TEST(Witness, IsDroppedOnlyInTheColumnsWhereItHasNoMeaning) {
  Example example = with_body(R"(
        if x / 3.0 * 3.0 <= x:
            t = 1.0
        out = t)");
  example.fill("x", 3), example.set("x", {2, 1, 0}, 1);
  int dropped = 0;
  for (int witness = 1; witness <= kWitnesses; ++witness) {
    const auto testimonies = testimonies_of(example, witness);
    for (std::size_t at = 0; at < testimonies.size(); ++at) {
      EXPECT_TRUE(testimonies[at] || at / 5 == 7) << at;
      dropped += !testimonies[at];
    }
  }
  EXPECT_GT(dropped, 0);
}

}  // namespace
}  // namespace plumbline::interp
