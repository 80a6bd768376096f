// The two ways in which the front end refuses a file, and the limits past which it does.
#pragma once

#include <fmt/format.h>

#include <cstdint>

#include "support/diagnostic.h"

namespace plumbline::front {

inline constexpr std::int64_t kMaxSourceBytes = 4 << 20;
inline constexpr int kMaxIndentation = 100;  ///< As in Python.
inline constexpr int kMaxBrackets = 200;     ///< As in Python.
inline constexpr int kMaxDepth = 500;        ///< Of operations, branches and calls, one inside the other.
inline constexpr int kMaxInlining = 50;
inline constexpr std::int64_t kMaxNodes = 500'000;
inline constexpr std::int64_t kMaxConstantSteps = 5'000'000;
inline constexpr std::int64_t kMaxOffset = 4096;  ///< So that the longest chain of offsets still fits an `int`.
inline constexpr std::int64_t kMaxBound = 100'000'000;
inline constexpr std::size_t kMaxDataDims = 16;
inline constexpr std::int64_t kMaxDataElements = 1 << 24;

/// The program breaks a rule of the language.
[[noreturn]] void illegal(const SourcePos& pos, std::string_view rule, std::string_view message, std::string_view help,
                          std::vector<Note> notes = {});

/// The program may be legal, but Plumbline cannot tell what it is.
[[noreturn]] void unreadable(const SourcePos& pos, std::string_view rule, std::string_view message,
                             std::string_view help, std::vector<Note> notes = {});

[[noreturn]] void too_deep(const SourcePos& pos);

/// One level of a recursion whose depth the input decides.
class Descent {
 public:
  Descent(int& depth, const SourcePos& pos) : depth_(depth) {
    if (depth_ >= kMaxDepth) too_deep(pos);
    ++depth_;
  }
  ~Descent() { --depth_; }
  Descent(const Descent&) = delete;
  Descent& operator=(const Descent&) = delete;

 private:
  int& depth_;
};

}  // namespace plumbline::front
