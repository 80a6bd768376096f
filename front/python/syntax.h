// Python's expressions, as a tree.
#pragma once

#include <string>

#include "front/python/outline.h"

namespace plumbline::front {

struct Node {
  enum class Kind {
    Name,         ///< `text`; also `True`, `False` and `None`.
    Number,       ///< `text`, with its minus sign if one stands directly before it.
    String,       ///< `text`, without its quotes.
    Ellipsis,     ///< `...`
    Attribute,    ///< `[0].text`
    Subscript,    ///< `[0][[1]]`
    Call,         ///< `[0]([1], ...)`
    Keyword,      ///< `text=[0]`
    Starred,      ///< `*[0]` or `**[0]`, as `text` says.
    Tuple,        ///< Also a list, whose `text` is `[`.
    Dict,         ///< Its parts are slices, as in `key: value`, or starred.
    Slice,        ///< `[0]:[1]`, and perhaps a step.
    Absent,       ///< What a slice leaves out.
    Unary,        ///< `text [0]`
    Binary,       ///< `[0] text [1]`
    Chain,        ///< `a < b < c`: operands, with a name for the operator between each two.
    Conditional,  ///< `[0] if [1] else [2]`
    Opaque,       ///< Python that is skipped. `text` says what, as in "a lambda".
  };
  Kind kind = Kind::Absent;
  std::string text;
  SourcePos pos;
  std::vector<Node> parts;
  int height = 1;

  [[nodiscard]] const Node& operator[](std::size_t at) const { return parts[at]; }
  [[nodiscard]] bool is_name(std::string_view name) const { return kind == Kind::Name && text == name; }
  [[nodiscard]] bool calls(std::string_view name) const { return kind == Kind::Call && parts[0].is_name(name); }
};
using Kind = Node::Kind;

inline constexpr int kNotPower = 3, kComparisonPower = 4, kSignPower = 11, kExponentPower = 12;

/// How tightly an infix operator binds; 0 for any other token.
[[nodiscard]] int power_of(std::string_view op);

/// `a.b.c` for a name or its attributes; otherwise empty.
[[nodiscard]] std::string dotted_name(const Node& node);

/// The members of a tuple, or else the node alone.
[[nodiscard]] std::vector<const Node*> members_of(const Node& node);

/// A call's argument for each of `names`, given by position or keyword; null where it has none.
/// Throws `IllegalProgram` for any other argument.
[[nodiscard]] std::vector<const Node*> bind_arguments(const Node& call, const std::vector<std::string_view>& names);

/// Reads the tokens of one line. Throws `InputError`.
class Cursor {
 public:
  explicit Cursor(const Line& line, std::size_t at = 0) : line_(line), at_(at) {}

  [[nodiscard]] bool done() const { return at_ >= line_.tokens.size(); }
  [[nodiscard]] std::string_view peek(std::size_t ahead = 0) const { return line_.word(at_ + ahead); }
  [[nodiscard]] std::size_t position() const { return at_; }
  bool accept(std::string_view text);
  void expect(std::string_view text);
  void finish() const;

  Node name();
  /// An atom with its attributes, calls and subscripts.
  Node primary();
  Node expression();
  /// A tuple if there are commas, else one expression.
  Node expressions();
  /// The same, but it stops before the `in` of a `for`.
  Node targets();

 private:
  [[noreturn]] void unexpected(std::string_view wanted) const;
  [[nodiscard]] SourcePos here() const;
  [[nodiscard]] Node make(Kind kind, std::string_view text, std::size_t start, std::vector<Node> parts = {}) const;
  template <class... Parts>
  Node join(Kind kind, std::string_view text, std::size_t start, Parts... parts) const;

  Node list_of(Node (Cursor::*item)());
  Node operation(int least_power);
  Node prefixed(int least_power);
  Node comparisons(Node first, std::size_t start);
  std::string accept_comparison();
  Node atom();
  Node strings();
  Node display();
  Node item();
  bool items(std::string_view closing, std::vector<Node>& parts);
  Node skipped(std::string_view what, std::size_t start, bool to_comma);

  const Line& line_;
  std::size_t at_;
  int depth_ = 0;
};

/// The expression that is all of `text`, such as a `-D` value. `origin` stands in for a file's name.
[[nodiscard]] Node parse_expression(std::string origin, std::string_view text);

}  // namespace plumbline::front
