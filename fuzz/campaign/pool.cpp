#include "fuzz/campaign/pool.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>

#include "verify/worker.h"

namespace plumbline::fuzz {
namespace {

[[noreturn]] void serve(const std::function<std::string()>& work, int pipe, pid_t parent) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  std::signal(SIGINT, SIG_DFL);
  std::signal(SIGTERM, SIG_DFL);
  const std::string reply = work();
  verify::save_coverage();
  std::FILE* stream = fdopen(pipe, "w");
  const bool sent = stream != nullptr && std::fwrite(reply.data(), 1, reply.size(), stream) == reply.size() &&
                    std::fflush(stream) == 0;
  _exit(sent ? 0 : 1);
}

}  // namespace

void Pool::start(std::int64_t id, const std::function<std::string()>& work) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "cannot open a pipe");
  std::fflush(nullptr);  // Else the task could write our buffers a second time.
  const pid_t parent = getpid(), process = fork();
  const int error = errno;
  if (process == 0) serve(work, ends[1], parent);
  close(ends[1]);
  if (process < 0) {
    close(ends[0]);
    throw std::system_error(error, std::generic_category(), "cannot start a process");
  }
  tasks_.push_back({id, process, ends[0], Clock::now()});
}

Pool::Done Pool::reap(Task& task) {
  int status = 0;
  while (waitpid(task.process, &status, 0) < 0 && errno == EINTR) {
  }
  close(task.pipe);
  task.pipe = -1;
  Done done{task.id, std::move(task.reply)};
  if (WIFSIGNALED(status)) {
    done.death = fmt::format("its process ended on signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
  } else if (WEXITSTATUS(status) != 0) {
    done.death = fmt::format("its process exited with status {}", WEXITSTATUS(status));
  }
  return done;
}

std::vector<Pool::Done> Pool::wait(Clock::time_point until) {
  std::vector<pollfd> pipes;
  for (const Task& task : tasks_) pipes.push_back({task.pipe, POLLIN, 0});
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(until - Clock::now());
  std::vector<Done> ended;
  if (poll(pipes.data(), pipes.size(), static_cast<int>(std::max<std::int64_t>(left.count(), 0))) <= 0) return ended;

  for (std::size_t n = 0; n < pipes.size(); ++n) {
    if (pipes[n].revents == 0) continue;
    char buffer[1 << 16];
    const ssize_t size = read(pipes[n].fd, buffer, sizeof buffer);
    if (size > 0) tasks_[n].reply.append(buffer, size);
    if (size == 0) ended.push_back(reap(tasks_[n]));
  }
  std::erase_if(tasks_, [](const Task& task) { return task.pipe < 0; });
  return ended;
}

void Pool::cancel(const std::function<bool(std::int64_t)>& which) {
  for (Task& task : tasks_) {
    if (!which(task.id)) continue;
    kill(task.process, SIGKILL);
    reap(task);
  }
  std::erase_if(tasks_, [](const Task& task) { return task.pipe < 0; });
}

Clock::duration Pool::age_of(std::int64_t id) const {
  const auto task = std::find_if(tasks_.begin(), tasks_.end(), [&](const Task& other) { return other.id == id; });
  return task == tasks_.end() ? Clock::duration::zero() : Clock::now() - task->started;
}

}  // namespace plumbline::fuzz
