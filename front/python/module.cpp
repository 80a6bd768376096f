#include "front/python/module.h"

#include <algorithm>

#include "front/python/errors.h"
#include "front/python/library.h"

namespace plumbline::front {
namespace {

using How = Binding::How;

std::string supply(const std::string& name) { return fmt::format("give its value with `-D {}=VALUE`", name); }

[[noreturn]] void unsettled(const Node& name, const Binding& binding, std::string_view why) {
  unreadable(name.pos, "unknown-constant", fmt::format("the value of `{}` is not known: it {}", name.text, why),
             supply(name.text), {{binding.pos(), "here"}});
}

bool is_star(const Binding& binding) { return binding.line->word(binding.token) == "*"; }

bool share_a_loop(const Line& a, const Line& b) {
  for (const Line* clause = a.parent; clause && clause != &a.scope(); clause = clause->parent) {
    if ((clause->is("for") || clause->is("while")) && clause->contains(b)) return true;
  }
  return false;
}

/// A `try` around the imports of GT4Py or NumPy succeeds wherever a stencil can be built at all.
bool only_imports_libraries(const Line& clause) {
  return clause.is("try") && std::all_of(clause.body.begin(), clause.body.end(), [](const Line* line) {
           const std::string_view root = line->word(1);
           return (line->is("import") || line->is("from")) &&
                  (root == "gt4py" || root == "numpy" || root == "plumbline");
         });
}

/// The part of `value` that unpacking into `target` gives the name at `pos`.
std::optional<Value> unpacked(const Node& target, const Value& value, const SourcePos& pos) {
  if (target.kind == Kind::Name && target.pos.line == pos.line && target.pos.column == pos.column) return value;
  const auto* sequence = value.as<Sequence>();
  if (target.kind != Kind::Tuple || !sequence || (*sequence)->size() != target.parts.size()) return std::nullopt;
  for (std::size_t n = 0; n < target.parts.size(); ++n) {
    if (auto found = unpacked(target[n], (**sequence)[n], pos)) return found;
  }
  return std::nullopt;
}

}  // namespace

const Function& Module::function(const Line& def) {
  const auto known = functions_.find(&def);
  return known != functions_.end() ? known->second : functions_.emplace(&def, parse_function(def)).first->second;
}

void Module::step(const SourcePos& pos, std::int64_t steps) {
  steps_ += steps;
  if (steps_ <= kMaxConstantSteps) return;
  unreadable(pos, "limit", fmt::format("the constants take more than {} steps, which is the limit", kMaxConstantSteps),
             "give the costly ones with `-D NAME=VALUE`");
}

std::optional<Value> Module::defined(const std::string& name) {
  const auto text = definitions_.find(name);
  if (text == definitions_.end()) return std::nullopt;
  const auto [known, fresh] = defined_.try_emplace(name);
  if (!fresh) return known->second;
  const auto words = [&](const Node& word) -> std::optional<Value> {
    if (word.text == "inf" || word.text == "nan") return library_value("math." + word.text, "");
    const bool is_module =
        !predefined(word.text) && candidates(lines().front(), word.text).empty() && find_module(word.text);
    return is_module ? Value{Symbol{word.text, word.text}} : predefined(word.text);
  };
  try {
    return known->second = evaluate(parse_expression("-D " + name, text->second), {{&lines().front(), true}, words});
  } catch (const InputError& error) {
    defined_.erase(name);
    unreadable(error.diagnostic().pos, "bad-definition", error.diagnostic().message,
               "write the value as in Python: `3`, `0.5`, `True`, `np.float32(0.5)`, `I[0] + 2`, or a function as "
               "`module.Class.function`, with `-I` leading to its module",
               error.diagnostic().notes);
  }
}

bool Module::defines(const std::string& name) const {
  const auto attribute = definitions_.lower_bound(name + ".");
  return definitions_.contains(name) || (attribute != definitions_.end() && attribute->first.starts_with(name + "."));
}

std::optional<Value> Module::lookup(const Node& name, Place place) {
  // `-D float=np.float32` is for the key "float" of `dtypes`, which leaves Python's own `float` alone.
  const bool is_python_type = name.text == "bool" || name.text == "int" || name.text == "float";
  if (auto value = is_python_type ? std::nullopt : defined(name.text)) return value;
  const File& file = file_of(*place.line);
  const std::string qualified = file.name + "." + name.text;
  if (auto value = defined(qualified)) return value;
  if (auto value = ndsl_value(qualified)) return value;
  if (name.text == "__name__" && &file != &files_.front()) return Value{file.name};
  if (const auto shared = file.bindings.shared.find(name.text); shared != file.bindings.shared.end()) {
    unsettled(name, shared->second, shared->second.detail);
  }
  for (const Line* from = place.line;;) {
    const Line& scope = from->scope();
    const bool visible = !scope.is("class") || (from == place.line && !place.in_body);
    if (const Binding* binding = visible ? binding_in(scope, name, *from, place.late) : nullptr) {
      Value value = value_of(*binding, name);
      if (!scope.parent) require_unreplaced(*binding, value, name);
      return value;
    }
    if (!scope.parent) break;
    place.late = place.late || scope.is("def");
    from = &scope;
  }
  if (auto value = predefined(name.text)) return value;
  for (const Binding* star : candidates(file.lines.front(), name.text)) {
    if (is_star(*star)) return value_of(*star, name);
  }
  return std::nullopt;
}

/// What may bind `name` in `scope`, in the file's order.
std::vector<const Binding*> Module::candidates(const Line& scope, const std::string& name) {
  std::vector<const Binding*> found;
  const auto& by_scope = file_of(scope).bindings.by_scope;
  for (const std::string_view key : {std::string_view(name), std::string_view("*")}) {
    const auto bindings = by_scope.find({&scope, key});
    if (bindings == by_scope.end()) continue;
    for (const Binding& binding : bindings->second) {
      step(binding.pos());
      if (key != "*" || exports(binding, name).value_or(true)) found.push_back(&binding);
    }
  }
  std::stable_sort(found.begin(), found.end(), [](auto* a, auto* b) { return a->line->order < b->line->order; });
  return found;
}

/// The one binding that a lookup at `from` can see; null if there is none.
const Binding* Module::binding_in(const Line& scope, const Node& name, const Line& from, bool late) {
  const std::vector<const Binding*> all = candidates(scope, name.text);
  const Binding *later = nullptr, *star = nullptr;
  for (auto next = all.rbegin(); next != all.rend(); ++next) {
    const Binding& binding = **next;
    const bool after = binding.line->order >= from.order && binding.line != &scope;
    if (after && !late && !share_a_loop(*binding.line, from)) continue;
    const Runs certainty = runs(*binding.line, from);
    if (certainty == Runs::Never) continue;
    if (is_star(binding) && !exports(binding, name.text).has_value()) {
      star = &binding;
      continue;
    }
    if (later && binding.how == How::Import && later->how == How::Import && binding.detail == later->detail) continue;
    if (later) unsettled(name, *later, "is bound again, before or after the stencil is built");
    if (binding.how == How::Unknown) unsettled(name, binding, binding.detail);
    if (star && (binding.how != How::Import || load_module(absolute_path(star->detail, *star->line))))
      unsettled(name, *star, "may be replaced by an `import *`");
    if (certainty == Runs::Perhaps && (binding.how != How::Import || all.size() > 1)) {
      unsettled(name, binding, "is set under a condition that Plumbline cannot evaluate, or in a loop or a `try`");
    }
    if (!after) return &binding;
    later = &binding;
  }
  return late ? later : nullptr;
}

/// Whether `line` runs, given that `from` does.
Module::Runs Module::runs(const Line& line, const Line& from) {
  Runs result = Runs::Always;
  for (const Line* clause = line.parent; clause != &line.scope() && !clause->contains(from); clause = clause->parent) {
    const Runs own = clause_runs(*clause);
    if (own == Runs::Never) return own;
    if (own == Runs::Perhaps) result = own;
  }
  return result;
}

Module::Runs Module::clause_runs(const Line& clause) {
  if (clause.is("with") || clause.is("finally") || only_imports_libraries(clause)) return Runs::Always;
  if (clause.is("except") && clause.previous && only_imports_libraries(*clause.previous)) return Runs::Never;
  Runs result = clause.is("else") ? Runs::Always : condition_holds(clause);
  for (const Line* arm = &clause; result != Runs::Never && (arm->is("elif") || arm->is("else")) && arm->previous;) {
    arm = arm->previous;
    const Runs earlier = condition_holds(*arm);
    if (earlier != Runs::Never) result = earlier == Runs::Always ? Runs::Never : Runs::Perhaps;
  }
  return result;
}

Module::Runs Module::condition_holds(const Line& clause) {
  step(clause.pos());
  const auto [known, fresh] = conditions_.try_emplace(&clause, Runs::Perhaps);
  if (!fresh || !(clause.is("if") || clause.is("elif"))) return known->second;
  try {
    const Node condition = Cursor(clause, 1).expression();
    return known->second = truth_of(evaluate(condition, {{&clause}}), condition.pos) ? Runs::Always : Runs::Never;
  } catch (const InputError& error) {
    if (error.diagnostic().rule == "limit" || error.diagnostic().rule == "bad-definition") throw;
    return Runs::Perhaps;
  }
}

Value Module::value_of(const Binding& binding, const Node& name) {
  if (binding.how == How::Import) {
    const std::string path = absolute_path(binding.detail, *binding.line);
    return imported(is_star(binding) ? path + "." + name.text : path, name);
  }
  auto known = values_.find(&binding);
  if (known != values_.end()) return known->second;
  Value value{Definition{binding.line}};
  try {
    if (binding.how == How::Assignment) value = assigned_value(binding);
  } catch (const InputError& error) {
    const Diagnostic& cause = error.diagnostic();
    if (!cause.help.empty() && cause.rule != "syntax" && cause.rule != "literal-range") throw;
    unreadable(name.pos, "unknown-constant", fmt::format("the value of `{}` is not known", name.text),
               supply(name.text), {{cause.pos, cause.message}});
  }
  return values_[&binding] = value;
}

Value Module::assigned_value(const Binding& binding) {
  Cursor cursor(*binding.line);
  std::vector<Node> sides;
  do {
    sides.push_back(cursor.expressions());
    if (cursor.accept(":")) cursor.expression();
  } while (cursor.accept("="));
  cursor.finish();
  const Value value = evaluate(sides.back(), {{binding.line}});
  for (const Node& target : sides) {
    if (auto part = unpacked(target, value, binding.pos())) return *part;
  }
  require_known(value, sides.back().pos);
  cannot_evaluate(binding.pos(), "Plumbline cannot unpack this value");
}

bool Module::names(const Node& node, Place place, std::string_view name) {
  if (dotted_name(node).empty()) return false;
  try {
    const Value value = evaluate(node, {place});
    // A project may hand the language on through a module of its own.
    return value.as<Symbol>() && value.as<Symbol>()->path.ends_with(fmt::format(".{}", name));
  } catch (const InputError& error) {
    if (error.diagnostic().rule == "limit") throw;
    return node.text == name;
  }
}

std::optional<Node> Module::decorator(const Line& def, std::string_view name) {
  for (const Line* line : def.decorators()) {
    Node node = Cursor(*line, 1).expression();
    if (names(node.kind == Kind::Call ? node[0] : node, {line}, name)) return node;
  }
  return std::nullopt;
}

}  // namespace plumbline::front
