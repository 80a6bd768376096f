// The text of a program of gt4py.next, in pieces that can be edited and written out again.
#pragma once

#include <functional>

#include "front/python/unparse.h"
#include "ir/make_call.h"

namespace plumbline::fuzz::next {

using front::Form;
using front::Kind;
using front::Node;
using front::Statement;

/// A program, an operator or a scan.
struct Definition {
  Node decorator;
  front::Function function;

  [[nodiscard]] const std::string& name() const { return function.name.text; }
  /// Whether its decorator is spelled so, as in `scan_operator`.
  [[nodiscard]] bool is(std::string_view role) const {
    return (decorator.kind == Kind::Call ? decorator[0] : decorator).text == role;
  }
};

/// Any other statement of the file.
struct Chunk {
  std::string text;
  std::string defines;               ///< Empty unless it binds just one name.
  std::vector<std::string> imports;  ///< The names of `from ... import`, which `text` then stops short of.
  std::set<std::string> words;
  std::size_t before = 0;  ///< The definition that it stands before.
};

struct Manuscript {
  Manuscript() = default;
  /// Throws `InputError`.
  Manuscript(const std::string& text, std::string entry);

  [[nodiscard]] std::string text() const;
  /// Null if there is none.
  [[nodiscard]] Definition* find(const std::string& name);
  /// Calls `visit` on each call of that definition.
  void for_each_call(const std::string& name, const std::function<void(Node&)>& visit);

  std::vector<Chunk> chunks;
  std::vector<Definition> definitions;
  std::string entry;
  Arrays inputs;
  ir::Origins origins;
};

/// Visits `node` and all inside it, outer ones first.
template <class AnyNode, class Visit>
void for_each_node(AnyNode& node, const Visit& visit) {
  visit(node);
  for (auto& part : node.parts) for_each_node(part, visit);
}

template <class AnyDefinition, class Visit>
void for_each_node_in(AnyDefinition& definition, const Visit& visit) {
  front::for_each_part(definition.function.body, [&](auto& part) { for_each_node(part, visit); });
}

/// Null unless `call` has that keyword.
[[nodiscard]] Node* keyword_of(Node& call, std::string_view keyword);

}  // namespace plumbline::fuzz::next
