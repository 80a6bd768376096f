// What each construct of the language becomes.
#include "tests/ir/stencil_text.h"

namespace plumbline::ir::testing {
namespace {

std::string type_of(const std::string& expression, const std::string& options = "") {
  const Program program = parsed(with_block("t = " + expression, "HALF = np.float32(0.5)", options)).program;
  return std::string(name_of(program.fields.back().type));
}

TEST(Typing, FollowsGTScriptRatherThanNumPy) {
  for (const auto& [expression, type] : Table{{"1", "int64"},
                                              {"1.0", "float64"},
                                              {"f * 2.0", "float64"},
                                              {"f * 2", "float32"},
                                              {"f * m", "float32"},
                                              {"f * HALF", "float32"},
                                              {"n + m", "int64"},
                                              {"n + b", "int32"},
                                              {"m / m", "float32"},
                                              {"sqrt(m)", "float32"},
                                              {"round(m)", "float32"},
                                              {"floor(m)", "int64"},
                                              {"floor(f)", "float32"},
                                              {"n % n", "int32"},
                                              {"f ** m", "float32"},
                                              {"min(n, f)", "float32"},
                                              {"n if b else a", "float64"},
                                              {"a < n", "bool"},
                                              {"b == b", "bool"},
                                              {"isnan(n)", "bool"},
                                              {"int(a)", "int64"},
                                              {"float32(a)", "float32"},
                                              {"K", "int64"}}) {
    EXPECT_EQ(type_of(expression), type) << expression;
  }
}

TEST(Typing, LiteralPrecisionChangesLiteralsButNotSignatures) {
  const std::string narrow = ", literal_int_precision=32, literal_float_precision=32";
  for (const auto& [expression, type] : Table{{"1", "int32"},
                                              {"1.0", "float32"},
                                              {"K", "int32"},
                                              {"int(a)", "int32"},
                                              {"float(m)", "float32"},
                                              {"dt", "float64"},
                                              {"m", "int64"}}) {
    EXPECT_EQ(type_of(expression, narrow), type) << expression;
  }
  EXPECT_EQ(type_of("1.0", ", dtypes={float: np.float32}"), "float32");
  EXPECT_EQ(blame(with_block("m = 3000000000", "", narrow)), "literal-range: 3000000000");
}

TEST(Typing, ATemporaryKeepsItsFirstTypeOrItsFirstAnnotation) {
  EXPECT_EQ(parsed(with_block("if False:\n    t = 0\nt = a")).program.fields.back().type, Type::Int64);
  EXPECT_EQ(parsed(with_block("t: np.int8 = m\nt: float32 = m")).program.fields.back().type, Type::Int8);
  const Field flat = parsed(with_body("with computation(FORWARD), interval(...):\n    t: Field[IJ, np.int32] = 1"))
                         .program.fields.back();
  EXPECT_TRUE(flat.axes == kIJ && flat.type == Type::Int32);
}

TEST(Lowering, SugarIsGone) {
  for (const auto& [block, expected] :
       Table{{"out *= a + 1", "out = out * (a + 1)"},
             {"out[...] = a[...] + +a[0, 0, 0]", "out = a + a"},
             {"out = a[K - 1] + a[I + N, K + 1 - N] + a[-N, N, -N]", "out = a[0, 0, -1] + a[2, 0, -1] + a[-2, 2, -2]"},
             {"out = a[0, 0, N - 1] + a[1, 0, n]", "out = a[0, 0, 2 - 1] + a[1, 0, n]"},
             {"out = ij[1, 0] + ij[1, 0, 0] + col[-1]", "out = ij[1, 0] + ij[1, 0] + col[-1]"},
             {"out = v.A[1] + table.A[n] + v.at(K=0, ddim=[n])",
              "out = v[0, 0, 0][1] + table.A[n] + v.at(K=0, ddim=[n])"},
             {"out = mod(a, 0x10) + 1_0.5e-1", "out = a % 16 + 1.05"},
             {"x, (y, z) = a, (f, n); out = x", "x = a\ny = f\nz = n\nout = x"},
             {"x, y = 1.0, x", "x = 1.0\ny = x"},
             {"gamma = gamma(a)", "gamma = gamma(a)"},
             {"if __INLINED(1 < N <= 2):\n    out = 1\nelif b:\n    out = 2", "out = 1"},
             {"if __INLINED(N == None):\n    pass\nelif b:\n    out = 2", "if b:\n    out = 2"},
             {"compile_assert(N)\n'a remark'\nout = N", "out = 2"},
             {"v = 2 * w + a", "v[0, 0, 0][0] = 2 * w[0, 0, 0][0] + a\nv[0, 0, 0][1] = 2 * w[0, 0, 0][1] + a"},
             {"v = mat.T @ v",
              "v[0, 0, 0][0] = mat[0, 0, 0][0, 0] * v[0, 0, 0][0] + mat[0, 0, 0][1, 0] * v[0, 0, 0][1]\n"
              "v[0, 0, 0][1] = mat[0, 0, 0][0, 1] * v[0, 0, 0][0] + mat[0, 0, 0][1, 1] * v[0, 0, 0][1]"},
             {"with horizontal(region[I[0], :-1], region[N:I[-1] + N, J[-1]]):\n    out += 1",
              "with horizontal(region[I[0], :J[-1]]):\n    out = out + 1\n"
              "with horizontal(region[I[0] + 2:I[-1] + 2, J[-1]]):\n    out = out + 1"}}) {
    EXPECT_EQ(lowered(with_block(block, "N = 2")), expected);
  }
}

TEST(Lowering, IntervalsTakeEveryForm) {
  for (const auto& [written, expected] : Table{{"interval(0, None)", "interval(...)"},
                                               {"interval(N)", "interval(2, 3)"},
                                               {"interval(-2)", "interval(-2, -1)"},
                                               {"interval(end=-N + 1, start=N - 1)", "interval(1, -1)"},
                                               {"interval(TOP - 1, None)", "interval(-2, None)"}}) {
    const std::string file =
        with_body("with " + written + ", computation(order=BACKWARD):\n    out = a", "N = 2; TOP = K[-1]");
    EXPECT_EQ(print(parsed(file).program.computations[0].blocks[0].interval), expected);
  }
}

TEST(Lowering, ADeclarationBeforeTheComputationsFillsATemporary) {
  const Field field = parsed(with_body("t: Field[IJK, (np.float32, (N, 3))] = 1\n"
                                       "with computation(PARALLEL), interval(...):\n    out = t[0, 0, 0][1, n]",
                                       "N = 2\nField = gtscript.Field"))
                          .program.fields.back();
  EXPECT_EQ(field.data_dims, (std::vector<std::int64_t>{2, 3}));
  EXPECT_EQ(field.fill->type, Type::Float32);
  EXPECT_EQ(std::get<double>(std::get<Literal>(field.fill->node).value), 1.0);
}

constexpr const char* kFunctions = R"(
SCALE = 2.0
@gtscript.function
def east(q, by=SCALE): return by * q[1, 0, 0]
SCALE = 3.0
@gtscript.function
def doubled(q):
    q = q + q
    return q
@gtscript.function
def swapped(p, q): return q, p
@gtscript.lazy_function()
def early(q): return late(q)
@gtscript.function
def late(q): return -q
)";

TEST(Functions, AreInlinedBeforeTheirStatement) {
  for (const auto& [block, expected] :
       Table{{"out = east(a)", "by = 2.0\nout = by * a[1, 0, 0]"},
             {"out = east(by=dt, q=a[0, 1, 0])", "q = a[0, 1, 0]\nout = dt * q[1, 0, 0]"},
             {"out = east(ij, 1)", "by = 1\nout = by * ij[1, 0]"},
             {"q = 1.0 + doubled(a)", "q_1 = a\nq_1 = q_1 + q_1\ndoubled_result = q_1\nq = 1.0 + doubled_result"},
             {"a, out = swapped(a, out)", "a = out\nout = a"},
             {"out = early(a)", "out = -a"},
             {"out, a = a, late(out)", "late_result = -out\nout = a\na = late_result"},
             {"from __externals__ import chosen\nout = chosen(a)", "out = -a"}}) {
    EXPECT_EQ(lowered(with_block(block, kFunctions, ", externals={'chosen': late}")), expected);
  }
}

TEST(Additions, ScansTakeNestedCarriesInBothDirections) {
  const std::string operators = R"(
from plumbline.lang import scan_operator as sweep
@sweep(axis=K, forward=False, init=(0.0, (np.float32(1), 2)))
def nested(state, x, weight=0.5):
    inner = state[1]
    low, count = inner
    return state[0] + weight * x, (min(low, x), inner[-1] + count)
@sweep(axis=K, init=((0, 0), 0))
def kept(state): return state[0], state[1] + 1
@sweep(axis=K)
def total(sum, x): return sum + x
)";
  EXPECT_EQ(lowered(with_block("out, (f, m) = nested(a[1, 0, 0])", operators)),
            "@scan_operator(axis=K, forward=False, init=(0.0, np.float32(1.0), 2))\n"
            "def scan_1(carry, x, weight):\n    state_0, state_1_0, state_1_1 = carry\n    low = state_1_0\n"
            "    count = state_1_1\n    return state_0 + weight * x, min(low, x), state_1_1 + count\n"
            "out, f, m = scan_1(a[1, 0, 0], 0.5)");
  EXPECT_NE(lowered(with_block("(x, y), z = kept()", operators)).find("return state_0_0, state_0_1, state_1 + 1"),
            std::string::npos);
  EXPECT_EQ(lowered(with_block("out = total(a)", operators)),
            "@scan_operator(axis=K, forward=True, init=0.0)\ndef scan_1(sum, x):\n    return sum + x\nout = scan_1(a)");
  EXPECT_EQ(blame(with_block("x, y, z = nested(a)", operators)), "tuple-shape: x, y, z");
  EXPECT_EQ(blame(with_block("out = 1 + total(a)", operators)), "scan-placement: total(a)");
}

