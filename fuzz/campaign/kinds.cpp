#include "fuzz/campaign/kinds.h"

#include <algorithm>

#include "fuzz/sweep/operations.h"
#include "fuzz/sweep/spellings.h"
#include "fuzz/sweep/write.h"

namespace plumbline::fuzz {
namespace {

/// One program in so many. The first two are odd, so that all shards of a campaign share the work.
constexpr std::int64_t kSweepPeriod = 3, kWidthsPeriod = 7, kLargePeriod = 61;
/// No language has so many parts, and a later program need not list them.
constexpr std::int64_t kMostParts = 64;

/// The probes lack most features, and only GTScript's are known by theirs.
bool leaves_room_for_sweep(const GeneratorSettings& settings) {
  return settings.features.included.empty() && settings.hazards.included.empty() && settings.parts.included.empty() &&
         settings.hazards.excluded.empty() && settings.parts.excluded.empty();
}

std::vector<sweep::Part> parts_of(const GeneratorSettings& settings, const std::set<Kind>& kinds) {
  std::vector<sweep::Part> parts;
  if (kinds.contains(Kind::Edges))
    parts = sweep::operations_of(settings.language, !settings.features.excluded.has(Feature::SignedModulo));
  if (kinds.contains(Kind::Spellings) && settings.language == ir::Language::GTScript)
    std::ranges::move(sweep::spellings(), std::back_inserter(parts));
  return parts;
}

FeatureSet features_of(const sweep::Probe& probe) {
  const Specimen alone = sweep::write(ir::Language::GTScript, {probe}).specimen;
  FeatureSet features = ir::features_of(alone.program);
  for (const auto& [word, feature] : {std::pair{"@gtscript.function", Feature::Function},
                                      {"__externals__", Feature::External},
                                      {"__INLINED", Feature::External}}) {
    if (alone.source.find(word) != std::string::npos) features.add(feature);
  }
  const bool has_float_edges = std::ranges::any_of(probe.operands, is_float, &sweep::Column::type);
  if (has_float_edges || probe.family.starts_with("special_")) features.add(Feature::SpecialValues);
  if (probe.body.back().starts_with("$v")) features.add(Feature::Vector);
  return features;
}

bool is_turn_of(Kind kind, std::int64_t index, std::int64_t period, const KindFilter& filter) {
  return filter.included.contains(kind) || (!filter.excluded.contains(kind) && index % period == period - 1);
}

}  // namespace

sweep::Part sweep_part_at(std::int64_t index, const GeneratorSettings& settings) {
  const KindFilter& filter = settings.kinds;
  std::set<Kind> kinds{Kind::Edges, Kind::Spellings};
  const bool is_asked_for = filter.included.contains(Kind::Edges) || filter.included.contains(Kind::Spellings);
  std::erase_if(kinds, [&](Kind kind) {
    return is_asked_for ? !filter.included.contains(kind) : filter.excluded.contains(kind);
  });
  if (!is_asked_for && (!filter.included.empty() || !leaves_room_for_sweep(settings) ||
                        index % kSweepPeriod != kSweepPeriod - 1 || index / kSweepPeriod >= kMostParts))
    return {};
  std::vector<sweep::Part> parts = parts_of(settings, kinds);
  const std::int64_t number = is_asked_for && !parts.empty() ? index % std::ssize(parts) : index / kSweepPeriod;
  if (number >= std::ssize(parts)) return {};
  sweep::Part part = std::move(parts[number]);
  if (const FeatureSet excluded = with_dependants(settings.features.excluded);
      !excluded.empty() && settings.language == ir::Language::GTScript)
    std::erase_if(part, [&](const sweep::Probe& probe) { return !(features_of(probe) & excluded).empty(); });
  return part;
}

bool tests_widths(std::int64_t index, const GeneratorSettings& settings) {
  return is_turn_of(Kind::Widths, index, kWidthsPeriod, settings.kinds);
}

bool tests_size(std::int64_t index, const GeneratorSettings& settings, bool leads_pack) {
  return settings.language == ir::Language::GTScript &&
         is_turn_of(Kind::Large, index, leads_pack && index > 0 ? 1 : kLargePeriod, settings.kinds);
}

}  // namespace plumbline::fuzz
