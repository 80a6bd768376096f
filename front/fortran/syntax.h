// The syntax of a Fortran file. fparser finds it, and `python/plumbline/fortran` says what each kind of node holds.
#pragma once

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <span>

#include "support/diagnostic.h"

namespace plumbline::front::fortran {

/// Names and keywords are in lower case. A part that is left out is a node of the kind `none`.
struct Node {
  std::string kind, text;
  std::vector<Node> children;
  SourcePos pos;
  std::string name;  ///< Of a construct.
  /// In free form: of a member of a scope, and of a statement that holds no block. Of a scope, only its first line.
  std::string code;

  [[nodiscard]] bool is(std::string_view other) const { return kind == other; }
  [[nodiscard]] bool is_given() const { return kind != "none"; }
  [[nodiscard]] bool is_procedure() const { return is("subroutine") || is("function"); }
  [[nodiscard]] const Node& operator[](std::size_t n) const { return children.at(n); }
  [[nodiscard]] std::span<const Node> from(std::size_t n) const { return std::span(children).subspan(n); }
};

/// Visits `node` and all that is in it.
void for_each_node(const Node& node, const std::function<void(const Node&)>& visit);

struct File {
  std::shared_ptr<const Source> source;
  std::vector<Node> units;
  bool is_plain = false;  ///< It is in free form, and a compiler needs neither a preprocessor nor other files' text.
};

/// What a build would say on the compiler's command line.
struct Build {
  std::vector<std::filesystem::path> folders;
  std::map<std::string, std::string> macros;
};

/// Throws `InputError`.
[[nodiscard]] std::shared_ptr<const File> read_syntax(const std::shared_ptr<const Source>& source, const Build& build);

/// For Fortran that Plumbline does not read. `what` completes "Plumbline does not read".
[[noreturn]] void refuse(const SourcePos& pos, const std::string& what);
/// For what is not Fortran.
[[noreturn]] void reject(const SourcePos& pos, std::string message, std::string help = "");

}  // namespace plumbline::front::fortran
