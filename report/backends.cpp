#include "report/backends.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "verify/families.h"

namespace plumbline::report {

Json describe(const backend::Backend& backend, std::string& text) {
  const backend::Availability availability = backend.availability();
  text += fmt::format("{}: {}\n  {}: {}\n", backend.name(), backend.summary(),
                      availability.available ? "available" : "unavailable", availability.detail);
  const std::string lacked = spell(backend.profile().lacks, ", ");
  if (!lacked.empty()) text += fmt::format("  lacks: {}\n", lacked);
  Json options = Json::array(), lacks = Json::array();
  for (const ir::Feature feature : backend.profile().lacks.list()) lacks.emplace_back(name_of(feature));
  for (const backend::Switch& option : backend.switches()) {
    text +=
        fmt::format("  {:30} {}\n", fmt::format("{}={}", option.name, fmt::join(option.values, "|")), option.summary);
    options.push_back(Json::object({{"name", option.name},
                                    {"values", option.values},
                                    {"default", option.values.front()},
                                    {"summary", option.summary}}));
  }
  const std::vector<std::string> stages = backend.stages();
  if (!stages.empty()) text += fmt::format("  emit --after: {}\n", fmt::join(stages, ", "));
  return Json::object({{"name", backend.name()},
                       {"summary", backend.summary()},
                       {"available", availability.available},
                       {"detail", availability.detail},
                       {"options", std::move(options)},
                       {"passes", stages},
                       {"lacks", lacks}});
}

Json describe_families(std::string& text) {
  Json listed = Json::array();
  text += "\nOther compilers; name one to see whether it is installed:\n";
  for (const verify::Family& family : verify::families()) {
    text += family.members.empty() ? fmt::format("{}: {}\n", family.name, family.summary)
                                   : fmt::format("{}:NAME: {}\n  NAME is one of {}\n", family.name, family.summary,
                                                 fmt::join(family.members, ", "));
    listed.push_back(Json::object({{"name", family.name}, {"summary", family.summary}, {"members", family.members}}));
  }
  text += "exec:COMMAND: any command that speaks the backend protocol\n";
  return listed;
}

}  // namespace plumbline::report
