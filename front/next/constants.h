// The dimensions, offsets and types of gt4py.next, as Python makes them outside an operator.
#pragma once

#include "front/python/module.h"

namespace plumbline::front::next {

/// The names of the `Construct`s, and their parts.
inline constexpr std::string_view kDimension = "Dimension",  // Its name, and its kind as a number.
    kOffset = "FieldOffset",                                 // Its name, its source, and then its targets.
    kField = "Field",                                        // The type of an element, and then its dimensions.
    kTuple = "tuple",                                        // Its members.
    kDims = "Dims", kVariable = "TypeVar";

/// `where` for `gt4py.next.where`. Empty for what is not of that package.
[[nodiscard]] std::string name_in_package(const Value& value);

/// Nothing unless it is one.
[[nodiscard]] std::optional<ir::Dimension> dimension_in(const Value& value);

/// The dimension that lies half a step from `dimension`.
[[nodiscard]] ir::Dimension flipped(ir::Dimension dimension);
[[nodiscard]] bool is_staggered(const ir::Dimension& dimension);

/// A decorated `def`.
struct Callable {
  enum class Role : std::uint8_t { Program, Operator, Scan };
  Role role = Role::Operator;
  const Line* def = nullptr;
  Node decorator;
  Place place;  ///< Of the decorator.

  /// Null unless the decorator is given that.
  [[nodiscard]] const Node* option(std::string_view keyword) const;
};
[[nodiscard]] std::optional<Callable> callable_at(Module& module, const Line& def);

/// The annotated members of a `NamedTuple` or a dataclass.
struct RecordMember {
  std::string name;
  Node annotation;
  Place place;
};
[[nodiscard]] std::vector<RecordMember> members_of_record(Module& module, const Line& definition, const SourcePos& use);

}  // namespace plumbline::front::next
