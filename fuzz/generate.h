// Random programs that are legal, have a meaning and terminate, with calls to run them on.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "backend/options.h"
#include "fuzz/features.h"
#include "fuzz/fortran/hazards.h"
#include "ir/call.h"

namespace plumbline::fuzz {

/// What the programs of one pack have in common in one of their calls.
struct SharedCall {
  ir::Index3 domain;
  bool realistic = false;  ///< Else the inputs are dyadic.
  std::uint64_t seed = 0;
};

struct GeneratorSettings {
  FeatureFilter features;  ///< Add what a backend declares that it lacks to `excluded`.
  int statements = 12;     ///< About how many statements a program has, from 1 to `kMaxStatements`.
  int calls = 3;           ///< How many calls come with it. At least 1.
  FeatureSet favoured;     ///< Features that only a backend's wish, or `features.included`, brings about.
  bool lowered = false;    ///< Whether calls leave the levels that a scan or a reduction needs as plain GTScript.
  bool one_block = false;  ///< Whether the program is one computation on one interval.
  /// If given, one for each call: programs then have the same domains, and inputs of one kind have the same values.
  std::vector<SharedCall> shared;
  /// Programs for which this is true are passed over, unless no other turns up.
  std::function<bool(const ir::Program&)> shunned;

  bool mixed = false;  ///< Whether it mixes float32 with float64, in GTScript on full mantissas.
  bool large = false;  ///< Whether it has one more call, which is large, if no reduction forbids that.
  KindFilter kinds;    ///< For a campaign, which sets those two by it.

  /// A Fortran routine comes with one call. Of the members above only `statements` and `mixed` bear on it, and these do
  /// instead.
  ir::Language language = ir::Language::GTScript;
  fortran::HazardFilter hazards;
  std::function<bool(const std::set<std::string>&)> shunned_forms;
  /// So does a program of gt4py.next, which heeds `shared` too, and this in place of `hazards`.
  next::PartFilter parts;
};
inline constexpr int kMaxStatements = 200;
/// A Fortran routine is short by default, so that one fault does not hide the others.
inline constexpr int kFortranStatements = 5, kNextStatements = 5;

struct Generated {
  std::string source;           ///< A Python or Fortran file, with sugar that the IR no longer shows.
  ir::Program program;          ///< What `source` parses to.
  std::vector<ir::Call> calls;  ///< Each has passed `check_call`. They differ in domain, origins and inputs.
  FeatureSet features;          ///< `features_of(program)`, and those of the text and the inputs.
  fortran::Hazards hazards;     ///< In their place, for Fortran.
  std::set<std::string> parts;  ///< And for gt4py.next.
  bool has_large_call = false;  ///< It is the last.
};

/// Program number `index` of the campaign `seed`. It depends on the arguments alone, and does not run the oracle.
/// Throws `InputError` if the settings cannot be met, and `std::logic_error`, with the source, if the parser or
/// `check_call` refuses what was generated.
[[nodiscard]] Generated generate(std::uint64_t seed, std::uint64_t index, const GeneratorSettings& settings = {});

/// The calls of the pack that starts at program `index`. Of `features`, only `long-recurrence` has a say in them.
[[nodiscard]] std::vector<SharedCall> share_calls(std::uint64_t seed, std::uint64_t index, int calls,
                                                  const FeatureFilter& features = {});

/// Options for running that program: `given`, and other values than the default for some more of `switches`.
/// Pass the backend's switches, which may hold `layout` too, and hand the result to `backend::make_target`.
[[nodiscard]] backend::Settings choose_options(std::uint64_t seed, std::uint64_t index,
                                               const std::vector<backend::Switch>& switches,
                                               const backend::Settings& given = {});

}  // namespace plumbline::fuzz
