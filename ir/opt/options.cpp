#include "ir/opt/options.h"

#include <fmt/format.h>

#include <algorithm>

#include "ir/diagnostic.h"

namespace plumbline::opt {

Settings complete(const Settings& given, const std::vector<Switch>& switches) {
  Settings settings;
  std::vector<std::string> names;
  for (const Switch& known : switches) {
    const auto found = given.find(known.name);
    const std::string& value = found == given.end() ? known.values.front() : found->second;
    if (std::find(known.values.begin(), known.values.end(), value) == known.values.end()) {
      throw ir::InputError({{},
                            fmt::format("the option `{}` cannot be `{}`", known.name, value),
                            fmt::format("choose one of: {}", fmt::join(known.values, ", ")),
                            "backend-option"});
    }
    settings[known.name] = value;
    names.push_back(known.name);
  }
  for (const auto& setting : given) {
    if (settings.contains(setting.first)) continue;
    throw ir::InputError({{},
                          fmt::format("this backend has no option `{}`", setting.first),
                          fmt::format("its options are: {}", fmt::join(names, ", ")),
                          "backend-option"});
  }
  return settings;
}

}  // namespace plumbline::opt
