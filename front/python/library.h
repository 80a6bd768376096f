// What Plumbline knows of Python's built-ins, `math`, NumPy and the language's own modules.
#pragma once

#include "front/python/value.h"

namespace plumbline::front {

/// What an import of `path` gives: a value if it is known, else a symbol.
[[nodiscard]] Value library_value(std::string path, std::string spelled);

/// Whether `path` lies in a module that is never read from a file.
[[nodiscard]] bool is_library(const std::string& path);

/// A member of a plain `Enum`, which can only be compared.
[[nodiscard]] Value enum_member(std::string_view enumeration, std::string_view name);

/// Whether `from module import *` is known to bind `name`; nothing if the module is unknown.
[[nodiscard]] std::optional<bool> library_exports(const std::string& module, const std::string& name);

/// What `name` means with no import: one of Python's built-ins, a name of the language, `np` or `gtscript`.
[[nodiscard]] std::optional<Value> predefined(const std::string& name);

/// The type that a string such as "float", "int32" or "np.float32" names.
[[nodiscard]] std::optional<DType> type_spelled(std::string_view text);

/// Nothing unless `type` comes from `collections.namedtuple`.
[[nodiscard]] std::optional<std::vector<std::string>> named_tuple_fields(const Value& type);

/// Calls a type or a mathematical function. Throws `InputError` for any other.
[[nodiscard]] Value call_library(const Value& callee, const std::vector<Value>& arguments, const Node& call);

}  // namespace plumbline::front
