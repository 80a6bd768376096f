// Takes away what nothing uses.
#include <algorithm>
#include <set>

#include "fuzz/fortran/shrink/edits.h"

namespace plumbline::fuzz::fortran {
namespace {

/// Whether the name at `token` only says which dummy an argument is for.
bool is_argument_keyword(const Line& line, std::size_t token) {
  const Tokens& tokens = line.tokens;
  return tokens[token + 1] == "=" && (tokens[token - 1] == "(" || tokens[token - 1] == ",");
}

std::set<const Entity*> used_entities(const Outline& outline) {
  std::set<const Entity*> used;
  for (std::size_t at = 0; at < outline.size(); ++at) {
    const Line& line = outline[at];
    // A function's first line uses its result, but not its dummies.
    const Span dummies = line.is_procedure() ? line.tokens.inside(line.name_at() + 1) : Span{};
    for (std::size_t token = 0; token < line.tokens.size(); ++token) {
      if ((token >= dummies.begin && token < dummies.end) || is_argument_keyword(line, token)) continue;
      const Entity* entity = outline.entity_at(at, token);
      if (entity && (entity->line != at || entity->span.begin != token)) used.insert(entity);
    }
  }
  return used;
}

/// Drops the argument for the dummy `name`, which stands at `position`, from each call and from the first line.
void drop_argument(const Outline& outline, const std::string& procedure, const std::string& name, std::size_t position,
                   Edit& edit) {
  for (std::size_t at = 0; at < outline.size(); ++at) {
    Tokens tokens = outline[at].tokens;
    for (std::size_t token = tokens.size(); token-- > 0;) {
      if (tokens[token] != procedure || tokens[token + 1] != "(") continue;
      const std::vector<Span> items = tokens.split(tokens.inside(token + 1), ",");
      for (std::size_t n = 0; n < items.size(); ++n) {
        if (tokens[items[n].begin + 1] == "=" ? tokens[items[n].begin] != name : n != position) continue;
        edit.lines[at] = tokens.without(items, n);
        tokens = Tokens(edit.lines[at]);
        break;
      }
    }
  }
}

Edit without_entity(const Manuscript& manuscript, const Entity& entity) {
  const Outline& outline = manuscript.outline;
  const std::vector<Span> list = outline.list_of(entity.line);
  const std::size_t item = std::ranges::find(list, entity.span.begin, &Span::begin) - list.begin();
  Edit edit{{{entity.line, list.size() == 1 ? "" : outline[entity.line].tokens.without(list, item)}}};
  const std::size_t owner = outline[entity.line].parent;
  if (owner == kNowhere || !outline[owner].is_procedure()) return edit;
  const Tokens& first = outline[owner].tokens;
  const std::size_t name_at = outline[owner].name_at();
  const std::vector<Span> dummies = first.split(first.inside(name_at + 1), ",");
  for (std::size_t n = 0; n < dummies.size(); ++n) {
    if (first[dummies[n].begin] == entity.name) drop_argument(outline, first[name_at], entity.name, n, edit);
  }
  return edit;
}

/// Of a procedure or a type.
bool is_unused_unit(const Manuscript& manuscript, std::size_t first) {
  const Outline& outline = manuscript.outline;
  const Line& line = outline[first];
  if (!line.is_procedure() && line.head != "type") return false;
  const std::string& name = line.tokens[line.is_procedure() ? line.name_at() : line.tokens.size() - 1];
  for (std::size_t at = 0; at < outline.size(); at = at == first ? line.last + 1 : at + 1) {
    if (at != first && outline[at].tokens.mentions(outline[at].tokens.all(), name)) return false;
  }
  return name != manuscript.routine;
}

bool may_set(const Line& line, std::size_t token) {
  const std::string& action = line.tokens[line.action];
  if (line.equals()) return token == line.action;
  return line.is_procedure() || action == "call" || action == "associate" || action == "data" ||
         (line.head == "do" && line.tokens[token + 1] == "=");
}

bool sets_its_result(const Outline& outline, std::size_t function) {
  const Tokens& header = outline[function].tokens;
  const std::size_t name = outline[function].name_at(), clause = header.closer_of(name + 1) + 1;
  const std::string& result = header[header[clause] == "result" ? clause + 2 : name];
  for (std::size_t at = function + 1; at < outline[function].last; ++at) {
    if (outline[at].equals() && outline[at].tokens[outline[at].action] == result) return true;
  }
  return false;
}

}  // namespace

std::set<std::string> unset_locals(const Outline& outline) {
  std::set<const Entity*> unset = used_entities(outline);
  for (std::size_t at = 0; at < outline.size(); ++at) {
    for (std::size_t token = 0; token < outline[at].tokens.size(); ++token) {
      if (may_set(outline[at], token)) unset.erase(outline.entity_at(at, token));
    }
  }
  std::set<std::string> names;
  for (const Entity* entity : unset) {
    const bool has_value = outline[entity->line].tokens.mentions(entity->span, "=");
    if (!has_value && outline.procedure_of(entity->line) != kNowhere) names.insert(entity->name);
  }
  for (std::size_t at = 0; at < outline.size(); ++at) {
    if (outline[at].head == "function" && !sets_its_result(outline, at))
      names.insert(outline[at].tokens[outline[at].name_at()]);
  }
  return names;
}

Edits unused_cuts(const Manuscript& manuscript) {
  const Outline& outline = manuscript.outline;
  Edits edits;
  for (std::size_t at = 0; at < outline.size(); ++at) {
    if (is_unused_unit(manuscript, at)) edits.emplace_back().remove(at, outline[at].last);
    const bool contains_nothing =
        outline[at].head == "contains" && at + 1 < outline.size() && outline[at + 1].head == "end";
    const Entity* defined = outline.is_statement_function(at) ? outline.entity_at(at, 0) : nullptr;
    const auto mentions_it = [&](const Line& line) { return line.tokens.mentions(line.tokens.all(), defined->name); };
    if (contains_nothing || (defined && std::ranges::count_if(outline.lines(), mentions_it) == 2))
      edits.emplace_back().remove(at, at);
  }
  const std::set<const Entity*> used = used_entities(outline);
  for (const Entity& entity : outline.entities()) {
    if (!used.contains(&entity)) edits.push_back(without_entity(manuscript, entity));
  }
  return edits;
}

Manuscript tidied(Manuscript manuscript) {
  for (Edits edits; !(edits = unused_cuts(manuscript)).empty();) {
    Edit together;
    for (Edit& edit : edits) {
      const auto is_taken = [&](const auto& line) { return together.lines.contains(line.first); };
      if (std::ranges::none_of(edit.lines, is_taken)) together.lines.merge(edit.lines);
    }
    manuscript = edited(manuscript, together);
  }
  return manuscript;
}

}  // namespace plumbline::fuzz::fortran
