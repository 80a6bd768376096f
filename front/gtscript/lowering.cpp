#include "front/gtscript/lowering.h"

#include <algorithm>

#include "front/python/library.h"
#include "ir/spelling.h"

namespace plumbline::front {
namespace {

/// Whether it has `from __future__ import annotations`.
bool postpones_annotations(const Line& file) {
  return std::ranges::any_of(file.body, [](const Line* line) {
    return line->word(1) == "__future__" && std::ranges::count(line->tokens, "annotations", &Token::text) > 0;
  });
}

}  // namespace

Lowering::Lowering(Module& module, const Line& def)
    : module_(module), stencil_(module.function(def)), options_(module, def) {
  // The stencil's own names stay as they are, so those of its functions must keep clear of them.
  taken_names_.insert(stencil_.assigned.begin(), stencil_.assigned.end());
  taken_names_.insert({"I", "J", "K"});
}

Parsed Lowering::run() {
  program_.name = stencil_.name.text;
  program_.pos = stencil_.name.pos;
  program_.literal_int = options_.literal_int();
  program_.literal_float = options_.literal_float();
  Frame frame{&stencil_, options_.place()};
  for (const Parameter& parameter : stencil_.parameters) declare_parameter(parameter, frame);
  each_live(stencil_.body, frame, [&](const Statement& statement) {
    if (statement.form == Form::With) return lower_computation(statement, frame);
    if (statement.form == Form::Declare) return declare_filled(statement, frame);
    illegal(statement.pos, "statement-placement", "this statement stands outside every computation",
            "put it under `with computation(PARALLEL), interval(...):`");
  });
  return std::move(parsed_);
}

void Lowering::declare_parameter(const Parameter& parameter, Frame& frame) {
  const Node& name = parameter.name;
  if (!parameter.annotation) {
    illegal(name.pos, "signature", fmt::format("the parameter `{}` has no annotation", name.text),
            fmt::format("give it a type, as in `{0}: Field[np.float64]` or `{0}: float`", name.text));
  }
  const Environment environment{{stencil_.line}, {}, environment_of(frame).dtypes};
  Node annotation = *parameter.annotation;
  // A postponed annotation is a string: GT4Py sees `dt: float` as `dt: "float"`, and asks `dtypes` first.
  if (annotation.kind == Kind::Name && postpones_annotations(module_.lines().front()) &&
      options_.dtype(annotation.text))
    annotation.kind = Kind::String;
  const Value type = module_.annotation(annotation, environment, program_.literal_int);
  const auto* scalar = type.as<DType>();
  const ir::FieldId id =
      add_field(name.text, true, scalar ? FieldType{{}, scalar->type} : *type.as<FieldType>(), name.pos);
  ir::Field& field = program_.fields[frame.fields[name.text] = id];
  field.role = scalar ? ir::Role::Scalar : ir::Role::Field;
  if (!scalar && field.axes == ir::Axes{} && field.data_dims.empty()) {
    note_addition(parameter.annotation->pos, "scalar-result", "a `Scalar` result");
  }
  // A default is never used, since a call gives every value. GT4Py still refuses a literal of the wrong kind.
  if (!parameter.fallback || parameter.fallback->kind != Kind::Number) return;
  if (scalar && number_of(*parameter.fallback).dtype.type == scalar->type) return;
  illegal(parameter.fallback->pos, "signature", fmt::format("the default of `{}` does not have its type", name.text),
          "a default is `None` or has exactly the annotated type, as in `x: float = 1.0`");
}

void Lowering::declare_filled(const Statement& statement, Frame& frame) {
  const Node& name = statement.parts[0];
  if (name.kind != Kind::Name || statement.parts.size() < 3 || frame.fields.contains(name.text)) {
    illegal(statement.pos, "declaration", "a declaration before the computations needs a new name and a value",
            "write it as `t: Field[IJK, (np.float64, (3,))] = 0`");
  }
  const FieldType type = declared_type(statement.parts[1], frame, false);
  if (!type.axes.i || !type.axes.j) {
    illegal(statement.parts[1].pos, "declaration", "a temporary with a starting value must have the I and J axes",
            "declare it as a `Field[IJK, ...]`");
  }
  const Node& start = statement.parts[2];
  const Value value = constant(start, frame);
  const ir::ExprRef literal = literal_of(value, start);
  // As in GT4Py, it has the field's precision and not that of literals.
  const Number given =
      is_float(literal->type) ? python_float(value.as<Number>()->real) : python_int(value.as<Number>()->integer);
  const ir::FieldId id = add_temporary(name, frame, type);
  warn_if_truncated(id, *literal, statement.pos);
  program_.fields[id].fill = literal_of({converted(given, {type.type}, start.pos)}, start);
}

/// Inside a stencil, `Field`, `np` and the names of types are matched by spelling.
FieldType Lowering::declared_type(const Node& annotation, Frame& frame, bool in_block) {
  Environment environment = environment_of(frame, false);

  environment.inner = [&, outer = environment.inner](const Node& name) -> std::optional<Value> {
    if (in_block && name.text == "int") return Value{DType{program_.literal_int}};
    if (in_block && name.text == "float") return Value{DType{program_.literal_float}};
    if (auto value = predefined(name.text)) return value;
    if (auto value = options_.dtype(name.text)) return value;
    if (!in_block) return outer(name);
    if (auto value = module_.ndsl_dtype(name.text)) return value;
    illegal(name.pos, "bad-type", fmt::format("an annotation inside a block does not see `{}`", name.text),
            fmt::format("spell the type out, as in `float32` or `Field[IJ, np.float64]`; if the model passes it in "
                        "`dtypes`, give `-D {}=TYPE`",
                        name.text));
  };
  const Value type = module_.annotation(annotation, environment, program_.literal_int);
  return type.as<DType>() ? FieldType{ir::kIJK, type.as<DType>()->type} : *type.as<FieldType>();
}

ir::FieldId Lowering::add_temporary(const Node& name, Frame& frame, FieldType type) {
  if (auto declared = frame.declared.extract(name.text)) type = std::move(declared.mapped());
  const bool own = !frame.caller && name.text != "I" && name.text != "J" && name.text != "K";
  return frame.fields[name.text] = add_field(name.text, own, std::move(type), name.pos);
}

ir::FieldId Lowering::add_field(const std::string& hint, bool keeps_name, FieldType type, const SourcePos& pos) {
  charge(1, pos);
  std::string name = hint;
  while (!taken_names_.insert(name).second && !keeps_name) name = fmt::format("{}_{}", hint, ++name_counts_[hint]);
  program_.fields.push_back({std::move(name), in_scan_ ? ir::Role::ScanLocal : ir::Role::Temporary, type.type,
                             in_scan_ ? ir::kIJ : type.axes, std::move(type.data_dims), nullptr, pos});
  return program_.fields.size() - 1;
}

Environment Lowering::environment_of(const Frame& frame, bool sees_fields) {
  const auto inner = [this, &frame, sees_fields](const Node& name) -> std::optional<Value> {
    if (sees_fields && (frame.fields.contains(name.text) || frame.tuples.contains(name.text))) {
      illegal(name.pos, "not-constant",
              fmt::format("`{}` varies at run time, but a constant is needed here", name.text),
              "use a literal, a constant of the module or an external");
    }
    if (frame.externals.contains(name.text)) return options_.external(name);
    if (name.text == "I" || name.text == "J" || name.text == "K") return predefined(name.text);
    if (!sees_fields || !frame.function->assigned.contains(name.text)) return std::nullopt;
    illegal(name.pos, "read-before-assignment", fmt::format("`{}` is read before its first assignment", name.text),
            "assign it earlier in the text; if a constant of the module is meant, rename the temporary");
  };
  return {frame.place, inner, [this](const std::string& key) { return options_.dtype(key); }};
}

Value Lowering::constant(const Node& node, const Frame& frame) {
  try {
    return module_.evaluate(node, environment_of(frame));
  } catch (const InputError& error) {
    const Diagnostic& cause = error.diagnostic();
    const std::string name = dotted_name(node);
    if (!cause.help.empty() || name.empty()) throw;
    unreadable(cause.pos, cause.rule, cause.message, fmt::format("give its value with `-D {}=VALUE`", name));
  }
}

void Lowering::charge(std::int64_t nodes, const SourcePos& pos) {
  nodes_ += nodes;
  if (nodes_ <= kMaxNodes) return;
  unreadable(pos, "limit",
             fmt::format("with functions inlined and vectors unrolled the stencil passes {} nodes, which is the limit",
                         kMaxNodes),
             "split it into several stencils, or walk the data dimensions with a loop");
}

void Lowering::warn(Diagnostic warning) {
  if (warned_.emplace(warning.pos.source.get(), warning.pos.line, warning.pos.column, warning.rule).second) {
    parsed_.warnings.push_back(std::move(warning));
  }
}

void Lowering::note_addition(const SourcePos& pos, std::string_view rule, std::string_view what) {
  const auto same = [&](const Diagnostic& addition) { return addition.rule == rule; };
  if (std::any_of(parsed_.additions.begin(), parsed_.additions.end(), same)) return;
  parsed_.additions.push_back(
      {pos, fmt::format("{} is Plumbline's addition, which GT4Py would refuse", what), "", std::string(rule)});
}

}  // namespace plumbline::front
