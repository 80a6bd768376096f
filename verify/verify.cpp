#include "verify/verify.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "support/files.h"
#include "verify/judge/sample.h"

namespace plumbline::verify {

Verdict verdict_of(const backend::Failure& failure) {
  switch (failure.kind) {
    case backend::Failure::Kind::Crashed: return Verdict::Crashed;
    case backend::Failure::Kind::TimedOut: return Verdict::TimedOut;
    case backend::Failure::Kind::Refused: return Verdict::Refused;
    case backend::Failure::Kind::Unsupported: return Verdict::Unsupported;
    case backend::Failure::Kind::Unavailable: break;
  }
  return Verdict::Unavailable;
}

Result judge_execution(Judge& judge, const backend::Execution& execution, const Criteria& criteria) {
  Result result;
  std::vector<std::string> sentences;
  if (execution.failure) {
    result.verdict = verdict_of(*execution.failure);
    result.stage = execution.failure->stage;
    result.cause = execution.failure->cause;
    sentences.push_back(execution.failure->message);
  } else {
    result.judgement = judge.judge(execution.arrays, criteria);
    result.verdict = execution.trespasses.empty() ? result.judgement->verdict : Verdict::Wrong;
    result.unchecked_inputs = execution.unreturned_inputs;
  }
  if (result.verdict == Verdict::Undecided && result.judgement->is_vacuous()) {
    sentences.emplace_back(result.judgement->points == 0
                               ? "nothing was checked: on these inputs the stencil writes no point"
                               : "nothing was checked: on these inputs each result is NaN or infinite");
  }
  if (status_of(result.verdict) == Status::Fault) judge.require_meaning_everywhere();
  sentences.insert(sentences.end(), execution.trespasses.begin(), execution.trespasses.end());
  result.message = fmt::format("{}", fmt::join(sentences, "\n"));
  return result;
}

Result judge_file(Judge& judge, data::Npz actual, const Criteria& criteria) {
  const ir::Program& program = judge.program();
  require_outputs(program, criteria.standard.outputs);
  backend::Execution execution;
  const std::vector<std::optional<ir::Halo>> halos = ir::compute_halos(program);
  for (ir::FieldId id = 0; id < halos.size(); ++id) {
    const ir::Field& field = program.fields[id];
    if (!halos[id] || field.role == ir::Role::Scalar || !actual.find(field.name)) continue;
    execution.arrays.insert(actual.arrays.extract(field.name));
  }
  try {
    return judge_execution(judge, execution, criteria);
  } catch (const NoMeaning&) {
    throw;
  } catch (const InputError& error) {
    Diagnostic in_file = error.diagnostic();
    if (in_file.pos.source) in_file.notes.push_back({in_file.pos, "the parameter is declared here"});
    in_file.pos = whole_file(actual.path);
    throw InputError(std::move(in_file));
  }
}

Result judge_expected(Judge& judge, const data::Npz& expected, Standard standard) {
  standard.needs_a_number = false;
  data::Npz whole = expected;
  // A Fortran case leaves out what does not change.
  for (ir::FieldId id = 0; judge.program().routine && id < judge.call().arguments.size(); ++id) {
    const std::string& name = judge.program().fields[id].name;
    if (!whole.find(name)) whole.arrays[name] = judge.call().arguments[id].array;
  }
  return judge_file(judge, std::move(whole), {.standard = std::move(standard), .exact_passes = true});
}

Verifier::Verifier(const ir::Program& program, std::span<const ir::Call> calls, const VerifyOptions& options)
    : program_(program), calls_(calls), options_(options) {
  require_outputs(program, options.standard.outputs);
  judges_.reserve(calls.size());
  for (const ir::Call& call : calls) {
    ir::check_call(program, call);
    judges_.emplace_back(
        program, call, options.limits,
        options.sample > 0 ? sample_columns(program, call, options.sample, options.sample_seed) : interp::Columns{});
  }
}

std::vector<Result> Verifier::verify(const backend::Target& target) {
  const std::vector<backend::Execution> executions = execute(target, program_, calls_, options_.timeout);
  std::vector<Result> results;
  for (std::size_t n = 0; n < executions.size(); ++n) {
    results.push_back(judge_execution(judges_[n], executions[n], {target.model, options_.standard, options_.charts}));
  }
  return results;
}

std::optional<ir::Element> widest_element(const ir::Program& program, const ir::Call& call, const Criteria& criteria,
                                          const interp::Limits& limits) {
  constexpr std::int64_t kSearchedColumns = 1000;
  Judge judge(program, call, limits, sample_columns(program, call, kSearchedColumns, 0));
  return judge.judge(judge.ieee(), criteria).widest_at;
}

}  // namespace plumbline::verify
