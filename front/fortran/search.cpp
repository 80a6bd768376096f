#include "front/fortran/search.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <map>

#include "front/parse.h"

namespace plumbline::front::fortran {
namespace {

namespace fs = std::filesystem;

using Index = std::map<std::pair<Unit, std::string>, std::vector<fs::path>>;

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code error;
  std::vector<fs::path> entries;
  for (fs::directory_iterator it(folder.empty() ? "." : folder, error); !error && it != fs::directory_iterator();
       it.increment(error))
    entries.push_back(folder / it->path().filename());
  std::ranges::sort(entries);
  return entries;
}

/// Those before a comment or a text.
std::vector<std::string> words_of(const std::string& line) {
  std::vector<std::string> words(1);
  for (const unsigned char letter : std::string_view(line).substr(0, line.find_first_of("!'\""))) {
    if (std::isalnum(letter) != 0 || letter == '_') {
      words.back() += static_cast<char>(std::tolower(letter));
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

/// The first word of a procedure's own line may be a type, and its name may follow on the next.
void add_file(const fs::path& path, Index& index) {
  std::ifstream file(path);
  std::string before;
  for (std::string line; std::getline(file, line);) {
    const std::vector<std::string> words = words_of(line);
    if (words.front() == "end" || words.front() == "c") continue;
    for (const std::string& word : words) {
      if (word.empty()) continue;
      if (before == "module" || before == "subroutine" || before == "function") {
        std::vector<fs::path>& files = index[{before == "module" ? Unit::Module : Unit::Procedure, word}];
        if (files.empty() || files.back() != path) files.push_back(path);
      }
      before = word;
    }
  }
}

/// The repository that holds `file`, or else the folder above its own.
fs::path code_base_around(const fs::path& file) {
  std::error_code ignored;
  const fs::path own = fs::absolute(file, ignored).lexically_normal().parent_path();
  for (fs::path folder = own; folder.has_relative_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / ".git", ignored)) return folder;
  }
  return own.parent_path().has_relative_path() ? own.parent_path() : own;
}

std::string advice(const fs::path& user, const std::function<bool(const fs::path&)>& holds_it) {
  for (const fs::path& folder : folders_below(code_base_around(user))) {
    std::error_code ignored;
    if (holds_it(folder)) return fmt::format("`-I {}` would find it", fs::proximate(folder, ignored).string());
  }
  return "name the folder that holds its source with `-I`";
}

}  // namespace

std::vector<fs::path> files_defining(const fs::path& folder, Unit unit, const std::string& name) {
  static std::map<fs::path, Index> indices;
  const auto [index, is_new] = indices.try_emplace(folder);
  for (const fs::path& entry : is_new ? entries_of(folder) : std::vector<fs::path>()) {
    if (std::error_code ignored; is_fortran(entry) && fs::is_regular_file(entry, ignored))
      add_file(entry, index->second);
  }
  const auto found = index->second.find({unit, name});
  return found == index->second.end() ? std::vector<fs::path>() : found->second;
}

std::string advice_on_unit(const fs::path& user, Unit unit, const std::string& name) {
  return advice(user, [&](const fs::path& folder) { return !files_defining(folder, unit, name).empty(); });
}

std::string advice_on_file(const fs::path& user, const std::string& name) {
  std::error_code ignored;
  return advice(user, [&](const fs::path& folder) { return fs::exists(folder / name, ignored); });
}

const std::vector<fs::path>& folders_below(const fs::path& folder) {
  constexpr std::size_t kMostFolders = 4000;
  static std::map<fs::path, std::vector<fs::path>> known;
  const auto [found, is_new] = known.try_emplace(folder, 1, folder);
  std::vector<fs::path>& folders = found->second;
  for (std::size_t n = 0; is_new && n < folders.size() && folders.size() < kMostFolders; ++n) {
    for (const fs::path& entry : entries_of(folders[n])) {
      std::error_code ignored;
      if (fs::is_directory(fs::symlink_status(entry, ignored)) && !entry.filename().string().starts_with('.'))
        folders.push_back(entry);
    }
  }
  return folders;
}

}  // namespace plumbline::front::fortran
