// The attributes of classes and of their instances: plain ones, dataclasses and named tuples.
#include <algorithm>

#include "front/python/errors.h"
#include "front/python/module.h"

namespace plumbline::front {
namespace {

/// With one of these, an instance's attribute may be anything.
constexpr std::string_view kInterceptors[] = {"__new__", "__getattribute__", "__setattr__"};

bool line_holds(const Line& line, std::string_view words) {
  return std::ranges::any_of(line.tokens, [&](const Token& token) { return is_among(token.text, words); });
}

bool is_annotated(const Line& line) { return line.body.empty() && line.word(1) == ":"; }

/// Whether the order of its fields may not be that of its constructor's parameters.
bool reorders_fields(const Line& definition) {
  const auto reorders = [](const Line* line) { return line_holds(*line, "kw_only KW_ONLY init"); };
  return std::ranges::any_of(definition.decorators(), reorders) || std::ranges::any_of(definition.body, reorders);
}

void require_plain_fields(const Line& line) {
  if (line.is("def") || line.is("class")) return;
  if (is_annotated(line) && (!line.parent->is("class") || line_holds(line, "InitVar"))) {
    cannot_evaluate(line.pos(), "Plumbline reads no `InitVar`, and no field under a condition");
  }
  for (const Line* inner : line.body) require_plain_fields(*inner);
}

}  // namespace

std::vector<Node> bases_of(const Line& definition) {
  Node header = Cursor(definition, 1).expression();
  if (header.kind != Kind::Call) return {};
  header.parts.erase(header.parts.begin());
  std::erase_if(header.parts, [](const Node& base) { return base.is_name("object"); });
  return std::move(header.parts);
}

bool Module::derives_from(const Line& definition, std::string_view base) {
  return std::ranges::any_of(bases_of(definition), [&](const Node& each) { return names(each, {&definition}, base); });
}

bool Module::binds(const Line& definition, std::string_view name) const {
  return file_of(definition).bindings.by_scope.contains({&definition, name});
}

/// The class, its base, that one's base and so on. Throws unless each has one at most, and all can be read.
std::vector<const Line*> Module::lineage_of(const Line& definition) {
  const Descent descent(depth_, definition.pos());
  std::vector<Node> bases = bases_of(definition);
  std::erase_if(bases, [&](const Node& base) {
    return names(base, {&definition}, "ABC") || names(base, {&definition}, "NamedTuple") ||
           names(base, {&definition}, "FrozenNamespace");
  });
  if (bases.empty()) return {&definition};
  const Value base =
      bases.size() == 1 && !dotted_name(bases[0]).empty() ? evaluate(bases[0], {{&definition}}) : Value{};
  if (!class_in(base) || derives_from(*class_in(base), "NamedTuple")) {
    cannot_evaluate(bases[0].pos, "Plumbline reads a class with one base at most, which it must be able to read too");
  }
  std::vector<const Line*> lineage = lineage_of(*class_in(base));
  lineage.insert(lineage.begin(), &definition);
  return lineage;
}

/// What the body of a class leaves in the attribute that `node` names.
std::optional<Value> Module::own_attribute(const Line& definition, const Node& node) {
  // Seen from just past the end of the class, where all of its body has run.
  const Line end{definition.source, {}, {}, &definition, nullptr, definition.last + 1, definition.last + 1};
  const Node name{Kind::Name, node.text, node.pos};
  const Binding* binding = binding_in(definition, name, end, false);
  return binding ? std::optional(value_of(*binding, name)) : std::nullopt;
}

/// From the first of `lineage` that has it.
Value Module::inherited_attribute(std::span<const Line* const> lineage, const Node& node) {
  for (const Line* definition : lineage) {
    const std::optional<Value> value = own_attribute(*definition, node);
    if (!value) continue;
    const Line* def = value->as<Definition>() ? value->as<Definition>()->line : nullptr;
    if (def && (decorated_with(*def, "property") || decorated_with(*def, "cached_property"))) {
      cannot_evaluate(def->pos(1), "Plumbline runs no Python, so it cannot tell what a property gives");
    }
    for (const Line* each : lineage) {
      refuse_if(changes().in_class(*each, node.text, def ? Suspicion::Naming : Suspicion::Handing));
    }
    return *value;
  }
  cannot_evaluate(node.pos, fmt::format("`{}` gives `{}` no value", lineage.front()->word(1), node.text));
}

Value Module::class_attribute(const Line& definition, const Node& node) {
  if (is_enumeration(definition)) return enumeration_member(definition, node);
  const auto is_its_def = [&](const Line* line) {
    return (line->is("def") || line->is("class")) && line->word(1) == node.text;
  };
  // Whatever its bases are, they leave a class its own functions.
  if (std::ranges::any_of(definition.body, is_its_def)) return inherited_attribute({{&definition}}, node);
  if (derives_from(definition, "NamedTuple") && fields_of({{&definition}}).contains(node.text)) {
    cannot_evaluate(node.pos, "only an instance of a `NamedTuple` has values for its fields");
  }
  return inherited_attribute(lineage_of(definition), node);
}

Module::Fields Module::fields_of(std::span<const Line* const> lineage) {
  Fields fields;
  for (std::size_t n = lineage.size(); n-- > 0;) {
    if (!decorator(*lineage[n], "dataclass") && !derives_from(*lineage[n], "NamedTuple")) continue;
    for (const Line* line : lineage[n]->body) {
      step(line->pos());
      require_plain_fields(*line);
      if (!is_annotated(*line) || line_holds(*line, "ClassVar KW_ONLY")) continue;
      fields.try_emplace(std::string(line->word(0)), RecordField{fields.size()}).first->second.declared_by = n;
    }
  }
  return fields;
}

/// Throws unless the arguments of `call` become the attributes of their names, or there are none.
void Module::require_plain_constructor(std::span<const Line* const> lineage, bool has_fields, const Node& call) {
  for (const Line* definition : lineage) {
    const auto is_bound = [&](std::string_view method) { return binds(*definition, method); };
    if (std::ranges::any_of(kInterceptors, is_bound) || (has_fields && is_bound("__init__"))) {
      cannot_evaluate(definition->pos(1),
                      "this class makes its instances with Python code, which Plumbline does not run");
    }
    refuse_if(changes().in_class(*definition, "__init__", Suspicion::Handing));
    const bool by_position = call.parts.size() > 1 && call[1].kind != Kind::Keyword && call[1].text != "**";
    if (has_fields && by_position && reorders_fields(*definition)) {
      cannot_evaluate(call[1].pos, "Plumbline cannot tell which field this is for; name it");
    }
  }
}

Value Module::instantiate(const Line& definition, const Node& call, const Environment& environment) {
  if (is_enumeration(definition)) cannot_evaluate(call.pos, "Plumbline finds a member only by its name");
  const std::vector<const Line*> lineage = lineage_of(definition);
  const Fields fields = fields_of(lineage);
  require_plain_constructor(lineage, !fields.empty(), call);
  std::vector<std::string> names(fields.size());
  for (const auto& [name, field] : fields) names[field.position] = name;
  Dictionary instance =
      record_of(fields.empty() ? Node{Kind::Call, "", call.pos, {call[0]}} : call, names, environment);
  instance.type = &definition;
  if (const auto phrase = phrase_of(call.pos); phrase && !fields.empty()) changes_.add_record(*phrase, lineage);
  return {instance};
}

bool Module::is_frozen(const Line& definition) {
  const std::optional<Node> marker = decorator(definition, "dataclass");
  if (!marker) return derives_from(definition, "NamedTuple") || derives_from(definition, "FrozenNamespace");
  return std::ranges::any_of(marker->parts, [](const Node& option) {
    return option.kind == Kind::Keyword && option.text == "frozen" && option[0].is_name("True");
  });
}

Value Module::instance_attribute(const Dictionary& instance, const Node& node) {
  const std::vector<const Line*> lineage = lineage_of(*instance.type);
  // Only code that means to can change a frozen one, which `__post_init__` may well do.
  const Suspicion suspicion = is_frozen(*instance.type) ? Suspicion::Storing : Suspicion::Handing;
  require_unchanged(instance.made, {Member::Kind::Attribute, node.text}, suspicion);
  for (const Line* each : lineage) {
    refuse_if(changes().in_methods(*each, node.text, binds(*each, "__post_init__") ? Suspicion::Handing : suspicion));
  }
  if (auto given = find_entry(instance, {node.text})) return *given;
  // A field's default is that of the last class to declare it.
  const Fields fields = fields_of(lineage);
  const auto field = fields.find(node.text);
  return inherited_attribute(std::span(lineage).subspan(field == fields.end() ? 0 : field->second.declared_by), node);
}

/// For `dataclasses.field(...)`.
Value Module::field_default(const Node& call, const Environment& environment) {
  for (const Node& option : call.parts) {
    if (option.kind != Kind::Keyword) continue;
    if (option.text == "default") return evaluate(option[0], environment);
    if (option.text == "default_factory") return evaluate({Kind::Call, "", call.pos, {option[0]}}, environment);
  }
  cannot_evaluate(call.pos, "this field has no default");
}

}  // namespace plumbline::front
