#include "fuzz/fortran/generator/references.h"

#include <algorithm>
#include <cctype>
#include <limits>

#include "fuzz/fortran/generator/declarations.h"

namespace plumbline::fuzz::fortran {
namespace {

std::vector<std::string> inquiries_that_give(const Scope& scope, int value) {
  std::vector<std::string> found;
  for (const Variable& array : scope.visible) {
    if (array.form == Form::AssumedSize) continue;
    for (std::size_t n = 0; n < array.bounds.size(); ++n) {
      const std::string arguments = fill("({}, {})", {array.name, std::to_string(n + 1)});
      const Range& range = array.bounds[n];
      if (range.least == value) found.push_back("lbound" + arguments);
      if (range.most == value) found.push_back("ubound" + arguments);
      if (range.length() == value)
        found.push_back(array.bounds.size() == 1 ? "size(" + array.name + ")" : "size" + arguments);
    }
  }
  return found;
}

/// Mostly none, or else a small one.
int any_offset(Range allowed) { return std::clamp(chance(65) ? 0 : between(-2, 2), allowed.least, allowed.most); }

std::string index_from(Scope& scope, const Variable& index, Range range) {
  const auto [first, last] = index.values;
  if (index.values.length() > range.length()) {
    if (!scope.takes(Hazard::IntegerDivision, 70)) return spell_known(scope, between(range.least, range.most));
    return plus(fill("modulo({}, {})", {index.name, spell_known(scope, range.length())}), range.least);
  }
  if (scope.takes(Hazard::Reversed, 15)) return spell_known(scope, range.least + last) + " - " + index.name;
  if (first >= 1 && range.holds(1) && range.holds(last) && scope.takes(Hazard::IntegerDivision, 12))
    return "(" + index.name + " + 1)/2";
  if (first >= 1 && last <= range.length() && scope.takes(Hazard::VectorSubscript, 25))
    return plus(fill("{}({})", {any_permutation(scope, range.length()).name, index.name}), range.least - 1);
  return plus(index.name, any_offset({range.least - first, range.most - last}));
}

std::string any_vector_subscript(Scope& scope, Range range, int length) {
  const int offset = any_offset({range.least - 1, range.most - length});
  if (length > 3 || chance(50)) return plus(any_permutation(scope, length).name, offset);
  std::vector<std::string> indices;
  for (int n = 0; n < length; ++n) indices.insert(indices.begin() + between(0, n), std::to_string(n + 1 + offset));
  return "[" + listed(indices) + "]";
}

int any_stride(Scope& scope, Range range, int length) {
  const int widest = length < 2 ? 3 : std::min(3, (range.length() - 1) / (length - 1));
  const int stride = widest > 1 && scope.takes(Hazard::Stride, 65) ? between(2, widest) : 1;
  return scope.takes(Hazard::Reversed, 35) ? -stride : stride;
}

std::string any_triplet(Scope& scope, Range range, int length, bool needs_end) {
  const int stride = any_stride(scope, range, length), span = std::abs(stride) * std::max(length - 1, 0);
  const int low =
      std::clamp(chance(55) ? range.least : between(range.least, range.most), range.least, range.most - span);
  const int first = stride > 0 ? low : low + span, direction = stride > 0 ? 1 : -1;
  // The end need not be an element of the section, and that of an empty one may lie well before its start.
  int last = first + direction * (length == 0 ? -between(1, 2) : span + between(0, std::abs(stride) - 1));
  if (length > 0) last = std::clamp(last, range.least, range.most);
  const bool is_terse = chance(75);
  const std::string ends =
      fill("{}:{}", {first == range.least && is_terse ? "" : spell_known(scope, first),
                     last == range.most && is_terse && !needs_end ? "" : spell_known(scope, last)});
  return stride == 1 ? ends : ends + ":" + (stride > 0 ? spell_known(scope, stride) : std::to_string(stride));
}

/// For each dimension, the length of its section, or -1 for an index.
Shape any_placement(const Variable& variable, const Shape& shape) {
  if (shape.size() == variable.bounds.size()) return shape;
  Shape lengths(variable.bounds.size(), -1);
  if (shape.empty()) return lengths;
  std::vector<std::size_t> roomy;
  for (std::size_t n = 0; n < lengths.size(); ++n) {
    if (variable.bounds[n].length() >= shape.front()) roomy.push_back(n);
  }
  lengths[one_of(roomy)] = shape.front();
  return lengths;
}

double most_of(const Variable& variable) {
  if (variable.access == Access::Steady || variable.role != Role::Data) return kMostSteady;
  return is_real(variable.sort) ? std::numeric_limits<double>::infinity() : kMostStored;
}

std::string in_any_case(Scope& scope, std::string name) {
  if (scope.takes(Hazard::MixedCase, 35))
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::toupper(c); });
  return name;
}

}  // namespace

