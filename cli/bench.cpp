#include "verify/bench.h"

#include <fmt/core.h>

#include "cli/judging.h"
#include "cli/outcome.h"
#include "cli/paths.h"
#include "cli/subject.h"
#include "cli/vacuous.h"
#include "cli/values.h"
#include "verify/sample.h"

namespace plumbline::cli {
namespace {

using ir::Json;

constexpr const char* kDefaultDomain = "256,256,80";

void add_figures(const verify::Measurement& measured, Outcome& outcome) {
  const double seconds = verify::median(measured.seconds), copy_seconds = verify::median(measured.copy_seconds);
  const auto bytes = static_cast<double>(measured.bytes);
  outcome.text += fmt::format("    {:.4g} ms, {:.4g} GB/s: {:.0f}% of a copy's {:.4g} GB/s ({:.4g} MB, median of {})\n",
                              1e3 * seconds, bytes / seconds / 1e9, 100 * copy_seconds / seconds,
                              bytes / copy_seconds / 1e9, bytes / 1e6, measured.seconds.size());
  outcome.json.set("bytes", measured.bytes)
      .set("seconds", seconds)
      .set("bytes_per_second", bytes / seconds)
      .set("copy_bytes_per_second", bytes / copy_seconds)
      .set("fraction_of_copy", copy_seconds / seconds)
      .set("all_seconds", Json::list_of(measured.seconds));
}

void note_sample(const interp::Boxes& boxes, const ir::Index3& domain, Outcome& outcome) {
  std::int64_t columns = 0;
  for (const interp::Box& box : boxes) columns += (box.i_end - box.i_begin) * (box.j_end - box.j_begin);
  outcome.json.set("sampled_columns", boxes.empty() ? Json() : Json(columns));
  if (boxes.empty()) return;
  outcome.text += fmt::format("  verdicts are on a sample: {} of {} columns\n", columns, domain.i * domain.j);
}

class Bench final : public Command {
 public:
  Options options() override {
    return joined(
        {{path_option(paths_),
          {"--backend,-b", &backends_, "NAME[,OPTION=VALUE]...",
           "A backend to time; may be repeated [default: cpu, and cuda where it is available]"},
          {"--repeats", &repeats_, "N", "How many runs to time"},
          {"--sample", &sample_, "N", "Verify only about N columns, corners first, and all halos [default: all]"}},
         subject_.options(),
         judging_.options()});
  }

  Outcome run() override {
    if (repeats_ < 1) throw usage_error("--repeats must be at least 1");
    judging_.choose_python();
    Outcome whole = choose_targets();
    if (targets_.empty()) return whole;
    const Outcome timed = for_each_stencil(subject_.locate_all(paths_),
                                           [&](const Located& located, Outcome& outcome) { time(located, outcome); });
    absorb(whole, timed);
    add_keys(whole.json, timed.json);
    return whole;
  }

 private:
  /// Sets `targets_` to those that are available, and says what each runs on.
  Outcome choose_targets() {
    Outcome outcome;
    Json::List listed;
    for (const std::string& spec : backends_.empty() ? std::vector<std::string>{"cpu", "cuda"} : backends_) {
      const verify::Target target = judging_.target(spec);
      const verify::Availability found = verify::availability_of(*target.backend);
      if (found.available) targets_.push_back(target);
      outcome.text += fmt::format("{}: {}{}\n", spec, found.available ? "" : "unavailable: ", found.detail);
      listed.push_back(Json::Object{{"backend", spec}, {"available", found.available}, {"detail", found.detail}});
    }
    if (targets_.size() < std::max<std::size_t>(backends_.size(), 1)) {
      absorb(outcome, {verify::Status::NoVerdict, "unavailable"});
    }
    outcome.json.set("backends", std::move(listed));
    return outcome;
  }

  void time(const Located& located, Outcome& outcome) const {
    SubjectOptions given = subject_;
    if (given.typed.domain.empty() && given.inputs.empty() && !ir::is_case(located.path))
      given.typed.domain = kDefaultDomain;
    const Subject subject = given.load(located.path, located.stencil);
    require_output(subject.parsed.program);
    introduce(subject, outcome);

    const ir::Program& program = subject.parsed.program;
    const verify::VerifyOptions options = judging_.verify_options();
    const interp::Boxes boxes =
        sample_ > 0 ? verify::sample_columns(program, subject.call.domain, sample_, subject_.seed) : interp::Boxes{};
    note_sample(boxes, subject.call.domain, outcome);
    verify::Judge judge =
        explaining_inputs(subject, [&] { return verify::Judge(program, subject.call, options.limits, boxes); });
    Json::List results;
    for (const verify::Target& target : targets_) {
      const verify::Measurement measured = verify::measure(target, program, subject.call, judge, repeats_, options);
      Outcome timed = outcome_of(target.spec, program, measured.result, target.model);
      if (!measured.seconds.empty()) add_figures(measured, timed);
      absorb(outcome, timed);
      results.push_back(timed.json.set("backend", target.spec).set("layout", name_of(target.layout)));
    }
    outcome.json.set("results", std::move(results));
  }

  std::vector<std::string> paths_, backends_;
  std::int64_t repeats_ = 10, sample_ = 0;
  SubjectOptions subject_;
  JudgingOptions judging_;
  std::vector<verify::Target> targets_;
};

}  // namespace

CommandEntry bench_command() {
  return {"bench", "Time backends beside a plain copy, and verify what was timed",
          fmt::format("Without --domain or --inputs, a file runs on {}. Bandwidth counts each field once.\n\n"
                      "Examples:\n  plumbline bench examples/kernels\n"
                      "  plumbline bench diffusion.py --backend cuda --backend cuda,block=64x4 --domain 1024,1024,80",
                      kDefaultDomain),
          std::make_unique<Bench>()};
}

}  // namespace plumbline::cli
