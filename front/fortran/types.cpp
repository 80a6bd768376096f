// Types and kinds.
#include "front/fortran/lowering.h"
#include "front/python/errors.h"

namespace plumbline::front::fortran {

using Base = DataType::Base;

Lowering::Context Lowering::context_of(Scope& scope) const {
  Frame* frame = context_.frame;
  while (frame && frame->scope != &scope) frame = frame->host;
  return {&scope, frame};
}

DataType Lowering::type_of(const Symbol& symbol) {
  const Descent descent(depth_, symbol.pos);
  const Node* spec = symbol.type ? symbol.type : symbol.owner->implicit_type(symbol.name);
  if (symbol.has("procedure") || (symbol.has("dummy") && symbol.has("external")))
    refuse(symbol.pos, fmt::format("`{}`, which is a dummy procedure or a procedure pointer", symbol.name));
  for (const char* attribute : {"common", "equivalence", "enumerator"}) {
    if (symbol.has(attribute))
      refuse(symbol.pos, fmt::format("`{}`, which is in a `{}` statement", symbol.name, attribute));
  }
  if (!spec) reject(symbol.pos, fmt::format("`{}` has no type", symbol.name), "declare it");
  DataType type;
  ir::Body ignored;
  within(context_of(*symbol.owner), ignored, symbol.pos, [&] { type = type_from(*spec, symbol.length); });
  return type;
}

DataType Lowering::type_from(const Node& spec, const Node* length) {
  if (spec.text == "derived") {
    const Symbol* type = library_.resolve(*context_.scope, spec[0].text, spec.pos);
    if (!type || !type->components) refuse(spec.pos, fmt::format("the type `{}`, which is not defined", spec[0].text));
    return {Base::Derived, 0, type};
  }
  if (spec.text == "character") {
    const Node& given = length ? *length : spec[1];
    if (given.is("star")) return {Base::Character, 1};
    bool is_constant = true;
    for_each_node(given, [&](const Node& part) {
      const Symbol* symbol = part.is("name") ? library_.look_up(*context_.scope, part.text).symbol : nullptr;
      is_constant &= !symbol || symbol->has("parameter");
    });
    return {Base::Character, 1, nullptr,
            !is_constant       ? std::nullopt
            : given.is_given() ? whole_value(integer(given))
                               : 1};
  }
  if (spec.text == "double precision") return {Base::Real, 8};
  if (spec.text != "real" && spec.text != "integer" && spec.text != "logical")
    refuse(spec.pos, fmt::format("the type `{}`", spec.text));
  const Base base = spec.text == "real" ? Base::Real : spec.text == "integer" ? Base::Integer : Base::Logical;
  return with_kind(base,
                   spec[0].is_given()   ? constant_integer(spec[0])
                   : base == Base::Real ? facts_.default_real
                                        : 4,
                   spec.pos);
}

DataType Lowering::with_kind(Base base, std::int64_t kind, const SourcePos& pos) const {
  if (kind == 4 || kind == 8 || (base != Base::Real && (kind == 1 || kind == 2))) return {base, static_cast<int>(kind)};
  refuse(pos, fmt::format("the type `{}`", DataType{base, static_cast<int>(kind)}.spelling()));
}

std::int64_t Lowering::constant_integer(const Node& expression) {
  return constant_integer(evaluate(expression), expression.pos);
}

std::int64_t Lowering::constant_integer(const Operand& operand, const SourcePos& pos) {
  const std::optional<std::int64_t> value =
      operand.type.is(Base::Integer) && operand.rank() == 0 ? whole_value(operand.value()) : std::nullopt;
  if (!value) refuse(pos, "this, unless it is a constant integer");
  return *value;
}

ExprRef Lowering::integer(const Node& expression) {
  const Operand operand = evaluate(expression);
  if (!operand.type.is(Base::Integer) || operand.rank() != 0) reject(expression.pos, "this must be a scalar integer");
  return operand.value();
}

ExprRef Lowering::condition(const Node& expression) {
  const Operand operand = evaluate(expression);
  if (!operand.type.is(Base::Logical) || operand.rank() != 0) reject(expression.pos, "this must be a scalar logical");
  return operand.value();
}

}  // namespace plumbline::front::fortran
