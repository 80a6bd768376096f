#include "fuzz/features.h"

#include <fmt/format.h>

#include <algorithm>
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

}  // namespace

FeatureFilter parse_features(std::string_view list) {
  std::string words(list);
  std::replace(words.begin(), words.end(), ',', ' ');
  std::istringstream stream(words);
  FeatureFilter filter;
  for (std::string word; stream >> word;) {
    const std::size_t prefix = word.starts_with("no-") ? 3 : word.starts_with('-') ? 1 : 0;
    FeatureSet& side = prefix > 0 ? filter.excluded : filter.included;
    side = side | features_named(word.substr(prefix));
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
