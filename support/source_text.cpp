#include "support/source_text.h"

namespace plumbline {

std::optional<std::string_view> line_of(std::string_view text, int line) {
  for (; line > 1; --line) {
    const std::size_t end = text.find('\n');
    if (end == std::string_view::npos) return std::nullopt;
    text.remove_prefix(end + 1);
  }
  return text.substr(0, text.find('\n'));
}

std::string source_text(const SourcePos& pos) {
  const std::optional<std::string_view> line = pos.source ? line_of(pos.source->text, pos.line) : std::nullopt;
  if (!line || pos.column < 1 || pos.column > std::ssize(*line)) return "";
  return std::string(line->substr(pos.column - 1, pos.length));
}

}  // namespace plumbline
