// Takes away statements and constructs.
#include <algorithm>

#include "fuzz/fortran/shrink/edits.h"

namespace plumbline::fuzz::fortran {
namespace {

using Part = Line::Part;

/// The first lines of the statements of each arm of what starts at `first`.
std::vector<std::vector<std::size_t>> arms_of(const Outline& outline, std::size_t first) {
  std::vector<std::vector<std::size_t>> arms(1);
  for (std::size_t at = first + 1; at < outline[first].last; at = outline[at].last + 1) {
    if (outline[at].part == Part::Middle) {
      arms.emplace_back();
    } else if (outline[at].is_executable()) {
      arms.back().push_back(at);
    }
  }
  return arms;
}

/// With the directive before them, which is about the first.
Edit without_run(const Outline& outline, const std::vector<std::size_t>& arm, std::size_t begin, std::size_t end) {
  Edit edit;
  if (begin > 0 && outline[arm[begin - 1]].head == "directive" && outline[arm[begin]].head != "directive" &&
      !outline[arm[begin - 1]].tokens.mentions(outline[arm[begin - 1]].tokens.all(), "outline") &&
      !outline[arm[begin - 1]].tokens.mentions(outline[arm[begin - 1]].tokens.all(), "fission"))
    --begin;
  for (std::size_t n = begin; n < end; ++n) edit.remove(arm[n], outline[arm[n]].last);
  return edit;
}

/// Halves, then quarters, down to single statements, from the end.
void add_runs(const Outline& outline, const std::vector<std::size_t>& arm, Edits& edits) {
  for (std::size_t run = (arm.size() + 1) / 2; run > 0; run = run == 1 ? 0 : (run + 1) / 2) {
    for (std::size_t end = arm.size(); end > 0; end -= std::min(run, end)) {
      edits.push_back(without_run(outline, arm, end - std::min(run, end), end));
    }
  }
}

/// The lines that start or end the arms of a construct.
std::vector<std::size_t> frame_of(const Outline& outline, std::size_t first) {
  std::vector<std::size_t> frame{first};
  for (std::size_t at = first + 1; at < outline[first].last; at = outline[at].last + 1) {
    if (outline[at].part == Part::Middle) frame.push_back(at);
  }
  frame.push_back(outline[first].last);
  return frame;
}

/// Each name of an `ASSOCIATE` gives way to its selector.
void put_selectors_in(const Outline& outline, std::size_t first, Edit& edit) {
  const Tokens& header = outline[first].tokens;
  for (std::size_t at = first + 1; at < outline[first].last; ++at) {
    Tokens tokens = outline[at].tokens;
    for (const Span pair : header.split(header.inside(outline[first].start + 1), ",")) {
      for (std::size_t token = tokens.size(); token-- > 0;) {
        if (tokens[token] != header[pair.begin]) continue;
        tokens = Tokens(tokens.replaced({token, token + 1}, header.text_of({pair.begin + 2, pair.end})));
      }
    }
    edit.lines[at] = tokens.text();
  }
}

void add_unwrappings(const Outline& outline, std::size_t first, Edits& edits) {
  const Line& line = outline[first];
  const std::vector<std::size_t> frame = frame_of(outline, first);
  for (std::size_t arm = 0; arm + 1 < frame.size(); ++arm) {
    if (frame[arm] + 1 == frame[arm + 1]) continue;
    Edit& edit = edits.emplace_back();
    edit.remove(first, frame[arm]);
    edit.remove(frame[arm + 1], line.last);
    if (line.head == "associate") put_selectors_in(outline, first, edit);
    if (line.head != "do") continue;
    // Its first trip.
    const std::size_t equals = line.tokens.find(line.tokens.all(), "=");
    edit.lines[first] = line.tokens.text_of({equals - 1, line.tokens.find(line.tokens.all(), ",")});
    if (first > 0 && outline[first - 1].head == "directive") edit.remove(first - 1, first - 1);
  }
  for (std::size_t arm = 1; arm + 1 < frame.size(); ++arm) edits.emplace_back().remove(frame[arm], frame[arm + 1] - 1);
}

}  // namespace

Manuscript edited(const Manuscript& before, const Edit& edit) {
  std::string text;
  for (std::size_t at = 0; at < before.outline.size(); ++at) {
    const auto changed = edit.lines.find(at);
    text += (changed == edit.lines.end() ? before.outline[at].tokens.text() : changed->second) + "\n";
  }
  Manuscript after{Outline(text), before.routine, before.inputs};
  if (edit.change_inputs) edit.change_inputs(after.inputs);
  return after;
}

Edits statement_cuts(const Manuscript& manuscript) {
  const Outline& outline = manuscript.outline;
  std::vector<std::size_t> owners;
  for (std::size_t at = 0; at < outline.size(); ++at) {
    if (outline[at].part == Part::First && outline.procedure_of(at) != kNowhere) owners.push_back(at);
  }
  // The routine comes before its callees, which may go with their calls.
  std::ranges::stable_partition(owners,
                                [&](std::size_t at) { return outline.procedure_of(at) == manuscript.routine_line(); });
  Edits edits;
  for (const std::size_t owner : owners) {
    for (const std::vector<std::size_t>& arm : arms_of(outline, owner)) add_runs(outline, arm, edits);
  }
  return edits;
}

Edits construct_cuts(const Manuscript& manuscript) {
  const Outline& outline = manuscript.outline;
  Edit without_directives;
  Edits edits;
  for (std::size_t at = 0; at < outline.size(); ++at) {
    const Line& line = outline[at];
    if (line.head == "directive") without_directives.remove(at, at);
    if (!line.is_executable()) continue;
    if (line.part == Part::First) add_unwrappings(outline, at, edits);
    if (line.action != line.start) edits.push_back({{{at, line.tokens.text_of({line.action, line.tokens.size()})}}});
    if (line.part == Part::First && line.tokens[line.start - 1] == ":") {
      edits.push_back({{{at, line.tokens.text_of({line.start, line.tokens.size()})},
                        {line.last, outline[line.last].tokens.text_of({0, outline[line.last].tokens.size() - 1})}}});
    }
  }
  if (!without_directives.lines.empty()) edits.insert(edits.begin(), without_directives);
  return edits;
}

}  // namespace plumbline::fuzz::fortran
