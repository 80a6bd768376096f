// How GTScript spells operations. The parser, the printer and diagnostics share these tables.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ir/program.h"

namespace plumbline::ir {

/// `-`, `not`, or a built-in function's name.
[[nodiscard]] std::string_view spelling_of(UnaryOp op);
/// An operator, `min` or `max`.
[[nodiscard]] std::string_view spelling_of(BinaryOp op);
/// As in `reduce_sum`.
[[nodiscard]] std::string_view spelling_of(ReduceKind kind);
/// As `--language`, `case.json` and the protocol have it.
[[nodiscard]] constexpr std::string_view spelling_of(Language language) {
  constexpr std::string_view kSpellings[] = {"gtscript", "fortran", "next"};
  return kSpellings[static_cast<std::size_t>(language)];
}
/// As people write it.
[[nodiscard]] constexpr std::string_view title_of(Language language) {
  constexpr std::string_view kTitles[] = {"GTScript", "Fortran", "gt4py.next"};
  return kTitles[static_cast<std::size_t>(language)];
}
inline constexpr Language kLanguages[] = {Language::GTScript, Language::Fortran, Language::Next};
[[nodiscard]] constexpr std::optional<Language> language_named(std::string_view spelling) {
  for (const Language language : kLanguages) {
    if (spelling_of(language) == spelling) return language;
  }
  return std::nullopt;
}

/// As in `IJK`; empty for no axes.
[[nodiscard]] std::string spelling_of(Axes axes);

[[nodiscard]] std::optional<UnaryOp> unary_op_named(std::string_view spelling);
[[nodiscard]] std::optional<BinaryOp> binary_op_named(std::string_view spelling);
[[nodiscard]] std::optional<ReduceKind> reduction_named(std::string_view spelling);

/// Whether Python reserves `name`.
[[nodiscard]] bool is_python_keyword(std::string_view name);

}  // namespace plumbline::ir
