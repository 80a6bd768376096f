#include "backend/protocol/reply.h"

#include <algorithm>
#include <cctype>

namespace plumbline::backend {
namespace {

bool is_escaped(std::string_view text, std::size_t at) {
  const std::size_t before = text.substr(0, at).find_last_not_of('\\') + 1;
  return (at - before) % 2 == 1;
}

/// Whether `text` starts with the key `id` and that number.
bool starts_with_id(std::string_view text, std::string_view id) {
  constexpr std::string_view kKey = "\"id\"";
  if (!text.starts_with(kKey)) return false;
  text.remove_prefix(std::min(text.find_first_not_of(" \t:", kKey.size()), text.size()));
  return text.substr(0, text.find_first_of(" \t,}")) == id;
}

/// Noise that lacks a newline may stand before the object, so its start is found from its end. Empty if there is none.
std::string_view last_object_with(std::string_view id, std::string_view line) {
  line = line.substr(0, line.find_last_not_of(" \t\r\n") + 1);
  if (!line.ends_with('}')) return {};
  bool in_string = false, has_id = false;
  std::int64_t depth = 0;
  for (std::size_t at = line.size(); at-- > 0;) {
    if (line[at] == '"' && !is_escaped(line, at)) in_string = !in_string;
    if (in_string) continue;
    has_id |= depth == 1 && starts_with_id(line.substr(at), id);
    depth += static_cast<int>(line[at] == '}') - static_cast<int>(line[at] == '{');
    if (depth == 0) return has_id ? line.substr(at) : std::string_view();
  }
  return {};
}

/// Whether `text` starts with `\uD`, and then one of `digits`.
bool starts_with_surrogate(std::string_view text, std::string_view digits) {
  return text.size() >= 6 && text.starts_with("\\u") && std::tolower(static_cast<unsigned char>(text[2])) == 'd' &&
         digits.find(text[3]) != std::string_view::npos;
}

/// Python writes a byte that is not UTF-8 as half of a surrogate pair, which the JSON library refuses.
std::string without_lone_surrogates(std::string text) {
  constexpr std::string_view kHigh = "89abAB", kLow = "cdefCDEF", kReplacement = "\\ufffd";
  for (std::size_t at = 0; (at = text.find('\\', at)) != std::string::npos; at += 2) {
    const std::string_view rest = std::string_view(text).substr(at);
    const bool high = starts_with_surrogate(rest, kHigh);
    if (high && starts_with_surrogate(rest.substr(kReplacement.size()), kLow)) {
      at += kReplacement.size();
    } else if (high || starts_with_surrogate(rest, kLow)) {
      text.replace(at, kReplacement.size(), kReplacement);
    }
  }
  return text;
}

/// `dump` replaces the bytes that are not.
std::string as_utf8(std::string_view text) { return Json::parse(dump(text)).get<std::string>(); }

}  // namespace

std::optional<Json> reply_in(std::string_view line, std::int64_t id) {
  const std::string_view object = last_object_with(std::to_string(id), line);
  if (object.empty()) return std::nullopt;
  return parse_json(without_lone_surrogates(as_utf8(object)), "");
}

}  // namespace plumbline::backend
