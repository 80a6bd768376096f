// Tells whether two failures are likely to have one cause.
#pragma once

#include <set>
#include <string>

#include "fuzz/stored.h"
#include "verify/verify.h"

namespace plumbline::fuzz {

/// In place of a pass's name: the failure stays with every pass off.
inline constexpr std::string_view kNoPass = "none";
/// In place of a pass's name: the backend has no passes to switch off, or there was no time to try.
inline constexpr std::string_view kUnknownPass = "unknown";

struct Signature {
  std::string backend;  ///< Its name, without options.
  std::string symptom;
  std::string pass{kUnknownPass};
  std::set<std::string> traits;  ///< The program's features and its less common operations.
};

/// The verdict and, for a crash or a refusal, its message without the names and numbers that vary with the program.
[[nodiscard]] std::string symptom_of(const verify::Result& result);

/// Whether it says more than that the result is wrong or the process died: a refusal, an exception or a hang.
[[nodiscard]] bool is_telling(const std::string& symptom);

/// Whether two symptoms are equal, or differ only in the function of the generated code where an exception came to
/// light.
[[nodiscard]] bool are_alike(const std::string& symptom, const std::string& other);

/// The file and line in the compiler's own source that a failure's message names in its line `raised at`, if any.
[[nodiscard]] std::string place_in(const std::string& message);

/// Whether two backends are one, or of one family such as `gt4py:`.
[[nodiscard]] bool are_siblings(const std::string& backend, const std::string& other);

[[nodiscard]] bool may_be_same_pass(const std::string& pass, const std::string& other);

[[nodiscard]] std::set<std::string> traits_of(const ir::Program& program);

/// Traits and details, or the forms of a Fortran text. A program *shows* a pattern if its own includes it.
using Pattern = std::set<std::string>;
[[nodiscard]] Pattern pattern_of(const ir::Program& program);
[[nodiscard]] bool shows_any(const Pattern& own, const std::vector<Pattern>& patterns);
[[nodiscard]] bool shows_any(const ir::Program& program, const std::vector<Pattern>& patterns);

/// Whether its backend is one that Plumbline talks to. Its traits then include details.
[[nodiscard]] bool is_external(const Signature& signature);

/// Whether it has neither a trait nor a message.
[[nodiscard]] bool is_vague(const Signature& signature);

/// Whether a program that fails as `failure` does holds all that `fault`, the signature of a shrunk one, needs.
[[nodiscard]] bool may_explain(const Signature& fault, const Signature& failure);

/// As in `cpu/wrong/fuse/ij-offset+temporary`.
[[nodiscard]] std::string spell(const Signature& signature);

[[nodiscard]] Json to_json(const Signature& signature);
[[nodiscard]] Signature signature_from(const Stored& stored);

}  // namespace plumbline::fuzz
