// NDSL's types and its choice of constants. It works them out with Python, from two environment variables, for which
// `-D` stands in here.
#include "front/python/errors.h"
#include "front/python/library.h"
#include "front/python/module.h"

namespace plumbline::front {
namespace {

constexpr std::string_view kTypes = "ndsl.dsl.typing.";

bool eat(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// As in `Float`, `BoolField` and `IntFieldIJ32`.
std::optional<Value> type_named(std::string_view name, bool narrow) {
  const bool is_real = eat(name, "Float"), is_whole = !is_real && eat(name, "Int");
  if (!is_real && !is_whole && !eat(name, "Bool")) return std::nullopt;
  const bool is_field = eat(name, "Field");
  ir::Axes axes{eat(name, "I"), eat(name, "J"), eat(name, "K")};
  if (is_field && axes == ir::Axes{}) axes = ir::kIJK;
  if (is_field) narrow = eat(name, "32") || (!eat(name, "64") && narrow);
  if (!name.empty() || (!is_field && axes != ir::Axes{})) return std::nullopt;
  const Type type = is_real     ? (narrow ? Type::Float32 : Type::Float64)
                    : !is_whole ? Type::Bool
                    : narrow    ? Type::Int32
                                : Type::Int64;
  return is_field ? Value{FieldType{axes, type}} : Value{DType{type}};
}

}  // namespace

std::optional<Value> Module::ndsl_precision() {
  std::optional<Value> bits = defined("NDSL_LITERAL_PRECISION");
  if (!bits || *bits == Value{python_int(32)} || *bits == Value{python_int(64)}) return bits;
  unreadable({}, "bad-definition", "`NDSL_LITERAL_PRECISION` is neither 32 nor 64", "choose one of them");
}

std::optional<Value> Module::ndsl_value(const std::string& path) {
  if (!path.starts_with("ndsl.")) return std::nullopt;
  const auto bits = [&] { return ndsl_precision().value_or(Value{python_int(64)}); };
  if (path == "ndsl.dsl.NDSL_GLOBAL_PRECISION") return bits();
  if (path == "ndsl.constants.CONST_VERSION") {
    std::string version = definitions_.contains("NDSL_CONSTANTS") ? definitions_.at("NDSL_CONSTANTS") : "UFS";
    std::erase_if(version, [](char c) { return c == '"' || c == '\''; });
    if (version == "UFS" || version == "GFDL" || version == "GEOS") return enum_member("ConstantVersions", version);
    unreadable({}, "bad-definition", "`NDSL_CONSTANTS` is none of UFS, GFDL and GEOS", "choose one of them");
  }
  if (!path.starts_with(kTypes)) return std::nullopt;
  const std::string name = path.substr(kTypes.size());
  if (auto type = type_named(name, bits() == Value{python_int(32)})) return type;
  return name == "Field" || name.find_first_not_of("IJK") == std::string::npos ? predefined(name) : std::nullopt;
}

std::optional<Value> Module::ndsl_dtype(const std::string& key) {
  constexpr std::string_view kKeys =
      "FloatFieldIJ FloatFieldIJ32 FloatFieldIJ64 IntFieldIJ IntFieldIJ32 IntFieldIJ64 BoolFieldIJ";
  return is_among(key, kKeys) && mentions("ndsl") ? ndsl_value(std::string(kTypes) + key) : std::nullopt;
}

std::optional<Value> Module::ndsl_call(const Value& callee, const std::vector<Value>& arguments) {
  if (!callee.is(std::string(kTypes) + "set_4d_field_size") || arguments.size() != 2) return std::nullopt;
  const auto* size = arguments[0].as<Number>();
  if (!size || size->integer < 1 || size->integer > kMaxDataElements || !arguments[1].as<DType>()) return std::nullopt;
  return Value{FieldType{ir::kIJK, arguments[1].as<DType>()->type, {size->integer}}};
}

}  // namespace plumbline::front
