#include "backend/worker.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "backend/blame.h"
#include "support/process.h"

namespace plumbline::backend {
namespace {

/// The first byte of a worker's message. That of a failure is followed by its kind.
constexpr char kReply = 'r', kWaiting = 'w', kDone = 'd', kFailed = 'f';

bool is_worker = false;

std::optional<Failure> attempt(const std::function<void(const Reply&)>& work, const Reply& reply) {
  try {
    work(reply);
    return std::nullopt;
  } catch (const Unsupported& error) {
    return Failure{Failure::Kind::Unsupported, error.what()};
  } catch (const Unavailable& error) {
    return Failure{Failure::Kind::Unavailable, error.what()};
  } catch (const Refused& error) {
    return Failure{Failure::Kind::Refused, error.what()};
  } catch (const Crashed& error) {
    return Failure{Failure::Kind::Crashed, error.what()};
  } catch (const std::bad_alloc&) {
    return Failure{Failure::Kind::Unavailable, "on this machine memory ran out"};
  } catch (const std::exception& error) {
    return Failure{Failure::Kind::Crashed, fmt::format("it threw an exception: {}", error.what())};
  } catch (...) {
    return Failure{Failure::Kind::Crashed, "it threw an exception"};
  }
}

void be_worker(const std::function<void(const Reply&)>& work) {
  is_worker = true;
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  const std::optional<Failure> failure =
      attempt(work, [](const std::string& body) { Process::tell_parent(kReply + body); });
  Process::tell_parent(failure ? std::string{kFailed, static_cast<char>(failure->kind)} + failure->message
                               : std::string{kDone});
}

class Supervisor {
 public:
  explicit Supervisor(const std::function<void(const Reply&)>& work) : worker_([&] { be_worker(work); }) {}

  WorkerRun finish(Seconds timeout) {
    const bool in_time = wait_for_end(timeout);
    const int status = worker_.stop();
    take_messages();
    if (!concluded_)
      run_.failure = in_time ? Failure{Failure::Kind::Crashed, describe_end(status)} : timed_out(timeout);
    if (run_.failure) run_.failure = with_last_words(*run_.failure, worker_.take_last_words());
    return std::move(run_);
  }

 private:
  /// False if the worker went `timeout` without a message.
  bool wait_for_end(Seconds timeout) {
    while (!worker_.has_ended()) {
      take_messages();
      if (Clock::now() - worker_.last_heard() > timeout) return false;
      worker_.wait(Clock::time_point::max());
    }
    return true;
  }

  void take_messages() {
    while (const std::optional<std::string> message = worker_.take_message()) {
      concluded_ |= message->starts_with(kDone) || message->starts_with(kFailed);
      if (message->starts_with(kReply)) run_.replies.push_back(message->substr(1));
      if (message->starts_with(kFailed))
        run_.failure = {static_cast<Failure::Kind>(message->at(1)), message->substr(2)};
    }
  }

  Process worker_;
  bool concluded_ = false;
  WorkerRun run_;
};

}  // namespace

void keep_waiting() {
  if (is_worker) Process::tell_parent({&kWaiting, 1});
}

WorkerRun run_in_worker(const std::function<void(const Reply&)>& work, Seconds timeout) {
  return Supervisor(work).finish(timeout);
}

}  // namespace plumbline::backend
