// The functions that gt4py.next exports for use in an operator.
#include <algorithm>

#include "front/next/lowering.h"
#include "front/python/library.h"

namespace plumbline::front::next {
namespace {

const std::map<std::string, ir::UnaryOp>& functions_of_one() {
  using enum ir::UnaryOp;
  static const std::map<std::string, ir::UnaryOp> functions{
      {"abs", Abs},       {"neg", Negate},    {"sqrt", Sqrt},   {"cbrt", Cbrt},   {"exp", Exp},
      {"log", Log},       {"gamma", Gamma},   {"floor", Floor}, {"ceil", Ceil},   {"trunc", Trunc},
      {"sin", Sin},       {"cos", Cos},       {"tan", Tan},     {"arcsin", Asin}, {"arccos", Acos},
      {"arctan", Atan},   {"sinh", Sinh},     {"cosh", Cosh},   {"tanh", Tanh},   {"arcsinh", Asinh},
      {"arccosh", Acosh}, {"arctanh", Atanh}, {"isnan", IsNan}, {"isinf", IsInf}, {"isfinite", IsFinite}};
  return functions;
}

void require_count(const Node& call, std::size_t count) {
  if (call.parts.size() == count + 1 && std::ranges::count(call.parts, Kind::Keyword, &Node::kind) == 0) return;
  illegal(call.pos, "call-arguments", fmt::format("`{}` takes {} argument(s), by position", call[0].text, count),
          "give it just those");
}

}  // namespace

Item Lowering::call_builtin(const std::string& name, const Node& call) {
  using ir::BinaryOp;
  if (const auto function = functions_of_one().find(name); function != functions_of_one().end()) {
    require_count(call, 1);
    const Term x = term_of(call[1]);
    require_numbers(name, x, x, call.pos);
    if (function->second > ir::UnaryOp::Abs && !is_float(x.type()))
      illegal(call.pos, "operand-type", fmt::format("`{}` needs a float, and has {}", name, name_of(x.type())),
              "convert it with `astype`");
    return {unary(function->second, x, call.pos)};
  }
  if (is_among(name, "minimum maximum power fmod")) {
    require_count(call, 2);
    const Term a = term_of(call[1]), b = term_of(call[2]);
    require_numbers(name, a, b, call.pos);
    if (name == "fmod") return {truncated_remainder(a, b, call.pos)};
    return {binary(name == "power"     ? BinaryOp::Power
                   : name == "minimum" ? BinaryOp::Min
                                       : BinaryOp::Max,
                   a, b, call.pos)};
  }
  if (is_among(name, "neighbor_sum min_over max_over"))
    return {reduce(name == "neighbor_sum" ? BinaryOp::Add : name == "min_over" ? BinaryOp::Min : BinaryOp::Max, call)};
  if (name == "where" || name == "concat_where") return require_count(call, 3), call_choice(name, call);
  if (name == "broadcast") return require_count(call, 2), call_broadcast(call);
  if (name == "as_offset") return require_count(call, 2), Item{shift_by_field(call)};
  if (name != "astype")
    unreadable(call[0].pos, "unknown-function", fmt::format("Plumbline knows no function `{}` of gt4py.next", name),
               "use the built-ins that the manual lists");
  require_count(call, 2);
  const Item value = evaluate(call[1]), type = evaluate(call[2]);
  const Spec spec = spec_in(type.as<Value>() ? *type.as<Value>() : Value{}, call[2].pos);
  if (spec.is_field || spec.has_members)
    illegal(call[2].pos, "bad-type", "`astype` needs a scalar type", "write `astype(x, float32)`");
  return map_terms(value, call[1].pos, [&](const Term& term) { return cast(spec.type, term, call.pos); });
}

Item Lowering::call_type(DType type, const Node& call) {
  require_count(call, 1);
  if (active_.empty())
    illegal(call.pos, "not-in-language", fmt::format("a program cannot call `{}`", call[0].text),
            "pass the value as an argument");
  const Node& argument = call[1].kind == Kind::Unary ? call[1][0] : call[1];
  const std::string dotted = dotted_name(argument);
  if (argument.kind != Kind::Number && argument.kind != Kind::String &&
      (dotted.empty() || is_local(dotted.substr(0, dotted.find('.')))))
    illegal(call[1].pos, "not-a-literal", fmt::format("`{}` takes a literal alone", call[0].text),
            "convert other values with `astype`");
  const Value given = module_.evaluate(call[1], {{frame_->function->line, true, true}});
  return item_for(call_library({DType{type.type}}, {given}, call), call.pos);
}

Item Lowering::call_choice(const std::string& name, const Node& call) {
  const Item condition = evaluate(call[1]);
  const bool by_index = name == "concat_where";
  const Term* mask = !by_index                  ? condition.as<Term>()
                     : condition.as<IndexSet>() ? &condition.as<IndexSet>()->holds
                                                : nullptr;
  if (!mask || !mask->is_field || mask->type() != Type::Bool) {
    illegal(call[1].pos, "condition-type",
            by_index ? "`concat_where` needs a set of indices, such as `K < 1`" : "`where` needs a field of bools",
            "a field goes with `where`, a dimension with `concat_where`, and a scalar with `if`");
  }
  const Item if_true = evaluate(call[2]), if_false = evaluate(call[3]);
  const Term shared = !by_index && if_true.as<Members>() ? named(*mask, "", call[1].pos) : *mask;
  return map_terms(if_true, if_false, call.pos, [&](const Term& first, const Term& second) {
    if (first.type() != second.type()) {
      illegal(call.pos, "operand-type",
              fmt::format("the arms of `{}` are {} and {}", name, name_of(first.type()), name_of(second.type())),
              "convert one with `astype`");
    }
    if (by_index) spend(condition.as<IndexSet>()->comparisons, call.pos);
    return select(shared, first, second, by_index, call.pos);
  });
}

Item Lowering::call_broadcast(const Node& call) {
  Term term = term_of(call[1]);
  Dimensions wanted;
  for (const Node* each : members_of(call[2])) wanted.push_back(dimension_of(evaluate(*each), each->pos));
  if (call[2].kind != Kind::Tuple || united(term.dimensions, wanted, call.pos) != wanted)
    illegal(call[2].pos, "dimensions", "`broadcast` needs a tuple that holds all of the field's dimensions, in order",
            "write `broadcast(x, (Cell, K))`");
  term.is_field = true, term.dimensions = wanted;
  return {term};
}

}  // namespace plumbline::front::next