std::string spell_known(Scope& scope, int value) {
  if (const auto inquiries = inquiries_that_give(scope, value); !inquiries.empty() && scope.takes(Hazard::Inquiry, 35))
    return one_of(inquiries);
  std::vector<Variable> sizes = scope.with_role(Role::Size);
  std::ranges::stable_sort(sizes, {}, [&](const Variable& size) { return std::abs(value - size.values.most); });
  if (sizes.empty() || !scope.spells_sizes || !chance(value > 2 ? 85 : value == 2 ? 8 : 0))
    return std::to_string(value);
  return plus(sizes.front().name, value - sizes.front().values.most);
}

std::string any_index(Scope& scope, Range range, std::size_t dimension) {
  if (scope.is_subroutine() && range.length() >= 3 && scope.takes(Hazard::MovingIndex, scope.loops.empty() ? 60 : 15))
    return index_from(scope, any_cursor(scope), range);
  const std::vector<Variable> counters = scope.with_role(Role::Counter);
  const bool has_own = dimension < counters.size();
  if (counters.empty() || chance(has_own ? 8 : 70)) return spell_known(scope, between(range.least, range.most));
  return index_from(scope, has_own && chance(80) ? counters[counters.size() - 1 - dimension] : one_of(counters), range);
}

Value any_part(Scope& scope, const Variable& variable, const Shape& shape, Subscripts subscripts) {
  Value part{.text = in_any_case(scope, variable.name), .most = most_of(variable), .storage = variable.storage};
  const bool is_open = variable.form == Form::AssumedSize;
  if (variable.shape() == shape && (shape.empty() || (!is_open && chance(45)))) {
    part.text += variable.component;
    part.bounds = variable.bounds;
    return part;
  }
  const Shape lengths = any_placement(variable, shape);
  std::vector<std::string> texts;
  std::size_t indices = 0;
  for (std::size_t n = 0; n < lengths.size(); ++n) {
    const Range range = variable.bounds[n];
    if (lengths[n] < 0) {
      texts.push_back(any_index(scope, range, indices++));
    } else if (subscripts == Subscripts::Any && lengths[n] > 0 && scope.takes(Hazard::VectorSubscript, 25)) {
      texts.push_back(any_vector_subscript(scope, range, lengths[n]));
    } else {
      texts.push_back(any_triplet(scope, range, lengths[n], is_open));
    }
  }
  part.text += "(" + listed(texts) + ")" + variable.component;
  return part;
}

int any_length(Scope& scope) {
  const std::vector<Variable> sizes = scope.with_role(Role::Size);
  const int size = (chance(60) ? sizes.front() : one_of(sizes)).values.most;
  if (scope.module.enabled.contains(Hazard::Stride) && chance(50)) return std::max(2, (size + 1) / 2 - between(0, 1));
  return chance(65) ? size : std::max(2, size - between(1, 2));
}

Shape any_shape(Scope& scope) {
  Shape shape{any_length(scope)};
  if (chance(20)) shape.push_back(any_length(scope));
  if (scope.takes(Hazard::EmptySection, 25)) shape.back() = 0;
  return shape;
}

}  // namespace plumbline::fuzz::fortran
