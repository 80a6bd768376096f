// Makes one program of any number of probes.
#pragma once

#include "fuzz/shrink/specimen.h"
#include "fuzz/sweep/probe.h"
#include "verify/judge/judgement.h"

namespace plumbline::fuzz::sweep {

/// What the name of a stencil starts with if it is one spelling alone. The family follows.
inline constexpr std::string_view kSpelled = "spelled_";

struct Written {
  Specimen specimen;
  struct Output {
    std::string name;
    std::int64_t layer = 0, layers = 1;
  };
  std::vector<Output> outputs;  ///< By probe.

  [[nodiscard]] bool is_wrong(std::size_t probe, const verify::Judgement& judgement) const;
};

/// The probes are of one part. With `layered`, GTScript's fields of one type are the layers of one where they can be.
[[nodiscard]] Written write(ir::Language language, const Part& probes, bool layered = false);

}  // namespace plumbline::fuzz::sweep
