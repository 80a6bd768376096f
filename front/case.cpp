// A case's folder and its `case.json`.
#include "front/case.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "ir/routine.h"
#include "ir/script_call.h"
#include "support/files.h"

namespace plumbline::front {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kMaxManifestBytes = 1 << 20;
constexpr const char *kStencilFile = "stencil.py", *kRoutineFile = "kernel.f90";
constexpr const char* kAllFields = "_all_";  // As in GT4Py.

/// Reads the members of a `case.json`, and blames it for what is wrong with them.
class ManifestReader {
 public:
  ManifestReader(fs::path path, bool is_fortran) : path_(std::move(path)), is_fortran_(is_fortran) {}

  void read_into(Case& loaded) const {
    const Json manifest = parse_json(read_file(path_, kMaxManifestBytes), path_.string());
    if (object(manifest, "the whole file").contains("format")) check_format(manifest.at("format"));
    for (const auto& [key, value] : manifest.items()) {
      if (key == "format" || value.is_null()) continue;
      if (!read_member(key, value, loaded)) {
        loaded.warnings.push_back(
            {whole_file(path_), fmt::format("the key {} is ignored", dump(key)),
             fmt::format("the keys are format, {}, expect, why and found",
                         is_fortran_ ? "routine, default_real" : "language, stencil, externals, domain, origin"),
             "unknown-key"});
      }
    }
    if (is_fortran_ || loaded.is_next) loaded.domain = {1, 1, 1};
    if (!is_fortran_ && !loaded.is_next && !member(manifest, "domain").is_array()) {
      throw file_error(path_, "it gives no `domain`", "add one, such as \"domain\": [17, 13, 80]", "bad-case");
    }
  }

 private:
  bool read_routine_member(const std::string& key, const Json& value, ParseOptions& options) const {
    if (key == "routine") options.stencil = text(value, "`routine`");
    if (key == "default_real" && value != 4 && value != 8) refuse("`default_real`", "4 or 8", value);
    if (key == "default_real") options.default_real = value;
    return key == "routine" || key == "default_real";
  }

  bool read_stencil_member(const std::string& key, const Json& value, Case& loaded) const {
    if (key == "domain") {
      loaded.domain = triple(value, "`domain`");
    } else if (key == "language") {
      loaded.is_next = text(value, "`language`") == "next";
      if (!loaded.is_next && value != "gtscript") refuse("`language`", "\"gtscript\" or \"next\"", value);
    } else if (key == "origin") {
      loaded.origins = origins(value);
    } else if (key == "stencil") {
      loaded.parse_options.stencil = text(value, "`stencil`");
    } else if (key == "externals") {
      for (const auto& [name, given] : object(value, "`externals`").items()) {
        loaded.parse_options.definitions[name] = expression(given, name);
      }
    } else {
      return false;
    }
    return true;
  }

  bool read_member(const std::string& key, const Json& value, Case& loaded) const {
    if (key == "expect") {
      loaded.rejected = text(value, "`expect`") == "rejected";
      if (!loaded.rejected && text(value, "`expect`") != "values")
        refuse("`expect`", "\"values\" or \"rejected\"", value);
    } else if (key == "why") {
      loaded.why = text(value, "`why`");
    } else if (key == "found") {
      loaded.found = found(value);
    } else {
      return is_fortran_ ? read_routine_member(key, value, loaded.parse_options)
                         : read_stencil_member(key, value, loaded);
    }
    return true;
  }

  [[noreturn]] void refuse(std::string_view what, std::string_view wanted, const Json& value) const {
    throw file_error(path_, fmt::format("{} must be {}, not {:.80}", what, wanted, dump(value)), "", "bad-case");
  }

  void check_format(const Json& value) const {
    const std::int64_t format = is_int64(value) ? value.get<std::int64_t>() : 0;
    if (format < 1) refuse("`format`", "a positive integer", value);
    if (format <= kCaseFormat) return;
    throw file_error(path_,
                     fmt::format("this case has format {}, and this release of Plumbline reads up to format {}", format,
                                 kCaseFormat),
                     "use a newer release", "newer-format");
  }

