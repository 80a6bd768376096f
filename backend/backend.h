// What Plumbline needs of a compiler in order to judge it.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <variant>

#include "backend/failure.h"
#include "backend/layout.h"
#include "backend/options.h"
#include "interp/policy.h"
#include "ir/features.h"
#include "support/json.h"
#include "support/time.h"

namespace plumbline::backend {

inline constexpr Seconds kDefaultTimeout{120};

/// What a backend says about the programs that it should be fuzzed with.
struct Profile {
  ir::FeatureSet lacks;                   ///< A program with one of these is `unsupported`.
  ir::FeatureSet avoids;                  ///< Generated only on request.
  ir::FeatureSet favours;                 ///< Generated, though otherwise only on request.
  bool lowered = false;                   ///< It gets Plumbline's additions as plain GTScript.
  std::int64_t pack = 1;                  ///< How many generated programs to put into one stencil.
  std::chrono::seconds build_timeout{0};  ///< What it may take to build, if that is more than the user's timeout.
  Settings pack_options;                  ///< For packs, unless the user gives others.
  bool dense_packs = false;               ///< Its builds take longer with each field, so a pack should have few.
  std::int64_t calls = 0;                 ///< If set, the most calls that a generated program should have.
  std::string script;                     ///< The name of the file that `Backend::script` writes, if it does.
  std::vector<ir::Language> languages{ir::Language::GTScript};  ///< Those that it takes, its own first.
  bool strict = false;  ///< It keeps to the strict policy when it is held to that.
  bool large = false;   ///< It runs half a million points in a moment, and perhaps in another way than few.
};

struct Availability {
  bool available = false;
  std::string detail;  ///< One line: what does the work, or why nothing can here.
};

class Backend;
using BackendRef = std::shared_ptr<const Backend>;

/// A backend with all that was chosen for it.
struct Target {
  BackendRef backend;
  std::string spec;   ///< The name and the options that were given, as in `cpu,fuse=off,scan=outer`.
  Settings settings;  ///< A value for each of the backend's switches, but for one that gives the layout.
  Layout layout = Layout::KFirst;
  interp::ErrorModel model;
  std::string stop_after;  ///< A `Failure::stage`: the backend need only say whether it refuses up to there.
  std::optional<Seconds>
      patience;  ///< What an external backend is told that a call may take, if less than the timeout.
};

/// What a backend did with one call, not yet judged.
struct Execution {
  std::optional<Failure> failure;
  Arrays arrays;                        ///< Each parameter that the program uses, inputs too. Empty after a failure.
  std::vector<std::string> trespasses;  ///< A sentence for each array that was written outside its elements.
  std::vector<std::string> unreturned_inputs;  ///< Those that the backend left out of `arrays`.
};

/// What to do with the calls after one that a backend fails on.
enum class AfterFailure : std::uint8_t { GoOn, GiveUp };

/// Some runs in a row. All but the last gave a result that was given before, or the same as the last.
struct TimedRuns {
  std::optional<Execution> execution;  ///< The last run's, unless that was given before too.
  std::vector<double> seconds, copy_seconds;
  std::optional<double> first_result_seconds;
};

/// Times up to that many runs of one call, each on fresh inputs.
using Timer = std::function<TimedRuns(std::int64_t repeats, Seconds timeout)>;

/// No member crashes or hangs with the compiler, whose work is done in other processes. `InProcessBackend` is for a
/// compiler that is linked into Plumbline, and `ExternalBackend` for a command.
class Backend {
 public:
  virtual ~Backend() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual std::string summary() const = 0;
  [[nodiscard]] virtual Availability availability() const = 0;
  [[nodiscard]] virtual Profile profile() const { return {}; }
  /// Whether it gets the program's text, so that the way in which that is written matters.
  [[nodiscard]] virtual bool reads_text() const = 0;
  /// Whether the speed of the host's memory is a measure for it.
  [[nodiscard]] virtual bool runs_on_host() const { return true; }

  /// Its options. One called `fma` is `off` under the strict policy.
  [[nodiscard]] virtual std::vector<Switch> switches() const = 0;
  /// Sets the `settings` and `layout` of `target`. Throws `InputError` for an unknown option or value.
  virtual void configure(const Settings& given, Target& target) const = 0;
  /// Its maths library, and the policy that it is held to unless the user gives one.
  [[nodiscard]] virtual interp::ErrorModel error_model(const Settings& /*settings*/) const {
    return {interp::Policy::Contract, interp::Libm::Conservative};
  }

  /// Compiles `program` once and runs it on each call, which must have passed `check_call` and have a meaning.
  /// `timeout` holds for the compilation and for each call.
  [[nodiscard]] virtual std::vector<Execution> execute(const Target& target, const ir::Program& program,
                                                       std::span<const ir::Call> calls, Seconds timeout,
                                                       AfterFailure after) const = 0;

  /// The arguments must outlive the result.
  [[nodiscard]] virtual Timer timer(const Target& target, const ir::Program& program, const ir::Call& call) const = 0;

  /// What `emit` can show, in order. The last is the generated code.
  [[nodiscard]] virtual std::vector<std::string> stages() const { return {}; }
  [[nodiscard]] virtual std::variant<std::string, Failure> emit(const Target& target, const ir::Program& program,
                                                                const std::string& stage, Seconds timeout) const = 0;

  /// A program that shows what happens on `call` with the compiler alone. `expected` is as in the protocol's `script`.
  [[nodiscard]] virtual std::optional<std::string> script(const Target& /*target*/, const ir::Program& /*program*/,
                                                          const ir::Call& /*call*/, const Json& /*expected*/) const {
    return std::nullopt;
  }

  /// The passes, by the names of their switches, that change `program`. Only for a program that it has compiled, since
  /// it may run them in this process.
  [[nodiscard]] virtual std::vector<std::string> passes_fired(const ir::Program& /*program*/,
                                                              const Settings& /*settings*/) const {
    return {};
  }

  /// Called before a process is forked to work as job number `job`. No two of one number run at once.
  virtual void prepare_job(std::int64_t /*job*/) const {}
  /// Called when that process was killed at its work.
  virtual void abandon_job(std::int64_t /*job*/) const {}
};

/// `policy` overrules the backend's own. Throws `InputError` for an unknown option or value, and for `fma=on` under the
/// strict policy.
[[nodiscard]] Target make_target(const BackendRef& backend, const Settings& given,
                                 std::optional<interp::Policy> policy = {});

/// Nothing if the backend takes programs of that language, or cannot say.
[[nodiscard]] std::optional<Failure> failure_to_take(const Backend& backend, ir::Language language);

/// Has the target's backend execute `program`.
[[nodiscard]] std::vector<Execution> execute(const Target& target, const ir::Program& program,
                                             std::span<const ir::Call> calls, Seconds timeout = kDefaultTimeout,
                                             AfterFailure after = AfterFailure::GoOn);

}  // namespace plumbline::backend
