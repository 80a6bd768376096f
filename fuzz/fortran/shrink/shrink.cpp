#include "fuzz/fortran/shrink.h"

#include <algorithm>

#include "fuzz/fortran/forms.h"
#include "fuzz/fortran/promises.h"
#include "fuzz/fortran/shrink/edits.h"
#include "fuzz/fortran/specimen.h"
#include "fuzz/shrink/arrays.h"
#include "fuzz/shrink/search.h"
#include "interp/oracle.h"
#include "verify/judge/judge.h"

namespace plumbline::fuzz::fortran {
namespace {

/// Reads the variants of one specimen with its options.
class Variants {
 public:
  explicit Variants(const Specimen& specimen)
      : saved_(front::make_case(specimen.source, specimen.program, specimen.call)),
        original_{Outline(specimen.source), specimen.program.name, saved_.inputs.arrays},
        promises_(unproven_promises(original_.outline)),
        unset_(unset_locals(original_.outline)) {}

  [[nodiscard]] const Manuscript& original() const { return original_; }

  /// Nothing if it is not Fortran, its inputs do not fit, it has no output, or it makes a promise that its author did
  /// not.
  [[nodiscard]] std::optional<Specimen> read(const Manuscript& manuscript) const try {
    if (!std::ranges::includes(promises_, unproven_promises(manuscript.outline))) return std::nullopt;
    // The oracle lets an undefined value pass if it decides nothing, but a bug report should not have one.
    if (!std::ranges::includes(unset_, unset_locals(manuscript.outline))) return std::nullopt;
    Specimen specimen = read_specimen(manuscript.outline.text(), saved_.parse_options, manuscript.inputs);
    return verify::has_output(specimen.program) ? std::optional(std::move(specimen)) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }

 private:
  front::Case saved_;
  Manuscript original_;
  std::set<std::string> promises_, unset_;
};

/// A zero, a one or a count in each array that is given, where the routine still fails with that.
Edits input_cuts(const Manuscript& manuscript) {
  Edits edits;
  for (const auto& [name, array] : manuscript.inputs) {
    if (is_integer(array.type) && array.shape.empty()) continue;  // It may be a size.
    for (const double step : {0, 1}) {
      Array plain = array;
      refill(plain, [step](std::int64_t at, double) { return step * static_cast<double>(at + 1); });
      if (plain == array) break;
      edits.push_back({{}, [name = name, plain](Arrays& inputs) { inputs[name] = plain; }});
    }
  }
  return edits;
}

class TextShrinker {
 public:
  TextShrinker(Specimen failing, const Test& test, const ShrinkOptions& options)
      : variants_(failing), best_(variants_.original()), search_(std::move(failing), {}, test, options) {}

  Shrunk run() {
    return search_.run([&] {
      const Manuscript tidy = tidied(best_);
      keeps_tidy_ = tidy.outline.size() == best_.outline.size() || attempt(tidy);
      for (bool changed = true; changed;) {
        changed = sweep(statement_cuts);
        changed |= sweep(construct_cuts);
        if (changed) continue;
        changed |= sweep(expression_cuts);
        changed |= sweep(section_cuts);
        changed |= sweep(declaration_cuts);
        changed |= sweep(unused_cuts);
      }
      sweep(size_cuts);
      sweep(input_cuts);
    });
  }

 private:
  /// Goes once through a list that is made afresh after each success.
  bool sweep(Edits (*list)(const Manuscript&)) {
    bool changed = false;
    Edits edits = list(best_);
    for (std::size_t n = 0; n < edits.size();) {
      Manuscript candidate = edited(best_, edits[n]);
      if (attempt(keeps_tidy_ ? tidied(std::move(candidate)) : std::move(candidate))) {
        changed = true;
        edits = list(best_);
      } else {
        ++n;
      }
    }
    return changed;
  }

  bool attempt(Manuscript candidate) {
    search_.mind_deadline();
    std::size_t key = std::hash<std::string>()(candidate.outline.text());
    for (const auto& [name, array] : candidate.inputs) key = key * 31 + hash_of(array.bytes);
    if (!tested_.insert(key).second || shows_shunned(candidate)) return false;
    std::optional<Specimen> specimen = variants_.read(candidate);
    if (!specimen || search_.attempt(std::move(*specimen)) != Search::Tried::Fails) return false;
    const Specimen& found = search_.best();
    candidate.inputs = front::make_case(found.source, found.program, found.call).inputs.arrays;
    best_ = std::move(candidate);
    return true;
  }

  [[nodiscard]] bool shows_shunned(const Manuscript& candidate) const {
    const std::multiset<std::string> forms = count_forms(candidate.outline);
    return shows_any(Pattern{forms.begin(), forms.end()}, search_.options().shunned);
  }

  Variants variants_;
  Manuscript best_;
  Search search_;
  bool keeps_tidy_ = true;  ///< Unless the failure needs something that nothing uses.
  std::set<std::size_t> tested_;
};

bool has_meaning(const Specimen& specimen) try {
  (void)interp::run_ieee(specimen.program, specimen.call);
  return true;
} catch (const InputError&) {
  return false;
}

/// Those that have less of `form`, the longest first.
std::vector<Manuscript> with_less_of(const std::string& form, const Manuscript& manuscript) {
  const std::size_t count = count_forms(manuscript.outline).count(form);
  std::multimap<std::size_t, Manuscript, std::greater<>> by_length;
  for (const auto list : {declaration_cuts, section_cuts, expression_cuts, construct_cuts, statement_cuts}) {
    for (const Edit& edit : list(manuscript)) {
      Manuscript candidate = tidied(edited(manuscript, edit));
      if (count_forms(candidate.outline).count(form) < count)
        by_length.emplace(candidate.outline.text().size(), candidate);
    }
  }
  std::vector<Manuscript> candidates;
  for (auto& [length, candidate] : by_length) candidates.push_back(std::move(candidate));
  return candidates;
}

}  // namespace

Shrunk shrink(Specimen failing, const Test& test, const ShrinkOptions& options) {
  return TextShrinker(std::move(failing), test, options).run();
}

std::optional<Specimen> rewrite_away(const Specimen& specimen, const std::string& form) {
  constexpr int kMostReads = 40;
  constexpr std::size_t kMostLines = 400;  // Each edit is made and counted, which takes time in the square of this.
  const Variants variants(specimen);
  Manuscript manuscript = variants.original();
  std::optional<Specimen> rewritten = specimen;
  for (int reads = 0; count_forms(manuscript.outline).contains(form);) {
    if (manuscript.outline.size() > kMostLines) return std::nullopt;
    rewritten.reset();
    for (Manuscript& candidate : with_less_of(form, manuscript)) {
      if (++reads > kMostReads) return std::nullopt;
      std::optional<Specimen> read = variants.read(candidate);
      if (!read || !has_meaning(*read)) continue;
      rewritten = std::move(read);
      manuscript = std::move(candidate);
      break;
    }
    if (!rewritten) break;
  }
  return rewritten;
}

}  // namespace plumbline::fuzz::fortran
