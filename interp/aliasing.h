// Fortran's rule on overlapping arguments, which lets a compiler keep each in a copy of its own.
#pragma once

#include <unordered_map>

#include "ir/program.h"

namespace plumbline::interp {

/// Sees the reads and writes of one call.
class AliasWatch {
 public:
  AliasWatch(const ir::Program& program, const ir::Unaliased& rule, const SourcePos& call)
      : program_(&program), rule_(&rule), call_(&call) {}

  /// Throws `NoMeaning` if this breaks the rule.
  void note(const ir::Access& access, std::int64_t component, bool writes, const SourcePos& pos);

 private:
  /// The last of each kind, with the dummy that made it or else 0.
  struct Touches {
    std::optional<ir::DummyId> writer, reader, other_reader;
  };

  const ir::Program* program_;
  const ir::Unaliased* rule_;
  const SourcePos* call_;
  std::unordered_map<std::int64_t, Touches> touches_;  ///< By component.
};

}  // namespace plumbline::interp
