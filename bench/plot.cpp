#include <fmt/format.h>

#include "bench/standings.h"
#include "report/markup.h"

namespace plumbline::bench {
namespace {

constexpr double kWidth = 760, kLeft = 190, kLongestBar = 470, kLine = 17, kTop = 34;

std::string text_at(double x, double y, std::string_view attributes, const std::string& text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" {}>{}</text>)", x, y + 12, attributes, report::escape(text)) + "\n";
}

/// Bars on a scale of their own, since stencils differ a hundredfold.
std::string group_of(const Standings& standings, const Standing& row, double top) {
  const double at_triad = row.triad ? static_cast<double>(row.measurements.front().bytes) / *row.triad : 0;
  double longest = at_triad;
  for (const Measurement& measured : row.measurements) longest = std::max(longest, seconds_of(measured).value_or(0));
  const auto length_of = [&](double seconds) { return seconds > 0 ? kLongestBar * seconds / longest : 0; };

  const std::optional<Comparison> compared = compare(standings, row);
  std::string svg = text_at(8, top, R"(font-weight="bold")",
                            row.stencil + (compared ? fmt::format(": {:.2f}\u00d7", compared->speedup) : ""));
  double y = top + kLine;
  for (std::size_t n = 0; n < row.measurements.size(); ++n, y += kLine) {
    const std::optional<double> seconds = seconds_of(row.measurements[n]);
    const double length = length_of(seconds.value_or(0));
    svg += text_at(kLeft - 6, y, R"(text-anchor="end")", standings.backends[n]);
    svg += fmt::format(R"(<rect x="{}" y="{:.1f}" width="{:.1f}" height="{}" fill="{}"/>)", kLeft, y + 1, length,
                       kLine - 3, n < standings.first_peer ? "#2166ac" : "#b0b0b0");
    svg += text_at(
        kLeft + std::max(length, length_of(at_triad)) + 6, y, "",
        seconds ? fmt::format("{:.3g} ms", 1e3 * *seconds) : std::string(name_of(row.measurements[n].result.verdict)));
  }
  if (!row.triad) return svg;
  return svg +
         fmt::format(R"(<path d="M{:.1f} {:.1f}V{:.1f}" stroke="#b2182b" stroke-width="2" stroke-dasharray="4 2"/>)",
                     kLeft + length_of(at_triad), top + kLine, y);
}

}  // namespace

std::string plot(const Standings& standings) {
  std::string body = text_at(
      8, 6, "", "Median time of a run. The dashed line is the time to move each field once at the triad's bandwidth.");
  double top = kTop;
  for (const Standing& row : standings.rows) {
    body += group_of(standings, row, top);
    top += kLine * (static_cast<double>(row.measurements.size()) + 1.6);
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1:.0f}" viewBox="0 0 {0} {1:.0f}" )"
      R"(font-family="sans-serif" font-size="12"><rect width="100%" height="100%" fill="white"/>{2}</svg>)"
      "\n",
      kWidth, top, body);
}

}  // namespace plumbline::bench
