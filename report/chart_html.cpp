#include "report/chart_html.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "report/markup.h"

namespace plumbline::report {
namespace {

using verify::Chart;
using Cell = Chart::Cell;

constexpr double kSide = 240, kLeft = 52, kTop = 22, kBelow = 36, kRight = 22;
constexpr int kShades = 4;

/// The shades of the wrong points. Each spans as many powers of ten, and the last ends above the largest error.
struct ErrorScale {
  int last = 0, step = 1;

  explicit ErrorScale(const Chart& chart) {
    constexpr int kMostPowers = 4;
    double least = INFINITY, most = 0;
    for (const Cell& cell : chart.section.cells) {
      if (cell.wrong && cell.error > 0 && std::isfinite(cell.error))
        least = std::min(least, cell.error), most = std::max(most, cell.error);
    }
    if (most == 0) return;
    last = static_cast<int>(std::floor(std::log10(most))) + 1;
    step = std::clamp(static_cast<int>(std::ceil((last - std::log10(least)) / kShades)), 1, kMostPowers);
  }

  [[nodiscard]] int shade_of(double error) const {
    return static_cast<int>(std::clamp<double>(std::ceil(kShades - (last - std::log10(error)) / step), 1, kShades));
  }
  [[nodiscard]] int power_above(int shade) const { return last - (kShades - shade) * step; }
};

/// A CSS class.
std::string look_of(const Cell& cell, const ErrorScale& scale) {
  if (!cell.judged) return "skipped";
  if (cell.wrong || cell.loose) return cell.wrong ? fmt::format("wrong{}", scale.shade_of(cell.error)) : "loose";
  return fmt::format("used{}", static_cast<int>(std::ceil(std::min(cell.share, 1.0) * kShades)));
}

std::string text_at(double x, double y, std::string_view anchor, const std::string& text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor, text);
}

/// `drawing` fills a square whose vertical axis is `axis`.
std::string panel(const std::string& title, const ir::Axis& axis, const std::string& drawing) {
  return fmt::format(
      R"svg(<svg role="img" aria-label="{0}" width="{1}" height="{2}" viewBox="0 0 {1} {2}">)svg"
      R"svg(<g transform="translate({3} {4})">{5}{6}{7}{8}<rect class="frame" width="{9}" height="{9}"/></g></svg>)svg"
      "\n",
      title, kLeft + kSide + kRight, kTop + kSide + kBelow, kLeft, kTop, text_at(0, -8, "start", title),
      text_at(-6, kSide, "end", fmt::format("{} = 0", axis.label())),
      text_at(-6, 9, "end", fmt::format("{} = {}", axis.label(), axis.points - 1)), drawing, kSide);
}

/// Neighbours that look alike share a rectangle.
std::string cells_of(const Chart::Map& map, const ir::Axis& across, const ErrorScale& scale) {
  std::string svg = fmt::format(R"svg(<g shape-rendering="crispEdges" transform="scale({:.4f} {:.4f})">)svg",
                                kSide / static_cast<double>(map.width), kSide / static_cast<double>(map.height));
  for (std::int64_t y = 0; y < map.height; ++y) {
    for (std::int64_t x = 0, end = 0; x < map.width; x = end) {
      const std::string look = look_of(map.cells[y * map.width + x], scale);
      while (end < map.width && look_of(map.cells[y * map.width + end], scale) == look) ++end;
      svg += fmt::format(R"(<rect x="{}" y="{}" width="{}" height="1" class="{}"/>)", x, map.height - 1 - y, end - x,
                         look);
    }
  }
  return svg + "</g>" + text_at(0, kSide + 14, "start", across.label() + " = 0") +
         text_at(kSide, kSide + 14, "end", fmt::format("{} = {}", across.label(), across.points - 1));
}

/// Powers of ten. Zero lies at the left edge, and what is not finite at the right.
struct LogAxis {
  double first = 400, last = -400;

  explicit LogAxis(const std::vector<Cell>& cells) {
    for (const Cell& cell : cells) {
      for (const double value : {cell.error, cell.allowed}) {
        if (value <= 0 || !std::isfinite(value)) continue;
        first = std::min(first, std::floor(std::log10(value)) - 1);
        last = std::max(last, std::floor(std::log10(value)) + 1);
      }
    }
    if (first > last) first = -17, last = -15;
  }

