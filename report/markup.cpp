#include "report/markup.h"

#include <fmt/format.h>

#include "support/text.h"

namespace plumbline::report {
namespace {

constexpr std::string_view kStyle = R"(
:root { color-scheme: light dark; --ink: #1c2127; --soft: #59636e; --page: #fff; --panel: #f3f5f7; --line: #d5dbe1;
        --right: #c9d6e2; --bad: #c5221f; --good: #1a7f37; --doubt: #9a6700; --bar: #4a7fb5; }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e3e7eb; --soft: #9aa5b1; --page: #14181c; --panel: #1f252b; --line: #38414a; --right: #3d4d5c;
          --bad: #ff7b72; --good: #56d364; --doubt: #e3b341; }
}
body { font: 15px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--page); max-width: 68rem;
       margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.6rem; } h2 { font-size: 1.2rem; margin-top: 2rem; overflow-wrap: anywhere; }
h3 { font-size: 1rem; margin: 1.2rem 0 .4rem; }
.bad { color: var(--bad); } .good { color: var(--good); } .doubt { color: var(--doubt); white-space: pre-wrap; }
.soft, th, figcaption { color: var(--soft); font-weight: normal; }
a { color: inherit; } details { margin-top: 1rem; } summary { cursor: pointer; overflow-wrap: anywhere; }
section { border: 1px solid var(--line); border-radius: 6px; padding: 0 1rem 1rem; margin: 1.5rem 0; }
section h2 { margin: 1rem 0 0; }
pre { background: var(--panel); padding: .7rem; border-radius: 4px; overflow-x: auto; font-size: 13px; }
pre.wrap { white-space: pre-wrap; overflow-wrap: anywhere; } pre.command { user-select: all; }
th { text-align: left; vertical-align: top; padding: 0 1.2rem 0 0; white-space: nowrap; }
td { padding: 0; overflow-wrap: anywhere; }
figure { margin: .5rem 0; } svg { font-size: 11px; max-width: 100%; vertical-align: bottom; }
svg text { fill: var(--soft); }
)";

}  // namespace

std::string escape(std::string_view text) {
  const std::string valid = to_utf8(text);
  std::string escaped;
  for (std::string_view rest = valid; !rest.empty();) {
    const auto [code, size] = first_character(rest);
    if (code == '&' || code == '<' || code == '>' || code == '"' || code == '\'') {
      escaped += fmt::format("&#{};", static_cast<int>(code));
    } else if ((code < ' ' && code != '\n' && code != '\t') || code == 0xFFFE || code == 0xFFFF) {
      escaped += "&#xFFFD;";
    } else {
      escaped += rest.substr(0, size);
    }
    rest.remove_prefix(size);
  }
  return escaped;
}

std::string with_code(std::string_view text) {
  std::string html;
  bool is_code = false;
  for (const char c : escape(text)) html += c != '`' ? std::string(1, c) : (is_code = !is_code) ? "<code>" : "</code>";
  return is_code ? html + "</code>" : html;
}

std::string_view class_of(verify::Status status) {
  return status == verify::Status::Fault ? "bad" : status == verify::Status::Agreed ? "good" : "doubt";
}

std::string html_page(std::string_view headline, verify::Status status, std::string_view style, std::string_view body) {
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>Plumbline: {0}</title>\n"
      "<style>{1}{2}</style>\n</head>\n<body>\n<h1>Plumbline: <span class=\"{3}\">{0}</span></h1>\n{4}"
      "</body>\n</html>\n",
      escape(headline), kStyle, style, class_of(status), body);
}

void JunitSuite::add(const std::string& group, const std::string& name, const std::string& outcome,
                     const std::string& message, const std::string& details) {
  ++counts_["all"];
  ++counts_[outcome];
  cases_ +=
      fmt::format(R"(    <testcase classname="plumbline.{}.{}" name="{}">)", command_, escape(group), escape(name));
  if (!outcome.empty())
    cases_ += fmt::format(R"(<{0} message="{1}">{2}</{0}>)", outcome, escape(message), escape(details));
  if (outcome.empty() && !details.empty()) cases_ += fmt::format("<system-out>{}</system-out>", escape(details));
  cases_ += "</testcase>\n";
}

std::string JunitSuite::document(double seconds) {
  const std::string attributes =
      fmt::format(R"(name="plumbline {}" tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}")", command_,
                  counts_["all"], counts_["failure"], counts_["error"], counts_["skipped"], seconds);
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n{1}  "
      "</testsuite>\n</testsuites>\n",
      attributes, cases_);
}

}  // namespace plumbline::report
