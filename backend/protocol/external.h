// Someone else's compiler, behind the backend protocol of docs/protocol.md.
#pragma once

#include "backend/protocol/parcel.h"
#include "backend/protocol/session.h"

namespace plumbline::backend {

/// The command is started when it is first needed, once for each job, and again whenever it has ended.
class ExternalBackend final : public Backend {
 public:
  /// `advice` says what to do if the command does not answer.
  ExternalBackend(std::string name, std::string summary, std::vector<std::string> command, std::string advice)
      : name_(std::move(name)),
        summary_(std::move(summary)),
        command_(std::move(command)),
        advice_(std::move(advice)) {}

  std::string name() const override { return name_; }
  std::string summary() const override { return summary_; }
  Availability availability() const override;
  Profile profile() const override { return hello().profile; }
  bool reads_text() const override { return true; }
  std::vector<Switch> switches() const override { return hello().switches; }
  void configure(const Settings& given, Target& target) const override;
  interp::ErrorModel error_model(const Settings& settings) const override;
  std::vector<Execution> execute(const Target& target, const ir::Program& program, std::span<const ir::Call> calls,
                                 Seconds timeout, AfterFailure after) const override;
  Timer timer(const Target& target, const ir::Program& program, const ir::Call& call) const override;
  std::vector<std::string> stages() const override;
  std::variant<std::string, Failure> emit(const Target& target, const ir::Program& program, const std::string& stage,
                                          Seconds timeout) const override;
  std::optional<std::string> script(const Target& target, const ir::Program& program, const ir::Call& call,
                                    const Json& expected) const override;
  void prepare_job(std::int64_t job) const override;
  void abandon_job(std::int64_t job) const override { jobs_.erase(job); }

 private:
  /// Throws `Unavailable` or `Unsupported`.
  Parcel parcel_of(const ir::Program& program) const;
  /// `more` has further keys for the request. `reply` is set to the final answer, if there is one.
  Execution run(const Target& target, const ir::Program& program, const Parcel& parcel, const ir::Call& call,
                Seconds timeout, const Json& more, Json& reply) const;
  /// It stops after a run whose result differs from the first's.
  TimedRuns time(const Target& target, const ir::Program& program, const ir::Call& call, std::int64_t repeats,
                 Seconds timeout) const;

  struct Job {
    std::unique_ptr<Session> session;
    bool greeted = false;
  };

  /// All defaults if the backend is unavailable.
  const Hello& hello() const;
  /// The current job's, once it has answered `hello`. Throws `Unavailable`.
  Session& session() const;

  std::string name_, summary_;
  std::vector<std::string> command_;
  std::string advice_;
  mutable std::optional<Hello> hello_;
  mutable std::optional<std::string> unavailable_;
  mutable std::map<Settings, interp::ErrorModel> models_;
  mutable std::map<std::int64_t, Job> jobs_;
  mutable std::int64_t job_ = 0;
};

}  // namespace plumbline::backend
