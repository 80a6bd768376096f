// Calls of the user's functions, which are inlined before the statement that holds them.
#include <utility>

#include "front/gtscript/lowering.h"
#include "ir/spelling.h"

namespace plumbline::front {
namespace {

[[noreturn]] void refuse_recursion(const Node& call) {
  illegal(call.pos, "recursion", fmt::format("`{}` calls itself", call[0].text), "write a `while` loop");
}

void require_plain_names(const Node& target) {
  if (target.kind == Kind::Name) return;
  if (target.kind != Kind::Tuple) {
    illegal(target.pos, "assignment-target", "inside a function, `=` can assign only to a plain name",
            "return the value, and store it at the call");
  }
  for (const Node& member : target.parts) require_plain_names(member);
}

}  // namespace

/// Empty for anything but a call of a function, scan operator or reduction.
Callee Lowering::callee_of(const Node& call, const Frame& frame) {
  if (call.kind != Kind::Call || (call[0].kind == Kind::Attribute && call[0].text == "at")) return {};
  const Node& name = call[0];
  if (name.kind == Kind::Name && is_builtin(name.text)) return {};
  const std::string spelled = dotted_name(name);
  Value value;
  try {
    if (!spelled.empty()) value = module_.evaluate(name, environment_of(frame, false));
  } catch (const IllegalProgram& error) {
    if (error.diagnostic().rule != "unknown-name") throw;
    if (name.is_name(frame.function->name.text)) refuse_recursion(call);
  }
  if (const auto* symbol = value.as<Symbol>()) {
    const std::string_view path = symbol->path;
    if (path.starts_with("gtscript.") && ir::reduction_named(path.substr(9)))
      return {.reduction = ir::reduction_named(path.substr(9))};
    if (!path.starts_with("numpy.") && !path.starts_with("math.")) require_known(value, name.pos);
  }
  const Line* def = value.as<Definition>() ? value.as<Definition>()->line : nullptr;
  if (!def || !def->is("def")) {
    illegal(name.pos, "unknown-function",
            fmt::format("`{}` is not a function of the language or of this file", spelled.empty() ? "this" : spelled),
            is_builtin(name.text)
                ? fmt::format("write plain `{}(...)`: built-in functions are matched by spelling", name.text)
                : "define it with `@gtscript.function`, above whatever calls it");
  }
  Callee callee{nullptr, module_.decorator(*def, "lazy_function").has_value(),
                module_.decorator(*def, "scan_operator")};
  if (!callee.lazy && !callee.scan && !module_.decorator(*def, "function")) {
    illegal(name.pos, "unknown-function", fmt::format("`{}` is plain Python, which a stencil cannot call", spelled),
            "decorate it with `@gtscript.function`", {{def->pos(1), "it is defined here"}});
  }
  callee.function = &module_.function(*def);
  return callee;
}

ir::ExprRef Lowering::lower_call(const Node& call, Frame& frame) {
  if (call[0].kind == Kind::Name && is_builtin(call[0].text)) return lower_builtin(call, frame);
  const Callee callee = callee_of(call, frame);
  if (callee.scan || callee.reduction) {
    illegal(call.pos, callee.scan ? "scan-placement" : "reduction-placement",
            fmt::format("a {} must be the whole right-hand side of an assignment", callee.scan ? "scan" : "reduction"),
            "assign its result to a name first");
  }
  if (!callee.function) {
    lower(call[0][0], frame);  // An unknown name is the likelier fault.
    illegal(call.pos, "index-form", "only a field's name can stand before `.at`", "write `f.at(K=level)`");
  }
  if (forbids_calls_) {
    illegal(call.pos, "call-placement", fmt::format("a function cannot be called in {}", forbids_calls_),
            "assign its result to a temporary first");
  }
  const Node name{Kind::Name, callee.function->name.text + "_result", call.pos};
  Frame scratch{frame.function, frame.place, &frame};
  inline_call({&name, &scratch, call.pos}, call, callee, frame);
  return ir::make_read(program_, {scratch.fields.at(name.text)}, call.pos);
}

Frame Lowering::enter(const Node& call, const Callee& callee, const Frame& caller) {
  const Function& function = *callee.function;
  int depth = 0;
  for (const Frame* frame = &caller; frame; frame = frame->caller, ++depth) {
    if (frame->function == &function) refuse_recursion(call);
  }
  if (depth > kMaxInlining) {
    unreadable(call.pos, "limit", fmt::format("calls nest more than {} deep, which is the limit", kMaxInlining),
               "write some of the functions out");
  }
  if (function.returns.size() != 1) {
    illegal(
        function.returns.empty() ? function.name.pos : function.returns[1], "return-count",
        fmt::format("`{}` has {} `return`s, but must have exactly one", function.name.text, function.returns.size()),
        "assign the result to a name in each branch, and return that at the end");
  }
  charge(1 + std::ssize(function.parameters), call.pos);
  return {&function, {function.line, callee.lazy, true}, &caller};
}

/// The argument of each parameter from `first` on; null where it takes its default.
std::vector<const Node*> Lowering::arguments_of(const Node& call, const Function& function, std::size_t first) {
  std::vector<std::string_view> names;
  for (std::size_t n = first; n < function.parameters.size(); ++n) names.push_back(function.parameters[n].name.text);
  const std::vector<const Node*> arguments = bind_arguments(call, names);
  for (std::size_t n = 0; n < arguments.size(); ++n) {
    const bool by_position = n + 1 < call.parts.size() && arguments[n] == &call[n + 1];
    if (by_position ? first + n < function.positional : arguments[n] || function.parameters[first + n].fallback)
      continue;
    illegal(call.pos, "call-arguments", fmt::format("`{}` needs its argument `{}`", function.name.text, names[n]),
            fmt::format("pass it as `{}=...`", names[n]));
  }
  return arguments;
}

ir::ExprRef Lowering::argument_value(const Node* argument, const Parameter& parameter, const Function& function,
                                     Frame& frame) {
  if (argument) return lower(*argument, frame);
  return literal_of(constant(*parameter.fallback, Frame{&stencil_, {function.line}}), *parameter.fallback);
}

/// GT4Py gives a function its own copy only of the names that it assigns with `=`.
void Lowering::check_target_in_function(const Statement& assignment, const Frame& frame) {
  const Node* name = &assignment.parts[0];
  if (!assignment.in_place) return require_plain_names(*name);
  while (name->kind == Kind::Subscript) name = &(*name)[0];
  if (name->kind != Kind::Name || !frame.borrowed.contains(name->text)) return;
  ++argument_updates_;
  const Node& function = frame.function->name;
  warn({function.pos,
        fmt::format("`{}` changes its caller's fields: `op=` on a parameter makes no copy, unlike `=`", function.text),
        "GT4Py does the same, though its manual forbids it; to show it, return the new value and assign it at the call",
        "function-modifies-argument",
        {{name->pos, "this is the first such change"}}});
}

void Lowering::inline_call(const Target& target, const Node& call, const Callee& callee, Frame& frame) {
  const Function& function = *callee.function;
  Frame inner = enter(call, callee, frame);
  const std::vector<const Node*> arguments = arguments_of(call, function, 0);
  // As in GT4Py, every call among the arguments runs before any argument is copied.
  std::vector<Store> copies;
  for (std::size_t n = 0; n < arguments.size(); ++n) {
    const Node *argument = arguments[n], &name = function.parameters[n].name;
    const auto field =
        argument && argument->kind == Kind::Name ? frame.fields.find(argument->text) : frame.fields.end();
    if (field != frame.fields.end() && !function.assigned.contains(name.text)) {
      inner.fields[name.text] = field->second;
      inner.borrowed.insert(name.text);
      continue;
    }
    const bool by_keyword = n + 1 >= call.parts.size() || argument != &call[n + 1];
    forbids_calls_ = by_keyword ? "a keyword argument" : nullptr;
    copies.emplace_back(&name, argument_value(argument, function.parameters[n], function, frame));
    forbids_calls_ = nullptr;
  }
  for (const auto& [name, value] : copies)
    store({add_temporary(*name, inner, {ir::kIJK, value->type})}, value, value->pos);
  inner.result = target;
  for (ir::StmtRef& stmt : lower_body(function.body, inner)) emit(std::move(stmt));
  if (!inner.result) return;
  illegal(function.returns.front(), "return-count",
          fmt::format("the only `return` of `{}` is dropped", function.name.text), "return at the end of the function",
          {{call.pos, "it is called here"}});
}

}  // namespace plumbline::front
