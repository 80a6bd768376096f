// Reads back the JSON that a campaign stored.
#pragma once

#include <filesystem>

#include "support/json.h"

namespace plumbline::fuzz {

/// A JSON value and the file that it came from. A missing member reads as zero or empty, so that keys can be added
/// without a new format. A member of the wrong type throws `InputError`.
class Stored {
 public:
  Stored(Json json, std::filesystem::path file) : json_(std::move(json)), file_(std::move(file)) {}
  [[nodiscard]] static Stored read(const std::filesystem::path& file);

  [[nodiscard]] Stored operator[](const std::string& key) const;

  [[nodiscard]] const Json& json() const { return json_; }
  [[nodiscard]] bool present() const { return !json_.is_null(); }
  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::int64_t integer() const;
  [[nodiscard]] std::uint64_t natural() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::vector<std::string> texts() const;
  [[nodiscard]] std::vector<Stored> items() const;
  [[nodiscard]] std::vector<std::string> keys() const;

  [[noreturn]] void refuse(std::string_view wanted) const;

 private:
  template <class T>
  T as(bool fits, std::string_view wanted) const;

  Json json_;
  std::filesystem::path file_;
};

}  // namespace plumbline::fuzz
