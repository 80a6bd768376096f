#include "front/fortran/library.h"

#include <fmt/format.h>

#include "front/parse.h"

namespace plumbline::front::fortran {
namespace {

constexpr int kMostUsesDeep = 100;

Node module_of_integers(std::string name, const std::map<std::string, int>& values) {
  const Node none{"none"};
  Node declaration{"declare"};
  for (const auto& [constant, value] : values) {
    declaration.children.push_back({"entity",
                                    constant,
                                    {{"type", "integer", {none, none}},
                                     {"attribute", "parameter"},
                                     {"initial", "", {{"integer", std::to_string(value)}}}}});
  }
  return {"module", std::move(name), {declaration}};
}

const std::vector<Node>& intrinsic_modules() {
  const auto function = [](const char* name) { return Node{"entity", name, {{"attribute", "intrinsic"}}}; };
  static const std::vector<Node> modules{
      module_of_integers("iso_fortran_env", {{"real32", 4},
                                             {"real64", 8},
                                             {"real128", 16},
                                             {"int8", 1},
                                             {"int16", 2},
                                             {"int32", 4},
                                             {"int64", 8},
                                             {"error_unit", 0},
                                             {"input_unit", 5},
                                             {"output_unit", 6}}),
      module_of_integers("iso_c_binding", {{"c_float", 4},
                                           {"c_double", 8},
                                           {"c_bool", 1},
                                           {"c_char", 1},
                                           {"c_short", 2},
                                           {"c_int", 4},
                                           {"c_long", 8},
                                           {"c_size_t", 8},
                                           {"c_int32_t", 4},
                                           {"c_int64_t", 8}}),
      {"module", "ieee_arithmetic", {{"declare", "", {function("ieee_is_nan"), function("ieee_is_finite")}}}}};
  return modules;
}

}  // namespace

Library::Library(const std::shared_ptr<const Source>& source, Build build) : build_(std::move(build)) {
  load(source);
  for (const Node& module : intrinsic_modules())
    units_.try_emplace({Unit::Module, module.text}, &scopes_.emplace_back(module, nullptr, nullptr));
}

void Library::load(const std::shared_ptr<const Source>& source) {
  const File& file = *files_.emplace_back(read_syntax(source, build_));
  for (const Node& unit : file.units) {
    if (!unit.is("module") && !unit.is_procedure()) continue;
    Scope*& known = units_[{unit.is("module") ? Unit::Module : Unit::Procedure, unit.text}];
    if (!known) known = &scopes_.emplace_back(unit, nullptr, &file);
  }
}

std::vector<Scope*> Library::routines() {
  std::vector<Scope*> found;
  for (Scope& unit : scopes_) {
    if (unit.file != &main_file()) continue;
    if (!unit.is_module()) found.push_back(&unit);
    for (Scope& member : unit.inner) {
      if (unit.is_module() && member.node.is_procedure() && !member.is_interface_body) found.push_back(&member);
    }
  }
  return found;
}

std::vector<Scope*> Library::external_procedures() {
  std::vector<Scope*> found;
  for (Scope& unit : scopes_) {
    if (!unit.is_module()) found.push_back(&unit);
  }
  return found;
}

Scope* Library::find_unit(Unit unit, const std::string& name) {
  const auto [found, is_new] = units_.try_emplace({unit, name});
  if (!is_new) return found->second;
  std::vector<std::filesystem::path> folders{std::filesystem::path(main_file().source->path).parent_path()};
  folders.insert(folders.end(), build_.folders.begin(), build_.folders.end());
  std::exception_ptr failure;
  for (const std::filesystem::path& folder : folders) {
    for (const std::filesystem::path& path : files_defining(folder, unit, name)) {
      try {
        load(read_source(path));
      } catch (const InputError&) {
        if (!failure) failure = std::current_exception();
      }
      if (found->second) return found->second;
    }
  }
  if (!failure) return nullptr;
  units_.erase(found);
  std::rethrow_exception(failure);
}

Scope& Library::external(const std::string& name, const SourcePos& call) {
  if (Scope* found = find_unit(Unit::Procedure, name)) return *found;
  throw InputError({call,
                    fmt::format("`{}` is no intrinsic that Plumbline reads, and no procedure that it can find", name),
                    advice_on_unit(main_file().source->path, Unit::Procedure, name), "missing-procedure"});
}

InputError Library::missing_module(const Node& use) const {
  return InputError({use.pos, fmt::format("the module `{}` is not found", use.text),
                     advice_on_unit(main_file().source->path, Unit::Module, use.text), "missing-module"});
}

Library::Found Library::look_through(const Node& use, const std::string& name, int depth) {
  if (depth > kMostUsesDeep) reject(use.pos, fmt::format("the module `{}` uses itself", use.text));
  Scope* module = find_unit(Unit::Module, use.text);
  if (!module) return {nullptr, &use};
  if (const auto known = exported_.find({module, name}); known != exported_.end()) return known->second;
  return exported_[{module, name}] = module->exports(name) ? look_in(*module, name, depth + 1) : Found{};
}

Library::Found Library::look_in(Scope& scope, const std::string& name, int depth) {
  if (Symbol* own = scope.find(name)) return {own};
  for (const Node* use : scope.uses) {
    const auto listed = std::ranges::find(use->children, name, &Node::text);
    if (listed == use->children.end()) continue;
    const Found found = look_through(*use, (*listed)[0].text, depth);
    if (found.symbol) return {found.symbol};
    if (found.missing) throw missing_module(*found.missing);
    if (!find_unit(Unit::Module, use->text)->file) refuse(use->pos, fmt::format("`{}` of `{}`", name, use->text));
    reject(use->pos, fmt::format("the module `{}` has no `{}`", use->text, (*listed)[0].text),
           "give the build's macros with `-D`");
  }
  const Node* missing = nullptr;
  for (const Node* use : scope.uses) {
    const auto is_renamed = [&](const Node& rename) { return rename[0].text == name; };
    if (!use->is("use") || std::ranges::any_of(use->children, is_renamed)) continue;
    const Found found = look_through(*use, name, depth);
    if (found.symbol) return {found.symbol};
    if (!missing) missing = found.missing;
  }
  return {nullptr, missing};
}

Library::Found Library::look_up(Scope& scope, const std::string& name) {
  const Found own = look_in(scope, name, 0);
  if (own.symbol || !scope.host) return own;
  const Found outer = look_up(*scope.host, name);
  return {outer.symbol, own.missing ? own.missing : outer.missing};
}

Symbol* Library::resolve(Scope& scope, const std::string& name, const SourcePos& pos) {
  const Found found = look_up(scope, name);
  if (!found.missing) return found.symbol;
  Diagnostic error = missing_module(*found.missing).diagnostic();
  error.notes.push_back({pos, fmt::format("`{}` may come from it", name)});
  throw InputError(std::move(error));
}

const Symbol* Library::parent_of(const Symbol& type) {
  constexpr std::string_view kExtends = "extends(";
  const auto found = type.attributes.lower_bound(kExtends);
  if (found == type.attributes.end() || !found->starts_with(kExtends)) return nullptr;
  const Symbol* parent =
      resolve(*type.owner, found->substr(kExtends.size(), found->size() - kExtends.size() - 1), type.pos);
  const bool is_later = parent && parent->owner == type.owner && parent->pos.line >= type.pos.line;
  if (!parent || !parent->components || is_later) reject(type.pos, "this extends a type that is not defined before it");
  return parent;
}

std::vector<const Symbol*> Library::components_of(const Symbol& type) {
  const Symbol* parent = parent_of(type);
  std::vector<const Symbol*> components = parent ? components_of(*parent) : std::vector<const Symbol*>();
  components.insert(components.end(), type.components->ordered.begin(), type.components->ordered.end());
  return components;
}

}  // namespace plumbline::front::fortran
