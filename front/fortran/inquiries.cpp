// The intrinsic functions that ask about a variable, and not for its value.
#include <limits>

#include "front/fortran/lowering.h"

namespace plumbline::front::fortran {
namespace {

template <class T>
ExprRef model_number(const std::string& name, Type type) {
  using Limits = std::numeric_limits<T>;
  if (name == "digits") return whole(Limits::digits);
  if (name == "precision") return whole(Limits::digits10);
  if constexpr (std::is_floating_point_v<T>) {
    if (name == "range") return whole(-Limits::min_exponent10);
    return ir::make_float(name == "huge" ? Limits::max() : name == "tiny" ? Limits::min() : Limits::epsilon(), type);
  } else {
    return name == "range" ? whole(Limits::digits10) : ir::make_integer(Limits::max(), type);
  }
}

}  // namespace

std::optional<Operand> Lowering::numeric_inquiry(const Node& call) {
  static const std::set<std::string> kOfTypes{"kind", "huge", "tiny", "epsilon", "digits", "precision", "range"};
  const std::string& name = call[0].text;
  if (name == "selected_real_kind" || name == "selected_int_kind") {
    const auto given =
        name == "selected_int_kind" ? arguments_named(call, {"r"}, 1) : arguments_named(call, {"p", "r"}, 0);
    const auto number = [&](std::size_t n) { return given[n] ? constant_integer(*given[n], call.pos) : 0; };
    const std::int64_t digits = number(0);
    if (name == "selected_int_kind")
      return Operand::of(whole(digits <= 2 ? 1 : digits <= 4 ? 2 : digits <= 9 ? 4 : digits <= 18 ? 8 : 16));
    return Operand::of(whole(digits <= 6 && number(1) <= 37 ? 4 : digits <= 15 && number(1) <= 307 ? 8 : 16));
  }
  if (!kOfTypes.contains(name)) return std::nullopt;
  if (call.children.size() != 2) reject(call.pos, fmt::format("`{}` takes one argument", name));
  const Node& argument = call[1].is("keyword") ? call[1][0] : call[1];
  const bool is_own_name = argument.is("name") && !bound_name(argument.text);
  const Symbol* symbol = is_own_name ? library_.resolve(*context_.scope, argument.text, argument.pos) : nullptr;
  DataType type;
  static_cast<void>(collect([&] { type = symbol ? type_of(*symbol) : evaluate(argument).type; }));
  if (name == "kind") return Operand::of(whole(type.kind));
  if (!type.is_number()) refuse(call.pos, fmt::format("`{}` of {}", name, type.spelling()));
  return Operand::of(with_native_type(type.stored(), [&]<class T>(T) { return model_number<T>(name, type.stored()); }));
}

std::optional<Operand> Lowering::inquiry_intrinsic(const Node& call) {
  const std::string& name = call[0].text;
  if (name == "size" || name == "shape" || name == "lbound" || name == "ubound") return bounds_inquiry(call);
  if (name == "present") return presence(call);
  if (name != "allocated" && name != "associated") return std::nullopt;
  if (call.children.size() != 2) refuse(call.pos, fmt::format("`{}` with a target", name));
  Variable variable = target(call[1].is("keyword") ? call[1][0] : call[1]).variable.value_or(Variable{});
  if (!variable.is_deferred) refuse(call.pos, fmt::format("`{}` of what is no array", name));
  const std::string whole_name = variable.name;
  while (variable.record) variable = variable.record->components.begin()->second;
  if (program_.fields[variable.access.field].name == whole_name &&
      ir::is_parameter(program_.fields[variable.access.field].role))
    facts_.may_be_absent.insert(whole_name);
  return Operand::of(inquiry(ir::Inquiry::Kind::Exists, variable.access.view, 0, call.pos));
}

Operand Lowering::presence(const Node& call) {
  const Symbol* symbol = call.children.size() == 2 && call[1].is("name")
                             ? library_.resolve(*context_.scope, call[1].text, call.pos)
                             : nullptr;
  if (!symbol || !symbol->has("optional")) reject(call.pos, "`present` takes an optional dummy argument");
  const Frame* frame = context_of(*symbol->owner).frame;
  if (frame->is_entry) return Operand::of(ir::make_bool(!facts_.absent.contains(symbol->name), call.pos));
  const auto actual = frame->actuals.find(symbol);
  if (actual == frame->actuals.end()) return Operand::of(ir::make_bool(false, call.pos));
  // An array that is not allocated is absent too.
  const bool may_not_exist = actual->second.is_deferred && !symbol->is_deferred() && !actual->second.record;
  return Operand::of(may_not_exist ? inquiry(ir::Inquiry::Kind::Exists, actual->second.access.view, 0, call.pos)
                                   : ir::make_bool(true, call.pos));
}

/// An array without elements runs from 1 to 0.
Operand Lowering::bounds_inquiry(const Node& call) {
  const std::string& name = call[0].text;
  auto given = name == "shape" ? arguments_named(call, {"source", "kind"}, 1)
                               : arguments_named(call, {"array", "dim", "kind"}, 1);
  if (name == "shape") given.insert(given.begin() + 1, std::nullopt);
  const Operand& array = *given[0];
  const DataType type =
      with_kind(DataType::Base::Integer, given[2] ? constant_integer(*given[2], call.pos) : 4, call.pos);
  std::vector<ExprRef> answers;
  for (std::size_t n = 0; n < array.rank(); ++n) {
    const ExprRef extent = array.extents[n], declared = array.variable ? array.variable->dimensions[n].lower : whole(1);
    const bool is_open = array.variable && array.variable->is_assumed_size && n + 1 == array.rank();
    const ExprRef lower = whole_value(declared) == 1 || is_open
                              ? declared
                              : select(binary(ir::BinaryOp::Equal, extent, whole(0)), whole(1), declared, call.pos);
    const ExprRef answer = name == "lbound"   ? lower
                           : name == "ubound" ? plus(extent, minus(lower, whole(1), call.pos), call.pos)
                                              : extent;
    answers.push_back(converted(type.stored(), answer));
  }
  if (!given[1])
    return name == "size" ? Operand::of(converted(type.stored(), product(answers, call.pos)))
                          : vector_of(type, answers);
  if (!given[1]->type.is(DataType::Base::Integer) || given[1]->rank() > 0 || answers.empty())
    reject(call.pos, "`dim` must be a dimension of an array");
  const ExprRef dimension = shared(given[1]->value());
  require(binary(ir::BinaryOp::And, binary(ir::BinaryOp::GreaterEqual, dimension, whole(1)),
                 binary(ir::BinaryOp::LessEqual, dimension, whole(std::ssize(answers)))),
          "index-out-of-range", "this array has no dimension {}", "", {dimension});
  ExprRef answer = answers[0];
  for (std::int64_t n = 1; n < std::ssize(answers); ++n)
    answer = select(binary(ir::BinaryOp::Equal, dimension, whole(n + 1)), answers[n], answer, call.pos);
  return Operand::of(answer);
}

}  // namespace plumbline::front::fortran
