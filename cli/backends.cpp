#include <fmt/format.h>

#include "cli/judging.h"
#include "verify/external/families.h"

namespace plumbline::cli {
namespace {

using ir::Json;

/// Appends to `text`, and gives the same as JSON.
Json describe(const verify::Backend& backend, std::string& text) {
  const verify::Availability availability = verify::availability_of(backend);
  text += fmt::format("{}: {}\n  {}: {}\n", backend.name(), backend.summary(),
                      availability.available ? "available" : "unavailable", availability.detail);
  const std::string lacked = spell(backend.profile().lacks, ", ");
  if (!lacked.empty()) text += fmt::format("  lacks: {}\n", lacked);
  Json::List options, lacks;
  for (const ir::Feature feature : backend.profile().lacks.list()) lacks.emplace_back(name_of(feature));
  for (const opt::Switch& option : verify::switches_of(backend)) {
    text +=
        fmt::format("  {:30} {}\n", fmt::format("{}={}", option.name, fmt::join(option.values, "|")), option.summary);
    options.push_back(Json::Object{{"name", option.name},
                                   {"values", Json::list_of(option.values)},
                                   {"default", option.values.front()},
                                   {"summary", option.summary}});
  }
  const std::vector<std::string> stages = backend.stages();
  if (!stages.empty()) text += fmt::format("  emit --after: {}\n", fmt::join(stages, ", "));
  return Json::Object{{"name", backend.name()},
                      {"summary", backend.summary()},
                      {"available", availability.available},
                      {"detail", availability.detail},
                      {"options", std::move(options)},
                      {"passes", Json::list_of(stages)},
                      {"lacks", lacks}};
}

Json describe_families(std::string& text) {
  Json::List listed;
  text += "\nOther compilers; name one to see whether it is installed:\n";
  for (const verify::Family& family : verify::families()) {
    text +=
        fmt::format("{}:NAME: {}\n  NAME is one of {}\n", family.name, family.summary, fmt::join(family.members, ", "));
    listed.push_back(
        Json::Object{{"name", family.name}, {"summary", family.summary}, {"members", Json::list_of(family.members)}});
  }
  text += "exec:COMMAND: any command that speaks the backend protocol\n";
  return listed;
}

class Backends final : public Command {
 public:
  Options options() override {
    return {{"NAME", &names_, "", "A backend to describe [default: each of ours]"}, judging_.python_option()};
  }

  Outcome run() override {
    std::vector<verify::BackendRef> backends =
        names_.empty() ? verify::our_backends() : std::vector<verify::BackendRef>();
    for (const std::string& name : judging_.on_pythons(names_)) backends.push_back(verify::parse_target(name).backend);
    Outcome outcome{{}, "ok"};
    Json::List listed;
    for (const verify::BackendRef& backend : backends) {
      if (!listed.empty()) outcome.text += '\n';
      listed.push_back(describe(*backend, outcome.text));
    }
    outcome.json.set("backends", std::move(listed));
    if (names_.empty()) outcome.json.set("families", describe_families(outcome.text));
    return outcome;
  }

 private:
  std::vector<std::string> names_;
  JudgingOptions judging_;
};

}  // namespace

CommandEntry backends_command() {
  return {"backends", "List the backends, whether each can run here, and their options",
          "Options follow a backend's name, as in `--backend cpu,scan=outer,fuse=off`. The first value is the default.",
          std::make_unique<Backends>()};
}

}  // namespace plumbline::cli
