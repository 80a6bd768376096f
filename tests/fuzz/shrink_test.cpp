#include "fuzz/shrink.h"

#include <gtest/gtest.h>

#include <csignal>

#include "backend/failure.h"
#include "fuzz/finding.h"
#include "fuzz/generate.h"
#include "tests/fuzz/faulty_backend.h"
#include "tests/gpu/environment.h"
#include "verify/inputs.h"

namespace plumbline::fuzz::test {
namespace {

constexpr const char* kModel = R"(
import numpy as np
from gt4py.cartesian.gtscript import Field, IJ

def model(q: Field[np.float64], wind: Field[np.float32], land: Field[IJ, np.bool_], bins: Field[(np.float64, (3,))],
          rain: Field[np.float64], mixed: Field[np.float64], dt: np.float64):
    with computation(PARALLEL), interval(...):
        gradient = q[1, 0, 0] - q[-1, 0, 0]
        mixed = q + dt * gradient
    with computation(BACKWARD):
        with interval(-1, None):
            flux = 0.0
        with interval(0, -1):
            flux = flux[0, 0, 1] + q * 0.5
            n = 0
            while n < 3:
                if land or wind > 1.0:
                    flux = min(flux * 0.75, bins[0, 0, 0][n] + q[0, 2, 0])
                else:
                    flux = flux + 0.125
                n += 1
    with computation(PARALLEL), interval(...):
        rain = flux * dt + sqrt(mixed * mixed)
)";

Specimen model(ir::Index3 domain = {6, 5, 7}) {
  ir::Program program = front::parse_text(kModel).program;
  ir::Call call = verify::default_call(program, {domain});
  return {kModel, program, call};
}

Failure failure_of(const Specimen& specimen, const fuzz::Setup& setup) {
  Failure failure{specimen, setup, observe(specimen, setup)};
  EXPECT_TRUE(failure.seen.is_fault());
  return failure;
}

TEST(Shrink, LeavesOneStatementOnOnePointWithPlainValues) {
  const fuzz::Setup setup = setup_with({{"second", confuse(ir::BinaryOp::Min, ir::BinaryOp::Max)}});
  const Reduction reduction = reduce(failure_of(model(), setup), {.rename = true});
  const Specimen& small = reduction.failure.specimen;

  EXPECT_CONTAINS(small.source, "with computation(PARALLEL), interval(...):\n        out = min(");
  EXPECT_EQ(count_statements(small.program), 1);
  EXPECT_EQ(small.call.domain, (ir::Index3{1, 1, 1}));
  for (const ir::Argument& argument : small.call.arguments) {
    ASSERT_EQ(argument.array.size(), 1);
    const double value = argument.array.as<double>()[0];
    EXPECT_TRUE(value == 0 || value == 1 || value == 2) << value;
  }
  EXPECT_EQ(reduction.pass, "second");
  EXPECT_EQ(reduction.cures, std::vector<std::string>{"second=off"});
  EXPECT_TRUE(reduction.finished);
  EXPECT_EQ(observe(small, setup).result.verdict, verify::Verdict::Wrong);
  EXPECT_EQ(observe(small, setup_with({})).result.verdict, verify::Verdict::Identical);
}

TEST(Shrink, KeepsTheUsersNamesAndTheOffsetThatMatters) {
  const Reduction reduction = reduce(failure_of(model(), setup_with({{"emitter", lose_j_offsets}})));
  EXPECT_CONTAINS(reduction.failure.specimen.source, "def model(");
  EXPECT_CONTAINS(reduction.failure.specimen.source, " = q[0, 1, 0]\n");
  EXPECT_EQ(reduction.pass, kNoPass);
}

TEST(Shrink, DoesNotTradeACrashForAWrongResult) {
  const fuzz::Setup setup = setup_with({{"first", confuse(ir::BinaryOp::Add, ir::BinaryOp::Subtract)},
                                        {"third", on_any<ir::If>([] { std::raise(SIGSEGV); })}});
  const Reduction reduction = reduce(failure_of(model(), setup));
  EXPECT_EQ(reduction.failure.seen.result.verdict, verify::Verdict::Crashed);
  EXPECT_EQ(count_statements(reduction.failure.specimen.program), 2);
  EXPECT_EQ(reduction.pass, "third");
}

TEST(Shrink, DropsOptionsThatDoNotMatter) {
  fuzz::Setup setup = setup_with({{"third", lose_j_offsets}});
  setup.options = {{"first", "off"}, {"layout", "kfirst"}};
  EXPECT_EQ(reduce(failure_of(model(), setup)).failure.setup.target().spec, "faulty");
}

TEST(Shrink, FindsTheLeastDomainOfAFaultPastATile) {
  const fuzz::Test past_a_tile = [](const Specimen& specimen) {
    ir::check_call(specimen.program, specimen.call);
    return specimen.call.domain.i > 16 && specimen.call.domain.k > 2 ? std::optional(Evidence{}) : std::nullopt;
  };
  EXPECT_EQ(shrink(model({61, 20, 30}), {}, past_a_tile).specimen.call.domain, (ir::Index3{17, 1, 3}));
}

TEST(Shrink, StopsAtTheDeadlineAndSaysSo) {
  const Reduction reduction =
      reduce(failure_of(model(), setup_with({{"first", lose_j_offsets}})), {.deadline = Clock::now()});
  EXPECT_FALSE(reduction.finished);
  EXPECT_EQ(reduction.failure.specimen.source, kModel);
  EXPECT_EQ(reduction.pass, kUnknownPass);
}

TEST(Shrink, TakesEachConstructOfGeneratedProgramsDownToAFewStatements) {
  for (const Feature feature : {Feature::While, Feature::For, Feature::Region, Feature::TupleCarry, Feature::Reduction,
                                Feature::RuntimeIndexWrite, Feature::VariableK, Feature::Extended, Feature::KWrite}) {
    const Generated generated = generate(1, 0, {.features = {.included = {feature}}, .calls = 1});
    const fuzz::Test has_it = [&](const Specimen& specimen) {
      ir::check_call(specimen.program, specimen.call);
      (void)interp::run_ieee(specimen.program, specimen.call);
      return features_of(specimen.program).has(feature) ? std::optional(Evidence{}) : std::nullopt;
    };
    const Shrunk shrunk = shrink({generated.source, generated.program, generated.calls[0]}, {}, has_it);
    EXPECT_LE(count_statements(shrunk.specimen.program), 3) << shrunk.specimen.source;
    EXPECT_TRUE(has_it(shrunk.specimen));
  }
}

TEST(Shrink, TakesPhysicsOnATallDomainDownToAFewStatementsAndLevels) {
  const Generated generated = generate(1, 0, {.features = {kPhysics | FeatureSet{Feature::Divide}}, .calls = 1});
  const fuzz::Test divides = [&](const Specimen& specimen) {
    ir::check_call(specimen.program, specimen.call);
    (void)interp::run_ieee(specimen.program, specimen.call);
    return features_of(specimen.program).has(Feature::Divide) ? std::optional(Evidence{}) : std::nullopt;
  };
  const Shrunk shrunk = shrink({generated.source, generated.program, generated.calls[0]}, {}, divides);
  EXPECT_LE(count_statements(shrunk.specimen.program), 2) << shrunk.specimen.source;
  EXPECT_LE(shrunk.specimen.call.domain.k, 3);
}

TEST(Shrink, LiftsAFaultOutOfTheSubscriptAndTheConditionThatHoldIt) {
  const ir::Program program = front::parse_text(R"(
import numpy as np
from gt4py.cartesian.gtscript import Field
def buried(a: Field[np.float64], n: Field[np.int64], out: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        if a[0, 0, min(n, 0) * 0] > 0.0:
            out = a
)")
                                  .program;
  const fuzz::Test has_min = [](const Specimen& specimen) {
    return forms_of(specimen.program).contains("min") ? std::optional(Evidence{}) : std::nullopt;
  };
  const Specimen small =
      shrink({"", program, verify::default_call(program, {ir::Index3{2, 2, 2}})}, {}, has_min).specimen;
  EXPECT_EQ(pattern_of(small.program), Pattern{"min-max"}) << small.source;
}

TEST(Pattern, OfAFieldWithDataDimensionsIsInATableToo) {
  const auto program_with = [](const std::string& type, const std::string& read) {
    return front::parse_text(
               "import numpy as np\nfrom gt4py.cartesian.gtscript import Field, GlobalTable\ndef f(a: " + type +
               "[(np.float64, (3,))], n: Field[np.int64], out: Field[np.float64]):\n"
               "    with computation(PARALLEL), interval(...):\n        out = " +
               read + "[min(n, 2)]\n")
        .program;
  };
  EXPECT_TRUE(shows_any(program_with("GlobalTable", "a.A"), {pattern_of(program_with("Field", "a[0, 0, 0]"))}));
}

TEST(Picture, ShowsTheWrongFaceAndTheHalo) {
  const ir::Program program = front::parse_text(R"(
import numpy as np
from gt4py.cartesian.gtscript import Field
def edge(a: Field[np.float64], out: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        out = a[0, -1, 0]
        with horizontal(region[I[-1], :]):
            out = min(a, 0.0)
)")
                                  .program;
  const Specimen specimen{"", program, verify::default_call(program, {ir::Index3{4, 2, 3}})};
  const fuzz::Setup setup = setup_with({{"first", confuse(ir::BinaryOp::Min, ir::BinaryOp::Max)}});
  const Failure failure = failure_of(specimen, setup);
  const Picture picture = make_finding(failure, "first", "").picture.value();
  EXPECT_EQ(picture.wrong, failure.seen.result.judgement->fields[0].count);
  EXPECT_EQ(picture.views[0].rows, (std::vector<std::string>{"    ", "...9", "...9"}));
  EXPECT_EQ(picture.views[2].rows, (std::vector<std::string>(3, " 33")));
}

TEST(Signature, IgnoresWhatVariesWithTheProgramInACompilersMessage) {
  const auto refusal = [](const char* message) { return symptom_of({verify::Verdict::Refused, message}); };
  EXPECT_EQ(refusal("/usr/bin/c++ rejected it:\ngenerated.cpp:10:3: error: 'flux' was not declared\n10 | flux"),
            refusal("/opt/g++ rejected it:\ngenerated.cpp:7:12: error: 'rain' was not declared\n7 | rain"));
  EXPECT_NE(refusal("a.cpp:1:1: error: 'x' was not declared"), refusal("a.cpp:1:1: error: redefinition of 'x'"));
}

TEST(Signature, AFaultExplainsOnlyFailuresThatHoldAllItNeeds) {
  const Signature fault{"cpu", "wrong", "fuse", {"if", "temporary"}};
  EXPECT_TRUE(may_explain(fault, {"cpu", "wrong", "fuse", {"if", "temporary", "while"}}));
  EXPECT_FALSE(may_explain(fault, {"cpu", "wrong", "fuse", {"if"}}));
  EXPECT_FALSE(may_explain(fault, {"cpu", "wrong", "unroll", fault.traits}));
  EXPECT_FALSE(may_explain(fault, {"cuda", "wrong", "fuse", fault.traits}));
}

}  // namespace
}  // namespace plumbline::fuzz::test
