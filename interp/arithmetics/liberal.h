// `ieee`, but for the liberties that it is told to take. It runs trials, and never decides a verdict.
#pragma once

#include <bitset>
#include <span>
#include <unordered_map>

#include "interp/scalar.h"

namespace plumbline::interp {

/// What a compiler may do to one operation.
enum class Liberty : std::uint8_t {
  FuseFirst,             ///< A sum takes its first operand, a product, unrounded.
  FuseSecond,            ///< Its second. Of two products, `FuseFirst` wins.
  FuseStored,            ///< Those two hold for a product that was stored, too.
  ReciprocalOfConstant,  ///< `x / 3.0` is `x * (1 / 3.0)`.
  Reciprocal,            ///< So is any division.
  Library,               ///< A function or a power is that of this machine's C library.
  Products,              ///< A whole power is products.
  Wide,                  ///< An operation on float32 is done in float64, and rounded only when it is stored.
  Regroup,               ///< `(a + b) + c` is `a + (b + c)`, and so for `-`, `*` and `/`.
  Flush,                 ///< A subnormal result is zero.
};
inline constexpr std::size_t kLiberties = static_cast<std::size_t>(Liberty::Flush) + 1;
using LibertySet = std::bitset<kLiberties>;

struct Liberties {
  LibertySet everywhere;
  std::unordered_map<const ir::Expr*, LibertySet> at;  ///< In place of those.
};

struct LiberalRun {
  std::vector<std::optional<Scalar>> values;  ///< By element. Empty for one that is not written.
  std::int64_t stores = 0;
  /// How often each liberty gave an operation another result.
  std::map<std::pair<const ir::Expr*, Liberty>, std::int64_t> effects;
};

/// `elements` are sorted, and lie in `columns`. Nothing if the run has no meaning, or makes over `most_stores` stores.
[[nodiscard]] std::optional<LiberalRun> run_liberal(const ir::Program& program, const ir::Call& call,
                                                    const Liberties& liberties, const Columns& columns,
                                                    std::span<const ir::Element> elements, std::int64_t most_stores,
                                                    const Limits& limits = {});

}  // namespace plumbline::interp
