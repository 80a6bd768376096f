#include "report/answer_html.h"

#include <fmt/format.h>

#include "report/markup.h"
#include "support/source_text.h"

namespace plumbline::report {
namespace {

std::string marked(std::string_view line, const SourcePos& pos) {
  const std::size_t begin = std::min<std::size_t>(std::max(pos.column, 1) - 1, line.size());
  const std::string_view own = line.substr(begin, pos.length);
  return fmt::format("{}<mark>{}</mark>{}", escape(line.substr(0, begin)), escape(own),
                     escape(line.substr(begin + own.size())));
}

std::string listing_at(const SourcePos& pos, int around) {
  std::string html;
  for (int number = std::max(1, pos.line - around); number <= pos.line + around; ++number) {
    const std::optional<std::string_view> line = line_of(pos.source->text, number);
    if (!line) break;
    html += fmt::format(R"(<span class="line{}"><span class="soft">{:5}</span>  {}</span>)",
                        number == pos.line ? " suspect" : "", number,
                        number == pos.line ? marked(*line, pos) : escape(*line));
  }
  return "<pre class=\"listing\">" + html + "</pre>\n";
}

}  // namespace

std::string_view answer_style() {
  return R"(
.answer { font-size: 1.1rem; margin: .8rem 0 .4rem; } .answer::first-letter { text-transform: uppercase; }
ol.suspects { padding-left: 1.4rem; margin: 0; } ol.suspects p { margin: .6rem 0 .2rem; overflow-wrap: anywhere; }
pre.listing { margin: 0; padding: .4rem 0; } .line { display: block; padding: 0 .5rem; min-width: max-content; }
.suspect { background: color-mix(in srgb, var(--bad) 12%, transparent); }
mark { background: none; color: var(--bad); font-weight: bold; }
)";
}

std::string answer_html(const std::string& summary, const std::vector<Note>& lines) {
  constexpr std::size_t kLinesInContext = 2;
  std::string html = fmt::format("<p class=\"answer\">{}.</p>\n<ol class=\"suspects\">\n", escape(summary));
  for (std::size_t n = 0; n < lines.size(); ++n) {
    const SourcePos& pos = lines[n].pos;
    if (!pos.source) continue;
    html += fmt::format("<li><p><b>{}:{}</b>: {}</p>\n{}</li>\n", escape(pos.source->path), pos.line,
                        with_code(lines[n].message), listing_at(pos, n < kLinesInContext ? 2 : 0));
  }
  return html + "</ol>\n";
}

}  // namespace plumbline::report
