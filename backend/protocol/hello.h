// What an external backend declares about itself.
#pragma once

#include "backend/backend.h"
#include "backend/protocol/program_json.h"

namespace plumbline::backend {

/// The newest version of the backend protocol that this release speaks.
inline constexpr std::int64_t kProtocol = 1;

struct Hello {
  std::string version;
  interp::ErrorModel model;
  Profile profile;
  std::vector<Switch> switches;
  bool wants_program = false, wants_source = false, wants_raw = false;
  Lowerings lowerings;
  bool times = false;
  bool has_policy_by_options = false;
  std::vector<std::string> emits;
};

/// Throws `Unavailable` if the backend says that it is, or breaks the protocol.
[[nodiscard]] Hello read_hello(const Json& reply);

/// `model`, with the policy and the library that `reply` names. Throws `Unavailable` if there are no such.
[[nodiscard]] interp::ErrorModel read_policy(const Json& reply, interp::ErrorModel model);

/// Empty unless the member is there and is a string.
[[nodiscard]] std::string text_at(const Json& object, const std::string& key);

}  // namespace plumbline::backend
