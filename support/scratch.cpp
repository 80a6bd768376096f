#include "support/scratch.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <random>

namespace plumbline {
namespace {

namespace fs = std::filesystem;

/// What terminals, schedulers and limits send.
constexpr int kEndingSignals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGPIPE, SIGXCPU, SIGXFSZ};

/// There is one watcher at a time. It acts once nothing holds `lifeline` open.
std::atomic<bool> is_taken = false;
std::atomic<pid_t> watcher = -1;
std::atomic<int> lifeline = -1;

void dismiss_watcher() {
  close(lifeline.exchange(-1));
  while (watcher > 0 && waitpid(watcher, nullptr, 0) < 0 && errno == EINTR) continue;
  watcher = -1;
}

void end_tidily(int number) {
  dismiss_watcher();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

/// A signal that the program catches or ignores is left to it.
void replace_handlers(void (*from)(int), void (*to)(int)) {
  for (const int number : kEndingSignals) {
    struct sigaction action {};
    if (sigaction(number, nullptr, &action) == 0 && action.sa_handler == from) std::signal(number, to);
  }
}

}  // namespace

Scratch::Scratch(const fs::path& parent, bool is_watched)
    : path_(parent / fmt::format(".plumbline-{}-{:08x}", getpid(), std::random_device()())) {
  if (is_watched && !is_taken.exchange(true)) start_watcher();
  std::error_code error;
  fs::create_directories(path_, error);
  if (!error) return;
  remove();
  throw std::system_error(error);
}

Scratch::~Scratch() { remove(); }

/// If the machine has no process to spare, the draft goes on without one.
void Scratch::start_watcher() {
  has_watcher_ = true;
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return;
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t child = fork();
  if (child == 0) {
    close(ends[1]);
    char nothing = 0;
    std::error_code ignored;
    if (read(ends[0], &nothing, 1) == 0) fs::remove_all(path_, ignored);
    _exit(EXIT_SUCCESS);
  }
  if (child > 0) setpgid(child, child);
  close(ends[0]);
  watcher = child, lifeline = ends[1];
  replace_handlers(SIG_DFL, end_tidily);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void Scratch::remove() const {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  if (!has_watcher_) return;
  replace_handlers(end_tidily, SIG_DFL);
  // Another thread's child may hold the lifeline open.
  if (watcher > 0) kill(watcher, SIGKILL);
  dismiss_watcher();
  is_taken = false;
}

}  // namespace plumbline
