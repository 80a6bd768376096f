#include "fuzz/inquiry.h"

#include "backend/protocol/parcel.h"
#include "fuzz/fortran/specimen.h"
#include "fuzz/next/specimen.h"
#include "ir/print.h"
#include "ir/routine.h"
#include "ir/script.h"
#include "ir/script_call.h"

namespace plumbline::fuzz {
namespace {

/// As one file that needs no other module and no externals.
Specimen specimen_for(const backend::Backend& backend, const verify::Subject& subject) {
  const ir::Program& program = subject.parsed.program;
  if (fortran::is_fortran(program)) return {program.routine->text, program, subject.call};
  if (program.script)
    return next::read_specimen(program.script->text, program.name,
                               front::make_case("", program, subject.call).inputs.arrays,
                               ir::origins_of(program, subject.call));
  // Its failure may need the functions, which printing inlines.
  if (backend.reads_text() && backend::parsed_alone(program))
    return {subject.stored.source->text, program, subject.call};
  const std::string source = ir::print(program);
  return {source, front::parse_text(source).program, subject.call};
}

}  // namespace

Failure try_subject(const verify::Subject& subject, const Setup& setup) {
  const Specimen specimen = specimen_for(*setup.backend, subject);
  return {specimen, setup, observe(specimen, setup)};
}

Finding unshrunk_finding(const Failure& failure, const std::optional<Finding>& earlier) {
  Finding finding = make_finding(failure, std::string(kUnknownPass), failure.setup.backend->availability().detail);
  if (!earlier) return finding;
  finding.program = earlier->program;
  finding.saved.found->seed = earlier->found().seed;
  return finding;
}

Conclusion inquire(const Failure& failure, const Finding& unshrunk, const std::vector<Finding>& known,
                   const ShrinkOptions& options) {
  KnownFaults faults(known, failure.setup);
  const Recognition first = faults.recognise(failure);
  if (first.is_settled()) return {unshrunk, first.known->folder};
  const auto [reduction, fault] = faults.diagnose(first.failure, first.key(), options);
  return {make_finding(reduction, unshrunk), fault ? std::optional(fault->folder) : std::nullopt, reduction.tests};
}

}  // namespace plumbline::fuzz
