#include "interp/arithmetics/affine/form.h"

#include <algorithm>

namespace plumbline::interp {
namespace {

using Terms = std::vector<AffineForm::Term>;

constexpr std::size_t kMostTerms = 512;
/// Over the rounding of a sum of far more terms than any form has.
constexpr double kSumSlack = 1 + 0x1p-30;
/// A weight is a sum of two products. It errs by less than this share of their magnitudes, and by any underflow.
constexpr double kWeightError = 0x1p-51, kUnderflow = 0x1p-1022;
/// A term this much smaller than the new one is not worth keeping apart.
constexpr double kNegligible = 0x1p-30;

Terms plus_multiple(const Terms& first, double factor, const Terms& second) {
  Terms sum;
  sum.reserve(first.size() + second.size());
  auto own = first.begin();
  for (const AffineForm::Term& term : second) {
    while (own != first.end() && own->unknown < term.unknown) sum.push_back(*own++);
    const bool shared = own != first.end() && own->unknown == term.unknown;
    sum.push_back({term.unknown, (shared ? own++->weight : 0) + factor * term.weight});
  }
  sum.insert(sum.end(), own, first.end());
  return sum;
}

/// The magnitude up to which terms are merged.
double threshold_for(const Terms& terms, double radius) {
  if (terms.size() < kMostTerms) return radius * kNegligible;
  std::vector<double> sizes;
  for (const AffineForm::Term& term : terms) sizes.push_back(std::abs(term.weight));
  const auto last_merged = sizes.end() - kMostTerms * 3 / 4;
  std::nth_element(sizes.begin(), last_merged, sizes.end());
  return *last_merged;
}

}  // namespace

double AffineForm::spread() const {
  double sum = 0;
  for (const Term& term : terms) sum += std::abs(term.weight);
  return sum * kSumSlack;
}

Interval AffineForm::range() const { return rest + either_side(spread()); }

AffineForm linearised(Interval at_centres, std::span<const Operand> operands, double error) {
  AffineForm result{{}, either_side(error)};
  for (const Operand& x : operands) {
    if (x.range.lo == x.range.hi) continue;
    if (!is_ordinary(x.slope)) return {{}, Interval::anything()};
    const Interval centre = Interval::of(x.centre), step = x.range - centre;
    if (!x.form) {
      result.rest = result.rest + x.slope * step;
      continue;
    }
    // The mean slope takes the terms. What the true slope may differ from it by goes to the rest.
    const Interval mean = Interval::of(centre_of(x.slope));
    const double weight_error = std::abs(mean.lo) * x.form->spread() * kWeightError + kUnderflow;
    result.terms = plus_multiple(result.terms, mean.lo, x.form->terms);
    result.rest = result.rest + mean * (x.form->rest + either_side(x.slack) - centre) + (x.slope - mean) * step +
                  either_side(weight_error);
  }
  result.rest = std::isfinite(result.spread()) ? result.rest + at_centres : Interval::anything();
  return result;
}

AffineForm with_own_unknown(AffineForm form, std::uint64_t unknown, double error) {
  const Interval centre = Interval::of(centre_of(form.rest));
  double radius = (form.rest - centre).magnitude();
  const double threshold = threshold_for(form.terms, radius);
  const auto is_merged = [&](const AffineForm::Term& term) { return std::abs(term.weight) <= threshold; };
  for (const AffineForm::Term& term : form.terms) radius += is_merged(term) ? std::abs(term.weight) : 0;
  std::erase_if(form.terms, is_merged);
  form.terms.push_back({unknown, radius * kSumSlack});
  form.rest = centre + either_side(error);
  return form;
}

}  // namespace plumbline::interp
