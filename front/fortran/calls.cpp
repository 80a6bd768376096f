// Finds the procedure that a call means, and inlines it.
#include "front/fortran/lowering.h"

namespace plumbline::front::fortran {
namespace {

/// One for each dummy, in their order. Nothing if they do not go together.
std::optional<std::vector<Argument>> in_order_of_dummies(const Scope& procedure,
                                                         const std::vector<Argument>& arguments) {
  std::vector<Argument> ordered(procedure.ordered.size());
  std::vector<bool> is_given(ordered.size());
  for (std::size_t n = 0; n < arguments.size(); ++n) {
    const std::string& keyword = arguments[n].keyword;
    const std::size_t place =
        keyword.empty() ? n : std::ranges::find(procedure.ordered, keyword, &Symbol::name) - procedure.ordered.begin();
    if (place >= ordered.size() || is_given[place]) return std::nullopt;
    ordered[place] = arguments[n], is_given[place] = true;
  }
  for (std::size_t n = 0; n < ordered.size(); ++n) {
    if (!is_given[n] && !procedure.ordered[n]->has("optional")) return std::nullopt;
  }
  return ordered;
}

bool is_array(const Argument& argument) { return argument.value && argument.value->rank() > 0; }

}  // namespace

Lowering::Arguments Lowering::arguments_of(const Node& call) {
  Arguments arguments;
  for (const Node& given : call.from(1)) {
    const Node& value = given.is("keyword") ? given[0] : given;
    std::optional<Operand> operand = value.is("name") ? designator(value, true) : evaluate(value);
    if (operand->variable && operand->variable->is_absent) operand.reset();
    arguments.push_back({given.is("keyword") ? given.text : "", std::move(operand), value.pos});
  }
  return arguments;
}

Scope& Lowering::procedure_named(const Symbol* symbol, const std::string& name, const SourcePos& pos) {
  if (symbol && (symbol->has("dummy") || symbol->has("procedure")))
    refuse(pos, fmt::format("`{}`, which is a dummy procedure or a procedure pointer", name));
  return symbol && symbol->procedure ? *symbol->procedure : library_.external(symbol ? symbol->name : name, pos);
}

/// One that fits as it is comes before an elemental one. Null if none fits.
Scope* Lowering::specific_for(const Symbol& generic, const Arguments& arguments) {
  Scope* elemental = nullptr;
  for (const Node* specific : generic.specifics) {
    Scope& procedure =
        procedure_named(library_.resolve(*generic.owner, specific->text, specific->pos), specific->text, specific->pos);
    const std::optional<Arguments> ordered = in_order_of_dummies(procedure, arguments);
    bool has_types = ordered.has_value(), has_ranks = true;
    for (std::size_t n = 0; has_types && n < ordered->size(); ++n) {
      const std::optional<Operand>& value = (*ordered)[n].value;
      if (!value) continue;
      const Symbol& dummy = *procedure.ordered[n];
      has_ranks &= value->rank() == dummy.rank();
      has_types = (has_ranks || procedure.has_prefix("elemental")) && (!dummy.type || dummy.type->text != "complex") &&
                  type_of(dummy).matches(value->type);
    }
    if (has_types && has_ranks) return &procedure;
    if (has_types) elemental = &procedure;
  }
  return elemental;
}

Operand Lowering::function_reference(const Node& node) {
  const std::string& name = node[0].text;
  const Library::Found found = library_.look_up(*context_.scope, name);
  const Symbol* symbol = found.symbol;
  if (symbol && symbol->statement_function) return statement_function(*symbol, node);
  if (symbol && (!symbol->specifics.empty() || symbol->components)) {
    Scope* specific = nullptr;
    Arguments arguments;
    const ir::Body before = collect([&] { specific = specific_for(*symbol, arguments = arguments_of(node)); });
    if (specific || symbol->components) {
      body_->insert(body_->end(), before.begin(), before.end());
      return specific ? call(*specific, arguments, node.pos) : structure_constructor(*symbol, arguments, node.pos);
    }
  }
  // Models often bring these three themselves, so a module that is missing may hide them.
  if (name == "gamma" || name == "erf" || name == "erfc")
    static_cast<void>(library_.resolve(*context_.scope, name, node.pos));
  if (!symbol || (!symbol->procedure && !symbol->has("external") && !symbol->has("dummy")) ||
      !symbol->specifics.empty()) {
    if (std::optional<Operand> result = intrinsic(node)) return std::move(*result);
  }
  if (symbol && !symbol->specifics.empty())
    refuse(node.pos, fmt::format("this call, which fits no procedure of `{}`", name));
  Scope& procedure = procedure_named(library_.resolve(*context_.scope, name, node.pos), name, node.pos);
  if (!procedure.result) reject(node.pos, fmt::format("`{}` is no function", name));
  // The caller takes an external function's result in the type that it declares itself.
  const bool has_interface = procedure.host || (symbol && !symbol->type && symbol->has("external"));
  const Symbol undeclared{name, node.pos, context_.scope};
  if (const Symbol& seen = symbol ? *symbol : undeclared;
      !has_interface && !type_of(seen).matches(type_of(*procedure.result)))
    reject(node.pos, fmt::format("`{}` is {} here, but {} where it is defined", name, type_of(seen).spelling(),
                                 type_of(*procedure.result).spelling()));
  return call(procedure, arguments_of(node), node.pos);
}

void Lowering::subroutine_call(const Node& node) {
  if (!node[0].is("name")) refuse(node.pos, fmt::format("the type-bound procedure `{}`", node[0].text));
  const std::string& name = node[0].text;
  const Symbol* symbol = library_.resolve(*context_.scope, name, node.pos);
  Scope* procedure = symbol && !symbol->specifics.empty() ? nullptr : &procedure_named(symbol, name, node.pos);
  const Arguments arguments = arguments_of(node);
  if (!procedure) procedure = specific_for(*symbol, arguments);
  if (!procedure) refuse(node.pos, fmt::format("this call, which fits no procedure of `{}`", name));
  if (procedure->result) reject(node.pos, fmt::format("`{}` is no subroutine", name));
  static_cast<void>(call(*procedure, arguments, node.pos));
}

/// Its dummies hide variables of their names, and its result is converted to its own type.
Operand Lowering::statement_function(const Symbol& function, const Node& call) {
  const Node& definition = *function.statement_function;
  if (call.children.size() != definition[0].children.size())
    reject(call.pos, fmt::format("`{}` takes {} argument(s)", function.name, definition[0].children.size() - 1));
  Context context = context_of(*function.owner);
  for (std::size_t n = 1; n < call.children.size(); ++n) {
    const Node& dummy = definition[0][n];
    const Symbol* declared = library_.look_up(*function.owner, dummy.text).symbol;
    const DataType type = type_of(declared ? *declared : Symbol{dummy.text, dummy.pos, function.owner});
    const Operand value = evaluate(call[n]);
    if (value.rank() > 0 || !value.at || !value.type.matches(type))
      reject(call[n].pos, fmt::format("this must be a scalar of {}", type.spelling()));
    context.names.emplace_back(dummy.text, Operand{value.type, {}, Operand::of(shared(value.value())).at});
  }
  const DataType type = type_of(function);
  Operand result;
  within(context, *body_, definition.pos, [&] { result = as_type(type, evaluate(definition[1]), definition.pos); });
  return {result.type, {}, Operand::of(result.value()).at};
}

/// They look like assignments to what is no array, and come before all others.
void Lowering::find_statement_functions(Scope& scope) {
  while (!scope.body.empty()) {
    const Node& first = *scope.body.front();
    if (!first.is("assign") || !first[0].is("apply") || !first[0][0].is("name")) return;
    if (!std::ranges::all_of(first[0].from(1), [](const Node& dummy) { return dummy.is("name"); })) return;
    const Symbol* symbol = library_.resolve(scope, first[0][0].text, first.pos);
    if (symbol && symbol->rank() > 0) return;
    scope.declare(first[0][0].text, first.pos).statement_function = &first;
    scope.body.erase(scope.body.begin());
  }
}

Operand Lowering::call(Scope& procedure, Arguments arguments, const SourcePos& pos) {
  std::optional<Arguments> ordered = in_order_of_dummies(procedure, arguments);
  if (!ordered) {
    throw IllegalProgram({pos,
                          fmt::format("these are not the arguments of `{}`", procedure.node.text),
                          "",
                          "not-fortran",
                          {{procedure.node.pos, "it is defined here"}}});
  }
  const bool is_elemental = procedure.has_prefix("elemental") && std::ranges::any_of(*ordered, is_array);
  return is_elemental ? elemental_call(procedure, std::move(*ordered), pos) : inline_call(procedure, *ordered, pos);
}

Operand Lowering::elemental_call(Scope& procedure, Arguments arguments, const SourcePos& pos) {
  Extents extents;
  for (Argument& argument : arguments) {
    if (!argument.value) continue;
    require_conformable(extents, argument.value->extents, pos);
    if (extents.empty()) extents = argument.value->extents;
    if (!is_array(argument)) argument.value = operand_of(as_variable(*argument.value), argument.pos);
  }
  const auto at = [this, &procedure, arguments, pos, context = context_](const Position& position) {
    Arguments elements = arguments;
    for (Argument& each : elements) {
      if (!is_array(each)) continue;
      const std::optional<Variable>& array = each.value->variable;
      std::vector<ir::Section::Subscript> subscripts;
      for (std::size_t n = 0; array && n < position.size(); ++n)
        subscripts.push_back({plus(position[n], minus(array->dimensions[n].lower, whole(1), pos), pos)});
      each.value = array ? operand_of(section(*array, subscripts, {}), each.pos)
                         : Operand{each.value->type, {}, Operand::of(each.value->at(position)).at};
    }
    Operand result;
    within(context, *body_, pos_, [&] { result = inline_call(procedure, elements, pos); });
    return result.at ? result.value() : nullptr;
  };
  if (!procedure.result) return for_each_position(extents, at), Operand{};
  const DataType type = type_of(*procedure.result);
  if (type.derived) refuse(pos, "an array expression of a derived type");
  return {type, extents, at};
}

Operand Lowering::inline_call(Scope& procedure, const Arguments& arguments, const SourcePos& pos) {
  if (std::ranges::count(callers_, &procedure) > 0)
    refuse(pos, fmt::format("recursion, as of `{}`", procedure.node.text));
  Frame& frame = frames_.emplace_back(Frame{&procedure, procedure.host ? context_of(*procedure.host).frame : nullptr});
  for (std::size_t n = 0; n < arguments.size(); ++n) {
    if (arguments[n].value) frame.actuals[procedure.ordered[n]] = actual_for(*procedure.ordered[n], arguments[n]);
  }
  try {
    emit_unaliased(run_frame(frame), frame);
  } catch (const InputError& error) {
    Diagnostic noted = error.diagnostic();
    noted.notes.push_back({pos, fmt::format("`{}` is called here", procedure.node.text)});
    if (dynamic_cast<const IllegalProgram*>(&error)) throw IllegalProgram(std::move(noted));
    throw InputError(std::move(noted));
  }
  if (!procedure.result) return {};
  const Variable& result = frame.variables.at(procedure.result);
  Operand value = operand_of(result, pos);
  if (!result.record) value.variable.reset(), value.place = nullptr;
  return value;
}

ir::Body Lowering::run_frame(Frame& frame) {
  Scope& scope = *frame.scope;
  callers_.push_back(&scope), reached_.procedures.insert(&scope);
  ir::Body body;
  within({&scope, &frame}, body, scope.node.pos, [&] {
    find_statement_functions(scope);
    for (const Symbol* dummy : scope.ordered) {
      if (!dummy->has("intent(out)") || frame.is_entry || !frame.actuals.contains(dummy)) continue;
      const Variable variable = variable_of(*dummy, pos_);
      within(context_, *body_, dummy->pos, [&] { undefine(variable, dummy->pos); });
    }
    if (scope.result) {
      // The caller may name any component, when it is too late to set one up.
      const Variable result = variable_of(*scope.result, pos_);
      static_cast<void>(with_each_leaf(result, result.rank(), std::identity()));
    }
    static_cast<void>(block(scope.body));
  });
  if (frame.returned)
    within(context_, frame.prologue, scope.node.pos, [&] { store({*frame.returned}, ir::make_bool(false)); });
  callers_.pop_back();
  body.insert(body.begin(), frame.prologue.begin(), frame.prologue.end());
  return body;
}

}  // namespace plumbline::front::fortran
