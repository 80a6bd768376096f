#include "fuzz/stored.h"

#include <fmt/format.h>

#include "support/files.h"

namespace plumbline::fuzz {

constexpr std::uintmax_t kMaxBytes = 64 << 20;

Stored Stored::read(const std::filesystem::path& file) {
  return {parse_json(read_file(file, kMaxBytes), file.string()), file};
}

void Stored::refuse(std::string_view wanted) const {
  throw file_error(file_, fmt::format("it is damaged: {:.60} stands where {} should", dump(json_), wanted),
                   "restore it, or use another folder", "bad-campaign");
}

template <class T>
T Stored::as(bool fits, std::string_view wanted) const {
  if (present() && !fits) refuse(wanted);
  return present() ? json_.get<T>() : T{};
}

Stored Stored::operator[](const std::string& key) const {
  if (present() && !json_.is_object()) refuse("an object");
  return {member(json_, key), file_};
}

bool Stored::flag() const { return as<bool>(json_.is_boolean(), "true or false"); }
std::int64_t Stored::integer() const { return as<std::int64_t>(is_int64(json_), "an integer"); }
std::uint64_t Stored::natural() const { return as<std::uint64_t>(json_.is_number_unsigned(), "a count"); }
double Stored::number() const { return as<double>(json_.is_number(), "a number"); }
std::string Stored::text() const { return as<std::string>(json_.is_string(), "a string"); }

std::vector<Stored> Stored::items() const {
  if (present() && !json_.is_array()) refuse("a list");
  std::vector<Stored> items;
  for (const Json& item : json_) items.emplace_back(item, file_);
  return items;
}

std::vector<std::string> Stored::texts() const {
  std::vector<std::string> texts;
  for (const Stored& item : items()) texts.push_back(item.text());
  return texts;
}

std::vector<std::string> Stored::keys() const {
  std::vector<std::string> keys;
  if (present() && !json_.is_object()) refuse("an object");
  for (const auto& item : json_.items()) keys.push_back(item.key());
  return keys;
}

}  // namespace plumbline::fuzz
