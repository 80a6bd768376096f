#include <fmt/format.h>

#include <utility>

#include "bench/benchmark.h"
#include "cli/command.h"
#include "cli/judging.h"
#include "cli/scale.h"
#include "cli/subject_options.h"
#include "report/output_files.h"
#include "report/subject.h"

namespace plumbline::cli {
namespace {

class Bench final : public Command {
 public:
  void declare(CLI::App& app) override {
    add_path(app, paths_);
    add_backend(app, lineup_.backends,
                "A backend to time; may be repeated [default: cpu, and cuda where it is available]");
    add(app, "--against", lineup_.peers, "gt4py|NAME[,OPTION=VALUE]...",
        "A peer for the first backend, or GT4Py's three for CPUs; may be repeated");
    app.add_flag("--oracle", lineup_.oracle, "Time the oracle, on one thread, against gt4py:debug");
    add(app, "--plot", plot_.path, "FILE", "Draw the times as SVG");
    add(app, "--repeats", lineup_.repeats, "N", "How many runs to time");
    scale_.declare(app);
    subject_.declare(app);
    judging_.declare_criteria(app);
    judging_.declare_backend(app);
  }

  Outcome run() override {
    verify::Loader loader = subject_.loader();
    const std::vector<verify::Located> located = loader.locate_all(paths_);
    check_options();
    report::check_outputs({plot_}, loader.sources_of(located));
    judging_.choose_python();
    bench::Benchmark benchmark(lineup_);
    Outcome chosen = benchmark.choose_targets(std::bind_front(&JudgingOptions::target, &judging_));
    if (chosen.status != verify::Status::Agreed && (!benchmark.has_targets() || !lineup_.peers.empty())) return chosen;
    const Outcome timed = report::for_each_stencil(located, [&](const verify::Located& each, Outcome& outcome) {
      benchmark.time(loader, each, scale_.applied_to(judging_.verify_options(), loader.seed), outcome);
    });

    Outcome whole = benchmark.summary();
    const std::string table = std::exchange(whole.text, "");
    merge(whole, chosen);
    merge(whole, timed);
    whole.text += table;
    if (!plot_.path.empty()) write_report(plot_, plot(benchmark.standings()), whole);
    return whole;
  }

 private:
  void check_options() const {
    if (lineup_.repeats < 1) throw usage_error("--repeats must be at least 1");
    if (lineup_.oracle && !(lineup_.backends.empty() && lineup_.peers.empty() && plot_.path.empty() && !scale_.sample))
      throw usage_error("`--oracle` takes no `--backend`, `--against`, `--plot` or `--sample`");
  }

  std::vector<std::string> paths_;
  bench::Lineup lineup_;
  report::OutputFile plot_{"--plot", "", report::FileKind::Svg};
  ScaleOptions scale_;
  SubjectOptions subject_;
  JudgingOptions judging_;
};

}  // namespace

CommandEntry bench_command() {
  return {"bench", "Time backends against each other and the memory, and verify what was timed",
          fmt::format("Without --domain or --inputs, a file runs on {},{},{}. Bandwidth counts each field once.\n\n"
                      "Examples:\n  plumbline bench examples/kernels --against gt4py --sample 500 --plot bench.svg\n"
                      "  plumbline bench diffusion.py --backend cuda --backend cuda,block=64x4 --domain 1024,1024,80",
                      bench::kDefaultDomain.i, bench::kDefaultDomain.j, bench::kDefaultDomain.k),
          std::make_unique<Bench>()};
}

}  // namespace plumbline::cli
