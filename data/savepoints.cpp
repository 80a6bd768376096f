#include "data/savepoints.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "support/files.h"
#include "support/text.h"

namespace plumbline::data {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kMetadata = "MetaData-";
constexpr std::uintmax_t kMostMetadataBytes = 1 << 28;
constexpr std::size_t kMostListed = 12;

bool is_metadata(const fs::path& file) {
  return file.filename().string().starts_with(kMetadata) && file.extension() == ".json";
}

std::vector<fs::path> metadata_files(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_directory(path, ignored)) return is_metadata(path) ? std::vector{path} : std::vector<fs::path>();
  std::vector<fs::path> files;
  std::copy_if(fs::directory_iterator(path, ignored), {}, std::back_inserter(files), is_metadata);
  std::ranges::sort(files);
  return files;
}

/// Each rank of a parallel run has a prefix that ends in its number.
bool is_of_rank(const std::string& prefix, const DataLayout& layout) {
  const auto rank = layout.selected.find("rank");
  const std::string digits = prefix.substr(prefix.find_last_not_of("0123456789") + 1);
  return rank == layout.selected.end() ||
         (!digits.empty() && std::strtoll(digits.c_str(), nullptr, 10) == rank->second);
}

std::vector<Savepoint> savepoints_in(const fs::path& path, const DataLayout& layout) {
  std::vector<Savepoint> all;
  for (const fs::path& file : metadata_files(path)) {
    const std::string prefix = file.stem().string().substr(kMetadata.size());
    if (!is_of_rank(prefix, layout)) continue;
    const auto metadata = std::make_shared<const Json>(read_metadata(file));
    const Json& listed = member(*metadata, "savepoint_vector");
    for (std::size_t n = 0; n < member(listed, "savepoints").size(); ++n) {
      const Json& own = listed["savepoints"].at(n);
      const std::string name = own.at("name");
      all.push_back({file.parent_path(), prefix, name, metadata, member(own, "meta_info"),
                     member(listed.at("fields_per_savepoint").at(n), name)});
    }
  }
  return all;
}

std::string text_of(const Json& entry) {
  const Json& value = member(entry, "value");
  return value.is_string() ? value.get<std::string>() : dump(value);
}

std::string spell(const Savepoint& savepoint) {
  std::string text = savepoint.name;
  for (const auto& [key, entry] : savepoint.information.items()) text += fmt::format(",{}={}", key, text_of(entry));
  return text;
}

/// `choice` is a name, and then any `key=value`, with commas between them.
bool is_chosen(const Savepoint& savepoint, const std::string& choice, std::string_view ending) {
  std::istringstream parts(choice);
  std::string part;
  std::getline(parts, part, ',');
  if (lower_case(savepoint.name) != lower_case(part) + std::string(ending)) return false;
  while (std::getline(parts, part, ',')) {
    const std::string key = part.substr(0, part.find('='));
    if (part != key + "=" + (key == "prefix" ? savepoint.prefix : text_of(member(savepoint.information, key))))
      return false;
  }
  return true;
}

[[noreturn]] void refuse_choice(const fs::path& path, const std::string& message, const std::vector<Savepoint>& all,
                                std::vector<std::size_t> listed, Moment moment) {
  if (listed.empty()) {
    for (std::size_t n = 0; n < all.size(); ++n) listed.push_back(n);
  }
  std::vector<std::string> lines;
  for (const std::size_t n : listed) {
    if (lines.size() < kMostListed)
      lines.push_back(fmt::format("  {}: {} (prefix={})", n, spell(all[n]), all[n].prefix));
  }
  if (listed.size() > lines.size()) lines.push_back(fmt::format("  and {} more", listed.size() - lines.size()));
  throw file_error(path, message,
                   fmt::format("choose one with `{}`, by its number or as NAME,KEY=VALUE:\n{}",
                               moment == Moment::After ? "--actual-savepoint" : "--savepoint", fmt::join(lines, "\n")),
                   "savepoint");
}

}  // namespace

bool is_serialbox(const fs::path& path) { return !metadata_files(path).empty(); }

Json read_metadata(const fs::path& file) { return parse_json(read_file(file, kMostMetadataBytes), file.string()); }

Savepoint choose_savepoint(const fs::path& path, const DataLayout& layout, Moment moment) {
  const std::vector<Savepoint> all = savepoints_in(path, layout);
  if (all.empty())
    throw file_error(path, "it has no savepoint", "give another folder, or another `--rank`", "savepoint");
  const bool has_own = moment == Moment::After && !layout.actual_savepoint.empty();
  const std::string& choice = has_own ? layout.actual_savepoint : layout.savepoint;
  std::vector<std::size_t> chosen;
  // FV3 and its kin save `NAME-In` before a call and `NAME-Out` after it.
  for (const std::string_view ending : {"", moment == Moment::After ? "-out" : "-in"}) {
    for (std::size_t n = 0, known = chosen.size(); known == 0 && n < all.size(); ++n) {
      if (choice.empty() || choice == std::to_string(n) || is_chosen(all[n], choice, ending)) chosen.push_back(n);
    }
  }
  if (chosen.empty()) refuse_choice(path, fmt::format("it has no savepoint `{}`", choice), all, {}, moment);
  if (chosen.size() > 1)
    refuse_choice(path, fmt::format("{} savepoints could be meant", chosen.size()), all, chosen, moment);
  return all[chosen.front()];
}

bool are_one_savepoint(const fs::path& inputs, const fs::path& results, const DataLayout& layout) try {
  if (!is_serialbox(inputs) || !is_serialbox(results)) return false;
  const Savepoint a = choose_savepoint(inputs, layout, Moment::Before),
                  b = choose_savepoint(results, layout, Moment::After);
  return fs::weakly_canonical(a.folder / a.prefix) == fs::weakly_canonical(b.folder / b.prefix) && spell(a) == spell(b);
} catch (const Json::exception&) {
  return false;  // Reading it will say so.
}

}  // namespace plumbline::data
