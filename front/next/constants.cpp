#include "front/next/constants.h"

#include <algorithm>

#include "front/python/errors.h"
#include "support/text.h"

namespace plumbline::front {
namespace {

constexpr std::string_view kPackage = "gt4py.next.", kStaggered = "_Staggered";

Value construct_of(std::string_view name, std::vector<Value> parts) {
  return {Construct{std::string(name), std::make_shared<const std::vector<Value>>(std::move(parts))}};
}

Value value_of_dimension(const ir::Dimension& dimension) {
  return construct_of(next::kDimension, {{dimension.name}, {python_int(static_cast<std::int64_t>(dimension.kind))}});
}

/// It is written into the text that backends get.
std::string plain_name(const Value& value, const SourcePos& pos) {
  const auto* name = value.as<std::string>();
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c >= 0x80; };
  if (!name || name->empty() || !std::ranges::all_of(*name, is_plain))
    cannot_evaluate(pos, "this is no name of letters, digits and `_`");
  return *name;
}

ir::Dimension::Kind kind_in(const Value& value, const SourcePos& pos) {
  using enum ir::Dimension::Kind;
  const std::string name =
      value.as<std::string>() ? "dimensionkind." + *value.as<std::string>() : lower_case(next::name_in_package(value));
  for (const auto& [spelling, kind] : {std::pair{"horizontal", Horizontal}, {"local", Local}, {"vertical", Vertical}}) {
    if (name == std::string("dimensionkind.") + spelling) return kind;
  }
  cannot_evaluate(pos, "this is no `DimensionKind`");
}

std::vector<Value> only_dimensions(std::vector<Value> values, const SourcePos& pos) {
  for (const Value& value : values) {
    require_known(value, pos);
    if (!value.made_by(next::kDimension)) cannot_evaluate(pos, "only dimensions may stand here");
  }
  return values;
}

std::vector<Value> parts_of(const Value& value) {
  if (const Construct* dims = value.made_by(next::kDims)) return *dims->parts;
  return value.as<Sequence>() ? **value.as<Sequence>() : std::vector{value};
}

/// A generic alias has one variable, for the type of its elements.
Value with_variable(const Value& type, const Value& argument) {
  if (type.made_by(next::kVariable)) return argument;
  const Construct* made = type.as<Construct>();
  if (!made) return type;
  std::vector<Value> parts;
  for (const Value& part : *made->parts) parts.push_back(with_variable(part, argument));
  return construct_of(made->name, std::move(parts));
}

}  // namespace

std::optional<Value> Module::next_call(const Value& callee, const Node& call, const Environment& environment) {
  if (callee.is("typing.TypeVar")) return construct_of(next::kVariable, {});
  const std::string name = next::name_in_package(callee);
  const auto given = [&](const Node* argument) {
    if (!argument) cannot_evaluate(call.pos, "this call lacks an argument");
    return evaluate(*argument, environment);
  };
  if (name == "Dimension") {
    const std::vector<const Node*> arguments = bind_arguments(call, {"value", "kind"});
    return value_of_dimension({arguments[1] ? kind_in(given(arguments[1]), call.pos) : ir::Dimension::Kind::Horizontal,
                               plain_name(given(arguments[0]), call.pos)});
  }
  if (name == "flip_staggered" || name == "as_non_staggered") {
    const ir::Dimension dimension =
        *next::dimension_in(only_dimensions({given(bind_arguments(call, {"dim"})[0])}, call.pos)[0]);
    return value_of_dimension(name == "flip_staggered" || next::is_staggered(dimension) ? next::flipped(dimension)
                                                                                        : dimension);
  }
  if (name != "FieldOffset") return std::nullopt;
  const std::vector<const Node*> arguments = bind_arguments(call, {"value", "source", "target"});
  std::vector<Value> parts = parts_of(given(arguments[2]));
  if (parts.empty() || parts.size() > 2) cannot_evaluate(call.pos, "the target of an offset is one dimension, or two");
  parts.insert(parts.begin(), given(arguments[1]));
  parts = only_dimensions(std::move(parts), call.pos);
  parts.insert(parts.begin(), Value{plain_name(given(arguments[0]), call.pos)});
  return construct_of(next::kOffset, std::move(parts));
}

