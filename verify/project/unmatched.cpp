#include "verify/project/unmatched.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "support/files.h"
#include "verify/project/spelling.h"

namespace plumbline::verify {
namespace {

namespace fs = std::filesystem;
using front::NameKind;
using Reach = NameInSettings::Reach;

/// They stand for options of GT4Py and NDSL, which no file need name.
const std::set<std::string> kOptions{"literal_int_precision", "literal_float_precision", "NDSL_LITERAL_PRECISION",
                                     "NDSL_CONSTANTS"};
/// Parameters and dimensions with shorter names are too often near one another.
constexpr std::size_t kLeastTelling = 3;

bool lies_below(const fs::path& file, const fs::path& folder) {
  std::error_code ignored;
  const fs::path way = fs::weakly_canonical(file, ignored).lexically_relative(fs::weakly_canonical(folder, ignored));
  return !way.empty() && *way.begin() != "..";
}

class Audit {
 public:
  explicit Audit(const Subject& subject)
      : subject_(subject), file_(fs::absolute(subject.path)), known_(subject.project->vocabulary) {
    const fs::path home = subject.config.empty() ? fs::path() : fs::absolute(subject.config).parent_path();
    is_at_home_ = !home.empty() && lies_below(file_, home);
    folders_ = {front::package_around(file_)};
    folders_.insert(folders_.end(), subject.settings.include.begin(), subject.settings.include.end());
    folders_.insert(folders_.end(), subject.project->folders.begin(), subject.project->folders.end());
    if (is_at_home_) folders_.push_back(home);
  }

  [[nodiscard]] std::vector<NameInSettings> unmatched() const {
    std::vector<NameInSettings> found;
    std::ranges::copy_if(subject_.settings.names, std::back_inserter(found),
                         [&](const NameInSettings& key) { return !matches(key) && !is_used(key); });
    return found;
  }

  /// An external at the top gives way to every other value, so one that is misspelt changes no result.
  [[nodiscard]] bool is_an_error(const NameInSettings& key) const {
    if (key.reach != Reach::Project) return true;
    if ((is_at_home_ || !key.pos.source) && known_.sees_all_of(folders_)) return true;
    return key.kind != NameKind::External && meant_by(key).has_value();
  }

  [[nodiscard]] Diagnostic describe(const NameInSettings& key) const {
    constexpr const char* kKinds[] = {"stencil", "parameter", "external", "constant or external"};
    const std::string where = key.reach == Reach::Stencil ? fmt::format("of `{}`", stencil())
                              : key.reach == Reach::File  ? "in " + subject_.path
                                                          : "in the project's files";
    return {key.pos,
            fmt::format("`{}{}` is no {} {}", key.pos.source ? "" : "-D ", key.name,
                        kKinds[static_cast<std::size_t>(key.kind)], where),
            advice_on(key), key.kind == NameKind::Parameter ? "unknown-parameter" : "unmatched-setting"};
  }

 private:
  [[nodiscard]] std::string stencil() const {
    const std::string& chosen = subject_.stored.parse_options.stencil;
    const front::Names& all = known_.in_file(file_, NameKind::Stencil);
    return chosen.empty() && !all.empty() ? *all.begin() : chosen;
  }

  /// As far as they are known: a stencil that could not be parsed may have any of its file's.
  [[nodiscard]] front::Names own_parameters() const {
    front::Names names;
    for (const ir::Field& field : subject_.parsed.program.fields) {
      if (is_parameter(field.role)) names.insert(field.name);
    }
    return names.empty() ? known_.in_file(file_, NameKind::Parameter) : names;
  }

  [[nodiscard]] bool has(Reach reach, NameKind kind, const std::string& name) const {
    if (kind == NameKind::Parameter && reach == Reach::Stencil) return own_parameters().contains(name);
    if (known_.in_file(file_, kind).contains(name)) return true;
    if (reach == Reach::Project) return known_.is_below(folders_, kind, name);
    return kind != NameKind::Parameter && known_.is_imported(file_, folders_, kind, name);
  }

  [[nodiscard]] bool matches(const NameInSettings& key) const {
    // A build gives every file the same macros. A component or a module variable may be declared in any file.
    if (front::is_fortran(file_) && key.kind == NameKind::Constant) return true;
    if (front::is_fortran(file_) && key.kind == NameKind::Parameter && key.reach != Reach::Stencil &&
        (key.name.find_first_of("%:") != std::string::npos || (key.reach == Reach::Project && !meant_by(key)))) {
      return true;
    }
    if (front::is_fortran(file_) && key.kind == NameKind::Stencil && !meant_by(key)) return true;
    if (key.kind != NameKind::Constant) return has(key.reach, key.kind, key.name);
    if (kOptions.contains(key.name) || has(key.reach, key.kind, key.name)) return true;
    const std::size_t dot = key.name.rfind('.');
    return dot != std::string::npos && has(key.reach, NameKind::Module, key.name.substr(0, dot)) &&
           has(key.reach, key.kind, key.name.substr(dot + 1));
  }

