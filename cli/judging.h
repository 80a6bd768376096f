// The options that say what a backend may do, and how long it may take.
#pragma once

#include "cli/options.h"
#include "verify/verify.h"

namespace plumbline::cli {

struct JudgingOptions {
  std::string policy;  ///< Empty unless it is given.
  std::string libm;
  std::optional<double> max_width;
  std::optional<std::int64_t> port_ulps;
  bool rigorous = false;
  std::vector<std::string> outputs;
  std::int64_t max_loop_steps = interp::Limits{}.loop_steps;
  Seconds timeout = backend::kDefaultTimeout;
  std::vector<std::string> pythons;

  void declare_policy(CLI::App& app, const std::string& fallback = "the backend's own, else contract");
  void declare_libm(CLI::App& app);
  void declare_max_width(CLI::App& app);
  void declare_port_ulps(CLI::App& app);
  void declare_rigorous(CLI::App& app);
  void declare_outputs(CLI::App& app);
  void declare_loop_steps(CLI::App& app);
  void declare_python(CLI::App& app);
  /// `--timeout` and `--python`.
  void declare_backend(CLI::App& app);
  /// All but those two and `--outputs`.
  void declare_criteria(CLI::App& app);

  [[nodiscard]] std::optional<interp::Policy> given_policy() const;
  /// For arrays from a backend of which nothing else is known.
  [[nodiscard]] verify::Criteria criteria() const;
  [[nodiscard]] verify::VerifyOptions verify_options() const;
  /// Puts `--python` into effect, before any backend is looked up. With several, each of `specs` that runs on Python
  /// becomes one for each. Throws `InputError`.
  [[nodiscard]] std::vector<std::string> on_pythons(const std::vector<std::string>& specs) const;
  /// The same for a command that takes one backend.
  void choose_python() const;
  /// From text such as `cpu,scan=outer`. Throws `InputError`.
  [[nodiscard]] backend::Target target(const std::string& spec) const;
};

}  // namespace plumbline::cli
