// Writes a program from its results downwards. Each expression is asked for a type and for the box on which it must be
// defined, and a parameter is made when one is wanted. So every point that is stored has a value.
#pragma once

#include <functional>
#include <optional>

#include "fuzz/next/generator/grid.h"
#include "fuzz/next/parts.h"
#include "ir/make_call.h"

namespace plumbline::fuzz::next {

struct Sample {
  std::string text, entry;
  Arrays inputs;
  ir::Origins origins;
  std::set<std::string> parts;
};

struct Want {
  /// How the levels that are asked differ from those that are stored. Under `as_offset` a scan has no range.
  enum class Levels : std::uint8_t { Stored, Clipped, Shifted, Unknown };

  Type type = Type::Float64;
  Box box;
  bool is_moved = false;  ///< It is read at other points than its own, so it cannot be an output too.
  Levels levels = Levels::Stored;
  std::optional<int> value;  ///< Of a bound.
  bool is_offset = false;    ///< Its values are -1, 0 and 1.

  [[nodiscard]] Want with(Type other) const { return {other, box, is_moved, levels}; }
  [[nodiscard]] Want scalar() const { return {type}; }
  [[nodiscard]] Want asked_otherwise(Levels how) const { return {type, box, is_moved, std::max(levels, how)}; }
};

class Author {
 public:
  /// `allowed` are the parts that it may use.
  Author(std::set<std::string> allowed, const Grid& grid, int statements);

  // program.cpp
  [[nodiscard]] Sample run() &&;

 private:
  /// A name, or a member of one such as `t[0]`.
  struct Variable {
    std::string text;
    Want want;
    bool is_parameter = false;
    bool is_private = false;  ///< It is bound again, or its array cannot grow.
    std::string tuple;        ///< The parameter that it is a member of, if any.
  };

  /// One `def`.
  struct Scope {
    std::vector<Variable> variables;
    std::string body, margin = "    ";
    std::set<std::string> names;
    bool is_scan = false, takes_tuples = false;
  };

  struct Choice {
    const char* part;  ///< Empty if it needs none.
    int weight;        ///< 0 where it does not apply.
    std::function<std::string()> write;
  };

  // scope.cpp
  [[nodiscard]] bool has(std::string_view part) const { return allowed_.contains(std::string(part)); }
  /// Whether to use it now. If so, the program is noted to have it.
  bool uses(std::string_view part, int percent);
  std::string choose(const std::vector<Choice>& choices);
  std::string fresh_name(const char* stem);
  void emit(const std::string& line) { scope_->body += scope_->margin + line + "\n"; }
  void in_block(const std::string& header, const std::function<void()>& write);
  std::string add_parameter(const Want& want, bool is_private = false);
  /// One that the scope has or, else, a new parameter.
  std::string variable(const Want& want, const std::vector<std::string>& but = {});
  std::string remember(std::string text, const Want& want);
  static void grow(Want& known, const Want& more);
  [[nodiscard]] static bool has_dimensions_of(const Want& a, const Want& b);

  // expressions.cpp
  Type any_type(bool may_be_bool);
  std::string literal(Type type);
  std::string leaf(const Want& want);
  std::string expression(const Want& want, int depth);
  /// It may lack dimensions.
  std::string operand(const Want& want, int depth);
  Want with_fewer_dimensions(Want want);
  std::string arithmetic(const Want& want, int depth);
  std::string logic(const Want& want, int depth);
  std::string divisor(const Want& want, int depth);
  std::string conversion(const Want& want, int depth);
  std::string library_call(const Want& want, int depth);
  void add_pointwise(const Want& want, int depth, std::vector<Choice>& choices);

  // fields.cpp
  const Table& any_table(Dim rows, Table::Skips most);
  std::string from_neighbours(Want want, const Table& table, std::optional<int> slot, int depth);
  std::string reduction(const Want& want, int depth);
  std::string shift(const Want& want, int depth);
  std::string shift_by_field(const Want& want, int depth);
  std::string index_condition(Dim dim, const char* comparison, int bound);
  std::string concatenation(const Want& want, int depth);
  std::string wide_concatenation(const Want& want, int depth);
  void add_field_choices(const Want& want, int depth, std::vector<Choice>& choices);

  // statements.cpp
  std::string assignment(const Want& want, int depth);
  std::string rebinding(const Want& want, int depth);
  std::string branch(const Want& want, int depth);
  std::vector<Want> members_with(const Want& want, std::size_t& position);
  std::string collection_for(const std::vector<Want>& members);
  std::string tuple_of(const std::vector<Want>& members, int depth);
  std::string through_tuple(const Want& want, int depth);
  void add_statement_choices(const Want& want, int depth, std::vector<Choice>& choices);

  // operators.cpp
  std::string define(const std::string& decorator, const std::string& name, const std::string& carry,
                     const Scope& scope, const std::string& result);
  /// Gives its name, and leaves its parameters in `own`.
  std::string define_operator(const std::vector<Want>& results, int depth, Scope& own, bool is_entry = false);
  std::string arguments_for(const Scope& callee, const std::function<std::string(const Want&)>& argument);
  std::string call(const std::vector<Want>& results, int depth);
  std::string next_carry(const std::string& carry, Type type);
  std::string scan(const Want& want, int depth);

  // program.cpp
  Range any_range(Dim dim);
  Want any_result();
  std::string program_scalar(const Want& want);
  std::string domain_of(const Box& box);
  std::string sliced(const Want& result);
  void add_statement();
  void write_direct_call();
  void add_input(const std::string& name, const Want& want);

  std::set<std::string> allowed_;
  Sample sample_;
  const Grid& grid_;
  int fuel_;  ///< How many more expressions may be other than leaves.
  bool is_mesh_;
  std::vector<Dim> horizontals_;
  Scope* scope_ = nullptr;
  std::map<std::string, std::string> classes_;
  std::string definitions_;
  std::map<std::string, int> counts_;
};

}  // namespace plumbline::fuzz::next
