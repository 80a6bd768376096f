#include "fuzz/next/manuscript.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "front/python/phrase.h"

namespace plumbline::fuzz::next {
namespace {

using front::Line;

const char* end_of(const Line& line) {
  return line.body.empty() ? line.tokens.back().text.end() : end_of(*line.body.back());
}

void add_words(const Line& line, std::set<std::string>& words) {
  for (const front::Token& token : line.tokens) words.emplace(token.text);
  for (const Line* inner : line.body) add_words(*inner, words);
}

Chunk chunk_of(const Line& first, const Line& line) {
  Chunk chunk{std::string(first.tokens.front().text.begin(), end_of(line))};
  add_words(first, chunk.words), add_words(line, chunk.words);
  if (line.is("class") || line.is("def")) chunk.defines = line.word(1);
  if (line.word(1) == "=" || line.word(1) == ":") chunk.defines = line.word(0);
  if (line.is("import") && (line.tokens.size() == 2 || line.find("as") + 2 == line.tokens.size()))
    chunk.defines = line.tokens.back().text;
  if (!line.is("from") || line.word(1) == "__future__" || line.find("as") < line.tokens.size() ||
      chunk.words.contains("*"))
    return chunk;
  const std::size_t keyword = line.find("import");
  for (std::size_t at = keyword + 1; at < line.tokens.size(); ++at) {
    if (line.tokens[at].kind == front::Token::Kind::Name) chunk.imports.emplace_back(line.word(at));
  }
  return {std::string(line.tokens.front().text.begin(), line.word(keyword).end()), "", chunk.imports};
}

std::optional<Definition> definition_at(const Line& line) {
  const std::vector<const Line*> decorators = line.decorators();
  if (!line.is("def") || decorators.size() != 1) return std::nullopt;
  if (!front::is_among(decorators[0]->word(decorators[0]->find("(") - 1), "program field_operator scan_operator"))
    return std::nullopt;
  return Definition{front::Cursor(*decorators[0], 1).expression(), front::parse_function(line)};
}

std::string text_of(const Chunk& chunk) {
  if (!chunk.imports.empty()) return fmt::format("{} {}\n", chunk.text, fmt::join(chunk.imports, ", "));
  return chunk.text.find('\n') == std::string::npos ? chunk.text + "\n" : "\n\n" + chunk.text + "\n\n\n";
}

}  // namespace

Manuscript::Manuscript(const std::string& text, std::string entry) : entry(std::move(entry)) {
  const std::deque<Line> lines = front::outline_of(std::make_shared<const Source>(Source{"stencil.py", text}));
  const Line* first = nullptr;
  for (const Line* line : lines.front().body) {
    if (!first) first = line;
    if (line->is("@")) continue;
    if (std::optional<Definition> definition = definition_at(*line)) {
      definition->function.line = nullptr;
      definitions.push_back(std::move(*definition));
    } else if (!line->is("if") && line->tokens.front().kind != front::Token::Kind::String) {
      chunks.push_back(chunk_of(*first, *line));
      chunks.back().before = definitions.size();
    }
    first = nullptr;
  }
}

std::string Manuscript::text() const {
  std::string text;
  bool imported = false;
  for (std::size_t n = 0; n <= definitions.size(); ++n) {
    for (const Chunk& chunk : chunks) {
      if (std::min(chunk.before, definitions.size()) != n) continue;
      const bool imports = chunk.text.starts_with("import ") || chunk.text.starts_with("from ");
      text += (std::exchange(imported, imports) && !imports ? "\n" : "") + text_of(chunk);
    }
    if (n < definitions.size())
      text += fmt::format("\n\n@{}\n{}", unparse(definitions[n].decorator), unparse(definitions[n].function));
  }
  for (std::size_t at = 0; (at = text.find("\n\n\n\n", at)) != std::string::npos;) text.erase(at, 1);
  return text;
}

Definition* Manuscript::find(const std::string& name) {
  const auto found = std::ranges::find(definitions, name, &Definition::name);
  return found == definitions.end() ? nullptr : &*found;
}

void Manuscript::for_each_call(const std::string& name, const std::function<void(Node&)>& visit) {
  for (Definition& definition : definitions) {
    for_each_node_in(definition, [&](Node& node) {
      if (node.calls(name)) visit(node);
    });
  }
}

Node* keyword_of(Node& call, std::string_view keyword) {
  const auto found = std::ranges::find_if(
      call.parts, [&](const Node& part) { return part.kind == Kind::Keyword && part.text == keyword; });
  return found == call.parts.end() ? nullptr : found->parts.data();
}

}  // namespace plumbline::fuzz::next
