#pragma once

#include "backend/options.h"
#include "backend/shared_object.h"
#include "cpu/source.h"
#include "cpu/traffic.h"

namespace plumbline::cpu {

/// Cuts each invocation into tiles, and shares them among OpenMP's threads.
class Runner {
 public:
  Runner(codegen::Plan plan, std::vector<codegen::Routine> routines, backend::SharedObject code,
         const backend::Settings& settings, bool unit_stride);

  void run(const ir::Frame& frame);

 private:
  /// A field in memory. `start` is null for one that each thread has its own copy of.
  struct Array {
    std::byte* start = nullptr;
    codegen::Layout layout;
  };

  [[nodiscard]] std::vector<Array> place_global_fields(const ir::Frame& frame);
  [[nodiscard]] codegen::Shape tile_shape(const codegen::Invocation& invocation, int threads) const;
  void invoke(const codegen::Invocation& invocation, ir::Index3 domain, const std::vector<Array>& globals) const;

  codegen::Plan plan_;
  std::vector<codegen::Routine> routines_;
  backend::SharedObject code_;
  std::vector<Entry*> entries_;
  std::vector<Footprint> footprints_;
  std::string tile_, threads_, stream_;
  bool unit_stride_;
  std::vector<std::vector<std::byte>> scratch_;  ///< By field. It is kept, since fresh pages cost more than a run.
};

}  // namespace plumbline::cpu
