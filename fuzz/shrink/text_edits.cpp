#include "fuzz/shrink/text_edits.h"

#include <algorithm>
#include <sstream>

#include "front/case.h"
#include "front/python/syntax.h"
#include "ir/print.h"

namespace plumbline::fuzz {
namespace {

using front::Kind;
using front::Node;
using Lines = std::vector<std::string>;

Lines lines_of(const std::string& text) {
  Lines lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

/// At most two blank lines stay in a row.
std::string text_of(const Lines& lines) {
  std::string text;
  for (const std::string& line : lines) {
    if (!line.empty() || !text.ends_with("\n\n\n")) text += line + "\n";
  }
  return text;
}

std::size_t depth_of(const std::string& line) { return line.find_first_not_of(" \t"); }

/// One past the last line that is nested in the one at `start`, or that it decorates.
std::size_t end_of(const Lines& lines, std::size_t start) {
  std::size_t end = start + 1;
  if (lines[start].starts_with('@') && end < lines.size()) return end_of(lines, end);
  while (end < lines.size() && depth_of(lines[end]) > depth_of(lines[start])) ++end;
  while (depth_of(lines[end - 1]) == std::string::npos) --end;
  return end;
}

bool is_atom(const Node& node) {
  return node.kind == Kind::Name || node.kind == Kind::Number || node.kind == Kind::Subscript ||
         node.kind == Kind::Call;
}

class Cuts {
 public:
  explicit Cuts(const std::string& source) : lines_(lines_of(source)) {}

  std::vector<std::string> list() {
    const std::deque<front::Line> outline =
        front::outline_of(std::make_shared<const Source>(Source{"", text_of(lines_)}));
    for (auto line = outline.rbegin(); line != outline.rend() && !line->tokens.empty(); ++line) {
      const front::Line& def = line->scope();
      if (!def.is("def") || line->tokens.front().line != line->tokens.back().line) continue;
      parameter_ = def.word(3);
      const bool has_head = line->is("if") || line->is("elif") || line->is("while") || line->is("return");
      std::size_t start = has_head ? 0 : line->tokens.size();
      for (const char* store : {"=", "+=", "-=", "*="}) start = std::min(start, line->find(store));
      if (start < line->tokens.size()) add_cuts_in(*line, start + 1);
    }
    return std::move(texts_);
  }

 private:
  void add_cuts_in(const front::Line& line, std::size_t start) try {
    add(front::Cursor(line, start).expressions());
  } catch (const InputError&) {
    return;  // It is no statement of a stencil.
  }

  std::string spelling(const Node& node) const {
    return lines_[node.pos.line - 1].substr(node.pos.column - 1, node.pos.length);
  }

  void replace(const Node& node, const std::string& text) {
    Lines lines = lines_;
    lines[node.pos.line - 1].replace(node.pos.column - 1, node.pos.length, text);
    texts_.push_back(text_of(lines));
  }

  void add(const Node& node) {
    const bool is_leaf =
        node.kind == Kind::Number || node.kind == Kind::Keyword || node.kind == Kind::Tuple || node.is_name(parameter_);
    if (!is_leaf) replace(node, parameter_);
    for (std::size_t n = node.kind == Kind::Call ? 1 : 0; n < node.parts.size(); ++n) {
      const bool is_value =
          node.kind == Kind::Subscript ? n == 0 : node.kind != Kind::Tuple && node.kind != Kind::Keyword;
      if (is_value && node[n].pos.length > 0)
        replace(node, is_atom(node[n]) ? spelling(node[n]) : "(" + spelling(node[n]) + ")");
    }
    for (std::size_t n = node.kind == Kind::Call ? 1 : 0; n < node.parts.size(); ++n) {
      if (node[n].pos.length > 0) add(node[n]);
    }
  }

  Lines lines_;
  std::string parameter_;  ///< The first of the enclosing `def`.
  std::vector<std::string> texts_;
};

}  // namespace

std::vector<std::string> line_cuts(const std::string& source) {
  const Lines lines = lines_of(source);
  std::vector<std::string> texts;
  for (std::size_t start = lines.size(); start-- > 0;) {
    const std::size_t depth = depth_of(lines[start]);
    // Our parser does without imports and decorators, where another may not.
    const bool is_import = depth == 0 && (lines[start].starts_with("import ") || lines[start].starts_with("from "));
    if (depth == std::string::npos || is_import || (lines[start].starts_with("@gtscript.stencil"))) continue;
    const std::size_t end = end_of(lines, start);
    Lines rest = lines;
    rest.erase(rest.begin() + start, rest.begin() + end);
    texts.push_back(text_of(rest));
    if (depth == 0 || end == start + 1 || depth_of(lines[start + 1]) == std::string::npos) continue;
    const std::size_t step = depth_of(lines[start + 1]) - depth;
    for (std::size_t n = end; --n > start;)
      rest.insert(rest.begin() + start, lines[n].substr(std::min(step, lines[n].size())));
    texts.push_back(text_of(rest));
  }
  return texts;
}

std::vector<std::string> text_cuts(const std::string& source) { return Cuts(source).list(); }

std::optional<Specimen> with_text(const Specimen& before, const std::string& source) try {
  front::Case saved = front::make_case(source, before.program, before.call);
  if (source == ir::print(before.program)) saved.parse_options.definitions.clear();
  ir::Program program = front::parse(saved.source, saved.parse_options).program;
  ir::Call call = ir::make_call(program, std::move(saved.inputs), saved.origins, saved.domain);
  return Specimen{source, std::move(program), std::move(call)};
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace plumbline::fuzz
