#include "fuzz/reduce.h"

#include <algorithm>
#include <sstream>

#include "backend/failure.h"
#include "backend/protocol/plain.h"
#include "fuzz/control.h"
#include "fuzz/fortran/specimen.h"
#include "fuzz/shrink/needs.h"
#include "verify/registry.h"

namespace plumbline::fuzz {
namespace {

using verify::Verdict;

/// Nothing if the deadline cut the run short, which is no verdict on the backend.
std::optional<Observation> observe_until(const Specimen& specimen, Setup setup, Clock::time_point deadline) {
  const Seconds left = deadline - Clock::now();
  if (left.count() <= 0) return std::nullopt;
  const bool cut = left < setup.verify.timeout;
  if (cut) setup.verify.timeout = left;
  Observation seen = observe(specimen, setup);
  if (seen.result.verdict == Verdict::Unavailable) throw backend::Unavailable(seen.result.message);
  if (cut && seen.result.verdict == Verdict::TimedOut) return std::nullopt;
  return seen;
}

/// A hang costs the whole timeout each time that it is seen, so the search takes a shorter one. The call itself,
/// once it is built, takes milliseconds.
Setup impatient(const Failure& failure) {
  Setup setup = failure.setup;
  if (symptom_of(failure.seen.result) == name_of(Verdict::TimedOut)) {
    setup.verify.timeout = std::min(setup.verify.timeout, std::max(setup.verify.timeout / 8, Seconds(2)));
    if (fortran::is_fortran(failure.specimen.program)) setup.patience = Seconds(0.4);
  }
  return setup;
}

/// A transformer has dozens of passes, each of which would cost a build, so there only the blamed one is tried.
std::vector<std::string> cures_of(const Failure& failure, const std::string& blamed, Clock::time_point deadline) {
  std::vector<std::string> cures;
  for (const auto& [pass, off] : passes_of(failure.setup)) {
    if (fortran::is_fortran(failure.specimen.program) && pass != blamed) continue;
    Setup setup = failure.setup;
    setup.options[pass] = off;
    const std::optional<Observation> seen = observe_until(failure.specimen, setup, deadline);
    if (seen && status_of(seen->result.verdict) == verify::Status::Agreed) cures.push_back(pass + "=" + off);
  }
  return cures;
}

Evidence evidence_of(const Failure& failure) {
  const verify::Result& result = failure.seen.result;
  if (!result.judgement || result.judgement->verdict != Verdict::Wrong ||
      failure.specimen.program.language != ir::Language::GTScript)
    return {};
  const interp::Binding binding(failure.specimen.program, failure.specimen.call);
  return {binding.place_of(result.judgement->fields.front().worst.element)};
}

class Reducer {
 public:
  Reducer(Failure failure, const ShrinkOptions& options)
      : best_(std::move(failure)), symptom_(symptom_of(best_.seen.result)), options_(options) {
    best_.specimen = as_given_to(*best_.setup.backend, best_.specimen);
    best_.setup.stop_after = best_.seen.result.stage;
    options_.reads_text = best_.setup.backend->reads_text();
    // The optimisers of gt4py.next take as long as a compiler.
    const bool is_slow =
        best_.setup.stop_after.empty() || (best_.specimen.program.script && best_.setup.stop_after != "parse");
    options_.one_round = best_.setup.backend->profile().pack > 1 && is_slow;
    std::erase_if(options_.shunned,
                  [&](const Pattern& pattern) { return shows_any(best_.specimen.program, {pattern}); });
  }

  Reduction run() {
    // The options that build packs fastest serve the search too, and are dropped at its end.
    const Setup quick = built_soonest(best_.setup);
    const backend::Settings quickest = quick.backend->profile().pack_options;
    if (quickest.empty()) drop_options();
    if (!quickest.empty() && quick.options != best_.setup.options) still_fails(Specimen(best_.specimen), quick);
    if (fortran::is_fortran(best_.specimen.program)) isolate_pass();
    const Test test = [&](const Specimen& candidate) {
      return still_fails(candidate, best_.setup) ? std::optional(evidence_of(best_)) : std::nullopt;
    };
    (void)shrink(best_.specimen, evidence_of(best_), test, options_);
    drop_options();
    best_.setup.stop_after.clear();
    if (fortran::is_fortran(best_.specimen.program)) prefer_control();
    std::string pass =
        blame(best_, options_.deadline, fortran::is_fortran(best_.specimen.program) ? options_.likely_pass : "");
    std::vector<std::string> cures =
        pass == kNoPass ? std::vector<std::string>() : cures_of(best_, pass, options_.deadline);
    const bool finished = Clock::now() < options_.deadline;
    return {best_, std::move(pass), std::move(cures), tests_, finished, needs_of(best_, options_.deadline)};
  }

