#include "verify/project/routine.h"

#include "front/fortran/read.h"
#include "front/fortran/search.h"
#include "ir/routine.h"
#include "support/text.h"
#include "verify/project/variables.h"

namespace plumbline::verify {

void set_up_routine(Subject& subject, const Config& file, const Settings& typed) {
  front::ParseOptions& parsing = subject.stored.parse_options;
  const auto take_settings = [&] {
    subject.settings = file.settings_for(subject.path, lower_case(parsing.stencil), subject.project->vocabulary);
    subject.settings.overlay(typed);
    parsing.definitions = subject.settings.constants;
    for (const std::string& name : subject.settings.bare_macros) parsing.definitions[name] = "1";
    parsing.default_real = subject.settings.default_real.value_or(4);
    parsing.roots = subject.settings.include;
    for (const std::filesystem::path& folder : subject.project->code_bases)
      std::ranges::copy(front::fortran::folders_below(folder), std::back_inserter(parsing.roots));
  };
  take_settings();
  if (!parsing.stencil.empty() || file.path().empty()) return;
  parsing.stencil = front::fortran::default_routine(subject.stored.source, parsing);
  take_settings();
}

void require_no_domain(const Settings& typed) {
  if (!typed.domain && !typed.origins && typed.layout.axes.empty()) return;
  throw usage_error(
      "`--domain`, `--origin` and `--axes` do not apply to Fortran, whose declarations give each array its bounds",
      "choose a size with `--range NAME=N`");
}

void bind_routine_to(Subject& subject, data::DataFile file) {
  front::ParseOptions& parsing = subject.stored.parse_options;
  // Without one argument, a routine may come to ask about another.
  for (std::size_t known = 0;; known = parsing.absent.size()) {
    for (const std::string& name : subject.parsed.program.routine->may_be_absent) {
      if (!file.values.find(name)) parsing.absent.insert(name);
    }
    if (parsing.absent.size() == known) break;
    subject.parsed.program = front::parse(subject.stored.source, parsing).program;
  }
  ir::Program& program = subject.parsed.program;
  subject.call =
      bind_routine(program, std::move(file.values), given_values(ir::parameters_of(program), subject.settings.values));
  const std::vector<std::optional<ir::Halo>> used = ir::compute_halos(program);
  for (ir::FieldId id = 0; id < used.size(); ++id) {
    if (used[id] && !program.fields[id].starts_undefined)
      subject.masks.insert(file.masks.extract(program.fields[id].name));
  }
}

}  // namespace plumbline::verify
