#include "support/json.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "support/files.h"

namespace plumbline {
namespace {

constexpr std::size_t kMaxNesting = 64;
/// The library searches an ordered object from its start for each key that it adds.
constexpr std::size_t kMaxKeys = 20'000;

void spell_non_finite(Json& json) {
  if (json.is_structured()) {
    for (Json& item : json) spell_non_finite(item);
  } else if (json.is_number_float() && !std::isfinite(json.get<double>())) {
    const auto number = json.get<double>();
    json = std::isnan(number) ? "nan" : number < 0 ? "-inf" : "inf";
  }
}

/// The library's own parser would keep the last of two equal keys, and has no limits.
class Checker final : public Json::json_sax_t {
 public:
  explicit Checker(const std::string& path) : path_(path) {}

  bool null() override { return true; }
  bool boolean(bool) override { return true; }
  bool number_integer(std::int64_t) override { return true; }
  bool number_unsigned(std::uint64_t) override { return true; }
  bool number_float(double, const std::string&) override { return true; }
  bool string(std::string&) override { return true; }
  bool binary(binary_t&) override { return true; }
  bool start_object(std::size_t) override { return open(); }
  bool start_array(std::size_t) override { return open(); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(std::string& name) override {
    if (!keys_.back().insert(name).second) refuse(fmt::format("the key {} appears twice", dump(name)));
    if (keys_.back().size() > kMaxKeys) refuse(fmt::format("an object in it has more than {} keys", kMaxKeys));
    return true;
  }

  bool parse_error(std::size_t, const std::string&, const Json::exception& error) override {
    const std::string_view what = error.what();
    refuse(fmt::format("this is not JSON: {:.300}", what.substr(what.find("] ") + 2)));
  }

 private:
  [[noreturn]] void refuse(std::string message) const {
    throw file_error(path_, std::move(message), "correct it, and save it as UTF-8", "bad-json");
  }

  bool open() {
    if (keys_.size() == kMaxNesting) refuse(fmt::format("it is nested more than {} deep", kMaxNesting));
    keys_.emplace_back();
    return true;
  }

  bool close() {
    keys_.pop_back();
    return true;
  }

  const std::string& path_;
  std::vector<std::set<std::string>> keys_;  ///< Of each object or list that is open.
};

}  // namespace

const Json& member(const Json& object, const std::string& key) {
  static const Json none;
  return object.contains(key) ? object.at(key) : none;
}

bool is_int64(const Json& json) {
  return json.is_number_unsigned() ? json.get<std::uint64_t>() <= INT64_MAX : json.is_number_integer();
}

std::string dump(Json json, int indent) {
  spell_non_finite(json);
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json parse_json(std::string_view text, const std::string& path) {
  Checker checker(path);
  Json::sax_parse(text, &checker);
  return Json::parse(text);
}

}  // namespace plumbline
