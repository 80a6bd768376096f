#include "front/fortran/read.h"

#include <fmt/ranges.h>

#include "front/fortran/excerpt.h"
#include "front/fortran/lowering.h"
#include "front/python/source.h"
#include "support/text.h"

namespace plumbline::front::fortran {
namespace {

std::string full_name(const Scope& routine) {
  return (routine.host ? routine.host->node.text : "") + "::" + routine.node.text;
}

std::vector<std::string> names_of(const std::vector<Scope*>& routines) {
  std::vector<std::string> names;
  for (const Scope* routine : routines) {
    const auto namesakes =
        std::ranges::count(routines, routine->node.text, [](const Scope* each) { return each->node.text; });
    names.push_back(namesakes > 1 ? full_name(*routine) : routine->node.text);
  }
  return names;
}

/// Those that no other routine or interface of the file names.
std::vector<Scope*> outermost(std::vector<Scope*> routines, const File& file) {
  std::map<std::string, int> mentions;
  for (const Node& unit : file.units)
    for_each_node(unit, [&](const Node& node) { mentions[node.text] += node.is("name") ? 1 : 0; });
  for (const Node& unit : file.units) {
    for (const Node& member : unit.children) {
      if (member.is("access"))
        for_each_node(member, [&](const Node& node) { mentions[node.text] -= node.is("name") ? 1 : 0; });
    }
  }
  std::erase_if(routines, [&](const Scope* routine) {
    int others = mentions[routine->node.text];
    for_each_node(routine->node,
                  [&](const Node& node) { others -= node.is("name") && node.text == routine->node.text ? 1 : 0; });
    return others > 0;
  });
  return routines;
}

Scope& choose_routine(Library& library, const std::string& wanted) {
  const std::vector<Scope*> all = library.routines();
  std::vector<Scope*> chosen = wanted.empty() ? outermost(all, library.main_file()) : all;
  const std::string name = lower_case(wanted);
  std::erase_if(
      chosen, [&](const Scope* each) { return !name.empty() && each->node.text != name && full_name(*each) != name; });
  if (chosen.size() == 1) return *chosen[0];
  const SourcePos file{library.main_file().source};
  if (all.empty())
    throw InputError(
        {file, "the file holds no subroutine and no function", "give the build's macros with `-D`", "no-stencil"});
  throw InputError({file,
                    wanted.empty() || !chosen.empty() ? "the file holds several routines"
                                                      : fmt::format("the file holds no routine `{}`", wanted),
                    fmt::format("choose one with `--routine NAME`: {}", fmt::join(names_of(all), ", ")), "no-stencil"});
}

Build build_of(const ParseOptions& options) { return {options.roots, options.definitions}; }

}  // namespace

std::vector<std::string> find_routines(const std::shared_ptr<const Source>& source, const ParseOptions& options) {
  return names_of(Library(normalised(source), build_of(options)).routines());
}

std::string default_routine(const std::shared_ptr<const Source>& source, const ParseOptions& options) {
  Library library(normalised(source), build_of(options));
  return choose_routine(library, "").node.text;
}

Parsed read_routine(const std::shared_ptr<const Source>& source, const ParseOptions& options) {
  Library library(normalised(source), build_of(options));
  Scope& routine = choose_routine(library, options.stencil);
  // The parameters are known only once all is read, and must be the first fields.
  Lowering::Lowered lowered =
      Lowering(library, routine, {.absent = options.absent, .default_real = options.default_real}, {}).run();
  std::vector<ir::Field> parameters = std::move(lowered.program.fields);
  std::erase_if(parameters, [](const ir::Field& field) { return !ir::is_parameter(field.role); });
  lowered = Lowering(library, routine, std::move(lowered.routine), std::move(parameters)).run();
  lowered.routine.text = excerpt(library, routine, lowered.reached);
  lowered.program.routine = std::make_shared<const ir::Routine>(std::move(lowered.routine));
  return {std::move(lowered.program)};
}

}  // namespace plumbline::front::fortran
