#include "support/diagnostic.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "support/source_text.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr std::size_t kShownCharacters = 120;
constexpr std::size_t kShownBeforeCaret = 60;
constexpr std::size_t kTabStop = 8;

/// How many terminal cells a printable character takes.
std::size_t width_of(char32_t code) {
  const auto in = [&](char32_t first, char32_t last) { return code >= first && code <= last; };
  if (in(0x300, 0x36F) || in(0x200B, 0x200F) || in(0x20D0, 0x20FF) || in(0xFE00, 0xFE0F)) return 0;
  const bool wide = in(0x1100, 0x115F) || in(0x2E80, 0xA4CF) || in(0xAC00, 0xD7A3) || in(0xF900, 0xFAFF) ||
                    in(0xFF01, 0xFF60) || in(0x1F300, 0x1FAFF) || in(0x20000, 0x3FFFD);
  return wide ? 2 : 1;
}

/// The byte at which each character of `line` starts, and then the line's size.
std::vector<std::size_t> character_starts(std::string_view line) {
  std::vector<std::size_t> starts;
  for (std::size_t at = 0; at < line.size(); at += first_character(line.substr(at)).size) starts.push_back(at);
  starts.push_back(line.size());
  return starts;
}

struct Excerpt {
  std::size_t column = 0;  ///< In characters, as editors count.
  std::string text, marks;
};

Excerpt excerpt_of(std::string_view line, const SourcePos& pos) {
  const std::vector<std::size_t> starts = character_starts(line);
  const std::size_t count = starts.size() - 1;
  const std::size_t begin = std::min(static_cast<std::size_t>(std::max(pos.column, 1) - 1), line.size());
  const std::size_t end = begin + static_cast<std::size_t>(std::max(pos.length, 1));
  const auto caret =
      static_cast<std::size_t>(std::upper_bound(starts.begin(), starts.end(), begin) - starts.begin()) - 1;
  const std::size_t first = count > kShownCharacters && caret > kShownBeforeCaret ? caret - kShownBeforeCaret : 0;
  const std::size_t last = std::min(count, first + kShownCharacters);

  Excerpt excerpt{caret + 1, first > 0 ? "..." : "", first > 0 ? "   " : ""};
  for (std::size_t n = first; n < last; ++n) {
    const Character character = first_character(line.substr(starts[n]));
    const bool control = character.code < 0x20 || (character.code >= 0x7F && character.code < 0xA0);
    const std::size_t cell = excerpt.marks.size();
    const std::size_t width = character.code == '\t' ? kTabStop - cell % kTabStop : width_of(character.code);
    excerpt.text += control ? std::string(width, ' ') : to_utf8(line.substr(starts[n], character.size));
    excerpt.marks.append(width, n >= caret && starts[n] < end ? '~' : ' ');
  }
  if (last < count) excerpt.text += "...";
  if (const std::size_t mark = excerpt.marks.find('~'); mark != std::string::npos) {
    excerpt.marks[mark] = '^';
    excerpt.marks.erase(excerpt.marks.find_last_not_of(' ') + 1);
  } else {
    excerpt.marks += '^';
  }
  return excerpt;
}

std::string render_at(const SourcePos& pos, const std::string& headline) {
  if (!pos.source) return headline;
  const std::string& path = pos.source->path;
  if (pos.line <= 0) return fmt::format("{}: {}", path, headline);
  const std::optional<std::string_view> line = line_of(pos.source->text, pos.line);
  if (!line) return fmt::format("{}:{}: {}", path, pos.line, headline);
  const Excerpt excerpt = excerpt_of(*line, pos);
  const std::string number = fmt::format("{:5}", pos.line);
  if (pos.column <= 0) return fmt::format("{}:{}: {}\n{} | {}", path, pos.line, headline, number, excerpt.text);
  return fmt::format("{}:{}:{}: {}\n{} | {}\n{} | {}", path, pos.line, excerpt.column, headline, number, excerpt.text,
                     std::string(number.size(), ' '), excerpt.marks);
}

}  // namespace

std::string render(const Diagnostic& diagnostic, std::string_view severity) {
  std::string headline = fmt::format("{}: {}", severity, diagnostic.message);
  if (!diagnostic.rule.empty()) headline += fmt::format(" [{}]", diagnostic.rule);
  std::string text = render_at(diagnostic.pos, headline);
  for (const Note& note : diagnostic.notes) text += "\n" + render_at(note.pos, "note: " + note.message);
  if (!diagnostic.help.empty()) text += "\nhelp: " + diagnostic.help;
  return to_utf8(text);
}

}  // namespace plumbline
