// What the expression or the statement around a holder does with it.
#include <algorithm>

#include "front/python/changes.h"

namespace plumbline::front {
namespace {

constexpr std::string_view kMutators =
    "update setdefault pop popitem clear append extend insert remove sort reverse __init__ __ior__ __iadd__ __imul__";
constexpr std::string_view kComparisons = "== != < > <= >= is not in";
constexpr std::string_view kArithmetic = "+ - * / // % ** | & ^ @";

bool may_be_equal(const std::optional<std::string>& a, const std::optional<std::string>& b) {
  return !a || !b || *a == *b;
}

/// Whether the value goes to code that runs at some other time.
bool is_deferred(const Phrase& context, const Phrase& value) {
  const Phrase earlier{value.line, context.begin, value.begin};
  return earlier.holds("lambda") || earlier.holds("yield") || earlier.holds("return");
}

}  // namespace

void ChangeFinder::examine(const Holder& holder) {
  const auto& [phrase, path] = holder;
  if (phrase.after() == ".") return examine_attribute(holder);
  if (phrase.after() == "[" || phrase.after() == "(") {
    const Phrase brackets = bracketed(*phrase.line, phrase.end), whole{phrase.line, phrase.begin, brackets.end};
    // An instance sees what its class holds, but a store into the instance leaves the class alone.
    if (phrase.after() == "(") return follow(whole, member_of(path).empty() ? Path{} : path);
    if (!brackets.inside().holds(":") || whole.is_target()) return select(holder, brackets.inside().string(), whole);
    return follow(whole, copy_of(path));
  }
  if (is_augmented(phrase.after())) note_store(holder, std::nullopt);
  if (!phrase.is_target()) examine_operand(holder);
}

void ChangeFinder::examine_attribute(const Holder& holder) {
  const auto& [phrase, path] = holder;
  if (phrase.end + 1 >= phrase.line->tokens.size()) return;
  const Phrase whole{phrase.line, phrase.begin, phrase.end + 2};
  const std::string name(whole.last());
  const Member::Kind kind = path.front().kind;
  if (name == "__dict__" || name == "__class__") {
    if (whole.is_target()) note_store(holder, std::nullopt);
    return follow(whole, name == "__dict__" ? as_items(path) : path);
  }
  const bool is_method =
      kind == Member::Kind::Within ? whole.after() == "(" || is_among(name, kMutators) : kind == Member::Kind::Item;
  if (is_method || is_among(name, "__setattr__ __delattr__")) return examine_method(holder, whole);
  select(holder, name, whole);
}

void ChangeFinder::examine_method(const Holder& holder, const Phrase& method) {
  const std::string_view name = method.last();
  if (method.after() != "(") return is_among(name, kMutators) ? note_store(holder, std::nullopt) : note_handing(holder);
  const Phrase brackets = bracketed(*method.line, method.end), call{method.line, method.begin, brackets.end};
  const std::vector<Phrase> arguments = brackets.inside().split(",");
  const std::optional<std::string> key = arguments.empty() ? std::nullopt : arguments.front().string();
  if (is_among(name, "__setattr__ __delattr__ __setitem__ __delitem__")) return note_store(holder, key);
  if (is_among(name, kMutators)) note_store(holder, std::nullopt);
  if (is_among(name, "get pop setdefault __getitem__")) return select(holder, key, call);
  if (is_among(name, "items popitem")) return follow(call, mixed(holder.path));
  if (is_among(name, "values copy") || holder.path.front().kind == Member::Kind::Within)
    follow(call, copy_of(holder.path));
}

/// `selected` is the holder's member `key`.
void ChangeFinder::select(const Holder& holder, const std::optional<std::string>& key, const Phrase& selected) {
  const Member& first = holder.path.front();
  if (first.kind != Member::Kind::Within && !may_be_equal(first.key, key)) return;
  if (selected.is_target()) note_store(holder, key);
  follow(selected, member_of(holder.path));
}

void ChangeFinder::examine_operand(Holder holder) {
  const Phrase phrase = holder.phrase;
  const std::optional<Phrase> loop = phrase.loop_target();
  if (loop && loop->end + 1 == phrase.begin && !is_among(phrase.after(), ", +")) {
    return assign({phrase, member_of(holder.path)}, *loop);
  }
  const bool is_looped_over = loop && loop->end + 1 == phrase.begin;
  if (!is_looped_over && (is_among(phrase.before(), kComparisons) || is_among(phrase.after(), kComparisons))) return;
  if (is_among(phrase.before(), "if elif while ->")) return;
  if (is_among(phrase.before(), kArithmetic) || is_among(phrase.after(), kArithmetic) ||
      is_augmented(phrase.before())) {
    const bool is_spread =
        is_among(phrase.before(), "* **") && is_among(phrase.line->word(phrase.begin - 2), "( [ { , =");
    holder.path = is_spread ? member_of(holder.path) : copy_of(holder.path);
    if (holder.path.empty()) return;
  }
  if (loop) return assign({phrase, within(holder.path)}, *loop);
  const Phrase item = phrase.item();
  if (is_deferred(item, phrase)) return note_handing(holder);
  if (item.holds(":=")) assign(holder, item.split(":=").front());
  const std::optional<Phrase> brackets = phrase.brackets();
  if (!brackets) return examine_statement(holder);
  if (!follows_value(*phrase.line, brackets->begin)) return examine_display(holder, *brackets);
  if (brackets->first() == "(") examine_argument(holder, *brackets);
}

void ChangeFinder::examine_display(const Holder& holder, const Phrase& display) {
  const Phrase contents = display.inside(), item = holder.phrase.item();
  if (display.first() == "(" && !contents.holds(",") && !contents.holds("for")) return follow(display, holder.path);
  const bool has_key = display.first() == "{" && item.line->word(item.begin + 1) == ":";
  const Phrase key{item.line, item.begin, item.begin + 1};
  follow(display, inside({Member::Kind::Item, has_key ? key.string() : std::nullopt}, holder.path));
}

void ChangeFinder::examine_statement(const Holder& holder) {
  const Line& line = *holder.phrase.line;
  if (is_among(line.word(0), "if elif while assert except def @")) return;
  const Phrase whole{&line, 0, line.tokens.size()};
  const bool is_added = std::ranges::any_of(line.tokens, is_augmented, &Token::text);
  if (!line.body.empty() || is_added || is_deferred(whole, holder.phrase)) return note_handing(holder);
  std::vector<Phrase> sides = whole.split("=");
  // What stands before the value is an annotation.
  if (holder.phrase.begin < sides.back().begin) return;
  const Path path = sides.back().holds(",") ? inside({}, holder.path) : holder.path;
  sides.pop_back();
  for (const Phrase& target : sides) {
    assign({holder.phrase, path}, {&line, target.begin, std::min(target.end, line.find(":"))});
  }
}

void ChangeFinder::assign(const Holder& holder, Phrase target) {
  if (holder.path.empty() || target.end <= target.begin) return;
  const Line& line = *target.line;
  if (target.size() == 1) return follow_name(line.scope(), target.first(), holder.path);
  const bool is_wrapped = is_among(target.first(), "( [") && bracketed(line, target.begin) == target;
  if (is_wrapped && target.first() == "(" && !target.inside().holds(",")) return assign(holder, target.inside());
  if (is_wrapped || target.holds(",")) {
    for (Phrase part : (is_wrapped ? target.inside() : target).split(",")) {
      const bool is_starred = part.first() == "*";
      part.begin += is_starred ? 1 : 0;
      assign({holder.phrase, is_starred ? copy_of(holder.path) : member_of(holder.path)}, part);
    }
  } else if (line.word(target.end - 2) == ".") {
    follow_attribute(target.last(), holder.path);
  } else if (!is_among(line.word(target.end - 2), ": ...") || !copy_of(holder.path).empty()) {
    note_handing(holder);  // But `array[:] = values` takes a copy.
  }
}

/// The code in an f-string has no tokens, so this goes by its text.
void ChangeFinder::examine_text(const Holder& text, std::string_view name) {
  const std::string_view code = text.phrase.first();
  for (std::size_t dot = code.find('.', code.find(name)); dot != std::string_view::npos;
       dot = code.find('.', dot + 1)) {
    const std::string_view rest = code.substr(dot + 1, kMutators.size());
    if (rest.find('(') != std::string_view::npos && is_among(rest.substr(0, rest.find('(')), kMutators))
      note_handing(text);
  }
}

/// Something is stored in the holder's member `key`.
void ChangeFinder::note_store(const Holder& holder, const std::optional<std::string>& key) {
  if (holder.path.size() > 1 || !may_be_equal(holder.path.front().key, key)) return;
  if (!found_ && (key || suspicion_ != Suspicion::Naming)) found_ = {holder.phrase.pos(), "may be changed"};
}

void ChangeFinder::note_handing(const Holder& holder) {
  if (found_ || suspicion_ != Suspicion::Handing || is_remote(holder.path)) return;
  found_ = {holder.phrase.pos(), "is handed to code that may change it"};
}

}  // namespace plumbline::front
