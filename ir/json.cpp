#include "ir/json.h"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "ir/files.h"
#include "ir/overloaded.h"

namespace plumbline::ir {
namespace {

using Library = nlohmann::ordered_json;

constexpr std::size_t kMaxNesting = 64;

Library to_library(const Json& json) {
  return std::visit(Overloaded{
                        [](double number) -> Library {
                          if (std::isfinite(number)) return number;
                          return std::isnan(number) ? "nan" : number < 0 ? "-inf" : "inf";
                        },
                        [](const Json::List& list) {
                          Library items = Library::array();
                          for (const Json& item : list) items.push_back(to_library(item));
                          return items;
                        },
                        [](const Json::Object& object) {
                          Library members = Library::object();
                          for (const auto& [key, member] : object) members[key] = to_library(member);
                          return members;
                        },
                        [](const auto& plain) { return Library(plain); },
                    },
                    json.value);
}

/// Builds the value from the parser's events. The library's own builder would keep the last of two equal keys.
class Builder final : public Library::json_sax_t {
 public:
  explicit Builder(const std::string& path) : path_(path) {}

  [[nodiscard]] Json take() { return std::move(result_); }

  bool null() override { return add({}); }
  bool boolean(bool flag) override { return add(flag); }
  bool number_integer(std::int64_t number) override { return add(number); }
  bool number_unsigned(std::uint64_t number) override { return add(number); }
  bool number_float(double number, const std::string&) override { return add(number); }
  bool string(std::string& text) override { return add(std::move(text)); }
  bool binary(binary_t&) override { return false; }
  bool start_object(std::size_t) override { return open(Json::Object{}); }
  bool start_array(std::size_t) override { return open(Json::List{}); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(std::string& name) override {
    if (!open_.back().keys.insert(name).second) refuse(fmt::format("the key {} appears twice", dump(name)));
    std::get<Json::Object>(open_.back().json.value).emplace_back(std::move(name), Json());
    return true;
  }

  bool parse_error(std::size_t, const std::string&, const Library::exception& error) override {
    const std::string_view what = error.what();
    refuse(fmt::format("this is not JSON: {:.300}", what.substr(what.find("] ") + 2)));
  }

 private:
  struct Open {
    Json json;
    std::set<std::string> keys;
  };

  [[noreturn]] void refuse(std::string message) const {
    throw file_error(path_, std::move(message), "correct it, and save it as UTF-8", "bad-json");
  }

  bool add(Json json) {
    if (open_.empty()) {
      result_ = std::move(json);
    } else if (auto* list = std::get_if<Json::List>(&open_.back().json.value)) {
      list->push_back(std::move(json));
    } else {
      std::get<Json::Object>(open_.back().json.value).back().second = std::move(json);
    }
    return true;
  }

  bool open(Json json) {
    if (open_.size() == kMaxNesting) refuse(fmt::format("it is nested more than {} deep", kMaxNesting));
    open_.push_back({std::move(json), {}});
    return true;
  }

  bool close() {
    Json json = std::move(open_.back().json);
    open_.pop_back();
    return add(std::move(json));
  }

  const std::string& path_;
  std::vector<Open> open_;
  Json result_;
};

}  // namespace

Json::Json() = default;
Json::Json(bool flag) : value(flag) {}
Json::Json(double number) : value(number) {}
Json::Json(const char* text) : value(std::string(text)) {}
Json::Json(std::string_view text) : value(std::string(text)) {}
Json::Json(std::string text) : value(std::move(text)) {}
Json::Json(List list) : value(std::move(list)) {}
Json::Json(Object object) : value(std::move(object)) {}
Json::Json(const Json&) = default;
Json::Json(Json&&) noexcept = default;
Json& Json::operator=(const Json&) = default;
Json& Json::operator=(Json&&) noexcept = default;
Json::~Json() = default;

const Json* Json::find(std::string_view key) const {
  if (const auto* object = get<Object>()) {
    for (const auto& [name, member] : *object) {
      if (name == key) return &member;
    }
  }
  return nullptr;
}

Json& Json::set(const std::string& key, Json member) {
  if (!get<Object>()) value = Object{};
  auto& object = std::get<Object>(value);
  auto place = std::find_if(object.begin(), object.end(), [&](const auto& entry) { return entry.first == key; });
  if (place == object.end()) place = object.insert(place, {key, Json()});
  place->second = std::move(member);
  return *this;
}

std::string dump(const Json& json, int indent) {
  return to_library(json).dump(indent, ' ', false, Library::error_handler_t::replace);
}

Json parse_json(std::string_view text, const std::string& path) {
  Builder builder(path);
  Library::sax_parse(text, &builder);
  return builder.take();
}

}  // namespace plumbline::ir
