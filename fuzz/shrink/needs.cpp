#include "fuzz/shrink/needs.h"

#include <algorithm>
#include <random>

#include "fuzz/fortran/shrink.h"
#include "fuzz/fortran/specimen.h"
#include "fuzz/next/shrink.h"
#include "fuzz/shrink/arrays.h"
#include "fuzz/shrink/edits.h"
#include "interp/oracle.h"
#include "ir/spelling.h"

namespace plumbline::fuzz {
namespace {

using namespace ir;

constexpr int kMostVariants = 60;
/// With one alone, a second fault in that very operator would make this one look incidental.
constexpr int kSubstitutesThatMustFail = 2;

std::optional<Draft> drafted(const Specimen& specimen, const Edit& edit) try {
  Draft draft{specimen.program};
  edit(draft);
  return draft;
} catch (const IllegalProgram&) {
  return std::nullopt;
}

bool has_meaning(const Specimen& specimen) try {
  check_call(specimen.program, specimen.call);
  (void)interp::run_ieee(specimen.program, specimen.call);
  return true;
} catch (const InputError&) {
  return false;
}

std::optional<Specimen> settled(const Specimen& before, const std::optional<Draft>& draft) {
  for (Specimen& variant : draft ? settle(before, *draft) : std::vector<Specimen>()) {
    if (has_meaning(variant)) return std::move(variant);
  }
  return std::nullopt;
}

/// Shrinking leaves zeros and ones on a point or two, where a variant may be right by chance.
Specimen with_varied_inputs(Specimen specimen) {
  const Index3 small = specimen.call.domain, domain{small.i + 2, small.j + 2, small.k + 2};
  std::mt19937_64 random(specimen.source.size());
  for (FieldId id = 0; id < specimen.call.arguments.size(); ++id) {
    const Field& field = specimen.program.fields[id];
    Argument& argument = specimen.call.arguments[id];
    Argument grown = blank_argument(field, domain, margins_of(field, argument, small));
    copy_points(field, argument, {}, field, grown);
    refill(grown.array, [&](std::int64_t, double old) {
      if (is_float(field.type)) return static_cast<double>(random() % 97) / 32 - 1;
      return field.type == Type::Bool ? static_cast<double>(random() % 2) : old;  // An integer may be an index.
    });
    argument = std::move(grown);
  }
  specimen.call.domain = domain;
  return specimen;
}

std::vector<BinaryOp> substitutes_for(BinaryOp op) {
  using enum BinaryOp;
  std::vector<BinaryOp> substitutes = is_comparison(op)       ? std::vector{Less, GreaterEqual, NotEqual, Equal}
                                      : op == And || op == Or ? std::vector{And, Or, NotEqual, Equal}
                                                              : std::vector{Add, Subtract, Multiply};
  std::erase(substitutes, op);
  return substitutes;
}

class Experiment {
 public:
  Experiment(const Specimen& shrunk, const Fails& fails)
      : least_(shrunk), fails_(fails), needs_(forms_of(shrunk.program)) {}

  Forms run() {
    while (std::ranges::any_of(kLists, [&](auto list) { return drop_forms_by(list(least_.program)); })) {
    }
    for (const std::string& form : Forms(needs_)) {
      if (const std::optional<BinaryOp> op = binary_op_named(form)) try_substitutes(*op);
    }
    return without_chance_updates(needs_);
  }

 private:
  static constexpr Edits (*kLists[])(const Program&) = {isolations,      stores_of_parts, liftings,   unwrappings,
                                                        expression_cuts, block_edits,     field_edits};

  bool fails(const Specimen& variant) {
    if (std::ssize(tried_) >= kMostVariants || !tried_.insert(variant.source).second) return false;
    if (fails_(variant)) return true;
    const Specimen varied = with_varied_inputs(variant);
    return has_meaning(varied) && fails_(varied);
  }

  void keep_only(const Forms& forms) {
    std::erase_if(needs_, [&](const std::string& form) { return !forms.contains(form); });
  }

  /// Goes on from the first variant that lacks a need and fails.
  bool drop_forms_by(const Edits& edits) {
    for (const Edit& edit : edits) {
      std::optional<Specimen> variant = settled(least_, drafted(least_, edit));
      if (!variant) continue;
      const Forms forms = forms_of(variant->program);
      if (std::ranges::includes(forms, needs_) || !fails(*variant)) continue;
      keep_only(forms);
      least_ = std::move(*variant);
      return true;
    }
    return false;
  }

  void try_substitutes(BinaryOp op) {
    int failed = 0;
    for (const BinaryOp substitute : substitutes_for(op)) {
      const std::optional<Specimen> variant = settled(least_, drafted(least_, swap_operator(op, substitute)));
      if (!variant || !fails(*variant) || ++failed < kSubstitutesThatMustFail) continue;
      return keep_only(forms_of(variant->program));
    }
  }

  Specimen least_;
  const Fails& fails_;
  Forms needs_;
  std::set<std::string> tried_;
};

Edits renaming(const Program& program) { return {plain_names(program)}; }

Edits removals(const Program& program) {
  Edits edits;
  for (const bool nested : {false, true}) {
    for (const Stmt* stmt : statements_of(program, nested)) edits.push_back(remove_statements({stmt}));
  }
  return edits;
}

class Rewriter {
 public:
  Rewriter(Specimen specimen, const std::string& form)
      : specimen_(std::move(specimen)), form_(form), left_(count_in(specimen_.program)) {}

  std::optional<Specimen> run() {
    if (const std::optional<BinaryOp> op = binary_op_named(form_)) attempt(swap_operator(*op, substitutes_for(*op)[0]));
    for (std::size_t before = left_ + 1; left_ > 0 && left_ < before;) {
      before = left_;
      // The gentlest first.
      for (const auto list : {renaming, unwrappings, block_edits, detail_edits, expression_cuts, field_edits})
        sweep(list);
      if (left_ == before) sweep(removals);
    }
    return left_ == 0 ? std::optional(specimen_) : std::nullopt;
  }

 private:
  std::size_t count_in(const Program& program) const { return count_forms(program).count(form_); }

  bool attempt(const Edit& edit) {
    const std::optional<Draft> draft = drafted(specimen_, edit);
    if (!draft || count_in(draft->program) >= left_) return false;
    std::optional<Specimen> variant = settled(specimen_, draft);
    if (!variant || count_in(variant->program) >= left_) return false;
    specimen_ = std::move(*variant);
    left_ = count_in(specimen_.program);
    return true;
  }

  /// From the end of the list, where the edits of the innermost parts are.
  void sweep(Edits (*list)(const Program&)) {
    if (left_ == 0) return;
    Edits edits = list(specimen_.program);
    for (std::size_t n = edits.size(); n > 0 && left_ > 0; n = std::min(n - 1, edits.size())) {
      if (attempt(edits[n - 1])) edits = list(specimen_.program);
    }
  }

  Specimen specimen_;
  const std::string& form_;
  std::size_t left_;
};

}  // namespace

Forms measure_needs(const Specimen& shrunk, const Fails& fails) {
  return shrunk.program.script ? next::measure_needs(shrunk, fails) : Experiment(shrunk, fails).run();
}

std::optional<Specimen> rewrite_away(Specimen specimen, const std::string& form) {
  if (specimen.program.script) return next::rewrite_away(specimen, form);
  if (fortran::is_fortran(specimen.program)) return fortran::rewrite_away(specimen, form);
  return Rewriter(std::move(specimen), form).run();
}

}  // namespace plumbline::fuzz
