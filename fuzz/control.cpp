#include "fuzz/control.h"

#include <fmt/format.h>

#include "fuzz/fortran/specimen.h"
#include "verify/registry.h"

namespace plumbline::fuzz {

bool is_transformer(const backend::Backend& backend) { return backend.name().find(':') != std::string::npos; }

Setup control_for(const Setup& setup) {
  Setup control = parse_setup(verify::kControlBackend, setup.target().model.policy, setup.verify);
  control.port_ulps = setup.port_ulps;
  return control;
}

std::optional<Failure> failure_of_control(const Failure& failure) {
  const bool is_wrong = failure.seen.result.verdict == verify::Verdict::Wrong;
  if (!is_wrong || !fortran::is_fortran(failure.specimen.program) || !is_transformer(*failure.setup.backend)) return {};
  Failure control{failure.specimen, control_for(failure.setup)};
  control.seen = observe(control.specimen, control.setup);
  return control.seen.is_fault() ? std::optional(std::move(control)) : std::nullopt;
}

verify::Result excused_by(const Failure& control) {
  return {verify::Verdict::Undecided,
          fmt::format("its result is wrong, but the untouched source fails on `{}` too ({}), so it is not to blame",
                      verify::kControlBackend, symptom_of(control.seen.result))};
}

}  // namespace plumbline::fuzz
