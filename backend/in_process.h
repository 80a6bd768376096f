// A compiler that is linked into Plumbline. It and its code run in workers, on arrays with guards around them.
#pragma once

#include "backend/backend.h"

namespace plumbline::backend {

/// Runs a program in place, on a frame whose call passed `check_call`.
using Compiled = std::function<void(const ir::Frame&)>;

/// Each does its work once, and gives the seconds that it took.
struct Timers {
  std::function<double(const ir::Frame&)> run;
  std::function<double(std::int64_t bytes)> copy;  ///< Within the memory that the program runs in.
};

/// The new members, but for `own_switches`, run only in workers, so they may crash, hang or start threads. They fail by
/// throwing what `backend/failure.h` lists. `unit_stride` promises that every field with an I axis is contiguous along
/// it.
class InProcessBackend : public Backend {
 public:
  /// `layout` is added to them.
  [[nodiscard]] virtual std::vector<Switch> own_switches() const { return {}; }
  /// One line on what does the work: the compiler's version, the device.
  [[nodiscard]] virtual std::string probe() const = 0;
  [[nodiscard]] virtual Compiled compile(const ir::Program& program, const Settings& settings,
                                         bool unit_stride) const = 0;
  /// By default it compiles, and reads the host's clock.
  [[nodiscard]] virtual Timers timers(const ir::Program& program, const Settings& settings, bool unit_stride) const;
  /// The program as it stands after one of `stages`.
  [[nodiscard]] virtual std::string text_after(const std::string& /*stage*/, const ir::Program& /*program*/,
                                               const Settings& /*settings*/, bool /*unit_stride*/) const {
    return {};
  }

  [[nodiscard]] Availability availability() const final;
  [[nodiscard]] bool reads_text() const final { return false; }
  [[nodiscard]] std::vector<Switch> switches() const final;
  void configure(const Settings& given, Target& target) const final;
  [[nodiscard]] std::vector<Execution> execute(const Target& target, const ir::Program& program,
                                               std::span<const ir::Call> calls, Seconds timeout,
                                               AfterFailure after) const final;
  [[nodiscard]] Timer timer(const Target& target, const ir::Program& program, const ir::Call& call) const final;
  [[nodiscard]] std::variant<std::string, Failure> emit(const Target& target, const ir::Program& program,
                                                        const std::string& stage, Seconds timeout) const final;
};

}  // namespace plumbline::backend
