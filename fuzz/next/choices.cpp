#include "fuzz/next/choices.h"

#include <fmt/format.h>

#include <algorithm>

#include "fuzz/forms.h"
#include "fuzz/generator/draw.h"
#include "fuzz/next/generator/author.h"
#include "fuzz/next/shrink/edits.h"
#include "fuzz/next/specimen.h"

namespace plumbline::fuzz::next {
namespace {

/// More than one is needed only to satisfy a filter, or to steer.
constexpr int kMostDrafts = 2000, kMostShunnedDrafts = 100;

/// Each program may use only some of the parts, so that those it has come together often.
std::set<std::string> any_swarm(const GeneratorSettings& settings) {
  std::set<std::string> parts = with_needs(settings.parts.included);
  for (const char* part : {"float32", "cast"}) {
    if (settings.mixed && !settings.parts.excluded.contains(part)) parts.insert(part);
  }
  const bool is_packed = !settings.shared.empty();
  for (const Part& part : all_parts()) {
    const std::string name(part.name);
    const bool is_drawn =
        is_packed && name == "mesh" ? settings.shared.front().seed % 2 == 0 : generator::chance(part.percent);
    const bool may_come =
        (part.needs.empty() || parts.contains(std::string(part.needs))) && !settings.parts.excluded.contains(name);
    if (is_drawn && may_come && !(is_packed && name == "direct")) parts.insert(name);
  }
  return parts;
}

Generated read_draft(const Sample& sample) try {
  Specimen specimen =
      read_specimen(tidied(Manuscript(sample.text, sample.entry)).text(), sample.entry, sample.inputs, sample.origins);
  return {.source = specimen.source,
          .program = std::move(specimen.program),
          .calls = {std::move(specimen.call)},
          .parts = sample.parts};
} catch (const InputError& error) {
  throw std::logic_error(fmt::format("a generated program was refused:\n{}\n{}", error.what(), sample.text));
}

}  // namespace

Generated any_program(const GeneratorSettings& settings) {
  const Grid grid(settings.shared.empty() ? generator::any_bits() : settings.shared.front().seed);
  for (int drafts = 0, patience = kMostShunnedDrafts; drafts < kMostDrafts; ++drafts) {
    // Many features need more room than was asked for.
    const Sample sample =
        Author(any_swarm(settings), grid, std::min(settings.statements + drafts / 100, kMaxStatements)).run();
    if (!std::ranges::includes(sample.parts, settings.parts.included)) continue;
    Generated generated = read_draft(sample);
    if (patience-- <= 0 || !settings.shunned_forms || !settings.shunned_forms(forms_of(generated.program)))
      return generated;
  }
  throw InputError({{},
                    fmt::format("found no program with these features in {} tries", kMostDrafts),
                    "ask for fewer features at once, or exclude fewer",
                    "bad-features"});
}

}  // namespace plumbline::fuzz::next
