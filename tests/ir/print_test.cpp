// The printer, and the equality that its round trips are judged by.
#include <bit>
#include <limits>
#include <random>

#include "ir/build.h"
#include "tests/ir/stencil_text.h"

namespace plumbline::ir::testing {
namespace {

TEST(Print, KeepsOnlyTheParenthesesThatMatter) {
  for (const std::string text :
       {"a - (a - a) - a", "a + (a + a)", "a * (a + 1) / (a * a) % 2", "-a ** -a", "(-a) ** (a ** a) ** a",
        "(-2.0) ** a", "-(-a)", "-(a * a) * -1.5", "(a < a) == (not b)", "not (b and b) or b and (b or b)", "not a < 1",
        "(a if b else f) if (b if b else b) else f if b else n", "n / m + sqrt(n)", "float64(n) / m", "a[0, 0, +K]",
        "a[0, 0, +(K - n)]", "a.at(K=+K) + a.at(K=K - 1)"}) {
    EXPECT_EQ(lowered(with_block("out = " + text)), "out = " + text);
  }
  EXPECT_EQ(lowered(with_block("out = ((a * a) + (-a)) - (a ** (a ** 2))")), "out = a * a + -a - a ** a ** 2");
}

TEST(Print, WritesAFileAsAPersonWould) {
  const std::string text = R"(import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import BACKWARD, Field, IJ, computation, exp, interval

F64_0_1 = np.float64(0.1)


@gtscript.stencil(backend="debug", literal_float_precision=32)
def column(q: Field[np.float32], top: Field[IJ, bool], dt: np.float64):
    with computation(BACKWARD):
        with interval(-1, None):
            t: np.float64 = 0
        with interval(0, -1):
            if top:
                t = exp(q) * F64_0_1
            elif q > dt:
                "nothing"
            else:
                q[0, 0, 1] = t[0, 0, 1]
)";
  EXPECT_EQ(print(parsed(text).program), text);
}

/// The stencil `out = value`.
Program storing(const ExprRef& value, bool narrow = false) {
  Program program{"s", {{"out", Role::Field, value->type}, {"F32_NAN", Role::Field}}};
  if (narrow) program.literal_int = Type::Int32, program.literal_float = Type::Float32;
  program.computations = {{Order::Parallel, {{{}, {make_assign(program, {0}, value)}}}}};
  return program;
}

void expect_round_trip(const Program& program) {
  EXPECT_EQ(first_difference(program, front::parse_text(print(program)).program).value_or(""), "") << print(program);
}

template <class Float>
void add_floats(std::vector<ExprRef>& literals, Type type) {
  using Limits = std::numeric_limits<Float>;
  for (const Float value : {Float{0}, Float{1} / 3, Float{1e20F}, Float{7.038531e-26F}, Limits::denorm_min(),
                            Limits::min(), Limits::max(), Limits::infinity(), Limits::quiet_NaN()}) {
    literals.insert(literals.end(), {make_float(value, type), make_float(-value, type)});
  }
}

TEST(Print, AnyLiteralRoundTrips) {
  std::vector<ExprRef> literals{make_bool(true), make_bool(false)};
  add_floats<float>(literals, Type::Float32);
  add_floats<double>(literals, Type::Float64);
  for (const Type type : {Type::Int8, Type::Int16, Type::Int32, Type::Int64}) {
    const std::int64_t greatest = std::numeric_limits<std::int64_t>::max() >> (64 - 8 * size_of(type));
    for (const std::int64_t value : {greatest, -greatest - 1, std::int64_t{0}})
      literals.push_back(make_integer(value, type));
  }
  std::mt19937_64 bits(1);
  for (int n = 0; n < 500; ++n) {
    literals.push_back(make_float(std::bit_cast<double>(bits())));
    literals.push_back(make_float(std::bit_cast<float>(static_cast<std::uint32_t>(bits())), Type::Float32));
  }
  for (const ExprRef& literal : literals) {
    for (const bool narrow : {false, true}) {
      expect_round_trip(storing(literal, narrow));
      if (literal->type != Type::Bool) expect_round_trip(storing(make_unary(UnaryOp::Negate, literal), narrow));
    }
  }
}

TEST(Print, SpellsAConversionThatNothingImplies) {
  const ExprRef widened = convert(Type::Float64, make_integer(1));
  const Program program = storing(make_binary(BinaryOp::Divide, widened, widened));
  EXPECT_EQ(lowered(print(program)), "out = float64(1) / float64(1)");
  expect_round_trip(program);
}

TEST(Print, ARunTimeOffsetStaysOneWhenItIsALiteral) {
  const Program fields = storing(make_float(0));
  for (const ExprRef& level : {make_integer(-1), make_unary(UnaryOp::Negate, make_integer(1))}) {
    expect_round_trip(storing(make_read(fields, {1, {}, level})));
  }
}

TEST(Print, ShowsWhatOnlyAnOptimiserMakes) {
  const Program program{"s", {{"flat", Role::Temporary, Type::Float64, kIJ}}};
  EXPECT_EQ(print(program, Expr{Read{{0, {1, 0, -1}}}, Type::Float64}), "flat[1, 0, -1]");
  EXPECT_EQ(print(program, Expr{Cast{make_integer(1)}, Type::Int8}), "int8(1)");
  EXPECT_EQ(print(Interval{{false, -1}, {true, 1}}), "interval(K[0] - 1, K[-1] + 2)");
}

TEST(Equal, SeesEachKindOfChange) {
  const auto program = [](const std::string& block) { return front::parse_text(with_block(block)).program; };
  for (const auto& [one, other] :
       Table{{"out = 0.0", "out = -0.0"},
             {"out = 1", "out = 1.0"},
             {"out = a", "out = dt"},
             {"out = a", "a = a"},
             {"out = a[1, 0, 0]", "out = a[0, 1, 0]"},
             {"out = a[0, 0, n]", "out = a.at(K=n)"},
             {"out = v.A[0]", "out = v.A[1]"},
             {"out = a + dt", "out = dt + a"},
             {"out = a + a", "out = a - a"},
             {"out = sin(a)", "out = cos(a)"},
             {"x = a; y = a; out = x", "x = a; y = a; out = y"},
             {"x = a; x = a", "x = a; y = a"},
             {"if b: out = a", "while b: out = a"},
             {"if b: out = a", "if b: out = a\nelse: out = a"},
             {"for i in range(4): out = a", "for i in range(0, 4, 2): out = a"},
             {"t = reduce_min(a, over=K)", "t = reduce_max(a, over=K)"},
             {"with horizontal(region[0, :]): out = a", "with horizontal(region[:, 0]): out = a"}}) {
    EXPECT_FALSE(equal(program(one), program(other))) << one;
    EXPECT_FALSE(equal(program(other), program(one))) << one;
  }
  EXPECT_TRUE(equal(program("x = a; out = x"), program("y = (a)\nout = y")));
}

}  // namespace
}  // namespace plumbline::ir::testing
