// For results that are known to be right: how many would stay undecided, by the number of witnesses and by the factor
// on their spread.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

#include "front/case.h"
#include "fuzz/finding.h"
#include "fuzz/generate.h"
#include "report/result.h"
#include "verify/judge/field_result.h"
#include "verify/judge/numbers.h"

namespace plumbline::verify {
namespace {

constexpr const char* kUsage =
    "usage: calibrate_witnesses POLICY CASE RESULT.npz WITNESSES      counts points\n"
    "       calibrate_witnesses POLICY BACKEND PROGRAMS WITNESSES     counts generated programs";
constexpr std::array kWitnesses{2, 4, 8, 16, 32, 64, 128, 256, 1024, 4096};
constexpr std::array kFactors{1.0, 2.0, 4.0, 8.0, 16.0};

using Table = std::array<std::array<std::int64_t, kFactors.size()>, kWitnesses.size()>;

struct OpenPoints {
  std::vector<ir::Element> spots;
  std::vector<Point> points;
};

/// Those that the bounds alone leave undecided.
OpenPoints open_points(Judge& judge, const Arrays& actual, Criteria criteria) {
  criteria.standard.rigorous = true;
  OpenPoints open;
  for (const FieldReport& field : judge.judge(actual, criteria).fields) {
    const ir::FieldId id = field.worst.element.field;
    if (field.verdict == Verdict::Wrong) throw std::runtime_error(field.name + " is wrong");
    const FieldResult result{judge.program().fields[id], id, {}, actual.at(field.name), judge.ieee().at(field.name)};
    for (std::int64_t index = 0; index < std::ssize(field.elements); ++index) {
      if (field.elements[index]) open.spots.push_back({id, index}), open.points.push_back(result.point_at(index));
    }
  }
  return open;
}

/// All that differ from `ieee`, whatever their bounds.
OpenPoints differing_points(const Judge& judge, const Arrays& actual) {
  OpenPoints open;
  for (ir::FieldId id = 0; id < judge.call().arguments.size(); ++id) {
    const ir::Field& field = judge.program().fields[id];
    if (!actual.contains(field.name)) continue;
    const FieldResult result{field, id, {}, actual.at(field.name), judge.ieee().at(field.name)};
    for (std::int64_t index = 0; index < result.ieee.size(); ++index) {
      const Point point = result.point_at(index);
      if (distance_between(point.actual, point.ieee) > 0)
        open.spots.push_back({id, index}), open.points.push_back(point);
    }
  }
  return open;
}

/// Hears one more witness on the points that `left` numbers, in their columns alone.
void hear_on(const Judge& judge, const OpenPoints& open, const std::vector<std::size_t>& left, int witness,
             const Criteria& criteria, std::vector<Hearing>& hearings) {
  interp::Columns columns = judge.no_columns();
  std::vector<ir::Element> spots;
  for (const std::size_t n : left) {
    const ir::Element& spot = spots.emplace_back(open.spots[n]);
    columns[ir::grid_of(judge.program(), judge.call(), spot.field).column_of(spot.index).value()] = true;
  }
  const auto testimonies = interp::run_witness(judge.program(), judge.call(), criteria.model, witness, spots, columns);
  // Past the last that a verdict hears, all count towards the spread, to show how far legal executions go.
  const int heard_as = witness > interp::kWitnessesAtTies ? interp::kUsualWitnesses : witness;
  for (std::size_t at = 0; at < left.size(); ++at) {
    if (testimonies[at]) hear(hearings[left[at]], heard_as, *testimonies[at], open.points[left[at]], criteria);
  }
}

/// A point that has passed stays passed, as in a verdict.
void count_undecided(const Judge& judge, const OpenPoints& open, const Criteria& criteria, int most, Table& counts) {
  std::vector<Hearing> hearings(open.points.size());
  std::vector<std::vector<std::size_t>> left(kFactors.size(), std::vector<std::size_t>(hearings.size()));
  for (auto& each : left) std::iota(each.begin(), each.end(), 0);
  for (int witness = interp::kAsWritten, row = 0; !left[0].empty() && witness <= std::min(most, kWitnesses.back());
       ++witness) {
    hear_on(judge, open, left[0], witness, criteria, hearings);
    for (std::size_t f = 0; f < kFactors.size(); ++f) {
      std::erase_if(left[f], [&](std::size_t n) {
        return !is_beyond_appeal(open.points[n], {.hearing = hearings[n]}) &&
               vouches_for(open.points[n], hearings[n], kFactors[f]);
      });
      if (witness == kWitnesses[row]) counts[row][f] += std::ssize(left[f]);
    }
    row += witness == kWitnesses[row];
  }
}

Table of_case(const std::string& folder, const std::string& result, interp::Policy policy, int most) {
  const fuzz::Specimen specimen = fuzz::specimen_of(front::load_case(folder));
  const Arrays actual = data::read_npz(result).arrays;
  const Judge judge(specimen.program, specimen.call);
  Table points{};
  const OpenPoints open = differing_points(judge, actual);
  fmt::print("{} points differ from ieee\n", open.points.size());
  count_undecided(judge, open, {{policy}}, most, points);
  return points;
}

/// Also prints the report on each call that does not pass.
Table of_program(std::int64_t index, fuzz::Setup setup, int most) {
  const fuzz::Generated generated = fuzz::generate(0, index, {fuzz::parse_features("no-special-values")});
  setup.options = fuzz::choose_options(0, index, setup.backend->switches(), setup.options);
  const backend::Target target = setup.target();
  const std::vector<backend::Execution> runs = execute(target, generated.program, generated.calls);
  Table points{};
  for (std::size_t n = 0; n < runs.size(); ++n) {
    Judge judge(generated.program, generated.calls[n]);
    const Criteria criteria{target.model, {.needs_a_number = false}};
    const Result result = judge_execution(judge, runs[n], criteria);
    if (status_of(result.verdict) != Status::Agreed) {
      fmt::print("program {}, call {}, {}: {}", index, n, target.spec, report::render(result));
      std::fflush(stdout);
    }
    if (status_of(result.verdict) != Status::Fault)
      count_undecided(judge, open_points(judge, runs[n].arrays, criteria), criteria, most, points);
  }
  return points;
}

Table of_programs(std::int64_t count, const fuzz::Setup& setup, int most) {
  Table programs{};
  for (std::int64_t index = 0; index < count; ++index) {
    const Table points = of_program(index, setup, most);
    for (std::size_t n = 0; n < kWitnesses.size() * kFactors.size(); ++n) {
      programs[n / kFactors.size()][n % kFactors.size()] += points[n / kFactors.size()][n % kFactors.size()] > 0;
    }
  }
  return programs;
}

void print(const Table& counts, int most) {
  fmt::print("witnesses{:8}\n", fmt::join(kFactors, ""));
  for (std::size_t row = 0; row < kWitnesses.size() && kWitnesses[row] <= most; ++row)
    fmt::print("{:9}{:8}\n", kWitnesses[row], fmt::join(counts[row], ""));
}

void calibrate(const std::vector<std::string>& words) {
  if (words.size() != 4 || (words[0] != "contract" && words[0] != "port")) throw std::runtime_error(kUsage);
  const interp::Policy policy = words[0] == "port" ? interp::Policy::Port : interp::Policy::Contract;
  const int most = std::stoi(words[3]);
  print(front::is_case(words[1]) ? of_case(words[1], words[2], policy, most)
                                 : of_programs(std::stoll(words[2]), fuzz::parse_setup(words[1], policy, {}), most),
        most);
}

}  // namespace
}  // namespace plumbline::verify

int main(int count, char** arguments) try {
  plumbline::verify::calibrate({arguments + 1, arguments + count});
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
