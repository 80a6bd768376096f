// From arrays that have names to a call, whose arguments have places.
#pragma once

#include "data/data_file.h"
#include "ir/call.h"

namespace plumbline::ir {

/// Where point (0, 0, 0) lies in each array. A field takes its own entry, else `all`, else zeros.
struct Origins {
  std::optional<Index3> all;
  std::map<std::string, std::vector<std::int64_t>> by_field;  ///< Three entries, or one for each axis of the field.
};

/// Throws `InputError` if the field's own entry has the wrong length.
[[nodiscard]] Index3 origin_of(const Field& field, const Origins& origins);

/// What to look for in a data file.
[[nodiscard]] data::Parameter parameter_of(const Field& field);
[[nodiscard]] data::Parameters parameters_of(const Program& program);

/// Takes a parameter's array out of `inputs`. Throws `InputError` if it is not there.
[[nodiscard]] Array take_array(const Field& field, data::Npz& inputs);

/// Gives each parameter its array and origin, and runs `check_call`. Throws `InputError`, naming the array at fault.
/// A scalar may have any type that converts exactly, since `np.savez(dt=0.25)` knows nothing of float32.
[[nodiscard]] Call make_call(const Program& program, data::Npz inputs, const Origins& origins, Index3 domain);

}  // namespace plumbline::ir
