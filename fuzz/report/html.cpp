#include <fmt/format.h>

#include <algorithm>

#include "fuzz/report.h"
#include "fuzz/report/phrases.h"
#include "report/markup.h"

namespace plumbline::fuzz {
namespace {

using report::escape;

constexpr std::string_view kStyle = R"(
.right { fill: var(--right); } .halo { fill: var(--panel); } .wrong { fill: var(--bad); }
.shares { display: grid; grid-template-columns: repeat(auto-fill, minmax(19rem, 1fr)); gap: .1rem 2rem; }
.shares div { display: grid; grid-template-columns: 10rem 1fr 2.6rem; align-items: center; }
.shares i { height: .55rem; background: var(--bar); } .shares b { font-weight: normal; text-align: right; }
)";

std::string html_table_of(const Facts& facts) {
  std::string html = "<table>\n";
  for (const auto& [label, value] : facts) {
    const bool is_name = label.starts_with('`');
    html += fmt::format("<tr><th>{}</th><td>{}</td></tr>\n",
                        is_name ? "<code>" + escape(label.substr(1, label.size() - 2)) + "</code>" : escape(label),
                        escape(value));
  }
  return html + "</table>\n";
}

/// Neighbours that look alike share a rectangle once cells are too small for a grid.
std::string cells_of(const std::string& row, std::size_t y, std::size_t size) {
  const std::size_t gap = size >= 10 ? 1 : 0;
  std::string svg;
  for (std::size_t x = 0, end = 0; x < row.size(); x = end) {
    end = gap > 0 ? x + 1 : std::min(row.find_first_not_of(row[x], x), row.size());
    const bool wrong = row[x] >= '1' && row[x] <= '9';
    svg += fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}" class="{}"{}/>)", x * size, y * size,
                       (end - x) * size - gap, size - gap,
                       wrong                   ? "wrong"
                       : row[x] == View::kHalo ? "halo"
                                               : "right",
                       wrong ? fmt::format(R"( opacity="{:.2f}")", 0.5 + (row[x] - '1') / 16.0) : "");
  }
  return svg;
}

std::string svg_of(const View& view, std::size_t size) {
  constexpr std::size_t kLeft = 50, kTop = 6, kBelow = 22, kLeastWidth = 70;
  const std::size_t width = view.rows.front().size() * size, height = view.rows.size() * size;
  const std::string across = escape(view.axes.substr(0, 1)), upwards = escape(view.axes.substr(1));
  std::string svg = fmt::format(
      R"svg(<svg role="img" aria-label="wrong points by {2} and {3}" width="{0}" height="{1}" viewBox="0 0 {0} {1}">)svg"
      R"svg(<g transform="translate({4} {5})">)svg",
      kLeft + std::max(width + 10, kLeastWidth), kTop + height + kBelow, across, upwards, kLeft, kTop);
  for (std::size_t y = 0; y < view.rows.size(); ++y) svg += cells_of(view.rows[view.rows.size() - 1 - y], y, size);

  const std::string columns =
      view.x_first == view.x_last ? std::to_string(view.x_first) : fmt::format("{} to {}", view.x_first, view.x_last);
  svg += fmt::format(R"(<text x="0" y="{}">{} = {}</text>)", height + 14, across, columns);
  const auto label = [&](std::size_t y, std::int64_t value) {
    svg += fmt::format(R"(<text x="-5" y="{}" text-anchor="end">{} = {}</text>)", y, upwards, value);
  };
  label(height - size / 2 + 3, view.y_first);
  if (height - size >= 12) label(size / 2 + 4, view.y_last);
  return svg + "</g></svg>\n";
}

std::string figure_of(const std::optional<Picture>& picture, std::string_view when) {
  if (!picture) return "";
  std::size_t cells = 1;
  for (const View& view : picture->views) cells = std::max({cells, view.rows.size(), view.rows.front().size()});
  std::string html = "<figure>\n";
  for (const View& view : picture->views) html += svg_of(view, std::clamp<std::size_t>(240 / cells, 5, 22));
  return html + fmt::format("<figcaption>{}: {} wrong in <code>{}</code>, on {}x{}x{}</figcaption></figure>\n", when,
                            picture->wrong, escape(picture->field), picture->domain.i, picture->domain.j,
                            picture->domain.k);
}

std::string section_of(const Listed& listed, std::size_t number) {
  const Finding& finding = listed.finding;
  std::string html = fmt::format(
      "<section id=\"finding-{0}\">\n<h2>{0}. {1}</h2>\n<div class=\"soft\">{2}{3}</div>\n<pre>{4}</pre>\n"
      "<pre class=\"wrap\">{5}</pre>\n{6}<h3>To reproduce</h3>\n<pre class=\"wrap command\">{7}</pre>\n",
      number, escape(title_of(finding)), listed.known ? "known; " : "", frequency_of(listed),
      escape(finding.saved.source->text), escape(finding.report), html_table_of(facts_of(finding)),
      escape(command_for(finding)));
  if (finding.picture || finding.original_picture) {
    html +=
        "<h3>Where the wrong points lie</h3>\n<div class=\"soft\">Seen along K, J and I. Red cells hide wrong "
        "points, the stronger the more; blue cells none; pale cells are halo.</div>\n";
    html += figure_of(finding.picture, "This case") + figure_of(finding.original_picture, "Before shrinking");
  }
  return html + "</section>\n";
}

std::string bars_of(std::string_view heading, const std::vector<std::pair<std::string, double>>& shares) {
  if (shares.empty()) return "";
  std::string html = fmt::format("<h2>{}</h2>\n<div class=\"shares\">\n", heading);
  for (const auto& [name, share] : shares) {
    html += fmt::format("<div><span>{}</span><i style=\"width: {:.1f}%\"></i><b>{}</b></div>\n", escape(name),
                        100 * share, escape(percent(share)));
  }
  return html + "</div>\n";
}

}  // namespace

std::string to_html(const Summary& summary) {
  std::string html;
  for (const std::string& doubt : summary.doubts) html += "<p class=\"doubt\">" + escape(doubt) + "</p>\n";
  html += html_table_of(facts_of(summary));

  std::string contents, sections;
  for (std::size_t n = 0; n < summary.findings.size(); ++n) {
    const Listed& listed = summary.findings[n];
    contents += fmt::format("<li><a href=\"#finding-{}\">{}</a> <span class=\"soft\">{}</span></li>\n", n + 1,
                            escape(spell(listed.finding.signature)), listed.known ? "known" : "");
    sections += section_of(listed, n + 1);
  }
  if (!sections.empty()) html += "<h2>Findings</h2>\n<ol>\n" + contents + "</ol>\n" + sections;
  html += bars_of("Programs with each feature", feature_shares(summary));
  html += bars_of("Programs on which each pass fired", pass_shares(summary));
  return report::html_page(headline_of(summary), summary.status(), kStyle, html);
}

}  // namespace plumbline::fuzz
