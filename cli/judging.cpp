#include "cli/judging.h"

#include <filesystem>

#include "cli/values.h"
#include "verify/external/families.h"
#include "verify/report.h"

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

}  // namespace

Option JudgingOptions::policy_option() {
  return {"--policy", &policy, "NAME", "What a backend may do to floating-point arithmetic",
          names_of(interp::kPolicies)};
}

Option JudgingOptions::libm_option() {
  return {"--libm", &libm, "NAME", "Whose errors to allow in maths functions", names_of(interp::kLibms)};
}

Option JudgingOptions::max_width_option() {
  return {"--max-width", &max_width, "X",
          "Bounds wider than X times the field's size decide nothing [default: 1e-9; 1e-3 with float32]"};
}

Option JudgingOptions::loop_steps_option() {
  return {"--max-loop-steps", &max_loop_steps, "N", "The rounds after which a point's loop counts as endless"};
}

Option JudgingOptions::timeout_option() {
  return {"--timeout", &timeout, "TIME", "How long a backend may take to compile, and to run"};
}

Option JudgingOptions::python_option() {
  return {"--python", &pythons, "PATH",
          "The Python, or the environment, that holds GT4Py or PSyclone; may be repeated"};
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
    if (!verify::has_adapter(spec)) all.push_back(spec);
    for (std::size_t n = 0; verify::has_adapter(spec) && n < pythons.size(); ++n)
      all.push_back(spec + ",python=" + pythons[n]);
  }
  return all;
}

void JudgingOptions::choose_python() const {
  if (pythons.size() > 1) throw usage_error("this command takes `--python` only once");
  (void)on_pythons({});
}

Options JudgingOptions::criteria_options() {
  return {policy_option(), libm_option(), max_width_option(), loop_steps_option()};
}

Options JudgingOptions::options() {
  Options all = criteria_options();
  all.insert(all.end(), {timeout_option(), python_option()});
  return all;
}

verify::Criteria JudgingOptions::criteria() const {
  const interp::ErrorModel usual;
  return {{named(interp::kPolicies, policy, usual.policy), named(interp::kLibms, libm, usual.libm)},
          max_width < 0 ? std::nullopt : std::optional(max_width)};
}

verify::VerifyOptions JudgingOptions::verify_options() const {
  return {timeout, criteria().max_width, {max_loop_steps}};
}

verify::Target JudgingOptions::target(const std::string& spec) const {
  verify::Target chosen = verify::parse_target(spec, criteria().model.policy);
  chosen.model.libm = named(interp::kLibms, libm, chosen.model.libm);
  return chosen;
}

Outcome outcome_of(const std::string& label, const ir::Program& program, const verify::Result& result,
                   interp::ErrorModel model) {
  ir::Json json = verify::to_json(program, result);
  json.set("policy", name_of(model.policy)).set("libm", name_of(model.libm));
  return {status_of(result.verdict), std::string(name_of(result.verdict)),
          verify::indented(label + ": " + verify::render(program, result), 2), std::move(json)};
}

}  // namespace plumbline::cli
