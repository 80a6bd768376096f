#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/diagnostic.h"

namespace plumbline::backend {

/// What follows a backend's name, as in `cpu,scan=outer,fuse=off`.
using Settings = std::map<std::string, std::string>;

/// One setting that a backend accepts.
struct Switch {
  std::string name;
  std::vector<std::string> values;  ///< The first is the default.
  std::string summary;
  bool is_open = false;  ///< It takes any text, and `values` are only those that campaigns try.
};

/// `given`, completed with the defaults. Throws `InputError` on a name or value that is not among `switches`.
[[nodiscard]] Settings complete(const Settings& given, const std::vector<Switch>& switches);

/// A switch for each pass of the shared optimiser, in the order in which they run.
[[nodiscard]] std::vector<Switch> pass_switches();

[[nodiscard]] InputError bad_option(std::string message, std::string help);

}  // namespace plumbline::backend