  [[nodiscard]] double at_power(double power) const { return kSide * (power - first) / (last - first); }
  [[nodiscard]] double at(double value) const { return std::clamp(at_power(std::log10(value)), 0.0, kSide); }
};

std::string profile_of(const Chart::Map& levels) {
  const LogAxis axis(levels.cells);
  const double height = kSide / static_cast<double>(levels.height);
  std::string bars, dots;
  for (std::int64_t n = 0; n < levels.height; ++n) {
    const Cell& cell = levels.cells[n];
    const double top = kSide - static_cast<double>(n + 1) * height;
    if (!cell.judged) continue;
    bars += fmt::format(R"(<rect y="{:.2f}" width="{:.1f}" height="{:.2f}" class="{}"/>)", top, axis.at(cell.allowed),
                        height, cell.loose ? "loose" : "used1");
    dots += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" class="{}"/>)", axis.at(cell.error), top + height / 2,
                        levels.height > 30 ? 1.6 : 3, cell.wrong ? "wrong" : "error");
  }
  std::string ticks = text_at(0, kSide + 14, "middle", "0");
  const int step = static_cast<int>(std::ceil((axis.last - axis.first) / 4));
  for (int power = static_cast<int>(axis.first) + step; power <= axis.last; power += step) {
    ticks += fmt::format(R"(<path class="frame" d="M{:.1f} 0v{}"/>)", axis.at_power(power), kSide + 3);
    ticks += text_at(axis.at_power(power), kSide + 14, "middle", fmt::format("1e{}", power));
  }
  return R"(<g shape-rendering="crispEdges">)" + bars + "</g>" + ticks + dots +
         text_at(kSide / 2, kSide + 29, "middle", "distance from the ieee value");
}

/// Of the looks that the chart has.
std::string legend(const Chart& chart, const ErrorScale& scale) {
  std::vector<std::pair<std::string, std::string>> keys{{"used0", "identical"}};
  for (int shade = 1; shade <= kShades; ++shade)
    keys.emplace_back(fmt::format("used{}", shade), fmt::format("up to {}% of the bound", 100 * shade / kShades));
  keys.emplace_back("loose", "loose bounds");
  for (int shade = 1; shade <= kShades; ++shade) {
    keys.emplace_back(fmt::format("wrong{}", shade),
                      shade < kShades ? fmt::format("wrong by up to 1e{}", scale.power_above(shade))
                                      : fmt::format("wrong by over 1e{}", scale.power_above(shade - 1)));
  }
  keys.emplace_back("skipped", "not written, or not in the sample");
  std::set<std::string> used;
  for (const Chart::Map* map : {&chart.plan, &chart.section}) {
    for (const Cell& cell : map->cells) used.insert(look_of(cell, scale));
  }
  std::string html;
  for (const auto& [look, meaning] : keys) {
    if (!used.contains(look)) continue;
    html += fmt::format(
        R"(<span><svg width="11" height="11"><rect width="11" height="11" class="{} key"/></svg> {}</span> )", look,
        meaning);
  }
  return html;
}

}  // namespace

std::string_view chart_style() {
  return R"(
.used0 { fill: var(--right); } .used1 { fill: #9cc3e6; } .used2 { fill: #64a0d6; } .used3 { fill: #3377bb; }
.used4 { fill: #174d87; } .loose { fill: #e8b339; } .wrong { fill: var(--bad); } .skipped { fill: var(--page); }
.wrong1 { fill: #fbc9b4; } .wrong2 { fill: #f4835f; } .wrong3 { fill: #d92b21; } .wrong4 { fill: #8f0f16; }
.error { fill: var(--ink); } .frame { fill: none; stroke: var(--line); } .key { stroke: var(--line); }
figcaption span { white-space: nowrap; margin-right: .7rem; } figcaption svg { vertical-align: baseline; }
)";
}

std::string to_html(const Chart& chart) {
  const ErrorScale scale(chart);
  std::string html = fmt::format("<figure>\n<div><code>{}</code></div>\n", escape(chart.field));
  html +=
      panel("Map: the worst point of each column", chart.along.axis, cells_of(chart.plan, chart.across.axis, scale));
  if (chart.upwards.place)
    html += panel("Section: the worst along " + chart.along.axis.name, chart.upwards.axis,
                  cells_of(chart.section, chart.across.axis, scale));
  html += panel("Largest error (dots) and bound (bars)", chart.upwards.axis, profile_of(chart.levels));
  return html + "<figcaption>" + legend(chart, scale) + "</figcaption></figure>\n";
}

}  // namespace plumbline::report
