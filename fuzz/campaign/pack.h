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

  /// Where a member's parameter lies: in a parameter of the pack, or in one layer of its last dimension.
  struct Place {
    std::string name;
    std::optional<std::int64_t> layer;
  };
  std::vector<std::vector<Place>> places;  ///< By member and parameter.
};

/// What starts the name of each field that is a member's own.
[[nodiscard]] std::string prefix_of(std::size_t member);

/// Whether `message` has a name with the member's prefix, or one of its layers of an output, as in `out2[17]`.
[[nodiscard]] bool mentions(const std::string& message, const Pack& pack, std::size_t member);

/// A compiler's time grows with fields and computations. So inputs with the same values become one, plain outputs of
/// one type become the layers of one, and computations on the same levels are joined. In a `dense` pack, inputs are
/// layers too, and so are outputs that a sweep reads on other levels.
/// Nothing if the members' domains or literals differ, or if their intervals need more levels together.
[[nodiscard]] std::optional<Pack> make_pack(const std::vector<Member>& members, bool dense = false);

/// The arrays of `member`, whose program is `program`, among those that came back from a run of `pack`.
[[nodiscard]] Arrays share_of(const Pack& pack, std::size_t member, const ir::Program& program, const Arrays& arrays);

}  // namespace plumbline::fuzz
