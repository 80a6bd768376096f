#include "fuzz/known.h"

#include <algorithm>

#include "backend/failure.h"
#include "front/parse.h"
#include "fuzz/fortran/specimen.h"
#include "fuzz/shrink/needs.h"
#include "ir/print.h"

namespace plumbline::fuzz {
namespace {

/// How many known faults may lie over one another in a program.
constexpr int kMostRewrites = 6;

bool passes(const Observation& seen) { return status_of(seen.result.verdict) == verify::Status::Agreed; }

Failure run_instead(Specimen specimen, const Failure& failure) {
  Observation seen = observe(specimen, failure.setup);
  if (seen.result.verdict == verify::Verdict::Unavailable) throw backend::Unavailable(seen.result.message);
  return {std::move(specimen), failure.setup, std::move(seen)};
}

Specimen as_printed(const Specimen& specimen) {
  if (specimen.program.language != ir::Language::GTScript) return specimen;
  const std::string source = ir::print(specimen.program);
  return {source, front::parse_text(source).program, specimen.call};
}

/// The run of `failure` without one of the needs of `fault`, the rarest that can be taken out. It passes or fails.
std::optional<Failure> without(const Finding& fault, const Failure& failure) {
  const Specimen printed = as_printed(failure.specimen);
  const std::multiset<std::string> forms = count_forms(printed.program);
  const Forms required = required_by(fault);
  std::vector<std::string> needs(required.begin(), required.end());
  std::ranges::stable_sort(needs, {}, [&](const std::string& need) { return forms.count(need); });
  for (const std::string& need : needs) {
    std::optional<Specimen> rewritten = rewrite_away(printed, need);
    if (!rewritten) continue;
    Failure rest = run_instead(std::move(*rewritten), failure);
    if (rest.seen.is_fault()) return rest;
    if (!passes(rest.seen)) continue;
    // Printing inlines functions and externals. If that alone is the cure, the rewriting shows nothing.
    const bool lost_text = failure.setup.backend->reads_text() && printed.source != failure.specimen.source;
    if (lost_text && forms.contains(need) && !run_instead(printed, failure).seen.is_fault()) return std::nullopt;
    return rest;
  }
  return std::nullopt;
}

bool has_needs_of(const Finding& fault, const Failure& failure) {
  return std::ranges::includes(forms_of(failure.specimen.program), required_by(fault));
}

const std::string& pass_of(Recognition& open) {
  return open.pass ? *open.pass : open.pass.emplace(blame(open.failure));
}

/// A fault that needs no form cannot be rewritten away, so only its pass can point to it.
bool has_pass_of(const Finding& fault, Recognition& open) {
  const std::string& pass = fault.signature.pass;
  if (fault.needs.empty() && (pass == kNoPass || pass == kUnknownPass)) return false;
  return pass == kUnknownPass || may_be_same_pass(pass, pass_of(open));
}

}  // namespace

KnownFaults::KnownFaults(const std::vector<Finding>& findings, Setup setup) : setup_(std::move(setup)) {
  const std::string name = setup_.backend->name();
  for (const Finding& finding : findings) {
    if (are_siblings(finding.signature.backend, name)) entries_.push_back({finding, finding.signature.backend == name});
  }
}

KnownFaults::State KnownFaults::try_out(Finding& finding, bool is_own) const try {
  constexpr int kRuns = 3;  // A race may pass by chance.
  const Setup setup = is_own ? setup_of(finding, setup_.backend, setup_.verify.timeout)
                      : finding.overrules && finding.found().policy == "strict" ? strict_if_able(setup_)
                                                                                : setup_;
  Failure failure{specimen_of(finding.saved), built_soonest(setup)};
  failure.seen = observe(failure.specimen, failure.setup);
  const int runs = !is_own ? 0 : failure.setup.options == setup.options ? kRuns - 1 : kRuns;
  for (int run = 0; run < runs && !failure.seen.is_fault(); ++run) {
    failure = {failure.specimen, setup, observe(failure.specimen, setup)};
    if (!passes(failure.seen)) break;
  }
  if (!failure.seen.is_fault()) return is_own && !passes(failure.seen) ? State::Stands : State::Passes;
  if (!are_alike(symptom_of(failure.seen.result), finding.signature.symptom))
    return is_own ? State::Stands : State::FailsOtherwise;

  finding.place = place_in(failure.seen.result.message);  // Lines move from release to release.
  // The families of a transformer share their passes, and the backends of GT4Py do not.
  if (!is_own && finding.language != ir::Language::Fortran) finding.signature.pass = kUnknownPass;
  finding.signature.backend = setup_.backend->name();
  if (finding.shrunk && !finding.needs_measured && finding.place.empty()) {
    finding.needs = needs_of(failure).value_or(finding.needs);
  }
  return State::Stands;
} catch (const InputError&) {
  return is_own ? State::Stands : State::Passes;
} catch (const backend::Unavailable&) {
  return State::Stands;  // It has failed, and only its needs went unmeasured.
}

KnownFaults::State KnownFaults::state_of(Entry& entry) {
  if (entry.state == State::Untried) entry.state = try_out(entry.finding, entry.is_own);
  return entry.state;
}

Json KnownFaults::try_out(std::int64_t number) {
  Entry& entry = entries_[number];
  const auto state = static_cast<std::int64_t>(state_of(entry));
  const Finding& finding = entry.finding;
  return Json::object({{"state", state},
                       {"place", finding.place},
                       {"signature", to_json(finding.signature)},
                       {"needs", finding.needs}});
}

void KnownFaults::adopt(std::int64_t number, const Stored& tried) {
  Entry& entry = entries_[number];
  const std::vector<std::string> needs = tried["needs"].texts();
  entry.state = static_cast<State>(tried["state"].integer());
  entry.finding.place = tried["place"].text();
  entry.finding.signature = signature_from(tried["signature"]);
  entry.finding.needs = {needs.begin(), needs.end()};
}

std::vector<const Finding*> KnownFaults::fixed() {
  std::vector<const Finding*> findings;
  for (Entry& entry : entries_) {
    if (entry.is_own && state_of(entry) == State::Passes) findings.push_back(&entry.finding);
  }
  return findings;
}

std::vector<const Finding*> KnownFaults::failing() {
  std::vector<const Finding*> findings;
  for (Entry& entry : entries_) {
    if (state_of(entry) != State::Passes) findings.push_back(&entry.finding);
  }
  return findings;
}

std::vector<const Finding*> KnownFaults::standing_with(const std::string& symptom) {
  std::vector<const Finding*> findings;
  for (Entry& entry : entries_) {
    if (are_alike(entry.finding.signature.symptom, symptom) && state_of(entry) == State::Stands)
      findings.push_back(&entry.finding);
  }
  std::ranges::stable_sort(findings, std::greater{}, [](const Finding* finding) { return finding->needs.size(); });
  return findings;
}

Recognition KnownFaults::recognise(Failure failure) { return recognise(std::move(failure), kMostRewrites); }

Recognition KnownFaults::recognise(Failure given, int rewrites) {
  Recognition open{std::move(given)};
  const Failure& failure = open.failure;
  const auto put_down_to = [&](const Finding* fault) {
    return Recognition{failure, fault, open.pass.value_or(fault->signature.pass)};
  };
  const std::string symptom = symptom_of(failure.seen.result), place = place_in(failure.seen.result.message);
  std::vector<const Finding*> faults = standing_with(symptom);
  for (const Finding* fault : faults) {
    if (!place.empty() && fault->place == place) return put_down_to(fault);
  }
  std::erase_if(faults, [&](const Finding* fault) { return !place.empty() && !fault->place.empty(); });
  // A transformer has dozens of faults, and one search for the pass rules out most.
  if (fortran::is_fortran(failure.specimen.program))
    std::erase_if(faults, [&](const Finding* fault) { return !has_pass_of(*fault, open); });
  for (const Finding* fault : faults) {
    if (is_told_by_pass(*fault) && fault->signature.pass == pass_of(open)) return put_down_to(fault);
  }
  for (const Finding* fault : faults) {
    if (rewrites == 0 || !has_needs_of(*fault, failure)) continue;
    std::optional<Failure> rest = without(*fault, failure);
    if (!rest && !fault->needs.empty()) continue;
    if (rest && rest->seen.is_fault()) {
      Recognition second = recognise(std::move(*rest), rewrites - 1);
      // A known refusal that the rewriting ran into says nothing on the failure that it started from.
      if (!second.is_settled() || are_alike(symptom_of(second.failure.seen.result), symptom)) return second;
    }
    if (has_pass_of(*fault, open)) return put_down_to(fault);
  }
  return open;
}

Diagnosis KnownFaults::diagnose(Failure failure, std::string key, const ShrinkOptions& options) {
  for (int rewrites = kMostRewrites;; --rewrites) {
    Reduction reduction = reduce(failure, options);
    const Finding shrunk = make_finding(reduction, make_finding(failure, std::string(kUnknownPass), ""));
    std::vector<const Finding*> faults = standing_with(shrunk.signature.symptom);
    std::erase_if(faults, [&](const Finding* fault) {
      // What was cut short is no evidence for a fault, but may be some against it.
      return shrunk.shrunk ? !explains(*fault, shrunk)
                           : key_of(*fault) != key || !has_needs_of(*fault, reduction.failure);
    });
    if (faults.empty() || rewrites == 0) return {std::move(reduction)};
    if (const auto same = std::ranges::find(faults, key, [](const Finding* fault) { return key_of(*fault); });
        same != faults.end()) {
      return {std::move(reduction), *same};
    }

    // Shrinking may have slipped from another fault to this one.
    const Finding* fault = faults.front();
    if (fault->needs.empty() || !has_needs_of(*fault, failure)) return {std::move(reduction), fault};
    std::optional<Failure> rest = without(*fault, failure);
    if (!rest) return {std::move(reduction)};
    if (!rest->seen.is_fault()) return {std::move(reduction), fault};
    Recognition second = recognise(std::move(*rest));
    if (second.is_settled()) return {std::move(reduction), fault};
    key = second.key();
    failure = std::move(second.failure);
  }
}

}  // namespace plumbline::fuzz
