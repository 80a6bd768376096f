#include "fuzz/features.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <sstream>

namespace plumbline::fuzz {
namespace {

[[noreturn]] void refuse(std::string message, std::string help) {
  throw InputError({{}, std::move(message), std::move(help), "bad-features"});
}

FeatureSet features_named(std::string_view name) {
  if (name == "physics") return kPhysics;
  if (const std::optional<Feature> feature = feature_named(name)) return {*feature};
  refuse(fmt::format("there is no feature called `{}`", name),
         fmt::format("the features are {}", spell(FeatureSet::all(), ", ")));
}

/// Each name in `list`, and whether it is excluded.
std::vector<std::pair<std::string, bool>> all_names_in(std::string_view list) {
  std::string words(list);
  std::replace(words.begin(), words.end(), ',', ' ');
  std::istringstream stream(words);
  std::vector<std::pair<std::string, bool>> names;
  for (std::string word; stream >> word;) {
    const std::size_t prefix = word.starts_with("no-") ? 3 : word.starts_with('-') ? 1 : 0;
    names.emplace_back(word.substr(prefix), prefix > 0);
  }
  return names;
}

const std::map<std::string, Kind> kKindNames{
    {"edges", Kind::Edges}, {"spellings", Kind::Spellings}, {"widths", Kind::Widths}, {"large", Kind::Large}};

std::vector<std::pair<std::string, bool>> names_in(std::string_view list) {
  auto names = all_names_in(list);
  std::erase_if(names, [](const auto& name) { return name.first == "sweep" || kKindNames.contains(name.first); });
  return names;
}

}  // namespace

KindFilter parse_kinds(std::string_view list, ir::Language language) {
  KindFilter filter;
  for (const auto& [name, is_excluded] : all_names_in(list)) {
    std::set<Kind>& side = is_excluded ? filter.excluded : filter.included;
    if (name == "sweep") side.insert({Kind::Edges, Kind::Spellings});
    if (kKindNames.contains(name)) side.insert(kKindNames.at(name));
    if (!is_excluded && language != ir::Language::GTScript && (name == "spellings" || name == "large"))
      refuse(fmt::format("only GTScript has `{}`", name), "drop it from the list");
  }
  for (const auto& [name, kind] : kKindNames) {
    if (filter.included.contains(kind) && filter.excluded.contains(kind))
      refuse(fmt::format("`{}` is asked for, but is excluded too", name), "drop one of the two from the list");
  }
  const bool sweeps = filter.included.contains(Kind::Edges) || filter.included.contains(Kind::Spellings);
  for (const auto& [name, is_excluded] : names_in(list)) {
    if (sweeps && (!is_excluded || language != ir::Language::GTScript))
      refuse(fmt::format("the sweep is a fixed list, so it cannot go with `{}{}`", is_excluded ? "no-" : "", name),
             "drop one of the two from the list");
  }
  return filter;
}

fortran::HazardFilter parse_hazards(std::string_view list) {
  const std::vector<fortran::HazardEntry>& all = fortran::all_hazards();
  fortran::HazardFilter filter;
  for (const auto& [name, is_excluded] : names_in(list)) {
    const auto entry = std::ranges::find(all, name, &fortran::HazardEntry::name);
    if (entry == all.end()) {
      refuse(fmt::format("Fortran has no feature called `{}`", name),
             fmt::format("its features are {}", fmt::join(feature_names(ir::Language::Fortran), ", ")));
    }
    (is_excluded ? filter.excluded : filter.included).insert(entry->hazard);
  }
  for (const fortran::HazardEntry& entry : all) {
    for (const fortran::Hazard needed : {entry.hazard, entry.needs.value_or(entry.hazard)}) {
      if (!filter.included.contains(entry.hazard) || !filter.excluded.contains(needed)) continue;
      refuse(fmt::format("`{}` is asked for, but `{}` is excluded", entry.name, name_of(needed)),
             "drop one of the two from the list");
    }
  }
  return filter;
}

std::vector<std::string> feature_names(ir::Language language) {
  std::vector<std::string> names;
  if (language == ir::Language::Fortran) {
    for (const fortran::HazardEntry& entry : fortran::all_hazards()) names.emplace_back(entry.name);
  } else if (language == ir::Language::Next) {
    for (const next::Part& part : next::all_parts()) names.emplace_back(part.name);
  } else {
    for (const Feature feature : FeatureSet::all().list()) names.emplace_back(name_of(feature));
  }
  return names;
}

next::PartFilter parse_parts(std::string_view list) {
  next::PartFilter filter;
  for (const auto& [name, is_excluded] : names_in(list)) {
    if (std::ranges::count(next::all_parts(), name, &next::Part::name) == 0) {
      refuse(fmt::format("gt4py.next has no feature called `{}`", name),
             fmt::format("its features are {}; for GTScript's, give `--language gtscript`",
                         fmt::join(feature_names(ir::Language::Next), ", ")));
    }
    (is_excluded ? filter.excluded : filter.included).insert(name);
  }
  for (const std::string& name : filter.included) {
    for (const std::string& needed : next::with_needs({name})) {
      if (filter.excluded.contains(needed))
        refuse(fmt::format("`{}` is asked for, but `{}` is excluded", name, needed),
               "drop one of the two from the list");
    }
  }
  return filter;
}

FeatureFilter parse_features(std::string_view list) {
  FeatureFilter filter;
  for (const auto& [name, is_excluded] : names_in(list)) {
    FeatureSet& side = is_excluded ? filter.excluded : filter.included;
    side = side | features_named(name);
  }
  const FeatureSet impossible = with_dependants(filter.excluded);
  for (const Feature feature : (filter.included & impossible).list()) {
    std::string cause = "is excluded too";
    for (const FeatureSet any : prerequisites_of(feature)) {
      if ((any - impossible).empty()) cause = fmt::format("needs `{}`, which the list rules out", spell(any, "` or `"));
    }
    refuse(fmt::format("`{}` is asked for, but {}", name_of(feature), cause), "drop one of the two from the list");
  }
  return filter;
}

}  // namespace plumbline::fuzz
