#include "cli/vacuous.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "cli/outcome.h"
#include "ir/walk.h"
#include "verify/report.h"

namespace plumbline::cli {
namespace {

bool gains_a_number(const ir::Array& before, const ir::Array& after) {
  return ir::with_native_type(after.type, [&]<class T>(T) {
    const auto old_values = before.as<T>(), new_values = after.as<T>();
    for (std::size_t n = 0; n < new_values.size(); ++n) {
      if (!std::isnan(new_values[n]) && std::memcmp(&new_values[n], &old_values[n], sizeof(T)) != 0) return true;
    }
    return false;
  });
}

void warn_of_idle_outputs(const Subject& subject, const ir::Arrays& ieee, Outcome& outcome) {
  std::vector<ir::Diagnostic> warnings;
  for (ir::FieldId id = 0; id < subject.call.arguments.size(); ++id) {
    const ir::Field& field = subject.parsed.program.fields[id];
    const ir::Array& before = subject.call.arguments[id].array;
    const auto after = ieee.find(field.name);
    if (after == ieee.end() || gains_a_number(before, after->second)) continue;
    warnings.push_back({field.pos,
                        fmt::format("on these inputs `{}` {}, so the verdict says little about it", field.name,
                                    before == after->second ? "keeps all its values" : "changes only to NaN"),
                        subject.seed
                            ? "the inputs were random; give `--range` or `--inputs` with values that suit the stencil"
                            : "use inputs on which the stencil computes something",
                        "idle-output"});
  }
  add_warnings(outcome, warnings);
}

/// A function's line counts as run if it did in any call.
std::vector<ir::SourcePos> lines_never_run(const ir::Program& program, const interp::StatementSet& stored) {
  std::set<std::pair<const ir::Source*, int>> seen;
  for (const ir::Stmt* stmt : stored) seen.emplace(stmt->pos.source.get(), stmt->pos.line);
  std::vector<ir::SourcePos> lines;
  ir::for_each_stmt(program, [&](const ir::Stmt& stmt) {
    const bool stores = std::holds_alternative<ir::Assign>(stmt.node);
    if (stores && seen.emplace(stmt.pos.source.get(), stmt.pos.line).second) lines.push_back(stmt.pos);
  });
  return lines;
}

void warn_of_idle_statements(const Subject& subject, const verify::Judge& judge, Outcome& outcome) {
  const std::vector<ir::SourcePos> lines = lines_never_run(subject.parsed.program, judge.stored());
  ir::Json::List listed;
  for (const ir::SourcePos& line : lines) listed.push_back(verify::with_position(ir::Json::Object{}, line));
  outcome.json.set("never_ran", std::move(listed));
  if (lines.empty()) return;

  ir::Diagnostic warning{lines[0],
                         fmt::format("this statement never ran {}, so the verdict says nothing about it",
                                     judge.boxes().empty() ? "on these inputs" : "in the sample"),
                         subject.seed ? advice_on_inputs(subject, lines[0]) : "", "never-ran"};
  std::map<std::string, std::vector<int>> others;
  for (const ir::SourcePos& line : std::span(lines).subspan(1))
    others[line.source ? line.source->path : ""].push_back(line.line);
  for (auto& [file, numbers] : others) {
    std::ranges::sort(numbers);
    warning.notes.push_back(
        {{}, fmt::format("nor did line{} {} of {}", numbers.size() > 1 ? "s" : "", fmt::join(numbers, ", "), file)});
  }
  add_warnings(outcome, {warning});
}

}  // namespace

void require_output(const ir::Program& program) {
  const std::vector<bool> written = ir::written_fields(program);
  for (ir::FieldId id = 0; id < written.size(); ++id) {
    if (written[id] && ir::is_parameter(program.fields[id].role)) return;
  }
  throw ir::InputError({program.pos, "this stencil writes no parameter, so it has no result",
                        "assign to a parameter; any other name makes a temporary", "no-output"});
}

void warn_of_idle_parts(const Subject& subject, const verify::Judge& judge, Outcome& outcome) {
  warn_of_idle_outputs(subject, judge.ieee(), outcome);
  warn_of_idle_statements(subject, judge, outcome);
}

verify::Result unless_vacuous(const Subject& subject, verify::Result result) {
  if (subject.seed && result.verdict == verify::Verdict::Identical && result.judgement->points == 0) {
    result.verdict = verify::Verdict::Undecided;
    result.message = "on these random inputs the stencil writes no point; give `--range` or `--inputs`";
  }
  return result;
}

}  // namespace plumbline::cli
