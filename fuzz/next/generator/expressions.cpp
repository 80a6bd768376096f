// What is computed point by point. A divisor is never zero, and a function stays in its domain.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "fuzz/generator/draw.h"
#include "fuzz/next/generator/author.h"

namespace plumbline::fuzz::next {

using generator::between, generator::chance, generator::one_of;

Type Author::any_type(bool may_be_bool) {
  if (may_be_bool && chance(15)) return Type::Bool;
  if (uses("integer", 35)) return chance(30) ? Type::Int64 : Type::Int32;
  return uses("float32", 45) ? Type::Float32 : Type::Float64;
}

std::string Author::literal(Type type) {
  if (type == Type::Bool) return chance(50) ? "True" : "False";
  if (uses("enum", 30)) return fmt::format("Constants_{}.{}", name_of(type), chance(50) ? "A" : "B");
  if (is_float(type) && uses("special-values", 15))
    return fmt::format("{}(\"{}\")", name_of(type), one_of({"inf", "-inf", "nan", "-0.0"}));
  const std::string digits = is_float(type) ? one_of({"0.5", "2.0", "1.0", "-1.5", "0.1", "3.0", "0.0", "1e-3"})
                                            : one_of({"1", "2", "3", "-2", "0", "7"});
  return type == Type::Float64 || type == Type::Int32 ? "(" + digits + ")"
                                                      : fmt::format("{}({})", name_of(type), digits);
}

std::string Author::leaf(const Want& want) {
  if (want.value) return chance(35) ? fmt::format("({})", *want.value) : variable(want);
  if (const Table* table = table_in(want.box); table && !uses("sparse", 40))
    return from_neighbours(want, *table, std::nullopt, 0);
  return want.box.empty() && chance(want.type == Type::Bool ? 8
                                    : scope_->is_scan       ? 25
                                                            : 55)
             ? literal(want.type)
             : variable(want);
}

std::string Author::expression(const Want& want, int depth) {
  if (depth <= 0 || fuel_ <= 0 || want.value || want.is_offset) return leaf(want);
  fuel_ -= want.box.empty() ? between(0, 1) : 1;
  std::vector<Choice> choices{{"", want.box.empty() && !scope_->is_scan ? 40 : 4, [&] { return leaf(want); }}};
  add_pointwise(want, depth - 1, choices);
  if (!want.box.empty()) add_field_choices(want, depth - 1, choices);
  if (!table_in(want.box) || has("sparse")) add_statement_choices(want, depth - 1, choices);
  return choose(choices);
}

Want Author::with_fewer_dimensions(Want want) {
  if (chance(50)) return want.scalar();
  if (want.box.size() < 2) return want;
  const Dim dropped = std::next(want.box.begin(), between(0, static_cast<int>(want.box.size()) - 1))->first;
  if (const Table* table = table_in(want.box); table && table->rows == dropped) want.box.erase(table->local);
  want.box.erase(dropped);
  return want;
}

std::string Author::operand(const Want& want, int depth) {
  return expression(chance(45) ? with_fewer_dimensions(want) : want, depth);
}

std::string Author::divisor(const Want& want, int depth) {
  const std::string digits = is_float(want.type) ? one_of({"2.0", "-0.5", "3.0"}) : one_of({"2", "-3", "4"});
  if (chance(55)) return fmt::format("{}({})", name_of(want.type), digits);
  const std::string x = operand(want, depth);
  return fmt::format("({}(abs({}) + {}(1)))", chance(30) ? "-" : "", x, name_of(want.type));
}

std::string Author::arithmetic(const Want& want, int depth) {
  const std::string whole = expression(want, depth), other = operand(want, depth);
  const char* op = one_of({"+", "-", "*"});
  return chance(50) ? fmt::format("({} {} {})", whole, op, other) : fmt::format("({} {} {})", other, op, whole);
}

std::string Author::logic(const Want& want, int depth) {
  const int kind = between(0, 9);
  if (kind == 9) return fmt::format("({}{})", want.box.empty() && chance(60) ? "not " : "~", expression(want, depth));
  const Want operands = want.with(kind < 6 ? any_type(false) : Type::Bool);
  if (is_float(operands.type) && uses("special-values", 40)) {
    const char* test = one_of({"isnan", "isinf", "isfinite"});
    return fmt::format("{}({})", test, expression(operands, depth));
  }
  const std::string whole = expression(operands, depth), other = operand(operands, depth);
  return fmt::format("({} {} {})", whole,
                     kind < 6 ? one_of({"<", "<=", ">", ">=", "==", "!="}) : one_of({"&", "|", "^"}), other);
}

std::string Author::conversion(const Want& want, int depth) {
  Type from = any_type(want.type != Type::Bool);
  if (from == want.type) from = want.type == Type::Float64 ? Type::Float32 : Type::Float64;
  return fmt::format("astype({}, {})", expression(want.with(from), depth), name_of(want.type));
}

std::string Author::library_call(const Want& want, int depth) {
  const std::string x = expression(want, depth);
  const auto number = [&](const char* digits) { return fmt::format("{}({})", name_of(want.type), digits); };
  if (chance(35)) return fmt::format("{}(abs({}) + {})", one_of({"sqrt", "log"}), x, number("0.5"));
  if (chance(20))
    return fmt::format("{}(minimum(abs({}) + {}, {}))", one_of({"exp", "gamma"}), x, number("0.5"), number("4.0"));
  return fmt::format("{}({})", one_of({"sin", "cos", "tanh", "arctan", "cbrt", "arcsinh"}), x);
}

void Author::add_pointwise(const Want& want, int depth, std::vector<Choice>& choices) {
  const int reals = is_float(want.type), wholes = is_integer(want.type), numbers = reals + wholes;
  const auto applied = [=, this](std::initializer_list<const char*> forms, bool divides) {
    return [=, this, forms = std::vector(forms)] {
      const std::string form = one_of(forms), x = expression(want, depth);
      const bool takes_two = form.find("{1}") != std::string::npos;
      return fmt::format(fmt::runtime(form), x,
                         !takes_two ? ""
                         : divides  ? divisor(want, depth)
                                    : operand(want, depth),
                         name_of(want.type));
    };
  };
  const auto conditional = [=, this] {
    const std::string flag = expression({Type::Bool}, depth), first = expression(want, depth);
    return fmt::format("({} if {} else {})", first, flag, expression(want, depth));
  };
  choices.insert(
      choices.end(),
      {{"", 22 * numbers, [=, this] { return arithmetic(want, depth); }},
       {"", 40 * (1 - numbers), [=, this] { return logic(want, depth); }},
       {"", 3 * numbers, applied({"(-{0})", "abs({0})", "neg({0})"}, false)},
       {"", 4 * reals, applied({"({0} / {1})"}, true)},
       {"integer-division", 12 * wholes, applied({"({0} / {1})"}, true)},
       {"modulo", 10 * wholes, applied({"({0} % {1})"}, true)},
       {"floor-division", 8 * numbers, applied({"({0} // {1})"}, true)},
       {"fmod", 8 * numbers, applied({"fmod({0}, {1})"}, true)},
       {"min-max", 8 * numbers, applied({"minimum({0}, {1})", "maximum({0}, {1})", "maximum({1}, {0})"}, false)},
       {"power", 8 * reals,
        applied({"({0} ** 2)", "({0} ** 3)", "power(abs({0}), {2}(1.5))", "((abs({0}) + {2}(1.0)) ** {2}(-0.5))"},
                false)},
       {"power", 8 * wholes, applied({"({0} ** 2)", "power({0}, {2}(2))"}, false)},
       {"rounding", 8 * reals, applied({"floor({0})", "ceil({0})", "trunc({0})"}, false)},
       {"library", 8 * reals, [=, this] { return library_call(want, depth); }},
       {"cast", 9, [=, this] { return conversion(want, depth); }},
       {"conditional", 8, conditional}});
}

}  // namespace plumbline::fuzz::next
