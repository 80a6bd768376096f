#include "front/fortran/excerpt.h"

#include <fmt/format.h>

#include "support/text.h"

namespace plumbline::front::fortran {
namespace {

bool stands_alone(Library& library, const std::set<const Scope*>& inlined) {
  const File& file = library.main_file();
  const auto is_inlined = [&](const Node& node) {
    return std::ranges::any_of(inlined, [&](const Scope* each) { return &each->node == &node; });
  };
  bool is_alone = file.is_plain && std::ranges::all_of(inlined, [&](const Scope* each) { return each->file == &file; });
  for (const Node& unit : file.units) {
    is_alone &= unit.is("module") || unit.is_procedure();
    for_each_node(unit, [&](const Node& node) {
      const bool hides =
          node.is("access") || (node.is("attribute") && (node.text == "private" || node.text == "protected"));
      const bool is_foreign = node.kind.starts_with("use") && !node.text.starts_with("iso_") &&
                              std::ranges::count(file.units, node.text, &Node::text) == 0;
      is_alone &= !hides && !is_foreign && (!node.is_procedure() || is_inlined(node));
    });
  }
  return is_alone;
}

/// Those of a module would name variables that are left out.
std::string without_directives(std::string code) {
  while (code.starts_with("!$")) code.erase(0, code.find('\n') + 1);
  return code;
}

/// An assignment or the like, perhaps after a logical IF.
bool is_one_statement(const Node& node) {
  return !node.code.empty() && (node.is("assign") || node.is("call") || node.is("write") ||
                                ((node.is("if") || node.is("where")) && node.text == "statement"));
}

class Excerpt {
 public:
  Excerpt(Library& library, const Reached& reached)
      : library_(library), inlined_(reached.procedures), read_(reached.statements) {}

  std::string text_for(Scope& routine) {
    keep_procedure(routine);
    for (Scope* external : library_.external_procedures()) {
      if (inlined_.contains(external)) keep_procedure(*external);
    }
    for (const Scope* unit : units_) write_unit(*unit);
    return text_;
  }

 private:
  void keep_scope(Scope& scope) {
    if (!scopes_.insert(&scope).second) return;
    if (scope.host) keep_scope(*scope.host);
    if (!scope.host && scope.file) units_.push_back(&scope);
    for (const Node* rule : scope.implicits) mention(*rule, scope);
  }

  void keep_procedure(Scope& scope) {
    if (!kept_.insert(&scope.node).second) return;
    keep_scope(scope);
    for (const Node& member : scope.node.children) {
      const bool is_only_on_demand = member.is("declare") || member.is("data") || member.is("interface") ||
                                     member.is("type-definition") || member.is_procedure() ||
                                     member.kind.starts_with("use") || member.is("access");
      if (is_only_on_demand) continue;
      kept_.insert(&member);
      for_each_node(member, [&](const Node& part) {
        if (cannot_be_built(part, scope)) for_each_node(part, [&](const Node& each) { dropped_.insert(&each); });
      });
      mention(member, scope);
    }
    if (scope.result) need(*scope.result);
  }

  /// A statement that constants rule out may need a module that is missing, or a procedure that does.
  bool cannot_be_built(const Node& statement, Scope& scope) {
    if (!is_one_statement(statement)) return false;
    const Node& action = statement.is("if") ? statement[0][1][0] : statement;
    if (read_.contains(&action) || (!action.is("assign") && !action.is("call") && !action.is("write"))) return false;
    bool lacks = false;
    for_each_node(statement, [&](const Node& part) {
      if (!part.is("name")) return;
      try {
        const auto found = library_.look_up(scope, part.text);
        const Symbol* symbol = found.symbol;
        lacks |= symbol ? !symbol->specifics.empty() || (symbol->procedure && !inlined_.contains(symbol->procedure))
                        : static_cast<bool>(found.missing);
      } catch (const InputError&) {
        lacks = true;
      }
    });
    return lacks;
  }

  [[nodiscard]] std::string without_dropped(const Node& member) const {
    std::string code;
    std::size_t done = 0;
    for_each_node(member, [&](const Node& part) {
      if (!is_one_statement(part)) return;
      const std::size_t start = member.code.find(part.code, done);
      code += member.code.substr(done, start - done) + (dropped_.contains(&part) ? "continue\n" : part.code);
      done = start + part.code.size();
    });
    return code + member.code.substr(done);
  }

  /// False if a module that it names is missing. The compiler will then say so, if that matters.
  bool mention(const Node& node, Scope& scope) {
    bool is_whole = true;
    for_each_node(node, [&](const Node& part) {
      if (dropped_.contains(&part)) return;
      std::string name = part.is("name") || part.is("implied-do") ? part.text : "";
      if (part.is("attribute") && part.text.starts_with("extends(")) name = part.text.substr(8, part.text.size() - 9);
      try {
        Symbol* symbol = name.empty() ? nullptr : library_.look_up(scope, name).symbol;
        if (symbol) mention(name, *symbol, scope);
        is_whole &= symbol || !part.is("name") || !library_.look_up(scope, name).missing;
      } catch (const InputError&) {
        is_whole = false;
      }
    });
    return is_whole;
  }

  void mention(const std::string& name, Symbol& symbol, const Scope& scope) {
    if (&symbol.owner->unit() != &scope.unit()) imports_[&scope][name] = &symbol;
    need(symbol);
  }

