// What is known of a program of gt4py.next besides its tree.
#pragma once

#include <set>

#include "ir/program.h"
#include "support/json.h"

namespace plumbline::ir {

struct Script {
  /// Python that needs no other file: the program's own if that will do, and else the parts that it uses.
  std::string text;
  Json signature;                             ///< How to call it, as `signature.json` of the backend protocol has it.
  std::map<FieldId, DimensionId> neighbours;  ///< By table, where that is known: the dimension that it points into.
  /// What is unusual in the call that it was read for, such as `empty-range`. Only the fuzzer notes these.
  std::set<std::string> circumstances;
};

/// As in `Cell, K`.
[[nodiscard]] std::string spell_dimensions(const Program& program, const std::vector<DimensionId>& dimensions);

}  // namespace plumbline::ir
