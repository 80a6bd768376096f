// From a program on which a backend fails to a short bug report.
#pragma once

#include "fuzz/forms.h"
#include "fuzz/picture.h"
#include "fuzz/shrink.h"
#include "fuzz/signature.h"

namespace plumbline::fuzz {

/// A backend, its options, and how it is judged.
struct Setup {
  backend::BackendRef backend;
  backend::Settings options;             ///< Those that were given, `layout` among them. The rest keep their defaults.
  std::optional<interp::Policy> policy;  ///< Empty for the backend's own.
  verify::VerifyOptions verify;
  std::string stop_after;  ///< As in `backend::Target`.
  std::int64_t port_ulps = interp::kDefaultPortUlps;
  std::optional<Seconds> patience;  ///< As in `backend::Target`.

  [[nodiscard]] backend::Target target() const;
};

/// The options in `spec`, which starts with the name of `backend`.
[[nodiscard]] backend::Settings options_in(const std::string& spec, const backend::Backend& backend);

/// `specimen` as `backend` gets it: with Plumbline's additions lowered, if it asks for that and they can be.
[[nodiscard]] Specimen as_given_to(const backend::Backend& backend, Specimen specimen);

/// With the options that build packs fastest, over its own.
[[nodiscard]] Setup built_soonest(Setup setup);

/// Under the strict policy, if the backend can keep to that and the user has chosen nothing else.
[[nodiscard]] Setup strict_if_able(Setup setup);

/// From text such as `cpu,scan=outer`. Throws `InputError`.
[[nodiscard]] Setup parse_setup(const std::string& spec, std::optional<interp::Policy> policy,
                                const verify::VerifyOptions& options);

/// Throws `InputError` if it is out of range.
[[nodiscard]] std::int64_t port_ulps_from(const Stored& stored);

/// One run and its verdict.
struct Observation {
  verify::Result result;

  [[nodiscard]] bool is_fault() const { return status_of(result.verdict) == verify::Status::Fault; }
};

/// Asks whether a fault shows, so a run that checks no number may pass: a finding may have shrunk to a program that
/// only has to compile. A transformer is not wrong where `fuzz/control.h` excuses it. Throws `InputError` if the call
/// does not fit or has no meaning.
[[nodiscard]] Observation observe(const Specimen& specimen, const Setup& setup);

/// A specimen that fails.
struct Failure {
  Specimen specimen;
  Setup setup;
  Observation seen;
};

/// The passes that are on, each with the value that turns it off. One that chooses between two ways has no `off`, and
/// leaves the program as it is under its last value.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> passes_of(const Setup& setup);

/// The pass with which the failure sets in, when passes are switched on one by one in the backend's order; or
/// `kNoPass` or `kUnknownPass`. It takes two runs if that is `likely`. Throws `backend::Unavailable`.
[[nodiscard]] std::string blame(const Failure& failure, Clock::time_point deadline = Clock::time_point::max(),
                                const std::string& likely = "");

/// The forms of a shrunk program without which it no longer fails so. Nothing if the deadline comes first, or if the
/// backend builds too slowly for the dozen runs that this takes. Nothing for the other languages either, where
/// shrinking has tried to do without each.
[[nodiscard]] std::optional<Forms> needs_of(const Failure& failure,
                                            Clock::time_point deadline = Clock::time_point::max());

struct Reduction {
  Failure failure;  ///< With the same symptom, and as few options as still show it.
  std::string pass;
  std::vector<std::string> cures;  ///< Each an option, such as `fuse=off`, that alone makes the failure go away.
  int tests = 0;
  bool finished = true;  ///< False if the deadline came first.
  std::optional<Forms> needs;
};

/// Throws `backend::Unavailable` if the backend stops working, as it does when the disk is full.
[[nodiscard]] Reduction reduce(const Failure& failure, const ShrinkOptions& options = {});

}  // namespace plumbline::fuzz
