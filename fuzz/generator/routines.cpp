#include "fuzz/generator/routines.h"

#include <fmt/format.h>

#include <utility>

#include "fuzz/generator/access.h"
#include "fuzz/generator/expressions.h"
#include "fuzz/generator/statements.h"

namespace plumbline::fuzz::generator {
namespace {

/// While it lives, statements go into the body of a new function or scan.
class Enclosure {
 public:
  Enclosure(Draft& draft, bool scan)
      : draft_(draft),
        outer_(draft.scope),
        outer_lines_(std::exchange(draft.routine_lines, &lines_)),
        could_call_(std::exchange(draft.may_call, false)) {
    Scope& scope = draft.scope;
    scope.locals.clear();
    scope.closed = true;
    scope.in_scan |= scan;
    scope.depth = 0;
    ++scope.routines;
  }
  Enclosure(const Enclosure&) = delete;
  ~Enclosure() {
    draft_.scope = std::move(outer_);
    draft_.routine_lines = outer_lines_;
    draft_.may_call = could_call_;
  }

  /// The first one is the probe.
  Variable& add_parameter(Variable parameter) {
    parameter.name = draft_.fresh_name("x");
    parameter.unread = true;
    Variable& added = draft_.add_local(parameter);
    added.axes = parameter.axes;
    added.wide |= parameter.wide;
    if (names_.empty()) draft_.scope.probe = &added;
    names_.push_back(added.name);
    return added;
  }

  void finish(const std::string& heading, const std::string& result) {
    std::string text = fmt::format("{}{}):\n", heading, joined(names_));
    for (const std::string& line : lines_) text += "    " + line + "\n";
    draft_.definitions.push_back(fmt::format("{}    return {}\n", text, result));
  }

