// Edits that say the same more plainly.
#include <algorithm>

#include "fuzz/next/generator/names.h"
#include "fuzz/next/shrink/edits.h"
#include "fuzz/shrink/arrays.h"

namespace plumbline::fuzz::next {
namespace {

int count_uses(const Definition& definition, const std::string& name) {
  int count = 0;
  for_each_node_in(definition, [&](const Node& node) { count += node.is_name(name); });
  return count;
}

/// Those that are bound once, outside any branch, and read once.
void inline_names(Manuscript& manuscript) {
  for (Definition& definition : manuscript.definitions) {
    std::vector<Statement>& body = definition.function.body;
    for (std::size_t n = 0; n < body.size(); ++n) {
      const Statement statement = body[n];
      if (statement.form != Form::Assign || statement.parts[0].kind != Kind::Name ||
          count_uses(definition, statement.parts[0].text) != 2)
        continue;
      body.erase(body.begin() + static_cast<std::ptrdiff_t>(n--));
      Node* use = nullptr;
      for_each_node_in(definition, [&](Node& node) { use = node.is_name(statement.parts[0].text) ? &node : use; });
      *use = statement.parts[1];
    }
  }
}

void rename(Manuscript& manuscript, const std::string& old_name, const std::string& new_name) {
  const auto in_node = [&](Node& node) {
    if ((node.kind == Kind::Name || node.kind == Kind::Keyword) && node.text == old_name) node.text = new_name;
  };
  for (Definition& definition : manuscript.definitions) {
    in_node(definition.function.name);
    if (definition.function.result) for_each_node(*definition.function.result, in_node);
    for (front::Parameter& parameter : definition.function.parameters)
      in_node(parameter.name), for_each_node(*parameter.annotation, in_node);
    for_each_node(definition.decorator, in_node);
    for_each_node_in(definition, in_node);
  }
  if (manuscript.entry == old_name) manuscript.entry = new_name;
  if (manuscript.inputs.contains(old_name)) manuscript.inputs[new_name] = manuscript.inputs.at(old_name);
  if (manuscript.origins.by_field.contains(old_name))
    manuscript.origins.by_field[new_name] = manuscript.origins.by_field.at(old_name);
}

void drop_keywords(Manuscript& manuscript) {
  for (const Definition& definition : std::vector(manuscript.definitions)) {
    const auto place_of = [&](const Node& argument) {
      const auto& parameters = definition.function.parameters;
      return argument.kind != Kind::Keyword ? -1 : std::ranges::find(parameters, argument.text, [](const auto& each) {
                                                     return each.name.text;
                                                   }) - parameters.begin();
    };
    manuscript.for_each_call(definition.name(), [&](Node& call) {
      std::ranges::stable_sort(call.parts, {}, place_of);
      for (Node& argument : call.parts) {
        if (argument.kind == Kind::Keyword && place_of(argument) < std::ssize(definition.function.parameters))
          argument = Node(argument[0]);
      }
    });
  }
}

void write_out_bounds(Manuscript& manuscript) {
  Definition& entry = *manuscript.find(manuscript.entry);
  for_each_node_in(entry, [&](Node& node) {
    const auto given = node.kind == Kind::Name ? manuscript.inputs.find(node.text) : manuscript.inputs.end();
    if (given != manuscript.inputs.end() && given->second.shape.empty() && given->second.type == Type::Int32)
      node = front::parse_expression("", std::to_string(given->second.as<std::int32_t>()[0]));
  });
}

/// An operator that only passes its parameters on gives way to the one that it calls.
void skip_wrappers(Manuscript& manuscript) {
  for (const Definition& wrapper : std::vector(manuscript.definitions)) {
    const front::Function& function = manuscript.find(wrapper.name())->function;
    if (function.body.size() != 1 || function.body[0].form != Form::Return) continue;
    const Node call = function.body[0].parts[0];
    const auto is_passed = [](const Node& argument, const front::Parameter& own) {
      return argument.is_name(own.name.text);
    };
    if (call.kind != Kind::Call || !manuscript.find(call[0].text) ||
        !manuscript.find(call[0].text)->is("field_operator") ||
        !std::ranges::equal(std::span(call.parts).subspan(1), function.parameters, is_passed))
      continue;
    manuscript.for_each_call(wrapper.name(), [&](Node& outer) { outer.parts[0] = call[0]; });
  }
}

/// Each output of the entry gets a parameter of its own. Those that then lie unused are tidied away.
void separate_outputs(Manuscript& manuscript) {
  front::Function& function = manuscript.find(manuscript.entry)->function;
  const auto separate = [&](Node& name) {
    const auto own = std::ranges::find(function.parameters, name.text, [](const auto& each) { return each.name.text; });
    if (name.kind != Kind::Name || own == function.parameters.end() || !manuscript.inputs.contains(name.text)) return;
    const std::string fresh = "out" + std::to_string(function.parameters.size());
    manuscript.inputs[fresh] = manuscript.inputs.at(name.text);
    if (manuscript.origins.by_field.contains(name.text))
      manuscript.origins.by_field[fresh] = manuscript.origins.by_field.at(name.text);
    name.text = function.parameters.emplace_back(front::Parameter(*own)).name.text = fresh;
    function.positional = function.parameters.size();
  };
  for (Statement& statement : function.body) {
    if (Node* out = statement.form == Form::Expression ? keyword_of(statement.parts[0], "out") : nullptr)
      for_each_node(*out, separate);
  }
}

void run_forwards(Manuscript& manuscript) {
  for (Definition& definition : manuscript.definitions) {
    if (Node* forward = keyword_of(definition.decorator, "forward")) *forward = {Kind::Name, "True"};
  }
}

void fill_skips(Manuscript& manuscript) {
  for (const Chunk& chunk : manuscript.chunks) {
    const auto table = manuscript.inputs.find(
        chunk.defines.ends_with("Dim") ? chunk.defines.substr(0, chunk.defines.size() - 3) : chunk.defines);
    if (table != manuscript.inputs.end())
      refill(table->second, [](std::int64_t, double entry) { return std::max(entry, 0.0); });
  }
}

void count_in_floats(Manuscript& manuscript) {
  for (auto& [name, array] : manuscript.inputs) {
    if (is_float(array.type)) refill(array, [](std::int64_t at, double) { return static_cast<double>(at + 1); });
  }
}

}  // namespace

Edits plainer_forms(const Manuscript&) {
  Edits edits;
  for (const auto edit : {inline_names, drop_keywords, skip_wrappers, write_out_bounds, separate_outputs, run_forwards,
                          fill_skips, count_in_floats})
    edits.push_back({edit});
  edits.push_back({[](Manuscript& edited) { edited.origins.by_field.clear(); }});
  edits.push_back({[](Manuscript& edited) { rename(edited, "float32", "float64"); }});
  edits.push_back({[](Manuscript& edited) { rename(edited, "int64", "int32"); }});
  for (const std::string_view odd : kOddNames)
    edits.push_back({[name = std::string(odd)](Manuscript& edited) { rename(edited, name, "my_" + name); }});
  return edits;
}

}  // namespace plumbline::fuzz::next
