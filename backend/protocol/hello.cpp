#include "backend/protocol/hello.h"

#include <fmt/format.h>

#include <algorithm>

#include "backend/failure.h"
#include "ir/spelling.h"

namespace plumbline::backend {
namespace {

constexpr std::int64_t kLargestPack = 256;

[[noreturn]] void refuse(std::string_view key, std::string_view wanted) {
  throw Unavailable(fmt::format("in its answer to `hello`, `{}` must be {}", key, wanted));
}

/// `otherwise` if the member is missing or null.
Json typed_at(const Json& object, const std::string& key, std::string_view wanted, const Json& otherwise) {
  const Json& value = member(object, key);
  if (value.is_null()) return otherwise;
  if (otherwise.is_number() ? !is_int64(value) : value.type() != otherwise.type()) refuse(key, wanted);
  return value;
}

bool flag_at(const Json& object, const std::string& key) {
  return typed_at(object, key, "true or false", false).get<bool>();
}

std::int64_t whole_number_at(const Json& object, const std::string& key) {
  return typed_at(object, key, "a whole number", 0).get<std::int64_t>();
}

std::string string_at(const Json& object, const std::string& key, std::string_view otherwise) {
  return typed_at(object, key, "a string", otherwise).get<std::string>();
}

std::vector<std::string> words_at(const Json& object, const std::string& key) {
  const Json words = typed_at(object, key, "a list of strings", Json::array());
  if (!std::all_of(words.begin(), words.end(), std::mem_fn(&Json::is_string))) refuse(key, "a list of strings");
  return words.get<std::vector<std::string>>();
}

/// A misspelt feature would make findings of what the backend meant to declare.
ir::FeatureSet features_at(const Json& object, const std::string& key) {
  ir::FeatureSet features;
  for (const std::string& name : words_at(object, key)) {
    const std::optional<ir::Feature> feature = ir::feature_named(name);
    if (!feature) refuse(key, fmt::format("a list of features, and `{}` is none", name));
    features.add(*feature);
  }
  return features;
}

template <class Value, std::size_t kCount>
Value choice_at(const Json& object, const std::string& key, const std::array<Value, kCount>& values, Value otherwise) {
  const std::string name = string_at(object, key, name_of(otherwise));
  std::string names;
  for (const Value value : values) {
    if (name_of(value) == name) return value;
    names += fmt::format("{}{}", names.empty() ? "one of " : ", ", name_of(value));
  }
  refuse(key, names);
}

std::vector<Switch> switches_in(const Json& reply) {
  std::vector<Switch> switches;
  for (const Json& option : typed_at(reply, "options", "a list", Json::array())) {
    switches.push_back(
        {text_at(option, "name"), words_at(option, "values"), text_at(option, "summary"), flag_at(option, "open")});
    if (switches.back().name.empty() || switches.back().values.empty()) {
      refuse("options", "a list of objects, each with a `name` and `values`");
    }
  }
  return switches;
}

/// Those that only a later release knows are passed over.
std::vector<ir::Language> languages_in(const Json& reply) {
  std::vector<ir::Language> languages;
  for (const std::string& name : words_at(reply, "languages")) {
    if (const std::optional<ir::Language> language = ir::language_named(name)) languages.push_back(*language);
  }
  if (languages.empty()) refuse("languages", "a list that has `gtscript`, `next` or `fortran`");
  return languages;
}

}  // namespace

interp::ErrorModel read_policy(const Json& reply, interp::ErrorModel model) {
  model.policy = choice_at(reply, "policy", interp::kPolicies, model.policy);
  model.libm = choice_at(reply, "libm", interp::kLibms, model.libm);
  return model;
}

std::string text_at(const Json& object, const std::string& key) {
  const Json& value = member(object, key);
  return value.is_string() ? value.get<std::string>() : "";
}

Hello read_hello(const Json& reply) {
  if (text_at(reply, "status") == "unavailable") throw Unavailable(text_at(reply, "message"));
  const auto protocol = whole_number_at(reply, "protocol");
  if (protocol < 1 || protocol > kProtocol) {
    refuse("protocol", fmt::format("a version that this release of Plumbline speaks, up to {}", kProtocol));
  }
  const std::vector<std::string> wants = words_at(reply, "wants");
  const auto wanted = [&](const char* word) { return std::ranges::count(wants, word) > 0; };

  Hello hello{string_at(reply, "version", "no version given")};
  hello.has_policy_by_options = text_at(reply, "policy") == "by-options";
  Json fixed = reply;
  if (hello.has_policy_by_options) fixed.erase("policy");
  hello.model = read_policy(fixed, {});
  hello.model.choices.remainder = choice_at(reply, "remainder", interp::kRemainders, hello.model.choices.remainder);
  hello.profile = {features_at(reply, "lacks"), features_at(reply, "avoids"), features_at(reply, "favours"),
                   wanted("lowered"), std::clamp<std::int64_t>(whole_number_at(reply, "pack"), 1, kLargestPack)};
  if (reply.contains("languages")) hello.profile.languages = languages_in(reply);
  hello.switches = switches_in(reply);
  const Json quickest = typed_at(reply, "pack_options", "an object", Json::object());
  for (const Switch& option : hello.switches) {
    const std::string value = text_at(quickest, option.name);
    if (std::ranges::count(option.values, value) > 0) hello.profile.pack_options[option.name] = value;
  }
  hello.profile.dense_packs = flag_at(reply, "dense_packs");
  hello.profile.strict = flag_at(reply, "strict");
  hello.profile.large = flag_at(reply, "large");
  hello.wants_program = wanted("program");
  hello.lowerings = {wanted("unrolled"), wanted("steps")};
  hello.wants_source = wanted("source");
  hello.wants_raw = wanted("raw");
  hello.profile.calls = std::max<std::int64_t>(whole_number_at(reply, "calls"), 0);
  hello.profile.script = string_at(reply, "script", "");
  if (const std::string& script = hello.profile.script;
      !script.empty() && (!script.starts_with("show.") || script.find('/') != std::string::npos))
    refuse("script", "the name of a file, which starts with `show.`");
  hello.times = flag_at(reply, "times");
  hello.emits = words_at(reply, "emits");
  hello.profile.build_timeout = std::chrono::seconds(whole_number_at(reply, "build_timeout"));
  return hello;
}

}  // namespace plumbline::backend
