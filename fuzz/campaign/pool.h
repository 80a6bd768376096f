// Runs tasks side by side, each in a process of its own, so that none can leak into or bring down the campaign.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "fuzz/shrink.h"

namespace plumbline::fuzz {

class Pool {
 public:
  struct Done {
    std::int64_t id = 0;
    std::string reply;
    std::optional<std::string> death;  ///< How the process ended, if not by returning.
  };

  Pool() = default;
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() {
    cancel([](std::int64_t) { return true; });
  }

  /// The process ends when this one does. Throws `std::system_error` if there is none to be had.
  void start(std::int64_t id, const std::function<std::string()>& work);

  /// The tasks that have ended. Returns when there is one, at `until`, or on a signal.
  [[nodiscard]] std::vector<Done> wait(Clock::time_point until);

  /// Kills the tasks that `which` picks.
  void cancel(const std::function<bool(std::int64_t)>& which);

  [[nodiscard]] std::int64_t size() const { return std::ssize(tasks_); }

  /// For how long a task has run; zero if it is not running.
  [[nodiscard]] Clock::duration age_of(std::int64_t id) const;

 private:
  struct Task {
    std::int64_t id = 0;
    pid_t process = 0;
    int pipe = -1;
    Clock::time_point started;
    std::string reply;
  };

  static Done reap(Task& task);

  std::vector<Task> tasks_;
};

}  // namespace plumbline::fuzz