 private:
  bool still_fails(const Specimen& specimen, const Setup& setup) {
    std::optional<Observation> seen = observe_until(specimen, setup, options_.deadline);
    ++tests_;
    if (!seen || symptom_of(seen->result) != symptom_) return false;
    best_ = {specimen, setup, std::move(*seen)};
    return true;
  }

  /// A transformer has many faults, and with only one pass on the search cannot slip to another's.
  void isolate_pass() {
    const std::string blamed = options_.likely_pass = blame(best_, options_.deadline, options_.likely_pass);
    if (blamed == kUnknownPass) return;
    Setup alone = best_.setup;
    for (const auto& [pass, off] : passes_of(best_.setup)) {
      if (pass != blamed) alone.options[pass] = off;
    }
    if (alone.options != best_.setup.options) still_fails(Specimen(best_.specimen), alone);
  }

  /// Where the control fails, `verify` gives a verdict on nothing but the control.
  void prefer_control() {
    const Setup control = control_for(best_.setup);
    if (control.backend->name() == best_.setup.backend->name()) still_fails(Specimen(best_.specimen), control);
  }

  void drop_options() {
    const auto try_with = [&](backend::Settings fewer) {
      Setup setup = best_.setup;
      setup.options = std::move(fewer);
      // Another policy would be another question.
      return setup.target().model == best_.setup.target().model && still_fails(Specimen(best_.specimen), setup);
    };
    if (best_.setup.options.size() > 1 && try_with({})) return;
    for (const auto& option : backend::Settings(best_.setup.options)) {
      backend::Settings fewer = best_.setup.options;
      fewer.erase(option.first);
      try_with(fewer);
    }
  }