 private:
  Draft& draft_;
  std::vector<std::string> lines_, names_;
  Scope outer_;
  std::vector<std::string>* outer_lines_;
  bool could_call_;
};

Value probe_argument(Draft& draft) {
  if (draft.scope.closed) return read_at(draft, *draft.scope.probe);
  const Variable& input = varying_input(draft, false, kSigned);
  return {input.name, input.type, input.range};
}

/// An argument that is an expression lands in a temporary, which an offset in the function then extends.
bool may_extend_argument(const Draft& draft) {
  return draft.scope.wide && draft.scope.depth == 0 && !draft.scope.closed;
}

/// A parameter with axes is one that the function may read at an offset.
bool is_callable(const Draft& draft, const Routine& routine) {
  const auto has_axes = [&](std::size_t n) { return n < routine.parameters.size() && routine.parameters[n].axes.i; };
  return !(has_axes(0) && draft.scope.closed) && !(has_axes(1) && !may_extend_argument(draft)) &&
         (!routine.loops || (draft.scope.loops == 0 && !draft.scope.masked));
}

Routine write_function(Draft& draft, const std::vector<Value>& arguments, bool extends, std::size_t results) {
  Routine routine{draft.fresh_name("fn")};
  const int before = draft.statements;
  const bool outermost = !draft.scope.closed;
  Enclosure body(draft, false);
  for (const Value& argument : arguments) {
    Variable parameter{"", chance(30) ? Kind::Mutable : Kind::Fixed, argument.type, invariant_of(argument.type), {}};
    const bool probe = routine.parameters.empty();
    if (probe) parameter.kind = Kind::Fixed, parameter.range = kSigned;
    if (probe ? outermost : extends) {
      parameter.kind = Kind::Input;
      parameter.axes = ir::kIJK;
      parameter.wide = true;
      parameter.parameter = probe;
    }
    routine.parameters.push_back(body.add_parameter(parameter));
  }
  for (int n = one_of({0, 1, 1, 2}); n > 0 && draft.room() > 2; --n) add_statement(draft);
  std::vector<std::string> texts;
  while (texts.size() < results) {
    const Value value = real(draft, 1);
    const bool last = texts.size() + 1 == results;
    texts.push_back(routine.results.emplace_back(last ? gather(draft, value, 0) : value).text);
  }
  body.finish(fmt::format("@gtscript.function\ndef {}(", routine.name), joined(texts));
  routine.statements = draft.statements - before;
  routine.loops = draft.definitions.back().find("while ") != std::string::npos ||
                  draft.definitions.back().find("for ") != std::string::npos;
  draft.statements = before;
  return routine;
}

/// One member of a scan's carry, and how it gets from one level to the next.
struct Member {
  Variable* carry = nullptr;
  std::string init;
  Value next;
};

Value next_of(Draft& draft, const std::vector<Member>& members, std::size_t n) {
  Variable& carry = *members[n].carry;
  const Value old = read_at(draft, carry);
  if (carry.type == Type::Bool) {
    const Value test = condition(draft, 0);
    return is_same(test, old) ? negation(old) : relation(old, "!=", test);
  }
  if (is_integer(carry.type)) {
    const Value test = condition(draft, 0);
    const Value count =
        draft.wants(Feature::Select, 60) ? select(test, old + draft.whole(1), draft.whole(0)) : old + test;
    return fitted(draft, count);
  }
  // A delay line is right only if all members change at once.
  if (n > 0 && !members[0].carry->hidden && chance(40)) return read_at(draft, *members[0].carry);
  const Value term = n == 0 ? gather(draft, real(draft, between(0, 2)), 0) : real(draft, 1);
  if (!carry.hidden)
    return fitted(draft, blend(draft, (chance(50) ? real(draft, 0) : coefficient(draft, old.type)) * old, term));
  Value sum{old.text, old.type, {0, 1}};
  Range all = sum.range;
  for (int level = 0; level < draft.most_levels; ++level) all = hull(all, (sum = sum + term).range);
  Value next = old + term;
  next.range = all;
  return next;
}

std::vector<std::string> texts_of(const Values& values) {
  std::vector<std::string> texts;
  for (const Value& value : values) texts.push_back(value.text);
  return texts;
}

/// `a`, `a, b`, `a, b, c` or `a, (b, c)`.
std::string tuple_of(const std::vector<std::string>& items, bool nested) {
  return nested ? fmt::format("{}, ({}, {})", items[0], items[1], items[2]) : joined(items);
}

std::string carry_name(std::size_t n, std::size_t count, bool nested) {
  if (count == 1) return "carry";
  return nested && n > 0 ? fmt::format("carry[1][{}]", n - 1) : fmt::format("carry[{}]", n);
}

std::string scan_heading(const std::string& name, bool forward, const std::vector<std::string>& inits, bool nested) {
  return fmt::format("@scan_operator(axis=K, forward={}, init={})\ndef {}(carry, ", forward ? "True" : "False",
                     inits.size() == 1 ? inits[0] : "(" + tuple_of(inits, nested) + ")", name);
}

std::vector<Member> add_carries(Draft& draft, std::size_t count, bool nested) {
  std::vector<Member> members;
  for (std::size_t n = 0; n < count; ++n) {
    Type type = n > 0 && chance(40) ? draft.literal_int : draft.any_float_type();
    if (n > 0 && draft.wants(Feature::BoolField, 15)) type = Type::Bool;
    const Value init = is_float(type) ? draft.constant(one_of({0.0, 1.0, 0.5}), type) : literal(between(0, 1), type);
    Variable& carry = draft.add_local({carry_name(n, count, nested), Kind::Fixed, init.type, invariant_of(type)});
    carry.hidden = n == 0 && chance(30);  // A running sum has no invariant, so only its own update reads it.
    carry.unread = n > 0;
    members.push_back({&carry, init.text});
  }
  return members;
}

}  // namespace

bool may_call(const Draft& draft) { return draft.may_call && draft.scope.routines < 2 && draft.room() >= 3; }

std::vector<Value> call_function(Draft& draft, std::size_t results) {
  std::optional<Routine> routine;
  for (const Routine& earlier : draft.routines) {
    if (earlier.results.size() == results && is_callable(draft, earlier) && chance(70)) routine = earlier;
  }
  const std::size_t count = routine ? routine->parameters.size() : between(1, 2);
  const bool extends = routine ? count > 1 && routine->parameters[1].axes.i : may_extend_argument(draft) && chance(60);
  const bool by_keyword = count > 1 && chance(15);
  const bool could_call = std::exchange(draft.may_call, !by_keyword && chance(30));
  std::vector<Value> arguments{probe_argument(draft)};
  if (count > 1) arguments.push_back(fitted(draft, real(draft, extends ? 1 : between(0, 1))));
  draft.may_call = could_call;

  if (!routine) routine = draft.routines.emplace_back(write_function(draft, arguments, extends, results));
  draft.statements += routine->statements + static_cast<int>(count + results) - 1;
  std::string text = fmt::format("{}({}", routine->name, arguments[0].text);
  if (count > 1) text += fmt::format(", {}{}", by_keyword ? routine->parameters[1].name + "=" : "", arguments[1].text);
  for (Value& result : routine->results) result.text = text + ")", result.binding = Binding::Atom;
  return routine->results;
}

void add_scan(Draft& draft) {
  const std::size_t count = draft.wants(Feature::TupleCarry, 50) ? between(2, 3) : 1;
  const bool nested = count == 3 && chance(50);
  const std::string name = draft.fresh_name("step");
  Variable* in_place = nullptr;
  if (chance(30)) {
    in_place = pick(draft, [&](const Variable& variable) {
      return is_float(variable.type) && variable.data_dims.empty() && is_writable(draft, variable);
    });
  }
  if (in_place) claim(draft, *in_place);
  std::vector<Value> arguments{plain_input(draft)};
  if (in_place) arguments.push_back(read_at(draft, *in_place));
  if (chance(70)) arguments.push_back(real(draft, between(0, 1)));
  if (chance(20)) arguments.push_back(integer(draft, 0));

  std::vector<Member> members;
  std::vector<std::string> inits, nexts, targets, texts;
  {
    Enclosure body(draft, true);
    for (const Value& argument : arguments) {
      body.add_parameter({"", Kind::Fixed, argument.type, argument.range, {}});
      texts.push_back(argument.text);
    }
    members = add_carries(draft, count, nested);
    for (int n = one_of({0, 1, 1, 2}); n > 0 && draft.room() > 1; --n) add_statement(draft);
    for (std::size_t n = 0; n < count; ++n) {
      members[n].next = next_of(draft, members, n);
      inits.push_back(members[n].init);
      nexts.push_back(members[n].next.text);
    }
    body.finish(scan_heading(name, !chance(45), inits, nested), tuple_of(nexts, nested));
  }
  for (const Member& member : members) {
    const Variable& carry = *member.carry;
    const bool reuses = in_place && targets.empty() && !carry.hidden;
    Variable& target =
        reuses ? *in_place
               : draft.add_local({"", Kind::Fixed, carry.type, carry.hidden ? member.next.range : carry.range});
    target.unread = true;
    if (!targets.empty()) draft.maybe_abandon(target);
    targets.push_back(target.name);
  }
  draft.add_store(tuple_of(targets, nested), "=", {fmt::format("{}({})", name, joined(texts))});
}

Value call_scan(Draft& draft, bool forward, Values inits, Values arguments, const ScanStep& step) {
  draft.use(Feature::Scan);
  const std::string name = draft.fresh_name("step");
  const std::string heading = scan_heading(name, forward, texts_of(inits), false);
  const Value call{fmt::format("{}({})", name, joined(texts_of(arguments)))};
  Enclosure body(draft, true);
  for (Value& argument : arguments) {
    const Variable& parameter = body.add_parameter({"", Kind::Fixed, argument.type, argument.range, {}});
    argument = {parameter.name, parameter.type, parameter.range};
  }
  for (std::size_t n = 0; n < inits.size(); ++n) {
    inits[n] = {carry_name(n, inits.size(), false), inits[n].type, inits[n].range};
  }
  body.finish(heading, joined(texts_of(step(inits, arguments))));
  return call;
}

}  // namespace plumbline::fuzz::generator
