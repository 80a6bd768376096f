// Calls for a program whose user gave no data, or no domain.
#pragma once

#include "ir/make_call.h"

namespace plumbline::verify {

inline constexpr ir::Index3 kDefaultDomain{17, 13, 80};

/// Where the random values of one parameter lie, ends included.
struct ValueRange {
  enum class Kind : std::uint8_t {
    Uniform,
    Rising,   ///< From `lo` on the array's first level to `hi` on its last, in every column.
    Falling,  ///< The reverse.
    Whole,    ///< Whole numbers, even in a float.
  };
  double lo = 0, hi = 0;
  Kind kind = Kind::Uniform;
  bool operator==(const ValueRange&) const = default;
};
using ValueRanges = std::map<std::string, ValueRange>;  ///< By parameter.

/// That of a float or a bool for which none was given or chosen.
[[nodiscard]] ValueRange usual_range(const ir::Field& field);

[[nodiscard]] ValueRange usual_range_in_routine(const ir::Field& field);

/// `30`, `0:1` or `100:1e5:rising`.
[[nodiscard]] std::string spell(const ValueRange& range);
/// Nothing if it is malformed, or runs backwards.
[[nodiscard]] std::optional<ValueRange> parse_range(std::string_view text);

/// What the user said about a call. The rest is worked out.
struct CallRequest {
  std::optional<ir::Index3> domain;
  std::optional<ir::Origins> origins;
  std::uint64_t seed = 0;
  ValueRanges ranges;
  bool seeks_tight_bounds = true;  ///< Such values spare a stencil the loss of accuracy that it may have on others.
};

struct RandomCall {
  ir::Call call;
  ValueRanges ranges;                ///< Those that were given or chosen. All other parameters have the usual values.
  std::vector<Diagnostic> warnings;  ///< If the search met inputs on which a temporary is read before it is written.
};

/// Seeded inputs: usually float fields uniform in 0.5 to 1.5, float scalars 0.25, and integers that keep indices in
/// range. Where the stencil needs others to have a meaning, finite results, tight bounds and its branches taken, a
/// search of bounded length looks for them. It does not steer round a read of an unwritten temporary on the usual
/// values. Outputs are filled too, so that a missed write shows. All fields share one origin and one shape, which hold
/// the widest halo. Throws `InputError` on an absurd domain.
[[nodiscard]] RandomCall random_call(const ir::Program& program, const CallRequest& request = {});

[[nodiscard]] inline ir::Call default_call(const ir::Program& program, const CallRequest& request = {}) {
  return random_call(program, request).call;
}

/// The call on `inputs`, with GT4Py's defaults: an origin of zeros, and the largest domain that fits. An origin is
/// never guessed from the halo, since a wrong guess would be a wrong verdict. Throws `InputError`.
[[nodiscard]] ir::Call infer_call(const ir::Program& program, data::Npz inputs, const CallRequest& request);

/// The call of a Fortran routine on `inputs`, whose parameters in `program` then have their arrays' bounds. A module
/// variable with an initial value may be left out, and so may an argument with `INTENT(OUT)` that declares its shape.
/// Throws `InputError`.
/// A scalar in `fills` stands for all of an array that declares its shape.
[[nodiscard]] ir::Call bind_routine(ir::Program& program, data::Npz inputs, const Arrays& fills = {});

/// The same on seeded inputs. A search of bounded length looks for sizes, switches and ranges on which the routine has
/// a meaning and finite results, and does the most.
[[nodiscard]] RandomCall random_routine_call(ir::Program& program, const CallRequest& request = {});

/// The same for gt4py.next, on a small mesh whose tables skip slots where the program allows that. The first horizontal
/// dimension by name has the I points of the domain, the second has J, and any other I + J. A search of bounded length
/// looks for bounds and halos on which the program has a meaning.
[[nodiscard]] RandomCall random_script_call(const ir::Program& program, const CallRequest& request = {});

/// The parameters whose values reach what stands at `pos`, nearest first.
[[nodiscard]] std::vector<std::string> parameters_behind(const ir::Program& program, const SourcePos& pos);

}  // namespace plumbline::verify
