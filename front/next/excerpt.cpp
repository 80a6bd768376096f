#include "front/next/excerpt.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "front/python/unparse.h"
#include "ir/spelling.h"

namespace plumbline::front::next {
namespace {

bool only_defines(const Line& line) {
  if (line.is("import") || line.is("from"))
    return is_among(line.word(1), "gt4py numpy typing enum dataclasses math __future__") &&
           (line.is("from") || line.find(",") == line.tokens.size());
  const bool is_text = line.tokens.front().kind == Token::Kind::String;
  const bool is_guarded = line.is("if") && line.word(1) == "__name__";
  return is_text || is_guarded || is_among(line.word(0), "def class @") ||
         (line.body.empty() && line.find("=") < line.tokens.size());
}

std::string spell_number(const Number& number) {
  const Type type = number.dtype.type;
  if (type == Type::Bool) return number.integer != 0 ? "True" : "False";
  const std::string digits = is_integer(type)             ? std::to_string(number.integer)
                             : std::isfinite(number.real) ? fmt::format("{:#}", number.real)
                                                          : fmt::format("float(\"{}\")", number.real);
  return number.dtype.python ? digits : fmt::format("gtx.{}({})", name_of(type), digits);
}

class Writer {
 public:
  Writer(Module& module, const std::vector<Callable>& callables) : module_(module), callables_(callables) {
    for (const Callable& callable : callables) {
      const Function& function = module.function(*callable.def);
      taken_.insert(function.assigned.begin(), function.assigned.end());
      for (const Parameter& parameter : function.parameters) taken_.insert(parameter.name.text);
    }
    namespace_ = fresh("constants");
    // The entry comes last, and keeps its name.
    excerpt_.names[callables.back().def] = *taken_.emplace(callables.back().def->word(1)).first;
  }

  Excerpt run() && {
    std::string definitions;
    for (const Callable& callable : callables_) definitions += "\n\n" + write_definition(callable);
    excerpt_.text =
        "import dataclasses\nimport typing\n\nimport gt4py.next as gtx\nfrom gt4py.eve.utils import FrozenNamespace\n";
    for (const std::string& name : imports_)
      excerpt_.text += fmt::format("from gt4py.next{} import {}\n",
                                   is_among(name, "concat_where as_offset") ? ".ffront.experimental" : "", name);
    excerpt_.text += "\n" + header_;
    if (!members_.empty()) excerpt_.text += fmt::format("{} = FrozenNamespace(\n{})\n", namespace_, members_);
    excerpt_.text += definitions;
    return std::move(excerpt_);
  }

 private:
  std::string fresh(std::string name) {
    while (ir::is_python_keyword(name) || !taken_.insert(name).second) name += "_";
    return name;
  }

  /// The name of a constant of the new file that has this text.
  std::string constant(const std::string& hint, const std::string& text) {
    const auto [entry, is_new] = constants_.try_emplace(text);
    if (is_new) header_ += fmt::format("{} = {}\n", entry->second = fresh(hint), text);
    return entry->second;
  }

  std::string member_of_namespace(std::string dotted, const std::string& text) {
    std::ranges::replace(dotted, '.', '_');
    const auto [entry, is_new] = constants_.try_emplace(dotted + " " + text);
    if (is_new) members_ += fmt::format("    {}={},\n", entry->second = fresh(dotted), text);
    return namespace_ + "." + entry->second;
  }

  std::string listed(std::span<const Value> values, const SourcePos& pos) {
    std::vector<std::string> texts;
    for (const Value& value : values) texts.push_back(text_of(value, pos));
    return fmt::format("{}", fmt::join(texts, ", "));
  }

  std::string text_of_construct(const Construct& made, const SourcePos& pos) {
    const std::span<const Value> parts = *made.parts;
    if (made.name == kTuple) return fmt::format("tuple[{}]", listed(parts, pos));
    if (made.name == kField)
      return fmt::format("gtx.Field[gtx.Dims[{}], {}]", parts.size() > 1 ? listed(parts.subspan(1), pos) : "()",
                         text_of(parts[0], pos));
    if (made.name != kOffset && made.name != kDimension) cannot_evaluate(pos, "an operator cannot use this");
    const std::string& name = *parts[0].as<std::string>();
    if (made.name == kOffset) {
      const std::string source = text_of(parts[1], pos);
      return constant(name, fmt::format("gtx.FieldOffset(\"{}\", source={}, target=({},))", name, source,
                                        listed(parts.subspan(2), pos)));
    }
    constexpr const char* kKinds[] = {"", ", kind=gtx.DimensionKind.LOCAL", ", kind=gtx.DimensionKind.VERTICAL"};
    const bool is_local = dimension_in({made})->kind == ir::Dimension::Kind::Local;
    return constant(std::isdigit(name[0]) != 0 ? "Dim" + name
                    : is_local                 ? name + "Dim"
                                               : name,
                    fmt::format("gtx.Dimension(\"{}\"{})", name, kKinds[parts[1].as<Number>()->integer]));
  }

  std::string name_of_class(const Line& record, const SourcePos& pos) {
    if (excerpt_.names.contains(&record)) return excerpt_.names.at(&record);
    const std::string name = excerpt_.names[&record] = fresh(std::string(record.word(1)));
    std::string members;
    for (const RecordMember& member : members_of_record(module_, record, pos))
      members +=
          fmt::format("    {}: {}\n", member.name, text_of(module_.evaluate(member.annotation, {member.place}), pos));
    header_ += bases_of(record).empty() ? fmt::format("\n\n@dataclasses.dataclass\nclass {}:\n{}\n\n", name, members)
                                        : fmt::format("\n\nclass {}(typing.NamedTuple):\n{}\n\n", name, members);
    return name;
  }

