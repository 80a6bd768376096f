// Makes variables plainer and smaller, and their inputs with them. A finding then has a lower bound, say, only if its
// fault needs one.
#include <algorithm>
#include <cctype>
#include <set>
#include <utility>

#include "fuzz/fortran/shrink/edits.h"

namespace plumbline::fuzz::fortran {
namespace {

/// Along `axis`, element `n` is the old element `n + shift`, or the nearest that there is.
Array cropped(const Array& array, std::size_t axis, std::int64_t shift, std::int64_t length) {
  if (axis >= array.shape.size() || length < 1 || array.size() == 0) return array;
  std::vector<std::int64_t> shape = array.shape;
  shape[axis] = length;
  Array result = Array::zeros(array.type, shape);
  std::int64_t row = size_of(array.type);
  for (std::size_t inner = axis + 1; inner < shape.size(); ++inner) row *= shape[inner];
  for (std::int64_t to = 0; to * row < std::ssize(result.bytes); ++to) {
    const std::int64_t from =
        to / length * array.shape[axis] + std::clamp<std::int64_t>(to % length + shift, 0, array.shape[axis] - 1);
    std::copy_n(array.bytes.begin() + from * row, row, result.bytes.begin() + to * row);
  }
  return result;
}

/// Its name among the inputs. Empty if it has none.
std::string input_of(const Manuscript& manuscript, const Entity& entity) {
  const std::size_t owner = manuscript.outline[entity.line].parent;
  if (owner == kNowhere) return "";
  if (owner == manuscript.routine_line()) return manuscript.inputs.contains(entity.name) ? entity.name : "";
  const std::string& head = manuscript.outline[owner].head;
  for (const auto& [name, array] : manuscript.inputs) {
    if ((head == "type" && name.ends_with("%" + entity.name)) ||
        (head == "module" && name.ends_with("::" + entity.name)))
      return name;
  }
  return "";
}

std::optional<int> small_integer_in(const Tokens& tokens, Span span) {
  const std::string text = tokens.text_of(span);
  const bool is_small = !text.empty() && text.size() < 5 && text.find_first_not_of("-0123456789") == std::string::npos;
  return is_small ? std::optional(std::atoi(text.c_str())) : std::nullopt;
}

void add_bound_cuts(const Manuscript& manuscript, const Entity& entity, Edits& edits) {
  const Tokens& tokens = manuscript.outline[entity.line].tokens;
  const std::vector<Span> dimensions = tokens.split(entity.dimensions, ",");
  const std::string input = input_of(manuscript, entity);
  std::string lengths;
  for (std::size_t axis = 0; axis < dimensions.size(); ++axis) {
    const auto [begin, end] = dimensions[axis];
    const std::size_t colon = tokens.find({begin, end}, ":");
    const bool is_assumed = colon + 1 == end;
    if (is_assumed && colon == begin && !input.empty() && axis < manuscript.inputs.at(input).shape.size())
      lengths += (lengths.empty() ? "" : ", ") + std::to_string(manuscript.inputs.at(input).shape[axis]);
    const std::optional<int> lower = colon < end ? small_integer_in(tokens, {begin, colon}) : std::nullopt;
    if (!lower) continue;
    const auto shift_input = [input, axis, shift = 1 - *lower](Arrays& inputs) {
      if (input.empty() || axis >= inputs.at(input).shape.size()) return;
      inputs[input] = cropped(inputs[input], axis, shift, inputs[input].shape[axis] - shift);
    };
    edits.push_back({{{entity.line, tokens.replaced({begin, is_assumed ? colon : colon + 1}, "")}}, shift_input});
    // With the same length, for an array that is used whole.
    const std::string upper = is_assumed ? ":"
                                         : tokens.text_of({colon + 1, end}) + (*lower > 1 ? " - " : " + ") +
                                               std::to_string(std::abs(1 - *lower));
    edits.push_back({{{entity.line, tokens.replaced({begin, end}, upper)}}});
  }
  if (!lengths.empty()) edits.push_back({{{entity.line, tokens.replaced(entity.dimensions, lengths)}}});
}

/// Each line of the routine with `change` applied, from its last token to its first.
void rewrite_routine(const Manuscript& manuscript, const std::function<std::string(const Tokens&, std::size_t)>& change,
                     Edit& edit) {
  const std::size_t first = manuscript.routine_line();
  for (std::size_t at = first + 1; at < manuscript.outline[first].last; ++at) {
    Tokens tokens = manuscript.outline[at].tokens;
    for (std::size_t token = tokens.size(); token-- > 0;) {
      if (std::string text = change(tokens, token); !text.empty()) tokens = Tokens(edit.lines[at] = std::move(text));
    }
  }
}

/// A module variable or a component becomes an argument.
void add_promotion(const Manuscript& manuscript, const Entity& entity, Edits& edits) {
  const Outline& outline = manuscript.outline;
  const std::string input = input_of(manuscript, entity);
  if (input.empty() || input == entity.name || outline.list_of(entity.line).size() > 1) return;
  const std::size_t first = manuscript.routine_line();
  const Tokens &header = outline[first].tokens, &declaration = outline[entity.line].tokens;
  const std::size_t opener = outline[first].name_at() + 1;
  if (header[opener] != "(") return;
  std::string dimensions;
  const bool is_in_array = entity.dimensions.empty() && manuscript.inputs.at(input).shape.size() == 1;
  if (is_in_array) dimensions = "(" + std::to_string(manuscript.inputs.at(input).shape.front()) + ")";

  Edit edit{{{entity.line, ""}},
            [input, name = entity.name](Arrays& inputs) { inputs[name] = inputs.extract(input).mapped(); }};
  rewrite_routine(
      manuscript,
      [&](const Tokens& tokens, std::size_t at) -> std::string {
        const std::size_t percent = tokens[at + 1] == "(" ? tokens.closer_of(at + 1) + 1 : at + 1;
        if (tokens[at] + tokens[percent] + tokens[percent + 1] != input) return "";
        return tokens.replaced({at, percent + 2}, entity.name + tokens.text_of({at + 1, percent}));
      },
      edit);
  edit.lines[first] =
      header.replaced({opener, opener + 1}, "(" + entity.name + (header[opener + 1] == ")" ? "" : ", ")) + "\n" +
      declaration.text() + dimensions;
  edits.push_back(std::move(edit));
}

/// It gets the bounds of its `ALLOCATE` for good.
void add_fixed_bounds(const Manuscript& manuscript, const Entity& entity, Edits& edits) {
  const Outline& outline = manuscript.outline;
  if (!outline.has_attribute(entity, "allocatable") || outline.list_of(entity.line).size() > 1) return;
  const Tokens& declaration = outline[entity.line].tokens;
  Edit edit;
  for (std::size_t at = 0; at < outline.size(); ++at) {
    const Line& line = outline[at];
    if (!line.head.ends_with("allocate") || outline.entity_at(at, 2) != &entity) continue;
    edit.remove(at, at);
    if (line.head != "allocate") continue;
    edit.lines[entity.line] = declaration.text_of({0, declaration.find(declaration.all(), ",")}) +
                              " :: " + line.tokens.text_of(line.tokens.inside(1));
  }
  if (edit.lines.contains(entity.line)) edits.push_back(std::move(edit));
}

void widen(Arrays& inputs) {
  for (auto& [name, array] : inputs) {
    if (array.type != Type::Float32) continue;
    Array wide = Array::zeros(Type::Float64, array.shape);
    std::ranges::copy(array.as<float>(), wide.as<double>().begin());
    array = std::move(wide);
  }
}

void add_whole_text_cuts(const Outline& outline, Edits& edits) {
  Edit lowered, widened{.change_inputs = widen};
  for (std::size_t at = 0; at < outline.size(); ++at) {
    const Tokens& tokens = outline[at].tokens;
    std::string lower = tokens.text();
    std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
    if (lower != tokens.text() && lower.find_first_of("'\"") == std::string::npos) lowered.lines[at] = lower;
    if (outline[at].head == "declaration" && tokens[0] == "real" && tokens[1] != "(" && tokens[1] != "*")
      widened.lines[at] = tokens.replaced({0, 1}, "real(8)");
  }
  for (const Edit& edit : {lowered, widened}) {
    if (!edit.lines.empty()) edits.push_back(edit);
  }
}

/// The inputs when the integer `name` is less by `loss`.
void shorten(const Manuscript& manuscript, const std::string& name, int loss, Arrays& inputs) {
  const int before = std::exchange(inputs.at(name).as<std::int32_t>()[0], inputs.at(name).as<std::int32_t>()[0] - loss);
  for (const Entity& entity : manuscript.outline.entities()) {
    const Tokens& tokens = manuscript.outline[entity.line].tokens;
    const std::vector<Span> dimensions = tokens.split(entity.dimensions, ",");
    if (manuscript.outline[entity.line].parent != manuscript.routine_line()) continue;
    for (auto& [input, array] : inputs) {
      if (input != entity.name && !input.starts_with(entity.name + "%")) continue;
      for (std::size_t axis = 0; axis < std::min(dimensions.size(), array.shape.size()); ++axis) {
        const bool is_as_long = tokens[dimensions[axis].end - 1] == ":" && array.shape[axis] == before;
        if (is_as_long || tokens.mentions(dimensions[axis], name))
          array = cropped(array, axis, 0, array.shape[axis] - loss);
      }
    }
  }
}

}  // namespace

Edits declaration_cuts(const Manuscript& manuscript) {
  Edits edits;
  add_whole_text_cuts(manuscript.outline, edits);
  for (const Entity& entity : manuscript.outline.entities()) {
    add_promotion(manuscript, entity, edits);
    add_fixed_bounds(manuscript, entity, edits);
    add_bound_cuts(manuscript, entity, edits);
  }
  return edits;
}

Edits size_cuts(const Manuscript& manuscript) {
  Edits edits;
  for (const auto& [name, array] : manuscript.inputs) {
    const auto is_sized = [&, &name = name](const Entity& entity) {
      return manuscript.outline[entity.line].tokens.mentions(entity.dimensions, name);
    };
    if (array.type != Type::Int32 || !array.shape.empty() ||
        std::ranges::none_of(manuscript.outline.entities(), is_sized))
      continue;
    const int size = array.as<std::int32_t>()[0];
    for (const int smaller : std::set{2, 3, std::max(2, size / 2)}) {
      if (smaller >= size) continue;
      edits.push_back({{}, [&manuscript, name = name, loss = size - smaller](Arrays& inputs) {
                         shorten(manuscript, name, loss, inputs);
                       }});
    }
  }
  return edits;
}

}  // namespace plumbline::fuzz::fortran
