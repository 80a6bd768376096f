// What the shrinker works on, and how an edited program becomes one that can run again.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ir/call.h"

namespace plumbline::fuzz {

/// A program with one call. What is tested is what `source` parses to, so a saved case fails as its specimen did.
struct Specimen {
  std::string source;
  ir::Program program;
  ir::Call call;
};

/// A specimen while it is edited. Fields keep their ids, so parameters may be anywhere, unused or without an array.
struct Draft {
  ir::Program program;
  bool expose_results = true;  ///< A temporary that loses its last reader becomes an output, and so stays alive.
};

/// The ways to make `draft`, an edit of `before`, whole again, the least drastic first. A temporary that has lost its
/// value becomes an input, unused fields go, and arrays are made or grown. Empty if the program is illegal.
/// Whether a result has a meaning is not checked.
[[nodiscard]] std::vector<Specimen> settle(const Specimen& before, const Draft& draft);

/// Counts statements of every kind, nested ones too.
[[nodiscard]] int count_statements(const ir::Program& program);

}  // namespace plumbline::fuzz
