// What NVIDIA's compilers make of the generated code.
#include <fmt/format.h>

#include <fstream>

#include "backend/compile_cache.h"
#include "gpu/generate.h"
#include "support/files.h"
#include "tests/gpu/environment.h"
#include "tests/gpu/examples.h"
#include "tests/gpu/toolkit.h"

namespace plumbline::gpu {
namespace {

using MachineCode = testing::WithNvrtc;

Module module_of(const std::string& name) { return generate(testing::Example(name).program, {}, true).module; }

std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

TEST_F(MachineCode, EveryExampleBuildsForAmpereAndHopper) {
  for (const std::string& name : testing::all_example_names()) {
    const Module module = module_of(name);
    for (const int capability : {80, 90}) {
      EXPECT_TRUE(nvrtc->compile(module, {capability, true}).starts_with("\177ELF")) << name;
    }
  }
}

TEST_F(MachineCode, NoKernelSpillsOnHopper) {
#ifdef PLUMBLINE_CUDA_ROOT
  const std::string ptxas = PLUMBLINE_CUDA_ROOT "/bin/ptxas";
#else
  const std::string ptxas;
#endif
  if (!std::filesystem::exists(ptxas)) GTEST_SKIP() << "ptxas is not installed";
  const testing::TemporaryFolder folder;
  for (const std::string& name : testing::example_names("kernels")) {
    std::ofstream(folder.path / "kernel.ptx") << nvrtc->compile(module_of(name), {90, false});
    const std::string command =
        fmt::format("cd '{}' && '{}' -v -arch=sm_90 kernel.ptx 2>log", folder.path.string(), ptxas);
    ASSERT_EQ(std::system(command.c_str()), 0);
    const std::string log = contents_of(folder.path / "log");
    EXPECT_GT(occurrences(log, "spill stores"), 0) << name;
    EXPECT_EQ(occurrences(log, " 0 bytes spill stores, 0 bytes spill loads"), occurrences(log, "spill stores"))
        << name << '\n'
        << log;
  }
}

}  // namespace
}  // namespace plumbline::gpu
