#include "fuzz/fortran/specimen.h"

#include "ir/routine.h"
#include "verify/inputs.h"

namespace plumbline::fuzz::fortran {

Outline outline_of(const ir::Program& program) { return Outline(program.routine->text); }

Specimen read_specimen(const std::shared_ptr<const Source>& source, front::ParseOptions options, data::Npz inputs) {
  ir::Program program;
  std::size_t absent = 0;
  do {
    absent = options.absent.size();
    program = front::parse(source, options).program;
    for (const std::string& name : program.routine->may_be_absent) {
      if (!inputs.find(name)) options.absent.insert(name);
    }
  } while (options.absent.size() != absent);
  ir::Call call = verify::bind_routine(program, std::move(inputs));
  return {source->text, std::move(program), std::move(call)};
}

Specimen read_specimen(std::string text, const front::ParseOptions& options, Arrays inputs) {
  return read_specimen(std::make_shared<const Source>(Source{"kernel.f90", std::move(text)}), options,
                       {std::move(inputs)});
}

}  // namespace plumbline::fuzz::fortran
