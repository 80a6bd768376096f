// The names of a module: what they are worked out to be, and when they are not guessed.
#include "tests/ir/stencil_text.h"

namespace plumbline::ir::testing {
namespace {

constexpr const char* kPlain =
    "def s(out: Field[float]):\n    with computation(PARALLEL), interval(...):\n        out = X\n";

TEST(Constants, FollowPythonAndNumPy) {
  for (const auto& [expression, value] : Table{{"7 // -2", "-4"},
                                               {"-7 % 2", "1"},
                                               {"7.5 % -2", "-0.5"},
                                               {"-7.5 // 2", "-4.0"},
                                               {"1 / 3", "0.3333333333333333"},
                                               {"-2 ** 2", "-4"},
                                               {"2 ** -1", "0.5"},
                                               {"2 ** 3 ** 2", "512"},
                                               {"1 << 4 | 0b11", "19"},
                                               {"~5", "-6"},
                                               {"True + True", "2"},
                                               {"0 or 2.5", "2.5"},
                                               {"1 if 3 > 2 > 2 else 0", "0"},
                                               {"'a' in ('a', 'b')", "True"},
                                               {"-0.0", "-0.0"},
                                               {"1e999", "float(\"inf\")"},
                                               {"1e-999", "0.0"},
                                               {"int(-2.7)", "-2"},
                                               {"max(1, 2.5)", "2.5"},
                                               {"np.float32(0.1) * 3", "np.float32(0.3)"},
                                               {"np.float32(1) / np.int32(4)", "0.25"},
                                               {"np.int8(3) + 1", "np.int8(4)"},
                                               {"2 * np.pi", "6.283185307179586"},
                                               {"np.sqrt(16)", "4.0"},
                                               {"np.finfo(np.float32).eps", "np.float32(1.1920929e-07)"},
                                               {"(1, (2, 3))[1][-1]", "3"},
                                               {"{'a': 1, **dict(a=2), 'b': open('f')}['a']", "2"}}) {
    EXPECT_EQ(lowered(with_block("out = X", "X = " + expression)), "out = " + value) << expression;
  }
}

TEST(Constants, AreFoundWhereTheTextSettlesThem) {
  for (const char* before :
       {"X = 1\nX = X + 1", "Y, (X, Z) = 1, (2, 3)", "X: Final[int] = 2", "Y = X = 2", "X = 2\ndef f(X): X = 3",
        "X = 2\nY = [X for X in range(9)]", "M = 'b'\nif M == 'a': X = 1\nelif M == 'b': X = 2\nelse: X = 3",
        "if unknown(): X = 1\nX = 2", "X = 2\nif False: X = 1", "class C:\n    A = 1\n    B = A + 1\nX = C.B",
        "from enum import IntEnum\n@gtscript.enum\nclass E(IntEnum):\n    A = 2\nX = E.A",
        "from types import SimpleNamespace\nc = SimpleNamespace(x=2)\nX = c.x",
        "from math import *\nX = int(pi) - 1"}) {
    EXPECT_EQ(lowered(with_block("out = X", before) + "X = 5\n"), "out = 2") << before;
  }
  EXPECT_EQ(lowered("if __name__ == '__main__':\n    X = 2\n" + indented(kPlain, 1)), "out = 2");
}

TEST(Constants, AreNeverGuessedAndTheirDefinitionIsNamed) {
  for (const char* before : {"X = 1\nX += 1",
                             "X = 1\nif os.environ['A']: X = 2",
                             "for X in range(3): pass",
                             "X = 1\nwhile go(): X = 2",
                             "X = 1\ndef f():\n    global X\n    X = 2",
                             "try: X = 1\nexcept E: X = 2",
                             "X = compute()",
                             "X = 1\ndel X",
                             "X = 1\nprint(X := 2)",
                             "X = 1\nwith open('f') as X: pass",
                             "X = 1\nfrom settings import *",
                             "from settings import X",
                             "from settings import *",
                             "X = 1\nglobals().update(c)",
                             "X = 1 / 0",
                             "X = 2 ** 64",
                             "X = np.int8(100) * 2",
                             "X = lambda: 1",
                             "X = np.exp(1.0)",
                             "X = 1\nmatch y:\n    case X: pass"}) {
    EXPECT_NE(refusal(with_block("out = X", before)).help.find("-D X=VALUE"), std::string::npos) << before;
    EXPECT_EQ(lowered(with_block("out = X", before), {{"X", "7"}}), "out = 7") << before;
  }
  for (const char* before : {"c = {'x': 1}\nc['x'] = 2\nX = c['x']", "c = {'x': 1}\nc.update(x=2)\nX = c['x']",
                             "c = {'x': 1}\nadjust(c)\nX = c['x']", "c = [1]\nd = c\nd[0] = 2\nX = c[0]",
                             "class c: x = 1\nc.x = 2\nX = c.x", "class c: x = 1\nd = c\nd.x = 2\nX = c.x"}) {
    EXPECT_EQ(refusal(with_block("out = X", before)).rule, "unknown-constant") << before;
  }
}

TEST(Constants, AStencilThatIsBuiltLaterSeesOnlyWhatCannotChange) {
  EXPECT_EQ(lowered(kPlain + std::string("X = 2\n")), "out = 2");
  EXPECT_EQ(blame("X = 1\n" + std::string(kPlain) + "X = 2\n"), "unknown-constant: X");
  EXPECT_EQ(blame("X = 1\nfor _ in range(2):\n    @gtscript.stencil('numpy')\n" + indented(kPlain, 1) + "    X = 2\n"),
            "unknown-constant: X");
}

TEST(Constants, OfOtherModulesComeFromDefinitions) {
  const std::string file = with_block("out = c.GRAV", "import ndsl.constants as c");
  EXPECT_EQ(blame(file), "imported-name: c.GRAV");
  EXPECT_EQ(lowered(file, {{"c.GRAV", "np.float32(9.8)"}}), "out = np.float32(9.8)");
  EXPECT_EQ(blame(file, {{"c.GRAV", "9,8 m"}}), "bad-definition: m");
  EXPECT_EQ(blame(with_block("out = g(a)", "from .helpers import g")), "imported-name: g");
}

TEST(Externals, ComeFromTheDecoratorTheBuildingCallOrADefinition) {
  const std::string block = "from __externals__ import X\nout = X";
  EXPECT_EQ(lowered(with_block(block, "X = 1", ", externals={'X': 2, 'Y': f()}")), "out = 2");
  EXPECT_EQ(lowered(with_block(block, "E = dict(X=2)", ", externals=E"), {{"X", "-inf"}}), "out = float(\"-inf\")");
  EXPECT_EQ(blame(with_block(block, "X = 1")), "missing-external: X");
  EXPECT_EQ(blame(with_block("out = X", "", ", externals={'X': 2}")), "unknown-name: X");

  const std::string plain =
      "def s(out: Field['T']):\n    with computation(PARALLEL), interval(...):\n" + indented(block, 2);
  const std::string build = "one = gtscript.stencil('numpy', s, externals={'X': 2}, dtypes={'T': np.int32})\n";
  EXPECT_EQ(parsed(plain + build).program.fields[0].type, Type::Int32);
  EXPECT_EQ(lowered(plain + build + build), "out = 2");
  const std::string other = "two = gtscript.stencil(backend='numpy', externals={'X': 3}, dtypes={'T': np.int32})(s)\n";
  EXPECT_EQ(refusal(plain + build + other).help, "give its value with `-D X=VALUE`");
  EXPECT_EQ(lowered(plain, {{"X", "4"}, {"T", "float"}}), "out = 4");
}

TEST(Options, APrecisionThatMayApplyIsNotIgnored) {
  for (const char* setting : {"os.environ['GT4PY_LITERAL_FLOAT_PRECISION'] = '32'\n",
                              "build = partial(gtscript.stencil, literal_float_precision=32)\n"}) {
    const std::string file = setting + std::string("X = 0.1\n") + kPlain;
    EXPECT_EQ(refusal(file).rule, "unknown-constant");
    EXPECT_EQ(parsed(file, {{"literal_float_precision", "32"}}).program.literal_float, Type::Float32);
  }
  EXPECT_EQ(refusal(with_block("out = a", "", ", **options()")).rule, "unknown-constant");
}

TEST(Annotations, TakeEveryForm) {
  for (const auto& [written, expected] : Table{{"gtscript.Field[[I, K], gtscript.int32]", "Field[IK, np.int32]"},
                                               {"'Field[IJ, bool]'", "Field[IJ, bool]"},
                                               {"Field[np.int8, (N, 3)]", "Field[IJK, (np.int8, (2, 3))]"},
                                               {"Alias", "Field[np.float32]"},
                                               {"'T'", "np.float32"},
                                               {"int = 3", "np.int64"},
                                               {"Field[float] = None", "Field[np.float64]"},
                                               {"E", "np.int64"}}) {
    const std::string file =
        "import enum\nclass E(enum.IntEnum): A = 1\nN = 2\nAlias = Field['T']\n"
        "@gtscript.stencil('numpy', dtypes={'T': np.float32})\ndef s(x: " +
        written + "): ''\n";
    EXPECT_NE(print(parsed(file).program).find("def s(x: " + expected + "):"), std::string::npos) << written;
  }
}

}  // namespace
}  // namespace plumbline::ir::testing
