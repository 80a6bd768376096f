#include "report/progress.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace plumbline::report {

using Clock = std::chrono::steady_clock;

constexpr Clock::duration kShortestPause = std::chrono::seconds(5), kLongestPause = std::chrono::minutes(5);
/// A line that wraps cannot be redrawn.
constexpr int kColumns = 79;

ProgressLine::ProgressLine()
    : is_terminal_(isatty(STDERR_FILENO) != 0), started_(Clock::now()), next_line_(started_ + kShortestPause) {}

void ProgressLine::update(const std::string& line) {
  const Clock::time_point now = Clock::now();
  if (is_terminal_) {
    std::fprintf(stderr, "\r%.*s\033[K", kColumns, line.c_str());
    is_drawn_ = true;
  } else if (now >= next_line_) {
    say(line);
    next_line_ = now + std::clamp((now - started_) / 4, kShortestPause, kLongestPause);
  }
}

void ProgressLine::say(const std::string& line) {
  erase();
  std::fprintf(stderr, "%s\n", line.c_str());
}

void ProgressLine::erase() {
  if (is_drawn_) std::fputs("\r\033[K", stderr);
  is_drawn_ = false;
}

}  // namespace plumbline::report
