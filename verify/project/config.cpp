#include "verify/project/config.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

#include "front/parse.h"
#include "support/files.h"
#include "support/text.h"
#include "verify/project/spelling.h"
#include "verify/project/toml_depth.h"

namespace plumbline::verify {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kMaxConfigBytes = 1 << 20;
constexpr const char* kKeys =
    "include, externals, constants, domain, origin, ranges, variables, dimensions, axes, default_real";

class Reader {
 public:
  explicit Reader(const fs::path& path) : folder_(path.parent_path()) {
    std::string text = read_file(path, kMaxConfigBytes);
    if (text.find('\0') != std::string::npos) {
      throw file_error(path, "the file holds NUL bytes, so it is UTF-16 or no text at all", "save it as UTF-8",
                       "encoding");
    }
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
    std::erase(text, '\r');
    source_ = std::make_shared<const Source>(Source{path.string(), to_utf8(text)});
  }

  [[nodiscard]] const std::string& text() const { return source_->text; }

  [[nodiscard]] toml::table document() const try {
    if (const std::optional<std::size_t> at = find_too_deep(text())) {
      const auto line = static_cast<int>(1 + std::count(text().begin(), text().begin() + *at, '\n'));
      const SourcePos pos{source_, line, 1, 1};
      const std::string message = fmt::format("this is nested more than {} deep, which is the limit", kMaxTomlDepth);
      throw InputError({pos, message, "each dot in a key counts, and each bracket", "bad-config"});
    }
    return toml::parse(text());
  } catch (const toml::parse_error& error) {
    refuse(error.source(), std::string(error.description()),
           "the file must be TOML, where text has straight quotes and a bool is `true` or `false`");
  }

  [[nodiscard]] Settings settings(const toml::table& table, bool is_top) const {
    Settings read;
    for (const auto& [key, node] : table) {
      if (!is_top || key != "stencils") read_key(key, node, read);
    }
    return read;
  }

  [[nodiscard]] Config::Section section(const toml::key& key, const toml::node& node) const {
    const std::string name(key.str());
    const std::size_t colon = name.ends_with(".py") || front::is_fortran(name) ? name.size() : name.rfind(':');
    Config::Section section{
        {}, name.substr(std::min(colon + 1, name.size())), pos_of(key.source()), settings(table_of(node, name), false)};
    for (NameInSettings& each : section.settings.names)
      each.reach = section.stencil.empty() ? NameInSettings::Reach::File : NameInSettings::Reach::Stencil;
    if (colon == std::string::npos) return section;
    section.file = folder_ / name.substr(0, colon);
    if (std::error_code ignored; fs::is_regular_file(section.file, ignored)) return section;
    refuse(key.source(), fmt::format("there is no file {}", section.file.string()),
           "paths start from this file's folder");
  }

  /// In a file that other tools share, a table under a wrong name would be taken for one of theirs.
  void refuse_strays(const toml::table& document) const {
    const std::string settings = fmt::format(" {}, stencils,", kKeys);
    for (const auto& [key, node] : document) {
      const bool is_setting = settings.find(fmt::format(" {},", key.str())) != std::string::npos;
      const bool is_ours = key == "plumbline" || (key == "tools" && document["tools"]["plumbline"]);
      if (is_ours || (is_setting && document["tool"]["plumbline"]))
        refuse(key.source(), fmt::format("`{}` lies outside `tool.plumbline`", key.str()), "move it there");
    }
    if (!document["tool"].is_table()) return;
    for (const auto& [key, node] : *document["tool"].as_table()) {
      if (is_misspelling(std::string(key.str()), "plumbline"))
        refuse(key.source(), fmt::format("there is no tool `{}`", key.str()), "did you mean `plumbline`?");
    }
  }

  [[nodiscard]] const toml::table& table_of(const toml::node& node, std::string_view key) const {
    if (!node.is_table())
      refuse(node.source(), fmt::format("`{}` must be a table", key), fmt::format("write `{}.NAME = VALUE`", key));
    return *node.as_table();
  }

 private:
  using Entry = std::function<void(const std::string& name, const toml::node& value)>;

  [[nodiscard]] SourcePos pos_of(const toml::source_region& region) const {
    return {source_, static_cast<int>(region.begin.line), static_cast<int>(region.begin.column), 1};
  }

  [[noreturn]] void refuse(const toml::source_region& region, std::string message, std::string help = "") const {
    throw InputError({pos_of(region), std::move(message), std::move(help), "bad-config"});
  }

  /// `a.b = 1` is a table to TOML, and the name `a.b` here.
  void each_entry(const toml::table& table, const Entry& entry, const std::string& prefix = "") const {
    for (const auto& [key, node] : table) {
      const std::string name = prefix + std::string(key.str());
      node.is_table() ? each_entry(*node.as_table(), entry, name + ".") : entry(name, node);
    }
  }

