// The examples, as they are and as other editors would save them.
#include "tests/ir/stencil_text.h"

namespace plumbline::ir::testing {
namespace {

const std::filesystem::path kExamples = PLUMBLINE_SOURCE_DIR "/examples";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

TEST(Examples, EachCaseParsesAndRoundTripsOrIsRejectedForItsRule) {
  const Definitions expected = {{"field-updated-from-own-neighbour-via-temporaries", "extended-output"},
                                {"overlapping-intervals-in-one-computation", "overlapping-intervals"},
                                {"integer-accumulator-truncates", "truncating-store/"},
                                {"ext-flat-field-indexing", "ignored-offset/flat-index"},
                                {"ext-for-loop", "/for-loop"},
                                {"ext-reductions", "/scalar-result reduction"},
                                {"ext-scan-tuple-carry", "/scan"}};
  int seen = 0;
  for (const auto& folder : std::filesystem::directory_iterator(kExamples / "cases")) {
    const std::string name = folder.path().filename(), text = front::read_source(folder.path() / "stencil.py")->text;
    std::string outcome = refusal(text).rule;
    if (outcome == "accepted") outcome = rules_of(parsed(text).warnings) + "/" + rules_of(parsed(text).additions);
    EXPECT_EQ(outcome, expected.contains(name) ? expected.at(name) : "/") << name;
    ++seen;
  }
  EXPECT_GE(seen, 20);
}

TEST(Examples, EachKernelMeansTheSameHoweverItIsSaved) {
  int seen = 0;
  for (const auto& file : std::filesystem::directory_iterator(kExamples / "kernels")) {
    if (file.path().extension() != ".py") continue;
    const std::string text = front::read_source(file.path())->text;
    const Program program = parsed(text).program;
    for (const std::string& variant :
         {"\xEF\xBB\xBF" + text, replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"), replaced(text, "    ", "\t"),
          replaced(text, "    ", " "), replaced(text, "\n", "  # 雨 ≥ 0 \"\n"), replaced(text, " = ", " = \\\r\n"),
          replaced(text, "\n", " \t\n\f\n"),
          "# coding: latin-1\n# 20 \xB0"
          "C\n" +
              text,
          text.substr(0, text.size() - 1)}) {
      EXPECT_TRUE(equal(program, front::parse_text(variant).program)) << variant;
    }
    ++seen;
  }
  EXPECT_GE(seen, 6);
}

TEST(Files, NamesNeedNotBeAscii) {
  EXPECT_EQ(lowered(with_block("Δθ = a\nout = Δθ")), "Δθ = a\nout = Δθ");
  EXPECT_EQ(lowered(with_block("caf\xE9 = a\nout = caf\xE9")), "café = a\nout = café");
  EXPECT_EQ(lowered(with_block("\u00B5 = a\nout = \u03BC")), "\u03BC = a\nout = \u03BC");
}

TEST(Files, WhatCannotBeReadIsNamed) {
  EXPECT_NE(refusal(std::string("\xFF\xFEi\0m\0", 6)).message.find("UTF-16"), std::string::npos);
  EXPECT_NE(refusal(std::string("i\0m\0", 4)).message.find("UTF-16"), std::string::npos);
  EXPECT_NE(refusal(with_block("out = a \u2212 1")).message.find("U+2212"), std::string::npos);
  EXPECT_NE(refusal(with_block("out =\u00A0a")).message.find("U+00A0"), std::string::npos);
  EXPECT_NE(refusal(with_block("out = a") + "\tout = a\n").message.find("tabs"), std::string::npos);
  EXPECT_EQ(blame(with_block("out = a + \\ \n 1")), "syntax: \\");
  EXPECT_EQ(blame(""), "no-stencil");
  EXPECT_THROW((void)front::read_source(kExamples / "missing.py"), InputError);
  EXPECT_THROW((void)front::read_source(kExamples), InputError);
}

TEST(Files, OtherPythonIsSkipped) {
  const std::string driver = R"py(
@dataclass(frozen=True)
class Grid[T](Base, metaclass=Meta):
    '''with computation(PARALLEL): "not code" \''''
    size: int = 3
    async def run(self, *args, key=lambda x, y=2: x, **kwargs) -> "Grid":
        async with lock as held: await held.go(); yield 1_000j
        match args:
            case [first, *rest] if first > 0: return {k: v for k, v in rest}
            case _:
                raise ValueError(f"{args[0]!r:>{self.size}} {{ {kwargs["key"]} {'#'} \N{DASH}") from None
try: import cupy
except ImportError: cupy = None
match = rb'\'' if (count := 0xFF) else 1if count else.5
squares = [x ** 2 for x in range(10)
   if x]  # (
)py";
  EXPECT_EQ(lowered(with_block("out = a", driver) + driver), "out = a");
}

TEST(Files, StencilsAreFoundWhereverTheyStand) {
  const std::string stencil = "def s(x: Field[float]):\n    with computation(PARALLEL), interval(...): x = N";
  const std::string text = "def one():\n    N = 1\n" + indented(stencil, 1) + "class Two:\n    N = 5\n" +
                           indented(stencil, 1) + "N = 2\n@gtscript.stencil('numpy')\ndef empty(): 'nothing'\n" +
                           "from numba import stencil\n@stencil\ndef other(x): return x[1]\n";
  const auto source = std::make_shared<const Source>(Source{"two.py", text});
  EXPECT_EQ(front::find_stencils(source), (std::vector<std::string>{"s@3", "s@7", "empty"}));
  EXPECT_NE(print(front::parse(source, {"s@3"}).program).find("x = 1\n"), std::string::npos);
  EXPECT_NE(print(front::parse(source, {"s@7"}).program).find("x = 2\n"), std::string::npos);
  EXPECT_EQ(refusal(text).help, "choose one with `--stencil NAME`: s@3, s@7, empty");
}

TEST(Files, AnErrorShowsItsPlaceItsRuleAndTheWayOut) {
  const std::string text =
      "def s(x: Field[float]):\r\n\twith computation(PARALLEL), interval(...):\r\n\t\té = x // 2\r\n";
  EXPECT_EQ(render(refusal(text), "error"),
            "stencil.py:3:7: error: GTScript has no `//` on single values [unsupported-expression]\n"
            "    3 |                 é = x // 2\n"
            "      |                     ^~~~~~\n"
            "help: write `floor(a / b)` for floats; an integer quotient is `int(float64(a) / b)`, rounded to zero");
}

TEST(Files, EveryTruncationOfAFileIsReadOrRefusedCleanly) {
  const std::string text = front::read_source(kExamples / "cases/ext-scan-tuple-carry/stencil.py")->text;
  for (std::size_t at = 0; at < text.size(); ++at) {
    EXPECT_NE(refusal(text.substr(0, at)).rule, "");
    EXPECT_NE(refusal(text.substr(0, at) + text.substr(at + 1)).rule, "");
  }
}

}  // namespace
}  // namespace plumbline::ir::testing
