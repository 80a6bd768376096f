// A case is a folder that holds a program, its inputs and perhaps its outputs. Examples and findings are cases.
#pragma once

#include "data/npz.h"
#include "front/parse.h"
#include "ir/make_call.h"
#include "support/json.h"

namespace plumbline::front {

/// The newest `format` of `case.json` that this release reads. It writes 1 for GTScript, and else that.
inline constexpr std::int64_t kCaseFormat = 2;

/// How a finding came about.
struct Found {
  std::string backend;  ///< With its options, as `--backend` takes it.
  std::string version;  ///< The backend's.
  std::string policy;
  std::string layout;
  std::optional<std::uint64_t> seed;
  std::string verdict;
  Json more = Json::object();  ///< Any further keys, kept as they are.
};

struct Case {
  std::shared_ptr<const Source> source;  ///< `stencil.py` or `kernel.f90`
  ParseOptions parse_options;            ///< `stencil` and `externals`, or `routine` and `default_real`
  ir::Index3 domain;
  bool is_next = false;  ///< `language` is `next`. It then has no domain.
  ir::Origins origins;
  data::Npz inputs;
  std::optional<data::Npz> expected;  ///< Each written parameter, whole.
  bool rejected = false;              ///< `expect`: the program must be refused as illegal or without meaning.
  std::string why;
  std::optional<Found> found;
  std::vector<Diagnostic> warnings;  ///< From loading: keys that mean nothing, and may be misspelt.
};

/// The file in which a case has its program.
[[nodiscard]] std::filesystem::path source_of_case(const std::filesystem::path& folder);

/// Whether `folder` holds a `case.json`.
[[nodiscard]] bool is_case(const std::filesystem::path& folder);

/// Throws `InputError`. It does not parse the program. A rejected case needs no `inputs.npz`.
[[nodiscard]] Case load_case(const std::filesystem::path& folder);

/// Makes `folder`, and its parents, so that it appears whole or not at all. Throws `InputError` if it cannot, or if
/// `folder` exists and is not empty.
void save_case(const std::filesystem::path& folder, const Case& saved);

/// The case whose call is `call`. `source` is the text of `program`, as from `print`, or its `Routine::text`
/// or `Script::text`.
[[nodiscard]] Case make_case(std::string source, const ir::Program& program, const ir::Call& call);

}  // namespace plumbline::front
