// A program as one file that needs no other, for backends and for cases.
#pragma once

#include "front/next/lowering.h"

namespace plumbline::front::next {

struct Excerpt {
  std::string text;
  std::map<const Line*, std::string> names;  ///< Of each `def` and `class` that may have had to give up its own.

  [[nodiscard]] std::string name_of(const Line& definition) const {
    return names.contains(&definition) ? names.at(&definition) : std::string(definition.word(1));
  }
};

/// Whether the file itself will do: it has `callables` at its top level, each under a name of its own, imports only
/// GT4Py, NumPy and Python's own, and does no more than define names.
[[nodiscard]] bool stands_alone(Module& module, const std::vector<Callable>& callables);

/// The bodies stay as they are written, but for the names from outside, which become the new file's own.
[[nodiscard]] Excerpt write_excerpt(Module& module, const std::vector<Callable>& callables);

}  // namespace plumbline::front::next
