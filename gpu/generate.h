#pragma once

#include <functional>

#include "backend/options.h"
#include "gpu/job.h"
#include "ir/frame.h"

namespace plumbline::gpu {

/// A program as CUDA. The real device and the simulator both run exactly this.
struct Generated {
  Module module;
  std::function<Job(const ir::Frame&)> job_for;  ///< For a frame whose call passed `check_call`.
  std::string obstacle;                          ///< Why no device could launch it, or empty.
};

[[nodiscard]] const std::vector<backend::Switch>& switches();

/// What `emit` can show, in order: `lower`, each pass by the name of its switch, and `code`.
[[nodiscard]] std::vector<std::string> stages();

/// The passes, by the names of their switches, that change `program`.
[[nodiscard]] std::vector<std::string> passes_fired(const ir::Program& program, const backend::Settings& settings);

/// The plan as it stands after `stage`, or the generated CUDA. `unit_stride` promises that every field with an I axis
/// is contiguous along it.
[[nodiscard]] std::string emit(const ir::Program& program, const backend::Settings& settings, bool unit_stride,
                               const std::string& stage);

[[nodiscard]] Generated generate(const ir::Program& program, const backend::Settings& settings, bool unit_stride);

}  // namespace plumbline::gpu
