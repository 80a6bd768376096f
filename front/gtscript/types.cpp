// Annotations: scalar types, `Field[...]`, `GlobalTable[...]` and `Scalar[...]`.
#include "front/python/errors.h"
#include "front/python/library.h"
#include "front/python/module.h"

namespace plumbline::front {
namespace {

[[noreturn]] void bad_type(const SourcePos& pos, std::string_view message) {
  illegal(pos, "bad-type", message,
          "write `np.float64`, `Field[np.float64]`, `Field[IJ, np.int32]`, `Field[IJK, (np.float32, (3,))]` or "
          "`GlobalTable[(np.float64, (8,))]`; the types are bool, int8 to int64, float32 and float64");
}

[[noreturn]] void unknown_key(const std::string& key, const SourcePos& pos) {
  unreadable(pos, "unknown-constant", fmt::format("the stencil's `dtypes` do not say what \"{}\" is", key),
             fmt::format("give the type that the model passes for it, with `-D {}=TYPE`; the types are `bool`, "
                         "`np.int8` to `np.int64`, `np.float32` and `np.float64`",
                         key));
}

std::vector<Value> members_in(const Value& value) {
  return value.as<Sequence>() ? **value.as<Sequence>() : std::vector<Value>{value};
}

std::vector<std::int64_t> data_dims_in(const Value& value, const SourcePos& pos) {
  std::vector<std::int64_t> dims;
  std::int64_t elements = 1;
  for (const Value& member : members_in(value)) {
    require_known(member, pos);
    const auto* size = member.as<Number>();
    if (!size || !is_integer(size->dtype.type) || size->integer < 1) {
      bad_type(pos, "the size of a data dimension must be a positive integer");
    }
    if (dims.size() == kMaxDataDims || size->integer > kMaxDataElements / elements) {
      unreadable(pos, "limit",
                 fmt::format("the limit is {} data dimensions with {} elements in all", kMaxDataDims, kMaxDataElements),
                 "verify the stencil with smaller data dimensions");
    }
    elements *= dims.emplace_back(size->integer);
  }
  return dims;
}

/// A string's text has no place of its own in the file.
void relocate(Node& node, const SourcePos& pos) {
  node.pos = pos;
  for (Node& part : node.parts) relocate(part, pos);
}

}  // namespace

std::optional<ir::Axes> axes_in(const Value& value, const SourcePos& pos) {
  ir::Axes axes;
  for (const Value& member : members_in(value)) {
    const auto* more = member.as<ir::Axes>();
    if (!more) return std::nullopt;
    if (axes.k || (axes.j && (more->i || more->j)) || (axes.i && more->i))
      bad_type(pos, "axes go in the order I, J, K");
    axes = {axes.i || more->i, axes.j || more->j, more->k};
  }
  return axes;
}

Type Module::element_type(const Value& value, const SourcePos& pos, const Environment& environment) {
  if (const auto* dtype = value.as<DType>()) return dtype->type;
  if (const auto* key = value.as<std::string>()) {
    const std::optional<Value> named = environment.dtypes ? environment.dtypes(*key) : std::nullopt;
    if (named && !named->as<std::string>()) return element_type(*named, pos, environment);
    const std::optional<DType> spelled = type_spelled(named ? *named->as<std::string>() : *key);
    if (spelled) return spelled->type;
    unknown_key(*key, pos);
  }
  if (!value.as<Symbol>() || !value.as<Symbol>()->path.starts_with("numpy.")) require_known(value, pos);
  bad_type(pos, "this is not a type of the language");
}

FieldType Module::field_type(std::string_view generic, const Node& arguments, const Environment& environment) {
  const SourcePos& pos = arguments.pos;
  std::vector<Value> members = members_in(evaluate(arguments, environment));
  FieldType type{generic == "gtscript.Field" ? ir::kIJK : ir::Axes{}};
  if (generic == "gtscript.Field" && members.size() > 1) {
    if (const std::optional<ir::Axes> axes = axes_in(members[0], pos)) {
      if (members.size() != 2 || *axes == ir::Axes{}) bad_type(pos, "a field's axes are one argument, as in `IJ`");
      type.axes = *axes;
      members = members_in(Value(members[1]));
    }
  }
  if (members.empty() || members.size() > 2) bad_type(pos, "this is not a type, or a type with a shape");
  if (const auto* key = members[0].as<std::string>()) {
    type.key = *key;
  } else {
    type.type = element_type(members[0], pos, environment);
  }
  if (members.size() == 2) type.data_dims = data_dims_in(members[1], pos);
  if (generic == "gtscript.GlobalTable" && type.data_dims.empty()) bad_type(pos, "a table needs a shape");
  if (generic == "gtscript.Scalar" && !type.data_dims.empty()) bad_type(pos, "a `Scalar` has no shape");
  return type;
}

Value Module::annotation(const Node& node, const Environment& environment, Type enumeration) {
  Value value = evaluate(node, environment);
  while (const auto* text = value.as<std::string>()) {
    step(node.pos);
    std::optional<Value> named = environment.dtypes ? environment.dtypes(*text) : std::nullopt;
    if (!named) {
      Node inner = parse_expression(fmt::format("{}:{}: the annotation", node.pos.source->path, node.pos.line), *text);
      relocate(inner, node.pos);
      if (inner.kind == Kind::Name && !lookup(inner, environment.place)) {
        return {DType{element_type(value, node.pos, environment)}};
      }
      named = evaluate(inner, environment);
    }
    value = std::move(*named);
  }
  if (auto* field = std::get_if<FieldType>(&value.held); field && field->key) {
    field->type = element_type({*field->key}, node.pos, environment);
  }
  if (value.as<FieldType>() || value.as<DType>()) return value;
  if (class_in(value) && derives_from(*class_in(value), "IntEnum")) return {DType{enumeration}};
  return {DType{element_type(value, node.pos, environment)}};
}

}  // namespace plumbline::front
