#include "ir/spelling.h"

#include <algorithm>

namespace plumbline::ir {
namespace {

// clang-format off
constexpr std::string_view kUnary[] = {
    "-", "not", "abs", "floor", "ceil", "trunc", "round", "round_away_from_zero", "isnan", "isinf", "sign bit",
    "isfinite", "sqrt",
    "cbrt", "exp", "log", "log10", "gamma", "erf", "erfc", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh",
    "tanh", "asinh", "acosh", "atanh"};
constexpr std::string_view kBinary[] = {
    "+", "-", "*", "/", "%", "**", "**", "min", "max", "<", "<=", ">", ">=", "==", "!=", "and", "or"};
constexpr std::string_view kReductions[] = {"reduce_sum", "reduce_min", "reduce_max", "reduce_min_max"};
constexpr std::string_view kKeywords[] = {
    "False", "None", "True", "and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del", "elif",
    "else", "except", "finally", "for", "from", "global", "if", "import", "in", "is", "lambda", "nonlocal", "not", "or",
    "pass", "raise", "return", "try", "while", "with", "yield"};
// clang-format on
static_assert(std::size(kUnary) == static_cast<std::size_t>(UnaryOp::Atanh) + 1);
static_assert(std::size(kBinary) == static_cast<std::size_t>(BinaryOp::Or) + 1);
static_assert(std::size(kReductions) == static_cast<std::size_t>(ReduceKind::MinMax) + 1);

template <class Enum, std::size_t N>
std::optional<Enum> find_in(const std::string_view (&table)[N], std::string_view spelling) {
  const auto* found = std::find(table, table + N, spelling);
  if (found == table + N) return std::nullopt;
  return static_cast<Enum>(found - table);
}

}  // namespace

std::string_view spelling_of(UnaryOp op) { return kUnary[static_cast<std::size_t>(op)]; }
std::string_view spelling_of(BinaryOp op) { return kBinary[static_cast<std::size_t>(op)]; }
std::string_view spelling_of(ReduceKind kind) { return kReductions[static_cast<std::size_t>(kind)]; }
std::string spelling_of(Axes axes) {
  return std::string(axes.i ? "I" : "") + (axes.j ? "J" : "") + (axes.k ? "K" : "");
}

std::optional<UnaryOp> unary_op_named(std::string_view spelling) { return find_in<UnaryOp>(kUnary, spelling); }
std::optional<BinaryOp> binary_op_named(std::string_view spelling) { return find_in<BinaryOp>(kBinary, spelling); }
std::optional<ReduceKind> reduction_named(std::string_view spelling) {
  return find_in<ReduceKind>(kReductions, spelling);
}

bool is_python_keyword(std::string_view name) {
  return std::binary_search(std::begin(kKeywords), std::end(kKeywords), name);
}

}  // namespace plumbline::ir
