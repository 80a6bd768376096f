#include "backend/protocol/session.h"

#include <unistd.h>

#include "backend/blame.h"
#include "backend/protocol/reply.h"
#include "support/diagnostic.h"

namespace plumbline::backend {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestLine = 1 << 24;

fs::path make_scratch() {
  std::string name = fs::absolute(fs::temp_directory_path()) / "plumbline-XXXXXX";
  if (mkdtemp(name.data()) != nullptr) return name;
  throw std::system_error(errno, std::generic_category(), "cannot make the folder " + name);
}

void remove_scratch(const fs::path& scratch) {
  std::error_code ignored;
  fs::remove_all(scratch, ignored);
}

Process start_keeper(const std::vector<std::string>& command, const fs::path& scratch) try {
  return Process([&] {
    const int status = keep_running({command, {{"TMPDIR", scratch}}});
    remove_scratch(scratch);
    Process::tell_parent(describe_end(status));
  });
} catch (const std::system_error&) {
  remove_scratch(scratch);
  throw;
}

}  // namespace

Session::Session(const std::vector<std::string>& command)
    : scratch_(make_scratch()), keeper_(start_keeper(command, scratch_)) {}

Session::~Session() {
  if (!keeper_.is_owned()) return;
  stop();
  remove_scratch(scratch_);  // A keeper that is stopped as it starts does not get to it.
}

void Session::stop() {
  if (is_alive()) keeper_.ask_to_end();
  while (is_alive()) keeper_.wait(Clock::time_point::max());
}

void Session::send(Json request) {
  // Forks take turns with one process, and none may take the answer to another's request for its own.
  static std::int64_t requests = 0;
  request["id"] = id_ = std::int64_t{getpid()} * 1'000'000 + ++requests % 1'000'000;
  static_cast<void>(keeper_.take_last_words());
  keeper_.write(dump(request) + "\n");  // A process that has stopped reading shows as one that does not answer.
}

Answer Session::receive(Seconds timeout) {
  for (const Clock::time_point start = Clock::now();; keeper_.wait(Clock::time_point::max())) {
    const bool has_ended = keeper_.has_ended();
    if (std::optional<Answer> answer = take_answer()) return std::move(*answer);
    if (has_ended) return fail({Failure::Kind::Crashed, keeper_.take_message().value_or("it has ended")});
    if (Clock::now() - start > timeout) return fail(timed_out(timeout));
  }
}

std::optional<Answer> Session::take_answer() {
  unparsed_ += keeper_.take_output();
  for (std::size_t end = 0; (end = unparsed_.find('\n')) != std::string::npos;) {
    const std::string line = unparsed_.substr(0, end + 1);
    unparsed_.erase(0, end + 1);
    try {
      if (std::optional<Json> reply = reply_in(line, id_)) return Answer(std::in_place_type<Json>, std::move(*reply));
    } catch (const InputError& error) {
      return Failure{Failure::Kind::Crashed, "it broke the protocol: in its answer, " + error.diagnostic().message};
    }
    keeper_.note(line);
  }
  if (unparsed_.size() > kLongestLine) unparsed_.clear();
  return std::nullopt;
}

Failure Session::fail(Failure failure) {
  stop();
  keeper_.note(unparsed_);
  return with_last_words(std::move(failure), keeper_.take_last_words());
}

}  // namespace plumbline::backend
