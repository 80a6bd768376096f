#pragma once

#include <gtest/gtest.h>

#include "backend/compile_cache.h"
#include "gpu/library.h"
#include "support/files.h"
#include "tests/gpu/environment.h"

namespace plumbline::testing {

/// Puts the stand-in in the place of the driver and NVRTC. Each test must give back all that it takes from it.
struct WithStandIn : ::testing::Test {
  void TearDown() override { EXPECT_EQ(reset(), 0); }

  static int reset() {
    int (*function)() = gpu::Library("the stand-in", "PLUMBLINE_CUDA_DRIVER", {})["stand_in_reset"];
    return function();
  }

  [[nodiscard]] std::string calls() const { return contents_of(folder.path / "log"); }

  TemporaryFolder folder;
  ScopedVariable driver{"PLUMBLINE_CUDA_DRIVER", PLUMBLINE_STAND_IN}, nvrtc{"PLUMBLINE_NVRTC", PLUMBLINE_STAND_IN},
      log{"STAND_IN_LOG", folder.path / "log"}, cache{"PLUMBLINE_CACHE", folder.path / "cache"};
};

}  // namespace plumbline::testing
