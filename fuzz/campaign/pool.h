// Runs tasks side by side, each in a process of its own, so that none can leak into or bring down the campaign.
#pragma once

#include "backend/backend.h"
#include "fuzz/stored.h"
#include "support/process.h"

namespace plumbline::fuzz {

class Pool {
 public:
  struct Done {
    std::int64_t id = 0;
    Stored value;                      ///< What the task returned.
    std::optional<std::string> error;  ///< Or how it failed, by a fault of Plumbline's own.
  };

  /// Each task works on `backends` as the job with the lowest number that is free, and reads `language`.
  explicit Pool(std::vector<backend::BackendRef> backends, ir::Language language = ir::Language::GTScript)
      : backends_(std::move(backends)), reads_fortran_(language == ir::Language::Fortran) {}

  /// Throws `std::system_error` if there is no process to be had.
  void start(std::int64_t id, const std::function<Json()>& work);

  /// Returns when a task may have ended, on a signal, or at `until` at the latest.
  void wait(Clock::time_point until);
  /// A task that has ended. Throws `backend::Unavailable` if the machine gave out under it.
  [[nodiscard]] std::optional<Done> take_done();

  /// Kills the tasks with an id from `first` to `last`.
  void cancel(std::int64_t first, std::int64_t last = INT64_MAX);

  [[nodiscard]] std::int64_t size() const { return std::ssize(tasks_); }

  /// For how long a task has run; zero if it is not running.
  [[nodiscard]] Clock::duration age_of(std::int64_t id) const;

 private:
  struct Task {
    std::int64_t job = 0;
    std::unique_ptr<Process> process;
    Clock::time_point started = Clock::now();
  };

  std::vector<backend::BackendRef> backends_;
  bool reads_fortran_;
  std::map<std::int64_t, Task> tasks_;
};

}  // namespace plumbline::fuzz
