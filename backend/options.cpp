#include "backend/options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "codegen/pipeline.h"

namespace plumbline::backend {

Settings complete(const Settings& given, const std::vector<Switch>& switches) {
  Settings settings;
  std::vector<std::string> names;
  for (const Switch& known : switches) {
    const auto found = given.find(known.name);
    const std::string& value = found == given.end() ? known.values.front() : found->second;
    if (!known.is_open && std::find(known.values.begin(), known.values.end(), value) == known.values.end()) {
      throw bad_option(fmt::format("the option `{}` cannot be `{}`", known.name, value),
                       fmt::format("choose one of: {}", fmt::join(known.values, ", ")));
    }
    settings[known.name] = value;
    names.push_back(known.name);
  }
  for (const auto& setting : given) {
    if (settings.contains(setting.first)) continue;
    throw bad_option(fmt::format("this backend has no option `{}`", setting.first),
                     fmt::format("its options are: {}", fmt::join(names, ", ")));
  }
  return settings;
}

std::vector<Switch> pass_switches() {
  std::vector<Switch> switches;
  for (const codegen::Pass& pass : codegen::passes()) switches.push_back({pass.name, pass.values, pass.summary});
  return switches;
}

InputError bad_option(std::string message, std::string help) {
  return InputError({{}, std::move(message), std::move(help), "backend-option"});
}

}  // namespace plumbline::backend
