#include "front/gtscript/stencils.h"

#include <algorithm>
#include <utility>

#include "front/python/errors.h"

namespace plumbline::front {
namespace {

bool holds_computation(const Line& line) {
  if (line.is("with")) {
    for (std::size_t at = 1; at < line.tokens.size(); ++at) {
      if (line.word(at) == "computation" && line.word(at + 1) == "(") return true;
    }
  }
  return std::any_of(line.body.begin(), line.body.end(), [](const Line* inner) {
    return !inner->is("def") && !inner->is("class") && holds_computation(*inner);
  });
}

bool is_stencil(Module& module, const Line& def) {
  if (!def.is("def") || def.tokens.size() < 2 || decorated_with(def, "function")) return false;
  if (holds_computation(def)) return true;
  for (const Line* line : def.decorators()) {
    if (line->word(1) == "gtscript" && line->word(3).ends_with("stencil")) return true;
    if (!line->word(1).ends_with("stencil")) continue;
    // Other libraries have decorators of this name too.
    try {
      const std::optional<Value> value = module.lookup(Cursor(*line, 1).name(), {line});
      if (value && (value->is("gtscript.stencil") || value->is("gtscript.lazy_stencil"))) return true;
    } catch (const InputError& error) {
      if (error.diagnostic().rule == "limit") throw;
    }
  }
  return false;
}

bool mentions(const Node& call, std::string_view name) {
  return std::any_of(call.parts.begin() + 1, call.parts.end(), [&](const Node& argument) {
    return argument.is_name(name) ||
           (argument.kind == Kind::Keyword && argument.text == "definition" && argument[0].is_name(name));
  });
}

}  // namespace

std::vector<Stencil> stencils_in(Module& module) {
  std::vector<Stencil> stencils;
  std::map<std::string, int> counts;
  for (const Line& line : module.lines()) {
    if (is_stencil(module, line)) ++counts[stencils.emplace_back(Stencil{std::string(line.word(1)), &line}).name];
  }
  for (Stencil& stencil : stencils) {
    if (counts[stencil.name] > 1) stencil.name += fmt::format("@{}", stencil.def->tokens.front().line);
  }
  return stencils;
}

StencilOptions::StencilOptions(Module& module, const Line& def) : module_(module), place_{&def, true, true} {
  std::optional<Node> decorator = module.decorator(def, "stencil");
  place_.late = !decorator;
  if (!decorator) decorator = module.decorator(def, "lazy_stencil");
  if (decorator) {
    add_build(*decorator, def);
    return;
  }
  for (const Line& line : module.lines()) add_calls(line, def);
}

/// Finds `stencil(backend, definition)` and `stencil(...)(definition)`.
void StencilOptions::add_calls(const Line& line, const Line& def) {
  const std::string_view name = def.word(1);
  if (line.is("def") || !def.scope().contains(line)) return;
  if (std::none_of(line.tokens.begin(), line.tokens.end(), [&](const Token& token) { return token.text == name; }))
    return;
  for (std::size_t at = 0; at < line.tokens.size(); ++at) {
    if ((line.word(at) != "stencil" && line.word(at) != "lazy_stencil") || line.word(at + 1) != "(") continue;
    Cursor cursor(line, at);
    const Node whole = cursor.primary();
    at = cursor.position() - 1;
    const Node *call = &whole, *outer = nullptr;
    while ((*call)[0].kind != Kind::Name) outer = std::exchange(call, &(*call)[0]);
    if (mentions(*call, name) || (outer && outer->kind == Kind::Call && mentions(*outer, name))) add_build(*call, line);
  }
}

void StencilOptions::add_build(const Node& call, const Line& line) {
  Node keywords{Kind::Dict, "", call.pos};
  std::copy_if(call.parts.begin(), call.parts.end(), std::back_inserter(keywords.parts), [](const Node& part) {
    return part.kind == Kind::Keyword || (part.kind == Kind::Starred && part.text == "**");
  });
  builds_.push_back({std::make_shared<const Node>(std::move(keywords)), {&line}});
}

std::optional<Value> StencilOptions::agreed(const std::string& name, const Reading& read) {
  if (auto value = module_.defined(name)) return value;
  const std::string help = fmt::format("give its value with `-D {}=VALUE`", name);
  std::optional<Value> value;
  for (const Dictionary& build : builds_) {
    std::optional<Value> own;
    try {
      own = read(build);
    } catch (const InputError& error) {
      const Diagnostic& cause = error.diagnostic();
      if (cause.rule != "unknown-constant" && cause.rule != "imported-name") throw;
      unreadable(cause.pos, cause.rule, fmt::format("cannot tell the stencil's `{}`: {}", name, cause.message), help,
                 cause.notes);
    }
    if (&build != &builds_.front() && own != value) {
      unreadable(build.entries->pos, "unknown-constant",
                 fmt::format("the stencil is built more than once, with different values of `{}`", name), help,
                 {{builds_.front().entries->pos, "it is first built here"}});
    }
    value = std::move(own);
  }
  return value;
}

/// The entry at `key` of an option that is a dictionary.
std::optional<Value> StencilOptions::entry_of(const Dictionary& keywords, const std::string& option, const Value& key) {
  const std::optional<Value> value = module_.entry(keywords, {option});
  if (!value || value->as<None>()) return std::nullopt;
  require_known(*value, keywords.entries->pos);
  if (!value->as<Dictionary>()) cannot_evaluate(keywords.entries->pos, fmt::format("`{}` is no dictionary", option));
  return module_.entry(*value->as<Dictionary>(), key);
}

std::optional<Value> StencilOptions::dtype(const std::string& key) {
  return agreed(key, [&](const Dictionary& keywords) { return entry_of(keywords, "dtypes", {key}); });
}

/// The file may set an option in a way that cannot be tied to one stencil: through GT4Py's environment variable, a
/// wrapper around the decorator, or a loop over definitions.
void StencilOptions::require_default(const std::string& name) {
  std::string variable = "GT4PY_" + name;
  std::transform(variable.begin(), variable.end(), variable.begin(), [](char c) { return std::toupper(c); });
  std::set<std::string_view> stencils;
  if (builds_.empty()) {
    for (const Stencil& stencil : stencils_in(module_)) stencils.insert(stencil.def->word(1));
  }
  for (const Line& line : module_.lines()) {
    const bool tied = !builds_.empty() || line.is("@") ||
                      std::any_of(line.tokens.begin(), line.tokens.end(),
                                  [&](const Token& token) { return stencils.contains(token.text); });
    for (std::size_t at = 0; at < line.tokens.size(); ++at) {
      std::string_view word = line.word(at);
      if (line.tokens[at].kind == Token::Kind::String) word = word.substr(1, word.size() - 2);
      if (word != variable && (tied || word != name)) continue;
      unreadable(line.pos(at), "unknown-constant", fmt::format("this may set the stencil's `{}`", name),
                 fmt::format("say which holds, with `-D {0}=32` or `-D {0}=64`", name));
    }
  }
}

Type StencilOptions::precision(const std::string& name, Type python, Type narrow) {
  std::optional<Value> value = agreed(name, [&](const Dictionary& keywords) {
    const std::optional<Value> type = entry_of(keywords, "dtypes", {DType{python, true}});
    return type ? type : module_.entry(keywords, {name});
  });
  if (!value) value = module_.ndsl_precision();
  if (!value) {
    require_default(name);
    return python;
  }
  require_known(*value, place_.line->pos(1));
  const auto* bits = value->as<Number>();
  const auto* dtype = value->as<DType>();
  if (bits && (bits->integer == 32 || bits->integer == 64)) return bits->integer == 32 ? narrow : python;
  if (dtype && (dtype->type == narrow || dtype->type == python)) return dtype->type;
  illegal(place_.line->pos(1), "bad-type", fmt::format("this stencil's `{}` is neither 32 nor 64", name),
          "choose one of them");
}

Type StencilOptions::literal_int() { return precision("literal_int_precision", Type::Int64, Type::Int32); }
Type StencilOptions::literal_float() { return precision("literal_float_precision", Type::Float64, Type::Float32); }

Value StencilOptions::external(const Node& name) {
  std::optional<Value> value;
  try {
    value = agreed(name.text, [&](const Dictionary& keywords) { return entry_of(keywords, "externals", {name.text}); });
  } catch (const InputError& error) {
    if (error.diagnostic().rule != "unknown-constant" || !module_.defines(external_key(name.text))) throw;
  }
  if (!value) value = module_.defined(external_key(name.text));
  if (value) return *value;
  unreadable(name.pos, "missing-external", fmt::format("the external `{}` has no value", name.text),
             fmt::format("give it one with `-D {}=VALUE`", name.text));
}

}  // namespace plumbline::front
