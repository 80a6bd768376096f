#include "report/stencil_reports.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/answer_html.h"
#include "report/chart_html.h"
#include "report/result.h"

namespace plumbline::report {

using verify::Status;

namespace {

/// The fields that do not pass, in their order. The others fold into one line.
std::string pictures_of(const verify::Judgement& judgement, bool with_text) {
  std::string html, folded;
  for (const verify::FieldReport& field : judgement.fields) {
    const auto chart = std::ranges::find(judgement.charts, field.name, &verify::Chart::field);
    if (chart != judgement.charts.end()) html += to_html(*chart);
    if (with_text) html += fmt::format("<pre class=\"wrap\">{}</pre>\n", escape(render(field)));
  }
  for (const verify::Chart& chart : judgement.charts) {
    if (std::ranges::count(judgement.right, chart.field) > 0) folded += to_html(chart);
  }
  if (judgement.fields.empty() || folded.empty()) return html + folded;
  return fmt::format("{}<details><summary><span class=\"good\">right</span>: {}</summary>\n{}</details>\n", html,
                     escape(fmt::format("{}", fmt::join(judgement.right, ", "))), folded);
}

}  // namespace

void StencilReports::check(const std::vector<std::string>& sources) const { check_outputs({junit, html}, sources); }

void StencilReports::draw(const std::string& label, const verify::Result& result) {
  if (!result.judgement || result.judgement->charts.empty()) return;
  pictures_ += fmt::format("<h3>{}</h3>\n", escape(label)) + pictures_of(*result.judgement, false);
}

void StencilReports::explain(const Outcome& introduction, const verify::Result& result, const std::string& summary,
                             const std::vector<Note>& lines) {
  if (!wants_charts()) return;
  explanation_ = fmt::format("{}<pre class=\"wrap soft\">{}  {}{}</pre>\n{}", answer_html(summary, lines),
                             escape(introduction.text), escape(render_verdict(result)), escape(introduction.errors),
                             pictures_of(*result.judgement, true));
}

void StencilReports::add(const verify::Located& located, const Outcome& outcome) {
  const std::string name = located.stencil.empty() ? located.path : located.path + ":" + located.stencil;
  const std::string details = outcome.text + outcome.errors;
  // No verdict is an error too: a skipped test would let the job look green.
  const char* kind = outcome.status == verify::Status::Agreed  ? ""
                     : outcome.status == verify::Status::Fault ? "failure"
                                                               : "error";
  suite_.add("stencils", name, kind, outcome.verdict, details);
  const std::string body =
      explanation_.empty() ? fmt::format("<pre class=\"wrap\">{}</pre>\n{}", escape(details), pictures_) : explanation_;
  pictures_.clear(), explanation_.clear();
  (outcome.status == verify::Status::Agreed ? agreed_sections_ : troubled_sections_) +=
      fmt::format("<section>\n<h2>{}: <span class=\"{}\">{}</span></h2>\n{}</section>\n", escape(name),
                  class_of(outcome.status), escape(outcome.verdict), body);
}

void StencilReports::write(Outcome& whole) {
  write_report(junit, suite_.document(Seconds(Clock::now() - started_).count()), whole);
  const std::string sections = troubled_sections_ + agreed_sections_;
  const std::string style = fmt::format("{}{}", chart_style(), answer_style());
  write_report(html, html_page(whole.verdict, whole.status, style, sections), whole);
}

}  // namespace plumbline::report
