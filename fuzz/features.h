// Which parts of the language generated programs have.
#pragma once

#include "fuzz/fortran/hazards.h"
#include "fuzz/next/parts.h"
#include "ir/features.h"
#include "ir/spelling.h"

namespace plumbline::fuzz {

using ir::Feature;
using ir::feature_named;
using ir::features_of;
using ir::FeatureSet;
using ir::kFeatureCount;
using ir::name_of;
using ir::prerequisites_of;
using ir::summary_of;
using ir::with_dependants;

/// The features that are ill-conditioned on purpose.
inline constexpr FeatureSet kPhysics{Feature::Limiter,    Feature::Clipping,    Feature::Cancellation,
                                     Feature::FillValues, Feature::MixedScales, Feature::LongRecurrence,
                                     Feature::Sorting};

/// What a user asks of generated programs. Features in neither set come and go at random.
struct FeatureFilter {
  FeatureSet included;  ///< Every program has all of these.
  FeatureSet excluded;  ///< No program has any of these.
};

/// What `--features` also takes, in any language: see `campaign/kinds.h`.
enum class Kind : std::uint8_t { Edges, Spellings, Widths, Large };

struct KindFilter {
  std::set<Kind> included, excluded;
};

/// Those in a list of features. The functions below pass them over. Throws `InputError` if no program can satisfy it.
[[nodiscard]] KindFilter parse_kinds(std::string_view list, ir::Language language);

/// Reads a list such as `scan,while,-region`, where `-` (or `no-`) excludes. The empty list asks for nothing.
/// The name `physics` stands for all of `kPhysics`.
/// Throws `InputError` for an unknown name, and for a list that no program can satisfy.
[[nodiscard]] FeatureFilter parse_features(std::string_view list);
/// The same for Fortran.
[[nodiscard]] fortran::HazardFilter parse_hazards(std::string_view list);
/// And for gt4py.next.
[[nodiscard]] next::PartFilter parse_parts(std::string_view list);

/// Those that a campaign in `language` counts.
[[nodiscard]] std::vector<std::string> feature_names(ir::Language language);

}  // namespace plumbline::fuzz
