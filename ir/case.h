// A case is a folder that holds a program, its inputs and perhaps its outputs. Examples and findings are cases.
#pragma once

#include "ir/call.h"
#include "ir/json.h"
#include "ir/npz.h"
#include "ir/parse.h"

namespace plumbline::ir {

/// The newest `format` of `case.json` that this release reads, and the one that it writes.
inline constexpr std::int64_t kCaseFormat = 1;

/// Where point (0, 0, 0) lies in each array. A field takes its own entry, else `all`, else zeros.
struct Origins {
  std::optional<Index3> all;
  std::map<std::string, std::vector<std::int64_t>> by_field;  ///< Three entries, or one for each axis of the field.
};

/// How a finding came about.
struct Found {
  std::string backend;  ///< With its options, as `--backend` takes it.
  std::string version;  ///< The backend's.
  std::string policy;
  std::string layout;
  std::optional<std::uint64_t> seed;
  std::string verdict;
  Json::Object more;  ///< Any further keys, kept as they are.
};

struct Case {
  std::shared_ptr<const Source> source;  ///< `stencil.py`
  ParseOptions parse_options;            ///< `stencil` and `externals`
  Index3 domain;
  Origins origins;
  Npz inputs;
  std::optional<Npz> expected;  ///< Each written parameter, whole.
  bool rejected = false;        ///< `expect`: the program must be refused as illegal or without meaning.
  std::string why;
  std::optional<Found> found;
  std::vector<Diagnostic> warnings;  ///< From loading: keys that mean nothing, and may be misspelt.
};

/// Whether `folder` holds a `case.json`.
[[nodiscard]] bool is_case(const std::filesystem::path& folder);

/// Throws `InputError`. It does not parse the program. A rejected case needs no `inputs.npz`.
[[nodiscard]] Case load_case(const std::filesystem::path& folder);

/// Makes `folder`, and its parents, so that it appears whole or not at all. Throws `InputError` if it cannot, or if
/// `folder` exists and is not empty.
void save_case(const std::filesystem::path& folder, const Case& saved);

/// The case whose call is `call`. `source` is the text of `program`, as from `print`.
[[nodiscard]] Case make_case(std::string source, const Program& program, const Call& call);

/// Gives each parameter its array and origin, and runs `check_call`. Throws `InputError`, naming the array at fault.
/// A scalar may have any type that converts exactly, since `np.savez(dt=0.25)` knows nothing of float32.
[[nodiscard]] Call make_call(const Program& program, Npz inputs, const Origins& origins, Index3 domain);

/// The lengths or positions in `of` on the axes that are present, in I, J, K order.
[[nodiscard]] std::vector<std::int64_t> on_axes(Axes axes, Index3 of);

/// The reverse, from the first entries of `values`, with zeros on missing axes.
[[nodiscard]] Index3 from_axes(Axes axes, const std::vector<std::int64_t>& values);

/// The shape of an array of `field` whose spatial axes have the lengths `size`.
[[nodiscard]] std::vector<std::int64_t> shape_of(const Field& field, Index3 size);

/// Throws `InputError` if the field's own entry has the wrong length.
[[nodiscard]] Index3 origin_of(const Field& field, const Origins& origins);

}  // namespace plumbline::ir
