// Calls of operators, scans and the classes of named collections.
#include <algorithm>
#include <utility>

#include "front/next/lowering.h"

namespace plumbline::front::next {
namespace {

/// An operator may lead to another without end only through a name that is bound later.
class Activation {
 public:
  Activation(std::vector<const Line*>& active, const Line& def, const SourcePos& pos) : active_(active) {
    if (std::ranges::count(active, &def) > 0)
      illegal(pos, "recursion", fmt::format("`{}` calls itself", def.word(1)), "use a scan");
    active.push_back(&def);
  }
  ~Activation() { active_.pop_back(); }
  Activation(const Activation&) = delete;
  Activation& operator=(const Activation&) = delete;

 private:
  std::vector<const Line*>& active_;
};

}  // namespace

Item Lowering::evaluate_call(const Node& node) {
  const Item callee = evaluate(node[0]);
  if (const Term* field = callee.as<Term>()) {
    Term result = *field;
    for (std::size_t n = 1; n < node.parts.size(); ++n)
      result = shifted(result, shift_in(evaluate(node[n]), node[n].pos), node.pos);
    return {result};
  }
  const Value value = callee.as<Value>() ? *callee.as<Value>() : Value{};
  if (const DType* type = value.as<DType>()) return call_type(*type, node);
  if (const Line* record = class_in(value)) return construct(*record, node);
  if (dimension_in(value) && node.parts.size() == 2)
    return {Slot{dimension_of(callee, node.pos), whole_literal(node[1])}};
  const std::string builtin = value.is("builtins.abs") ? "abs" : name_in_package(value);
  if (builtin.empty()) return call(callee_of(value, node), node);
  if (!node[0].is_name(builtin) || value.is("builtins.abs")) {
    illegal(node[0].pos, "unknown-function",
            fmt::format("GT4Py knows `{}` only under that name, and as its own", builtin),
            fmt::format("write `from gt4py.next import {0}`, and call `{0}(...)`", builtin));
  }
  return call_builtin(builtin, node);
}

Callable Lowering::callee_of(const Value& value, const Node& call) {
  require_known(value, call[0].pos);
  const std::optional<Callable> callee =
      value.as<Definition>() ? callable_at(module_, *value.as<Definition>()->line) : std::nullopt;
  if (!callee || callee->role == Callable::Role::Program || call[0].kind != Kind::Name)
    illegal(call[0].pos, "unknown-function", "this is not the name of an operator",
            "decorate it with `field_operator` or `scan_operator`, and import it by name");
  if (call[0].text != callee->def->word(1))
    lowered_.embedded_only = fmt::format("`{}` is called by another name", callee->def->word(1));
  return *callee;
}

/// One for each parameter from the `first`.
std::vector<Item> Lowering::arguments_of(const Function& function, const Node& call, std::size_t first) {
  std::vector<std::string_view> names;
  for (std::size_t n = first; n < function.parameters.size(); ++n) names.push_back(function.parameters[n].name.text);
  const std::vector<const Node*> given = bind_arguments(call, names);
  std::vector<Item> arguments;
  for (std::size_t n = 0; n < given.size(); ++n) {
    const Parameter& parameter = function.parameters[first + n];
    if (!given[n] && !parameter.fallback)
      illegal(call.pos, "call-arguments", fmt::format("`{}` is not given `{}`", function.name.text, names[n]),
              "give each parameter a value");
    if (!given[n]) lowered_.embedded_only = fmt::format("`{}` has its default", names[n]);
    arguments.push_back(given[n] ? evaluate(*given[n]) : evaluate_outside(*parameter.fallback, {function.line}));
  }
  return arguments;
}

Item Lowering::call(const Callable& callee, const Node& call) {
  const bool is_scan = callee.role == Callable::Role::Scan;
  const std::vector<Item> arguments = arguments_of(module_.function(*callee.def), call, is_scan ? 1 : 0);
  return is_scan ? call_scan(callee, arguments, call.pos) : run_body(callee, arguments, call.pos);
}

void Lowering::note_callable(const Callable& callable) {
  if (std::ranges::count(lowered_.callables, callable.def, &Callable::def) > 0) return;
  const auto is_namesake = [&](const Callable& other) { return other.def->word(1) == callable.def->word(1); };
  if (std::ranges::any_of(lowered_.callables, is_namesake))
    lowered_.embedded_only = fmt::format("two operators are called `{}`", callable.def->word(1));
  lowered_.callables.push_back(callable);
}

Item Lowering::run_body(const Callable& callee, const std::vector<Item>& arguments, const SourcePos& pos) {
  const Activation activation(active_, *callee.def, pos);
  const Function& function = module_.function(*callee.def);
  Frame frame{&function};
  for (std::size_t n = 0; n < arguments.size(); ++n) {
    const std::string& name = function.parameters[n].name.text;
    require_spec(spec_of_parameter(function, function.parameters[n]), arguments[n],
                 fmt::format("`{}` of `{}`", name, function.name.text), pos);
    frame.names.emplace(name, named(arguments[n], name, pos));
  }
  Frame* const caller = std::exchange(frame_, &frame);
  if (!perform(function.body, {ir::make_bool(true, pos)}))
    illegal(function.name.pos, "missing-return", fmt::format("`{}` may end without a result", function.name.text),
            "end each path in `return`");
  frame_ = caller;
  Item result = frame.returns.back().second;
  for (auto earlier = frame.returns.rbegin() + 1; earlier != frame.returns.rend(); ++earlier)
    result = named(choose(earlier->first, earlier->second, result, made_at(function.returns.back())), "", pos);
  if (function.result)
    require_spec(annotation_of(*function.result, {function.line}), result, "the result", function.result->pos);
  note_callable(callee);
  return result;
}

Item Lowering::construct(const Line& record, const Node& call) {
  const std::vector<RecordMember> declared = members_of_record(module_, record, call[0].pos);
  std::vector<std::string_view> names;
  for (const RecordMember& member : declared) names.push_back(member.name);
  Members members{{}, &record};
  for (const Node* given : bind_arguments(call, names)) {
    if (!given)
      illegal(call.pos, "call-arguments",
              fmt::format("`{}` is not given `{}`", record.word(1), names[members.items.size()]),
              "give each member a value");
    members.items.push_back(evaluate(*given));
  }
  Item made{std::move(members)};
  require_spec(spec_in({Definition{&record}}, call.pos), made, "each member has its declared type, so this", call.pos);
  return made;
}

Item Lowering::initial_carry(const Value& value, const Spec& spec, const SourcePos& pos) {
  if (!spec.has_members || (value.as<Sequence>() && (*value.as<Sequence>())->size() != spec.members.size()))
    return item_for(value, pos);
  if (!spec.record && !value.as<Sequence>()) return item_for(value, pos);
  Members members{{}, spec.record};
  for (std::size_t n = 0; n < spec.members.size(); ++n) {
    const Value member =
        value.as<Sequence>()
            ? (**value.as<Sequence>())[n]
            : module_.attribute_of(value,
                                   {Kind::Attribute, members_of_record(module_, *spec.record, pos)[n].name, pos});
    members.items.push_back(initial_carry(member, spec.members[n], pos));
  }
  return {std::move(members)};
}

/// The scalars that the body of a scan sees of an argument. A collection of fields becomes the parameter's own.
Item Lowering::at_one_level(const Item& argument, const Spec& spec, const std::string& name, ir::Scan& scan,
                            const SourcePos& pos) {
  if (const Members* given = argument.as<Members>()) {
    if (given->items.size() != spec.members.size()) require_spec(spec, argument, fmt::format("`{}`", name), pos);
    Members members{{}, spec.record};
    for (std::size_t n = 0; n < spec.members.size(); ++n)
      members.items.push_back(
          at_one_level(given->items[n], spec.members[n], name_of_member(name, spec.record, n, pos), scan, pos));
    return {std::move(members)};
  }
  const Term& term = term_in(argument, pos);
  if (!term.is_field) return argument;
  scan.arguments.push_back({add_temporary(name, term.type(), term.dimensions, pos), term.expr});
  return {fetch(scan.arguments.back().local, {.depth = term.depth + 1}, pos)};
}

Item Lowering::call_scan(const Callable& callee, std::vector<Item> arguments, const SourcePos& pos) {
  const Function& function = module_.function(*callee.def);
  const Node *axis = callee.option("axis"), *forward = callee.option("forward"), *init = callee.option("init");
  if (!axis || function.parameters.empty() || scanning_)
    illegal(pos, "scan", "a scan needs an axis and a carry, and is not called in another",
            "write `@scan_operator(axis=K, forward=True, init=0.0)`");
  ir::Scan scan{.forward = !forward || truth_of(module_.evaluate(*forward, {callee.place}), forward->pos),
                .axis = dimension_of(evaluate_outside(*axis, callee.place), axis->pos)};
  if (dimension(scan.axis).kind != ir::Dimension::Kind::Vertical)
    illegal(axis->pos, "scan", "a scan runs along a vertical dimension", "give it `kind=DimensionKind.VERTICAL`");

  Term whole{nullptr, true, {scan.axis}};
  for (std::size_t n = 0; n < arguments.size(); ++n) {
    for (const Term& term : terms_in(arguments[n], pos))
      whole = compose(ir::Literal{}, Type::Bool, {&whole, &term}, pos);
    const Parameter& parameter = function.parameters[n + 1];
    arguments[n] = at_one_level(arguments[n], spec_of_parameter(function, parameter), parameter.name.text, scan, pos);
  }
  const SourcePos& init_pos = init ? init->pos : callee.decorator.pos;
  const Spec& spec = spec_of_parameter(function, function.parameters[0]);
  const Item first =
      initial_carry(init ? module_.evaluate(*init, {callee.place}) : Value{python_float(0)}, spec, init_pos);
  require_spec(spec, first, "like the carry, `init`", init_pos);
  const auto add_member = [&](const Term& term) {
    scan.members.push_back(
        {add_temporary(function.parameters[0].name.text, term.type(), whole.dimensions, pos), term.expr});
    return fetch(scan.members.back().carry, {}, pos);
  };
  arguments.insert(arguments.begin(), map_terms(first, init_pos, add_member));

  ir::Body* const outer = std::exchange(body_, &scan.body);
  scanning_ = whole.dimensions;
  const Item next = run_body(callee, arguments, pos);
  body_ = outer, scanning_.reset();
  require_spec(spec, next, "like the carry, the result", function.returns.back());
  for (const Term& term : terms_in(next, pos)) whole.depth = std::max(whole.depth, term.depth + 2);
  auto member = scan.members.begin();
  Item result = map_terms(next, pos, [&](const Term& term) {
    member->next = term.expr,
    member->target = add_temporary(function.name.text + "()", term.type(), whole.dimensions, pos);
    return fetch(member++->target, whole, pos);
  });
  body_->push_back(ir::make_stmt(std::move(scan), pos));
  return result;
}

}  // namespace plumbline::front::next