  [[nodiscard]] std::string text_of(const toml::node& node, std::string_view key) const {
    if (!node.is_string()) refuse(node.source(), fmt::format("`{}` must be text", key), "put it in quotes");
    return node.as_string()->get();
  }

  [[nodiscard]] std::string python_of(const toml::node& node) const {
    if (const auto* text = node.as_string()) return text->get();
    if (const auto* flag = node.as_boolean()) return flag->get() ? "True" : "False";
    if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
    if (const auto* real = node.as_floating_point()) {
      const std::string digits = fmt::format("{}", real->get());
      return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
    }
    refuse(node.source(), "this must be a number, `true`, `false`, or Python in quotes");
  }

  [[nodiscard]] std::vector<std::int64_t> integers_of(const toml::node& node, std::string_view key) const {
    if (!node.is_array() || !node.is_homogeneous(toml::node_type::integer)) {
      refuse(node.source(), fmt::format("`{}` must be a list of whole numbers", key), "write it as `[12, 12, 79]`");
    }
    std::vector<std::int64_t> numbers;
    for (const toml::node& number : *node.as_array()) numbers.push_back(number.as_integer()->get());
    return numbers;
  }

  [[nodiscard]] ir::Index3 triple_of(const toml::node& node, std::string_view key) const {
    const std::vector<std::int64_t> numbers = integers_of(node, key);
    if (numbers.size() != 3) refuse(node.source(), fmt::format("`{}` takes three numbers, for I, J and K", key));
    return ir::from_axes(ir::kIJK, numbers);
  }

  [[nodiscard]] ir::Origins origins_of(const toml::node& node) const {
    if (!node.is_table()) return {triple_of(node, "origin")};
    ir::Origins origins;
    each_entry(*node.as_table(), [&](const std::string& name, const toml::node& value) {
      if (name == "_all_") origins.all = triple_of(value, name);
      if (name != "_all_") origins.by_field[name] = integers_of(value, name);
    });
    return origins;
  }

  [[nodiscard]] ValueRange range_of(const toml::node& node) const {
    const toml::array* ends = node.as_array();
    const bool is_pair = ends && ends->size() == 2;
    const auto range = parse_range(is_pair ? python_of((*ends)[0]) + ":" + python_of((*ends)[1])
                                   : ends  ? ""
                                           : python_of(node));
    if (!range)
      refuse(node.source(), "this is no range", fmt::format("write `[LO, HI]`, or in quotes {}", kRangeForms));
    return *range;
  }

  [[nodiscard]] std::vector<fs::path> folders_of(const toml::node& node) const {
    if (!node.is_array()) {
      const fs::path folder = folder_ / text_of(node, "include");
      if (std::error_code ignored; fs::is_directory(folder, ignored)) return {folder};
      refuse(node.source(), fmt::format("there is no folder {}", folder.string()),
             "paths start from this file's folder");
    }
    std::vector<fs::path> folders;
    for (const toml::node& each : *node.as_array()) std::ranges::copy(folders_of(each), std::back_inserter(folders));
    return folders;
  }

  [[nodiscard]] std::string checked(const toml::node& node, const std::string& name,
                                    std::optional<std::string> (*fault_in)(const std::string&)) const {
    std::string text = python_of(node);
    if (const auto fault = fault_in(text)) refuse(node.source(), fmt::format("`{}` {}", name, *fault));
    return text;
  }

  void read_key(const toml::key& key, const toml::node& node, Settings& read) const {
    if (key == "include") {
      read.include = folders_of(node);
    } else if (key == "default_real") {
      read.default_real = node.value_exact<std::int64_t>();
      if (read.default_real != 4 && read.default_real != 8) refuse(node.source(), "`default_real` must be 4 or 8");
    } else if (key == "domain") {
      read.domain = triple_of(node, key);
    } else if (key == "origin") {
      read.origins = origins_of(node);
      if (!node.is_table()) return;
      each_entry(*node.as_table(),
                 [&](const std::string& name, const toml::node& value) { read_entry(key, name, value, read); });
    } else if (key == "axes" && !node.is_table()) {
      read.layout.axes[""] = checked(node, "axes", fault_in_axes);
    } else if (key == "externals" || key == "constants" || key == "ranges" || key == "variables" ||
               key == "dimensions" || key == "axes") {
      each_entry(table_of(node, key),
                 [&](const std::string& name, const toml::node& value) { read_entry(key, name, value, read); });
    } else {
      refuse(key.source(), fmt::format("there is no setting `{}`", key.str()),
             key == "py" || key.str().starts_with("py:") ? "put a file's name in quotes: `[stencils.\"file.py\"]`"
                                                         : fmt::format("they are {}, and at the top, stencils", kKeys));
    }
  }

