#include "cli/subject.h"

#include <fmt/format.h>

#include "cli/outcome.h"
#include "cli/values.h"
#include "ir/files.h"
#include "verify/inputs.h"

namespace plumbline::cli {
namespace {

namespace fs = std::filesystem;

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

ir::Index3 read_triple(std::string_view option, const std::string& text) {
  const std::vector<std::int64_t> numbers = read_integers(option, text);
  if (numbers.size() == 3) return ir::from_axes(ir::kIJK, numbers);
  throw usage_error(fmt::format("`{}` takes three numbers, for I, J and K, not `{}`", option, text));
}

ir::Origins read_origins(const std::vector<std::string>& texts) {
  ir::Origins origins;
  for (const std::string& text : texts) {
    const std::size_t equals = text.find('=');
    const bool repeated =
        equals == std::string::npos ? origins.all.has_value() : origins.by_field.contains(text.substr(0, equals));
    if (repeated) throw usage_error(fmt::format("`--origin {}` sets an origin for the second time", text));
    if (equals == std::string::npos) {
      origins.all = read_triple("--origin", text);
    } else {
      origins.by_field[text.substr(0, equals)] = read_integers("--origin", text.substr(equals + 1));
    }
  }
  return origins;
}

std::map<std::string, std::string> read_definitions(const std::vector<std::string>& texts) {
  std::map<std::string, std::string> definitions;
  for (const std::string& text : texts) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos || equals == 0 || equals + 1 == text.size()) {
      throw usage_error(fmt::format("`-D` takes NAME=VALUE, not `{}`", text),
                        "VALUE is Python, as in `-D N=8` or `-D FLAG=True`");
    }
    definitions[text.substr(0, equals)] = text.substr(equals + 1);
  }
  return definitions;
}

ir::Case open_case(const SubjectOptions& options, const std::string& path) {
  if (!ir::is_case(path)) {
    throw ir::file_error(path, "this folder is not a case: it has no case.json", "give a case, or a .py file",
                         "bad-case");
  }
  const std::pair<const char*, bool> given[] = {
      {"--stencil", !options.stencil.empty()}, {"-D", !options.definitions.empty()},
      {"--inputs", !options.inputs.empty()},   {"--domain", !options.domain.empty()},
      {"--origin", !options.origins.empty()},  {"--seed", options.seed != 0}};
  for (const auto& [name, is_given] : given) {
    if (!is_given) continue;
    throw ir::file_error(path, fmt::format("a case brings its own program and inputs, so `{}` does not apply", name),
                         fmt::format("to choose others, give its file: {}", (fs::path(path) / "stencil.py").string()),
                         "usage");
  }
  return ir::load_case(path);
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

ir::Call call_on_file(const ir::Program& program, const std::string& path, const verify::CallRequest& request) {
  try {
    return verify::infer_call(program, ir::read_npz(path, parameter_names(program)), request);
  } catch (const ir::InputError& error) {
    const ir::Index3 least = least_origin(program);
    if (error.diagnostic().rule != "halo-too-small" || request.origins || least == ir::Index3{}) throw;
    ir::Diagnostic advised = error.diagnostic();
    advised.help =
        fmt::format("say where the domain starts in the arrays; the least that will do is `--origin {},{},{}`", least.i,
                    least.j, least.k);
    throw ir::InputError(std::move(advised));
  }
}

}  // namespace

Options SubjectOptions::program_options() {
  return {{"--stencil", &stencil, "NAME", "Which stencil of the file"},
          {"-D,--define", &definitions, "NAME=VALUE",
           "The value of an external or a constant, in Python; may be repeated"}};
}

Options SubjectOptions::options() {
  return joined(
      {program_options(),
       {{"--inputs", &inputs, "FILE", "An .npz file with an array for each parameter [default: seeded random inputs]"},
        {"--domain", &domain, "I,J,K", "The points to compute [default: 17,13,80, or all that fit the inputs]"},
        {"--origin", &origins, "[NAME=]I,J,K", "Where the domain starts in all arrays, or in one; may be repeated"},
        {"--seed", &seed, "N", "The seed of the random inputs [default: 0]"}}});
}

