// What the parser refuses: the rule, and the text that the caret marks.
#include "tests/ir/stencil_text.h"

namespace plumbline::ir::testing {
namespace {

constexpr const char* kFunctions = R"(
@gtscript.function
def one(q): return q
@gtscript.function
def two(q): return q, q
@gtscript.function
def passed_on(q): return two(q)
@gtscript.function
def again(q): return again(q)
@gtscript.function
def bump(q):
    q += 1
    return q
@gtscript.function
def forked(q):
    if q > 0: return 1
    return 2
@gtscript.function
def indexed(q):
    q[0, 0, 0] = 1
    return q
def python(q): return q
@scan_operator(axis=K)
def looks_down(carry, q): return q[0, 0, -1]
TEXT = "a"
)";

TEST(Errors, InsideABlock) {
  for (const auto& [block, expected] :
       Table{{"out = a +* 2 3", "syntax: *"},
             {"out = (a", "syntax: ("},
             {"out = 1.0d0", "syntax: 1.0d0"},
             {"out = 'a", "syntax: '"},
             {"if b\n    out = a", "syntax: b"},
             {"out = a\n  out = a", "syntax: out"},
             {"pass", "unsupported-statement: pass"},
             {"one(a)", "unsupported-statement: one(a)"},
             {"x = y = a", "unsupported-statement: x = y = a"},
             {"return a", "return-placement: return a"},
             {"out = nope", "unknown-name: nope"},
             {"out = nope[1, 0, 0]", "unknown-name: nope"},
             {"out = t\nt = a", "read-before-assignment: t"},
             {"dt = a", "scalar-write: dt = a"},
             {"out = I", "not-a-number: I"},
             {"out = TEXT", "not-a-number: TEXT"},
             {"b = 0 < a < 1", "unsupported-expression: 0 < a < 1"},
             {"m = m & 1", "unsupported-expression: m & 1"},
             {"out = b + b", "operand-type: b + b"},
             {"b = b and n", "operand-type: n"},
             {"if n: out = a", "condition-type: n"},
             {"out = np.sqrt(a)", "unknown-function: np.sqrt"},
             {"out = pow(a, 2)", "unknown-function: pow"},
             {"out = python(a)", "unknown-function: python"},
             {"out = min(a, a, a)", "call-arguments: min(a, a, a)"},
             {"out = one()", "call-arguments: one()"},
             {"out = one(a, p=a)", "call-arguments: p=a"},
             {"if one(b): out = a", "call-placement: one(b)"},
             {"out = one(q=one(a))", "call-placement: one(a)"},
             {"out = again(a)", "recursion: again(q)"},
             {"out = bump(dt)", "scalar-write: q += 1"},
             {"out[0, 0, bump(n)] = a", "call-placement: out[0, 0, bump(n)]"},
             {"out = indexed(a)", "assignment-target: q[0, 0, 0]"},
             {"out = forked(a)", "return-count: return 2"},
             {"out = two(a)", "tuple-shape: q, q"},
             {"x, y = passed_on(a)", "tuple-shape: two(q)"},
             {"out = a[0, 0]", "index-count: a[0, 0]"},
             {"out = v", "index-count: v"},
             {"out = table[0]", "index-count: table[0]"},
             {"out = a[n, 0, 0]", "index-form: n"},
             {"out = a[0, 0, K - 1]", "index-form: K - 1"},
             {"out = a[K + n]", "not-constant: n"},
             {"out = a.at(K=K)", "index-form: a.at(K=K)"},
             {"out = a[0, 0, f]", "index-type: f"},
             {"out = a[0.5, 0, 0]", "index-type: 0.5"},
             {"out = v.A[-1]", "index-range: -1"},
             {"out[K + 1] = a", "assignment-target: out[K + 1]"},
             {"v.A[0] = a", "assignment-target: v.A[0]"},
             {"t[0, 0, 1] = a", "assignment-target: t[0, 0, 1]"},
             {"ij[0, 0, 1] = a", "missing-axis: ij[0, 0, 1]"},
             {"v = mat", "vector-shape: v = mat"},
             {"v = v @ w", "vector-shape: v @ w"},
             {"t: float32\nt = a", "declaration: t: float32"},
             {"t: TEXT = a", "bad-type: TEXT"},
             {"if __INLINED(b): out = a", "not-constant: b"},
             {"compile_assert(1 > 2)", "compile-assert: compile_assert(1 > 2)"},
             {"with horizontal(region[I[1], :]): out = a", "axis-position: I[1]"},
             {"with horizontal(region[J[0], :]): out = a", "region-bound: J[0]"},
             {"with horizontal(region[-1, :]): out = a", "region-bound: -1"},
             {"with interval(...): out = a", "statement-placement: with interval(...)"},
             {"for i in range(a): out = a", "for-range: a"},
             {"for n in range(2): out = a", "for-range: n"},
             {"out = looks_down(a)", "scan-offset: q[0, 0, -1]"},
             {"t = reduce_sum(a)", "call-arguments: reduce_sum(a)"},
             {"t = -reduce_sum(a, over=K)", "reduction-placement: reduce_sum(a, over=K)"},
             {"out = out[1, 0, 0]", "target-read-at-offset: out[1, 0, 0]"}}) {
    EXPECT_EQ(blame(with_block(block, kFunctions)), expected) << block;
    EXPECT_THROW((void)front::parse_text(with_block(block, kFunctions)), IllegalProgram) << block;
  }
}

TEST(Errors, AroundTheBlocks) {
  for (const auto& [body, expected] :
       Table{{"out = a", "statement-placement: out = a"},
             {"with computation(PARALLEL): out = a", "statement-placement: out = a"},
             {"with computation(UP), interval(...): out = a", "with-item: UP"},
             {"with gtscript.computation(PARALLEL): out = a", "with-item: gtscript.computation(PARALLEL)"},
             {"with computation(PARALLEL), interval(None, 1): out = a", "interval-bound: interval(None, 1)"},
             {"with computation(PARALLEL), interval(-1): out = a", "empty-interval: interval(-1)"},
             {"with computation(PARALLEL), interval(0, a): out = a", "interval-bound: a"}}) {
    EXPECT_EQ(blame(with_body(body)), expected);
  }
  for (const auto& [parameters, expected] : Table{{"x", "signature: x"},
                                                  {"*x", "signature: s"},
                                                  {"x: float = 1", "signature: 1"},
                                                  {"x: np.uint8", "bad-type: np.uint8"},
                                                  {"x: Field[I, J, float]", "bad-type: [I, J, float]"},
                                                  {"x: Field[(float, (0,))]", "bad-type: (float, (0,))"}}) {
    EXPECT_EQ(blame("@gtscript.stencil('numpy')\ndef s(" + parameters + "): ''"), expected);
  }
}

TEST(Errors, WhatPlumblineCannotReadIsNotCalledIllegal) {
  for (const std::string& file : {with_block("out = g(a)", "from elsewhere import g"), with_block("out = X", "X = f()"),
                                  with_block("out = a[9999, 0, 0]")}) {
    try {
      (void)front::parse_text(file);
      ADD_FAILURE() << file;
    } catch (const InputError& error) {
      EXPECT_FALSE(dynamic_cast<const IllegalProgram*>(&error)) << error.what();
    }
  }
}

/// `count` lines made from `pattern`, in which `$` is the line's number and `#` the one before.
std::string chain(const std::string& pattern, int count) {
  std::string text;
  for (int n = 1; n <= count; ++n) {
    for (const char c : pattern)
      text += c == '$' ? std::to_string(n) : c == '#' ? std::to_string(n - 1) : std::string(1, c);
  }
  return text;
}

std::string functions(const std::string& result, int count) {
  return "@function\ndef f0(x): return x\n" + chain("@function\ndef f$(x): return " + result + "\n", count);
}

TEST(Limits, AreRefusedWithoutRunningOutOfStackOrTime) {
  std::string nested;
  for (int depth = 0; depth < 120; ++depth) nested += indented("if b:", depth);
  for (const std::string& file :
       {with_block("out = a" + repeated(" + a", 10'000)), with_block("out = " + repeated("-", 10'000) + "a"),
        with_block("out = a" + repeated(" ** a", 10'000)),
        with_block("out = " + repeated("a if b else ", 10'000) + "a"), with_block("out = a" + repeated(".x", 10'000)),
        with_block("out = " + repeated("(", 10'000)),
        with_block("if b: out = a\n" + repeated("elif b: out = a\n", 10'000)), with_block(nested),
        with_block("out = X10000", "X0 = 1\n" + chain("X$ = X# + 1\n", 10'000)),
        with_block("out = f60(a)", functions("f#(x)", 60)), with_block("out = f40(a)", functions("f#(x) + f#(x)", 40)),
        with_block("v = " + repeated("mat @ (", 40) + "v" + repeated(")", 40)),
        with_block("x = g()",
                   "T0 = 0\n" + chain("T$ = (T#, T#)\n", 40) + "@scan_operator(K, True, T40)\ndef g(c): return c"),
        with_body("t: Field[(float, (4096, 4096))] = 0\nwith computation(PARALLEL), interval(...): t = a"),
        with_body("t: Field[(float, (65536, 65536))] = 0"), with_block("out = a[5000, 0, 0]"),
        with_block("out = a") + std::string(5 << 20, '#')}) {
    EXPECT_EQ(refusal(file).rule, "limit") << file.substr(0, 600);
  }
}

TEST(Limits, LieAboveWhatModelsNeed) {
  EXPECT_EQ(refusal(with_block("out = a" + repeated(" + a", 450))).rule, "accepted");
  EXPECT_EQ(refusal(with_block("out = f45(a)", functions("f#(x) + 1", 45))).rule, "accepted");
  EXPECT_EQ(lowered(with_block("out = X60", "X0 = 1\n" + chain("X$ = X# + X#\n", 60))), "out = 1152921504606846976");
  const Program big =
      parsed(with_block("t0 = a\n" + chain("t$ = f2(t#) * a[1, 0, 0] + 0.5\n", 1000), functions("f#(x) + f#(x)", 2)))
          .program;
  EXPECT_EQ(big.computations[0].blocks[0].body.size(), 8001U);
}

}  // namespace
}  // namespace plumbline::ir::testing
