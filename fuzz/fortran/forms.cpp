#include "fuzz/fortran/forms.h"

#include <algorithm>

namespace plumbline::fuzz::fortran {
namespace {

/// Those that are no call, though a bracket follows them.
bool is_keyword(const std::string& word) {
  static const std::set<std::string> kKeywords{"if",    "elseif",    "where",    "elsewhere",  "case",
                                               "while", "associate", "allocate", "deallocate", "selectcase"};
  return kKeywords.contains(word);
}

/// One name for the intrinsics that transformers treat alike.
std::string family_of(const std::string& intrinsic) {
  if (intrinsic == "min" || intrinsic == "max") return "min-max";
  if (intrinsic == "minval" || intrinsic == "maxval") return "minval-maxval";
  if (intrinsic == "any" || intrinsic == "all") return "any-all";
  if (intrinsic == "lbound" || intrinsic == "ubound") return "lbound-ubound";
  return intrinsic == "dble" ? "real" : intrinsic;
}

class FormCounter {
 public:
  explicit FormCounter(const Outline& outline) : outline_(outline) {}

  std::multiset<std::string> count() {
    for (const Entity& entity : outline_.entities()) add(entity);
    for (std::size_t line = 0; line < outline_.size(); ++line) {
      if (outline_[line].is_procedure()) add_procedure(outline_[line]);
      if (outline_[line].head == "directive") {
        note("!$" + outline_[line].tokens[outline_[line].tokens[3] == "loop" ? 5 : 3]);
      } else if (outline_[line].is_executable()) {
        add_statement(line);
        add_tokens(line);
      }
    }
    return forms_;
  }

 private:
  void note(const std::string& form, bool present = true) {
    if (present) forms_.insert(form);
  }

  void add(const Entity& entity) {
    const Tokens& tokens = outline_[entity.line].tokens;
    const std::size_t owner = outline_[entity.line].parent;
    const bool is_constant = outline_.has_attribute(entity, "parameter");
    for (const char* attribute : {"allocatable", "optional", "value"})
      note(attribute, outline_.has_attribute(entity, attribute));
    note("parameter", is_constant && entity.name != "wp");
    note("save", !is_constant && tokens.find(entity.span, "=") < entity.span.end);
    note("module-variable", !is_constant && owner != kNowhere && outline_[owner].head == "module");
    note("single", tokens[0] == "real" && tokens[1] != "(" && tokens[1] != "*");
    for (const Span dimension : tokens.split(entity.dimensions, ",")) {
      const std::size_t colon = tokens.find(dimension, ":");
      note("lower-bound", colon > dimension.begin && colon < dimension.end);
      note("assumed-shape", colon + 1 == dimension.end && !outline_.has_attribute(entity, "allocatable"));
      note("assumed-size", tokens[dimension.end - 1] == "*");
    }
  }

  void add_procedure(const Line& line) {
    note("elemental", line.tokens.mentions(line.tokens.all(), "elemental"));
    note("internal", line.parent != kNowhere && outline_[line.parent].is_procedure());
  }

  [[nodiscard]] bool lies_in(std::size_t line, const std::string& head) const {
    while ((line = outline_[line].parent) != kNowhere && outline_[line].head != head) continue;
    return line != kNowhere;
  }

  void add_statement(std::size_t at) {
    const Line& line = outline_[at];
    const Tokens& tokens = line.tokens;
    if (outline_.is_statement_function(at)) return note("statement-function");
    note(line.head, line.head != "=" && line.head != "case");
    note(tokens[line.action], line.action != line.start && !line.equals());
    note("nested-" + line.head,
         (line.head == "do" || line.head == "where" || line.head == "associate") && lies_in(at, line.head));
    if (line.head == "do") {
      note("step", tokens.split(tokens.all(), ",").size() > 2);
      note("adjacent-loops", line.last + 1 < outline_.size() && outline_[line.last + 1].head == "do");
    }
    note("scalar-in-loop", line.equals() == line.action + 1 && !is_array(at, line.action) && lies_in(at, "do"));
    if (const std::optional<std::size_t> equals = line.equals(); equals && is_array(at, line.action)) {
      note("array-assignment");
      note("overlap", tokens.mentions({*equals, tokens.size()}, tokens[line.action]));
    }
  }

  /// Whether the name at `token` is a whole array or a section.
  [[nodiscard]] bool is_array(std::size_t line, std::size_t token) const {
    const Tokens& tokens = outline_[line].tokens;
    if (tokens[token + 1] == "%") return is_array(line, token + 2) || is_whole_array(line, token);
    if (tokens[token + 1] != "(") return is_whole_array(line, token);
    const Span subscripts = tokens.inside(token + 1);
    return tokens.find(subscripts, ":") < subscripts.end || has_vector(line, subscripts);
  }

  [[nodiscard]] bool is_whole_array(std::size_t line, std::size_t token) const {
    const Entity* entity = outline_.entity_at(line, token);
    return entity && !entity->dimensions.empty() && outline_[line].tokens[token + 1] != "(";
  }

  [[nodiscard]] bool has_vector(std::size_t line, Span subscripts) const {
    const Tokens& tokens = outline_[line].tokens;
    return std::ranges::any_of(tokens.split(subscripts, ","), [&](Span subscript) {
      return tokens[subscript.begin] == "[" || is_whole_array(line, subscript.begin);
    });
  }

