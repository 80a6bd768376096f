#pragma once

#include <gtest/gtest.h>

#include <algorithm>

#include "front/case.h"
#include "report/result.h"
#include "verify/inputs.h"
#include "verify/registry.h"

namespace plumbline::testing {

inline const std::filesystem::path kExamples = PLUMBLINE_SOURCE_DIR "/examples";

/// A case, or a kernel on seeded inputs.
struct Example {
  /// `name` is a path within `examples`. The default domain is no multiple of any block, and spans several.
  explicit Example(const std::string& name, ir::Index3 domain = {37, 11, 9}) {
    if (name.ends_with(".py")) {
      program = front::parse(front::read_source(kExamples / name)).program;
      call = verify::default_call(program, {.domain = domain});
    } else {
      front::Case stored = front::load_case(kExamples / name);
      program = front::parse(stored.source, stored.parse_options).program;
      call = ir::make_call(program, std::move(stored.inputs), stored.origins, stored.domain);
    }
  }

  [[nodiscard]] verify::Result verify(const std::string& backend, interp::Policy policy = interp::Policy::Contract,
                                      const verify::VerifyOptions& options = {}) const {
    return verify::Verifier(program, {&call, 1}, options).verify(verify::parse_target(backend, policy)).front();
  }

  void expect_agreement(const std::string& backend) const {
    const verify::Result result = verify(backend);
    EXPECT_EQ(status_of(result.verdict), verify::Status::Agreed) << backend << ": " << report::render(result);
  }

  ir::Program program;
  ir::Call call;
};

/// Those in `examples/folder` that are not meant to be rejected.
inline std::vector<std::string> example_names(const std::string& folder) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(kExamples / folder)) {
    const bool is_case = exists(entry.path() / "case.json");
    if (is_case ? !front::load_case(entry.path()).rejected : entry.path().extension() == ".py") {
      names.push_back(folder + "/" + entry.path().filename().string());
    }
  }
  std::sort(names.begin(), names.end());
  return names;
}

inline std::vector<std::string> all_example_names() {
  std::vector<std::string> names = example_names("cases");
  for (const std::string& name : example_names("kernels")) names.push_back(name);
  return names;
}

}  // namespace plumbline::testing
