#pragma once

#include <string>

#include "front/parse.h"

namespace plumbline::test {

/// A stencil over the fields `a`, `b`, `out`, `flat` (IJ), `n` (integers), `modes` (4 components) and `total`.
/// `body` is indented by four spaces.
inline ir::Program stencil(const std::string& body, const std::string& definitions = "") {
  const std::string imports = R"(
import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import IJ, IJK, Field
from plumbline.lang import Scalar, reduce_max, reduce_sum, scan_operator
F = Field[np.float64]
)";
  const std::string head = R"(
def stencil(a: F, b: F, out: F, flat: Field[IJ, np.float64], n: Field[np.int64],
            modes: Field[IJK, (np.float64, (4,))], total: Scalar[np.float64]):)";
  return front::parse_text(imports + definitions + head + body).program;
}

}  // namespace plumbline::test