  void read_entry(std::string_view key, const std::string& name, const toml::node& value, Settings& read) const {
    if (key == "externals") read.externals[name] = python_of(value);
    if (key == "constants") read.constants[name] = python_of(value);
    if (key == "dimensions") read.layout.dimensions[name] = checked(value, name, fault_in_dimension);
    if (key == "ranges") read.ranges[name] = range_of(value);
    if (key == "variables") read.layout.variables[name] = text_of(value, name);
    if (key == "axes") read.layout.axes[name == "_all_" ? "" : name] = checked(value, name, fault_in_axes);
    const front::NameKind kind = key == "externals"   ? front::NameKind::External
                                 : key == "constants" ? front::NameKind::Constant
                                                      : front::NameKind::Parameter;
    if (key == "dimensions") {
      read.dimensions[name] = pos_of(value.source());
    } else if (name != "_all_" || (key != "axes" && key != "origin")) {
      read.names.push_back({kind, name, pos_of(value.source())});
    }
  }

  fs::path folder_;
  std::shared_ptr<const Source> source_;
};

void require_stencil(const Config::Section& section, const front::Names& stencils) {
  if (stencils.empty()) {
    throw InputError({section.pos, "that file has no stencil",
                      "name the file of the stencil that these settings are for", "bad-config"});
  }
  if (section.stencil.empty() || stencils.contains(section.stencil)) return;
  throw InputError({section.pos, fmt::format("that file has no stencil `{}`", section.stencil),
                    fmt::format("it has {}", fmt::join(stencils, ", ")), "bad-config"});
}

/// A file that only other tools use is not even parsed.
bool nearly_names_us(const std::string& text) {
  for (std::size_t at = 0; (at = text.find("tool.", at)) != std::string::npos;) {
    const std::string word = text.substr(at += 5, 16);
    if (is_misspelling(word.substr(0, word.find_first_of("]. \n")), "plumbline")) return true;
  }
  return text.find("plumbline") != std::string::npos;
}

}  // namespace

std::optional<Config> Config::read(const fs::path& path) {
  const Reader reader(path);
  const bool is_shared = path.filename() == "pyproject.toml";
  if (is_shared && !nearly_names_us(reader.text())) return std::nullopt;
  const toml::table document = reader.document();
  if (is_shared || document.contains("tool")) reader.refuse_strays(document);
  const toml::node* own = document["tool"]["plumbline"].node();
  if (is_shared && !own) return std::nullopt;
  const toml::table& top = own ? reader.table_of(*own, "plumbline") : document;

  Config config;
  config.path_ = path.string();
  config.common_ = reader.settings(top, true);
  if (const toml::node* stencils = top.get("stencils")) {
    for (const auto& [key, node] : reader.table_of(*stencils, "stencils"))
      config.sections_.push_back(reader.section(key, node));
  }
  std::ranges::stable_sort(config.sections_, {},
                           [](const Section& each) { return std::pair(!each.stencil.empty(), !each.file.empty()); });
  return config;
}

Config Config::load(const fs::path& path) {
  if (std::optional<Config> config = read(path)) return std::move(*config);
  throw file_error(path, "it has no table `[tool.plumbline]`", "add one, or name a plumbline.toml", "bad-config");
}

Config Config::nearest(const fs::path& stencil_file) {
  for (fs::path folder : {absolute(stencil_file).lexically_normal().parent_path(), fs::current_path()}) {
    for (; folder.has_relative_path(); folder = folder.parent_path()) {
      for (const char* name : {"plumbline.toml", "pyproject.toml"}) {
        if (std::error_code ignored; !fs::exists(folder / name, ignored)) continue;
        const fs::path below = (folder / name).lexically_proximate(fs::current_path());
        if (auto config = read(*below.begin() == ".." ? folder / name : below)) return std::move(*config);
      }
    }
  }
  return {};
}

Settings Config::settings_for(const fs::path& file, const std::string& stencil, front::Vocabulary& vocabulary) const {
  Settings settings = common_;
  for (const Section& section : sections_) {
    if (section.file.empty()) {
      settings.names.push_back({front::NameKind::Stencil, section.stencil, section.pos});
    } else {
      require_stencil(section, vocabulary.in_file(section.file, front::NameKind::Stencil));
      if (std::error_code ignored; !fs::equivalent(section.file, file, ignored)) continue;
    }
    if (section.stencil.empty() || stencil == section.stencil || stencil.starts_with(section.stencil + "@"))
      settings.overlay(section.settings);
  }
  return settings;
}

}  // namespace plumbline::verify