  /// The parser may have found it where no search goes.
  [[nodiscard]] bool is_used(const NameInSettings& key) const {
    const ir::Program& program = subject_.parsed.program;
    if (key.kind == NameKind::Stencil || key.kind == NameKind::Parameter || !program.definitions.contains(key.name))
      return false;
    front::ParseOptions options = subject_.stored.parse_options;
    if (!options.optional.insert(key.name).second) return true;
    return front::parse(subject_.stored.source, options).program.definitions.contains(key.name);
  }

  /// A name of this stencil's that the key nearly is, and that has no key of its own beside it.
  [[nodiscard]] std::optional<std::string> meant_by(const NameInSettings& key) const {
    if (key.kind == NameKind::Parameter && key.name.size() <= kLeastTelling) return std::nullopt;
    for (const std::string& name : key.kind == NameKind::Stencil     ? front::Names{stencil()}
                                   : key.kind == NameKind::Parameter ? own_parameters()
                                                                     : known_.in_file(file_, key.kind)) {
      const auto is_sibling = [&](const NameInSettings& other) {
        return other.kind == key.kind && other.reach == key.reach && other.name == name;
      };
      if (is_misspelling(key.name, name) && std::ranges::none_of(subject_.settings.names, is_sibling)) return name;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::string advice_on(const NameInSettings& key) const {
    if (key.kind == NameKind::Constant && own_parameters().contains(key.name))
      return "it is a parameter, whose values come from the inputs or from a range";
    if (key.kind == NameKind::External && known_.in_file(file_, NameKind::Constant).contains(key.name))
      return "to override a constant, put it under `constants`";
    if (key.kind == NameKind::Constant && key.name.find('.') != std::string::npos)
      return "write it as the stencil does, or after the whole name of its module";
    if (const std::optional<std::string> meant = meant_by(key)) return fmt::format("did you mean `{}`?", *meant);
    return key.reach == Reach::Project ? "correct it or remove it; if it is meant for files elsewhere, name their "
                                         "folder with `include` or `-I`"
                                       : "correct it or remove it";
  }

  const Subject& subject_;
  fs::path file_;
  front::Vocabulary& known_;
  std::vector<fs::path> folders_;
  bool is_at_home_ = false;  ///< The stencil lies below the settings, so all that they serve is in sight.
};

}  // namespace

void require_matches(Subject& subject) {
  if (subject.settings.names.empty()) return;
  const Audit audit(subject);
  std::optional<Diagnostic> error;
  std::vector<std::string> unseen;
  for (const NameInSettings& key : audit.unmatched()) {
    if (!audit.is_an_error(key)) {
      if (key.kind != NameKind::External && key.pos.source && subject.project->warned_of.insert(key.name).second)
        unseen.push_back(key.name);
    } else if (error) {
      error->notes.push_back({key.pos, audit.describe(key).message});
    } else {
      error = audit.describe(key);
    }
  }
  if (error) throw InputError(std::move(*error));
  if (unseen.empty()) return;
  subject.parsed.warnings.push_back(
      {whole_file(subject.config), fmt::format("no file in sight has `{}`", fmt::join(unseen, "`, `")),
       "these are taken to be meant for other files; name their folder with `include` or `-I`", "unmatched-setting"});
}

std::vector<Note> notes_on_unmatched(const Subject& subject) {
  std::vector<Note> notes;
  if (subject.settings.names.empty()) return notes;
  const Audit audit(subject);
  for (const NameInSettings& key : audit.unmatched()) {
    const Diagnostic found = audit.describe(key);
    if (audit.is_an_error(key) || found.help.ends_with('?'))
      notes.push_back({key.pos, found.message + ": " + found.help});
  }
  return notes;
}

void require_dimensions(const Settings& typed, const Settings& all, std::initializer_list<std::string> files) {
  const bool has_savepoint = !all.layout.savepoint.empty() || !all.layout.actual_savepoint.empty();
  if (all.layout.selected.empty() && all.layout.dimensions.empty() && !has_savepoint) return;
  std::set<std::string> stored;
  for (const std::string& file : files) stored.merge(data::dimensions_in(file));
  const auto require = [&](const auto& named) {
    for (const auto& entry : named) {
      if (stored.contains(entry.first)) continue;
      throw usage_error(fmt::format("no NetCDF file that is given has a dimension `{}`", entry.first),
                        "`ncdump -h` lists them");
    }
  };
  require(typed.layout.selected), require(typed.layout.dimensions);
  if (has_savepoint) require(std::map<std::string, bool>{{"savepoint", true}});

  // The settings may serve other data files too.
  for (const auto& [name, role] : all.layout.dimensions) {
    for (const std::string& other : stored) {
      if (stored.contains(name) || name.size() < kLeastTelling || all.layout.dimensions.contains(other)) continue;
      if (!is_misspelling(name, other) || data::role_of_dimension(other, all.layout) == role) continue;
      throw InputError({all.dimensions.at(name), fmt::format("no NetCDF file that is given has a dimension `{}`", name),
                        fmt::format("did you mean `{}`?", other), "unmatched-setting"});
    }
  }
}

}  // namespace plumbline::verify