  const Json& object(const Json& value, std::string_view what) const {
    if (!value.is_object()) refuse(what, "an object", value);
    return value;
  }

  std::string text(const Json& value, std::string_view what) const {
    if (!value.is_string()) refuse(what, "a string", value);
    return value.get<std::string>();
  }

  std::vector<std::int64_t> integers(const Json& value, std::string_view what) const {
    if (!value.is_array() || !std::all_of(value.begin(), value.end(), is_int64))
      refuse(what, "a list of integers", value);
    return value.get<std::vector<std::int64_t>>();
  }

  ir::Index3 triple(const Json& value, std::string_view what) const {
    const std::vector<std::int64_t> numbers = integers(value, what);
    if (numbers.size() != 3) refuse(what, "three integers, for I, J and K", value);
    return from_axes(ir::kIJK, numbers);
  }

  ir::Origins origins(const Json& value) const {
    if (!value.is_object()) return {triple(value, "`origin`"), {}};
    ir::Origins read;
    for (const auto& [name, origin] : value.items()) {
      const std::string what = fmt::format("the origin of `{}`", name);
      if (name == kAllFields) {
        read.all = triple(origin, what);
      } else {
        read.by_field[name] = integers(origin, what);
      }
    }
    return read;
  }

  /// An external's value as Python.
  std::string expression(const Json& value, const std::string& name) const {
    if (value.is_string()) return value.get<std::string>();
    if (value.is_boolean()) return value.get<bool>() ? "True" : "False";
    if (is_int64(value) || value.is_number_float()) return dump(value);
    refuse(fmt::format("the external `{}`", name), "a number, a bool, or a string that holds a Python expression",
           value);
  }

  Found found(const Json& value) const {
    Found read;
    const std::map<std::string, std::string*> texts{{"backend", &read.backend},
                                                    {"version", &read.version},
                                                    {"policy", &read.policy},
                                                    {"layout", &read.layout},
                                                    {"verdict", &read.verdict}};
    for (const auto& [key, given] : object(value, "`found`").items()) {
      if (const auto known = texts.find(key); known != texts.end()) {
        *known->second = text(given, fmt::format("`found.{}`", key));
      } else if (key != "seed") {
        read.more[key] = given;
      } else if (given.is_number_unsigned()) {
        read.seed = given.get<std::uint64_t>();
      } else if (!given.is_null()) {
        refuse("`found.seed`", "an integer that is not negative", given);
      }
    }
    return read;
  }

  fs::path path_;
  bool is_fortran_;
};

Json to_json(ir::Index3 index) { return Json::array({index.i, index.j, index.k}); }

Json to_json(const ir::Origins& origins) {
  if (origins.by_field.empty()) return to_json(origins.all.value_or(ir::Index3{}));
  Json json;
  if (origins.all) json[kAllFields] = to_json(*origins.all);
  for (const auto& [name, origin] : origins.by_field) json[name] = origin;
  return json;
}

Json to_json(const Found& found) {
  Json json = Json::object(
      {{"backend", found.backend}, {"version", found.version}, {"policy", found.policy}, {"layout", found.layout}});
  if (found.seed) json["seed"] = *found.seed;
  json["verdict"] = found.verdict;
  json.update(found.more);
  return json;
}

/// A plain value where that reads back as the same text, so that a script can pass it on as it is.
Json external_to_json(const std::string& python) {
  if (python == "True" || python == "False") return python == "True";
  const auto read_as = [&](auto number) {
    std::from_chars(python.data(), python.data() + python.size(), number);
    return Json(number);
  };
  for (const Json& number : {read_as(std::int64_t{}), read_as(double{})}) {
    if (dump(number) == python) return number;
  }
  return python;
}

Json manifest_of_routine(const ParseOptions& options) {
  Json manifest = Json::object({{"format", 2}});
  if (!options.stencil.empty()) manifest["routine"] = options.stencil;
  if (options.default_real != 4) manifest["default_real"] = options.default_real;
  return manifest;
}

Json manifest_of_stencil(const Case& saved) {
  Json manifest = saved.is_next ? Json::object({{"format", 2}, {"language", "next"}}) : Json::object({{"format", 1}});
  if (!saved.parse_options.stencil.empty()) manifest["stencil"] = saved.parse_options.stencil;
  Json externals;
  for (const auto& [name, python] : saved.parse_options.definitions) externals[name] = external_to_json(python);
  if (!externals.is_null()) manifest["externals"] = externals;
  if (!saved.is_next) manifest["domain"] = to_json(saved.domain);
  if (!saved.is_next || !saved.origins.by_field.empty()) manifest["origin"] = to_json(saved.origins);
  return manifest;
}

Json manifest_of(const Case& saved) {
  Json manifest =
      is_fortran(saved.source->path) ? manifest_of_routine(saved.parse_options) : manifest_of_stencil(saved);
  manifest["expect"] = saved.rejected ? "rejected" : "values";
  if (!saved.why.empty()) manifest["why"] = saved.why;
  if (saved.found) manifest["found"] = to_json(*saved.found);
  return manifest;
}

/// A broken link counts, so that it is reported rather than passed over.
bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

}  // namespace

