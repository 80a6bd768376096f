// Follows imports to the user's other files. Each is read as text, and only when a name leads there.
#include <algorithm>

#include "front/parse.h"
#include "front/python/errors.h"
#include "front/python/library.h"
#include "front/python/module.h"
#include "front/python/source.h"

namespace plumbline::front {
namespace {

namespace fs = std::filesystem;

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

fs::path whole_path(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

/// The folder above a file's outermost package, and the file's name as a module.
std::pair<fs::path, std::string> place_in_package(const fs::path& file) {
  std::string name = file.stem() == "__init__" ? "" : file.stem();
  fs::path folder = file.parent_path();
  for (; folder.has_filename() && is_file(folder / "__init__.py"); folder = folder.parent_path()) {
    name.insert(0, folder.filename().string() + (name.empty() ? "" : "."));
  }
  return {folder, name};
}

/// The module `parts`, which may be a folder without an `__init__.py`.
std::optional<fs::path> module_below(const fs::path& root, std::string parts) {
  std::ranges::replace(parts, '.', '/');
  const fs::path folder = parts.empty() ? root : root / parts;
  if (is_file(folder / "__init__.py")) return folder / "__init__.py";
  if (!parts.empty() && is_file(root / (parts + ".py"))) return root / (parts + ".py");
  std::error_code ignored;
  return fs::is_directory(folder, ignored) ? std::optional(folder) : std::nullopt;
}

/// The module `path`, if it starts with the name of a folder around `folder`. A package needs no `__init__.py`, so the
/// lack of one does not show where it ends.
std::optional<fs::path> module_around(fs::path folder, const std::string& path) {
  for (; folder.has_filename(); folder = folder.parent_path()) {
    if (folder.filename() != path.substr(0, path.find('.'))) continue;
    if (auto found = module_below(folder.parent_path(), path)) return found;
  }
  return std::nullopt;
}

/// Erases an entry when it goes.
template <class Set>
struct Visit {
  Set& set;
  typename Set::iterator entry;
  ~Visit() { set.erase(entry); }
};

}  // namespace

Module::Module(const std::shared_ptr<const Source>& source, std::map<std::string, std::string> definitions,
               std::vector<fs::path> roots)
    : roots_(std::move(roots)), folder_(whole_path(source->path).parent_path()), definitions_(std::move(definitions)) {
  add_file(normalised(source));
  roots_.push_back(place_in_package(whole_path(source->path)).first);
}

File& Module::add_file(const std::shared_ptr<const Source>& source) {
  const fs::path path = whole_path(source->path);
  File& file = files_.emplace_back(File{outline_of(source), {}, place_in_package(path).second});
  file.bindings = find_bindings(file.lines);
  loaded_[path] = &file;
  changes_.add_file(file);
  return file;
}

const File& Module::file_of(const Line& line) const {
  const auto found =
      std::ranges::find_if(files_, [&](const File& file) { return file.lines.front().source == line.source; });
  return found == files_.end() ? files_.front() : *found;
}

bool Module::mentions(std::string_view word) const {
  return std::ranges::any_of(
      files_, [&](const File& file) { return file.lines.front().source->text.find(word) != std::string::npos; });
}

std::optional<fs::path> Module::find_module(const std::string& path) const {
  const std::size_t dot = std::min(path.find('.'), path.size());
  if (const auto anchor = anchors_.find(path.substr(0, dot)); anchor != anchors_.end()) {
    return module_below(anchor->second, path.substr(std::min(dot + 1, path.size())));
  }
  if (is_library(path)) return std::nullopt;
  // As in Python, a bare folder gives way to a real module under a later root.
  std::optional<fs::path> folder;
  for (const fs::path& root : roots_) {
    std::optional<fs::path> found = module_below(root, path);
    if (found && is_file(*found)) return found;
    if (!folder) folder = std::move(found);
  }
  return folder ? folder : module_around(folder_, path);
}

const File* Module::load_module(const std::string& path) {
  if (const auto known = modules_.find(path); known != modules_.end()) return known->second;
  const std::optional<fs::path> found = find_module(path);
  if (!found || !is_file(*found)) return modules_[path] = nullptr;
  const auto known = loaded_.find(whole_path(*found));
  const File& file = known != loaded_.end() ? *known->second : add_file(read_source(found->lexically_normal()));
  changes_.add_module(path, file);
  return modules_[path] = &file;
}

std::string Module::absolute_path(const std::string& path, const Line& importer) {
  const std::size_t dots = std::min(path.find_first_not_of('.'), path.size());
  if (dots == 0) return path;
  fs::path folder = whole_path(importer.source->path);
  for (std::size_t n = 0; n < dots; ++n) folder = folder.parent_path();
  std::string anchor = place_in_package(folder / "__init__.py").second;
  if (anchor.empty() || !find_module(anchor) || whole_path(*find_module(anchor)) != folder / "__init__.py") {
    anchor = folder.filename().string() + "/";
    std::ranges::replace(anchor, '.', '_');
    while (anchors_.try_emplace(anchor, folder).first->second != folder) anchor += '/';
  }
  return dots == path.size() ? anchor : anchor + "." + path.substr(dots);
}

/// `name` is how the user spells what `path` leads to.
Value Module::imported(const std::string& path, const Node& name) {
  const std::string spelled = dotted_name(name);
  if (auto value = defined(path)) return *value;
  if (auto value = ndsl_value(path)) return *value;
  const std::size_t dot = path.rfind('.');
  const File* file = dot == std::string::npos || is_library(path) ? nullptr : load_module(path.substr(0, dot));
  if (auto value = file ? member_of(*file, {Kind::Name, path.substr(dot + 1), name.pos}) : std::nullopt) {
    return *value;
  }
  if (!file || find_module(path)) return library_value(path, spelled);
  unreadable(name.pos, "unknown-constant",
             fmt::format("{} does not define `{}`", file->lines.front().source->path, path.substr(dot + 1)),
             fmt::format("check that `-I` leads to the right version, or give `-D {}=VALUE`", spelled));
}

/// What `file` binds to `name` once all of it has run. Nothing if it does not, or if that is being worked out.
std::optional<Value> Module::member_of(const File& file, const Node& name) {
  const auto [entry, fresh] = resolving_.emplace(&file, name.text);
  if (!fresh) return std::nullopt;
  const Visit<decltype(resolving_)> visit{resolving_, entry};
  const Descent descent(depth_, name.pos);
  const Line& whole = file.lines.front();
  const auto binds = [&](const Binding* binding) {
    return binding->line->word(binding->token) != "*" || exports(*binding, name.text).has_value();
  };
  if (std::ranges::none_of(candidates(whole, name.text), binds) && !file.bindings.shared.contains(name.text))
    return std::nullopt;
  const Line end{whole.source, {}, {}, &whole, nullptr, whole.last + 1, whole.last + 1};
  return lookup(name, {&end});
}

/// Whether an `import *` binds `name`; nothing if its module cannot be read.
std::optional<bool> Module::exports(const Binding& star, const std::string& name) {
  const std::string path = absolute_path(star.detail, *star.line);
  if (ndsl_value(path + "." + name)) return true;
  if (const std::optional<bool> known = library_exports(path, name)) return known;
  const File* file = load_module(path);
  if (!file) return is_library(path) && path.starts_with("ndsl.") ? std::optional(false) : std::nullopt;
  const auto [entry, fresh] = resolving_.emplace(file, "*" + name);
  if (!fresh) return false;
  const Visit<decltype(resolving_)> visit{resolving_, entry};
  const Descent descent(depth_, star.pos());

  const Line& whole = file->lines.front();
  if (const auto lists = file->bindings.by_scope.find({&whole, "__all__"}); lists != file->bindings.by_scope.end()) {
    if (candidates(whole, name).empty() && !find_module(path + "." + name)) return false;
    if (lists->second.size() > 1) return std::nullopt;
    try {
      return truth_of(apply("in", {name}, assigned_value(lists->second.front()), star.pos()), star.pos());
    } catch (const InputError&) {
      return std::nullopt;
    }
  }
  if (name.starts_with('_')) return false;
  const std::vector<const Binding*> all = candidates(whole, name);
  const auto is_sure = [&](const Binding* binding) {
    return binding->line->word(binding->token) != "*" || exports(*binding, name).has_value();
  };
  return all.empty() ? std::optional(false) : std::ranges::any_of(all, is_sure) ? std::optional(true) : std::nullopt;
}

}  // namespace plumbline::front
