// What external backends are given must mean what the generated programs do.
#include <gtest/gtest.h>

#include <cmath>

#include "backend/backend.h"
#include "backend/protocol/plain.h"
#include "front/parse.h"
#include "fuzz/campaign/pack.h"
#include "fuzz/generate.h"
#include "interp/oracle.h"

namespace plumbline::fuzz {
namespace {

using enum ir::Feature;

TEST(Lowering, PlainGtscriptGivesTheSameBits) {
  for (const Feature feature : {For, Scan, TupleCarry, ScanLoop, Reduction}) {
    const GeneratorSettings settings{.features = {{feature}, {HorizontalReduction}}, .lowered = true};
    for (int index = 0; index < 60; ++index) {
      const Generated generated = generate(7, index, settings);
      const ir::Program plain = backend::without_additions(generated.program);
      ASSERT_FALSE(backend::has_additions(plain));
      for (const ir::Call& call : generated.calls) {
        ir::check_call(plain, call);
        // The sign of a sum of zeros is left open.
        const Arrays lowered = interp::run_ieee(plain, call);
        for (const auto& [name, array] : interp::run_ieee(generated.program, call)) {
          with_native_type(array.type, [&, &name = name, &array = array]<class T>(T) {
            const auto same = [](T a, T b) { return a == b || (std::isnan(a) && std::isnan(b)); };
            ASSERT_TRUE(std::ranges::equal(array.as<T>(), lowered.at(name).as<T>(), same)) << generated.source;
          });
        }
      }
    }
  }
}

TEST(Lowering, AHorizontalReductionIsUnsupported) {
  const Generated generated = generate(7, 0, {{.included = {HorizontalReduction}}});
  EXPECT_THROW((void)backend::without_additions(generated.program), backend::Unsupported);
}

/// Gives the number of the pack's parameters.
std::size_t expect_own_results(const std::vector<Generated>& programs, bool dense) {
  std::vector<Member> members;
  for (const Generated& each : programs) members.push_back({each.program, &each.calls});
  const Pack pack = make_pack(members, dense).value();
  for (std::size_t call = 0; call < pack.calls.size(); ++call) {
    const Arrays together = interp::run_ieee(pack.program, pack.calls[call]);
    for (std::size_t n = 0; n < programs.size(); ++n) {
      EXPECT_TRUE(share_of(pack, n, programs[n].program, together) ==
                  interp::run_ieee(programs[n].program, programs[n].calls[call]))
          << programs[n].source;
    }
  }
  return pack.calls.at(2).arguments.size();
}

TEST(Pack, TakesAScanThatWritesAParameter) {
  const ir::Program program = front::parse_text(R"(
from gt4py.cartesian.gtscript import Field
from plumbline.lang import scan_operator
@scan_operator(axis=K)
def add(carry, x):
    return carry + x
def summed(a: Field[float], out: Field[float]):
    with computation(PARALLEL), interval(...):
        out = add(a)
)")
                                  .program;
  const ir::Argument column{Array::zeros(Type::Float64, {1, 1, 3})};
  const std::vector<ir::Call> calls{{{1, 1, 3}, {column, column}}};
  EXPECT_TRUE(make_pack({{program, &calls}, {program, &calls}}));
}

TEST(Pack, EachMemberGetsItsOwnResultFromFewerFields) {
  for (int first = 0; first < 200; first += 10) {
    const GeneratorSettings settings{
        .features = {.excluded = {Literal32}}, .statements = 6, .shared = share_calls(3, first, 3)};
    std::vector<Generated> programs;
    std::size_t parameters = 0;
    for (int index = first; index < first + 10; ++index)
      parameters += programs.emplace_back(generate(3, index, settings)).calls[0].arguments.size();

    const std::size_t plain = expect_own_results(programs, false), dense = expect_own_results(programs, true);
    EXPECT_LT(plain, parameters);
    EXPECT_LT(dense, plain);
  }
}

}  // namespace
}  // namespace plumbline::fuzz