std::optional<Value> Module::next_subscript(const Value& owner, const Node& node, const Environment& environment) {
  if (owner.made_by(next::kField) || owner.made_by(next::kTuple))
    return with_variable(owner, evaluate(node[1], environment));
  const std::string name = next::name_in_package(owner);
  if (name == "tuple" || owner.is("builtins.tuple") || owner.is("typing.Tuple"))
    return construct_of(next::kTuple, parts_of(evaluate(node[1], environment)));
  if (name == "Dims")
    return construct_of(next::kDims, only_dimensions(parts_of(evaluate(node[1], environment)), node.pos));
  if (name != "Field") return std::nullopt;
  if (node[1].kind != Kind::Tuple || node[1].parts.size() != 2)
    cannot_evaluate(node.pos, "write `Field[Dims[...], TYPE]`");
  std::vector<Value> parts = only_dimensions(parts_of(evaluate(node[1][0], environment)), node[1][0].pos);
  parts.insert(parts.begin(), evaluate(node[1][1], environment));
  return construct_of(next::kField, std::move(parts));
}

namespace next {

std::string name_in_package(const Value& value) {
  const Symbol* symbol = value.as<Symbol>();
  return symbol && symbol->path.starts_with(kPackage) ? symbol->path.substr(kPackage.size()) : "";
}

std::optional<ir::Dimension> dimension_in(const Value& value) {
  const Construct* made = value.made_by(kDimension);
  if (!made) return std::nullopt;
  return ir::Dimension{static_cast<ir::Dimension::Kind>((*made)[1].as<Number>()->integer),
                       *(*made)[0].as<std::string>()};
}

bool is_staggered(const ir::Dimension& dimension) { return dimension.name.starts_with(kStaggered); }

ir::Dimension flipped(ir::Dimension dimension) {
  return {dimension.kind, is_staggered(dimension) ? dimension.name.substr(kStaggered.size())
                                                  : std::string(kStaggered) + dimension.name};
}

const Node* Callable::option(std::string_view keyword) const {
  const auto found = std::ranges::find_if(
      decorator.parts, [&](const Node& part) { return part.kind == Kind::Keyword && part.text == keyword; });
  return found == decorator.parts.end() ? nullptr : &(*found)[0];
}

std::optional<Callable> callable_at(Module& module, const Line& def) {
  using enum Callable::Role;
  if (!def.is("def") || def.tokens.size() < 2) return std::nullopt;
  for (const Line* line : def.decorators()) {
    std::string name;
    Node node;
    try {
      node = Cursor(*line, 1).expression();
      const Node& callee = node.kind == Kind::Call ? node[0] : node;
      if (!dotted_name(callee).empty()) name = name_in_package(module.evaluate(callee, {{line}}));
    } catch (const InputError& error) {
      if (error.diagnostic().rule == "limit") throw;
    }
    for (const auto& [spelling, role] :
         {std::pair{"program", Program}, {"field_operator", Operator}, {"scan_operator", Scan}}) {
      if (name == spelling) return Callable{role, &def, std::move(node), {line}};
    }
  }
  return std::nullopt;
}

std::vector<RecordMember> members_of_record(Module& module, const Line& definition, const SourcePos& use) {
  const std::vector<Node> bases = bases_of(definition);
  const bool is_record = bases.empty() ? module.decorator(definition, "dataclass").has_value()
                                       : bases.size() == 1 && module.names(bases[0], {&definition}, "NamedTuple");
  if (!is_record) {
    unreadable(use, "collection", fmt::format("`{}` is no named collection", definition.word(1)),
               "use a `NamedTuple`, or a dataclass without a base");
  }
  std::vector<RecordMember> members;
  for (const Line* line : definition.body) {
    if (line->body.empty() && line->word(1) == ":")
      members.push_back({std::string(line->word(0)), Cursor(*line, 2).expression(), {line}});
  }
  return members;
}

}  // namespace next
}  // namespace plumbline::front
