#include "verify/project/subject.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/files.h"
#include "support/text.h"
#include "verify/diagnosis/exercise.h"
#include "verify/judge/masked.h"
#include "verify/project/config.h"
#include "verify/project/routine.h"
#include "verify/project/unmatched.h"
#include "verify/project/variables.h"

namespace plumbline::verify {
namespace {

namespace fs = std::filesystem;

/// For the settings that hold for a whole file.
constexpr const char* kAnyRoutine = "*";

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

front::Case open_case(const Loader& loader, const std::string& path) {
  if (!front::is_case(path)) {
    throw file_error(path, "this folder is not a case: it has no case.json", "give a case, or a .py file", "bad-case");
  }
  const std::pair<const char*, bool> given[] = {
      {"--stencil", !loader.stencil.empty()},         {"-D", !loader.typed.constants.empty()},
      {"--inputs", !loader.inputs.empty()},           {"--domain", loader.typed.domain.has_value()},
      {"--origin", loader.typed.origins.has_value()}, {"--seed", loader.seed != 0},
      {"--range", !loader.typed.ranges.empty()},      {"--default-real", loader.typed.default_real.has_value()},
      {"-D", !loader.typed.bare_macros.empty()},      {"--value", !loader.typed.values.empty()}};
  for (const auto& [name, is_given] : given) {
    if (!is_given) continue;
    throw file_error(path, fmt::format("a case brings its own program and inputs, so `{}` does not apply", name),
                     fmt::format("to choose others, give its file: {}", front::source_of_case(path).string()), "usage");
  }
  return front::load_case(path);
}

/// The least origin that leaves each field its halo.
ir::Index3 least_origin(const ir::Program& program) {
  ir::Index3 least;
  for (const std::optional<ir::Halo>& halo : ir::compute_halos(program)) {
    if (!halo) continue;
    least = {std::max(least.i, halo->before.i), std::max(least.j, halo->before.j), std::max(least.k, halo->before.k)};
  }
  return least;
}

ir::Call call_on_file(Subject& subject, const CallRequest& request, data::Digits digits) {
  const ir::Program& program = subject.parsed.program;
  data::DataFile file = read_data(subject, subject.inputs, digits);
  data::Npz& data = file.values;
  const std::vector<std::optional<ir::Halo>> halos = ir::compute_halos(program);
  for (ir::FieldId id = 0; id < halos.size(); ++id) {
    if (halos[id]) subject.masks.insert(file.masks.extract(program.fields[id].name));
  }
  for (const auto& [name, stored] : subject.settings.layout.variables) {
    if (!data.arrays.contains(name))
      data.unusable.try_emplace(name, fmt::format("is to be read from `{}`, which is not there", stored));
  }
  const std::vector<Diagnostic> doubts = data::doubt_order(data, ir::parameters_of(program), subject.settings.layout);
  subject.parsed.warnings.insert(subject.parsed.warnings.end(), doubts.begin(), doubts.end());
  try {
    return program.script ? ir::make_call(program, std::move(data), request.origins.value_or(ir::Origins{}), {})
                          : infer_call(program, std::move(data), request);
  } catch (const InputError& error) {
    const ir::Index3 least = least_origin(program);
    Diagnostic advised = error.diagnostic();
    for (const Diagnostic& doubt : doubts) advised.notes.push_back({{}, doubt.message + ": " + doubt.help});
    if (advised.rule == "halo-too-small" && !request.origins && least != ir::Index3{}) {
      advised.help =
          fmt::format("say where the domain starts in the arrays; the least that will do is `--origin {},{},{}`",
                      least.i, least.j, least.k);
    } else if (doubts.empty()) {
      throw;
    }
    throw InputError(std::move(advised));
  }
}

bool has_parameter(const ir::Program& program, const std::string& name) {
  return std::ranges::any_of(
      program.fields, [&](const ir::Field& field) { return is_parameter(field.role) && covers(name, field.name); });
}

bool may_have_parameter(const Loader& loader, const Located& located, const std::string& name) try {
  const Subject subject = loader.open(located.path, located.stencil);
  return has_parameter(front::parse(subject.stored.source, subject.stored.parse_options).program, name);
} catch (const InputError&) {
  return front::read_source(located.path)->text.find(name) != std::string::npos;
}

std::vector<Diagnostic> warnings_on_masks(const Subject& subject) {
  std::vector<Diagnostic> warnings;
  for (const auto& [name, mask] : subject.masks) {
    if (mask.covers_all()) continue;
    warnings.push_back({whole_file(subject.inputs),
                        fmt::format("`{}` is masked at {}, by {}, and the stencil takes those for numbers", name,
                                    counted(mask.count, "point"), mask.cause),
                        "", "masked-input"});
  }
  return warnings;
}

/// A misspelt name would leave the parameter as it was without a word.
void require_parameters(const Subject& subject) {
  const ir::Program& program = subject.parsed.program;
  for (const std::string& name : subject.settings.parameters) {
    if (has_parameter(program, name)) continue;
    throw InputError({{},
                      fmt::format("`{}` is no parameter of `{}`", name, program.name),
                      "correct the name",
                      "unknown-parameter",
                      {{program.pos, "the stencil is here"}}});
  }
}

void require_fitting_options(const Settings& typed, bool has_inputs) {
  if (!typed.layout.axes.empty())
    throw usage_error("`--axes` does not apply to gt4py.next",
                      "an array has its field's dimensions in their order; NetCDF's go by their names");
  if (has_inputs && typed.domain)
    throw usage_error("in gt4py.next `--domain` only sizes random inputs",
                      "the program's own `domain=` says which points it computes");
  if (!has_inputs && typed.origins)
    throw usage_error("in gt4py.next `--origin` goes with `--inputs`", "random inputs bring their own origins");
}

}  // namespace

std::vector<Located> Loader::locate_all(const std::vector<std::string>& paths) {
  const Settings& settings = typed;
  for (const std::string& path : paths) {
    project->folders.push_back(is_folder(path) ? fs::path(path) : front::package_around(path));
    if (is_folder(path)) project->code_bases.emplace_back(path);
  }
  std::vector<Located> located = locate(paths, stencil, [&](const std::string& path) {
    if (!front::is_fortran(path)) return front::find_stencils(front::read_source(path));
    const front::Case opened = open(path, kAnyRoutine).stored;
    return front::find_stencils(opened.source, opened.parse_options);
  });
  const bool has_names = !settings.constants.empty() || !settings.parameters.empty();
  for (const Located& each : located) {
    if (!has_names || located.size() < 2 || each.stencil.empty()) continue;
    const std::string text = front::read_source(each.path)->text;
    for (const auto& constant : settings.constants) {
      const std::string& name = constant.first;
      if (text.find(name.substr(name.rfind('.') + 1)) != std::string::npos) shared_names.insert(name);
    }
    for (const std::string& name : settings.parameters) {
      if (may_have_parameter(*this, each, name)) shared_names.insert(name);
    }
  }
  return located;
}

Subject Loader::open(const std::string& path, const std::string& which) const {
  Settings own = typed;
  std::erase_if(own.parameters, [&](const std::string& name) { return shared_names.contains(name); });
  if (is_folder(path)) return {.path = path, .stored = open_case(*this, path), .settings = std::move(own)};

  Subject subject{path, {front::read_source(path), {which.empty() ? stencil : which}}};
  subject.project = project;
  front::ParseOptions& parsing = subject.stored.parse_options;
  const Config file = config.empty() ? Config::nearest(path) : Config::load(config);
  if (front::is_fortran(path)) {
    subject.config = file.path();
    set_up_routine(subject, file, own);
    return subject;
  }
  if (!own.bare_macros.empty()) {
    throw usage_error(fmt::format("`-D` takes NAME=VALUE, not `{}`", *own.bare_macros.begin()),
                      "VALUE is Python, as in `-D N=8` or `-D FLAG=True`");
  }
  if (subject.config = file.path(); !subject.config.empty()) {
    const std::vector<std::string> all = front::find_stencils(subject.stored.source);
    subject.settings = file.settings_for(path, parsing.stencil.empty() && all.size() == 1 ? all[0] : parsing.stencil,
                                         project->vocabulary);
  }
  parsing.optional = shared_names;
  for (const auto& constant : subject.settings.constants) {
    if (!own.constants.contains(constant.first)) parsing.optional.insert(constant.first);
  }
  subject.settings.overlay(own);
  parsing.definitions = subject.settings.constants;
  parsing.externals = subject.settings.externals;
  parsing.roots = subject.settings.include;
  return subject;
}

void Loader::bind(Subject& subject) const {
  const ir::Program& program = subject.parsed.program;
  require_parameters(subject);
  expand_patterns(ir::parameters_of(program), subject.settings.layout);
  if (is_folder(subject.path)) {
    subject.inputs = "inputs.npz";
    if (program.routine) return bind_routine_to(subject, {std::move(subject.stored.inputs)});
    subject.call =
        ir::make_call(program, std::move(subject.stored.inputs), subject.stored.origins, subject.stored.domain);
    return;
  }
  const Settings& own = typed;
  require_dimensions(own, subject.settings, {inputs, actual});
  if (data::are_one_savepoint(inputs, actual, subject.settings.layout))
    throw usage_error("the results would be the inputs themselves", "choose theirs with `--actual-savepoint`");
  if (!inputs.empty() && ((seed != 0 && !seeds_a_sample) || !typed.ranges.empty())) {
    throw usage_error(fmt::format("`{}` chooses random inputs, so it does not go with `--inputs`",
                                  typed.ranges.empty() ? "--seed" : "--range"));
  }
  Settings& settings = subject.settings;
  std::erase_if(settings.ranges,
                [&](const auto& range) { return !inputs.empty() || !has_parameter(program, range.first); });
  if (settings.origins) {
    std::erase_if(settings.origins->by_field, [&](const auto& origin) {
      return !has_parameter(program, origin.first) && !(own.origins && own.origins->by_field.contains(origin.first));
    });
  }
  const CallRequest request{settings.domain, settings.origins, seed, settings.ranges, seeks_tight_bounds};
  subject.inputs = inputs;
  if (inputs.empty() && !own.values.empty())
    throw usage_error("`--value` adds to `--inputs`", "give a random input one value with `--range NAME=VALUE`");
  if (program.routine) require_no_domain(own);
  if (program.script) require_fitting_options(own, !inputs.empty());
  if (!inputs.empty()) {
    // Results that were computed elsewhere came from the inputs as they were before they were saved.
    const data::Digits digits = actual.empty() ? data::Digits::Any : data::Digits::All;
    if (program.routine) {
      bind_routine_to(subject, read_data(subject, inputs, digits));
    } else {
      subject.call = call_on_file(subject, request, digits);
    }
    require_written(program, subject.call, subject.masks, inputs);
    if (actual.empty()) std::ranges::move(warnings_on_masks(subject), std::back_inserter(subject.parsed.warnings));
    return;
  }
  RandomCall random = program.routine  ? random_routine_call(subject.parsed.program, request)
                      : program.script ? random_script_call(program, request)
                                       : random_call(program, request);
  subject.seed = seed;
  subject.call = std::move(random.call);
  settings.ranges = std::move(random.ranges);
  subject.parsed.warnings.insert(subject.parsed.warnings.end(), random.warnings.begin(), random.warnings.end());
}

Subject Loader::load(const std::string& path, const std::string& which) const {
  Subject subject = open(path, which);
  parse(subject);
  bind(subject);
  return subject;
}

std::vector<std::string> Loader::sources_of(const std::vector<Located>& located) const {
  std::vector<std::string> sources{inputs, actual, config};
  for (const Located& each : located) sources.push_back(each.path);
  return sources;
}

std::optional<Diagnostic> Loader::reason_to_reject(Subject& subject, const interp::Limits& limits) const try {
  parse(subject);
  bind(subject);
  static_cast<void>(interp::run_ieee(subject.parsed.program, subject.call, limits));
  return std::nullopt;
} catch (const IllegalProgram& error) {
  return error.diagnostic();
} catch (const NoMeaning& error) {
  return error.diagnostic();
}

data::DataFile read_data(const Subject& subject, const std::string& path, data::Digits digits) {
  const data::Parameters parameters = ir::parameters_of(subject.parsed.program);
  data::DataFile file = data::read_data(path, parameters, subject.settings.layout, digits);
  for (auto& [name, value] : given_values(parameters, subject.settings.values))
    file.values.unusable.erase(name), file.masks.erase(name), file.values.arrays[name] = std::move(value);
  return file;
}

data::DataFile read_results(const Subject& subject, const std::string& path) {
  return data::read_data(path, ir::parameters_of(subject.parsed.program), subject.settings.layout, data::Digits::All,
                         data::Moment::After);
}

void parse(Subject& subject) {
  try {
    subject.parsed = front::parse(subject.stored.source, subject.stored.parse_options);
  } catch (const InputError& error) {
    Diagnostic noted = error.diagnostic();
    if (noted.rule != "missing-external" && noted.rule != "unknown-constant") throw;
    std::ranges::move(notes_on_unmatched(subject), std::back_inserter(noted.notes));
    throw InputError(std::move(noted));
  }
  require_matches(subject);
  std::vector<Diagnostic>& warnings = subject.parsed.warnings;
  warnings.insert(warnings.begin(), subject.stored.warnings.begin(), subject.stored.warnings.end());
}

NoMeaning with_inputs_noted(const Subject& subject, const NoMeaning& error) {
  Diagnostic noted = error.diagnostic();
  if (subject.seed) {
    const ir::Program& program = subject.parsed.program;
    noted.notes.push_back(
        {{},
         fmt::format("the inputs were random{}; {}", ranges_behind(program, noted.pos, subject.settings.ranges),
                     advice_on_inputs(program, noted.pos))});
  }
  for (const Diagnostic& mask : warnings_on_masks(subject)) noted.notes.push_back({mask.pos, mask.message});
  return NoMeaning(std::move(noted));
}

Verifier verifier_for(const Subject& subject, const VerifyOptions& options) {
  return explaining_inputs(subject, [&] { return Verifier(subject.parsed.program, {&subject.call, 1}, options); });
}

}  // namespace plumbline::verify
