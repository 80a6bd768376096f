// Whether anything may change a member of an object: a list, a dictionary, an instance, a class or a module. The object
// is followed from where it is made, through every name, container and import that may come to hold it. A use that is
// not known to be harmless counts as a change. The order in which code runs plays no part.
#pragma once

#include <functional>
#include <set>

#include "front/python/file.h"
#include "front/python/phrase.h"

namespace plumbline::front {

/// One step from a holder to what it holds.
struct Member {
  enum class Kind : std::uint8_t {
    Item,
    Attribute,
    Within,  ///< Any number of steps, of which the last has `key`.
  };
  Kind kind = Kind::Item;
  std::optional<std::string> key;  ///< Empty for any, and for one that is no string.
  bool of_module = false;
  auto operator<=>(const Member&) const = default;  // NOLINT(modernize-use-nullptr): it misreads `<=>`
};

/// What counts as a change.
enum class Suspicion : std::uint8_t {
  Handing,  ///< Even handing the object to code that is not followed.
  Storing,  ///< A store that may be to the member.
  Naming,   ///< Only a store that spells its name.
};

struct Change {
  SourcePos pos;
  std::string_view how;  ///< As in "is changed".
};

class ChangeFinder {
 public:
  /// `charge` is told of the work done, and may throw.
  explicit ChangeFinder(std::function<void(std::int64_t steps, const SourcePos&)> charge)
      : charge_(std::move(charge)) {}

  // changes.cpp: names, classes and modules.

  void add_file(const File& file);
  /// `file` is what an import of `path` gives.
  void add_module(const std::string& path, const File& file) { paths_[&file].insert(path); }
  /// `binding` imports the absolute `path`.
  void add_import(std::string path, const Binding& binding) { imports_.emplace(std::move(path), &binding); }
  /// `call` makes an instance that keeps its arguments as attributes. `classes` are its own and that one's bases.
  void add_record(const Phrase& call, std::vector<const Line*> classes) { records_[call] = std::move(classes); }

  /// For the object that the expression `made` gives.
  [[nodiscard]] std::optional<Change> in_object(const Phrase& made, const Member& member, Suspicion suspicion);
  /// For an instance, by the methods of one of its classes.
  [[nodiscard]] std::optional<Change> in_methods(const Line& definition, const std::string& name, Suspicion suspicion);
  [[nodiscard]] std::optional<Change> in_class(const Line& definition, const std::string& name, Suspicion suspicion);
  [[nodiscard]] std::optional<Change> in_module(const File& file, const std::string& name, Suspicion suspicion);

 private:
  /// From a holder to the member in question. With one step, the holder is the object itself.
  using Path = std::vector<Member>;

  /// An expression whose value may hold the object.
  struct Holder {
    Phrase phrase;
    Path path;
    auto operator<=>(const Holder&) const = default;  // NOLINT(modernize-use-nullptr): it misreads `<=>`
  };

  [[nodiscard]] static Path within(const Path& path);
  [[nodiscard]] static Path inside(Member step, Path path);
  [[nodiscard]] static Path member_of(Path path);
  [[nodiscard]] static Path copy_of(Path path);
  [[nodiscard]] static Path mixed(const Path& path);
  [[nodiscard]] static Path as_items(Path path);
  [[nodiscard]] static bool is_remote(const Path& path);

  std::optional<Change> search(Suspicion suspicion, const std::function<void()>& start);
  void follow(Phrase phrase, Path path);
  void follow_name(const Line& scope, std::string_view name, const Path& path);
  void follow_variable(const Line& owner, std::string_view name, const Path& path);
  void follow_attribute(std::string_view name, const Path& path);
  void follow_class(const Line& definition, const Path& path);
  void follow_subclass(const Line& definition, const Path& path);
  void follow_methods(const Line& definition, const Path& path, bool of_class);
  void follow_module(const File& file, const Path& path);
  void follow_imports(const std::string& module, const Path& path);
  void follow_namespace(const File& file, const Path& path);
  const std::vector<Phrase>& mentions(const File& file, std::string_view word);
  [[nodiscard]] const File& file_of(const Line& line) const { return *files_.at(line.source.get()); }
  [[nodiscard]] const std::vector<Binding>* bindings_of(const Line& scope, std::string_view name) const;
  [[nodiscard]] const Line& owner_of(const Line& scope, std::string_view name) const;

  // changes_uses.cpp: what an expression or a statement does with a holder.
  void examine(const Holder& holder);
  void examine_attribute(const Holder& holder);
  void examine_method(const Holder& holder, const Phrase& method);
  void select(const Holder& holder, const std::optional<std::string>& key, const Phrase& selected);
  void examine_operand(Holder holder);
  void examine_display(const Holder& holder, const Phrase& display);
  void examine_statement(const Holder& holder);
  void assign(const Holder& holder, Phrase target);
  void examine_text(const Holder& text, std::string_view name);
  void note_store(const Holder& holder, const std::optional<std::string>& key);
  void note_handing(const Holder& holder);

  // changes_calls.cpp: what a call does with one.
  void examine_argument(const Holder& holder, const Phrase& brackets);
  bool examine_reflection(const Holder& holder, const Phrase& call, const Phrase& brackets);
  void examine_library_call(const Holder& holder, const Phrase& call, const Phrase& callee);
  void examine_own_call(const Holder& holder, const std::vector<Binding>& bound, const Phrase& brackets);

  std::function<void(std::int64_t, const SourcePos&)> charge_;
  std::map<const Source*, const File*> files_;
  std::vector<const File*> files_in_order_;
  std::map<const File*, std::set<std::string>> paths_;
  std::multimap<std::string, const Binding*> imports_;
  std::multimap<std::string, Phrase> lookups_;            ///< As in `sys.modules["name"]`, by that name.
  std::map<const File*, std::vector<Phrase>> f_strings_;  ///< Those that hold a call.
  std::map<Phrase, std::vector<const Line*>> records_;
  std::map<std::pair<const File*, std::string_view>, std::vector<Phrase>> mentions_;
  std::set<std::string> names_;  ///< Keeps alive those that no token spells.

  // Of the search at hand.
  Suspicion suspicion_ = Suspicion::Handing;
  std::deque<Holder> waiting_;
  std::set<Holder> seen_;
  std::deque<std::tuple<const Line*, std::string_view, Path>> waiting_names_;  ///< With their scopes.
  std::set<std::tuple<const Line*, std::string_view, Path>> seen_names_;
  std::optional<Change> found_;
};

}  // namespace plumbline::front
