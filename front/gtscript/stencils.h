// Which `def`s of a file are stencils, and the options that GT4Py would build each with.
#pragma once

#include "front/python/module.h"

namespace plumbline::front {

/// The name under which a `Module` is given a value that is for an external alone.
[[nodiscard]] inline std::string external_key(const std::string& name) { return "__externals__." + name; }

struct Stencil {
  std::string name;  ///< `name@line` where several have one name.
  const Line* def = nullptr;
};

[[nodiscard]] std::vector<Stencil> stencils_in(Module& module);

/// The arguments of `gtscript.stencil` that bear on a stencil's meaning, from its decorator or from the calls that it
/// is handed to. `-D` overrides each.
class StencilOptions {
 public:
  StencilOptions(Module& module, const Line& def);

  /// When the stencil's body looks up the file's names.
  [[nodiscard]] Place place() const { return place_; }
  [[nodiscard]] Type literal_int();
  [[nodiscard]] Type literal_float();
  /// The entry of `dtypes`.
  [[nodiscard]] std::optional<Value> dtype(const std::string& key);
  /// Throws `InputError` if it has no value.
  [[nodiscard]] Value external(const Node& name);

 private:
  using Reading = std::function<std::optional<Value>(const Dictionary& keywords)>;

  void add_calls(const Line& line, const Line& def);
  void add_build(const Node& call, const Line& line);
  std::optional<Value> agreed(const std::string& name, const Reading& read);
  std::optional<Value> entry_of(const Dictionary& keywords, const std::string& option, const Value& key);
  void require_default(const std::string& name);
  Type precision(const std::string& name, Type python, Type narrow);

  Module& module_;
  Place place_;
  std::vector<Dictionary> builds_;  ///< The keywords of each call.
};

}  // namespace plumbline::front
