#include "report/stencil_reports.h"

#include <fmt/format.h>

#include <utility>

#include "report/chart_html.h"

namespace plumbline::report {

using verify::Status;

void StencilReports::check(const std::vector<std::string>& sources) const { check_outputs({junit, html}, sources); }

void StencilReports::draw(const std::string& label, const verify::Result& result) {
  if (!result.judgement) return;
  if (!result.judgement->charts.empty()) pictures_ += fmt::format("<h3>{}</h3>\n", escape(label));
  for (const verify::Chart& chart : result.judgement->charts) pictures_ += to_html(chart);
}

void StencilReports::add(const verify::Located& located, const Outcome& outcome) {
  const std::string name = located.stencil.empty() ? located.path : located.path + ":" + located.stencil;
  const std::string details = outcome.text + outcome.errors;
  // No verdict is an error too: a skipped test would let the job look green.
  const char* kind = outcome.status == verify::Status::Agreed  ? ""
                     : outcome.status == verify::Status::Fault ? "failure"
                                                               : "error";
  suite_.add("stencils", name, kind, outcome.verdict, details);
  (outcome.status == verify::Status::Agreed ? agreed_sections_ : troubled_sections_) += fmt::format(
      "<section>\n<h2>{}: <span class=\"{}\">{}</span></h2>\n<pre class=\"wrap\">{}</pre>\n{}</section>\n",
      escape(name), class_of(outcome.status), escape(outcome.verdict), escape(details), std::exchange(pictures_, ""));
}

void StencilReports::write(Outcome& whole) {
  write_report(junit, suite_.document(Seconds(Clock::now() - started_).count()), whole);
  const std::string sections = troubled_sections_ + agreed_sections_;
  write_report(html, html_page(whole.verdict, whole.status, chart_style(), sections), whole);
}

}  // namespace plumbline::report