  std::string text_of_instance(const Value& instance, const Line& record, const SourcePos& pos) {
    std::vector<Value> members;
    for (const RecordMember& member : members_of_record(module_, record, pos))
      members.push_back(module_.attribute_of(instance, {Kind::Attribute, member.name, pos}));
    const std::string name = name_of_class(record, pos);
    return fmt::format("{}({})", name, listed(members, pos));
  }

  std::string text_of(const Value& value, const SourcePos& pos) {
    if (const Number* number = value.as<Number>()) return spell_number(*number);
    if (const Construct* made = value.as<Construct>()) return text_of_construct(*made, pos);
    if (const Sequence* members = value.as<Sequence>()) return fmt::format("({},)", listed(**members, pos));
    if (const Line* record = class_in(value)) return name_of_class(*record, pos);
    if (const Dictionary* instance = value.as<Dictionary>(); instance && instance->type)
      return text_of_instance(value, *instance->type, pos);
    if (const Definition* definition = value.as<Definition>()) return excerpt_.name_of(*definition->line);
    if (value.as<DType>() && value.as<DType>()->type == Type::Bool) return "bool";
    const std::string name = value.as<DType>() ? std::string(name_of(value.as<DType>()->type)) : name_in_package(value);
    if (name.empty()) cannot_evaluate(pos, "an operator cannot use this");
    return name.starts_with("GridType.") ? "gtx." + name : *imports_.insert(name).first;
  }

  Node resolved(const Node& node, Place place) {
    const Node written = node.kind == Kind::String ? parse_expression("the annotation", node.text) : node;
    return {Kind::Name, text_of(module_.evaluate(written, {place}), node.pos)};
  }

  void rewrite(Node& node, const Function& function) {
    const std::string dotted = dotted_name(node), root = dotted.substr(0, dotted.find('.'));
    const bool is_local =
        function.assigned.contains(root) ||
        std::ranges::count(function.parameters, root, [](const Parameter& each) { return each.name.text; }) > 0;
    if (dotted.empty()) {
      for (Node& part : node.parts) rewrite(part, function);
    } else if (!is_local && root != "True" && root != "False") {
      const Value value = module_.evaluate(node, {{function.line, true, true}});
      const std::string text = text_of(value, node.pos);
      node = {Kind::Name, value.as<Number>() || value.as<Sequence>() ? member_of_namespace(dotted, text) : text};
    }
  }

  /// They say nothing that the value does not.
  static void drop_annotations(std::vector<Statement>& body) {
    for (Statement& statement : body) {
      if (statement.form == Form::Declare)
        statement = {Form::Assign, statement.pos, {statement.parts.front(), statement.parts.back()}};
      drop_annotations(statement.body), drop_annotations(statement.otherwise);
    }
  }

  std::string write_definition(const Callable& callable) {
    Function function = module_.function(*callable.def);
    if (!excerpt_.names.contains(callable.def))
      function.name.text = excerpt_.names[callable.def] = fresh(function.name.text);
    for (Parameter& parameter : function.parameters) {
      parameter.annotation = resolved(*parameter.annotation, {callable.def});
      if (parameter.fallback) parameter.fallback = resolved(*parameter.fallback, {callable.def});
    }
    if (function.result)
      function.result = callable.role == Callable::Role::Program
                            ? std::nullopt
                            : std::optional(resolved(*function.result, {callable.def}));
    drop_annotations(function.body);
    for_each_part(function.body, [&](Node& part) { rewrite(part, function); });
    std::vector<std::string> options;
    for (const char* keyword : {"axis", "forward", "init", "grid_type"}) {
      if (const Node* given = callable.option(keyword))
        options.push_back(fmt::format("{}={}", keyword, resolved(*given, callable.place).text));
    }
    constexpr const char* kDecorators[] = {"program", "field_operator", "scan_operator"};
    return fmt::format("@gtx.{}{}\n{}", kDecorators[static_cast<std::size_t>(callable.role)],
                       options.empty() ? "" : fmt::format("({})", fmt::join(options, ", ")), unparse(function));
  }

  Module& module_;
  const std::vector<Callable>& callables_;
  Excerpt excerpt_;
  std::set<std::string> taken_{"gtx", "typing", "dataclasses", "FrozenNamespace"}, imports_;
  std::map<std::string, std::string> constants_;  ///< By their text.
  std::string namespace_, header_, members_;
};

}  // namespace

bool stands_alone(Module& module, const std::vector<Callable>& callables) {
  const Line& file = module.lines().front();
  const auto is_outermost = [&](const Callable& callable) {
    const auto is_namesake = [&](const Line* line) {
      return line->is("def") && line->word(1) == callable.def->word(1);
    };
    return callable.def->parent == &file && std::ranges::count_if(file.body, is_namesake) == 1;
  };
  return std::ranges::all_of(callables, is_outermost) &&
         std::ranges::all_of(file.body, [](const Line* line) { return only_defines(*line); });
}

Excerpt write_excerpt(Module& module, const std::vector<Callable>& callables) {
  return Writer(module, callables).run();
}

}  // namespace plumbline::front::next
