// Stencils for the tests of legality, extents and calls, given by their body alone.
#pragma once

#include <algorithm>

#include "front/parse.h"

namespace plumbline::ir::snippet {

/// `body` is indented by four spaces. The parameters are `a`, `b` and `out` (IJK), `flat` (IJ), `column` (K) and `n`.
inline Program with_body(const std::string& body) {
  return front::parse_text(
             "import numpy as np\n"
             "from gt4py.cartesian.gtscript import IJ, IJK, Field, K\n"
             "from plumbline.lang import reduce_min_max, reduce_sum\n"
             "F = Field[np.float64]\n"
             "def s(a: F, b: F, out: F, flat: Field[IJ, np.float64], column: Field[K, np.float64], n: np.int64):\n" +
             body)
      .program;
}

/// One computation. `lines` are separated by `;`, and keep their own indentation.
inline std::string block(const std::string& order, const std::string& interval, const std::string& lines) {
  std::string text = "    with computation(" + order + "), interval(" + interval + "):\n        ";
  for (const char c : lines) text += c == ';' ? std::string("\n        ") : std::string(1, c);
  return text + "\n";
}

inline std::string parallel(const std::string& lines) { return block("PARALLEL", "...", lines); }

inline FieldId id_of(const Program& program, const std::string& name) {
  const auto named = [&](const Field& field) { return field.name == name; };
  return std::find_if(program.fields.begin(), program.fields.end(), named) - program.fields.begin();
}

}  // namespace plumbline::ir::snippet
