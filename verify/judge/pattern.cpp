#include "verify/judge/pattern.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace plumbline::verify {

PointPattern::PointPattern(const ir::Grid& domain, const ir::Grid& field)
    : axes_of_a_column_(domain.axes_of(ir::Axis::Kind::Horizontal).size()) {
  for (const ir::Axis& axis : field.axes) {
    if (axis.kind != ir::Axis::Kind::Data) spans_.push_back({axis, INT64_MAX, INT64_MIN});
  }
}

void PointPattern::add(ir::Position position) {
  position.resize(spans_.size());
  if (count_ > 0 && position == last_) return;  // Another component of the same point.
  bool is_outside = false, is_on_boundary = false;
  for (std::size_t n = 0; n < spans_.size(); ++n) {
    Span& span = spans_[n];
    span.least = std::min(span.least, position[n]);
    span.most = std::max(span.most, position[n]);
    is_outside |=
        !span.is_subscript() && (position[n] < span.first() || position[n] >= span.first() + span.axis.points);
    is_on_boundary |= span.is_horizontal() && span.is_end(position[n]);
  }
  last_ = std::move(position);
  ++count_;
  in_halo_ += is_outside;
  on_boundary_ += is_on_boundary;
}

std::string PointPattern::spell(const std::vector<Span>& spans) {
  std::string text;
  for (const Span& span : spans) {
    text += fmt::format("{}{}{}", text.empty() ? "" : ", ", span.is_subscript() ? "" : span.axis.label() + " = ",
                        span.least);
    if (span.most != span.least) text += fmt::format("{}{}", span.is_subscript() ? ":" : " to ", span.most);
  }
  return !spans.empty() && spans[0].is_subscript() ? "(" + text + ")" : text;
}

/// On a narrow domain most points are on the boundary, so a few that lie there say nothing.
bool PointPattern::lie_on_the_boundary() const {
  double inner_share = 1;
  for (const Span& span : spans_) {
    if (span.is_horizontal()) inner_share *= std::max(0.0, 1 - 2.0 / static_cast<double>(span.axis.points));
  }
  return on_boundary_ == count_ && std::pow(1 - inner_share, count_) < 0.01;
}

std::pair<std::string, std::string> PointPattern::name_and_phrase(std::int64_t written) const {
  // Some points of a faulty part come out right by chance.
  const auto fills = [&](std::int64_t points) { return 10 * count_ >= 9 * points; };
  if (in_halo_ == count_) return {"halo", "in the halo, at " + spell(spans_)};
  if (count_ == 1) return {"one-point", spans_.empty() ? "at its one point" : "at one point, " + spell(spans_)};
  if (written > 0 && count_ <= written && fills(written)) return {"everywhere", "everywhere"};

  std::vector<Span> column;
  std::int64_t volume = 1;
  for (const Span& span : spans_) {
    if (span.is_horizontal() && span.least == span.most) column.push_back(span);
    volume *= span.most - span.least + 1;
  }
  if (spans_[0].is_subscript())
    return fills(volume) ? std::pair{"block", "in the block " + spell(spans_)}
                         : std::pair{"scattered", "scattered over " + spell(spans_)};
  if (!column.empty() && column.size() == axes_of_a_column_) return {"one-column", "in the column " + spell(column)};
  for (const Span& span : spans_) {
    if (span.axis.kind == ir::Axis::Kind::Vertical && span.is_slice())
      return {"one-level", "on level " + spell({span})};
  }
  for (const Span& span : column) {
    if (!span.axis.start && span.is_slice() && span.is_end(span.least))
      return {"one-face", "on the face " + spell({span})};
  }
  if (fills(volume)) return {"block", "in the block " + spell(spans_)};
  if (!spans_[0].axis.start && lie_on_the_boundary()) return {"boundary", "on the side faces of the domain"};
  return {"scattered", "scattered over " + spell(spans_)};
}

void PointPattern::describe(std::int64_t written, FieldReport& report) const {
  std::tie(report.pattern, report.where) = name_and_phrase(written);
}

}  // namespace plumbline::verify
