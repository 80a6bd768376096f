#include "fuzz/generator/draft.h"

#include <fmt/format.h>

#include <array>

#include "ir/print.h"
#include "ir/spelling.h"

namespace plumbline::fuzz::generator {
namespace {

/// Legal in Python, but keywords, macros or likely names in generated C++ and CUDA.
constexpr auto kCollidingNames = std::to_array<std::string_view>({
    // clang-format off
    "i", "j", "k", "ni", "nj", "nk", "i0", "j0", "k0", "ii", "jj", "idx", "lane", "mask", "mask_0", "tmp", "_tmp", "tmp_0",
    "frame", "fields", "args", "stride", "data", "tile", "kernel", "main", "std", "f0", "f1", "v0", "v1", "t0_1", "x0_1",
    "T0", "double", "long", "auto", "const", "register", "new", "this", "template", "switch", "xor", "restrict", "true",
    "NULL", "NAN", "linux", "errno", "int64_t", "fabs", "fma", "pow", "y1", "threadIdx", "blockDim", "warpSize", "_", "θ", "Δp",
    // clang-format on
});

std::string_view spelling_of(ir::Order order) {
  return order == ir::Order::Parallel ? "PARALLEL" : order == ir::Order::Forward ? "FORWARD" : "BACKWARD";
}

std::string text_of(const std::vector<DraftBlock>& blocks) {
  std::string text;
  for (std::size_t n = 0; n < blocks.size(); ++n) {
    const DraftBlock& block = blocks[n];
    if (block.lines.empty()) continue;
    const bool shared = block.joins || (n + 1 < blocks.size() && blocks[n + 1].joins);
    if (!block.joins)
      text += fmt::format("    with computation({}){}", spelling_of(block.order), shared ? ":\n" : ", ");
    text += fmt::format("{}{}:\n", shared ? "        with " : "", ir::print(block.interval));
    for (const std::string& line : block.lines) text += std::string(shared ? 12 : 8, ' ') + line + "\n";
  }
  return text;
}

}  // namespace

Draft::Draft(FeatureSet enabled, FeatureSet included, int budget)
    : enabled_(enabled), included_(included), budget_(budget) {
  if (allows(Feature::Float32)) float32_percent_ = one_of({100, 50});
  if (allows(Feature::Literal32)) {
    if (allows(Feature::Float32) && chance(80)) literal_float = Type::Float32;
    if (literal_float == Type::Float64 || chance(60)) literal_int = Type::Int32;
  }
  dyadic = !chance(35);
  may_abandon_ = chance(30);
}

bool Draft::wants(Feature feature, int percent) {
  if (!allows(feature)) return false;
  if (!used_.has(feature)) percent = std::min(85, included_.has(feature) ? 30 + 5 * percent : 3 * percent);
  if (!chance(percent)) return false;
  used_.add(feature);
  return true;
}

bool Draft::wants_first(Feature feature, int percent) { return wants(feature, used_.has(feature) ? 1 : percent); }

void Draft::maybe_abandon(Variable& temporary) {
  // With room to spare, whatever follows still gives the program an output.
  if (!may_abandon_ || temporary.kind != Kind::Fixed || room() < 4 || !chance(50)) return;
  may_abandon_ = false;
  temporary.unread = false;
  temporary.hidden = true;
}

void Draft::mix_precisions() {
  if (allows(Feature::Float32)) float32_percent_ = 50;
  mixed = true;
  dyadic = false;
}

Type Draft::any_float_type() { return chance(float32_percent_) ? Type::Float32 : Type::Float64; }

Type Draft::any_integer_type() {
  if (wants(Feature::NarrowInt, 40)) return one_of({Type::Int16, Type::Int8});
  return one_of({Type::Int64, Type::Int32});
}

std::string Draft::fresh_name(std::string_view stem) {
  if (wants(Feature::CollidingNames, 60)) {
    std::string name(one_of(kCollidingNames));
    if (names_.insert(name).second) return name;
  }
  for (int number = 0;; ++number) {
    std::string name = fmt::format("{}{}", stem, number);
    if (names_.insert(name).second) return name;
  }
}

Value Draft::constant(double number, Type like) {
  Value value = literal(number, literal_float);
  if (like == Type::Float32 && literal_float != like && !chance(10)) {
    const std::string name = fmt::format("C{}", constants_.size());
    return {constants_.try_emplace(fmt::format("np.float32({})", value.text), name).first->second, like, value.range};
  }
  if (!scope.closed && wants(Feature::External, 8)) return {external(value.text), value.type, value.range};
  return value;
}

Value Draft::constant_of(double number, Type type) {
  const Value value = literal(number, literal_float);
  if (type != Type::Float32 || literal_float == type) return value;
  // Named by its value, so that the order in which a compiler evaluates arguments does not matter.
  std::string name = "C_" + value.text;
  for (char& c : name) c = c == '-' ? 'm' : c == '+' ? 'p' : c == '.' ? '_' : c;
  spelled_constants_[fmt::format("np.float32({})", value.text)] = name;
  return {name, type, value.range};
}

std::string Draft::external(const std::string& value) {
  const std::string name = fmt::format("E{}", externals_.size());
  return externals_.try_emplace(value, name).first->second;
}

Variable& Draft::add_parameter(Variable variable) {
  variable.name = fresh_name(variable.kind == Kind::Input ? "in" : variable.kind == Kind::Sink ? "out" : "state");
  variable.parameter = true;
  variable.wide = variable.kind == Kind::Input;
  return *parameters.emplace_back(&variables_.emplace_back(std::move(variable)));
}

Variable& Draft::add_local(Variable variable) {
  if (variable.name.empty()) variable.name = fresh_name(is_float(variable.type) ? "t" : "n");
  if (scope.closed) variable.axes = {};
  variable.wide = scope.wide;
  variable.defined = block().interval;
  variable.born_block = variable.written_block = block_id();
  variable.written_step = step;
  return *scope.locals.emplace_back(&variables_.emplace_back(std::move(variable)));
}

Variable& Draft::add_filled(Variable variable) {
  variable.name = fresh_name("vec");
  Variable& added = *scope.locals.emplace_back(&variables_.emplace_back(std::move(variable)));
  filled_.push_back(&added);
  return added;
}

void Draft::open_block(ir::Order order, ir::Interval interval, bool joins) {
  blocks.push_back({order, interval, joins});
  const auto [start, end] = interval;
  least_levels = std::max(least_levels, start.from_end  ? -start.offset
                                        : !end.from_end ? end.offset
                                                        : start.offset - end.offset + 1);
  begin_step(false);
}

void Draft::begin_step(bool wide) {
  ++step;
  scope.wide = wide;
}

void Draft::add_line(const std::string& text) {
  (routine_lines ? *routine_lines : blocks.back().lines)
      .push_back(std::string(std::size_t{4} * scope.depth, ' ') + text);
}

void Draft::add_store(const std::string& target, std::string_view op, const Value& value) {
  add_line(fmt::format("{} {} {}", target, op, value.text));
  ++statements;
}

std::string Draft::source() const {
  std::string text =
      "import numpy as np\n"
      "from gt4py.cartesian import gtscript\n"
      "from gt4py.cartesian.gtscript import IJ, IJK, IK, JK, Field, GlobalTable, I, J, K\n";
  if (used_.has(Feature::Scan)) text += "from plumbline.lang import scan_operator\n";
  if (used_.has(Feature::Reduction)) {
    text += "from plumbline.lang import Scalar, reduce_max, reduce_min, reduce_min_max, reduce_sum\n";
  }
  for (const auto* constants : {&constants_, &spelled_constants_}) {
    if (!constants->empty()) text += "\n";
    for (const auto& [value, name] : *constants) text += fmt::format("{} = {}\n", name, value);
  }
  for (const std::string& definition : definitions) text += "\n\n" + definition;

  std::vector<std::string> options{"backend=\"numpy\""}, imported, supplied;
  for (const auto& [value, name] : externals_) {
    imported.push_back(name);
    supplied.push_back(fmt::format("\"{}\": {}", name, value));
  }
  if (!supplied.empty()) options.push_back(fmt::format("externals={{{}}}", joined(supplied)));
  if (literal_int == Type::Int32) options.emplace_back("literal_int_precision=32");
  if (literal_float == Type::Float32) options.emplace_back("literal_float_precision=32");

  text += fmt::format("\n\n@gtscript.stencil({})\ndef generated(\n", joined(options));
  for (const Variable* parameter : parameters) {
    text += fmt::format("    {}: {},\n", parameter->name, annotation_of(*parameter));
  }
  text += "):\n";
  if (!imported.empty()) text += fmt::format("    from __externals__ import {}\n\n", joined(imported));
  for (const Variable* filled : filled_) text += fmt::format("    {}: {} = 1\n", filled->name, annotation_of(*filled));
  return text + text_of(blocks);
}

bool may_collide(std::string_view name) { return std::ranges::count(kCollidingNames, name) > 0; }

std::string annotation_of(Type type) { return type == Type::Bool ? "bool" : fmt::format("np.{}", name_of(type)); }

std::string annotation_of(const Variable& variable) {
  std::string element = annotation_of(variable.type);
  if (!variable.data_dims.empty()) {
    std::vector<std::string> lengths;
    for (const int length : variable.data_dims) lengths.push_back(std::to_string(length));
    element = fmt::format("({}, ({}{}))", element, joined(lengths), lengths.size() == 1 ? "," : "");
  }
  if (variable.axes != ir::Axes{}) return fmt::format("Field[{}, {}]", ir::spelling_of(variable.axes), element);
  if (!variable.data_dims.empty()) return fmt::format("GlobalTable[{}]", element);
  return variable.kind == Kind::Input ? element : fmt::format("Scalar[{}]", element);
}

std::string joined(const std::vector<std::string>& items, std::string_view separator) {
  std::string text;
  for (const std::string& item : items) text += fmt::format("{}{}", &item == items.data() ? "" : separator, item);
  return text;
}

}  // namespace plumbline::fuzz::generator
