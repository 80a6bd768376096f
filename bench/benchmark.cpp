#include "bench/benchmark.h"

#include <fmt/format.h>

#include <algorithm>

#include "bench/triad.h"
#include "ir/spelling.h"
#include "report/subject.h"
#include "support/machine.h"

namespace plumbline::bench {
namespace {

using report::Outcome;
using Words = std::vector<std::string>;

/// `gt4py` stands for its backends that build code for a CPU.
Words expanded(const Words& peers) {
  Words specs;
  for (const std::string& peer : peers) {
    const Words more =
        peer == "gt4py" ? Words{"gt4py:gt:cpu_ifirst", "gt4py:gt:cpu_kfirst", "gt4py:dace:cpu"} : Words{peer};
    specs.insert(specs.end(), more.begin(), more.end());
  }
  return specs;
}

/// Other compilers' adapters have defaults that suit a campaign. Here all get the same threads, which wait alike.
void share_thread_settings() {
  setenv("OMP_NUM_THREADS", std::to_string(usable_cpus()).c_str(), 0);
  setenv("OMP_WAIT_POLICY", "passive", 0);
}

bool runs_on_host(const backend::Target& target) { return target.backend->runs_on_host(); }

void add_figures(const Measurement& measured, std::optional<double> triad, Outcome& outcome) {
  const double seconds = median(measured.seconds), rate = static_cast<double>(measured.bytes) / seconds;
  outcome.text += fmt::format("    {:.4g} ms, {:.4g} GB/s", 1e3 * seconds, rate / 1e9);
  outcome.json["bytes"] = measured.bytes;
  outcome.json["seconds"] = seconds;
  outcome.json["bytes_per_second"] = rate;
  if (!measured.copy_seconds.empty()) {
    const double share = median(measured.copy_seconds) / seconds;
    outcome.text += fmt::format(": {:.0f}% of a copy's {:.4g} GB/s", 100 * share, rate / share / 1e9);
    outcome.json["copy_bytes_per_second"] = rate / share;
    outcome.json["fraction_of_copy"] = share;
  }
  if (triad) {
    outcome.text += fmt::format(", {:.0f}% of the triad's", 100 * rate / *triad);
    outcome.json["fraction_of_triad"] = rate / *triad;
  }
  outcome.text +=
      fmt::format(" ({:.4g} MB, median of {})", static_cast<double>(measured.bytes) / 1e6, measured.seconds.size());
  if (measured.first_result_seconds) {
    outcome.text += fmt::format("; first result in {:.3g} s", *measured.first_result_seconds);
    outcome.json["first_result_seconds"] = *measured.first_result_seconds;
  }
  outcome.text += "\n";
  outcome.json["all_seconds"] = measured.seconds;
}

void note_sample(const interp::Columns& sample, Outcome& outcome) {
  const std::int64_t columns = std::ranges::count(sample, true);
  outcome.json["sampled_columns"] = sample.empty() ? Json() : Json(columns);
  if (!sample.empty())
    outcome.text += fmt::format("  verdicts are on a sample: {} of {} columns\n", columns, sample.size());
}

}  // namespace

Benchmark::Benchmark(Lineup lineup) : lineup_(std::move(lineup)) { share_thread_settings(); }

Outcome Benchmark::choose_targets(const std::function<backend::Target(const std::string&)>& target_of) {
  const bool is_default = lineup_.backends.empty() && lineup_.peers.empty() && !lineup_.oracle;
  Words specs = lineup_.oracle             ? Words{"gt4py:debug"}
                : is_default               ? Words{"cpu", "cuda"}
                : lineup_.backends.empty() ? Words{"cpu"}
                                           : lineup_.backends;
  const Words peers = expanded(lineup_.peers);
  specs.insert(specs.end(), peers.begin(), peers.end());

  Outcome outcome;
  for (const std::string& spec : specs) {
    const backend::Target target = target_of(spec);
    const auto [available, detail] = target.backend->availability();
    outcome.text += fmt::format("{}: {}{}\n", spec, available ? "" : "unavailable: ", detail);
    outcome.json["backends"].push_back({{"backend", spec}, {"available", available}, {"detail", detail}});
    if (!available) continue;
    targets_.push_back(target);
    standings_.backends.push_back(target.spec);
  }
  if (targets_.size() < (is_default ? 1 : specs.size())) absorb(outcome, {verify::Status::NoVerdict, "unavailable"});
  standings_.first_peer = targets_.size() - std::min(targets_.size(), peers.size());
  return outcome;
}

std::optional<double> Benchmark::triad() {
  if (lineup_.oracle || std::ranges::none_of(targets_, runs_on_host)) return std::nullopt;
  const std::optional<Triad> measured = measure_triad();
  if (!measured) return std::nullopt;
  threads_ = measured->threads;
  return measured->bytes_per_second;
}

void Benchmark::time(verify::Loader loader, const verify::Located& located, const verify::VerifyOptions& options,
                     Outcome& outcome) {
  if (!loader.typed.domain && loader.inputs.empty() && !front::is_case(located.path)) {
    loader.typed.domain = lineup_.oracle ? kOracleDomain : kDefaultDomain;
  }
  const verify::Subject subject = loader.load(located.path, located.stencil);
  if (const ir::Language language = subject.parsed.program.language; language != ir::Language::GTScript)
    throw usage_error("`bench` times GTScript, and this is " + std::string(title_of(language)));
  const ir::Program& program = subject.parsed.program;
  verify::require_output(program);
  report::introduce(subject, outcome);
  verify::Verifier verifier = verifier_for(subject, options);
  note_sample(verifier.judge(0).sample(), outcome);

  Standing row{.stencil = program.name, .triad = triad()};
  row.measurements = measure(targets_, program, subject.call, verifier.judge(0), lineup_.repeats, options);
  report_row(row, outcome);
  if (lineup_.oracle)
    outcome.json.update(race_.add(subject, row.measurements[0], targets_[0], lineup_.repeats, options.limits));
  standings_.rows.push_back(std::move(row));
}

void Benchmark::report_row(const Standing& row, Outcome& outcome) const {
  Json results = Json::array();
  for (std::size_t n = 0; n < targets_.size(); ++n) {
    const Measurement& measured = row.measurements[n];
    Outcome timed = report::outcome_of(targets_[n], measured.result);
    if (!measured.seconds.empty()) add_figures(measured, runs_on_host(targets_[n]) ? row.triad : std::nullopt, timed);
    absorb(outcome, timed);
    results.push_back(timed.json);
  }
  if (row.triad) outcome.json["triad_bytes_per_second"] = *row.triad;
  if (const std::optional<Comparison> compared = compare(standings_, row)) {
    outcome.json.update({{"speedup", compared->speedup}, {"best_peer", targets_[compared->best_peer].spec}});
    if (compared->first_result_speedup) outcome.json["first_result_speedup"] = *compared->first_result_speedup;
  }
  outcome.json["results"] = std::move(results);
}

Outcome Benchmark::summary() const {
  Outcome outcome = lineup_.oracle ? race_.summarise(standings_.backends.front()) : summarise(standings_);
  outcome.json["threads"] = or_null(threads_);
  return outcome;
}

}  // namespace plumbline::bench
