// A case's folder and its `case.json`.
#include "ir/case.h"

#include <fmt/format.h>

#include <charconv>

#include "ir/files.h"

namespace plumbline::ir {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kMaxManifestBytes = 1 << 20;
constexpr const char* kAllFields = "_all_";  // As in GT4Py.

/// Reads the members of a `case.json`, and blames it for what is wrong with them.
class ManifestReader {
 public:
  explicit ManifestReader(fs::path path) : path_(std::move(path)) {}

  void read_into(Case& loaded) const {
    const Json manifest = parse_json(read_file(path_, kMaxManifestBytes), path_.string());
    const Json::Object& members = object(manifest, "the whole file");
    if (const Json* format = manifest.find("format")) check_format(*format);
    for (const auto& [key, value] : members) {
      if (key == "format" || value.get<std::nullptr_t>()) continue;
      if (!read_member(key, value, loaded)) {
        loaded.warnings.push_back({whole_file(path_), fmt::format("the key {} is ignored", dump(key)),
                                   "the keys are format, stencil, externals, domain, origin, expect, why and found",
                                   "unknown-key"});
      }
    }
    if (const Json* domain = manifest.find("domain"); !domain || !domain->get<Json::List>()) {
      throw file_error(path_, "it gives no `domain`", "add one, such as \"domain\": [17, 13, 80]", "bad-case");
    }
  }

 private:
  bool read_member(const std::string& key, const Json& value, Case& loaded) const {
    if (key == "domain") {
      loaded.domain = triple(value, "`domain`");
    } else if (key == "origin") {
      loaded.origins = origins(value);
    } else if (key == "stencil") {
      loaded.parse_options.stencil = text(value, "`stencil`");
    } else if (key == "externals") {
      for (const auto& [name, given] : object(value, "`externals`")) {
        loaded.parse_options.definitions[name] = expression(given, name);
      }
    } else if (key == "expect") {
      loaded.rejected = text(value, "`expect`") == "rejected";
      if (!loaded.rejected && text(value, "`expect`") != "values")
        refuse("`expect`", "\"values\" or \"rejected\"", value);
    } else if (key == "why") {
      loaded.why = text(value, "`why`");
    } else if (key == "found") {
      loaded.found = found(value);
    } else {
      return false;
    }
    return true;
  }

  [[noreturn]] void refuse(std::string_view what, std::string_view wanted, const Json& value) const {
    throw file_error(path_, fmt::format("{} must be {}, not {:.80}", what, wanted, dump(value)), "", "bad-case");
  }

  void check_format(const Json& value) const {
    const auto* format = value.get<std::int64_t>();
    if (!format || *format < 1) refuse("`format`", "a positive integer", value);
    if (*format <= kCaseFormat) return;
    throw file_error(path_,
                     fmt::format("this case has format {}, and this release of Plumbline reads up to format {}",
                                 *format, kCaseFormat),
                     "use a newer release", "newer-format");
  }

  const Json::Object& object(const Json& value, std::string_view what) const {
    if (!value.get<Json::Object>()) refuse(what, "an object", value);
    return *value.get<Json::Object>();
  }

  const std::string& text(const Json& value, std::string_view what) const {
    if (!value.get<std::string>()) refuse(what, "a string", value);
    return *value.get<std::string>();
  }

  std::vector<std::int64_t> integers(const Json& value, std::string_view what) const {
    if (!value.get<Json::List>()) refuse(what, "a list of integers", value);
    std::vector<std::int64_t> numbers;
    for (const Json& item : *value.get<Json::List>()) {
      if (!item.get<std::int64_t>()) refuse(what, "a list of integers", value);
      numbers.push_back(*item.get<std::int64_t>());
    }
    return numbers;
  }

  Index3 triple(const Json& value, std::string_view what) const {
    const std::vector<std::int64_t> numbers = integers(value, what);
    if (numbers.size() != 3) refuse(what, "three integers, for I, J and K", value);
    return from_axes(kIJK, numbers);
  }

