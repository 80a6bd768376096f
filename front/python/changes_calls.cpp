// What a call does with a holder among its arguments.
#include <algorithm>

#include "front/python/changes.h"

namespace plumbline::front {
namespace {

/// These keep nothing of their arguments, and give back no part of them.
constexpr std::string_view kInspectors =
    "len print str repr format isinstance issubclass hasattr dir type id bool any all super Float Int";
/// So do these, whatever they are attributes of.
constexpr std::string_view kInspectingMethods =
    "stencil lazy_stencil scan_operator namedtuple pprint pformat dumps deepcopy fields asdict astuple debug info "
    "warning";
constexpr std::string_view kCopiers = "list tuple set frozenset sorted reversed iter";
/// These give back members of their arguments, in some other arrangement.
constexpr std::string_view kMixers = "enumerate zip min max sum next copy replace";

std::optional<std::string> keyword_of(const Phrase& argument) {
  if (argument.line->word(argument.begin + 1) != "=") return std::nullopt;
  return std::string(argument.first());
}

bool is_starred(const Phrase& item) { return is_among(item.first(), "* **"); }

bool only_inspects(const Phrase& callee) {
  if (is_among(callee.last(), kInspectingMethods)) return true;
  if (callee.size() == 1) return is_among(callee.first(), kInspectors);
  // As in `np.array` and `"{}".format`, but not `np.random.shuffle`.
  return callee.size() == 3 && (is_among(callee.first(), "np numpy math json yaml") ||
                                callee.line->tokens[callee.begin].kind == Token::Kind::String);
}

}  // namespace

void ChangeFinder::examine_argument(const Holder& holder, const Phrase& brackets) {
  const Line& line = *brackets.line;
  const Phrase argument = holder.phrase.item();
  if (brackets.begin == 2 && line.is("def")) {
    // Otherwise it is an annotation.
    if (Phrase{&line, argument.begin, holder.phrase.begin}.holds("=")) follow_name(line, argument.first(), holder.path);
    return;
  }
  if (brackets.begin == 2 && line.is("class")) return follow_subclass(line, holder.path);
  const Phrase call = brackets.with_owners(), callee{&line, call.begin, brackets.begin};
  const std::optional<std::string> keyword = keyword_of(argument);
  if (const auto record = records_.find(call); record != records_.end()) {
    const Path path = inside({Member::Kind::Attribute, keyword}, holder.path);
    for (const Line* definition : record->second) follow_methods(*definition, path, false);
    return follow(call, path);
  }
  const Holder element{holder.phrase, brackets.inside().holds("for") ? inside({}, holder.path) : holder.path};
  const Line& owner = owner_of(line.scope(), callee.first());
  const std::vector<Binding>* bound = callee.size() == 1 ? bindings_of(owner, callee.first()) : nullptr;
  if (bound && bound->front().how != Binding::How::Import) return examine_own_call(element, *bound, brackets);
  if (!examine_reflection(element, call, brackets)) examine_library_call(element, call, callee);
}

/// Returns false, having done nothing, unless the call is one such as `setattr(holder, ...)`.
bool ChangeFinder::examine_reflection(const Holder& holder, const Phrase& call, const Phrase& brackets) {
  const std::string_view callee = brackets.before();
  const std::vector<Phrase> arguments = brackets.inside().split(",");
  if (holder.phrase.begin >= arguments.front().end) return false;
  const std::optional<std::string> key = arguments.size() > 1 ? arguments[1].string() : std::nullopt;
  if (is_among(callee, "setattr delattr __setattr__ __delattr__")) return note_store(holder, key), true;
  if (callee == "getattr") return select(holder, key, call), true;
  if (callee == "vars") return follow(call, as_items(holder.path)), true;
  return false;
}

void ChangeFinder::examine_library_call(const Holder& holder, const Phrase& call, const Phrase& callee) {
  const Phrase argument = holder.phrase.item();
  const std::optional<std::string> keyword = keyword_of(argument);
  const std::string_view name = callee.last();
  const bool is_entry = keyword || is_starred(argument);
  if (only_inspects(callee)) return;
  if (name == "field" || name == "MappingProxyType") return follow(call, holder.path);
  if (name == "SimpleNamespace") return follow(call, inside({Member::Kind::Attribute, keyword}, holder.path));
  if (name == "dict" && is_entry) return follow(call, inside({Member::Kind::Item, keyword}, holder.path));
  if (name == "dict" || is_among(name, kMixers))
    return follow(call, is_entry ? within(holder.path) : mixed(holder.path));
  if (callee.size() == 1 && is_among(name, kCopiers)) return follow(call, copy_of(holder.path));
  // Whatever takes these options builds a stencil.
  if (keyword != "externals" && keyword != "dtypes") note_handing(holder);
}

/// For a call of a name of the file, whose bindings are `bound`.
void ChangeFinder::examine_own_call(const Holder& holder, const std::vector<Binding>& bound, const Phrase& brackets) {
  const Line& def = *bound.front().line;
  if (bound.size() > 1 || bound.front().how != Binding::How::Definition || !def.is("def") || def.word(2) != "(" ||
      !def.decorators().empty()) {
    return note_handing(holder);
  }
  const std::vector<Phrase> parameters = bracketed(def, 2).inside().split(","),
                            arguments = brackets.inside().split(",");
  const auto argument = std::ranges::find(arguments, holder.phrase.item());
  const auto is_plain = [](const Phrase& item) { return !is_starred(item) && item.first() != "/"; };
  if (argument == arguments.end() || !std::ranges::all_of(parameters, is_plain) ||
      !std::ranges::all_of(arguments, is_plain) || arguments.size() > parameters.size()) {
    return note_handing(holder);
  }
  const Phrase& named = keyword_of(*argument) ? *argument : parameters[argument - arguments.begin()];
  follow_name(def, named.first(), holder.path);
}

}  // namespace plumbline::front
