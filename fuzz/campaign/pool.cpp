#include "fuzz/campaign/pool.h"

#include <algorithm>

#include "front/parse.h"

namespace plumbline::fuzz {
namespace {

constexpr std::int64_t kOwnJob = -1;
constexpr const char* kProcessFailed = "its process failed: ";

/// A task's reply has one member: `value`; `stop` if the machine gave out; `error` for a fault of Plumbline's own.
std::string reply_of(const std::function<Json()>& work) {
  try {
    return dump(Json::object({{"value", work()}}));
  } catch (const backend::Unavailable& error) {
    return dump(Json::object({{"stop", error.what()}}));
  } catch (const std::system_error& error) {
    return dump(Json::object({{"stop", error.what()}}));
  } catch (const std::exception& error) {
    return dump(Json::object({{"error", error.what()}}));
  }
}

Json reply_from(Process& process) {
  const int status = process.stop();
  if (const std::optional<std::string> reply = process.take_message()) return Json::parse(*reply);
  const std::string words = process.take_last_words();
  return {{"error", kProcessFailed + describe_end(status) + (words.empty() ? "" : "\n" + words)}};
}

}  // namespace

void Pool::start(std::int64_t id, const std::function<Json()>& work) {
  std::int64_t job = 0;
  while (std::ranges::any_of(tasks_, [&](const auto& task) { return task.second.job == job; })) ++job;
  for (const backend::BackendRef& backend : backends_) backend->prepare_job(job);
  if (reads_fortran_) front::prepare_job(job);
  const auto task = [&] { Process::tell_parent(reply_of(work)); };
  tasks_.emplace(id, Task{job, std::make_unique<Process>(task, Process::Group::Shared)});
  // This process reads findings meanwhile, and must not ask the reader that the task is using.
  if (reads_fortran_) front::prepare_job(kOwnJob);
}

void Pool::wait(Clock::time_point until) {
  std::vector<Process*> processes;
  for (const auto& [id, task] : tasks_) processes.push_back(task.process.get());
  Process::wait_for_any(processes, until);
}

std::optional<Pool::Done> Pool::take_done() {
  const auto ended = std::ranges::find_if(tasks_, [](const auto& task) { return task.second.process->has_ended(); });
  if (ended == tasks_.end()) return std::nullopt;
  const auto task = tasks_.extract(ended);
  const Stored reply(reply_from(*task.mapped().process), "");
  // It may have died between a question to the reader and the answer.
  if (reads_fortran_ && reply["error"].present() && reply["error"].text().starts_with(kProcessFailed))
    front::abandon_job(task.mapped().job);
  if (reply["stop"].present()) throw backend::Unavailable(reply["stop"].text());
  return Done{task.key(), reply["value"],
              reply["error"].present() ? std::optional(reply["error"].text()) : std::nullopt};
}

void Pool::cancel(std::int64_t first, std::int64_t last) {
  for (auto task = tasks_.lower_bound(first); task != tasks_.end() && task->first <= last; task = tasks_.erase(task)) {
    task->second.process->stop();
    if (reads_fortran_) front::abandon_job(task->second.job);
    for (const backend::BackendRef& backend : backends_) backend->abandon_job(task->second.job);
  }
}

Clock::duration Pool::age_of(std::int64_t id) const {
  return tasks_.contains(id) ? Clock::now() - tasks_.at(id).started : Clock::duration::zero();
}

}  // namespace plumbline::fuzz
