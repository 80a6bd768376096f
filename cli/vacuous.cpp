#include "cli/vacuous.h"

#include <fmt/core.h>

#include <cmath>
#include <cstring>

#include "cli/outcome.h"
#include "ir/walk.h"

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

}  // namespace

void require_output(const ir::Program& program) {
  const std::vector<bool> written = ir::written_fields(program);
  for (ir::FieldId id = 0; id < written.size(); ++id) {
    if (written[id] && ir::is_parameter(program.fields[id].role)) return;
  }
  throw ir::InputError({program.pos, "this stencil writes no parameter, so it has no result",
                        "assign to a parameter; any other name makes a temporary", "no-output"});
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
                        subject.seed ? "the inputs were random; give `--inputs` with values that suit the stencil"
                                     : "use inputs on which the stencil computes something",
                        "idle-output"});
  }
  add_warnings(outcome, warnings);
}

verify::Result unless_vacuous(const Subject& subject, verify::Result result) {
  if (subject.seed && result.verdict == verify::Verdict::Identical && result.judgement->points == 0) {
    result.verdict = verify::Verdict::Undecided;
    result.message = "on these random inputs the stencil writes no point; give `--inputs`";
  }
  return result;
}

}  // namespace plumbline::cli