fs::path source_of_case(const fs::path& folder) {
  return folder /
         (!is_present(folder / kStencilFile) && is_present(folder / kRoutineFile) ? kRoutineFile : kStencilFile);
}

bool is_case(const fs::path& folder) { return is_present(folder / "case.json"); }

Case load_case(const fs::path& folder) {
  Case loaded;
  const fs::path source = source_of_case(folder);
  ManifestReader(folder / "case.json", is_fortran(source)).read_into(loaded);
  loaded.source = read_source(source);
  const fs::path inputs = folder / "inputs.npz", expected = folder / "expected.npz";
  loaded.inputs = loaded.rejected && !is_present(inputs) ? data::Npz{{}, {}, inputs.string()} : data::read_npz(inputs);
  if (is_present(expected)) loaded.expected = data::read_npz(expected);
  return loaded;
}

Case make_case(std::string source, const ir::Program& program, const ir::Call& call) {
  Case made;
  made.source =
      std::make_shared<const Source>(Source{program.routine ? kRoutineFile : kStencilFile, std::move(source)});
  made.parse_options = {program.name, program.definitions};
  if (program.routine) made.parse_options.default_real = program.routine->default_real;
  made.domain = call.domain;
  if (program.script) {
    made.is_next = true, made.origins = ir::origins_of(program, call);
    for (ir::FieldId id = 0; id < call.arguments.size(); ++id)
      made.inputs.arrays[program.fields[id].name] = call.arguments[id].array;
    return made;
  }

  ir::Index3 common;
  for (ir::FieldId id = call.arguments.size(); id-- > 0;) {
    const ir::Field& field = program.fields[id];
    const ir::Argument& argument = call.arguments[id];
    // An unused parameter may have come without an array, but another compiler will want one.
    const bool absent = argument.array.bytes.empty() && argument.array.shape.empty();
    made.inputs.arrays[field.name] = absent ? Array::zeros(field.type, shape_of(field, call.domain)) : argument.array;
    if (field.axes == ir::Axes{}) continue;
    made.origins.by_field[field.name] = on_axes(field.axes, argument.origin);
    common = {field.axes.i ? argument.origin.i : common.i, field.axes.j ? argument.origin.j : common.j,
              field.axes.k ? argument.origin.k : common.k};
  }
  for (ir::FieldId id = 0; id < call.arguments.size(); ++id) {
    const ir::Axes axes = program.fields[id].axes;
    if (on_axes(axes, call.arguments[id].origin) != on_axes(axes, common)) return made;
  }
  made.origins = {common, {}};
  return made;
}

void save_case(const fs::path& folder, const Case& saved) {
  publish(folder, [&](const fs::path& draft) {
    fs::create_directories(draft);
    write_file(draft / (is_fortran(saved.source->path) ? kRoutineFile : kStencilFile), saved.source->text);
    data::write_npz(draft / "inputs.npz", saved.inputs.arrays);
    if (saved.expected) data::write_npz(draft / "expected.npz", saved.expected->arrays);
    // Last, so that a draft left by a killed process is not taken for a case.
    write_file(draft / "case.json", dump(manifest_of(saved), 2) + "\n");
  });
}

}  // namespace plumbline::front
