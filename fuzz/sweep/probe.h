// The sweep tries each operation at its edges, and each way to write a construct. It is a fixed list of probes.
#pragma once

#include <string>
#include <vector>

#include "data/type.h"

namespace plumbline::fuzz::sweep {

/// Holds every value of every type.
using Exact = long double;

struct Column {
  Type type = Type::Float64;
  std::vector<Exact> values;
};

/// A few lines with one output, `$r`. A `#` in a name becomes the probe's number.
struct Probe {
  std::string family;  ///< Its probes are likely to share their faults, so a trial follows up one failure among them.
  Type result = Type::Float64;
  std::vector<std::string> body;
  /// `$a` and `$b`, point by point. A probe without them reads the inputs of `spellings.cpp`.
  std::vector<Column> operands;

  // The rest is for GTScript.
  std::vector<std::string> above;       ///< Lines of the module.
  std::vector<std::string> externals;   ///< Entries of the dictionary.
  std::vector<std::string> dtypes;      ///< Likewise.
  std::vector<std::string> parameters;  ///< Of the stencil.
  std::vector<std::string> head;        ///< Lines before the computations.
  int int_bits = 64, float_bits = 64;   ///< Of literals.
};

/// Probes that go into one program.
using Part = std::vector<Probe>;

}  // namespace plumbline::fuzz::sweep
