#pragma once

#include <gtest/gtest.h>

#include <optional>

#include "backend/failure.h"
#include "gpu/nvrtc.h"

namespace plumbline::testing {

/// Tests of this kind are skipped where NVRTC is not installed.
struct WithNvrtc : ::testing::Test {
  void SetUp() override {
    try {
      nvrtc.emplace();
    } catch (const backend::Unavailable& missing) {
      GTEST_SKIP() << missing.what();
    }
  }

  std::optional<gpu::Nvrtc> nvrtc;
};

}  // namespace plumbline::testing
