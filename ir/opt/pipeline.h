#pragma once

#include "ir/opt/options.h"
#include "ir/opt/passes/passes.h"

namespace plumbline::opt {

/// A switch for each pass, in the order in which they run.
[[nodiscard]] std::vector<Switch> pass_switches();

/// What `emit` can show, in order: `lower`, each pass by the name of its switch, and `code`.
[[nodiscard]] std::vector<std::string> stage_names();

struct Optimised {
  Plan plan;
  std::vector<std::string> fired;  ///< The passes that changed something.
};

/// Lowers `program` and runs the passes that `settings` has on, up to and including the stage `last`.
[[nodiscard]] Optimised optimise(const ir::Program& program, const Settings& settings, Limits limits,
                                 const std::string& last = "code");

}  // namespace plumbline::opt
