// What must hold of every generated program. RapidCheck runs each property from a fixed seed, and shrinks a failure.
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <sstream>

#include "front/parse.h"
#include "fuzz/generator/gen.h"
#include "ir/equal.h"
#include "ir/print.h"
#include "report/result.h"
#include "tests/interp/example.h"
#include "verify/judge/field_result.h"
#include "verify/judge/numbers.h"
#include "verify/registry.h"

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

void expect_success(const rc::detail::TestResult& result) {
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

template <class Property>
void expect_of_programs(int count, Property property) {
  expect_success(run(count, property));
}

/// Whether each element lies within its bounds. A verdict alone would accept the `ieee` value without a look at them.
bool holds(const interp::FieldBounds& bounds, const Array& array) {
  return with_native_type(array.type, [&]<class T>(T) {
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
  const backend::BackendRef backend = verify::find_backend(name);
  expect_of_programs(count, [&](const Generated& generated) {
    const std::uint64_t index = *rc::gen::noShrink(rc::gen::resize(100, rc::gen::inRange(0, 1000)));
    const backend::Target target = backend::make_target(backend, choose_options(0, index, backend->switches()));
    verify::Verifier verifier(generated.program, generated.calls);
    for (const verify::Result& result : verifier.verify(target)) {
      if (verify::status_of(result.verdict) == verify::Status::Agreed) continue;
      // Physics is ill-conditioned on purpose.
      if (result.verdict == verify::Verdict::Undecided && !(generated.features & kPhysics).empty()) continue;
      RC_FAIL(target.spec + ": " + report::render(result));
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
    const ir::Program parsed = front::parse_text(text).program;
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

/// Each checks the other: a witness is an execution that the policy allows, and the bounds hold all of those.
void assert_witnesses_are_in_bounds(const ir::Program& program, const ir::Call& call, const interp::ErrorModel& model) {
  interp::Bounds bounds = interp::run_bounds(program, call, model);
  if (interp::can_tighten(program, model)) interp::tighten_bounds(program, call, model, {}, {}, bounds);
  std::vector<ir::Element> spots;
  for (ir::FieldId id = 0; id < call.arguments.size(); ++id) {
    const auto found = bounds.find(program.fields[id].name);
    for (std::int64_t index = 0; found != bounds.end() && index < found->second.lo.size(); ++index) {
      if (verify::allowed_at(found->second, index)) spots.push_back({id, index});
    }
  }
  for (const int witness : {0, 1, 2, 3, 4, 6, 9, interp::kUsualWitnesses + 1, interp::kWitnessesAtTies + 1}) {
    const auto testimonies = interp::run_witness(program, call, model, witness, spots, {});
    for (std::size_t n = 0; n < spots.size(); ++n) {
      if (!testimonies[n]) continue;
      const ir::Field& field = program.fields[spots[n].field];
      const verify::Number value = verify::number_of(testimonies[n]->value, field.type);
      if (!verify::is_outside(value, *verify::allowed_at(bounds.at(field.name), spots[n].index), model.policy))
        continue;
      RC_FAIL(fmt::format("under {}, witness {} leaves {} in element {} of `{}`", name_of(model.policy), witness,
                          verify::spell(value, field.type), spots[n].index, field.name));
    }
  }
}

constexpr interp::Policy kWitnessedPolicies[] = {interp::Policy::Strict, interp::Policy::Contract,
                                                 interp::Policy::Port};

TEST(GeneratedPrograms, HaveBoundsThatHoldEachWitness) {
  for (const interp::Policy policy : kWitnessedPolicies) {
    expect_of_programs(40, [&](const Generated& generated) {
      for (const ir::Call& call : generated.calls) assert_witnesses_are_in_bounds(generated.program, call, {policy});
    });
  }
}

/// Says whether the second pass made any bound narrower.
bool assert_tighter_bounds_hold(const ir::Program& program, const ir::Call& call) {
  const interp::Bounds first = interp::run_bounds(program, call, {});
  interp::Bounds bounds = first;
  if (!interp::can_tighten(program, {})) return false;
  interp::tighten_bounds(program, call, {}, {}, {}, bounds);
  for (const auto& [name, array] : interp::run_exact(program, call).outputs) RC_ASSERT(holds(bounds.at(name), array));
  for (const auto& [name, array] : interp::run_ieee(program, call)) RC_ASSERT(holds(bounds.at(name), array));
  return std::ranges::any_of(bounds, [&](const auto& each) { return each.second.hi != first.at(each.first).hi; });
}

TEST(GeneratedPrograms, HaveTighterBoundsThatStillHoldTheExactAndTheIeeeValue) {
  int narrowed = 0;
  expect_of_programs(100, [&](const Generated& generated) {
    for (const ir::Call& call : generated.calls)
      narrowed += assert_tighter_bounds_hold(generated.program, call) ? 1 : 0;
  });
  EXPECT_GE(narrowed, 10);
}

/// Mixed signs over many levels, which is where the second pass gains.
std::string any_recurrence() {
  const auto pick = [](std::vector<std::string> choices) { return *rc::gen::elementOf(choices); };
  std::string sum = pick({"x", "x * x[0, 0, -1]", "0.1"});
  for (const std::string level : {"-1", "-2", "-3"}) {
    const std::string term =
        pick({"w", "w", "w", "w * x", "w / x", "sin(w)", "tanh(w)", "abs(w)", "sqrt(2.0 + w * w)", "min(w, x)",
              "(2.0 + w * w) ** 0.25", "log(1.5 + w * w)", "float32(w)", "exp(-w * w)", "atan(w)", "cos(w)"});
    sum += pick({" + ", " - "}) + pick({"0.3", "0.5", "0.7", "1.0"}) + " * ";
    for (const char c : term) sum += c == 'w' ? "w[0, 0, " + level + "]" : std::string(1, c);
  }
  return "def s(x: Field[np.float64], w: Field[np." + pick({"float64", "float64", "float32"}) +
         "]):\n    with computation(FORWARD), interval(3, None):\n        w = " + sum + "\n";
}

TEST(Recurrences, HaveTighterBoundsThatStillHoldTheExactAndTheIeeeValue) {
  int narrowed = 0;
  const auto property = [&] {
    const std::string text = any_recurrence();
    RC_LOG(text);
    const interp::testing::Example example("\n" + text, {2, 1, 40});
    narrowed += assert_tighter_bounds_hold(example.program, example.call) ? 1 : 0;
    for (const interp::Policy policy : kWitnessedPolicies)
      assert_witnesses_are_in_bounds(example.program, example.call, {policy});
  };
  rc::detail::TestParams params;
  params.seed = 2026;
  params.maxSuccess = 300;
  expect_success(rc::detail::checkTestable(property, rc::detail::TestMetadata{}, params));
  EXPECT_GE(narrowed, 150);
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
