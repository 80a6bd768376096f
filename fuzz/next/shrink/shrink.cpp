#include "fuzz/next/shrink.h"

#include "front/case.h"
#include "fuzz/next/forms.h"
#include "fuzz/next/shrink/edits.h"
#include "fuzz/shrink/search.h"
#include "interp/oracle.h"
#include "ir/script.h"

namespace plumbline::fuzz::next {
namespace {

Manuscript manuscript_of(const Specimen& specimen) {
  Manuscript manuscript(specimen.source, specimen.program.name);
  front::Case saved = front::make_case("", specimen.program, specimen.call);
  manuscript.inputs = std::move(saved.inputs.arrays), manuscript.origins = std::move(saved.origins);
  return manuscript;
}

/// Nothing if it is illegal or has no meaning, or if fewer backends take it.
std::optional<Specimen> variant_of(const Specimen& before, const Manuscript& manuscript) try {
  Specimen specimen = refitted(manuscript, before);
  static_cast<void>(interp::run_ieee(specimen.program, specimen.call));
  const auto limit_of = [](const Specimen& each) {
    return each.program.script->signature.at("embedded_only").get<std::string>();
  };
  const bool is_as_portable = limit_of(specimen).empty() || limit_of(specimen) == limit_of(before);
  return is_as_portable ? std::optional(std::move(specimen)) : std::nullopt;
} catch (const InputError&) {
  return std::nullopt;
}

std::size_t key_of(const Specimen& specimen) {
  std::size_t key = std::hash<std::string>()(specimen.source);
  for (const ir::Argument& argument : specimen.call.arguments) {
    key = key * 31 + hash_of(argument.array.bytes);
    for (const std::int64_t start : argument.starts) key = key * 31 + static_cast<std::size_t>(start);
  }
  return key;
}

class ScriptShrinker {
 public:
  ScriptShrinker(Specimen failing, const Test& test, const ShrinkOptions& options)
      : best_(manuscript_of(failing)), tested_{key_of(failing)}, search_(std::move(failing), {}, test, options) {}

  Shrunk run() {
    return search_.run([&] {
      keeps_tidy_ = tidied(best_).text() == best_.text() || attempt({[](Manuscript&) {}});
      for (bool changed = true; changed;) {
        changed = sweep(outer_cuts);
        changed |= sweep(statement_cuts);
        changed |= sweep(expression_cuts);
        changed = changed && !search_.options().one_round;
      }
      sweep(outer_cuts);
      sweep(plainer_forms);
    });
  }

 private:
  /// Goes once through a list that is made afresh after each success.
  bool sweep(Edits (*list)(const Manuscript&)) {
    bool changed = false;
    Edits edits = list(best_);
    for (std::size_t n = 0; n < edits.size();) {
      if (!attempt(edits[n++])) continue;
      changed = true, edits = list(best_);
      // The edits of what has taken its place start a little earlier in the list.
      if (list != plainer_forms) n -= std::min<std::size_t>(n, list == expression_cuts ? 4 : 1);
    }
    return changed;
  }

  bool attempt(const Alternatives& alternatives) {
    for (const Edit& edit : alternatives) {
      search_.mind_deadline();
      Manuscript candidate = best_;
      edit(candidate);
      if (candidate.text() == best_.text() && candidate.inputs == best_.inputs &&
          candidate.origins.by_field == best_.origins.by_field && tested_.size() > 1)
        continue;
      std::optional<Specimen> variant = variant_of(search_.best(), keeps_tidy_ ? tidied(candidate) : candidate);
      if (!variant) continue;
      if (!tested_.insert(key_of(*variant)).second || shows_any(variant->program, search_.options().shunned))
        return false;
      if (!is_worth_a_run(*variant)) return false;
      if (search_.attempt(*variant) != Search::Tried::Fails)
        return passed_.push_back(count_forms(variant->program)), false;
      best_ = manuscript_of(search_.best());
      return true;
    }
    return false;
  }

  /// A variant that has no more of any form than one which passed is taken to pass too, unless it has lost none.
  [[nodiscard]] bool is_worth_a_run(const Specimen& variant) const {
    const std::multiset<std::string> forms = count_forms(variant.program), all = count_forms(search_.best().program);
    const auto is_within = [&](const std::multiset<std::string>& other) {
      return std::ranges::includes(other, forms) && !std::ranges::includes(other, all);
    };
    return !search_.options().one_round || std::ranges::none_of(passed_, is_within);
  }

  Manuscript best_;
  std::set<std::size_t> tested_;
  Search search_;
  std::vector<std::multiset<std::string>> passed_;
  bool keeps_tidy_ = true;  ///< Unless the failure needs something that nothing uses.
};

/// The first that has less of `form`: that with the longest text among those of one list.
std::optional<Specimen> with_less_of(const std::string& form, const Specimen& specimen) {
  const Manuscript manuscript = manuscript_of(specimen);
  const std::size_t count = count_forms(specimen.program).count(form);
  std::optional<Specimen> longest;
  for (const auto list : {plainer_forms, expression_cuts, statement_cuts, outer_cuts}) {
    for (const Alternatives& alternatives : list(manuscript)) {
      std::optional<Specimen> variant;
      for (auto edit = alternatives.begin(); !variant && edit != alternatives.end(); ++edit) {
        Manuscript candidate = manuscript;
        (*edit)(candidate);
        variant = variant_of(specimen, tidied(std::move(candidate)));
      }
      const bool is_longer = variant && (!longest || variant->source.size() > longest->source.size());
      if (is_longer && count_forms(variant->program).count(form) < count) longest = std::move(variant);
    }
    if (longest) break;
  }
  return longest;
}

}  // namespace

Shrunk shrink(Specimen failing, const Test& test, const ShrinkOptions& options) {
  return ScriptShrinker(std::move(failing), test, options).run();
}

Forms measure_needs(Specimen shrunk, const Fails& fails) {
  Forms needs = forms_of(shrunk.program);
  for (const std::string& form : Forms(needs)) {
    std::optional<Specimen> variant = needs.contains(form) ? next::rewrite_away(shrunk, form) : std::nullopt;
    if (!variant || !fails(*variant)) continue;
    const Forms left = forms_of(variant->program);
    std::erase_if(needs, [&](const std::string& need) { return !left.contains(need); });
    shrunk = std::move(*variant);
  }
  // No edit adds a dimension, so this cannot be tried, and shrinking often brings it about.
  if (!marks_among(needs).empty()) needs.erase("column@out");
  return needs;
}

std::optional<Specimen> rewrite_away(const Specimen& specimen, const std::string& form) {
  constexpr std::size_t kMostCharacters = 8000;  // Each edit is made and read, which takes time in the square of this.
  std::optional<Specimen> rewritten = specimen;
  while (rewritten && count_forms(rewritten->program).contains(form))
    rewritten = rewritten->source.size() > kMostCharacters ? std::nullopt : with_less_of(form, *rewritten);
  return rewritten;
}

}  // namespace plumbline::fuzz::next
