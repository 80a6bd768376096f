#include "backend/protocol/external.h"

#include <fmt/format.h>

#include <algorithm>

#include "backend/blame.h"
#include "backend/failure.h"
#include "backend/protocol/raw_arrays.h"
#include "data/npz.h"
#include "ir/walk.h"

namespace plumbline::backend {
namespace {

namespace fs = std::filesystem;

/// Python on a cluster's shared disk can take minutes to import a compiler.
constexpr Seconds kStartTimeout{300};
/// For a backend that keeps the time itself to say so, which spares it a restart.
constexpr Seconds kGrace{1};

const std::map<std::string, Failure::Kind> kFailures{{"crashed", Failure::Kind::Crashed},
                                                     {"timed-out", Failure::Kind::TimedOut},
                                                     {"refused", Failure::Kind::Refused},
                                                     {"unsupported", Failure::Kind::Unsupported},
                                                     {"unavailable", Failure::Kind::Unavailable}};

std::string last_line(const std::string& text) { return text.substr(text.rfind('\n') + 1); }

Failure breach(const std::string& what) { return {Failure::Kind::Crashed, "it broke the protocol: " + what}; }

Failure failure_in(const Json& reply, const Target& target) {
  const std::string status = text_at(reply, "status");
  if (status == "accepted" && !target.stop_after.empty()) return {Failure::Kind::Unsupported, "it was only built"};
  if (const auto kind = kFailures.find(status); kind != kFailures.end()) {
    return with_blame({kind->second, text_at(reply, "message"), text_at(reply, "stage"), text_at(reply, "cause")});
  }
  return breach(fmt::format("it answered `run` with the status `{}`", status));
}

/// A file that does not fit the call is the backend's fault, not the user's.
Execution collect(const fs::path& file, bool is_raw, const ir::Program& program, const ir::Call& call) try {
  Execution execution;
  data::Npz returned = is_raw ? read_raw_arrays(file.parent_path(), program, call) : data::read_npz(file);
  const std::vector<bool> written = ir::written_fields(program);
  const std::vector<std::optional<ir::Halo>> halos = ir::compute_halos(program);
  for (ir::FieldId id = 0; id < halos.size(); ++id) {
    const ir::Field& field = program.fields[id];
    if (!halos[id] || field.role == ir::Role::Scalar) continue;
    const Array *array = returned.find(field.name), &given = call.arguments[id].array;
    if (!array && written[id]) return {breach(fmt::format("its output lacks `{}`", field.name))};
    if (!array) {
      execution.unreturned_inputs.push_back(field.name);
      continue;
    }
    if (array->type != given.type || array->shape != given.shape) {
      return {breach(fmt::format("`{}` came back with another type or shape", field.name))};
    }
    execution.arrays.insert(returned.arrays.extract(field.name));
  }
  return execution;
} catch (const InputError& error) {
  return {breach("its output cannot be read: " + error.diagnostic().message)};
}

/// For the exception that is being handled.
Failure failure_of_exception() try { throw; } catch (const Unsupported& error) {
  return {Failure::Kind::Unsupported, error.what()};
} catch (const InputError& error) {
  return {Failure::Kind::Unavailable, "cannot hand it the case: " + error.diagnostic().message};
} catch (const std::runtime_error& error) {
  return {Failure::Kind::Unavailable, error.what()};
}

/// Nothing unless it is a positive number.
std::optional<double> seconds_in(const Json& value) {
  return value.is_number() && value.get<double>() > 0 ? std::optional(value.get<double>()) : std::nullopt;
}

/// The last answer to the request that was just sent.
Answer await(Session& session, Seconds timeout, Seconds build_timeout) {
  Answer answer = session.receive(std::max(timeout, build_timeout) + kGrace);
  const Json* reply = std::get_if<Json>(&answer);
  return reply && text_at(*reply, "status") == "built" ? session.receive(timeout + kGrace) : answer;
}

}  // namespace

void ExternalBackend::prepare_job(std::int64_t job) const {
  job_ = job;
  if (Job& own = jobs_[job]; !own.session || !own.session->is_alive()) own = {std::make_unique<Session>(command_)};
}

Session& ExternalBackend::session() const {
  prepare_job(job_);
  Job& job = jobs_[job_];
  if (job.greeted) return *job.session;
  job.session->send(Json::object({{"request", "hello"}, {"protocol", kProtocol}}));
  const Answer answer = job.session->receive(kStartTimeout);
  if (const Failure* failure = std::get_if<Failure>(&answer)) {
    throw Unavailable(fmt::format("it did not answer `hello` ({}); {}", last_line(failure->message), advice_));
  }
  Hello said = read_hello(std::get<Json>(answer));
  if (!hello_) hello_ = std::move(said);
  job.greeted = true;
  return *job.session;
}

const Hello& ExternalBackend::hello() const {
  try {
    if (!hello_) session();
  } catch (const std::runtime_error& error) {
    hello_.emplace().profile.languages = {ir::Language::GTScript, ir::Language::Fortran, ir::Language::Next};
    unavailable_ = error.what();
  }
  return *hello_;
}

Availability ExternalBackend::availability() const {
  const std::string& version = hello().version;
  return {!unavailable_, unavailable_.value_or(version)};
}

void ExternalBackend::configure(const Settings& given, Target& target) const {
  // A compiler that is not installed cannot say which options it has, and the verdict on it is `unavailable`.
  target.settings = availability().available ? complete(given, switches()) : given;
}

interp::ErrorModel ExternalBackend::error_model(const Settings& settings) const {
  const interp::ErrorModel& model = hello().model;
  if (!hello().has_policy_by_options) return model;
  if (!models_.contains(settings)) {
    Session& talk = session();
    talk.send({{"request", "policy"}, {"options", settings}});
    const Answer answer = talk.receive(kStartTimeout);
    if (const Failure* failure = std::get_if<Failure>(&answer)) throw Unavailable(failure->message);
    const Json& reply = std::get<Json>(answer);
    if (!reply.contains("policy")) throw bad_option(fmt::format("`{}`: {}", name_, text_at(reply, "message")), "");
    models_[settings] = read_policy(reply, model);
  }
  return models_.at(settings);
}

Parcel ExternalBackend::parcel_of(const ir::Program& program) const {
  if (const auto [available, detail] = availability(); !available) throw Unavailable(detail);
  return {program, hello()};
}

std::vector<std::string> ExternalBackend::stages() const {
  // One that is unavailable must get as far as saying so.
  return hello().version.empty() && unavailable_ ? std::vector<std::string>{"script", "code"} : hello().emits;
}

std::variant<std::string, Failure> ExternalBackend::emit(const Target& target, const ir::Program& program,
                                                         const std::string& stage, Seconds timeout) const try {
  const Parcel parcel = parcel_of(program);
  Session& talk = session();
  talk.send({{"request", "emit"},
             {"stage", stage},
             {"case", parcel.write(talk.scratch() / "case", nullptr).string()},
             {"options", target.settings}});
  const Answer answer = talk.receive(std::max<Seconds>(timeout, hello().profile.build_timeout));
  if (const Failure* failure = std::get_if<Failure>(&answer)) return *failure;
  const Json& reply = std::get<Json>(answer);
  if (text_at(reply, "status") == "ok") return text_at(reply, "text");
  return failure_in(reply, target);
} catch (const std::runtime_error&) {
  return failure_of_exception();
}

std::optional<std::string> ExternalBackend::script(const Target& target, const ir::Program& program,
                                                   const ir::Call& call, const Json& expected) const try {
  if (hello().profile.script.empty()) return std::nullopt;
  const Parcel parcel = parcel_of(program);
  Session& talk = session();
  talk.send({{"request", "script"},
             {"case", parcel.write(talk.scratch() / "case", &call).string()},
             {"options", target.settings},
             {"expected", expected}});
  const Answer answer = talk.receive(kStartTimeout);
  const Json* reply = std::get_if<Json>(&answer);
  return reply && text_at(*reply, "status") == "ok" ? std::optional(text_at(*reply, "text")) : std::nullopt;
} catch (const std::runtime_error&) {
  return std::nullopt;  // The finding is worth more than its script.
}

Execution ExternalBackend::run(const Target& target, const ir::Program& program, const Parcel& parcel,
                               const ir::Call& call, Seconds timeout, const Json& more, Json& reply) const {
  if (const std::optional<std::string> misfit = parcel.misfit(call))
    return {Failure{Failure::Kind::Unsupported, *misfit}};
  Session& talk = session();
  const fs::path folder = parcel.write(talk.scratch() / "case", &call), output = folder / "output.npz";
  Json request = Json::object({{"request", "run"},
                               {"case", folder.string()},
                               {"output", output.string()},
                               {"options", target.settings},
                               {"policy", name_of(target.model.policy)},
                               {"timeout", std::min(timeout, target.patience.value_or(timeout)).count()}});
  if (!target.stop_after.empty()) request["stop_after"] = target.stop_after;
  request.update(more);
  talk.send(std::move(request));
  const Answer answer = await(talk, timeout, hello().profile.build_timeout);
  if (const Failure* failure = std::get_if<Failure>(&answer)) return {*failure};
  reply = std::get<Json>(answer);
  return text_at(reply, "status") == "ok" ? collect(output, hello().wants_raw, program, call)
                                          : Execution{failure_in(reply, target)};
}

std::vector<Execution> ExternalBackend::execute(const Target& target, const ir::Program& program,
                                                std::span<const ir::Call> calls, Seconds timeout,
                                                AfterFailure after) const {
  std::vector<Execution> executions;
  try {
    const Parcel parcel = parcel_of(program);
    for (const ir::Call& call : calls) {
      Json reply;
      const std::optional<Failure>& failure =
          executions.emplace_back(run(target, program, parcel, call, timeout, Json::object(), reply)).failure;
      if (failure && after == AfterFailure::GiveUp && failure->is_backends_fault()) break;
    }
  } catch (const std::runtime_error&) {
    executions.resize(calls.size(), {failure_of_exception()});
  }
  return executions;
}

Timer ExternalBackend::timer(const Target& target, const ir::Program& program, const ir::Call& call) const {
  return [&](std::int64_t repeats, Seconds timeout) { return time(target, program, call, repeats, timeout); };
}

TimedRuns ExternalBackend::time(const Target& target, const ir::Program& program, const ir::Call& call,
                                std::int64_t repeats, Seconds timeout) const try {
  const Parcel parcel = parcel_of(program);
  if (!hello().times) throw Unsupported("it does not declare `times`, so it cannot be timed");
  Json reply;
  TimedRuns timed{run(target, program, parcel, call, timeout, {{"repeats", repeats}}, reply)};
  if (timed.execution->failure) return timed;
  if (const Json& listed = member(reply, "seconds"); listed.is_array()) {
    for (const Json& item : listed) timed.seconds.push_back(seconds_in(item).value_or(0));
  }
  if (timed.seconds.empty() || std::ssize(timed.seconds) > repeats || std::ranges::count(timed.seconds, 0) > 0) {
    return {Execution{breach("`seconds` must have a positive number for each run that was timed")}};
  }
  timed.first_result_seconds = seconds_in(member(reply, "first_result_seconds"));
  return timed;
} catch (const std::runtime_error&) {
  return {Execution{failure_of_exception()}};
}

}  // namespace plumbline::backend
