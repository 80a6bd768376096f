#include "front/gtscript/read.h"

#include <algorithm>

#include "front/gtscript/lowering.h"
#include "front/python/definitions.h"
#include "ir/legality.h"

namespace plumbline::front {
namespace {

const Stencil& choose(const std::vector<Stencil>& stencils, const std::string& wanted, const SourcePos& file) {
  if (stencils.empty()) {
    unreadable(file, "no-stencil", "the file holds no stencil",
               "a stencil is a `def` that holds `with computation(...)`");
  }
  if (wanted.empty() && stencils.size() == 1) return stencils.front();
  std::string names;
  for (const Stencil& stencil : stencils) {
    if (stencil.name == wanted) return stencil;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", stencil.name);
  }
  unreadable(file, "no-stencil",
             wanted.empty() ? "the file holds several stencils" : fmt::format("the file holds no stencil `{}`", wanted),
             fmt::format("choose one with `--stencil NAME`: {}", names));
}

Parsed lower(Module& module, const Stencil& stencil) {
  try {
    return Lowering(module, *stencil.def).run();
  } catch (const InputError& error) {
    // An expression that has no name of its own could not be evaluated.
    Diagnostic cause = error.diagnostic();
    if (!cause.help.empty()) throw;
    cause.help = "make it a constant of the module, and give that with `-D NAME=VALUE`";
    throw InputError(std::move(cause));
  }
}

}  // namespace

std::vector<std::string> find_gtscript_stencils(const std::shared_ptr<const Source>& source) {
  Module module(source, {});
  std::vector<std::string> names;
  for (Stencil& stencil : stencils_in(module)) names.push_back(std::move(stencil.name));
  return names;
}

Parsed read_gtscript(const std::shared_ptr<const Source>& source, const ParseOptions& options) {
  std::map<std::string, std::string> given = options.definitions;
  for (const auto& [name, value] : options.externals) given[external_key(name)] = value;
  Module module(source, std::move(given), options.roots);
  const std::vector<Stencil> stencils = stencils_in(module);
  Parsed parsed = lower(module, choose(stencils, options.stencil, {source}));
  warn_of_unknown_definitions(options, module, {source}, parsed);
  check_legality(parsed.program);
  for (const auto& definition : options.definitions) {
    const std::string& name = definition.first;
    if (module.used(name) || !options.optional.contains(name)) parsed.program.definitions.insert(definition);
  }
  for (const auto& external : options.externals) {
    if (module.used(external_key(external.first))) parsed.program.definitions.insert(external);
  }
  return parsed;
}

}  // namespace plumbline::front
