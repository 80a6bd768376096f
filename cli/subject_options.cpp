#include "cli/subject_options.h"

#include <fmt/format.h>

#include "support/files.h"

namespace plumbline::cli {
namespace {

using Pairs = std::map<std::string, std::string>;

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

data::DataLayout read_layout(const SubjectOptions& options) {
  data::DataLayout layout{read_pairs("--variable", options.variables, "as in `--variable t=air_temperature`"),
                          read_pairs("--dimension", options.dimensions, "as in `--dimension ncol=I`")};
  for (const auto& [name, role] : layout.dimensions) {
    if (const auto fault = verify::fault_in_dimension(role))
      throw usage_error(fmt::format("`--dimension {}` {}", name, *fault));
  }
  for (const std::string& text : options.axes) {
    const std::size_t equals = text.find('=');
    const std::string order = text.substr(equals + 1);
    if (const auto fault = verify::fault_in_axes(order)) throw usage_error("`--axes` " + *fault);
    layout.axes[equals == std::string::npos ? "" : text.substr(0, equals)] = order;
  }
  for (const auto& [name, index] : read_pairs("--select", options.selections, "as in `--select time=0`")) {
    layout.selected[name] = read_index("--select", index);
  }
  layout.savepoint = options.savepoint, layout.actual_savepoint = options.actual_savepoint;
  if (!options.rank.empty()) layout.selected["rank"] = read_index("--rank", options.rank);
  return layout;
}

}  // namespace

Pairs read_pairs(std::string_view option, const std::vector<std::string>& texts, const char* help) {
  Pairs pairs;
  for (const std::string& text : texts) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos || equals == 0 || equals + 1 == text.size()) {
      throw usage_error(fmt::format("`{}` takes NAME=VALUE, not `{}`", option, text), help);
    }
    pairs[text.substr(0, equals)] = text.substr(equals + 1);
  }
  return pairs;
}

void add_path(CLI::App& app, std::string& path) {
  add(app, "PATH", path, "", "A .py file, a Fortran file or a case folder")->required();
}

void add_path(CLI::App& app, std::vector<std::string>& paths) {
  add(app, "PATH", paths, "", "A .py file, a Fortran file, a case folder, or a folder with those below it")->required();
}

void SubjectOptions::declare_program(CLI::App& app) {
  add(app, "--stencil,--routine", stencil, "NAME", "Which stencil, program, operator or routine of the file");
  add(app, "-D,--define", definitions, "NAME=VALUE",
      "The value of an external or a constant, in Python, or a macro of Fortran; may be repeated");
  add(app, "-I,--include", include, "DIR", "A folder in which to look for modules and included files; may be repeated");
  add(app, "--default-real", default_real, "KIND", "The kind of Fortran's plain REAL [default: 4]")
      ->check(CLI::IsMember({"4", "8"}));
  add(app, "--config", config, "FILE", "The settings [default: the nearest plumbline.toml or pyproject.toml]");
}

void SubjectOptions::declare(CLI::App& app) {
  declare_program(app);
  add(app, "--inputs", inputs, "FILE",
      "An .npz or NetCDF file, or a Serialbox folder, with each parameter [default: seeded random inputs]");
  add(app, "--seed", seed, "N", "The seed of the random inputs [default: 0]");
  add(app, "--domain", domain, "I,J,K", "The points to compute [default: 17,13,80, or all that fit the inputs]");
  add(app, "--origin", origins, "[NAME=]I,J,K", "Where the domain starts in all arrays, or in one; may be repeated");
  add(app, "--range", ranges, "NAME=LO:HI", "Where a parameter's random values lie; may be repeated");
  add(app, "--variable", variables, "NAME=STORED", "A parameter's name in the data files; may be repeated");
  add(app, "--value", values, "NAME=NUMBER", "The value of an input that the data file lacks; may be repeated");
  add(app, "--dimension", dimensions, "NAME=AXIS",
      "Which axis a NetCDF dimension is: I, J, K or the number of a data dimension; may be repeated");
  add(app, "--axes", axes, "[NAME=]KJI", "The order of axes that have no known name; may be repeated");
  add(app, "--savepoint", savepoint, "N|NAME",
      "Which savepoint of Serialbox, or index of the NetCDF dimension `savepoint`, to read");
  add(app, "--actual-savepoint", actual_savepoint, "N|NAME", "Another for the results");
  add(app, "--rank", rank, "N", "Which rank of Serialbox, or index of the NetCDF dimension `rank`, to read");
  add(app, "--select", selections, "NAME=N", "Which index of another NetCDF dimension to read; may be repeated");
}

verify::Settings SubjectOptions::settings() const {
  std::vector<std::string> valued, bare;
  for (const std::string& text : definitions) (text.find('=') == std::string::npos ? bare : valued).push_back(text);
  verify::Settings settings{
      .include = {include.begin(), include.end()},
      .constants = read_pairs("-D", valued, "VALUE is Python, as in `-D N=8` or `-D FLAG=True`"),
      .bare_macros = {bare.begin(), bare.end()},
      .default_real = default_real.empty() ? std::nullopt : std::optional(std::stoi(default_real)),
      .layout = read_layout(*this)};
  for (const std::string& folder : include) {
    if (std::error_code ignored; std::filesystem::is_directory(folder, ignored)) continue;
    throw file_error(folder, "`-I` names this, but it is no folder", "give the folder that holds the package", "usage");
  }
  if (!domain.empty()) settings.domain = read_triple("--domain", domain);
  if (!origins.empty()) settings.origins = read_origins(origins);
  for (const auto& [name, text] : read_pairs("--range", ranges, "as in `--range t=200:300`")) {
    const std::optional<verify::ValueRange> range = verify::parse_range(text);
    if (!range) throw usage_error(fmt::format("`--range {}` takes {}, not `{}`", name, verify::kRangeForms, text));
    settings.ranges[name] = *range;
    settings.parameters.insert(name);
  }
  for (const auto& [name, text] : read_pairs("--value", values, "as in `--value kidia=1`")) {
    if (!CLI::detail::lexical_cast(text, settings.values[name]))
      throw usage_error(fmt::format("`--value {}` takes a number, not `{}`", name, text));
    settings.parameters.insert(name);
  }
  for (const Pairs* named : {&settings.layout.variables, &settings.layout.axes}) {
    for (const auto& entry : *named) settings.parameters.insert(entry.first);
  }
  settings.parameters.erase("");
  for (const auto& constant : settings.constants) settings.names.push_back({front::NameKind::Constant, constant.first});
  return settings;
}

verify::Loader SubjectOptions::loader() const {
  return {.stencil = stencil, .config = config, .inputs = inputs, .seed = seed, .typed = settings()};
}

}  // namespace plumbline::cli
