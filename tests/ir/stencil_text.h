// Short ways to write a stencil and to look at what the parser makes of it.
#pragma once

#include <gtest/gtest.h>

#include "front/parse.h"
#include "ir/equal.h"
#include "ir/print.h"

namespace plumbline::ir::testing {

using Definitions = std::map<std::string, std::string>;

inline std::string indented(const std::string& lines, int depth) {
  const std::string margin(4 * static_cast<std::size_t>(depth), ' ');
  std::string text = margin;
  for (const char c : lines) text += c == '\n' ? '\n' + margin : std::string(1, c);
  return text + '\n';
}

inline std::string repeated(const std::string& text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

/// A file whose stencil has a parameter of every kind, and `body` as its whole body.
inline std::string with_body(const std::string& body, const std::string& before = "", const std::string& options = "") {
  return "import numpy as np\nfrom gt4py.cartesian import gtscript\nfrom gt4py.cartesian.gtscript import *\n" + before +
         "\n@gtscript.stencil(backend='numpy'" + options +
         ")\ndef s(a: Field[float], out: Field[float], f: Field[np.float32], n: Field[np.int32], m: Field[int], "
         "b: Field[bool], ij: Field[IJ, float], col: Field[K, float], v: Field[IJK, (float, (2,))], "
         "w: Field[(float, (2,))], mat: Field[(float, (2, 2))], table: GlobalTable[(float, (4,))], *, dt: float):\n" +
         indented(body, 1);
}

/// The same, with `block` as the body of its one block.
inline std::string with_block(const std::string& block, const std::string& before = "",
                              const std::string& options = "") {
  return with_body("with computation(PARALLEL), interval(...):\n" + indented(block, 1), before, options);
}

/// Also checks that the program survives printing and parsing, and then prints the same again.
inline front::Parsed parsed(const std::string& file, const Definitions& definitions = {}) {
  front::Parsed result = front::parse_text(file, {"", definitions});
  const std::string text = print(result.program);
  const Program again = front::parse_text(text).program;
  EXPECT_EQ(first_difference(result.program, again).value_or(""), "") << text;
  EXPECT_EQ(print(again), text);
  return result;
}

/// The statements of the last block, without the final newline.
inline std::string lowered(const std::string& file, const Definitions& definitions = {}) {
  const Program program = parsed(file, definitions).program;
  std::string text = print(program, program.computations.back().blocks.back().body, 0);
  text.pop_back();
  return text;
}

/// Why the file is refused. Also checks that the diagnostic has a place and a way out.
inline Diagnostic refusal(const std::string& file, const Definitions& definitions = {}) {
  try {
    (void)front::parse_text(file, {"", definitions});
  } catch (const InputError& error) {
    EXPECT_TRUE(error.diagnostic().pos.source) << error.what();
    EXPECT_NE(error.diagnostic().help, "") << error.what();
    return error.diagnostic();
  }
  return {{}, "", "", "accepted"};
}

/// The rule and the text under the caret, as in `unknown-name: x`.
inline std::string blame(const std::string& file, const Definitions& definitions = {}) {
  const Diagnostic diagnostic = refusal(file, definitions);
  if (diagnostic.pos.line == 0) return diagnostic.rule;
  std::string_view text = diagnostic.pos.source->text;
  for (int line = 1; line < diagnostic.pos.line; ++line) text.remove_prefix(text.find('\n') + 1);
  text = text.substr(0, text.find('\n')).substr(diagnostic.pos.column - 1, diagnostic.pos.length);
  return diagnostic.rule + ": " + std::string(text);
}

inline std::string rules_of(const std::vector<Diagnostic>& diagnostics) {
  std::string rules;
  for (const Diagnostic& diagnostic : diagnostics) rules += (rules.empty() ? "" : " ") + diagnostic.rule;
  return rules;
}

/// Pairs of an input and what it should give.
using Table = std::initializer_list<std::pair<std::string, std::string>>;

}  // namespace plumbline::ir::testing
