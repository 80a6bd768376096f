#include "backend/in_process.h"

#include <algorithm>

#include "backend/worker.h"

namespace plumbline::backend {
namespace {

constexpr const char* kLayoutSwitch = "layout";

/// Replies once when the program is compiled, and once after each frame.
WorkerRun run_frames(const std::function<Compiled()>& compile, std::span<const SharedFrame> frames, Seconds timeout) {
  const auto work = [&](const Reply& reply) {
    const Compiled compiled = compile();
    reply("");
    for (const SharedFrame& shared : frames) {
      compiled(shared.frame());
      reply("");
    }
  };
  return run_in_worker(work, timeout);
}

Failure while_compiling(Failure failure) {
  if (failure.kind == Failure::Kind::Crashed || failure.kind == Failure::Kind::TimedOut) {
    failure.message.insert(0, "while compiling, ");
  }
  return failure;
}

}  // namespace

Availability InProcessBackend::availability() const {
  const WorkerRun run = run_in_worker([&](const Reply& reply) { reply(probe()); }, kDefaultTimeout);
  const std::string& detail = run.failure ? run.failure->message : run.replies.at(0);
  return {!run.failure, detail.substr(0, detail.find('\n'))};
}

std::vector<Switch> InProcessBackend::switches() const {
  Switch layout{kLayoutSwitch, {}, "how the arrays lie in memory: I contiguous and padded, C order, Fortran order"};
  for (const Layout each : kLayouts) layout.values.emplace_back(name_of(each));
  std::vector<Switch> all = own_switches();
  all.push_back(std::move(layout));
  return all;
}

void InProcessBackend::configure(const Settings& given, Target& target) const {
  target.settings = complete(given, switches());
  for (const Layout layout : kLayouts) {
    if (name_of(layout) == target.settings.at(kLayoutSwitch)) target.layout = layout;
  }
  target.settings.erase(kLayoutSwitch);
}

/// If a call brings the worker down, a new one takes the calls after it.
std::vector<Execution> InProcessBackend::execute(const Target& target, const ir::Program& program,
                                                 std::span<const ir::Call> calls, Seconds timeout,
                                                 AfterFailure after) const {
  const auto compile_it = [&] { return compile(program, target.settings, has_unit_stride(target.layout)); };
  std::vector<SharedFrame> frames;
  for (const ir::Call& call : calls) frames.emplace_back(program, call, target.layout);

  std::vector<Execution> executions;
  while (executions.size() < calls.size()) {
    const std::span<const SharedFrame> left = std::span(frames).subspan(executions.size());
    const WorkerRun run = run_frames(compile_it, left, timeout);
    if (run.replies.empty()) {
      executions.resize(calls.size(), {while_compiling(run.failure.value())});
      break;
    }
    // A crash after the last call, as from a damaged heap, is laid to that call.
    const std::size_t finished = std::min(run.replies.size() - 1, left.size() - (run.failure ? 1 : 0));
    for (const SharedFrame& frame : left.first(finished))
      executions.push_back({{}, frame.arrays(), frame.trespasses()});
    if (run.failure) executions.push_back({run.failure, {}, left[finished].trespasses()});
    if (after == AfterFailure::GiveUp) break;
  }
  return executions;
}

std::variant<std::string, Failure> InProcessBackend::emit(const Target& target, const ir::Program& program,
                                                          const std::string& stage, Seconds timeout) const {
  const auto work = [&](const Reply& reply) {
    reply(text_after(stage, program, target.settings, has_unit_stride(target.layout)));
  };
  const WorkerRun run = run_in_worker(work, timeout);
  if (run.failure) return *run.failure;
  return run.replies.at(0);
}

}  // namespace plumbline::backend