  Origins origins(const Json& value) const {
    if (!value.get<Json::Object>()) return {triple(value, "`origin`"), {}};
    Origins read;
    for (const auto& [name, origin] : *value.get<Json::Object>()) {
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
    if (const auto* python = value.get<std::string>()) return *python;
    if (const auto* flag = value.get<bool>()) return *flag ? "True" : "False";
    if (value.get<std::int64_t>() || value.get<double>()) return dump(value);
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
    for (const auto& [key, member] : object(value, "`found`")) {
      if (const auto known = texts.find(key); known != texts.end()) {
        *known->second = text(member, fmt::format("`found.{}`", key));
      } else if (key != "seed") {
        read.more.emplace_back(key, member);
      } else if (const auto* small = member.get<std::int64_t>(); small && *small >= 0) {
        read.seed = *small;
      } else if (const auto* large = member.get<std::uint64_t>()) {
        read.seed = *large;
      } else if (!member.get<std::nullptr_t>()) {
        refuse("`found.seed`", "an integer that is not negative", member);
      }
    }
    return read;
  }

  fs::path path_;
};

Json to_json(Index3 index) { return Json::List{index.i, index.j, index.k}; }

Json to_json(const Origins& origins) {
  if (origins.by_field.empty()) return to_json(origins.all.value_or(Index3{}));
  Json json;
  if (origins.all) json.set(kAllFields, to_json(*origins.all));
  for (const auto& [name, origin] : origins.by_field) json.set(name, Json::list_of(origin));
  return json;
}

Json to_json(const Found& found) {
  Json json = Json::Object{
      {"backend", found.backend}, {"version", found.version}, {"policy", found.policy}, {"layout", found.layout}};
  if (found.seed) json.set("seed", *found.seed);
  json.set("verdict", found.verdict);
  for (const auto& [key, member] : found.more) json.set(key, member);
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

Json manifest_of(const Case& saved) {
  Json manifest = Json::Object{{"format", kCaseFormat}};
  if (!saved.parse_options.stencil.empty()) manifest.set("stencil", saved.parse_options.stencil);
  Json externals;
  for (const auto& [name, python] : saved.parse_options.definitions) externals.set(name, external_to_json(python));
  if (externals.get<Json::Object>()) manifest.set("externals", externals);
  manifest.set("domain", to_json(saved.domain)).set("origin", to_json(saved.origins));
  manifest.set("expect", saved.rejected ? "rejected" : "values");
  if (!saved.why.empty()) manifest.set("why", saved.why);
  if (saved.found) manifest.set("found", to_json(*saved.found));
  return manifest;
}

/// A broken link counts, so that it is reported rather than passed over.
bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

}  // namespace

bool is_case(const fs::path& folder) { return is_present(folder / "case.json"); }

Case load_case(const fs::path& folder) {
  Case loaded;
  ManifestReader(folder / "case.json").read_into(loaded);
  loaded.source = read_source(folder / "stencil.py");
  const fs::path inputs = folder / "inputs.npz", expected = folder / "expected.npz";
  loaded.inputs = loaded.rejected && !is_present(inputs) ? Npz{{}, {}, inputs.string()} : read_npz(inputs);
  if (is_present(expected)) loaded.expected = read_npz(expected);
  return loaded;
}

void save_case(const fs::path& folder, const Case& saved) {
  publish(folder, [&](const fs::path& draft) {
    fs::create_directories(draft);
    write_file(draft / "stencil.py", saved.source->text);
    write_npz(draft / "inputs.npz", saved.inputs.arrays);
    if (saved.expected) write_npz(draft / "expected.npz", saved.expected->arrays);
    // Last, so that a draft left by a killed process is not taken for a case.
    write_file(draft / "case.json", dump(manifest_of(saved), 2) + "\n");
  });
}

}  // namespace plumbline::ir
