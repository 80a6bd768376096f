#include "fuzz/sweep/operations.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>

#include "fuzz/sweep/edges.h"

namespace plumbline::fuzz::sweep {
namespace {

using enum Type;
using Types = std::vector<Type>;
using Texts = std::initializer_list<const char*>;

/// A compiler's time grows faster than a program's length.
constexpr std::size_t kProbesInAPart = 80;

/// Whether the operation has a meaning for `a` and `b`, which meet in that type.
using Domain = std::function<bool(Exact a, Exact b, Type common)>;

bool anywhere(Exact /*a*/, Exact /*b*/, Type /*common*/) { return true; }

template <class Operation>
bool no_overflow(Exact a, Exact b, Type common) {
  return is_float(common) || holds(common, Operation()(a, b));
}

bool has_negative(Exact a, Exact /*b*/, Type common) { return is_float(common) || holds(common, -a); }

bool has_quotient(Exact a, Exact b, Type common) {
  return is_float(common) || (b != 0 && holds(common, std::trunc(a / b)));
}

bool has_finite_quotient(Exact a, Exact b, Type common) {
  return std::isfinite(a) && std::isfinite(b) && b != 0 && has_quotient(a, b, common);
}

bool has_unsigned_quotient(Exact a, Exact b, Type common) {
  return !std::signbit(a) && !std::signbit(b) && has_quotient(a, b, common);
}

/// No language says whether the operands of a power are converted first. A power of integers may pass through a
/// float64.
bool has_power(Exact a, Exact b, Type common) {
  if (is_float(common)) return holds(common, a) && holds(common, b);
  return b >= 0 && holds(common, std::pow(a, b)) && std::abs(std::pow(a, b)) < 0x1p62;
}

bool has_positive_base(Exact a, Exact b, Type common) { return a > 0 && has_power(a, b, common); }

Domain fitting(Type target, Exact (*to_whole)(Exact) = std::trunc) {
  return [=](Exact a, Exact, Type) { return !is_integer(target) || holds(target, to_whole(a)); };
}

/// A power with an integer exponent may take that many products.
bool is_quick(const std::string& text, Exact b, Type second) {
  return text != "$a ** $b" || is_float(second) || std::abs(b) <= 1024;
}

enum class Mix : std::uint8_t {
  Same,      ///< Both operands have one type.
  Ordered,   ///< Each pair of types, both ways round.
  Unordered  ///< Each pair of types once.
};

class Catalogue {
 public:
  explicit Catalogue(ir::Language language) : language_(language) {}

  /// Without a `result`, it is the common type, widened where the language stores across types.
  void binary(const std::string& text, const Types& types, Mix mix, const Domain& domain = anywhere,
              std::optional<Type> result = {}) {
    for (std::size_t m = 0; m < types.size(); ++m) {
      for (std::size_t n = 0; n < types.size(); ++n) {
        const bool is_its_turn = mix == Mix::Ordered || (mix == Mix::Unordered && (m < n) == ((m + n) % 2 == 0));
        const bool are_bools = types[m] == Bool && types[n] == Bool;
        if ((m == n || is_its_turn) && (!are_bools || result == Bool))
          add(text, {{types[m]}, {types[n]}}, domain, result);
      }
    }
  }

  void unary(const std::string& text, const Types& types, const Domain& domain = anywhere,
             std::optional<Type> result = {}) {
    for (const Type type : types) add(text, {{type}}, domain, result);
  }

  void functions(Texts names, const Types& types, std::optional<Type> result = {}) {
    for (const char* name : names) unary(fmt::format("{}($a)", name), types, anywhere, result);
  }

  /// Operations of one operand have fewer points, so they keep to their own parts.
  std::vector<Part> parts() && {
    std::ranges::stable_sort(probes_, {}, [](const Probe& probe) { return probe.operands.size(); });
    std::vector<Part> parts;
    for (Probe& probe : probes_) {
      if (parts.empty() || parts.back().size() == kProbesInAPart ||
          parts.back().back().operands.size() != probe.operands.size())
        parts.emplace_back();
      parts.back().push_back(std::move(probe));
    }
    return parts;
  }

 private:
  /// A value that was kept too wide shows only in a wider output.
  [[nodiscard]] Type stored(Type type) const {
    return language_ == ir::Language::Next || type == Bool ? type : is_float(type) ? Float64 : Int64;
  }

  /// Fortran's integers are symmetric about zero.
  [[nodiscard]] bool is_number(Exact value, Type type) const {
    return language_ != ir::Language::Fortran || !is_integer(type) || holds(type, -value);
  }

