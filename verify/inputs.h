// Calls for a program whose user gave no data, or no domain.
#pragma once

#include "ir/case.h"

namespace plumbline::verify {

inline constexpr ir::Index3 kDefaultDomain{17, 13, 80};

/// What the user said about a call. The rest is worked out.
struct CallRequest {
  std::optional<ir::Index3> domain;
  std::optional<ir::Origins> origins;
  std::uint64_t seed = 0;
};

/// Seeded inputs, the same on every platform: float fields uniform in 0.5 to 1.5, float scalars 0.25, and integers
/// that keep indices in range where a simple choice does. Outputs are filled too, so that a missed write shows.
/// All fields share one origin and one shape, which hold the widest halo. Throws `ir::InputError` on an absurd domain.
[[nodiscard]] ir::Call default_call(const ir::Program& program, const CallRequest& request = {});

/// The call on `inputs`. Without an origin, it is the least that leaves every field its halo; without a domain, the
/// largest that fits. A missing array of a parameter that is only written is filled in. Throws `ir::InputError`.
[[nodiscard]] ir::Call infer_call(const ir::Program& program, ir::Npz inputs, const CallRequest& request);

}  // namespace plumbline::verify