  Failure best_;
  std::string symptom_;
  ShrinkOptions options_;
  int tests_ = 0;
};

}  // namespace

backend::Target Setup::target() const {
  backend::Target made = backend::make_target(backend, options, policy);
  made.stop_after = stop_after;
  made.patience = patience;
  made.model.port_ulps = port_ulps;
  return made;
}

backend::Settings options_in(const std::string& spec, const backend::Backend& backend) {
  backend::Settings options;
  std::istringstream given(spec.substr(backend.name().size()));
  for (std::string option; std::getline(given, option, ',');) {
    const std::size_t equals = option.find('=');
    if (equals != std::string::npos) options[option.substr(0, equals)] = option.substr(equals + 1);
  }
  return options;
}

Setup parse_setup(const std::string& spec, std::optional<interp::Policy> policy, const verify::VerifyOptions& options) {
  const backend::Target target = verify::parse_target(spec, policy);
  return {target.backend, options_in(target.spec, *target.backend), policy, options};
}

Setup built_soonest(Setup setup) {
  for (const auto& [name, value] : setup.backend->profile().pack_options) setup.options[name] = value;
  return setup;
}

Setup strict_if_able(Setup setup) {
  const backend::Target target = setup.target();
  const auto fma = setup.options.find("fma");
  const bool is_able = setup.backend->profile().strict && (fma == setup.options.end() || fma->second == "off");
  if (is_able && !setup.policy && target.model.policy == interp::Policy::Contract)
    setup.policy = interp::Policy::Strict;
  return setup;
}

std::int64_t port_ulps_from(const Stored& stored) {
  if (stored.integer() < 0 || stored.integer() > interp::kMostPortUlps)
    stored.refuse("a number of ulp that `--port-ulps` takes");
  return stored.integer();
}

Specimen as_given_to(const backend::Backend& backend, Specimen specimen) {
  if (specimen.program.language != ir::Language::GTScript || !backend.profile().lowered ||
      !backend::has_additions(specimen.program))
    return specimen;
  try {
    specimen.program = backend::without_additions(specimen.program);
    specimen.source = specimen.program.pos.source->text;
  } catch (const backend::Unsupported&) {
    // The backend will say so.
  }
  return specimen;
}

Observation observe(const Specimen& specimen, const Setup& setup) {
  ir::check_call(specimen.program, specimen.call);
  verify::Judge judge(specimen.program, specimen.call, setup.verify.limits);
  const backend::Target target = setup.target();
  const backend::Execution execution =
      std::move(backend::execute(target, specimen.program, {&specimen.call, 1}, setup.verify.timeout).front());
  verify::Criteria criteria{target.model, setup.verify.standard};
  criteria.standard.needs_a_number = false;
  Failure failure{specimen, setup, {verify::judge_execution(judge, execution, criteria)}};
  const std::optional<Failure> control = failure_of_control(failure);
  return control ? Observation{excused_by(*control)} : std::move(failure.seen);
}

std::vector<std::pair<std::string, std::string>> passes_of(const Setup& setup) {
  const backend::Settings settings = setup.target().settings;
  const auto holds = [](const std::vector<std::string>& names, const std::string& name) {
    return std::find(names.begin(), names.end(), name) != names.end();
  };
  std::vector<std::pair<std::string, std::string>> passes;
  for (const backend::Switch& option : setup.backend->switches()) {
    if (!holds(option.values, "off") && !holds(setup.backend->stages(), option.name)) continue;
    const std::string off = holds(option.values, "off") ? "off" : option.values.back();
    if (settings.at(option.name) != off) passes.emplace_back(option.name, off);
  }
  return passes;
}

std::string blame(const Failure& failure, Clock::time_point deadline, const std::string& likely) {
  const auto passes = passes_of(failure.setup);
  if (passes.empty()) return std::string(kUnknownPass);
  // With the first `failing` passes on it fails, and with the first `passing` it does not.
  std::ptrdiff_t passing = -1, failing = std::ssize(passes);
  const std::ptrdiff_t guess =
      std::ranges::find(passes, likely, [](const auto& pass) { return pass.first; }) - passes.begin();
  while (failing - passing > 1) {
    std::ptrdiff_t on = passing < 0 ? 0 : (passing + failing) / 2;
    if (guess < failing && guess >= passing && guess < std::ssize(passes)) on = guess > passing ? guess : guess + 1;
    Setup setup = impatient(failure);
    for (auto pass = passes.begin() + on; pass != passes.end(); ++pass) setup.options[pass->first] = pass->second;
    const std::optional<Observation> seen = observe_until(failure.specimen, setup, deadline);
    if (!seen) return std::string(kUnknownPass);
    (seen->is_fault() ? failing : passing) = on;
  }
  return failing == 0 ? std::string(kNoPass) : passes[failing - 1].first;
}

std::optional<Forms> needs_of(const Failure& failure, Clock::time_point deadline) {
  if (failure.setup.backend->profile().pack > 1 || failure.specimen.program.language == ir::Language::Fortran)
    return std::nullopt;
  const std::string symptom = symptom_of(failure.seen.result);
  const Setup setup = impatient(failure);
  const Forms needs = measure_needs(failure.specimen, [&](const Specimen& variant) {
    const std::optional<Observation> seen = observe_until(variant, setup, deadline);
    return seen && symptom_of(seen->result) == symptom;
  });
  return Clock::now() < deadline ? std::optional(needs) : std::nullopt;
}

Reduction reduce(const Failure& failure, const ShrinkOptions& options) {
  Reduction reduction = Reducer({failure.specimen, impatient(failure), failure.seen}, options).run();
  Failure& small = reduction.failure;
  if (small.setup.verify.timeout == failure.setup.verify.timeout && !small.setup.patience) return reduction;
  small.setup.verify = failure.setup.verify;
  small.setup.patience.reset();
  const std::optional<Observation> seen = observe_until(small.specimen, small.setup, options.deadline);
  if (!seen || !seen->is_fault()) return {failure, reduction.pass, {}, reduction.tests, false};
  small.seen = *seen;
  return reduction;
}

}  // namespace plumbline::fuzz