Subject SubjectOptions::open(const std::string& path, const std::string& which) const {
  if (is_folder(path)) return {path, open_case(*this, path)};
  return {path, {ir::read_source(path), {which.empty() ? stencil : which, read_definitions(definitions)}}};
}

void SubjectOptions::bind(Subject& subject) const {
  const ir::Program& program = subject.parsed.program;
  if (is_folder(subject.path)) {
    subject.inputs = "inputs.npz";
    subject.call =
        ir::make_call(program, std::move(subject.stored.inputs), subject.stored.origins, subject.stored.domain);
    return;
  }
  verify::CallRequest request{{}, {}, seed};
  if (!domain.empty()) request.domain = read_triple("--domain", domain);
  if (!origins.empty()) request.origins = read_origins(origins);
  if (!inputs.empty() && seed != 0)
    throw usage_error("`--seed` chooses random inputs, so it does not go with `--inputs`");
  subject.inputs = inputs;
  if (inputs.empty()) subject.seed = seed;
  subject.call = inputs.empty() ? verify::default_call(program, request) : call_on_file(program, inputs, request);
}

Subject SubjectOptions::load(const std::string& path, const std::string& which) const {
  Subject subject = open(path, which);
  parse(subject);
  bind(subject);
  return subject;
}

void SubjectOptions::check_output(const std::string& path, const std::string& output) const {
  const fs::path folder = path;
  for (const fs::path& input : {folder, fs::path(inputs), folder / "case.json", folder / "stencil.py",
                                folder / "inputs.npz", folder / "expected.npz"}) {
    if (std::error_code ignored; !fs::equivalent(input, output, ignored)) continue;
    throw ir::file_error(output, "this is one of the command's inputs, and is never overwritten", "choose another name",
                         "output-is-input");
  }
  ir::require_writable(output);
}

void parse(Subject& subject) {
  subject.parsed = ir::parse(subject.stored.source, subject.stored.parse_options);
  std::vector<ir::Diagnostic>& warnings = subject.parsed.warnings;
  warnings.insert(warnings.begin(), subject.stored.warnings.begin(), subject.stored.warnings.end());
}

std::set<std::string> parameter_names(const ir::Program& program) {
  std::set<std::string> names;
  for (const ir::Field& field : program.fields) {
    if (ir::is_parameter(field.role)) names.insert(field.name);
  }
  return names;
}

Option path_option(std::string& path) { return {"PATH", &path, "", "A .py file or a case folder", {}, true}; }

Option path_option(std::vector<std::string>& paths) {
  return {"PATH", &paths, "", "A .py file, a case folder, or a folder with those below it", {}, true};
}

void introduce(const Subject& subject, Outcome& outcome) {
  const ir::Program& program = subject.parsed.program;
  const ir::Index3 domain = subject.call.domain;
  ir::Json origins = ir::Json::Object{};
  for (ir::FieldId id = 0; id < subject.call.arguments.size(); ++id) {
    const ir::Field& field = program.fields[id];
    const ir::Argument& argument = subject.call.arguments[id];
    if (field.axes == ir::Axes{} || argument.array.shape.empty()) continue;
    origins.set(field.name, ir::Json::list_of(ir::on_axes(field.axes, argument.origin)));
  }
  outcome.text += fmt::format("{}: {} on {}x{}x{}, with {}\n", subject.path, program.name, domain.i, domain.j, domain.k,
                              subject.seed ? fmt::format("random inputs of seed {}", *subject.seed) : subject.inputs);
  outcome.json.set("path", subject.path).set("stencil", program.name);
  outcome.json.set("domain", ir::Json::List{domain.i, domain.j, domain.k}).set("origin", std::move(origins));
  outcome.json.set("seed", subject.seed ? ir::Json(*subject.seed) : ir::Json());
  add_warnings(outcome, subject.parsed.warnings);
}

ir::NoMeaning with_inputs_noted(const Subject& subject, const ir::NoMeaning& error) {
  ir::Diagnostic noted = error.diagnostic();
  if (subject.seed) noted.notes.push_back({{}, "the inputs were random; if the stencil needs others, give `--inputs`"});
  return ir::NoMeaning(std::move(noted));
}

Options joined(std::initializer_list<Options> lists) {
  Options all;
  for (const Options& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

}  // namespace plumbline::cli
