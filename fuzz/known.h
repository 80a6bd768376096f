// Decides, by running the backend, whether a failure is a fault that is already known. In doubt it is new.
#pragma once

#include "fuzz/finding.h"

namespace plumbline::fuzz {

/// A failure, held against what is known without shrinking it.
struct Recognition {
  /// The one that was given, or what is left of it if it still fails once a known form is rewritten away.
  Failure failure;
  const Finding* known = nullptr;
  std::optional<std::string> pass;  ///< What `blame` gives for it, if that has come out on the way.

  /// Otherwise shrinking has the last word.
  [[nodiscard]] bool is_settled() const { return known != nullptr && is_telling(symptom_of(failure.seen.result)); }
  [[nodiscard]] std::string key() const { return known ? key_of(*known) : ""; }
};

struct Diagnosis {
  Reduction reduction;
  const Finding* known = nullptr;
};

/// The known findings that bear on one backend: its own, and those of siblings such as `gt4py:debug` for `gt4py:numpy`.
/// Each is run on that backend when it is first needed. No command that a finding holds is ever started.
class KnownFaults {
 public:
  KnownFaults() = default;
  KnownFaults(const std::vector<Finding>& findings, Setup setup);

  /// For running them side by side: another process tries one out, and this one adopts what that returns.
  [[nodiscard]] std::int64_t size() const { return std::ssize(entries_); }
  [[nodiscard]] Json try_out(std::int64_t number);
  void adopt(std::int64_t number, const Stored& tried);

  /// Its own that pass several times over. They explain nothing, or they would hide their own return.
  [[nodiscard]] std::vector<const Finding*> fixed();

  /// All that fail on this backend, and those of its own that cannot be run.
  [[nodiscard]] std::vector<const Finding*> failing();

  /// Costs no run unless a known finding has the symptom. Throws `backend::Unavailable`.
  [[nodiscard]] Recognition recognise(Failure failure);

  /// Shrinks a failure that has been through `recognise`, which put it down to the finding of `key` or to none.
  /// Throws `backend::Unavailable`.
  [[nodiscard]] Diagnosis diagnose(Failure failure, std::string key, const ShrinkOptions& options);

 private:
  enum class State : std::uint8_t { Untried, Passes, FailsOtherwise, Stands };
  struct Entry {
    Finding finding;
    bool is_own = false;
    State state = State::Untried;
  };

  State state_of(Entry& entry);
  State try_out(Finding& finding, bool is_own) const;
  /// Those that need most come first.
  std::vector<const Finding*> standing_with(const std::string& symptom);
  Recognition recognise(Failure given, int rewrites);

  Setup setup_;
  std::vector<Entry> entries_;
};

}  // namespace plumbline::fuzz
