#include "front/python/vocabulary.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "front/parse.h"
#include "front/python/lexer.h"
#include "support/text.h"

namespace plumbline::front {
namespace {

namespace fs = std::filesystem;
using ByKind = std::map<NameKind, Names>;

constexpr std::size_t kMostEntries = 50'000;

Names words_in(std::string_view text) {
  const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c >= 0x80; };
  Names words;
  for (auto at = text.begin(); (at = std::find_if(at, text.end(), is_letter)) != text.end();) {
    const auto end = std::find_if_not(at, text.end(), is_letter);
    words.emplace(std::exchange(at, end), end);
  }
  return words;
}

void add_names(const LogicalLine& line, ByKind& names, Names& no_mere_parameters) {
  const std::vector<Token>& tokens = line.tokens;
  const auto holds = [&](std::string_view word) { return std::ranges::count(tokens, word, &Token::text) > 0; };
  const bool imports = holds("import"), of_externals = holds("__externals__");
  const bool is_stencil =
      tokens.size() > 1 && tokens[0].text == "def" && names[NameKind::Stencil].contains(std::string(tokens[1].text));
  std::string_view before;
  std::string dotted;
  for (const Token& token : tokens) {
    const std::string word(token.text);
    // A key of `dtypes` is a string.
    if (token.kind == Token::Kind::String && word.find(' ') == std::string::npos)
      names[NameKind::Constant].merge(words_in(word));
    if (token.kind == Token::Kind::Name) {
      dotted = before == "." ? dotted + "." + word : word;
      names[NameKind::Constant].insert({word, dotted});
      if (imports) names[NameKind::Module].insert(dotted);
      if (imports) names[of_externals ? NameKind::External : NameKind::Import].insert(word);
      const bool is_parameter = is_stencil && token.brackets == 1 && (before == "(" || before == ",");
      if (is_parameter) names[NameKind::Parameter].insert(word);
      if (imports || before == "." || (line.indentation.empty() && tokens[0].text != "def"))
        no_mere_parameters.insert(word);
    }
    before = token.text;
    if (before == "from") dotted.clear();
  }
}

ByKind any_word_of(std::string_view text) {
  using enum NameKind;
  const Names all = words_in(text);
  return {{Stencil, all}, {Parameter, all}, {External, all}, {Constant, all}, {Import, all}, {Module, all}};
}

ByKind names_in(const std::shared_ptr<const Source>& source) try {
  if (is_fortran(source->path)) return any_word_of(source->text + " " + lower_case(source->text));
  ByKind names;
  for (const std::string& stencil : find_stencils(source))
    names[NameKind::Stencil].insert({stencil, stencil.substr(0, stencil.find('@'))});
  Names no_mere_parameters;
  for (const LogicalLine& line : tokenize(source)) add_names(line, names, no_mere_parameters);
  for (const std::string& parameter : names[NameKind::Parameter]) {
    if (!no_mere_parameters.contains(parameter)) names[NameKind::Constant].erase(parameter);
  }
  return names;
} catch (const InputError&) {
  return any_word_of(source->text);
}

std::string module_name(const fs::path& file) {
  return file.stem() == "__init__" ? file.parent_path().filename() : file.stem();
}

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

/// As in `package.inner.module`.
std::string whole_module_name(const fs::path& file) {
  std::string name = module_name(file);
  fs::path folder = (file.stem() == "__init__" ? file.parent_path() : file).parent_path();
  for (; folder.has_filename() && is_there(folder / "__init__.py"); folder = folder.parent_path())
    name.insert(0, folder.filename().string() + ".");
  return name;
}

}  // namespace

Vocabulary::File& Vocabulary::file_at(const Path& path) {
  File& file = files_[path];
  try {
    if (!file.source) file.source = read_source(path);
  } catch (const InputError&) {
    file.source = std::make_shared<const Source>();
  }
  return file;
}

/// Nearest first, and without hidden entries and Python environments.
const Vocabulary::Listing& Vocabulary::listing_of(const Path& folder) {
  const auto [entry, is_new] = listings_.try_emplace(folder);
  Listing& listing = entry->second;
  std::set<Path> visited;
  std::size_t entries = 0;
  for (std::deque<Path> open(is_new ? 1 : 0, folder); !open.empty() && listing.is_whole; open.pop_front()) {
    std::error_code error, ignored;
    const Path here = fs::canonical(open.front(), error);
    if (error || !visited.insert(here).second) continue;
    if (visited.size() > 1 && (is_there(here / "pyvenv.cfg") || is_there(here / "conda-meta"))) continue;
    for (fs::directory_iterator at(here, error), end; !error && at != end && listing.is_whole; at.increment(error)) {
      listing.is_whole = ++entries < kMostEntries;
      if (at->path().filename().string().starts_with('.')) continue;
      if (at->is_directory(ignored)) open.push_back(at->path());
      if (at->path().extension() == ".py" && at->is_regular_file(ignored)) listing.files.push_back(at->path());
    }
  }
  return listing;
}

const Names& Vocabulary::in_file(const Path& file, NameKind kind) {
  File& found = file_at(file);
  if (!found.names) found.names = names_in(found.source);
  return (*found.names)[kind];
}

bool Vocabulary::has(const Path& file, NameKind kind, const std::string& name) {
  if (kind == NameKind::Module && name.ends_with(module_name(file)) && whole_module_name(file) == name) return true;
  const std::string& text = file_at(file).source->text;
  return text.find(name.substr(0, name.find('@'))) != std::string::npos && in_file(file, kind).contains(name);
}

bool Vocabulary::is_imported(const Path& file, const std::vector<Path>& folders, NameKind kind,
                             const std::string& name) {
  std::set<Path> reached{file};
  for (std::deque<Path> open{file}; !open.empty(); open.pop_front()) {
    if (has(open.front(), kind, name)) return true;
    const Names& imports = in_file(open.front(), NameKind::Import);
    for (const Path& folder : folders) {
      for (const Path& other : listing_of(folder).files) {
        if (imports.contains(module_name(other)) && reached.insert(other).second) open.push_back(other);
      }
    }
  }
  return false;
}

bool Vocabulary::is_below(const std::vector<Path>& folders, NameKind kind, const std::string& name) {
  const auto any_file = [&](const auto& suits) {
    return std::ranges::any_of(
        folders, [&](const Path& folder) { return std::ranges::any_of(listing_of(folder).files, suits); });
  };
  return any_file([&](const Path& file) {
    if (!has(file, kind, name)) return false;
    return kind != NameKind::Constant || !in_file(file, NameKind::Stencil).empty() ||
           any_file([&](const Path& other) { return has(other, NameKind::Import, module_name(file)); });
  });
}

bool Vocabulary::sees_all_of(const std::vector<Path>& folders) {
  return std::ranges::all_of(folders, [&](const Path& folder) { return listing_of(folder).is_whole; });
}

fs::path package_around(const fs::path& file) {
  fs::path folder = fs::absolute(file).lexically_normal().parent_path();
  while (folder.has_relative_path() && is_there(folder / "__init__.py") &&
         is_there(folder.parent_path() / "__init__.py"))
    folder = folder.parent_path();
  return folder;
}

}  // namespace plumbline::front
