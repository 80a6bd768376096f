// Constant expressions, by Python's rules.
#include "front/python/errors.h"
#include "front/python/library.h"
#include "front/python/module.h"

namespace plumbline::front {
namespace {

Dictionary dictionary_of(const Node& node, std::size_t first, const Environment& environment, bool attributes) {
  Node entries{Kind::Dict, "", node.pos, {node.parts.begin() + static_cast<std::ptrdiff_t>(first), node.parts.end()}};
  return {std::make_shared<const Node>(std::move(entries)), environment.place, attributes, node.pos};
}

Position position_on(ir::Axes axis, const Value& index, const SourcePos& pos) {
  const auto* number = index.as<Number>();
  if (axis.i + axis.j + axis.k != 1 || !number || !is_integer(number->dtype.type) ||
      (number->integer != 0 && number->integer != -1)) {
    illegal(pos, "axis-position", "a position on an axis starts from its first point or its last",
            "write `I[0] + 1` for the second point and `I[-1] - 1` for the last but one");
  }
  return {axis, number->integer < 0, number->integer};
}

}  // namespace

Value Module::evaluate(const Node& node, const Environment& environment) {
  const Descent descent(depth_, node.pos);
  step(node.pos);
  switch (node.kind) {
    case Kind::Name: return evaluate_name(node, environment);
    case Kind::Number: return {number_of(node)};
    case Kind::String: return {node.text};
    case Kind::Attribute: return evaluate_attribute(node, environment);
    case Kind::Subscript: return evaluate_subscript(node, environment);
    case Kind::Call: return evaluate_call(node, environment);
    case Kind::Dict: return {dictionary_of(node, 0, environment, false)};
    case Kind::Absent: return {None{}};
    case Kind::Tuple: return evaluate_sequence(node, environment);
    case Kind::Unary:
    case Kind::Binary:
    case Kind::Chain:
    case Kind::Conditional: return evaluate_operation(node, environment);
    case Kind::Opaque: cannot_evaluate(node.pos, "Plumbline does not evaluate " + node.text);
    case Kind::Ellipsis:
    case Kind::Keyword:
    case Kind::Starred:
    case Kind::Slice: break;
  }
  cannot_evaluate(node.pos, "Plumbline does not evaluate this kind of expression");
}

Value Module::evaluate_name(const Node& node, const Environment& environment) {
  if (node.text == "None") return {None{}};
  if (node.text == "True" || node.text == "False") return {python_bool(node.text == "True")};
  std::optional<Value> value = environment.inner ? environment.inner(node) : std::nullopt;
  if (!value) value = lookup(node, environment.place);
  if (value) return std::move(*value);
  if (!environment.place.in_body) {
    unreadable(node.pos, "unknown-constant", fmt::format("`{}` is not defined before this", node.text),
               fmt::format("define it above, or give it with `-D {}=VALUE`", node.text));
  }
  illegal(node.pos, "unknown-name", fmt::format("`{}` is not defined", node.text),
          fmt::format("assign it before this, define it above the `def`, or give it with `-D {}=VALUE`", node.text));
}

Value Module::evaluate_sequence(const Node& node, const Environment& environment) {
  std::vector<Value> members;
  for (const Node& part : node.parts) members.push_back(evaluate(part, environment));
  if (node.text == "[") require_unchanged(node.pos, {}, Suspicion::Handing);
  return {std::make_shared<const std::vector<Value>>(std::move(members))};
}

Value Module::evaluate_operation(const Node& node, const Environment& environment) {
  if (node.kind == Kind::Conditional) {
    return evaluate(node[truth_of(evaluate(node[1], environment), node[1].pos) ? 0 : 2], environment);
  }
  Value left = evaluate(node[0], environment);
  if (node.kind == Kind::Unary) return apply(node.text, left, node.pos);
  if (node.text == "and" || node.text == "or") {
    return truth_of(left, node[0].pos) == (node.text == "or") ? left : evaluate(node[1], environment);
  }
  if (node.kind == Kind::Binary) return apply(node.text, left, evaluate(node[1], environment), node.pos);
  for (std::size_t op = 1; op < node.parts.size(); op += 2) {
    Value right = evaluate(node[op + 1], environment);
    if (!truth_of(apply(node[op].text, left, right, node.pos), node.pos)) return {python_bool(false)};
    left = std::move(right);
  }
  return {python_bool(true)};
}

Value Module::evaluate_attribute(const Node& node, const Environment& environment) {
  const std::string spelled = dotted_name(node);
  if (auto value = defined(spelled)) return *value;
  if (node.text == "value" && node[0].kind == Kind::Attribute && !defined(dotted_name(node[0]))) {
    const Line* type = class_in(evaluate(node[0][0], environment));
    if (type && is_enumeration(*type)) return enumeration_value(*type, node[0]);
  }
  const Value owner = evaluate(node[0], environment);
  if (const auto* symbol = owner.as<Symbol>()) return imported(symbol->path + "." + node.text, node);
  try {
    return attribute_of(owner, node);
  } catch (const InputError& error) {
    // Only the whole name can be given with `-D`.
    const Diagnostic& cause = error.diagnostic();
    if (cause.rule != "unknown-constant" || spelled.empty()) throw;
    unreadable(node.pos, cause.rule, fmt::format("the value of `{}` is not known", spelled),
               fmt::format("give its value with `-D {}=VALUE`", spelled),
               cause.notes.empty() ? std::vector<Note>{{cause.pos, cause.message}} : cause.notes);
  }
}

Value Module::attribute_of(const Value& owner, const Node& node) {
  if (const Line* definition = class_in(owner)) return class_attribute(*definition, node);
  if (owner.as<Number>() && node.text == "value") return owner;
  if (const auto* object = owner.as<Dictionary>(); object && object->attributes) {
    if (object->type) return instance_attribute(*object, node);
    if (auto value = entry(*object, {node.text})) return *value;
  }
  cannot_evaluate(node.pos, fmt::format("Plumbline knows no attribute `{}` of this", node.text));
}

Value Module::evaluate_subscript(const Node& node, const Environment& environment) {
  const Value owner = evaluate(node[0], environment);
  if (owner.is("gtscript.Field") || owner.is("gtscript.GlobalTable") || owner.is("gtscript.Scalar")) {
    return {field_type(owner.as<Symbol>()->path, node[1], environment)};
  }
  if (auto type = next_subscript(owner, node, environment)) return *type;
  require_known(owner, node[0].pos);
  if (const auto* axis = owner.as<ir::Axes>()) {
    return {position_on(*axis, node[1].kind == Kind::Slice ? Value{} : evaluate(node[1], environment), node.pos)};
  }
  const Value index = evaluate(node[1], environment);
  require_known(index, node[1].pos);
  if (const auto* dictionary = owner.as<Dictionary>(); dictionary && !dictionary->attributes) {
    if (auto value = entry(*dictionary, index)) return *value;
  }
  if (owner.as<Sequence>() && index.as<Number>() && is_integer(index.as<Number>()->dtype.type)) {
    const std::vector<Value>& members = **owner.as<Sequence>();
    const std::int64_t at = index.as<Number>()->integer, size = std::ssize(members);
    if (at >= -size && at < size) return members[static_cast<std::size_t>(at < 0 ? at + size : at)];
  }
  cannot_evaluate(node.pos, "Plumbline knows no such item of this");
}

/// The object whose attributes are the arguments of `call`. Those given by position are for `fields` in turn.
Dictionary Module::record_of(const Node& call, const std::vector<std::string>& fields, const Environment& environment) {
  Node named = call;
  for (std::size_t n = 1; n < named.parts.size(); ++n) {
    Node& argument = named.parts[n];
    if (argument.kind == Kind::Keyword || (argument.kind == Kind::Starred && argument.text == "**")) continue;
    if (argument.kind == Kind::Starred || n > fields.size())
      cannot_evaluate(argument.pos, "Plumbline knows no field for this");
    argument = Node{Kind::Keyword, fields[n - 1], argument.pos, {argument}};
  }
  return dictionary_of(named, 1, environment, true);
}

/// Nothing unless the call is one whose arguments are kept as they are written.
std::optional<Value> Module::construct(const Value& callee, const Node& call, const Environment& environment) {
  if (const Line* definition = class_in(callee)) return instantiate(*definition, call, environment);
  if (callee.is("enum.auto")) return automatic_value(*environment.place.line, call.pos);
  if (callee.is("dataclasses.field")) return field_default(call, environment);
  if (auto made = next_call(callee, call, environment)) return made;
  const bool is_frozen = callee.as<Symbol>() && callee.as<Symbol>()->path.starts_with("gt4py.eve.") &&
                         callee.as<Symbol>()->path.ends_with(".FrozenNamespace");
  if (is_frozen) {
    Dictionary members = dictionary_of(call, 1, environment, true);
    members.made = {};
    return Value{std::move(members)};
  }
  if (callee.is("builtins.dict") || callee.is("types.SimpleNamespace")) {
    return Value{dictionary_of(call, 1, environment, !callee.is("builtins.dict"))};
  }
  const std::optional<std::vector<std::string>> fields = named_tuple_fields(callee);
  if (!fields) return std::nullopt;
  Dictionary record = record_of(call, *fields, environment);
  record.made = {};
  return Value{std::move(record)};
}

Value Module::evaluate_call(const Node& node, const Environment& environment) {
  Value callee;
  try {
    callee = evaluate(node[0], environment);
  } catch (const InputError& error) {
    // No `-D` can supply a Python function, so it is the call's result that is unknown.
    if (error.diagnostic().rule != "unknown-constant") throw;
  }
  if (auto object = construct(callee, node, environment)) return *object;
  std::vector<Value> arguments;
  if (callee.as<DType>() || callee.as<Symbol>()) {
    // NumPy's functions convert their operands to a `dtype` that is given.
    const Node& last = node.parts.back();
    const bool is_typed = last.kind == Kind::Keyword && last.text == "dtype" && callee.as<Symbol>() &&
                          callee.as<Symbol>()->path.starts_with("numpy.");
    for (std::size_t n = 1; n < node.parts.size() - (is_typed ? 1 : 0); ++n) {
      arguments.push_back(evaluate(node[n], environment));
      if (!is_typed) continue;
      Value type = evaluate(last[0], environment);
      if (const auto* dtype = type.as<DType>()) type = {DType{dtype->type}};
      arguments.back() = call_library(type, {arguments.back()}, node);
    }
  }
  const Line* counted = callee.is("builtins.len") && arguments.size() == 1 ? class_in(arguments[0]) : nullptr;
  if (counted && is_enumeration(*counted)) return enumeration_length(*counted, node.pos);
  if (auto value = ndsl_call(callee, arguments)) return *value;
  return call_library(callee, arguments, node);
}

std::optional<Value> Module::entry(const Dictionary& dictionary, const Value& key) {
  const auto* name = key.as<std::string>();
  const Member::Kind kind = dictionary.attributes ? Member::Kind::Attribute : Member::Kind::Item;
  require_unchanged(dictionary.made, {kind, name ? std::optional(*name) : std::nullopt}, Suspicion::Handing);
  return find_entry(dictionary, key);
}

std::optional<Value> Module::find_entry(const Dictionary& dictionary, const Value& key) {
  const Descent descent(depth_, dictionary.entries->pos);
  const Environment environment{dictionary.place};
  const std::vector<Node>& entries = dictionary.entries->parts;
  for (auto item = entries.rbegin(); item != entries.rend(); ++item) {
    step(item->pos);
    if (item->kind == Kind::Keyword) {
      if (key == Value{item->text}) return evaluate((*item)[0], environment);
    } else if (item->kind == Kind::Slice) {
      if (are_equal(key, evaluate((*item)[0], environment), item->pos)) {
        return evaluate((*item)[1], environment);
      }
    } else {
      const Value merged = evaluate(item->kind == Kind::Starred ? (*item)[0] : *item, environment);
      require_known(merged, item->pos);
      if (!merged.as<Dictionary>() || merged.as<Dictionary>()->attributes)
        cannot_evaluate(item->pos, "this is no dictionary");
      if (auto value = entry(*merged.as<Dictionary>(), key)) return value;
    }
  }
  return std::nullopt;
}

}  // namespace plumbline::front
