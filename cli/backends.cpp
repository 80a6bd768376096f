#include <fmt/format.h>

#include "cli/command.h"
#include "verify/backend.h"

namespace plumbline::cli {
namespace {

using ir::Json;

/// Appends to `text`, and gives the same as JSON.
Json describe(const verify::Backend& backend, std::string& text) {
  const verify::Availability availability = verify::availability_of(backend);
  text += fmt::format("{}: {}\n  {}: {}\n", backend.name(), backend.summary(),
                      availability.available ? "available" : "unavailable", availability.detail);
  Json::List options;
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
  return Json::Object{
      {"name", backend.name()},        {"summary", backend.summary()},  {"available", availability.available},
      {"detail", availability.detail}, {"options", std::move(options)}, {"passes", Json::list_of(stages)}};
}

class Backends final : public Command {
 public:
  Options options() override { return {}; }

  Outcome run() override {
    Outcome outcome{{}, "ok"};
    Json::List listed;
    for (const verify::BackendRef& backend : verify::our_backends()) {
      if (!listed.empty()) outcome.text += '\n';
      listed.push_back(describe(*backend, outcome.text));
    }
    outcome.json.set("backends", std::move(listed));
    return outcome;
  }
};

}  // namespace

CommandEntry backends_command() {
  return {"backends", "List the backends, whether each can run here, and their options",
          "Options follow a backend's name, as in `--backend cpu,scan=outer,fuse=off`. The first value is the default.",
          std::make_unique<Backends>()};
}

}  // namespace plumbline::cli
