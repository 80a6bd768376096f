// What must hold of every generated program. RapidCheck runs each property from a fixed seed, and shrinks a failure.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <sstream>

#include "fuzz/generator/gen.h"
#include "ir/equal.h"
#include "ir/parse.h"
#include "ir/print.h"
#include "verify/report.h"

namespace plumbline::fuzz {

void showValue(const Generated& generated, std::ostream& stream) { stream << generated.source; }

namespace {

template <class Property>
rc::detail::TestResult run(int count, Property property) {
  rc::detail::TestParams params;
  params.seed = 2026;
  params.maxSuccess = count;
  const auto testable = [&] { property(*programs()); };
  return rc::detail::checkTestable(testable, rc::detail::TestMetadata{}, params);
}

template <class Property>
void expect_of_programs(int count, Property property) {
  const rc::detail::TestResult result = run(count, property);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

/// Whether each element lies within its bounds. A verdict alone would accept the `ieee` value without a look at them.
bool holds(const interp::FieldBounds& bounds, const ir::Array& array) {
  return ir::with_native_type(array.type, [&]<class T>(T) {
    for (std::size_t n = 0; n < bounds.flags.size(); ++n) {
      if ((bounds.flags[n] & interp::FieldBounds::kWritten) == 0) continue;
      const T value = array.as<T>()[n];
      const bool inside = bounds.lo.as<T>()[n] <= value && value <= bounds.hi.as<T>()[n];
      const bool allowed_nan = (bounds.flags[n] & interp::FieldBounds::kMayBeNan) != 0 && std::isnan(double(value));
      if (!inside && !allowed_nan) return false;
    }
    return true;
  });
}

void expect_agreement(const std::string& name, int count) {
  const verify::BackendRef backend = verify::find_backend(name);
  expect_of_programs(count, [&](const Generated& generated) {
    const std::uint64_t index = *rc::gen::noShrink(rc::gen::resize(100, rc::gen::inRange(0, 1000)));
    const verify::Target target = verify::make_target(backend, choose_options(0, index, verify::switches_of(*backend)));
    verify::Verifier verifier(generated.program, generated.calls);
    for (const verify::Result& result : verifier.verify(target)) {
      if (verify::status_of(result.verdict) == verify::Status::Agreed) continue;
      RC_FAIL(target.spec + ": " + verify::render(generated.program, result));
    }
  });
}

TEST(GeneratedPrograms, AreLegalAndHaveAMeaning) {
  expect_of_programs(300, [](const Generated& generated) {
    for (const ir::Call& call : generated.calls) RC_ASSERT(!interp::run_ieee(generated.program, call).empty());
  });
}

TEST(GeneratedPrograms, PrintAndParseBackToTheSameProgram) {
  expect_of_programs(200, [](const Generated& generated) {
    const std::string text = ir::print(generated.program);
    const ir::Program parsed = ir::parse_text(text).program;
    RC_ASSERT(ir::print(parsed) == text);
    if (const auto difference = ir::first_difference(parsed, generated.program)) RC_FAIL(*difference);
    const ir::Call& call = generated.calls.back();
    RC_ASSERT(interp::run_ieee(parsed, call) == interp::run_ieee(generated.program, call));
  });
}

TEST(GeneratedPrograms, HaveContractBoundsThatHoldTheExactAndTheIeeeValue) {
  int resolved = 0, calls = 0;
  expect_of_programs(60, [&](const Generated& generated) {
    for (const ir::Call& call : generated.calls) {
      const interp::Bounds bounds = interp::run_bounds(generated.program, call, {});
      const interp::ExactRun exact = interp::run_exact(generated.program, call);
      ++calls, resolved += exact.unresolved ? 0 : 1;
      for (const auto& [name, array] : exact.outputs) RC_ASSERT(holds(bounds.at(name), array));
      for (const auto& [name, array] : interp::run_ieee(generated.program, call))
        RC_ASSERT(holds(bounds.at(name), array));
    }
  });
  EXPECT_GE(resolved, calls * 95 / 100);
}

TEST(GeneratedPrograms, GiveTheOraclesResultOnTheCpu) { expect_agreement("cpu", 12); }

TEST(GeneratedPrograms, GiveTheOraclesResultOnTheCudaSimulator) { expect_agreement("cuda-sim", 6); }

TEST(GeneratedPrograms, ShrinkWhenAPropertyFails) {
  std::vector<Generated> failures;
  const rc::detail::TestResult result = run(50, [&](const Generated& generated) {
    if (!generated.features.has(Feature::Divide)) return;
    failures.push_back(generated);
    RC_FAIL("it divides");
  });
  ASSERT_TRUE(result.is<rc::detail::FailureResult>());
  const auto statements = [](const Generated& generated) {
    return interp::measure_liveness(generated.program, generated.calls.front()).statements;
  };
  EXPECT_GE(statements(failures.front()), 10);
  EXPECT_LE(statements(failures.back()), 3) << failures.back().source;
}

}  // namespace
}  // namespace plumbline::fuzz
