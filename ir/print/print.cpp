#include "ir/print.h"

#include <fmt/format.h>

#include <algorithm>

#include "ir/print/statements.h"

namespace plumbline::ir {
namespace {

using printing::ExpressionPrinter;
using printing::Preamble;
using printing::StatementPrinter;

constexpr std::size_t kLineWidth = 120;

Preamble preamble_for(const Program& program) {
  Preamble preamble;
  preamble.names.insert(program.name);
  for (const Field& field : program.fields) preamble.names.insert(field.name);
  return preamble;
}

/// On one line if they fit, else one to a line in parentheses.
std::string listed(const std::string& before, const std::vector<std::string>& items, bool bracketed,
                   const char* after) {
  std::string flat, tall;
  for (const std::string& item : items) {
    flat += flat.empty() ? item : ", " + item;
    tall += "    " + item + ",\n";
  }
  const std::string line = before + (bracketed ? "(" + flat + ")" : flat) + after;
  return (line.size() <= kLineWidth ? line : before + "(\n" + tall + ")" + after) + "\n";
}

std::string import_of(const char* module, const std::set<std::string>& names) {
  return names.empty() ? "" : listed(fmt::format("from {} import ", module), {names.begin(), names.end()}, false, "");
}

std::string text_of(const Preamble& preamble) {
  std::string text = preamble.numpy ? "import numpy as np\n" : "";
  text += "from gt4py.cartesian import gtscript\n" + import_of("gt4py.cartesian.gtscript", preamble.gtscript) +
          import_of("plumbline.lang", preamble.additions);
  if (!preamble.constants.empty()) text += '\n';
  for (const auto& [value, name] : preamble.constants) text += fmt::format("{} = {}\n", name, value);
  return text + preamble.operators;
}

/// GT4Py's `debug` backend is the one that builds every feature.
std::string signature_of(const Program& program, ExpressionPrinter& spell) {
  std::vector<std::string> parameters;
  for (const Field& field : program.fields) {
    if (is_parameter(field.role)) parameters.push_back(field.name + ": " + spell.field_type(field));
  }
  return fmt::format("@gtscript.stencil(backend=\"debug\"{}{})\n",
                     program.literal_int == Type::Int32 ? ", literal_int_precision=32" : "",
                     program.literal_float == Type::Float32 ? ", literal_float_precision=32" : "") +
         listed("def " + program.name, parameters, true, ":");
}

/// A fill is converted to its field's type, so a plain literal serves wherever that loses nothing.
std::string fill_of(const Program& program, const Field& field, ExpressionPrinter& spell) {
  Expr plain = *field.fill;
  if (is_float(plain.type)) plain.type = promote(plain.type, program.literal_float);
  if (is_integer(plain.type)) plain.type = promote(plain.type, program.literal_int);
  const auto* real = std::get_if<double>(&std::get<Literal>(plain.node).value);
  if (real && field.type == Type::Float64 && std::isfinite(*real)) return fmt::format("{:#}", *real);
  if (real && static_cast<float>(*real) == *real) plain.type = program.literal_float;
  return spell(plain);
}

std::string body_of(const Program& program, Preamble& preamble, ExpressionPrinter& spell) {
  std::string text;
  for (const Field& field : program.fields) {
    if (field.fill)
      text += fmt::format("    {}: {} = {}\n", field.name, spell.field_type(field), fill_of(program, field, spell));
  }
  StatementPrinter statements(program, preamble, true);
  for (const Computation& computation : program.computations) {
    if (computation.blocks.empty()) continue;
    constexpr const char* kOrders[] = {"PARALLEL", "FORWARD", "BACKWARD"};
    const bool single = computation.blocks.size() == 1;
    spell.word("interval");
    text += fmt::format("    with {}({}){}", spell.word("computation"),
                        spell.word(kOrders[static_cast<int>(computation.order)]), single ? ", " : ":\n");
    for (const Block& block : computation.blocks) {
      text += (single ? "" : "        with ") + print(block.interval) + ":\n" + statements(block.body, single ? 2 : 3);
    }
  }
  return text.empty() ? "    \"nothing\"\n" : text;
}

}  // namespace

std::string print(const Program& program) {
  Preamble preamble = preamble_for(program);
  ExpressionPrinter spell(program, preamble, true);
  std::string stencil = signature_of(program, spell);
  stencil += body_of(program, preamble, spell);
  return text_of(preamble) + "\n\n" + stencil;
}

std::string print(const Program& program, const Body& body, int depth) {
  Preamble preamble = preamble_for(program);
  return StatementPrinter(program, preamble, false)(body, depth);
}

std::string print(const Program& program, const Expr& expr) {
  Preamble unused;
  return ExpressionPrinter(program, unused, false)(expr);
}

std::string print(Interval interval) {
  if (interval == Interval{}) return "interval(...)";
  // Only an optimiser makes bounds outside the domain.
  const auto spelled = [](Bound bound) {
    if (bound.from_end == (bound.offset < 0)) return std::to_string(bound.offset);
    return bound.from_end ? fmt::format("K[-1] + {}", bound.offset + 1) : fmt::format("K[0] - {}", -bound.offset);
  };
  return fmt::format("interval({}, {})", spelled(interval.start),
                     interval.end == Bound{true, 0} ? "None" : spelled(interval.end));
}

}  // namespace plumbline::ir
