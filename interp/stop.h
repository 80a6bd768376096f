// The ways in which a run turns out to have no meaning, each named after its rule. All throw `NoMeaning`.
#pragma once

#include "interp/binding.h"

namespace plumbline::interp {

/// An operation without a result. An arithmetic throws it, and the evaluator adds the position and the point.
struct Fault {
  std::string message, help, rule;
};

/// What an unwritten point of a temporary reads as. It spreads to whatever it feeds or guards.
struct Poison {
  const ir::Expr* read = nullptr;  ///< Null in a sound value.
  std::int32_t i = 0, j = 0, k = 0;

  explicit operator bool() const { return read != nullptr; }
};

/// Where poison is an error.
enum class Sink : std::uint8_t { Output, Index, Loop };

/// Where a run stops.
struct Site {
  const SourcePos& pos;
  ir::Index3 point;
};

[[noreturn]] void stop_at(const Fault& fault, Site site);
[[noreturn]] void stop_level_out_of_range(const ir::Field& field, std::int64_t level, IntegerRange valid, Site site);
[[noreturn]] void stop_index_out_of_range(const ir::Field& field, std::size_t dimension, std::int64_t index, Site site);
[[noreturn]] void stop_step_limit(std::int64_t limit, Site site);
[[noreturn]] void stop_zero_step(Site site);
[[noreturn]] void stop_unwritten_read(const Binding& binding, Poison poison, Sink sink, Site site);

}  // namespace plumbline::interp
