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
/// Where there is a choice, the oracle tries each in turn; if none has a meaning, the first is returned.
[[nodiscard]] ir::Call default_call(const ir::Program& program, const CallRequest& request = {});

/// The call on `inputs`, with GT4Py's defaults: an origin of zeros, and the largest domain that fits. An origin is
/// never guessed from the halo, since a wrong guess would be a wrong verdict. Throws `ir::InputError`.
[[nodiscard]] ir::Call infer_call(const ir::Program& program, ir::Npz inputs, const CallRequest& request);

}  // namespace plumbline::verify
