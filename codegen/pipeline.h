#pragma once

#include <functional>
#include <map>

#include "codegen/passes/passes.h"

namespace plumbline::codegen {

/// A value for each pass, by its name.
using Settings = std::map<std::string, std::string>;

struct Pass {
  std::string name;
  std::vector<std::string> values;  ///< The first turns it on.
  std::string summary;
  std::function<bool(Plan&, const Settings&, Limits)> run;  ///< Says whether it changed something.
};

/// In the order in which they run.
[[nodiscard]] const std::vector<Pass>& passes();

/// What `emit` can show, in order: `lower`, each pass by the name of its switch, and `code`.
[[nodiscard]] std::vector<std::string> stage_names();

struct Optimised {
  Plan plan;
  std::vector<std::string> fired;  ///< The passes that changed something.
};

/// Lowers `program` and runs the passes that `settings` has on, up to and including the stage `last`.
[[nodiscard]] Optimised optimise(const ir::Program& program, const Settings& settings, Limits limits,
                                 const std::string& last = "code");

}  // namespace plumbline::codegen
