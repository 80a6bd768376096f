#pragma once

#include "cpu/source.h"
#include "cpu/traffic.h"
#include "ir/opt/options.h"
#include "ir/opt/shared_object.h"

namespace plumbline::cpu {

/// Cuts each invocation into tiles, and shares them among OpenMP's threads.
class Runner {
 public:
  Runner(opt::Plan plan, std::vector<opt::Routine> routines, opt::SharedObject code, const opt::Settings& settings,
         bool unit_stride);

  void run(const ir::Frame& frame);

 private:
  /// A field in memory. `start` is null for one that each thread has its own copy of.
  struct Array {
    std::byte* start = nullptr;
    opt::Layout layout;
  };

  [[nodiscard]] std::vector<Array> place_global_fields(const ir::Frame& frame);
  [[nodiscard]] opt::Shape tile_shape(const opt::Invocation& invocation, int threads) const;
  void invoke(const opt::Invocation& invocation, ir::Index3 domain, const std::vector<Array>& globals) const;

  opt::Plan plan_;
  std::vector<opt::Routine> routines_;
  opt::SharedObject code_;
  std::vector<Entry*> entries_;
  std::vector<Footprint> footprints_;
  std::string tile_, threads_, stream_;
  bool unit_stride_;
  std::vector<std::vector<std::byte>> scratch_;  ///< By field. It is kept, since fresh pages cost more than a run.
};

}  // namespace plumbline::cpu
