// Asks the compiler itself which loops it vectorised.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <set>
#include <sstream>
#include <utility>

#include "backend/compile_cache.h"
#include "backend/shared_object.h"
#include "cpu/backend.h"
#include "front/parse.h"
#include "support/files.h"
#include "tests/codegen/stencil_text.h"

namespace plumbline::cpu {
namespace {

namespace fs = std::filesystem;

struct Loops {
  int along_i = 0, vectorised = 0;
};

/// The loops along I in `source`, and how many of them hold a line that `report` calls vectorised.
Loops count_loops(const std::string& source, const std::string& report) {
  std::set<int> reported;
  std::istringstream remarks(report);
  for (std::string remark; std::getline(remarks, remark);) {
    if (remark.find("loop vectorized") == std::string::npos) continue;
    reported.insert(std::stoi(remark.substr(remark.rfind(".cpp:") + 5)));
  }

  Loops loops;
  std::istringstream lines(source);
  std::string line, closing;
  for (int number = 1, start = 0; std::getline(lines, line); ++number) {
    if (const std::size_t indent = line.find("for (i64 lane = "); indent != std::string::npos) {
      start = number - 1, closing = std::string(indent, ' ') + "}";
    } else if (start != 0 && line == closing) {
      ++loops.along_i;
      loops.vectorised += reported.lower_bound(std::exchange(start, 0)) != reported.upper_bound(number);
    }
  }
  return loops;
}

Loops loops_of(const ir::Program& program, const backend::Settings& settings = {}) {
  const fs::path report = fs::path(testing::TempDir()) / fmt::format("plumbline-vectorised-{}", getpid());
  const std::string source = emit(program, settings, true, "code");
  std::vector<std::string> flags = compiler_flags(settings);
  flags.push_back("-fopt-info-vec-optimized=" + report.string());
  // The time makes the source new to the cache, so that the compiler runs.
  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  const backend::SharedObject compiled({fmt::format("{}// {}\n", source, now), flags, {}});

  const std::string said = contents_of(report);
  fs::remove(report);
  return count_loops(source, said);
}

ir::Program kernel(const std::string& name) {
  return front::parse(front::read_source(fs::path(PLUMBLINE_SOURCE_DIR) / "examples/kernels" / (name + ".py"))).program;
}

class Vectorisation : public testing::Test {
 protected:
  void SetUp() override {
#ifdef __x86_64__
    const bool has_masks = __builtin_cpu_supports("avx2");
#else
    const bool has_masks = false;
#endif
    if (!has_masks || backend::host_compiler_version().find("clang") != std::string::npos) {
      GTEST_SKIP() << "this reads GCC's report, on x86-64 with AVX2";
    }
  }
};

TEST_F(Vectorisation, EveryInnerLoopOfEachKernel) {
  for (const char* name : {"aerosol_modes", "horizontal_diffusion", "hydrostatic_pressure", "implicit_column",
                           "saturation_newton", "seven_point"}) {
    const Loops loops = loops_of(kernel(name));
    EXPECT_GT(loops.along_i, 0) << name;
    EXPECT_EQ(loops.vectorised, loops.along_i) << name;
  }
}

TEST(Rows, ATemporaryKeepsOnlyTheRowsBetweenItsWriterAndItsLastReader) {
  const ir::Program program = kernel("horizontal_diffusion");
  EXPECT_NE(emit(program, {}, true, "rows").find("curvature: float64, rolling buffer of 4 rows"), std::string::npos);
  EXPECT_EQ(emit(program, {{"rows", "off"}}, true, "rows").find("rows"), std::string::npos);
}

TEST(Streaming, OnlyOutputsThatAreNeverRead) {
  const auto streams = [](const ir::Program& program) {
    return emit(program, {}, true, "code").find("{ stream(") != std::string::npos;
  };
  EXPECT_TRUE(streams(kernel("implicit_column")));
  EXPECT_FALSE(streams(test::stencil("\n    with computation(PARALLEL), interval(...):\n        out += a\n")));
}

TEST_F(Vectorisation, AScanWithABranchRunsAcrossColumns) {
  const Loops loops = loops_of(test::stencil(R"(
    with computation(PARALLEL), interval(...):
        out = step(a)
)",
                                             R"(
@scan_operator(axis=K, forward=False, init=0.0)
def step(carry, x):
    if x > 1.0:
        y = carry + x
    else:
        y = carry * 0.5
    return y
)"));
  EXPECT_GT(loops.along_i, 0);
  EXPECT_GE(loops.vectorised, 1);
}

TEST_F(Vectorisation, NestedBranchesThatTestWhatTheyChange) {
  const Loops loops = loops_of(test::stencil(R"(
    with computation(PARALLEL), interval(...):
        t = a
        if t < 1.0:
            t += b
            if t < 1.0:
                t *= a
        if t < 1.0 and b > 0.0:
            t -= b
        out = t
)"));
  EXPECT_GT(loops.along_i, 0);
  EXPECT_EQ(loops.vectorised, loops.along_i);
}

TEST_F(Vectorisation, NoneWhenSwitchedOff) {
  EXPECT_EQ(loops_of(kernel("seven_point"), {{"vectorise", "off"}}).vectorised, 0);
}

}  // namespace
}  // namespace plumbline::cpu
