#include "fuzz/fortran/promises.h"

#include <algorithm>

namespace plumbline::fuzz::fortran {
namespace {

/// Lines from `first` to `last`.
struct Region {
  std::size_t first = 0, last = 0;

  [[nodiscard]] bool holds(std::size_t line) const { return first <= line && line <= last; }
};

/// What follows `!$loki`, without blanks, as in `loop-fusiongroup(a)`.
std::string order_in(const Line& line) {
  std::string order;
  for (std::size_t at = 3; line.head == "directive" && line.tokens[2] == "loki" && at < line.tokens.size(); ++at)
    order += line.tokens[at];
  return order;
}

bool is_loop(const Outline& outline, std::size_t line) { return line < outline.size() && outline[line].head == "do"; }
const std::string& counter_of(const Line& loop) { return loop.tokens[loop.start + 1]; }

/// Of the loops in `region` that hold `line` or start there, the outermost first.
std::vector<std::string> counters_at(const Outline& outline, std::size_t line, Region region) {
  std::vector<std::string> counters;
  for (; line != kNowhere && region.holds(line); line = outline[line].parent) {
    if (outline[line].head == "do") counters.insert(counters.begin(), counter_of(outline[line]));
  }
  return counters;
}

/// Whether its procedure uses `name` outside `region` for nothing but to count other loops.
bool is_dead_outside(const Outline& outline, const std::string& name, Region region) {
  const std::size_t procedure = outline.procedure_of(region.first);
  if (procedure == kNowhere) return false;
  const Region whole{procedure, outline[procedure].last};
  const auto is_its_own = [&](const Entity& entity) {
    return entity.name == name && outline[entity.line].parent == procedure && entity.span.size() == 1 &&
           !outline.has_attribute(entity, "save");
  };
  for (std::size_t at = whole.first; at <= whole.last; ++at) {
    const Line& line = outline[at];
    if (region.holds(at) || line.head == "declaration" || !line.tokens.mentions(line.tokens.all(), name)) continue;
    if (std::ranges::count(counters_at(outline, at, whole), name) == 0) return false;
  }
  return std::ranges::any_of(outline.entities(), is_its_own);
}

/// Only assignments, `IF` and `DO`, with no call of the text's own functions and no second name for anything.
bool is_plain(const Outline& outline, Region region) {
  for (std::size_t outer = region.first; outer != kNowhere; outer = outline[outer].parent) {
    if (outline[outer].head == "associate") return false;
  }
  for (std::size_t at = region.first; at <= region.last; ++at) {
    const Line& line = outline[at];
    const bool is_frame = line.part != Line::Part::Simple &&
                          (line.head == "if" || line.head == "else" || line.head == "do" || line.head == "end");
    if (!line.equals() && !is_frame && line.head != "directive") return false;
    for (std::size_t token = 0; token < line.tokens.size(); ++token) {
      const Entity* entity = outline.entity_at(at, token);
      const bool calls = entity && entity->dimensions.empty() && line.tokens[token + 1] == "(";
      if (calls || outline.procedure_named(line.tokens[token]) != kNowhere) return false;
    }
  }
  return true;
}

/// Whether `name` is always subscripted by just the counters, the innermost first, of `depth` loops.
bool is_pointwise(const Outline& outline, const std::string& name, Region region, std::size_t depth) {
  for (std::size_t at = region.first; at <= region.last; ++at) {
    const Tokens& tokens = outline[at].tokens;
    const std::vector<std::string> counters = counters_at(outline, at, region);
    for (std::size_t token = 0; token < tokens.size(); ++token) {
      if (tokens[token] != name) continue;
      if (tokens[token + 1] != "(" || outline[at].head == "do" || counters.size() != depth) return false;
      for (std::size_t n = 0; n < depth; ++n) {
        if (tokens[token + 2 + 2 * n] != counters[depth - 1 - n] ||
            tokens[token + 3 + 2 * n] != (n + 1 < depth ? "," : ")"))
          return false;
      }
    }
  }
  return true;
}

/// Whether each trip of the one loop of `region` sets the scalar before it reads it.
bool is_private(const Outline& outline, const std::string& name, Region region) {
  std::size_t at = region.first;
  while (!outline[at].tokens.mentions(outline[at].tokens.all(), name)) ++at;
  const Tokens& tokens = outline[at].tokens;
  return outline[at].parent == region.first && tokens[0] == name && tokens[1] == "=" &&
         !tokens.mentions({2, tokens.size()}, name) && is_dead_outside(outline, name, region);
}

/// Whether the trips of `region`, which holds nests of `depth` loops, can run in any order.
bool has_free_trips(const Outline& outline, Region region, std::size_t depth, bool may_have_scalars) {
  if (!is_plain(outline, region)) return false;
  for (std::size_t at = region.first; at <= region.last; ++at) {
    const Line& line = outline[at];
    const std::vector<std::string> counters = counters_at(outline, at, region);
    const auto bounds_it = [&](const std::string& counter) {
      return line.tokens.mentions({line.start + 2, line.tokens.size()}, counter);
    };
    if (line.head == "do" && (counters.size() > depth || std::ranges::any_of(counters, bounds_it) ||
                              !is_dead_outside(outline, counters.back(), {at, line.last})))
      return false;
    if (!line.equals()) continue;
    const std::string& target = line.tokens[line.action];
    if (!is_pointwise(outline, target, region, depth) && !(may_have_scalars && is_private(outline, target, region)))
      return false;
  }
  return true;
}

/// The loops of the group of the comment at `at`, if they follow one another from there, and have no steps.
std::optional<Region> group_from(const Outline& outline, std::size_t at) {
  const std::string order = order_in(outline[at]);
  Region group{at, at};
  auto members = std::ranges::count(outline.lines(), order, order_in);
  for (; at < outline.size() && order_in(outline[at]) == order && is_loop(outline, at + 1);
       at = group.last + 1, --members) {
    if (outline[at + 1].tokens.split(outline[at + 1].tokens.all(), ",").size() != 2) return std::nullopt;
    group.last = outline[at + 1].last;
  }
  return members == 0 ? std::optional(group) : std::nullopt;
}

bool is_kept(const Outline& outline, std::size_t at) {
  const std::string order = order_in(outline[at]);
  if (order.starts_with("loop-fusion")) {
    const std::size_t first = std::ranges::find(outline.lines(), order, order_in) - outline.lines().begin();
    const std::optional<Region> group = group_from(outline, first);
    return group && has_free_trips(outline, *group, 1, false);
  }
  if (order.starts_with("loop-fission")) {
    const std::size_t loop = outline[at].parent;
    return is_loop(outline, loop) && has_free_trips(outline, {loop, outline[loop].last}, 1, true);
  }
  if (order.starts_with("loop-interchange")) {
    return is_loop(outline, at + 1) && is_loop(outline, at + 2) && outline[at + 1].last == outline[at + 2].last + 1 &&
           has_free_trips(outline, {at + 1, outline[at + 1].last}, 2, false);
  }
  if (order.starts_with("loop-unroll")) return is_loop(outline, at + 1);
  if (order == "inline") return at + 1 < outline.size() && outline[at + 1].head == "call";
  return true;
}

/// Whether it ends among the statements where it starts, and nothing jumps out of it.
bool is_closed_outline(const Outline& outline, std::size_t first) {
  for (std::size_t at = first + 1; at < outline.size(); ++at) {
    const Line& line = outline[at];
    const bool is_beside = line.parent == outline[first].parent;
    if (order_in(line) == "endoutline") return is_beside;
    const std::string& action = line.tokens[line.action];
    if ((is_beside && line.part > Line::Part::First) || action == "exit" || action == "cycle" || action == "return")
      break;
  }
  return false;
}

}  // namespace

std::set<std::string> unproven_promises(const Outline& outline) {
  std::set<std::string> texts;
  int open_outlines = 0;
  for (std::size_t at = 0; at < outline.size(); ++at) {
    const std::string order = order_in(outline[at]);
    open_outlines += order.starts_with("outline") ? 1 : order == "endoutline" ? -1 : 0;
    if (open_outlines >= 0 && (order.starts_with("outline") ? is_closed_outline(outline, at) : is_kept(outline, at)))
      continue;
    open_outlines = std::max(open_outlines, 0);
    // A change anywhere in the construct round it may matter.
    const std::size_t owner = outline[at].parent == kNowhere ? at : outline[at].parent;
    std::string text = order;
    for (std::size_t line = owner; line <= outline[owner].last; ++line) text += "\n" + outline[line].tokens.text();
    texts.insert(text);
  }
  return texts;
}

}  // namespace plumbline::fuzz::fortran
