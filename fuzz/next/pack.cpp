#include "fuzz/next/pack.h"

#include <algorithm>

#include "fuzz/next/manuscript.h"
#include "fuzz/next/specimen.h"
#include "ir/script.h"

namespace plumbline::fuzz::next {
namespace {

void rename_in(Definition& definition, const std::set<std::string>& names, const std::string& prefix) {
  for_each_node_in(definition, [&](Node& node) {
    if (node.kind == Kind::Name && names.contains(node.text)) node.text.insert(0, prefix);
  });
}

/// Its operators, and the parameters of its program.
void add_prefix(Manuscript& manuscript, const std::string& prefix) {
  std::set<std::string> operators, parameters;
  for (Definition& definition : manuscript.definitions) {
    rename_in(definition, operators, prefix);
    operators.insert(std::exchange(definition.function.name.text, prefix + definition.name()));
  }
  for (front::Parameter& parameter : manuscript.definitions.back().function.parameters)
    parameters.insert(std::exchange(parameter.name.text, prefix + parameter.name.text));
  rename_in(manuscript.definitions.back(), parameters, prefix);
}

/// Generated programs that give a name any value give it the same.
void add_chunks(const std::vector<Chunk>& chunks, Manuscript& whole) {
  for (const Chunk& chunk : chunks) {
    const auto is_same = [&](const Chunk& other) { return other.text == chunk.text && other.imports == chunk.imports; };
    if (std::ranges::none_of(whole.chunks, is_same)) whole.chunks.push_back(chunk);
  }
}

}  // namespace

std::optional<Pack> make_pack(const std::vector<Member>& members) try {
  if (members.size() < 2) return std::nullopt;
  Manuscript whole;
  front::Function entry{.name = {Kind::Name, "packed"}};
  Node decorator;
  Pack pack;
  for (const Member& member : members) {
    const std::string prefix = prefix_of(pack.places.size());
    Manuscript own(member.program.script->text, member.program.name);
    if (!own.definitions.back().is("program")) return std::nullopt;
    add_prefix(own, prefix);
    add_chunks(own.chunks, whole);
    decorator = own.definitions.back().decorator;
    std::ranges::copy(own.definitions.back().function.parameters, std::back_inserter(entry.parameters));
    std::ranges::copy(own.definitions.back().function.body, std::back_inserter(entry.body));
    whole.definitions.insert(whole.definitions.end(), own.definitions.begin(), own.definitions.end() - 1);
    std::vector<Pack::Place>& places = pack.places.emplace_back();
    for (const ir::Argument& argument : member.calls->front().arguments) {
      const ir::Field& field = member.program.fields[places.size()];
      const std::string name = places.emplace_back(Pack::Place{field.is_table ? field.name : prefix + field.name}).name;
      if (whole.inputs.try_emplace(name, argument.array).first->second != argument.array) return std::nullopt;
      std::vector<std::int64_t>& origin = whole.origins.by_field[name] = argument.starts;
      std::ranges::transform(origin, origin.begin(), std::negate());
    }
  }
  entry.positional = entry.parameters.size();
  whole.definitions.push_back({decorator, entry});
  Specimen specimen = read_specimen(whole.text(), entry.name.text, std::move(whole.inputs), whole.origins);
  pack.program = std::move(specimen.program), pack.calls = {std::move(specimen.call)};
  return pack;
} catch (const InputError&) {
  return std::nullopt;  // A local name has met that of an operator.
}

}  // namespace plumbline::fuzz::next
