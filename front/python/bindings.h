// Every place in a file that binds a name, found from its tokens alone.
#pragma once

#include <map>
#include <string>

#include "front/python/outline.h"

namespace plumbline::front {

struct Binding {
  enum class How { Assignment, Import, Definition, Unknown };
  How how = How::Unknown;
  const Line* line = nullptr;
  std::size_t token = 0;
  std::string detail;  ///< An import's full path. For `Unknown`, what happens to the name: "is a loop's variable".

  [[nodiscard]] SourcePos pos() const { return line->pos(token); }
};

struct Bindings {
  /// By scope and name, in the file's order. The name `*` holds each `import *`.
  std::map<std::pair<const Line*, std::string_view>, std::vector<Binding>> by_scope;
  /// Names that a function binds through `global` or `nonlocal`, at a time that the text does not show.
  std::map<std::string_view, Binding> shared;
};

[[nodiscard]] Bindings find_bindings(const std::deque<Line>& lines);

/// In the file's order.
[[nodiscard]] std::vector<const Binding*> imports_in(const Bindings& bindings);

}  // namespace plumbline::front