  void add_subscripts(std::size_t line, Span subscripts) {
    const Tokens& tokens = outline_[line].tokens;
    note("vector-subscript", has_vector(line, subscripts));
    for (const Span subscript : tokens.split(subscripts, ",")) {
      const std::vector<Span> triplet = tokens.split(subscript, ":");
      note("section", triplet.size() > 1 && subscript.size() > 1);
      if (triplet.size() == 3) note(tokens[triplet[2].begin] == "-" ? "reversed" : "stride");
    }
  }

  /// Null unless the text has the procedure that `token` names.
  [[nodiscard]] const Entity* dummy_for(std::size_t line, std::size_t token, Span argument,
                                        std::size_t position) const {
    const Tokens& tokens = outline_[line].tokens;
    const std::size_t callee = outline_.procedure_named(tokens[token]);
    if (callee == kNowhere) return nullptr;
    const Tokens& header = outline_[callee].tokens;
    const std::size_t by_position = outline_[callee].name_at() + 2 + 2 * position;
    const bool has_keyword = tokens[argument.begin + 1] == "=";
    return outline_.entity_at(
        callee,
        has_keyword ? header.find({by_position - 2 * position, header.size()}, tokens[argument.begin]) : by_position);
  }

  void add_argument(std::size_t line, Span argument, const Entity* dummy) {
    const Tokens& tokens = outline_[line].tokens;
    const std::size_t first = argument.begin + (tokens[argument.begin + 1] == "=" ? 2 : 0);
    const Entity* entity = outline_.entity_at(line, first);
    const bool is_indexed = entity && tokens[first + 1] == "(" && tokens.closer_of(first + 1) + 1 == argument.end;
    note("expression-argument", first + 1 < argument.end && !is_indexed && tokens[first + 1] != "%");
    note("array-argument", entity && is_array(line, first));
    note("sequence-association", is_indexed && !is_array(line, first) && dummy && !dummy->dimensions.empty());
  }

  /// Whether it counts a loop of its procedure, but none that holds `line`.
  [[nodiscard]] bool is_idle_counter(std::size_t line, const std::string& name) const {
    bool counts = false;
    for (std::size_t at = outline_.procedure_of(line); at < line; ++at) {
      if (outline_[at].head != "do" || outline_[at].tokens[outline_[at].start + 1] != name) continue;
      if (line <= outline_[at].last) return false;
      counts = true;
    }
    return counts;
  }

  void add_call(std::size_t at, std::size_t token) {
    const Line& line = outline_[at];
    const Tokens& tokens = line.tokens;
    const std::vector<Span> arguments = tokens.split(tokens.inside(token + 1), ",");
    const bool is_own = outline_.procedure_named(tokens[token]) != kNowhere || outline_.entity_at(at, token);
    for (const Span argument : arguments) {
      if (tokens[argument.begin + 1] == "=") note(is_own ? "keyword" : tokens[argument.begin] + "=");
    }
    for (std::size_t n = 0; is_own && n < arguments.size(); ++n)
      add_argument(at, arguments[n], dummy_for(at, token, arguments[n], n));
    if (tokens[token - 1] == "call") return;
    const std::string form = is_own ? "function" : family_of(tokens[token]);
    note(form);
    note(form + "@where", line.head == "where" || lies_in(at, "where"));
    note(form + "@while", line.head == "while");
  }

  [[nodiscard]] bool is_associate_name(std::size_t line, const std::string& name) const {
    while ((line = outline_[line].parent) != kNowhere) {
      const Tokens& tokens = outline_[line].tokens;
      for (std::size_t at = 0; outline_[line].head == "associate" && at < tokens.size(); ++at) {
        if (tokens[at] == name && tokens[at + 1] == "=>") return true;
      }
    }
    return false;
  }

  void add_tokens(std::size_t line) {
    const Tokens& tokens = outline_[line].tokens;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      const std::string& word = tokens[at];
      note(word, word == "**" || word == "/" || word == ".eqv." || word == ".neqv.");
      note("derived-type", word == "%");
      note("kind-suffix", !tokens.is_name(at) && word.find('_') != std::string::npos);
      note("counter-after-loop", tokens.is_name(at) && tokens[at + 1] != "=" && is_idle_counter(line, word));
      note("upper-case", tokens.is_name(at) && tokens.text_of({at, at + 1}) != word);
      if (!tokens.is_name(at) || tokens[at + 1] != "(" || is_keyword(word)) continue;
      const Entity* entity = outline_.entity_at(line, at);
      const bool is_indexed = (entity && !entity->dimensions.empty()) || is_associate_name(line, word);
      is_indexed ? add_subscripts(line, tokens.inside(at + 1)) : add_call(line, at);
    }
  }

  const Outline& outline_;
  std::multiset<std::string> forms_;
};

}  // namespace

std::multiset<std::string> count_forms(const Outline& outline) { return FormCounter(outline).count(); }

int count_statements(const Outline& outline) {
  return static_cast<int>(std::ranges::count_if(outline.lines(), [](const Line& line) {
    return line.is_executable() && line.part != Line::Part::Middle && line.head != "directive";
  }));
}

}  // namespace plumbline::fuzz::fortran
