#include "front/python/changes.h"

#include <algorithm>
#include <utility>

#include "front/python/function.h"

namespace plumbline::front {
namespace {

/// Past this many steps a path loses its detail, so that one which holds itself comes to an end.
constexpr std::size_t kLongestPath = 6;
/// A look through so many tokens costs one step.
constexpr std::size_t kTokensInAStep = 256;

Member attribute(std::string_view name, bool of_module = false) {
  return {Member::Kind::Attribute, std::string(name), of_module};
}

/// The name with the call or the subscript that follows it.
Phrase with_brackets(const Phrase& name) { return {name.line, name.begin, bracketed(*name.line, name.end).end}; }

/// Whether a name that stands alone is looked up, as opposed to being a keyword argument's, a parameter's or a `def`'s.
bool is_looked_up(const Phrase& name) {
  const Line& line = *name.line;
  const int depth = line.tokens[name.begin].brackets;
  if (name.before() == "." || is_among(line.word(0), "import from global nonlocal")) return false;
  if (is_among(name.before(), "def class") || (depth > 0 && name.after() == "=")) return false;
  return !line.is("def") || depth != 1 || !is_among(name.before(), "( , * **");
}

std::vector<Phrase> f_strings_with_calls(const File& file) {
  std::vector<Phrase> found;
  for (const Line& line : file.lines) {
    for (std::size_t at = 0; at < line.tokens.size(); ++at) {
      if (line.tokens[at].kind != Token::Kind::String) continue;
      const std::string_view text = line.word(at);
      if (text.find_first_of("fF'\"") < text.find_first_of("'\"") && text.find('(') != std::string_view::npos) {
        found.push_back({&line, at, at + 1});
      }
    }
  }
  return found;
}

}  // namespace

ChangeFinder::Path ChangeFinder::within(const Path& path) { return {{Member::Kind::Within, path.back().key}}; }

ChangeFinder::Path ChangeFinder::inside(Member step, Path path) {
  if (path.empty() || path.front().kind == Member::Kind::Within) return path;
  path.insert(path.begin(), std::move(step));
  return path.size() > kLongestPath ? within(path) : path;
}

/// Empty if the holder is the object, whose members are not followed: any that can change has a search of its own.
ChangeFinder::Path ChangeFinder::member_of(Path path) {
  if (!path.empty() && path.front().kind != Member::Kind::Within) path.erase(path.begin());
  return path;
}

/// For a new container with the same members.
ChangeFinder::Path ChangeFinder::copy_of(Path path) { return inside({}, member_of(std::move(path))); }

/// For something new that holds the same members, in an unknown way.
ChangeFinder::Path ChangeFinder::mixed(const Path& path) { return member_of(path).empty() ? Path{} : within(path); }

/// For the holder's `__dict__`.
ChangeFinder::Path ChangeFinder::as_items(Path path) {
  if (path.front().kind == Member::Kind::Attribute) path.front().kind = Member::Kind::Item;
  return path;
}

void ChangeFinder::add_file(const File& file) {
  files_[file.lines.front().source.get()] = &file;
  files_in_order_.push_back(&file);
  f_strings_[&file] = f_strings_with_calls(file);
  add_module(file.name, file);
  if (files_.size() == 1) add_module("__main__", file);
  for (const std::string_view word : {"modules", "import_module", "__import__"}) {
    for (const Phrase& name : mentions(file, word)) {
      if (!is_among(name.after(), "[ (")) continue;
      const Phrase key = bracketed(*name.line, name.end).inside();
      const std::optional<std::string> path = key.first() == "__name__" ? file.name : key.string();
      if (path) lookups_.emplace(*path, with_brackets(name).with_owners());
    }
  }
}

std::optional<Change> ChangeFinder::in_object(const Phrase& made, const Member& member, Suspicion suspicion) {
  return search(suspicion, [&] { follow(made, {member}); });
}

std::optional<Change> ChangeFinder::in_methods(const Line& definition, const std::string& name, Suspicion suspicion) {
  return search(suspicion, [&] { follow_methods(definition, {attribute(name)}, false); });
}

std::optional<Change> ChangeFinder::in_class(const Line& definition, const std::string& name, Suspicion suspicion) {
  return search(suspicion, [&] { follow_class(definition, {attribute(name)}); });
}

std::optional<Change> ChangeFinder::in_module(const File& file, const std::string& name, Suspicion suspicion) {
  return search(suspicion, [&] { follow_module(file, {attribute(name, true)}); });
}

std::optional<Change> ChangeFinder::search(Suspicion suspicion, const std::function<void()>& start) {
  suspicion_ = suspicion;
  waiting_.clear(), seen_.clear(), waiting_names_.clear(), seen_names_.clear(), found_.reset();
  start();
  while (!found_ && !(waiting_.empty() && waiting_names_.empty())) {
    if (waiting_.empty()) {
      const auto [scope, name, path] = std::move(waiting_names_.front());
      waiting_names_.pop_front();
      follow_variable(*scope, name, path);
      continue;
    }
    const Holder holder = std::move(waiting_.front());
    waiting_.pop_front();
    charge_(1 + static_cast<std::int64_t>(holder.phrase.line->tokens.size() / kTokensInAStep), holder.phrase.pos());
    examine(holder);
  }
  return found_;
}

void ChangeFinder::follow(Phrase phrase, Path path) {
  if (path.empty()) return;
  Holder holder{phrase, std::move(path)};
  if (seen_.insert(holder).second) waiting_.push_back(std::move(holder));
}

/// For whatever `name` means in `scope`.
void ChangeFinder::follow_name(const Line& scope, std::string_view name, const Path& path) {
  const Line* owner = &owner_of(scope, name);
  if (!path.empty() && seen_names_.emplace(owner, name, path).second) waiting_names_.emplace_back(owner, name, path);
}

void ChangeFinder::follow_variable(const Line& owner, std::string_view name, const Path& path) {
  const File& file = file_of(owner);
  const std::vector<Phrase>& all = mentions(file, name);
  charge_(1 + std::ssize(all) + std::ssize(f_strings_[&file]), {owner.source});
  for (const Phrase& text : f_strings_[&file]) examine_text({text, path}, name);
  for (const Phrase& mention : all) {
    if (is_looked_up(mention) && &owner_of(mention.line->scope(), name) == &owner) follow(mention, path);
  }
  if (owner.is("class")) {
    follow_attribute(name, path);
    follow_class(owner, inside(attribute(name), path));
  } else if (!owner.parent && !is_remote(path)) {
    Path longer = path;
    longer.insert(longer.begin(), attribute(name, true));
    follow_module(file, longer);
  }
}

/// Whose attribute it is cannot be told, so it may be anything's.
void ChangeFinder::follow_attribute(std::string_view name, const Path& path) {
  if (!seen_names_.emplace(nullptr, name, path).second) return;
  for (const File* file : files_in_order_) {
    for (const Phrase& mention : mentions(*file, name)) {
      if (mention.before() == "." && !is_among(mention.line->word(0), "import from"))
        follow(mention.with_owners(), path);
    }
  }
}

void ChangeFinder::follow_class(const Line& definition, const Path& path) {
  for (const Line* decorator : definition.decorators()) {
    const std::string_view name = decorator->word(decorator->find("(") - 1);
    if (!is_among(name, "dataclass enum unique final total_ordering")) note_handing({{decorator, 0, 1}, path});
  }
  follow_name(definition.scope(), definition.word(1), path);
  follow_methods(definition, path, true);
  const File& file = file_of(definition);
  std::vector<Phrase> classes;  // Of some object or other.
  for (const Phrase& name : mentions(file, "__class__")) classes.push_back(name.with_owners());
  for (const Phrase& name : mentions(file, "type")) {
    if (name.after() == "(") classes.push_back(with_brackets(name));
  }
  for (const Phrase& phrase : classes) {
    if (phrase.after() == "." || phrase.line->word(phrase.begin - 2) == "setattr") follow(phrase, path);
  }
}

/// A store into a subclass leaves its base alone, but both hold the same members.
void ChangeFinder::follow_subclass(const Line& definition, const Path& path) {
  if (!member_of(path).empty()) follow_class(definition, path);
}

/// The first parameter of each method that is given the class, or else of each that is given an instance.
void ChangeFinder::follow_methods(const Line& definition, const Path& path, bool of_class) {
  const File& file = file_of(definition);
  for (const Phrase& keyword : mentions(file, "def")) {
    const Line& def = *keyword.line;
    if (&def.scope() != &definition || decorated_with(def, "staticmethod") || decorated_with(def, "function")) continue;
    const bool takes_class = def.word(3) == "cls" || decorated_with(def, "classmethod");
    if (takes_class == of_class && bindings_of(def, def.word(3))) follow_name(def, def.word(3), path);
  }
  if (of_class) return;
  for (const Phrase& name : mentions(file, "super")) {
    if (name.after() == "(" && definition.contains(*name.line)) follow(with_brackets(name), path);
  }
}

void ChangeFinder::follow_module(const File& file, const Path& path) {
  if (!seen_names_.emplace(&file.lines.front(), "", path).second) return;
  follow_namespace(file, path);
  for (const std::string& module : paths_[&file]) {
    follow_imports(module, path);
    for (auto [next, end] = lookups_.equal_range(module); next != end; ++next) follow(next->second, path);
  }
}

void ChangeFinder::follow_imports(const std::string& module, const Path& path) {
  const auto each_import = [&](const std::string& imported,
                               const std::function<void(const Line&, std::string_view)>& visit) {
    for (auto [next, end] = imports_.equal_range(imported); next != end; ++next) {
      visit(next->second->line->scope(), next->second->line->word(next->second->token));
    }
  };
  const Path held = member_of(path);
  const std::string& name = *path.front().key;
  each_import(module + "." + name, [&](const Line& scope, std::string_view as) { follow_name(scope, as, held); });
  each_import(module, [&](const Line& scope, std::string_view as) {
    if (as == "*") follow_name(scope, *names_.insert(name).first, held);
  });
  // A module is also an attribute of its package.
  Path longer = path;
  for (std::string outer = module;;) {
    each_import(outer, [&](const Line& scope, std::string_view as) {
      if (as != "*") follow_name(scope, as, longer);
    });
    const std::size_t dot = outer.rfind('.');
    if (dot == std::string::npos) return;
    longer.insert(longer.begin(), attribute(outer.substr(dot + 1)));
    outer.resize(dot);
  }
}

/// What a file does with its own names, other than by spelling them.
void ChangeFinder::follow_namespace(const File& file, const Path& path) {
  for (const std::string_view word : {"globals", "locals", "vars", "exec", "eval"}) {
    for (const Phrase& name : mentions(file, word)) {
      if (name.after() != "(" || !is_looked_up(name)) continue;
      const Phrase call = with_brackets(name);
      if (word == "exec") {
        note_store({call, {path.back()}}, std::nullopt);
      } else if (word == "eval") {
        if (path.size() > 1) note_handing({call, path});
      } else if (call.size() == 3 && (word == "globals" || !name.line->scope().parent)) {
        follow(call, as_items(path));
      }
    }
  }
}

/// Whether the holder is a module that only imports the one in question. Few mean to change that through it.
bool ChangeFinder::is_remote(const Path& path) { return std::ranges::count(path, true, &Member::of_module) > 1; }

const std::vector<Phrase>& ChangeFinder::mentions(const File& file, std::string_view word) {
  const auto [known, fresh] = mentions_.try_emplace({&file, word});
  if (!fresh) return known->second;
  const std::shared_ptr<const Source>& source = file.lines.front().source;
  charge_(static_cast<std::int64_t>(source->text.size() / (8 * kTokensInAStep)), {source});
  if (source->text.find(word) == std::string::npos) return known->second;
  for (const Line& line : file.lines) {
    for (std::size_t at = 0; at < line.tokens.size(); ++at) {
      if (line.word(at) == word) known->second.push_back({&line, at, at + 1});
    }
  }
  return known->second;
}

const std::vector<Binding>* ChangeFinder::bindings_of(const Line& scope, std::string_view name) const {
  const auto& by_scope = file_of(scope).bindings.by_scope;
  const auto found = by_scope.find({&scope, name});
  return found == by_scope.end() ? nullptr : &found->second;
}

/// The scope whose variable `name` is, seen from `scope`. A function does not see those of a class around it.
const Line& ChangeFinder::owner_of(const Line& scope, std::string_view name) const {
  const Line* owner = &scope;
  while (owner->parent && (!bindings_of(*owner, name) || (owner != &scope && owner->is("class"))))
    owner = &owner->scope();
  return *owner;
}

}  // namespace plumbline::front
