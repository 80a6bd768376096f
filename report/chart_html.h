#pragma once

#include "verify/judge/chart.h"

namespace plumbline::report {

/// Maps and a vertical profile, as HTML.
[[nodiscard]] std::string to_html(const verify::Chart& chart);
[[nodiscard]] std::string_view chart_style();

}  // namespace plumbline::report
