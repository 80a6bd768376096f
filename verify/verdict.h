#pragma once

#include <string_view>

#include "verify/status.h"

namespace plumbline::verify {

/// The verdict on a run: that of its worst point, or the reason why it has no points.
enum class Verdict : std::uint8_t {
  // clang-format off
  Identical, WithinBounds, Undecided, Wrong,
  Crashed, TimedOut, Refused, Unsupported, Unavailable,
  // clang-format on
};

constexpr std::string_view name_of(Verdict verdict) {
  constexpr std::string_view names[] = {"identical", "within-bounds", "undecided",   "wrong",      "crashed",
                                        "timed-out", "refused",       "unsupported", "unavailable"};
  return names[static_cast<std::size_t>(verdict)];
}

constexpr Status status_of(Verdict verdict) {
  switch (verdict) {
    case Verdict::Identical:
    case Verdict::WithinBounds: return Status::Agreed;
    case Verdict::Undecided:
    case Verdict::Unsupported:
    case Verdict::Unavailable: return Status::NoVerdict;
    case Verdict::Wrong:
    case Verdict::Crashed:
    case Verdict::TimedOut:
    case Verdict::Refused: break;
  }
  return Status::Fault;
}

}  // namespace plumbline::verify