  /// A point without a meaning gets ones, so that most probes share their operands.
  void add(const std::string& text, std::vector<Column> operands, const Domain& domain, std::optional<Type> result) {
    const Type left = operands.front().type, right = operands.back().type, common = promote(left, right);
    const bool is_unary = operands.size() == 1;
    const std::vector<Exact> seconds = is_unary ? std::vector<Exact>{1} : edges_of(right);
    for (const Exact a : is_unary ? fine_edges_of(left) : edges_of(left)) {
      for (const Exact b : seconds) {
        const bool has_meaning =
            is_quick(text, b, right) && is_number(a, left) && is_number(b, right) && domain(a, b, common);
        operands.front().values.push_back(has_meaning ? a : 1);
        if (!is_unary) operands.back().values.push_back(has_meaning ? b : 1);
      }
    }
    // GT4Py leaves the width of a power open.
    const Type output = result.value_or(text == "$a ** $b" && common == Float32 ? common : stored(common));
    probes_.push_back({fmt::format("{} {} {}", text, is_float(common) ? name_of(common) : "whole", name_of(output)),
                       output,
                       {"$r = " + text},
                       std::move(operands)});
  }

  ir::Language language_;
  std::vector<Probe> probes_;
};

const Types kFloats{Float32, Float64}, kWideNumbers{Int32, Int64, Float32, Float64};

void add_sums_and_products(Catalogue& all, const Types& types, Mix symmetric, Mix ordered) {
  all.binary("$a + $b", types, symmetric, no_overflow<std::plus<>>);
  all.binary("$a - $b", types, ordered, no_overflow<std::minus<>>);
  all.binary("$a * $b", types, symmetric, no_overflow<std::multiplies<>>);
}

void add_comparisons(Catalogue& all, const Types& types, Mix mix, const char* unequal) {
  for (const char* op : {"<", "<=", ">", ">=", "==", unequal})
    all.binary(fmt::format("$a {} $b", op), types, mix, anywhere, Bool);
}

/// What an optimiser would like to simplify, though NaN, an infinity or the sign of a zero forbids it.
void add_identities(Catalogue& all, const Types& types, const char* unequal) {
  for (const char* text : {"$a - $a", "$a / $a", "$a + 0.0", "0.0 - $a", "$a * 0.0", "$a / 3.0", "$a / 0.1", "-(-$a)",
                           "$a ** 2", "$a ** 3", "$a ** 0", "($a + 1.0) - 1.0"})
    all.unary(text, types);
  all.unary("$a == $a", types, anywhere, Bool);
  all.unary(fmt::format("$a {} $a", unequal), types, anywhere, Bool);
}

void add_gtscript(Catalogue& all, bool signed_modulo) {
  const Types numbers{Int8, Int16, Int32, Int64, Float32, Float64},
      any{Bool, Int8, Int16, Int32, Int64, Float32, Float64};
  add_sums_and_products(all, any, Mix::Unordered, Mix::Ordered);
  all.binary("$a / $b", any, Mix::Ordered, anywhere, Float64);
  all.binary("$a % $b", numbers, Mix::Ordered, signed_modulo ? has_quotient : has_unsigned_quotient);
  all.binary("$a ** $b", numbers, Mix::Ordered, has_power);
  for (const char* text : {"min($a, $b)", "max($a, $b)", "$a if $a > 0 else $b"})
    all.binary(text, numbers, Mix::Unordered);
  add_comparisons(all, any, Mix::Unordered, "!=");
  for (const char* text : {"$a and $b", "$a or $b", "not $a or $b"})
    all.binary(text, {Bool}, Mix::Same, anywhere, Bool);
  all.binary("not $a < $b", kFloats, Mix::Same, anywhere, Bool);

  for (const Type target : any)
    all.unary(
        "$a", any, [=](Exact a, Exact b, Type from) { return !is_float(from) || fitting(target)(a, b, from); }, target);
  for (const Type target : kWideNumbers) {
    all.unary(
        fmt::format("{}($a)", name_of(target)), any,
        [=](Exact a, Exact b, Type from) { return !is_float(from) || fitting(target)(a, b, from); },
        is_float(target) ? Float64 : Int64);
  }
  for (const char* text : {"-$a", "+$a", "abs($a)"}) all.unary(text, numbers, has_negative);
  all.functions({"floor", "ceil", "trunc"}, numbers);
  all.functions({"isnan", "isinf", "isfinite"}, numbers, Bool);
  all.functions({"round", "round_away_from_zero",
                 "sqrt",  "cbrt",
                 "exp",   "log",
                 "log10", "gamma",
                 "erf",   "erfc",
                 "sin",   "cos",
                 "tan",   "asin",
                 "acos",  "atan",
                 "sinh",  "cosh",
                 "tanh",  "asinh",
                 "acosh", "atanh"},
                numbers, Float64);
  add_identities(all, kFloats, "!=");
  for (const char* text :
       {"$a ** 0.5", "$a ** -1", "$a ** -2", "$a ** 2.0", "$a ** -1.0", "$a ** 1", "2.0 ** $a", "2 ** $a"})
    all.unary(text, kFloats);
}

void add_fortran(Catalogue& all) {
  add_sums_and_products(all, kWideNumbers, Mix::Ordered, Mix::Ordered);
  all.binary("$a / $b", kWideNumbers, Mix::Ordered, has_quotient);
  all.binary("$a ** $b", kWideNumbers, Mix::Ordered, has_positive_base);
  for (const char* text : {"mod($a, $b)", "modulo($a, $b)"})
    all.binary(text, kWideNumbers, Mix::Same, has_finite_quotient);
  for (const char* text : {"min($a, $b)", "max($a, $b)", "merge($a, $b, $a > 0)"})
    all.binary(text, kWideNumbers, Mix::Same);
  all.binary("sign($a, $b)", kWideNumbers, Mix::Same, [](Exact, Exact b, Type) { return !std::isnan(b); });
  all.binary("dim($a, $b)", kWideNumbers, Mix::Same, [](Exact a, Exact b, Type common) {
    return !std::isnan(a - b) && no_overflow<std::minus<>>(a, b, common);
  });
  add_comparisons(all, kWideNumbers, Mix::Unordered, "/=");
  for (const char* op : {"and", "or", "eqv", "neqv"})
    all.binary(fmt::format("$a .{}. $b", op), {Bool}, Mix::Same, anywhere, Bool);

  for (const Type target : kWideNumbers) {
    all.unary("$a", kWideNumbers, fitting(target), target);
    all.unary(fmt::format("{}($a, {})", is_float(target) ? "real" : "int", size_of(target)), kWideNumbers,
              fitting(target), is_float(target) ? Float64 : Int64);
    if (is_float(target)) continue;
    all.unary(fmt::format("nint($a, {})", size_of(target)), kFloats, fitting(target, std::round), Int64);
    all.unary(fmt::format("floor($a, {})", size_of(target)), kFloats, fitting(target, std::floor), Int64);
    all.unary(fmt::format("ceiling($a, {})", size_of(target)), kFloats, fitting(target, std::ceil), Int64);
  }
  for (const char* text : {"-$a", "abs($a)"}) all.unary(text, kWideNumbers);
  all.functions({"aint", "anint", "sqrt", "exp",  "log",  "log10", "gamma", "erf",   "erfc",  "sin",  "cos",
                 "tan",  "asin",  "acos", "atan", "sinh", "cosh",  "tanh",  "asinh", "acosh", "atanh"},
                kFloats);
  add_identities(all, kFloats, "/=");
}

void add_next(Catalogue& all) {
  add_sums_and_products(all, kWideNumbers, Mix::Same, Mix::Same);
  all.binary("$a / $b", kWideNumbers, Mix::Same, has_quotient);
  for (const char* text : {"$a // $b", "fmod($a, $b)"}) all.binary(text, kWideNumbers, Mix::Same, has_finite_quotient);
  all.binary("$a % $b", {Int32, Int64}, Mix::Same, has_quotient);
  all.binary("$a ** $b", kWideNumbers, Mix::Same, has_power);
  for (const char* text : {"minimum($a, $b)", "maximum($a, $b)", "where($a > $b, $a, $b)"})
    all.binary(text, kWideNumbers, Mix::Same);
  add_comparisons(all, kWideNumbers, Mix::Same, "!=");
  for (const char* text : {"$a & $b", "$a | $b", "$a ^ $b", "~$a | $b"})
    all.binary(text, {Bool}, Mix::Same, anywhere, Bool);

  const Types any{Bool, Int32, Int64, Float32, Float64};
  for (const Type target : any) all.unary(fmt::format("astype($a, {})", name_of(target)), any, fitting(target), target);
  for (const char* text : {"-$a", "abs($a)"}) all.unary(text, kWideNumbers, has_negative);
  all.functions({"isnan", "isinf", "isfinite"}, kFloats, Bool);
  all.functions({"floor", "ceil",   "trunc",  "sqrt",   "cbrt", "exp",  "log",  "gamma",   "sin",     "cos",
                 "tan",   "arcsin", "arccos", "arctan", "sinh", "cosh", "tanh", "arcsinh", "arccosh", "arctanh"},
                kFloats);
  add_identities(all, {Float64}, "!=");
}

}  // namespace

std::vector<Part> operations_of(ir::Language language, bool signed_modulo) {
  Catalogue all(language);
  if (language == ir::Language::GTScript) add_gtscript(all, signed_modulo);
  if (language == ir::Language::Fortran) add_fortran(all);
  if (language == ir::Language::Next) add_next(all);
  return std::move(all).parts();
}

}  // namespace plumbline::fuzz::sweep
