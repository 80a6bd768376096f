#include "fuzz/features.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace plumbline::fuzz {
namespace {

[[noreturn]] void refuse(std::string message, std::string help) {
  throw ir::InputError({{}, std::move(message), std::move(help), "bad-features"});
}

}  // namespace

FeatureFilter parse_features(std::string_view list) {
  std::string words(list);
  std::replace(words.begin(), words.end(), ',', ' ');
  std::istringstream stream(words);
  FeatureFilter filter;
  for (std::string word; stream >> word;) {
    const std::size_t prefix = word.starts_with("no-") ? 3 : word.starts_with('-') ? 1 : 0;
    const std::optional<Feature> feature = feature_named(word.substr(prefix));
    if (!feature) {
      refuse(fmt::format("there is no feature called `{}`", word.substr(prefix)),
             fmt::format("the features are {}", spell(FeatureSet::all(), ", ")));
    }
    (prefix > 0 ? filter.excluded : filter.included).add(*feature);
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
