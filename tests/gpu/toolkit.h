#pragma once

#include <gtest/gtest.h>

#include <optional>

#include "gpu/nvrtc.h"
#include "ir/opt/failure.h"

namespace plumbline::testing {

/// Tests of this kind are skipped where NVRTC is not installed.
struct WithNvrtc : ::testing::Test {
  void SetUp() override {
    try {
      nvrtc.emplace();
    } catch (const opt::Unavailable& missing) {
      GTEST_SKIP() << missing.what();
    }
  }

  std::optional<gpu::Nvrtc> nvrtc;
};

}  // namespace plumbline::testing
