// A Python file, those that it imports, and the values of their names. A name is worked out only when a stencil needs
// it, and only where the text settles it: nothing is run and nothing is guessed.
#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <span>

#include "front/python/changes.h"
#include "front/python/function.h"
#include "front/python/value.h"

namespace plumbline::front {

/// Where an expression is evaluated.
struct Environment {
  Place place;
  /// Asked about each name before the file is: a stencil's own names, its externals, the words of the language.
  std::function<std::optional<Value>(const Node& name)> inner;
  /// What a string in an annotation stands for.
  std::function<std::optional<Value>(const std::string& key)> dtypes;
};

/// Those of a `class`, but for `object`.
[[nodiscard]] std::vector<Node> bases_of(const Line& definition);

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

  // ndsl.cpp: what NDSL settles as it is imported.

  /// `-D NDSL_LITERAL_PRECISION`, which stands for the environment variable of that name.
  std::optional<Value> ndsl_precision();
  /// The entry of the `dtypes` that NDSL builds every stencil with.
  std::optional<Value> ndsl_dtype(const std::string& key);

  // evaluate.cpp: expressions.

  /// That which `node` names.
  Value attribute_of(const Value& owner, const Node& node);
  Value evaluate(const Node& node, const Environment& environment);
  std::optional<Value> entry(const Dictionary& dictionary, const Value& key);

  // types.cpp: annotations.

  /// A `FieldType` or a `DType`. An enumeration is of the type `enumeration`.
  Value annotation(const Node& node, const Environment& environment, Type enumeration);

 private:
  enum class Runs { Never, Always, Perhaps };

  struct RecordField {
    std::size_t position = 0;     ///< Among the constructor's parameters.
    std::size_t declared_by = 0;  ///< The place of a class in its lineage.
  };
  using Fields = std::map<std::string, RecordField>;

  // imports.cpp
  File& add_file(const std::shared_ptr<const Source>& source);
  const File& file_of(const Line& line) const;
  std::optional<std::filesystem::path> find_module(const std::string& path) const;
  const File* load_module(const std::string& path);
  std::string absolute_path(const std::string& path, const Line& importer);
  Value imported(const std::string& path, const Node& name);
  std::optional<Value> member_of(const File& file, const Node& name);
  std::optional<bool> exports(const Binding& star, const std::string& name);

  // unchanged.cpp
  void load_imports_of(const File& file);
  ChangeFinder& changes();
  [[nodiscard]] std::optional<Phrase> phrase_of(const SourcePos& made) const;
  void require_unchanged(const SourcePos& made, const Member& member, Suspicion suspicion);
  void require_unreplaced(const Binding& binding, const Value& value, const Node& name);
  static void refuse_if(const std::optional<Change>& change);

  std::optional<Value> ndsl_value(const std::string& path);
  std::optional<Value> ndsl_call(const Value& callee, const std::vector<Value>& arguments);

  // next/constants.cpp. Each gives nothing unless it makes a dimension, an offset or a type of gt4py.next.
  std::optional<Value> next_call(const Value& callee, const Node& call, const Environment& environment);
  std::optional<Value> next_subscript(const Value& owner, const Node& node, const Environment& environment);

  void step(const SourcePos& pos, std::int64_t steps = 1);
  const Binding* binding_in(const Line& scope, const Node& name, const Line& from, bool late);
  std::vector<const Binding*> candidates(const Line& scope, const std::string& name);
  Runs runs(const Line& line, const Line& from);
  Runs clause_runs(const Line& clause);
  Runs condition_holds(const Line& clause);
  Value value_of(const Binding& binding, const Node& name);
  Value assigned_value(const Binding& binding);

  Value evaluate_name(const Node& node, const Environment& environment);
  Value evaluate_attribute(const Node& node, const Environment& environment);
  Value evaluate_subscript(const Node& node, const Environment& environment);
  Value evaluate_call(const Node& node, const Environment& environment);
  Value evaluate_operation(const Node& node, const Environment& environment);
  Value evaluate_sequence(const Node& node, const Environment& environment);
  std::optional<Value> construct(const Value& callee, const Node& call, const Environment& environment);
  static Dictionary record_of(const Node& call, const std::vector<std::string>& fields, const Environment& environment);
  std::optional<Value> find_entry(const Dictionary& dictionary, const Value& key);

  // classes.cpp
  bool derives_from(const Line& definition, std::string_view base);
  [[nodiscard]] bool binds(const Line& definition, std::string_view name) const;
  std::vector<const Line*> lineage_of(const Line& definition);
  std::optional<Value> own_attribute(const Line& definition, const Node& node);
  Value inherited_attribute(std::span<const Line* const> lineage, const Node& node);
  Value class_attribute(const Line& definition, const Node& node);
  Fields fields_of(std::span<const Line* const> lineage);
  void require_plain_constructor(std::span<const Line* const> lineage, bool has_fields, const Node& call);
  Value instantiate(const Line& definition, const Node& call, const Environment& environment);
  bool is_frozen(const Line& definition);
  Value instance_attribute(const Dictionary& instance, const Node& node);
  Value field_default(const Node& call, const Environment& environment);

  // enumerations.cpp
  bool is_enumeration(const Line& definition);
  std::vector<std::pair<std::string, Value>> members_before(const Line& definition, std::size_t order);
  Value automatic_value(const Line& line, const SourcePos& pos);
  std::optional<DType> mixed_in_type(const Line& definition);
  Value enumeration_value(const Line& definition, const Node& member);
  Value enumeration_member(const Line& definition, const Node& member);
  Value enumeration_length(const Line& definition, const SourcePos& pos);

  FieldType field_type(std::string_view generic, const Node& arguments, const Environment& environment);
  Type element_type(const Value& value, const SourcePos& pos, const Environment& environment);

  std::deque<File> files_;  ///< The stencil's own comes first.
  std::vector<std::filesystem::path> roots_;
  std::filesystem::path folder_;                          ///< That of the stencil's file.
  std::map<std::string, std::filesystem::path> anchors_;  ///< Names for the folders that relative imports start from.
  std::map<std::filesystem::path, const File*> loaded_;
  std::map<std::string, const File*> modules_;  ///< By the path of an import; null where it leads to no file.
  std::set<std::pair<const File*, std::string>> resolving_;
  std::map<std::string, std::string> definitions_;
  std::map<std::string, std::optional<Value>> defined_;  ///< Empty while it is being worked out.
  ChangeFinder changes_{[this](std::int64_t steps, const SourcePos& pos) { step(pos, steps); }};
  std::size_t files_followed_ = 0;  ///< How many have had their imports loaded.
  std::set<std::pair<Phrase, Member>> unchanged_;
  std::set<std::pair<const Binding*, std::string>> unreplaced_;
  std::map<const Binding*, Value> values_;
  std::map<const Line*, Runs> conditions_;
  std::map<const Line*, Function> functions_;
  int depth_ = 0;
  std::int64_t steps_ = 0;
};

}  // namespace plumbline::front
