// What a module, a procedure or a derived type declares.
#pragma once

#include <list>
#include <set>

#include "front/fortran/syntax.h"

namespace plumbline::front::fortran {

struct Scope;

/// All that is said of one name. A generic name may also be that of a procedure or a type.
struct Symbol {
  std::string name;
  SourcePos pos;
  Scope* owner = nullptr;  ///< For a component, the scope around its type.
  const Node *type = nullptr, *dimensions = nullptr, *length = nullptr, *initial = nullptr;
  /// As they are written, and `dummy`, `result`, `component` and `data`. An interface body gives `external`.
  std::set<std::string, std::less<>> attributes;
  Scope* procedure = nullptr;
  Scope* components = nullptr;
  std::vector<const Node*> specifics;  ///< Of a generic name: nodes whose text is a procedure's name.
  const Node* statement_function = nullptr;

  [[nodiscard]] bool has(std::string_view attribute) const { return attributes.contains(attribute); }
  [[nodiscard]] bool is_deferred() const { return has("allocatable") || has("pointer"); }
  [[nodiscard]] std::size_t rank() const { return dimensions ? dimensions->children.size() : 0; }
  /// Whether it has dimensions as in `(:)` or `(0:)`.
  [[nodiscard]] bool lacks_upper_bounds() const { return dimensions && !(*dimensions)[0][1].is_given(); }
};

struct Scope {
  Scope(const Node& node, Scope* host, const File* file);
  Scope(const Scope&) = delete;

  /// Its own symbol of that name, which is made if there is none.
  Symbol& declare(const std::string& name, const SourcePos& pos);
  [[nodiscard]] Symbol* find(const std::string& name);

  [[nodiscard]] bool is_module() const { return node.is("module"); }
  [[nodiscard]] bool exports(const std::string& name) const;
  [[nodiscard]] bool has_prefix(std::string_view prefix) const;
  /// The module or the external procedure that it is part of.
  [[nodiscard]] const Scope& unit() const { return host ? host->unit() : *this; }
  /// The type that `IMPLICIT` gives the name, or else the default; null under `IMPLICIT NONE`.
  [[nodiscard]] const Node* implicit_type(const std::string& name) const;
  /// Whether its own executable statements have that name.
  [[nodiscard]] bool mentions(const std::string& name) const;

  const Node& node;
  Scope* host;
  const File* file;  ///< Null for an intrinsic module.
  std::map<std::string, Symbol> symbols;
  std::vector<Symbol*> ordered;  ///< The dummy arguments of a procedure, or the components of a type.
  Symbol* result = nullptr;
  std::vector<const Node*> uses, implicits, data_sets, body;
  std::list<Scope> inner;  ///< Procedures, interface bodies and types.
  bool saves_all = false, is_interface_body = false;

 private:
  void add_header(const Node& header);
  void add(const Node& member);
  void add_entity(const Node& entity);
  void add_interface(const Node& interface);
  void add_type(const Node& definition);
  void mark_data(const Node& object);

  bool is_private_ = false;
};

}  // namespace plumbline::front::fortran
