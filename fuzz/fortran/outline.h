// Free-form Fortran as statements that know how they nest, and what they declare. The tree that the reader makes has
// its calls inlined and cannot be printed, so findings are described and shrunk on this.
#pragma once

#include <map>
#include <optional>

#include "fuzz/fortran/tokens.h"

namespace plumbline::fuzz::fortran {

inline constexpr std::size_t kNowhere = std::string::npos;

/// One statement, or a `!$` directive.
struct Line {
  enum class Part : std::uint8_t { Simple, First, Middle, Last };

  Tokens tokens;
  /// `=` for an assignment, `declaration`, `directive`, `while`, `else` also for `else if`, `end` for any end, and
  /// else its keyword.
  std::string head;
  Part part = Part::Simple;
  std::size_t start = 0;          ///< Its first token after a label and a construct's name.
  std::size_t action = 0;         ///< The first token of what a one-line `IF` or `WHERE` guards; else `start`.
  std::size_t parent = kNowhere;  ///< The first line of what it lies in, or of what it continues or ends.
  std::size_t last = 0;           ///< Of what it starts; else itself.

  [[nodiscard]] bool is_procedure() const { return head == "subroutine" || head == "function"; }
  [[nodiscard]] bool is_executable() const;
  /// The `=` of its assignment, guarded or not.
  [[nodiscard]] std::optional<std::size_t> equals() const;
  /// The token that names the procedure which it starts.
  [[nodiscard]] std::size_t name_at() const { return tokens.find(tokens.all(), head) + 1; }
};

/// A name in a declaration.
struct Entity {
  std::string name;
  std::size_t line = 0;
  Span span;        ///< With its dimensions and its value.
  Span dimensions;  ///< Its own or the attribute's, without the brackets.
};

class Outline {
 public:
  explicit Outline(std::string_view text);

  [[nodiscard]] const std::vector<Line>& lines() const { return lines_; }
  [[nodiscard]] const Line& operator[](std::size_t line) const { return lines_[line]; }
  [[nodiscard]] std::size_t size() const { return lines_.size(); }
  [[nodiscard]] const std::vector<Entity>& entities() const { return entities_; }

  /// What the name at a token stands for, or null. A component is found by its name alone.
  [[nodiscard]] const Entity* entity_at(std::size_t line, std::size_t token) const;
  /// The entities of a declaration.
  [[nodiscard]] std::vector<Span> list_of(std::size_t line) const;
  [[nodiscard]] bool has_attribute(const Entity& entity, std::string_view attribute) const;
  [[nodiscard]] const std::string& type_of(const Entity& entity) const { return lines_[entity.line].tokens[0]; }

  /// The first line of the procedure of that name, or `kNowhere`.
  [[nodiscard]] std::size_t procedure_named(std::string_view name) const;
  /// The first line of the innermost procedure round `line`, or `kNowhere`.
  [[nodiscard]] std::size_t procedure_of(std::size_t line) const;
  [[nodiscard]] bool is_statement_function(std::size_t line) const;

  /// Indented, and without comments.
  [[nodiscard]] std::string text() const;

 private:
  void add(std::string statement, std::vector<std::size_t>& open);
  void add_entities(std::size_t line);

  std::vector<Line> lines_;
  std::vector<Entity> entities_;
  std::multimap<std::string, std::size_t> entities_by_name_;
};

/// With its newline, and continued if it is too long for one line.
[[nodiscard]] std::string folded(std::string_view line);

}  // namespace plumbline::fuzz::fortran
