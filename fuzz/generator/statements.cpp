#include "fuzz/generator/statements.h"

#include <fmt/format.h>

#include <utility>

#include "fuzz/generator/access.h"
#include "fuzz/generator/expressions.h"
#include "fuzz/generator/physics/physics.h"
#include "fuzz/generator/routines.h"

namespace plumbline::fuzz::generator {
namespace {

/// Whether parameters may be written here.
bool reaches_outputs(const Draft& draft) { return !draft.scope.closed && !draft.scope.wide; }

Variable& add_sink(Draft& draft, Type type) {
  Variable sink{"", Kind::Sink, type, is_float(type) ? kSigned : invariant_of(type)};
  if (draft.block().order != ir::Order::Parallel && draft.wants(Feature::FlatWrite, 12)) sink.axes = ir::kIJ;
  if (draft.wants(Feature::DataDims, draft.allows(Feature::RuntimeIndexWrite) ? 25 : 8))
    sink.data_dims = any_data_dims();
  return draft.add_parameter(std::move(sink));
}

/// An output that is not a float, and what converts to it in a store.
void add_discrete_output(Draft& draft) {
  const bool flag = draft.wants(Feature::BoolField, 25);
  Variable& sink = add_sink(draft, flag ? Type::Bool : draft.any_integer_type());
  const std::string target = target_of(draft, sink);
  if (flag) return draft.add_store(target, "=", chance(25) ? integer(draft, 1) : condition(draft, 1));
  if (chance(25)) return draft.add_store(target, "=", off_ties(draft, real(draft, 1)));
  const Value value = integer(draft, 2);
  // A store to a narrower integer wraps.
  draft.add_store(target, "=", sink.type == Type::Int8 && chance(50) ? value * draft.whole(77) : value);
}

void define_any(Draft& draft) {
  const Kind kind = chance(30) ? Kind::Mutable : Kind::Fixed;
  if (draft.wants(Feature::BoolField, 8)) {
    define(draft, condition(draft, 1), kind);
  } else if (chance(13) && draft.allows(Feature::Integer)) {
    define(draft, integer(draft, between(1, 2)), kind);
  } else {
    const bool special = kind == Kind::Fixed && draft.scope.depth == 0 && !draft.scope.closed;
    draft.maybe_abandon(define(draft, right_hand_side(draft, special), kind));
  }
}

void define_pair(Draft& draft) {
  const std::vector<Value> results = call_function(draft, 2);
  std::vector<std::string> names;
  for (const Value& result : results) {
    Variable& local = draft.add_local({"", Kind::Fixed, result.type, result.range});
    local.unread = true;
    names.push_back(local.name);
  }
  draft.add_store(joined(names), "=", results.front());
}

/// An output is judged against its own size. An input keeps that up, should the inexact terms cancel.
Value anchored(Draft& draft, const Value& value) {
  return value.range.sharp() ? value : blend(draft, value, plain_input(draft));
}

Value updated_float(Draft& draft, Variable& variable, std::size_t from, bool keep) {
  variable.unread = keep;
  const Value value = gather(draft, right_hand_side(draft), from);
  if (variable.unread) return blend(draft, read_at(draft, variable), value);
  return variable.parameter ? anchored(draft, value) : value;
}

}  // namespace

void add_statement(Draft& draft) {
  const Scope& scope = draft.scope;
  if (maybe_add_process(draft, scope.depth > 0 ? 25 : 10)) return;
  if (scope.depth < 3 && draft.room() >= 2) {
    const bool may_loop =
        draft.room() >= 3 && (scope.loops == 0 || (scope.loops == 1 && draft.allows(Feature::NestedLoop))) &&
        (!scope.masked || draft.allows(Feature::MaskedLoop)) && (!scope.in_scan || draft.allows(Feature::ScanLoop)) &&
        (draft.allows(Feature::While) || draft.allows(Feature::For));
    const bool planted = may_loop && ((scope.loops == 1 && draft.wants(Feature::NestedLoop, 15)) ||
                                      (scope.masked && draft.wants(Feature::MaskedLoop, 25)) ||
                                      (scope.in_scan && draft.wants(Feature::ScanLoop, 25)));
    if (planted || (may_loop && chance(8))) return add_loop(draft);
    if (draft.wants(Feature::If, 14)) return add_branch(draft);
    if (!scope.closed && !scope.in_region && draft.wants(Feature::Region, 10)) return add_region(draft);
  }
  if (scope.routines < 2 && draft.room() >= 4 && draft.wants(Feature::Function, 3)) {
    return define_pair(draft);
  }
  if (chance(30)) {
    Variable* target = pick(draft, [&](const Variable& variable) { return is_writable(draft, variable); });
    if (!target && reaches_outputs(draft) && draft.wants(Feature::InPlace, 30)) target = &add_state(draft);
    if (target) return update(draft, *target, scope.locals.size());
  }
  if (reaches_outputs(draft) && chance(20)) {
    if (chance(35) && draft.allows(Feature::Integer)) return add_discrete_output(draft);
    return add_output(draft, right_hand_side(draft, true));
  }
  define_any(draft);
}

Variable& define(Draft& draft, Value value, Kind kind) {
  if (kind == Kind::Mutable) value = fitted(draft, value);
  Variable local{"", kind, value.type, kind == Kind::Mutable ? invariant_of(value.type) : value.range};
  const bool typed = !draft.scope.closed && is_float(value.type) && chance(10);
  if (typed) {
    local.type = draft.any_float_type();
    if (kind == Kind::Fixed && !local.range.sharp()) local.range.noise += local.range.magnitude();
  }
  local.unread = true;
  Variable& added = draft.add_local(std::move(local));
  const std::string target = typed ? fmt::format("{}: {}", added.name, annotation_of(added.type)) : added.name;
  if (typed || draft.scope.closed || !draft.wants(Feature::External, 6)) {
    draft.add_store(target, "=", value);
    return added;
  }
  draft.add_line(fmt::format("if __INLINED({} > 1):", draft.external("2")));
  draft.add_store("    " + target, "=", value);
  draft.add_line("else:");
  draft.add_line(fmt::format("    {} = {}", target, literal(1, value.type).text));
  return added;
}

void update(Draft& draft, Variable& variable, std::size_t from) {
  // Unless the new value takes in the old one, an earlier store or round would be dead.
  const bool keep = variable.unread || draft.scope.loops > 0 || chance(35);
  const std::string target = target_of(draft, variable);
  Value value;
  if (is_float(variable.type)) {
    value = updated_float(draft, variable, from, keep);
  } else if (variable.type == Type::Bool) {
    value = condition(draft, 0);
    if (keep) {
      const Value old = read_at(draft, variable);
      value = is_same(old, value) ? negation(old) : relation(old, "!=", value);
    }
  } else {
    value = confined(draft, integer(draft, between(0, 1)), -9, 9);
    if (keep) value = read_at(draft, variable) + value;
  }
  draft.add_store(target, "=", fitted(draft, value));
  variable.unread = true;
}

void add_output(Draft& draft, const Value& value) {
  Variable& sink = add_sink(draft, draft.any_float_type());
  const std::string target = target_of(draft, sink);
  if (draft.wants(Feature::InPlace, 15)) return draft.add_store(target, one_of({"+=", "-="}), value);
  draft.add_store(target, "=", anchored(draft, value));
}

void add_bare_output(Draft& draft, const Value& value) {
  Variable& sink = add_sink(draft, is_float(value.type) && chance(20) ? draft.any_float_type() : value.type);
  draft.add_store(target_of(draft, sink), "=", value);
}

Value right_hand_side(Draft& draft, bool special) {
  const bool could_call = std::exchange(draft.may_call, true);
  Value value = real(draft, one_of({1, 1, 1, 2, 2, 2, 3}), special);
  draft.may_call = could_call;
  return value;
}

Value gather(Draft& draft, Value value, std::size_t from, bool special) {
  for (std::size_t n = from; n < draft.scope.locals.size(); ++n) {
    Variable& local = *draft.scope.locals[n];
    if (!local.unread || !is_readable(draft, local) || !(special || local.range.tame())) continue;
    if (local.data_dims.empty()) {
      value = blend(draft, value, read(draft, local));
      continue;
    }
    for (int index = 0; index < local.data_dims.front(); ++index) {
      value = blend(draft, value, read_element(draft, local, std::to_string(index)));
    }
    local.unread = false;
  }
  return value;
}

Variable& add_state(Draft& draft, ir::Axes axes) {
  const Type type = draft.any_float_type();
  Variable state{"", Kind::Mutable, type, invariant_of(type), axes};
  state.unread = true;
  return draft.add_parameter(std::move(state));
}

}  // namespace plumbline::fuzz::generator
