// Some of a campaign's programs are of a special kind, by their number.
#pragma once

#include "fuzz/generate.h"
#include "fuzz/sweep/probe.h"

namespace plumbline::fuzz {

/// The probes that program `index` stands for, if it is a part of the sweep and the settings leave any of them.
[[nodiscard]] sweep::Part sweep_part_at(std::int64_t index, const GeneratorSettings& settings);

/// Whether it mixes precisions on full mantissas, and is held to the strict policy.
[[nodiscard]] bool tests_widths(std::int64_t index, const GeneratorSettings& settings);

/// Whether it has a large call. So has any that leads a pack but the first, since few programs there run alone.
[[nodiscard]] bool tests_size(std::int64_t index, const GeneratorSettings& settings, bool leads_pack);

}  // namespace plumbline::fuzz
