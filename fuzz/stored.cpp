#include "fuzz/stored.h"

#include <fmt/core.h>

#include "ir/files.h"

namespace plumbline::fuzz {

using ir::Json;

constexpr std::uintmax_t kMaxBytes = 64 << 20;

Stored Stored::read(const std::filesystem::path& file) {
  return {ir::parse_json(ir::read_file(file, kMaxBytes), file.string()), file};
}

void Stored::refuse(std::string_view wanted) const {
  throw ir::file_error(file_, fmt::format("it is damaged: {:.60} stands where {} should", ir::dump(json_), wanted),
                       "restore it, or use another folder", "bad-campaign");
}

template <class T>
T Stored::as(std::string_view wanted) const {
  if (!present()) return {};
  if (!json_.get<T>()) refuse(wanted);
  return *json_.get<T>();
}

Stored Stored::operator[](std::string_view key) const {
  if (present() && !json_.get<Json::Object>()) refuse("an object");
  const Json* member = json_.find(key);
  return {member ? *member : Json(), file_};
}

bool Stored::flag() const { return as<bool>("true or false"); }
std::int64_t Stored::integer() const { return as<std::int64_t>("an integer"); }
std::string Stored::text() const { return as<std::string>("a string"); }

std::uint64_t Stored::natural() const {
  if (const auto* large = json_.get<std::uint64_t>()) return *large;
  if (integer() < 0) refuse("a count");
  return integer();
}

double Stored::number() const {
  return json_.get<std::int64_t>() ? static_cast<double>(integer()) : as<double>("a number");
}

std::vector<Stored> Stored::items() const {
  std::vector<Stored> items;
  for (Json& item : as<Json::List>("a list")) items.emplace_back(std::move(item), file_);
  return items;
}

std::vector<std::string> Stored::texts() const {
  std::vector<std::string> texts;
  for (const Stored& item : items()) texts.push_back(item.text());
  return texts;
}

std::vector<std::string> Stored::keys() const {
  std::vector<std::string> keys;
  for (const auto& member : as<Json::Object>("an object")) keys.push_back(member.first);
  return keys;
}

}  // namespace plumbline::fuzz
