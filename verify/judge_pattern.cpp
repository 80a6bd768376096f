#include "verify/judge_pattern.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace plumbline::verify {

void PointPattern::add(ir::Index3 point) {
  if (count_ == 0) least_ = most_ = point;
  if (count_ > 0 && point == last_) return;  // Another component of the same point.
  last_ = point;
  ++count_;
  bool outside = false;
  for (const auto axis : {&ir::Index3::i, &ir::Index3::j, &ir::Index3::k}) {
    least_.*axis = std::min(least_.*axis, point.*axis);
    most_.*axis = std::max(most_.*axis, point.*axis);
    outside |= point.*axis < 0 || point.*axis >= domain_.*axis;
  }
  in_halo_ += outside;
  on_boundary_ += (axes_.i && (point.i == 0 || point.i == domain_.i - 1)) ||
                  (axes_.j && (point.j == 0 || point.j == domain_.j - 1));
}

std::string PointPattern::spell_box() const {
  std::string text;
  const auto spell = [&](bool present, char name, std::int64_t least, std::int64_t most) {
    if (!present) return;
    text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", name, least);
    if (most != least) text += fmt::format(" to {}", most);
  };
  spell(axes_.i, 'i', least_.i, most_.i), spell(axes_.j, 'j', least_.j, most_.j),
      spell(axes_.k, 'k', least_.k, most_.k);
  return text;
}

void PointPattern::describe(std::int64_t written, FieldReport& report) const {
  const ir::Index3 size{most_.i - least_.i + 1, most_.j - least_.j + 1, most_.k - least_.k + 1};
  // Some points of a faulty part come out right by chance.
  const auto fills = [&](std::int64_t points) { return 10 * count_ >= 9 * points; };
  const auto is_face = [](std::int64_t at, std::int64_t length) { return length > 1 && (at == 0 || at == length - 1); };
  // On a narrow domain most points are on the boundary, so a few that lie there say nothing.
  const auto inner = [](bool present, std::int64_t length) { return present ? std::max(0.0, 1 - 2.0 / length) : 1; };
  const double by_chance = std::pow(1 - inner(axes_.i, domain_.i) * inner(axes_.j, domain_.j), count_);

  std::tie(report.pattern, report.where) = [&]() -> std::pair<std::string, std::string> {
    if (in_halo_ == count_) return {"halo", "in the halo, at " + spell_box()};
    if (count_ == 1) return {"one-point", axes_ == ir::Axes{} ? "at its one point" : "at one point, " + spell_box()};
    if (written > 0 && count_ <= written && fills(written)) return {"everywhere", "everywhere"};
    if (axes_.i && axes_.j && size.i == 1 && size.j == 1) {
      return {"one-column", fmt::format("in the column i = {}, j = {}", least_.i, least_.j)};
    }
    if (axes_.k && size.k == 1 && domain_.k > 1) return {"one-level", fmt::format("on level k = {}", least_.k)};
    if (axes_.i && size.i == 1 && is_face(least_.i, domain_.i)) {
      return {"one-face", fmt::format("on the face i = {}", least_.i)};
    }
    if (axes_.j && size.j == 1 && is_face(least_.j, domain_.j)) {
      return {"one-face", fmt::format("on the face j = {}", least_.j)};
    }
    if (fills(size.i * size.j * size.k)) return {"block", "in the block " + spell_box()};
    if (on_boundary_ == count_ && by_chance < 0.01) return {"boundary", "on the side faces of the domain"};
    return {"scattered", "scattered over " + spell_box()};
  }();
}

}  // namespace plumbline::verify
