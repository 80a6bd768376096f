// Each feature of physics brings about what it is named for, and programs without any rarely do.
#include <gtest/gtest.h>

#include "fuzz/generate.h"
#include "tests/fuzz/probe.h"

namespace plumbline::fuzz::test {
namespace {

using enum Feature;
using ir::BinaryOp;

constexpr int kPrograms = 40;

using Check = std::function<bool(const Generated&)>;

/// How many programs in a hundred pass `check`. They have `wanted` and no other physics, and one call.
int percent_of(FeatureSet wanted, const Check& check, FeatureSet excluded = {}) {
  const FeatureSet hidden_from_probes{Extended, Scan, SpecialValues};
  int count = 0;
  for (int index = 0; index < kPrograms; ++index) {
    GeneratorSettings settings{{wanted, (kPhysics - wanted) | hidden_from_probes | excluded}, 6, 1};
    // On dyadic inputs, any program has ties.
    if (!wanted.has(LongRecurrence)) settings.shared = {{{9, 6, 8}, true, static_cast<std::uint64_t>(index)}};
    count += check(generate(11, index, settings)) ? 1 : 0;
  }
  return 100 * count / kPrograms;
}

void expect_typical_of(Feature feature, const Check& check, int least_percent = 90) {
  EXPECT_GE(percent_of({feature}, check, {Float32}), least_percent) << "in float64";
  EXPECT_GE(percent_of({feature, Float32}, check), least_percent) << "in float32";
  EXPECT_LE(percent_of({}, check), 25) << "without it";
}

/// Whether some operation meets operands that pass `test` at more than one in twenty of its points.
Check often(const std::function<bool(BinaryOp, double, double)>& test) {
  return [=](const Generated& generated) {
    return std::ranges::any_of(operations_of(generated.program, generated.calls[0]), [&](const Operation& operation) {
      const auto passes = [&](const auto& pair) { return test(operation.op, pair.first, pair.second); };
      return 20 * std::ranges::count_if(operation.operands, passes) > std::ssize(operation.operands);
    });
  };
}

bool is_long(double number) {
  int exponent = 0;
  const double head = std::ldexp(std::frexp(number, &exponent), 16);
  return head != std::floor(head);
}

bool chooses(BinaryOp op) { return is_comparison(op) || op == BinaryOp::Min || op == BinaryOp::Max; }

bool differ_by_rounding(double a, double b) { return a != b && std::abs(a - b) < 1e-6 * std::abs(a); }

std::vector<double> floats_in(const Array& array) {
  return with_native_type(array.type, [&]<class T>(T) {
    return is_float(array.type) ? std::vector<double>(array.as<T>().begin(), array.as<T>().end())
                                : std::vector<double>();
  });
}

bool holds_size(const Array& array, double least, double most) {
  return std::ranges::any_of(floats_in(array), [&](double x) { return std::abs(x) >= least && std::abs(x) <= most; });
}

Check has_output(const std::function<bool(const Array&)>& test) {
  return [=](const Generated& generated) {
    return std::ranges::any_of(interp::run_ieee(generated.program, generated.calls[0]),
                               [&](const auto& output) { return test(output.second); });
  };
}

TEST(Phenomena, LimitersMeetTheSameInexactNumberTwice) {
  expect_typical_of(Limiter, often([](BinaryOp op, double a, double b) {
                      return (chooses(op) || op == BinaryOp::Subtract || op == BinaryOp::Divide) && a == b &&
                             is_long(a);
                    }),
                    80);
}

TEST(Phenomena, ARatioThatIsExactlyOneIsComparedWithOne) {
  const Check is_one =
      often([](BinaryOp op, double a, double b) { return op == BinaryOp::Divide && a == b && is_long(a); });
  const Check is_tested = often([](BinaryOp op, double a, double b) { return is_comparison(op) && a == 1 && b == 1; });
  EXPECT_GE(percent_of({Limiter, Divide, If}, [&](const Generated& each) { return is_one(each) && is_tested(each); }),
            10);
}

TEST(Phenomena, ClippingMeetsZerosAndRoundingErrors) {
  const auto is_clipped = [](BinaryOp op, double a, double b) {
    return chooses(op) && std::abs(a) + std::abs(b) < 1e-6;
  };
  expect_typical_of(Clipping, often(is_clipped));
  const auto is_noise = [&](BinaryOp op, double a, double b) {
    return is_clipped(op, a, b) && (is_comparison(op) ? a != 0 : a != b);
  };
  expect_typical_of(Clipping, often(is_noise), 50);
}

TEST(Phenomena, CancellationLosesDigits) {
  const auto leaves = [](double share) {
    return often([=](BinaryOp op, double a, double b) {
      const double rest = op == BinaryOp::Add ? a + b : op == BinaryOp::Subtract ? a - b : a;
      return std::abs(rest) < share * std::abs(a) && (is_long(a) || is_long(b));
    });
  };
  expect_typical_of(Cancellation, leaves(3e-3));
  expect_typical_of(Cancellation, leaves(1e-6), 60);
}

TEST(Phenomena, FillValuesLieBesideOrdinaryOnesInAnOutput) {
  expect_typical_of(FillValues, has_output([](const Array& array) {
                      return holds_size(array, 9999, 1e38) && holds_size(array, 0, 99);
                    }));
}

TEST(Phenomena, ScalesLieFarApartInTheInputsAndOftenInOneOutput) {
  expect_typical_of(MixedScales, [](const Generated& generated) {
    const auto has_field = [&](double least, double most) {
      return std::ranges::any_of(generated.calls[0].arguments, [&](const ir::Argument& argument) {
        return holds_size(argument.array, least, most) && !holds_size(argument.array, 1e-6, 1e3);
      });
    };
    return has_field(1e4, 1e9) && has_field(1e-13, 1e-7);
  });
  const auto spans = [](const Array& array) { return holds_size(array, 1e4, 1e9) && holds_size(array, 1e-30, 1e-7); };
  expect_typical_of(MixedScales, has_output(spans), 35);
}

TEST(Phenomena, SortedKeysTieOrDifferByRounding) {
  expect_typical_of(Sorting,
                    often([](BinaryOp op, double a, double b) { return is_comparison(op) && a == b && is_long(a); }));
  expect_typical_of(
      Sorting, often([](BinaryOp op, double a, double b) { return is_comparison(op) && differ_by_rounding(a, b); }),
      60);
}

/// Scales the float64 values of the fields on all three axes, each by a factor that depends on its level and place.
ir::Call disturbed(const Generated& generated, const std::function<double(std::int64_t, std::int64_t)>& factor) {
  ir::Call call = generated.calls[0];
  for (ir::FieldId id = 0; id < call.arguments.size(); ++id) {
    ir::Argument& argument = call.arguments[id];
    if (generated.program.fields[id].axes != ir::kIJK || argument.array.type != Type::Float64) continue;
    refill(argument.array, [&](std::int64_t at, double old) {
      return old * factor(at % argument.array.shape[2] - argument.origin.k, at);
    });
  }
  return call;
}

/// The largest change that `other` makes to an output, over that output's size, on the levels from `first` to `last`.
double largest_change(const Generated& generated, const ir::Call& other, std::int64_t first, std::int64_t last) {
  const Arrays before = interp::run_ieee(generated.program, generated.calls[0]);
  const Arrays after = interp::run_ieee(generated.program, other);
  double largest = 0;
  for (ir::FieldId id = 0; id < other.arguments.size(); ++id) {
    const ir::Field& field = generated.program.fields[id];
    if (field.axes != ir::kIJK || !before.contains(field.name)) continue;
    const std::vector<double> old = floats_in(before.at(field.name)), now = floats_in(after.at(field.name));
    double size = 0, change = 0;
    for (std::int64_t at = 0; at < std::ssize(old); ++at) {
      const std::int64_t level = at % other.arguments[id].array.shape[2] - other.arguments[id].origin.k;
      size = std::max(size, std::abs(old[at]));
      if (level >= first && level <= last) change = std::max(change, std::abs(now[at] - old[at]));
    }
    if (change > 0) largest = std::max(largest, change / size);
  }
  return largest;
}

TEST(Phenomena, LongRecurrencesRememberFarLevelsButAreStable) {
  const FeatureSet other_ways{Float32, Reduction, AbsoluteK, DataDims};
  const Check is_tall = [](const Generated& generated) {
    return generated.calls[0].domain.k >= 60 && generated.calls[0].domain.k <= 140;
  };
  const Check remembers = [](const Generated& generated) {
    const std::int64_t top = generated.calls[0].domain.k - 1;
    const auto at_the_ends = [&](std::int64_t level, std::int64_t) { return level < 5 || level > top - 5 ? 0.9 : 1; };
    return largest_change(generated, disturbed(generated, at_the_ends), 25, top - 25) > 1e-9;
  };
  const Check is_stable = [](const Generated& generated) {
    const auto slightly = [](std::int64_t, std::int64_t at) { return at % 3 == 0 ? 1 - 1e-12 : 1; };
    return largest_change(generated, disturbed(generated, slightly), 0, 140) < 1e-8;
  };
  EXPECT_EQ(percent_of({LongRecurrence}, is_tall), 100);
  EXPECT_GE(percent_of({LongRecurrence}, remembers, other_ways), 70);
  EXPECT_EQ(percent_of({LongRecurrence}, is_stable, other_ways), 100);
}

}  // namespace
}  // namespace plumbline::fuzz::test
