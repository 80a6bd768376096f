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

[[nodiscard]] std::set<std::string> traits_of(const ir::Program& program);

/// Traits and details. A program *shows* a pattern if its own includes it.
using Pattern = std::set<std::string>;
[[nodiscard]] Pattern pattern_of(const ir::Program& program);
[[nodiscard]] bool shows_any(const ir::Program& program, const std::vector<Pattern>& patterns);

/// Its arithmetic operators and comparisons. They are no traits, since most faults show with any of several.
[[nodiscard]] std::set<ir::BinaryOp> operators_of(const ir::Program& program);

/// Whether its backend is one that Plumbline talks to. Its traits then include details.
[[nodiscard]] inline bool is_external(const Signature& signature) {
  return signature.backend.find(':') != std::string::npos;
}

/// Whether it has neither a trait nor a message.
[[nodiscard]] bool is_vague(const Signature& signature);

/// Whether a program that fails as `failure` does holds all that `fault`, the signature of a shrunk one, needs.
[[nodiscard]] bool may_explain(const Signature& fault, const Signature& failure);

/// The same where `failure` is shrunk too. A vague fault then explains only its like.
[[nodiscard]] bool explains(const Signature& fault, const Signature& failure);

/// As in `cpu/wrong/fuse/ij-offset+temporary`.
[[nodiscard]] std::string spell(const Signature& signature);

[[nodiscard]] ir::Json to_json(const Signature& signature);
[[nodiscard]] Signature signature_from(const Stored& stored);

}  // namespace plumbline::fuzz