  void need(Symbol& symbol) {
    if (!needed_.insert(&symbol).second) return;
    Scope& owner = *symbol.owner;
    keep_scope(owner);
    // One that was not read must not take the place of a function of the C library.
    const bool is_plain = symbol.procedure && symbol.specifics.empty() &&
                          lower_case(symbol.procedure->node.code).find("bind") == std::string::npos;
    if (is_plain || inlined_.contains(symbol.procedure)) keep_procedure(*symbol.procedure);
    for (const Node& member : owner.node.children) {
      if (member.is("declare") && std::ranges::count(member.children, symbol.name, &Node::text) > 0)
        keep_declaration(member, owner);
      if (member.is("data") && symbol.has("data")) keep_data(member, symbol);
      if (member.is("interface")) keep_interface(member, symbol);
      if (member.is("type-definition") && member.text == symbol.name) keep_type(member, owner);
    }
  }

  void keep_declaration(const Node& declaration, Scope& owner) {
    if (!kept_.insert(&declaration).second) return;
    mention(declaration, owner);
    for (const Node& entity : declaration.children) need(*owner.find(entity.text));
  }

  void keep_data(const Node& data, const Symbol& symbol) {
    bool has_it = false;
    for_each_node(data, [&](const Node& part) { has_it |= part.is("name") && part.text == symbol.name; });
    if (has_it && kept_.insert(&data).second) mention(data, *symbol.owner);
  }

  /// A component whose type cannot be found is left out.
  void keep_type(const Node& definition, Scope& owner) {
    kept_.insert(&definition);
    for (const Node& member : definition.children) {
      const bool is_data = member.is("declare") && member[0][0].is("type");
      if (member.text == "sequence" || ((is_data || member.is("attribute")) && mention(member, owner)))
        kept_.insert(&member);
    }
  }

  /// A generic name keeps the procedures that were called.
  void keep_interface(const Node& interface, const Symbol& symbol) {
    Scope& owner = *symbol.owner;
    for (Scope& body : owner.inner) {
      const bool is_here =
          body.is_interface_body && &body.node >= interface.children.data() && &body.node <= &interface.children.back();
      if (is_here && (body.node.text == symbol.name || interface.text == symbol.name))
        kept_.insert(&interface), keep_procedure(body);
    }
    for (const Node& member : interface.text == symbol.name ? interface.from(0) : std::span<const Node>()) {
      for (const Node& specific : member.is("specifics") ? member.from(0) : std::span<const Node>()) {
        const Symbol* found = library_.look_up(owner, specific.text).symbol;
        if (found && inlined_.contains(found->procedure))
          kept_.insert({&interface, &specific}), mention(specific, owner);
      }
    }
  }

  /// After the modules that it uses.
  void write_unit(const Scope& unit) {
    if (!unit.file || !written_.insert(&unit).second) return;
    for (const Scope* scope : in_order(unit)) {
      for (const auto& import : imports_[scope]) write_unit(import.second->owner->unit());
    }
    write_scope(unit);
  }

  static std::vector<const Scope*> in_order(const Scope& scope) {
    std::vector<const Scope*> all{&scope};
    for (const Scope& inner : scope.inner) std::ranges::copy(in_order(inner), std::back_inserter(all));
    return all;
  }

  void write_scope(const Scope& scope) {
    text_ += without_directives(scope.node.code);
    for (const auto& [name, symbol] : imports_[&scope])
      text_ += fmt::format("use {}, only: {}{}\n", symbol->owner->node.text, name == symbol->name ? "" : name + " => ",
                           symbol->name);
    if (scope.is_interface_body) text_ += "import\n";
    for (const Node& member : scope.node.children) {
      if (!member.is_procedure() && (kept_.contains(&member) || member.is("implicit") || member.is("save-all")))
        write_member(member, scope);
    }
    const char* contains = "contains\n";
    for (const Scope& inner : scope.inner) {
      if (!inner.node.is_procedure() || inner.is_interface_body || !kept_.contains(&inner.node)) continue;
      text_ += std::exchange(contains, "");
      write_scope(inner);
    }
    text_ += fmt::format("end {} {}\n", scope.node.kind, scope.node.text);
  }

  void write_member(const Node& member, const Scope& scope) {
    if (member.is("plain") && (member.text == "contains" || member.text == "import" || member.text == "namelist"))
      return;
    text_ += scope.is_module() ? without_directives(member.code) : without_dropped(member);
    if (!member.is("interface") && !member.is("type-definition")) return;
    for (const Node& part : member.children) {
      for (const Node& specific : part.is("specifics") ? part.from(0) : std::span<const Node>()) {
        if (kept_.contains(&specific)) text_ += fmt::format("module procedure {}\n", specific.text);
      }
      if (!kept_.contains(&part)) continue;
      if (part.is_procedure())
        write_scope(*std::ranges::find(scope.inner, &part, [](const Scope& each) { return &each.node; }));
      if (!part.is_procedure()) text_ += without_directives(part.code);
    }
    text_ += member.is("interface") ? "end interface\n" : "end type\n";
  }

  Library& library_;
  const std::set<const Scope*>& inlined_;
  const std::set<const Node*>& read_;
  std::set<const Symbol*> needed_;
  std::set<const Node*> kept_, dropped_;
  std::set<const Scope*> scopes_, written_;
  std::vector<const Scope*> units_;
  std::map<const Scope*, std::map<std::string, const Symbol*>> imports_;  ///< By the name that the scope has for each.
  std::string text_;
};

}  // namespace

std::string excerpt(Library& library, Scope& routine, const Reached& reached) {
  return stands_alone(library, reached.procedures) ? library.main_file().source->text
                                                   : Excerpt(library, reached).text_for(routine);
}

}  // namespace plumbline::front::fortran