TEST(Additions, NewTargetsTakeTheirTypeAndAxesFromTheStatement) {
  const auto last = [](const std::string& block) { return parsed(with_block(block)).program.fields.back(); };
  EXPECT_EQ(last("t = reduce_sum(f, over=K)").axes, kIJ);
  EXPECT_EQ(last("t = reduce_sum(f, over=K)").type, Type::Float32);
  EXPECT_EQ(last("lo, hi = reduce_min_max(n, over=(I, J))").axes, (Axes{false, false, true}));
  EXPECT_EQ(last("t: Scalar[np.float64] = reduce_max(f, over=IJK)\nout = t").type, Type::Float64);
  EXPECT_EQ(last("for i in range(n): out += i").type, Type::Int64);
  EXPECT_EQ(last("i: np.int8\nfor i in range(3, n, 2): out += i").type, Type::Int8);
}

TEST(Additions, AnIndexedScalarIsNone) {
  EXPECT_EQ(rules_of(parsed(with_block("out = east(dt)", kFunctions)).additions), "");
  EXPECT_EQ(rules_of(parsed(with_block("out = east(ij)", kFunctions)).additions), "flat-index");
}

TEST(Warnings, MarkWhatIsLegalButUnlikelyToBeMeant) {
  for (const auto& [block, rules] : Table{{"n = a", "truncating-store"},
                                          {"n = m / 2", "truncating-store"},
                                          {"n = int(a)\nn = floor(a)\nn = 2.0\nf = a", ""},
                                          {"a, out = out, a", "sequential-tuple"},
                                          {"a, out = a + out, out", ""},
                                          {"a, out = swapped(a, out)\na, out = swapped(a, out)", "sequential-tuple"},
                                          {"out = ij[0, 0, n] + col[I + 1]", "ignored-offset ignored-offset"},
                                          {"out = ij[0, 0, 0]", ""},
                                          {"while b:\n    b = False\nelse:\n    out = 1", "dropped-else"}}) {
    EXPECT_EQ(rules_of(parsed(with_block(block, kFunctions)).warnings), rules) << block;
  }
  EXPECT_EQ(rules_of(parsed(with_block("out = GRAV", "GRAV = 1"), {{"GARV", "2"}}).warnings), "unused-definition");
}

}  // namespace
}  // namespace plumbline::ir::testing
