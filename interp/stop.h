// The ways in which a run turns out to have no meaning, each named after its rule. All throw `NoMeaning`.
#pragma once

#include "interp/layout.h"

namespace plumbline::interp {

/// An operation without a result. An arithmetic throws it, and the evaluator adds the position and the point.
struct Fault {
  std::string message, help, rule;
};

/// What an unwritten point of a temporary reads as. It spreads to whatever it feeds or guards.
struct Poison {
  static constexpr std::int32_t kNoSubscript = INT32_MIN;

  const ir::Expr* read = nullptr;    ///< Null in a sound value.
  std::int32_t i = 0, j = 0, k = 0;  ///< The point. In Fortran, up to three subscripts of the whole array.
  std::int32_t l = 0;                ///< A field of gt4py.next may have a fourth dimension.

  explicit operator bool() const { return read != nullptr; }
};

[[nodiscard]] Poison poison_at(const ir::Expr& read, std::vector<std::int64_t> subscripts);

/// Where poison is an error.
enum class Sink : std::uint8_t { Output, Index, Loop, Stop };

/// Where a run stops.
struct Site {
  const SourcePos& pos;
  std::optional<ir::Index3> point;  ///< Only GTScript has one to speak of.
  ir::Language language = ir::Language::GTScript;
};

[[noreturn]] void stop_at(const Fault& fault, Site site);
[[noreturn]] void stop_level_out_of_range(const ir::Field& field, std::int64_t level, IntegerRange valid, Site site);
[[noreturn]] void stop_index_out_of_range(const ir::Field& field, std::size_t dimension, std::int64_t index, Site site);
[[noreturn]] void stop_step_limit(std::int64_t limit, Site site);
[[noreturn]] void stop_zero_step(Site site);
[[noreturn]] void stop_unwritten_read(const Binding& binding, Poison poison, Sink sink, Site site);
[[noreturn]] void stop_subscript_out_of_range(const ir::ArrayView& view, const Layout& layout, std::size_t dimension,
                                              std::int64_t subscript, Site site);
[[noreturn]] void stop_past_actual_argument(const ir::ArrayView& view, Site site);
[[noreturn]] void stop_not_allocated(const ir::ArrayView& view, Site site);
/// Says in which round of a `DO` the run stopped.
[[noreturn]] void stop_in_round(const NoMeaning& stop, const ir::Field& counter, std::int64_t value,
                                const SourcePos& loop);

}  // namespace plumbline::interp
