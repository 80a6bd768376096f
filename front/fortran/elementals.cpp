// The elemental intrinsic functions.
#include "front/fortran/lowering.h"

namespace plumbline::front::fortran {
namespace {

using ir::UnaryOp;

/// The generic names of FORTRAN 77's specific ones.
const std::map<std::string, std::string> kGenerics{
    {"iabs", "abs"},   {"dabs", "abs"},     {"dsqrt", "sqrt"},   {"dexp", "exp"},         {"alog", "log"},
    {"dlog", "log"},   {"alog10", "log10"}, {"dlog10", "log10"}, {"dsin", "sin"},         {"dcos", "cos"},
    {"dtan", "tan"},   {"dasin", "asin"},   {"dacos", "acos"},   {"datan", "atan"},       {"dsinh", "sinh"},
    {"dcosh", "cosh"}, {"dtanh", "tanh"},   {"derf", "erf"},     {"derfc", "erfc"},       {"dgamma", "gamma"},
    {"amax1", "max"},  {"dmax1", "max"},    {"max0", "max"},     {"amin1", "min"},        {"dmin1", "min"},
    {"min0", "min"},   {"amod", "mod"},     {"dmod", "mod"},     {"isign", "sign"},       {"dsign", "sign"},
    {"idim", "dim"},   {"ddim", "dim"},     {"ifix", "int"},     {"idint", "int"},        {"idnint", "nint"},
    {"dint", "aint"},  {"dnint", "anint"},  {"dfloat", "dble"},  {"ieee_is_nan", "isnan"}};

const std::map<std::string, UnaryOp> kFunctionsOfOne{{"abs", UnaryOp::Abs},     {"sqrt", UnaryOp::Sqrt},
                                                     {"exp", UnaryOp::Exp},     {"log", UnaryOp::Log},
                                                     {"log10", UnaryOp::Log10}, {"gamma", UnaryOp::Gamma},
                                                     {"erf", UnaryOp::Erf},     {"erfc", UnaryOp::Erfc},
                                                     {"sin", UnaryOp::Sin},     {"cos", UnaryOp::Cos},
                                                     {"tan", UnaryOp::Tan},     {"asin", UnaryOp::Asin},
                                                     {"acos", UnaryOp::Acos},   {"atan", UnaryOp::Atan},
                                                     {"sinh", UnaryOp::Sinh},   {"cosh", UnaryOp::Cosh},
                                                     {"tanh", UnaryOp::Tanh},   {"asinh", UnaryOp::Asinh},
                                                     {"acosh", UnaryOp::Acosh}, {"atanh", UnaryOp::Atanh},
                                                     {"isnan", UnaryOp::IsNan}, {"ieee_is_finite", UnaryOp::IsFinite}};

const std::map<std::string, UnaryOp> kRoundings{{"nint", UnaryOp::RoundAway},
                                                {"anint", UnaryOp::RoundAway},
                                                {"aint", UnaryOp::Trunc},
                                                {"floor", UnaryOp::Floor},
                                                {"ceiling", UnaryOp::Ceil}};

std::string generic_name(const Node& call) {
  return kGenerics.contains(call[0].text) ? kGenerics.at(call[0].text) : call[0].text;
}

void require_number(const Operand& operand, bool must_be_real, const Node& call) {
  if (must_be_real ? operand.type.is(DataType::Base::Real) : operand.type.is_number()) return;
  refuse(call.pos, fmt::format("`{}` of {}", call[0].text, operand.type.spelling()));
}

}  // namespace

std::optional<Operand> Lowering::elemental_intrinsic(const Node& call) {
  const std::string name = generic_name(call);
  if (name == "merge") {
    const auto given = arguments_named(call, {"tsource", "fsource", "mask"}, 3);
    if (!given[0]->at || !given[0]->type.matches(given[1]->type) || !given[2]->type.is(DataType::Base::Logical))
      refuse(call.pos, "`merge` of these types");
    return elementwise(given[0]->type, {*given[0], *given[1], *given[2]}, call.pos,
                       [&call](const std::vector<ExprRef>& x) { return select(x[2], x[0], x[1], call.pos); });
  }
  if (!kFunctionsOfOne.contains(name)) return function_of_two(call, name);
  const UnaryOp op = kFunctionsOfOne.at(name);
  const Operand operand = *arguments_named(call, {op == UnaryOp::Abs ? "a" : "x"}, 1)[0];
  require_number(operand, op != UnaryOp::Abs, call);
  const DataType type =
      op == UnaryOp::IsNan || op == UnaryOp::IsFinite ? DataType{DataType::Base::Logical} : operand.type;
  return elementwise(type, {operand}, call.pos,
                     [op, &call](const std::vector<ExprRef>& x) { return unary(op, x[0], call.pos); });
}

std::optional<Operand> Lowering::conversion(const Node& call) {
  using Base = DataType::Base;
  static const std::set<std::string> kCasts{"real", "float", "sngl", "dble", "int", "logical"};
  const std::string name = generic_name(call);
  if (!kCasts.contains(name) && !kRoundings.contains(name)) return std::nullopt;
  const auto given = arguments_named(call, {name == "logical" ? "l" : "a", "kind"}, 1);
  if (name != "logical") require_number(*given[0], kRoundings.contains(name), call);
  DataType type = name == "aint" || name == "anint" ? given[0]->type
                  : name == "logical"               ? DataType{Base::Logical}
                  : name == "int" || kRoundings.contains(name)
                      ? DataType{}
                      : DataType{Base::Real, name == "dble" ? 8 : facts_.default_real};
  if (given[1]) type = with_kind(type.base, constant_integer(*given[1], call.pos), call.pos);
  return elementwise(type, {*given[0]}, call.pos, [type, name, &call](const std::vector<ExprRef>& x) {
    return converted(type.stored(), kRoundings.contains(name) ? unary(kRoundings.at(name), x[0], call.pos) : x[0]);
  });
}

std::optional<Operand> Lowering::function_of_two(const Node& call, const std::string& name) {
  static const std::set<std::string> kNames{"max", "min", "mod", "modulo", "sign", "dim"};
  if (!kNames.contains(name)) return std::nullopt;
  Operands operands;
  if (name == "max" || name == "min") {
    for (const Argument& argument : arguments_of(call)) {
      if (argument.value) operands.push_back(*argument.value);
    }
    if (operands.empty()) refuse(call.pos, fmt::format("`{}` of absent arguments", name));
  } else {
    for (const auto& given : arguments_named(call,
                                             {name == "dim" ? "x" : "a", name == "dim"    ? "y"
                                                                         : name == "sign" ? "b"
                                                                                          : "p"},
                                             2))
      operands.push_back(*given);
  }
  Type type = Type::Int8;
  for (const Operand& operand : operands)
    require_number(operand, false, call), type = promote(type, operand.type.stored());
  if (name == "sign") type = operands[0].type.stored();
  return elementwise(DataType::of(type), operands, call.pos, [this, name, &call](const std::vector<ExprRef>& x) {
    using ir::BinaryOp;
    if (name == "sign") return with_sign(x[0], x[1], call.pos);
    if (name.starts_with("mod")) return remainder(x[0], x[1], name == "modulo", call.pos);
    ExprRef result = name == "dim" ? binary(BinaryOp::Subtract, x[0], x[1], call.pos) : x[0];
    if (name == "dim") return binary(BinaryOp::Max, result, zero_of(result->type), call.pos);
    for (const ExprRef& other : std::span(x).subspan(1))
      result = binary(name == "max" ? BinaryOp::Max : BinaryOp::Min, result, other, call.pos);
    return result;
  });
}

/// -0.0 is negative.
ExprRef Lowering::with_sign(const ExprRef& size, const ExprRef& sign, const SourcePos& pos) {
  const ExprRef magnitude = shared(unary(UnaryOp::Abs, size, pos));
  const ExprRef is_negative =
      is_float(sign->type) ? unary(UnaryOp::SignBit, sign, pos) : binary(ir::BinaryOp::Less, sign, whole(0), pos);
  return select(is_negative, unary(UnaryOp::Negate, magnitude, pos), magnitude, pos);
}

ExprRef Lowering::remainder(const ExprRef& dividend, const ExprRef& divisor, bool takes_divisors_sign,
                            const SourcePos& pos) {
  using ir::BinaryOp;
  const ExprRef a = shared(dividend), p = shared(divisor);
  const Type type = promote(a->type, p->type);
  const ExprRef rest =
      is_float(type)
          ? with_sign(binary(BinaryOp::Modulo, unary(UnaryOp::Abs, a, pos), unary(UnaryOp::Abs, p, pos), pos), a, pos)
          : binary(BinaryOp::Subtract, a, binary(BinaryOp::Multiply, binary(BinaryOp::Divide, a, p, pos), p, pos), pos);
  if (!takes_divisors_sign) return rest;
  const ExprRef r = shared(rest), zero = zero_of(type);
  const ExprRef signs_differ =
      binary(BinaryOp::NotEqual, binary(BinaryOp::Less, r, zero, pos), binary(BinaryOp::Less, p, zero, pos), pos);
  const ExprRef moved = binary(BinaryOp::Add, r, select(signs_differ, p, zero, pos), pos);
  return select(binary(BinaryOp::Equal, r, zero, pos), is_float(type) ? with_sign(zero, p, pos) : zero, moved, pos);
}

}  // namespace plumbline::front::fortran
