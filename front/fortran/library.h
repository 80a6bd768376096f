// What a name stands for. A module is read only once a name may come from it.
#pragma once

#include "front/fortran/scope.h"
#include "front/fortran/search.h"

namespace plumbline::front::fortran {

class Library {
 public:
  Library(const std::shared_ptr<const Source>& source, Build build);

  [[nodiscard]] const File& main_file() const { return *files_.front(); }
  /// The module procedures and external procedures of the main file.
  [[nodiscard]] std::vector<Scope*> routines();

  /// Those of all the files that have been read.
  [[nodiscard]] std::vector<Scope*> external_procedures();

  struct Found {
    Symbol* symbol = nullptr;
    const Node* missing = nullptr;  ///< A `USE` without `ONLY`, of a module that is missing and might have the name.
  };
  /// In `scope`, the modules that it uses, and its hosts. Throws `InputError` if the module that has it is missing.
  [[nodiscard]] Found look_up(Scope& scope, const std::string& name);
  /// The same, but it also throws if a missing module might have it.
  [[nodiscard]] Symbol* resolve(Scope& scope, const std::string& name, const SourcePos& pos);

  /// Null if there is no such unit.
  [[nodiscard]] Scope* find_unit(Unit unit, const std::string& name);
  /// Throws `InputError` if there is none.
  [[nodiscard]] Scope& external(const std::string& name, const SourcePos& call);

  /// The components of a derived type, with those of the type that it extends first.
  [[nodiscard]] std::vector<const Symbol*> components_of(const Symbol& type);
  /// Null if it extends none.
  [[nodiscard]] const Symbol* parent_of(const Symbol& type);

 private:
  void load(const std::shared_ptr<const Source>& source);
  [[nodiscard]] Found look_in(Scope& scope, const std::string& name, int depth);
  [[nodiscard]] Found look_through(const Node& use, const std::string& name, int depth);
  [[nodiscard]] InputError missing_module(const Node& use) const;

  Build build_;
  std::vector<std::shared_ptr<const File>> files_;
  std::list<Scope> scopes_;
  std::map<std::pair<Unit, std::string>, Scope*> units_;
  std::map<std::pair<const Scope*, std::string>, Found> exported_;
};

}  // namespace plumbline::front::fortran
