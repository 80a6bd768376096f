#include "front/next/read.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "front/next/excerpt.h"
#include "front/python/definitions.h"
#include "ir/script.h"
#include "ir/walk.h"

namespace plumbline::front::next {
namespace {

struct Entry {
  std::string name;  ///< With its line, as in `flux@12`, if another has that name too.
  Callable callable;
};

bool may_hold_any(const Source& source) {
  const auto holds = [&](std::string_view word) { return source.text.find(word) != std::string::npos; };
  return holds("next") && (holds("program") || holds("_operator"));
}

std::vector<Entry> definitions_in(Module& module) {
  std::vector<Entry> entries;
  std::map<std::string, int> counts;
  for (const Line& line : module.lines()) {
    if (auto callable = callable_at(module, line))
      ++counts[entries.emplace_back(Entry{std::string(line.word(1)), std::move(*callable)}).name];
  }
  for (Entry& entry : entries) {
    if (counts[entry.name] > 1) entry.name += fmt::format("@{}", entry.callable.def->tokens.front().line);
  }
  return entries;
}

std::vector<std::string> names_of_outermost(const std::vector<Entry>& entries) {
  std::vector<std::string> names;
  for (const Callable::Role role : {Callable::Role::Program, Callable::Role::Operator}) {
    for (const Entry& entry : entries) {
      if (entry.callable.role == role) names.push_back(entry.name);
    }
    if (!names.empty()) break;
  }
  return names;
}

const Entry& choose_entry(const std::vector<Entry>& entries, const std::string& wanted, const SourcePos& file) {
  const std::vector<std::string> names = names_of_outermost(entries);
  const auto found = std::ranges::find(entries, wanted.empty() && names.size() == 1 ? names[0] : wanted, &Entry::name);
  if (found != entries.end()) return *found;
  if (names.empty())
    unreadable(file, "no-stencil", "the file holds only scans",
               "give one that holds a program or an operator which calls them");
  unreadable(file, "no-stencil",
             wanted.empty() ? "the file holds several programs or operators"
                            : fmt::format("the file holds no program or operator `{}`", wanted),
             fmt::format("choose one with `--stencil NAME`: {}", fmt::join(names, ", ")));
}

Json json_of(const ir::Dimension& dimension) {
  constexpr const char* kKinds[] = {"horizontal", "local", "vertical"};
  return Json::object({{"name", dimension.name}, {"kind", kKinds[static_cast<std::size_t>(dimension.kind)]}});
}

Json json_of(const ir::Program& program, const Dimensions& dimensions) {
  Json json = Json::array();
  for (const ir::DimensionId id : dimensions) json.push_back(json_of(program.dimensions[id]));
  return json;
}

Json json_of(const ir::Program& program, const Declared& declared, const Excerpt& excerpt) {
  const Spec& spec = declared.spec;
  Json json = Json::object({{"name", declared.name}});
  if (!spec.has_members) json["type"] = name_of(spec.type);
  if (spec.is_field) json["dimensions"] = json_of(program, spec.dimensions);
  if (spec.record) json["class"] = excerpt.name_of(*spec.record);
  if (spec.has_members) json["members"] = Json::array();
  for (const Declared& member : declared.members) json["members"].push_back(json_of(program, member, excerpt));
  return json;
}

ir::Script script_of(const Lowered& lowered, const Callable& entry, const Excerpt& excerpt) {
  const ir::Program& program = lowered.program;
  ir::Script script{
      excerpt.text,
      Json::object({{"entry", excerpt.name_of(*entry.def)}, {"parameters", Json::array()}, {"tables", Json::array()}})};
  for (const Declared& parameter : lowered.parameters)
    script.signature["parameters"].push_back(json_of(program, parameter, excerpt));
  for (const Discoveries::Table& table : lowered.discoveries.tables) {
    script.signature["tables"].push_back(
        Json::object({{"name", table.name},
                      {"dimensions", json_of(program, table.dimensions)},
                      {"neighbours", table.neighbours ? json_of(program.dimensions[*table.neighbours]) : Json()}}));
    if (table.neighbours)
      script.neighbours[std::ranges::find(program.fields, table.name, &ir::Field::name) - program.fields.begin()] =
          *table.neighbours;
  }
  script.signature["embedded_only"] = lowered.embedded_only;
  return script;
}

}  // namespace

bool has_definitions(const std::shared_ptr<const Source>& source) {
  if (!may_hold_any(*source)) return false;
  Module module(source, {});
  return !definitions_in(module).empty();
}

std::vector<std::string> find_entries(const std::shared_ptr<const Source>& source) {
  if (!may_hold_any(*source)) return {};
  Module module(source, {});
  return names_of_outermost(definitions_in(module));
}

Parsed read_entry(const std::shared_ptr<const Source>& source, const ParseOptions& options) try {
  Module module(source, options.definitions, options.roots);
  const Callable entry = choose_entry(definitions_in(module), options.stencil, {source}).callable;
  Lowered lowered = Lowering(module, {}).run(entry);
  if (!lowered.discoveries.tables.empty() || lowered.discoveries.result)
    lowered = Lowering(module, lowered.discoveries).run(entry);
  const bool uses_definitions =
      std::ranges::any_of(options.definitions, [&](const auto& each) { return module.used(each.first); });
  const Excerpt excerpt = uses_definitions || !stands_alone(module, lowered.callables)
                              ? write_excerpt(module, lowered.callables)
                              : Excerpt{module.lines().front().source->text};
  lowered.program.script = std::make_shared<const ir::Script>(script_of(lowered, entry, excerpt));
  Parsed parsed{std::move(lowered.program)};
  warn_of_unknown_definitions(options, module, {source}, parsed);
  return parsed;
} catch (const InputError& error) {
  // An expression that has no name of its own could not be evaluated.
  Diagnostic cause = error.diagnostic();
  if (!cause.help.empty()) throw;
  cause.help = "make it a constant of the module, and give that with `-D NAME=VALUE`";
  throw InputError(std::move(cause));
}

}  // namespace plumbline::front::next
