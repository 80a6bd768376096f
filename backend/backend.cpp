#include "backend/backend.h"

#include <fmt/format.h>

#include <algorithm>

#include "ir/spelling.h"

namespace plumbline::backend {

Target make_target(const BackendRef& backend, const Settings& given, std::optional<interp::Policy> policy) {
  Target target{backend, backend->name()};
  backend->configure(given, target);
  for (const auto& [name, value] : given) target.spec += fmt::format(",{}={}", name, value);
  target.model = backend->error_model(target.settings);
  target.model.policy = policy.value_or(target.model.policy);

  const auto fma = target.settings.find("fma");
  if (target.model.policy != interp::Policy::Strict || fma == target.settings.end()) return target;
  if (given.contains(fma->first) && fma->second != "off") {
    throw bad_option(fmt::format("`{}` fuses multiplies and adds, which the strict policy forbids", target.spec),
                     "leave `fma` out, or use `--policy contract`");
  }
  fma->second = "off";
  return target;
}

std::optional<Failure> failure_to_take(const Backend& backend, ir::Language language) {
  if (std::ranges::count(backend.profile().languages, language) > 0) return std::nullopt;
  return Failure{Failure::Kind::Unsupported, fmt::format("it does not take {}", title_of(language))};
}

std::vector<Execution> execute(const Target& target, const ir::Program& program, std::span<const ir::Call> calls,
                               Seconds timeout, AfterFailure after) {
  if (const auto failure = failure_to_take(*target.backend, program.language))
    return std::vector<Execution>(calls.size(), {failure});
  return target.backend->execute(target, program, calls, timeout, after);
}

}  // namespace plumbline::backend
