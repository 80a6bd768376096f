// Reads back the JSON that a campaign stored.
#pragma once

#include <filesystem>

#include "ir/json.h"

namespace plumbline::fuzz {

/// A JSON value and the file that it came from. A missing member reads as zero or empty, so that keys can be added
/// without a new format. A member of the wrong type throws `ir::InputError`.
class Stored {
 public:
  Stored(ir::Json json, std::filesystem::path file) : json_(std::move(json)), file_(std::move(file)) {}
  [[nodiscard]] static Stored read(const std::filesystem::path& file);

  [[nodiscard]] Stored operator[](std::string_view key) const;

  [[nodiscard]] const ir::Json& json() const { return json_; }
  [[nodiscard]] bool present() const { return json_.get<std::nullptr_t>() == nullptr; }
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
  T as(std::string_view wanted) const;

  ir::Json json_;
  std::filesystem::path file_;
};

}  // namespace plumbline::fuzz
