#include "fuzz/fortran/choices.h"

#include <fmt/format.h>

#include <algorithm>

#include "fuzz/fortran/forms.h"
#include "fuzz/fortran/generator/sample.h"
#include "fuzz/fortran/specimen.h"
#include "verify/judge/judge.h"

namespace plumbline::fuzz::fortran {
namespace {

/// More than one is needed only to satisfy a filter, or to steer.
constexpr int kMostSamples = 2000, kMostShunned = 100;

Generated read_sample(const Sample& sample) try {
  Specimen specimen = read_specimen(sample.text, {.stencil = kKernelName}, sample.inputs);
  return {.source = sample.text,
          .program = std::move(specimen.program),
          .calls = {std::move(specimen.call)},
          .hazards = sample.hazards};
} catch (const InputError& error) {
  throw std::logic_error(fmt::format("a generated routine was refused:\n{}\n{}", error.what(), sample.text));
}

bool is_shunned(const Sample& sample, const GeneratorSettings& settings) {
  const std::multiset<std::string> forms = count_forms(Outline(sample.text));
  return settings.shunned_forms && settings.shunned_forms({forms.begin(), forms.end()});
}

}  // namespace

Generated any_routine(const GeneratorSettings& settings) {
  HazardFilter hazards = settings.hazards;
  if (settings.mixed && !hazards.excluded.contains(Hazard::MixedKinds)) hazards.included.insert(Hazard::MixedKinds);
  for (int samples = 0, patience = kMostShunned; samples < kMostSamples; ++samples) {
    // Many features need more room than was asked for.
    const int statements = std::min(settings.statements + samples / 100, kMaxStatements);
    const Sample sample = any_sample(hazards, statements);
    if (!std::ranges::includes(sample.hazards, settings.hazards.included)) continue;
    if (patience > 0 && is_shunned(sample, settings)) {
      --patience;
    } else if (Generated generated = read_sample(sample); verify::has_output(generated.program)) {
      return generated;
    }
  }
  throw InputError({{},
                    fmt::format("found no routine with these features in {} tries", kMostSamples),
                    "ask for fewer features at once, or exclude fewer",
                    "bad-features"});
}

}  // namespace plumbline::fuzz::fortran
