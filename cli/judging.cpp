#include "cli/judging.h"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <filesystem>

#include "verify/families.h"
#include "verify/registry.h"

namespace plumbline::cli {
namespace {

template <class Values>
std::vector<std::string> names_of(const Values& values) {
  std::vector<std::string> names;
  for (const auto value : values) names.emplace_back(name_of(value));
  return names;
}

template <class Value, std::size_t kCount>
Value named(const std::array<Value, kCount>& values, const std::string& name, Value otherwise) {
  for (const Value value : values) {
    if (name_of(value) == name) return value;
  }
  return otherwise;
}

/// Each of `lists` has names between commas.
std::set<std::string> names_in(const std::vector<std::string>& lists) {
  std::set<std::string> all;
  for (const std::string& list : lists) {
    std::vector<std::string> names;
    for (const std::string& name : boost::split(names, list, boost::is_any_of(","))) all.insert(boost::trim_copy(name));
  }
  if (all.contains("")) throw usage_error("`--outputs` has an empty name", "write it as in `--outputs t,qv`");
  return all;
}

}  // namespace

void JudgingOptions::declare_policy(CLI::App& app, const std::string& fallback) {
  add(app, "--policy", policy, "NAME", "What a backend may do to floating-point arithmetic [default: " + fallback + "]")
      ->check(CLI::IsMember(names_of(interp::kPolicies)));
}

void JudgingOptions::declare_libm(CLI::App& app) {
  add(app, "--libm", libm, "NAME", "Whose errors to allow in maths functions")
      ->check(CLI::IsMember(names_of(interp::kLibms)));
}

void JudgingOptions::declare_max_width(CLI::App& app) {
  add(app, "--max-width", max_width, "X",
      "Bounds wider than X times a point's own value prove nothing [default: 1e-9; 1e-3 where float32 rounded]");
}

void JudgingOptions::declare_port_ulps(CLI::App& app) {
  add(app, "--port-ulps", port_ulps, "N",
      fmt::format("Under `port`, how far each operand and result may be off [default: {}]", interp::kDefaultPortUlps));
}

void JudgingOptions::declare_rigorous(CLI::App& app) {
  app.add_flag("--rigorous", rigorous, "Pass only what the bounds prove, and run no witnesses");
}

void JudgingOptions::declare_outputs(CLI::App& app) {
  add(app, "--outputs", outputs, "NAME,...", "Judge only these outputs [default: all]");
}

void JudgingOptions::declare_loop_steps(CLI::App& app) {
  add(app, "--max-loop-steps", max_loop_steps, "N", "The rounds after which a point's loop counts as endless");
}

void JudgingOptions::declare_python(CLI::App& app) {
  add(app, "--python", pythons, "PATH",
      "The Python, or the environment, that holds GT4Py or PSyclone; may be repeated");
}

void JudgingOptions::declare_backend(CLI::App& app) {
  add(app, "--timeout", timeout, "TIME", "How long a backend may take to compile, and to run");
  declare_python(app);
}

void JudgingOptions::declare_criteria(CLI::App& app) {
  declare_policy(app);
  declare_port_ulps(app);
  declare_libm(app);
  declare_max_width(app);
  declare_rigorous(app);
  declare_loop_steps(app);
}

std::vector<std::string> JudgingOptions::on_pythons(const std::vector<std::string>& specs) const {
  for (const std::string& python : pythons) {
    if (std::error_code ignored; python.find('/') == std::string::npos || std::filesystem::exists(python, ignored))
      continue;
    throw usage_error("`--python` names `" + python + "`, which does not exist",
                      "give an interpreter, or an environment's folder");
  }
  if (pythons.size() == 1) setenv("PLUMBLINE_PYTHON", pythons.front().c_str(), 1);
  if (pythons.size() < 2) return specs;
  std::vector<std::string> all;
  for (const std::string& spec : specs) {
    const bool runs_on_python = verify::family_of(spec) && verify::family_of(spec)->environment == "python";
    if (!runs_on_python) all.push_back(spec);
    for (std::size_t n = 0; runs_on_python && n < pythons.size(); ++n) all.push_back(spec + ",python=" + pythons[n]);
  }
  return all;
}

void JudgingOptions::choose_python() const {
  if (pythons.size() > 1) throw usage_error("this command takes `--python` only once");
  (void)on_pythons({});
}

std::optional<interp::Policy> JudgingOptions::given_policy() const {
  return policy.empty() ? std::nullopt : std::optional(criteria().model.policy);
}

verify::Criteria JudgingOptions::criteria() const {
  interp::ErrorModel model;
  model.policy = named(interp::kPolicies, policy, model.policy);
  model.libm = named(interp::kLibms, libm, model.libm);
  if (port_ulps > interp::kMostPortUlps)
    throw usage_error(fmt::format("`--port-ulps` may be at most {}", interp::kMostPortUlps));
  model.port_ulps = port_ulps.value_or(model.port_ulps);
  return {model, {max_width, rigorous, names_in(outputs)}};
}

verify::VerifyOptions JudgingOptions::verify_options() const {
  return {timeout, criteria().standard, {max_loop_steps}};
}

backend::Target JudgingOptions::target(const std::string& spec) const {
  backend::Target chosen = verify::parse_target(spec, given_policy());
  chosen.model.libm = named(interp::kLibms, libm, chosen.model.libm);
  chosen.model.port_ulps = criteria().model.port_ulps;
  return chosen;
}

}  // namespace plumbline::cli
