// Many programs as one stencil, for compilers that take seconds over even the smallest.
#pragma once

#include <optional>

#include "ir/call.h"

namespace plumbline::fuzz {

struct Member {
  ir::Program program;
  const std::vector<ir::Call>* calls = nullptr;
};

struct Pack {
  ir::Program program;  ///< Parsed from its own printed text.
  std::vector<ir::Call> calls;
  std::vector<std::vector<std::string>> names;  ///< By member and parameter: its name here.
};

/// What starts the name of each field that is a member's own.
[[nodiscard]] std::string prefix_of(std::size_t member);

/// Inputs with the same values become one, and computations on the same levels are joined, since a compiler's time
/// grows with both. Nothing if the members' domains or literals differ, or if their intervals need more levels together.
[[nodiscard]] std::optional<Pack> make_pack(const std::vector<Member>& members);

}  // namespace plumbline::fuzz
