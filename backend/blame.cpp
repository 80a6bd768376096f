#include "backend/blame.h"

#include <fmt/format.h>

#include <csignal>
#include <cstring>

namespace plumbline::backend {
namespace {

struct Lack {
  std::string_view phrase, cause;
};

constexpr std::string_view kFileSize = "the limit on a file's size (`ulimit -f`) is too low", kDisk = "a disk is full",
                           kThreads = "no further thread or process can start (see `ulimit -u` and `ulimit -v`)",
                           kMemory = "memory ran out";

/// In the words of the C library, OpenMP's runtimes, Python, GCC and LLVM. An array that is merely too large, as in
/// NumPy's `MemoryError`, is not among them: a wrong extent gives that too.
constexpr Lack kLacks[] = {
    {"File size limit exceeded", kFileSize},
    {"File too large", kFileSize},
    {"No space left on device", kDisk},
    {"Disk quota exceeded", kDisk},
    {"CPU time limit exceeded", "the limit on CPU time (`ulimit -t`) is too low"},
    {"Too many open files", "the limit on open files (`ulimit -n`) is too low"},
    {"Thread creation failed", kThreads},
    {"System unable to allocate necessary resources for OMP thread", kThreads},
    {"can't start new thread", kThreads},
    {"Resource temporarily unavailable", kThreads},
    {"Cannot allocate memory", kMemory},
    {"ut of memory allocating", kMemory},
    {"LLVM ERROR: out of memory", kMemory},
    {"Killed signal terminated program", kMemory},
    {"unable to execute command: Killed", kMemory},
};

/// A runtime that gives up says why as it ends. LLVM's OpenMP takes three lines for that.
std::string last_lines(const std::string& words) {
  constexpr int kLines = 5;
  std::size_t start = words.size();
  for (int line = 0; line < kLines && start != 0 && start != std::string::npos; ++line)
    start = words.rfind('\n', start - 1);
  return words.substr(start == std::string::npos ? 0 : start);
}

Failure blamed_on(const std::string& evidence, Failure failure) {
  const auto says = [&](std::string_view phrase) { return evidence.find(phrase) != std::string::npos; };
  // What a process complained of earlier does not excuse a stray access.
  if ((failure.kind != Failure::Kind::Crashed && failure.kind != Failure::Kind::Refused) || says(strsignal(SIGSEGV))) {
    return failure;
  }
  for (const auto& [phrase, cause] : kLacks) {
    if (says(phrase))
      return {Failure::Kind::Unavailable, fmt::format("on this machine {}\n{}", cause, failure.message)};
  }
  return failure;
}

}  // namespace

Failure with_blame(const Failure& failure) { return blamed_on(failure.message, failure); }

Failure with_last_words(Failure failure, const std::string& words) {
  const std::string evidence = failure.message + '\n' + last_lines(words);
  if (failure.is_backends_fault() && !words.empty()) failure.message += "\nits last output:\n" + words;
  return blamed_on(evidence, std::move(failure));
}

Failure timed_out(Seconds timeout) {
  return {Failure::Kind::TimedOut, fmt::format("it was stopped after {:g} s", timeout.count())};
}

}  // namespace plumbline::backend
