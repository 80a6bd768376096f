// Makes a failing program, its domain and its inputs as small and plain as they can be while it still fails.
#pragma once

#include <chrono>
#include <functional>

#include "fuzz/shrink/specimen.h"
#include "fuzz/signature.h"
#include "interp/binding.h"
#include "support/time.h"

namespace plumbline::fuzz {

/// That a specimen fails, and if that is known, at which element.
struct Evidence {
  std::optional<interp::Place> element;
};

/// Nothing if the specimen does not fail in the way that is sought. Throws `InputError` if it has no meaning.
using Test = std::function<std::optional<Evidence>(const Specimen&)>;

struct ShrinkOptions {
  Clock::time_point deadline = Clock::time_point::max();
  bool rename = false;  ///< Whether the names mean nothing to anyone, and may give way to plain ones.
  /// Whether the backend reads the text, so that the failure may need what printing the program would lose.
  bool reads_text = false;
  bool one_round = false;  ///< Whether tests take so long that each kind of edit gets one turn.
  /// No step may lead to a program that shows one of these, or the search would slip to a fault that is known.
  std::vector<Pattern> shunned;
  std::string likely_pass;                           ///< The one that was blamed before, if any.
  std::function<void(const Specimen&)> on_progress;  ///< Sees each better specimen.
};

struct Shrunk {
  Specimen specimen;
  int tests = 0;         ///< Candidates that had a meaning, and so were run.
  bool finished = true;  ///< False if the deadline came first.
};

/// `failing` has failed `test` with `evidence`. Unless the deadline comes, the result depends on these alone.
[[nodiscard]] Shrunk shrink(Specimen failing, Evidence evidence, const Test& test, const ShrinkOptions& options = {});

}  // namespace plumbline::fuzz
