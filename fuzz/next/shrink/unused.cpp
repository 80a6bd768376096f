// Takes out what nothing uses.
#include <algorithm>

#include "fuzz/next/shrink/edits.h"

namespace plumbline::fuzz::next {
namespace {

using Words = std::set<std::string>;

void add_names(const Node& root, Words& words) {
  for_each_node(root, [&](const Node& node) { node.kind == Kind::Name ? void(words.insert(node.text)) : void(); });
}

/// Goes backwards. `live` holds the names that are read later, and then those that are read from the start.
void drop_dead(std::vector<Statement>& body, Words& live) {
  for (std::size_t n = body.size(); n-- > 0;) {
    Statement& statement = body[n];
    bool is_needed = statement.form != Form::Foreign;
    if (statement.form == Form::If) {
      Words other = live;
      drop_dead(statement.body, live), drop_dead(statement.otherwise, other);
      live.merge(other);
      is_needed = !statement.body.empty() || !statement.otherwise.empty();
    } else if (statement.form == Form::Assign || statement.form == Form::Declare) {
      Words targets;
      add_names(statement.parts[0], targets);
      is_needed = std::erase_if(live, [&](const std::string& name) { return targets.contains(name); }) > 0;
    }
    is_needed ? add_names(statement.parts.back(), live)
              : void(body.erase(body.begin() + static_cast<std::ptrdiff_t>(n)));
  }
}

void drop_parameter(Manuscript& manuscript, Definition& definition, std::size_t position) {
  front::Function& function = definition.function;
  const std::size_t place = position + (definition.is("scan_operator") ? 0 : 1);
  manuscript.for_each_call(definition.name(), [&](Node& call) {
    if (place < call.parts.size() && call[place].kind != Kind::Keyword)
      return void(call.parts.erase(call.parts.begin() + static_cast<std::ptrdiff_t>(place)));
    std::erase_if(call.parts, [&](const Node& part) {
      return part.kind == Kind::Keyword && part.text == function.parameters[position].name.text;
    });
  });
  function.parameters.erase(function.parameters.begin() + static_cast<std::ptrdiff_t>(position));
  function.positional = function.parameters.size();
}

/// A scan keeps its carry and its first argument, which gives it its dimensions.
void tidy_definition(Manuscript& manuscript, Definition& definition) {
  Words live;
  drop_dead(definition.function.body, live);
  for (std::size_t n = definition.function.parameters.size(); n-- > (definition.is("scan_operator") ? 2 : 0);) {
    if (!live.contains(definition.function.parameters[n].name.text)) drop_parameter(manuscript, definition, n);
  }
}

Words words_of(const Definition& definition) {
  Words words;
  add_names(definition.decorator, words);
  if (definition.function.result) add_names(*definition.function.result, words);
  for (const front::Parameter& parameter : definition.function.parameters) {
    if (parameter.annotation) add_names(*parameter.annotation, words);
    if (parameter.fallback) add_names(*parameter.fallback, words);
  }
  front::for_each_part(definition.function.body, [&](const Node& part) { add_names(part, words); });
  return words;
}

/// Makes one line of those that import from the same module. An edit may have brought in the name of a type.
void gather_imports(std::vector<Chunk>& chunks) {
  constexpr std::string_view kFromPackage = "from gt4py.next import";
  if (std::ranges::count(chunks, kFromPackage, &Chunk::text) == 0 && !chunks.empty())
    chunks.insert(chunks.begin() + 1, Chunk{std::string(kFromPackage)});
  const auto first = std::ranges::find(chunks, kFromPackage, &Chunk::text);
  if (first == chunks.end()) return;
  Words names{"float32", "float64", "int32", "int64"};
  for (const Chunk& chunk : chunks) names.erase(chunk.defines);
  for (Chunk& chunk : chunks) {
    if (chunk.text == kFromPackage) names.insert(chunk.imports.begin(), chunk.imports.end()), chunk.imports.clear();
  }
  first->imports.assign(names.begin(), names.end());
  std::erase_if(chunks, [&](const Chunk& chunk) { return chunk.text == kFromPackage && chunk.imports.empty(); });
}

/// Goes backwards through the file.
void drop_unreached(Manuscript& manuscript) {
  Words used{manuscript.entry};
  for (std::size_t n = manuscript.definitions.size() + 1; n-- > 0;) {
    const bool is_dropped = n < manuscript.definitions.size() && !used.contains(manuscript.definitions[n].name());
    if (n < manuscript.definitions.size() && !is_dropped) used.merge(words_of(manuscript.definitions[n]));
    if (is_dropped) manuscript.definitions.erase(manuscript.definitions.begin() + static_cast<std::ptrdiff_t>(n));
    for (auto chunk = manuscript.chunks.rbegin(); chunk != manuscript.chunks.rend(); ++chunk) {
      if (chunk->before == n && (chunk->defines.empty() || used.contains(chunk->defines)))
        used.insert(chunk->words.begin(), chunk->words.end());
      if (is_dropped && chunk->before > n) --chunk->before;
    }
  }
  const auto is_unused = [&](const std::string& name) { return !name.empty() && !used.contains(name); };
  std::erase_if(manuscript.chunks, [&](const Chunk& chunk) {
    return is_unused(chunk.defines) || (!chunk.imports.empty() && std::ranges::all_of(chunk.imports, is_unused));
  });
  for (Chunk& chunk : manuscript.chunks) std::erase_if(chunk.imports, is_unused);
}

}  // namespace

Manuscript tidied(Manuscript manuscript) {
  // Each stands before those that call it.
  for (Definition& definition : manuscript.definitions) tidy_definition(manuscript, definition);
  gather_imports(manuscript.chunks);
  drop_unreached(manuscript);
  return manuscript;
}

}  // namespace plumbline::fuzz::next
