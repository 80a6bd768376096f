#include "fuzz/generator/choices.h"

#include <fmt/format.h>

#include "front/parse.h"
#include "fuzz/generator/calls.h"
#include "fuzz/generator/shapes.h"

namespace plumbline::fuzz::generator {
namespace {

using enum Feature;

/// What `features_of` cannot see.
constexpr FeatureSet kOutsideIr =
    kPhysics | FeatureSet{Function, External, Vector, Fold, CollidingNames, SignedModulo, SpecialValues};

/// No swarm leaves these out.
constexpr FeatureSet kEverywhere{HorizontalReduction, PartialReduction, RuntimeBound, Integer, MinMax};

/// These serve one kind of backend, so they come only on request.
constexpr FeatureSet kOnRequest{Fold};

/// Drafts for one program. More than one is needed only to satisfy a filter.
constexpr int kMaxDrafts = 400;
constexpr int kMaxShunned = 100;

/// How many programs in a hundred may use it, given what it needs.
int share_of(Feature feature, bool physical) {
  if (kPhysics.has(feature)) return feature == LongRecurrence ? 38 : 33;
  if (physical && FeatureSet{If, Select, Divide, Library}.has(feature)) return feature == Library ? 45 : 70;
  if (FeatureSet{Intervals, IjOffset, Extended, KOffset, RuntimeIndex, RuntimeIndexWrite, FlatWrite, FlatTemporary}.has(
          feature))
    return 80;
  if (FeatureSet{Forward, Backward, InPlace, If, NestedLoop, MaskedLoop, ScanLoop, TupleCarry, SignedModulo, Vector,
                 Fold}
          .has(feature)) {
    return 60;
  }
  if (FeatureSet{While, For, Scan, DataDims, FlatField, Select, KWrite}.has(feature)) return 40;
  return FeatureSet{Literal32, CollidingNames, External, Power, Rounding}.has(feature) ? 20 : 30;
}

/// Swarm testing: a program draws on a random part of the language, so that each part gets programs full of it.
FeatureSet any_swarm(FeatureSet& included, FeatureSet excluded) {
  for (FeatureSet before; before != included;) {
    before = included;
    for (const Feature feature : before.list()) {
      for (const FeatureSet any : prerequisites_of(feature)) {
        if ((any & included).empty()) included.add(one_of((any - excluded).list()));
      }
    }
  }
  // Half the programs stay well conditioned throughout, since their narrow bounds show the smallest faults.
  const bool physical = !(included & kPhysics).empty() || (!(kPhysics - excluded).empty() && chance(50));
  if (!physical) excluded = excluded | kPhysics;
  for (const Feature feature : (FeatureSet::all() - kEverywhere - included - excluded).list()) {
    if (!chance(share_of(feature, physical))) excluded.add(feature);
  }
  return FeatureSet::all() - with_dependants(excluded);
}

bool shares_tall_call(const GeneratorSettings& settings) {
  return std::ranges::any_of(settings.shared, [](const SharedCall& call) { return call.domain.k >= kLeastTallLevels; });
}

FeatureSet ruled_out_by(const GeneratorSettings& settings) {
  FeatureSet excluded = settings.features.excluded | (kOnRequest - settings.features.included - settings.favoured);
  // Loose bounds would hide a rounding too many or too few.
  if (settings.mixed && (settings.features.included & kPhysics).empty()) excluded = excluded | kPhysics;
  if (!settings.shared.empty() && !shares_tall_call(settings)) excluded.add(LongRecurrence);
  return with_dependants(excluded);
}

void check(const GeneratorSettings& settings) {
  if (settings.statements < 1 || settings.statements > kMaxStatements || settings.calls < 1) {
    throw InputError({{},
                      fmt::format("cannot generate {} statements and {} calls", settings.statements, settings.calls),
                      fmt::format("ask for 1 to {} statements and at least one call", kMaxStatements),
                      "limit"});
  }
  if (!(settings.features.included & with_dependants(settings.features.excluded)).empty()) {
    throw InputError(
        {{}, "a feature is asked for that the excluded ones rule out", "drop one of the two", "bad-features"});
  }
}

/// The draft as a program with calls, if it passes the filter. It is passed over for being shunned only while there is
/// `patience` left, since all that has the features asked for may be.
std::optional<Generated> finish(Draft& draft, const GeneratorSettings& settings, int& patience) {
  Generated generated{draft.source()};
  try {
    generated.program = front::parse_text(generated.source).program;
    generated.features = features_of(generated.program) | (draft.used() & kOutsideIr);
    const FeatureFilter& filter = settings.features;
    if (!(filter.included - generated.features).empty() || !(filter.excluded & generated.features).empty()) return {};
    if (patience > 0 && settings.shunned && settings.shunned(generated.program)) {
      --patience;
      return {};
    }
    if (settings.lowered && !(generated.features & FeatureSet{Scan, Reduction}).empty()) {
      draft.least_levels = std::max(draft.least_levels, static_cast<int>(ir::least_levels(generated.program))) + 2;
    }
    for (int number = 0; number < settings.calls; ++number) {
      generated.calls.push_back(settings.shared.empty()
                                    ? any_call(draft, generated.program, number, settings.calls)
                                    : any_call(draft, generated.program, number, settings.shared.at(number)));
      ir::check_call(generated.program, generated.calls.back());
    }
    // Sums over I or J are sized for small domains, and cannot be judged on a sample.
    generated.has_large_call = settings.large && !generated.features.has(HorizontalReduction);
    if (generated.has_large_call)
      ir::check_call(generated.program, generated.calls.emplace_back(any_large_call(draft, generated.program)));
  } catch (const InputError& error) {
    throw std::logic_error(fmt::format("a generated program was refused:\n{}\n{}", error.what(), generated.source));
  }
  return generated;
}

}  // namespace

Generated any_program(const GeneratorSettings& settings) {
  check(settings);
  // Nearly always the full size, but RapidCheck can shrink it step by step.
  const int size = std::min(between(1, 50 * settings.statements), settings.statements);
  const FeatureSet excluded = ruled_out_by(settings);
  for (int drafts = 0, patience = kMaxShunned; drafts < kMaxDrafts + kMaxShunned - patience; ++drafts) {
    const int attempt = drafts - (kMaxShunned - patience);
    FeatureSet included = settings.features.included;
    if (settings.mixed && !excluded.has(Float32)) included.add(Float32);
    const FeatureSet enabled = any_swarm(included, excluded);
    // Many features need more room than was asked for.
    Draft draft(enabled, included, size + (included.empty() ? 0 : std::max(0, attempt - 10) / 2));
    if (settings.mixed) draft.mix_precisions();
    if (enabled.has(LongRecurrence) || shares_tall_call(settings)) draft.most_levels = kMaxTallLevels;
    settings.one_block ? write_one_block(draft) : write_program(draft);
    if (std::optional<Generated> generated = finish(draft, settings, patience)) return std::move(*generated);
  }
  throw InputError({{},
                    fmt::format("found no program with these features in {} tries", kMaxDrafts),
                    "ask for fewer features at once, or exclude fewer",
                    "bad-features"});
}

backend::Settings any_options(const std::vector<backend::Switch>& switches, backend::Settings given) {
  // A pass that is off hides its faults, so most stay on. Switches with other values choose between equals.
  const int percent_off = one_of({0, 10, 10, 35});
  for (const backend::Switch& option : switches) {
    // It would hold the backend to the fast policy, under which few results can be judged.
    if (option.name == "fast-math" || option.values.size() < 2) continue;
    const int others = static_cast<int>(option.values.size()) - 1;
    const bool turns_off = others == 1 && option.values[1] == "off";
    const int percent = option.name == "layout" ? 40 : turns_off ? percent_off : 100 * others / (others + 1);
    const std::string& value = option.values[chance(percent) ? between(1, others) : 0];
    if (value != option.values.front()) given.try_emplace(option.name, value);
  }
  return given;
}

}  // namespace plumbline::fuzz::generator
