// Every place in a file that binds or may change a name, found from its tokens alone.
#pragma once

#include <map>
#include <string>

#include "ir/parse/outline.h"

namespace plumbline::ir::front {

struct Binding {
  enum class How { Assignment, Import, Definition, Unknown };
  How how = How::Unknown;
  const Line* line = nullptr;
  std::size_t token = 0;
  std::string detail;  ///< An import's full path. For `Unknown`, what happens to the name: "is a loop's variable".

  [[nodiscard]] SourcePos pos() const { return line->pos(token); }
};

struct Bindings {
  /// By scope and name, in the file's order. The name `*` holds what may bind any: `import *` and `globals()`.
  std::map<std::pair<const Line*, std::string_view>, std::vector<Binding>> by_scope;
  /// Names that a function binds through `global` or `nonlocal`, at a time that the text does not show.
  std::map<std::string_view, Binding> shared;
  /// Names whose item or attribute is assigned, or whose method is called.
  std::map<std::string_view, Binding> changed;
  /// Attributes that are assigned on any object but `self`, which may be a class under another name.
  std::map<std::string_view, Binding> attributes;
  /// Names that stand alone somewhere other than as a stencil's option, so that other code may hold their object.
  std::map<std::string_view, Binding> escaped;
};

[[nodiscard]] Bindings find_bindings(const std::deque<Line>& lines);

}  // namespace plumbline::ir::front
