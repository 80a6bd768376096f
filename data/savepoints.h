// Which savepoint of a Serialbox folder is meant.
#pragma once

#include "data/data_file.h"
#include "support/json.h"

namespace plumbline::data {

struct Savepoint {
  std::filesystem::path folder;
  std::string prefix, name;
  std::shared_ptr<const Json> metadata;  ///< Of its prefix.
  Json information;                      ///< Its own, by key: `type_id` and `value`.
  Json fields;                           ///< By name: which of the field's stored versions it has.
};

/// Throws `InputError`, which lists them, unless `layout` leaves just one. May throw `Json::exception`.
[[nodiscard]] Savepoint choose_savepoint(const std::filesystem::path& path, const DataLayout& layout, Moment moment);

/// Throws `InputError`.
[[nodiscard]] Json read_metadata(const std::filesystem::path& file);

}  // namespace plumbline::data
