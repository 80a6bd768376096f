// A Python file, those that it imports, and the values of their names. A name is worked out only when a stencil needs
// it, and only where the text settles it: nothing is run and nothing is guessed.
#pragma once

#include <filesystem>
#include <functional>
#include <set>

#include "ir/parse/bindings.h"
#include "ir/parse/function.h"
#include "ir/parse/value.h"

namespace plumbline::ir::front {

/// Where an expression is evaluated.
struct Environment {
  Place place;
  /// Asked about each name before the file is: a stencil's own names, its externals, the words of the language.
  std::function<std::optional<Value>(const Node& name)> inner;
  /// What a string in an annotation stands for.
  std::function<std::optional<Value>(const std::string& key)> dtypes;
};

class Module {
 public:
  /// `definitions` take the place of the file's own values. Throws `InputError`, as does all that follows.
  Module(const std::shared_ptr<const Source>& source, std::map<std::string, std::string> definitions,
         std::vector<std::filesystem::path> roots = {});
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  [[nodiscard]] const std::deque<Line>& lines() const { return files_.front().lines; }
  /// Whether any file that was read holds `word`.
  [[nodiscard]] bool mentions(std::string_view word) const;
  const Function& function(const Line& def);

  // module.cpp: names.

  /// The value that `-D` gives a name, which may be dotted.
  std::optional<Value> defined(const std::string& name);
  /// Those that the stencil has needed so far.
  [[nodiscard]] bool used(const std::string& name) const { return defined_.contains(name); }
  /// Whether `-D` gives a value to `name` or to one of its attributes.
  [[nodiscard]] bool defines(const std::string& name) const;
  /// Nothing if the name is bound nowhere.
  std::optional<Value> lookup(const Node& name, Place place);

  /// The decorator of `def` that is the language's `name`, as the call or the name that it is written as.
  std::optional<Node> decorator(const Line& def, std::string_view name);
  /// Whether `node` is the language's `name`, under whatever name or module the file has it.
  bool names(const Node& node, Place place, std::string_view name);

  // patches.cpp: what one module does to another's names.

  /// Throws if any module that the stencil's file imports, however indirectly, changes a name that has been used.
  void require_unpatched();

  // ndsl.cpp: what NDSL settles as it is imported.

  /// `-D NDSL_LITERAL_PRECISION`, which stands for the environment variable of that name.
  std::optional<Value> ndsl_precision();

  // evaluate.cpp: expressions.

  Value evaluate(const Node& node, const Environment& environment);
  std::optional<Value> entry(const Dictionary& dictionary, const Value& key);

  // types.cpp: annotations.

  /// A `FieldType` or a `DType`. An enumeration is of the type `enumeration`.
  Value annotation(const Node& node, const Environment& environment, Type enumeration);

 private:
  enum class Runs { Never, Always, Perhaps };

  struct File {
    std::deque<Line> lines;
    Bindings bindings;
    std::string name;  ///< As it is imported.
  };

  // imports.cpp
  File& add_file(const std::shared_ptr<const Source>& source);
  const File& file_of(const Line& line) const;
  std::optional<std::filesystem::path> find_module(const std::string& path) const;
  const File* load_module(const std::string& path);
  std::string absolute_path(const std::string& path, const Line& importer);
  Value imported(const std::string& path, const Node& name);
  std::optional<Value> member_of(const File& file, const Node& name);
  std::optional<bool> exports(const Binding& star, const std::string& name);
  void load_imports_of(const File& file);

  std::optional<Value> ndsl_value(const std::string& path);
  std::optional<Value> ndsl_call(const Value& callee, const std::vector<Value>& arguments);

  void step(const SourcePos& pos);
  const Binding* binding_in(const Line& scope, const Node& name, const Line& from, bool late);
  std::vector<const Binding*> candidates(const Line& scope, const std::string& name);
  Runs runs(const Line& line, const Line& from);
  Runs clause_runs(const Line& clause);
  Runs condition_holds(const Line& clause);
  Value value_of(const Binding& binding, const Node& name);
  Value assigned_value(const Binding& binding);
  void require_unchanged(const Value& value, const Binding& binding, const Node& name) const;

  Value evaluate_name(const Node& node, const Environment& environment);
  Value evaluate_attribute(const Node& node, const Environment& environment);
  Value evaluate_subscript(const Node& node, const Environment& environment);
  Value evaluate_call(const Node& node, const Environment& environment);
  Value evaluate_operation(const Node& node, const Environment& environment);
  Value class_attribute(const Line& definition, const Node& node);
  bool derives_from(const Line& definition, std::string_view base);

  FieldType field_type(std::string_view generic, const Node& arguments, const Environment& environment);
  Type element_type(const Value& value, const SourcePos& pos, const Environment& environment);

  std::deque<File> files_;  ///< The stencil's own comes first.
  std::vector<std::filesystem::path> roots_;
  std::map<std::string, std::filesystem::path> anchors_;  ///< Names for the folders that relative imports start from.
  std::map<std::filesystem::path, const File*> loaded_;
  std::set<std::pair<const File*, std::string>> resolving_;
  std::map<std::string, std::string> definitions_;
  std::map<std::string, std::optional<Value>> defined_;  ///< Empty while it is being worked out.
  std::map<std::string, Node> borrowed_;  ///< The members of modules and classes that were used, and where.
  std::map<const Binding*, Value> values_;
  std::map<const Line*, Runs> conditions_;
  std::map<const Line*, Function> functions_;
  int depth_ = 0;
  std::int64_t steps_ = 0;
};

}  // namespace plumbline::ir::front
