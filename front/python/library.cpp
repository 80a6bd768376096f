#include "front/python/library.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iterator>
#include <limits>
#include <map>
#include <numbers>
#include <sstream>

#include "front/python/errors.h"
#include "front/python/phrase.h"
#include "ir/spelling.h"

namespace plumbline::front {
namespace {

constexpr std::string_view kLanguageModules[] = {"gt4py.cartesian.gtscript", "gt4py.gtscript", "ndsl.dsl.gt4py",
                                                 "plumbline.lang"};

/// Python's `math` calls the C library too. NumPy has routines of its own, which may round another way.
const std::map<std::string, double (*)(double)> kMath = {
    {"math.sqrt", std::sqrt}, {"math.exp", std::exp},   {"math.log", std::log},   {"math.log10", std::log10},
    {"math.log2", std::log2}, {"math.sin", std::sin},   {"math.cos", std::cos},   {"math.tan", std::tan},
    {"math.asin", std::asin}, {"math.acos", std::acos}, {"math.atan", std::atan}, {"math.tanh", std::tanh},
    {"math.fabs", std::fabs}, {"numpy.sqrt", std::sqrt}};

constexpr std::string_view kNamedTuple = "builtins.tuple of";

using Table = std::map<std::string, Value>;

void add(Table& table, std::string path, Value value) { table.emplace(std::move(path), std::move(value)); }

template <class Float>
void add_limits(Table& table, Type type) {
  using Limits = std::numeric_limits<Float>;
  const std::pair<const char*, double> limits[] = {
      {"eps", Limits::epsilon()}, {"max", Limits::max()}, {"min", Limits::lowest()}, {"tiny", Limits::min()}};
  for (const auto& [name, value] : limits) {
    add(table, fmt::format("numpy.finfo({}).{}", name_of(type), name), {Number{{type}, 0, value}});
  }
}

Table make_table() {
  Table table;
  for (const Type type : {Type::Int8, Type::Int16, Type::Int32, Type::Int64, Type::Float32, Type::Float64}) {
    for (const char* module : {"numpy", "gtscript", "gt4py.next"})
      add(table, fmt::format("{}.{}", module, name_of(type)), {DType{type}});
  }
  const std::pair<const char*, DType> types[] = {{"builtins.bool", {Type::Bool, true}},
                                                 {"builtins.int", {Type::Int64, true}},
                                                 {"builtins.float", {Type::Float64, true}},
                                                 {"gt4py.next.bool", {Type::Bool, true}},
                                                 {"gt4py.next.int", {Type::Int64, true}},
                                                 {"gt4py.next.float", {Type::Float64, true}},
                                                 {"gt4py.next.IndexType", {Type::Int32}},
                                                 {"numpy.bool_", {Type::Bool}},
                                                 {"numpy.bool", {Type::Bool}},
                                                 {"numpy.int_", {Type::Int64}},
                                                 {"numpy.intc", {Type::Int32}},
                                                 {"numpy.single", {Type::Float32}},
                                                 {"numpy.double", {Type::Float64}},
                                                 {"numpy.float_", {Type::Float64}}};
  for (const auto& [path, dtype] : types) add(table, path, {dtype});
  for (int bits = 1; bits < 8; ++bits) {
    const ir::Axes axes{(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0};
    add(table, "gtscript." + spelling_of(axes), {axes});
  }
  for (const std::string module : {"math", "numpy"}) {
    add(table, module + ".pi", {python_float(std::numbers::pi)});
    add(table, module + ".e", {python_float(std::numbers::e)});
    add(table, module + ".inf", {python_float(std::numeric_limits<double>::infinity())});
    add(table, module + ".nan", {python_float(std::numeric_limits<double>::quiet_NaN())});
  }
  add(table, "numpy.euler_gamma", {python_float(std::numbers::egamma)});
  add(table, "math.tau", {python_float(2 * std::numbers::pi)});
  add(table, "sys.float_info.epsilon", {python_float(std::numeric_limits<double>::epsilon())});
  add(table, "typing.TYPE_CHECKING", {python_bool(false)});
  add_limits<float>(table, Type::Float32);
  add_limits<double>(table, Type::Float64);
  for (const char* path : {"gtscript.Field",
                           "gtscript.GlobalTable",
                           "gtscript.Scalar",
                           "gtscript.stencil",
                           "gtscript.lazy_stencil",
                           "gtscript.function",
                           "gtscript.lazy_function",
                           "gtscript.scan_operator",
                           "gtscript.reduce_sum",
                           "gtscript.reduce_min",
                           "gtscript.reduce_max",
                           "gtscript.reduce_min_max",
                           "builtins.abs",
                           "builtins.min",
                           "builtins.max",
                           "builtins.len",
                           "builtins.dict",
                           "builtins.tuple",
                           "builtins.object",
                           "numpy.power",
                           "math.pow"}) {
    add(table, path, {Symbol{path}});
  }
  for (const auto& entry : kMath) add(table, entry.first, {Symbol{entry.first}});
  return table;
}

const Table& table() {
  static const Table known = make_table();
  return known;
}

/// gt4py.next exports most names from several of its modules.
std::string without_inner_modules(std::string path) {
  constexpr std::string_view kNext = "gt4py.next.";
  while (path.starts_with(kNext)) {
    const std::size_t end = std::min(path.find('.', kNext.size()), path.size());
    if (!is_among(path.substr(kNext.size(), end - kNext.size()), "common ffront fbuiltins experimental decorator"))
      break;
    path.erase(kNext.size() - 1, end - kNext.size() + 1);
  }
  return path;
}

std::string canonical(std::string path) {
  for (const std::string_view module : kLanguageModules) {
    if (path.starts_with(module) && (path.size() == module.size() || path[module.size()] == '.')) {
      return "gtscript" + path.substr(module.size());
    }
  }
  return without_inner_modules(std::move(path));
}

std::optional<Number> number_in(const Value& value) {
  if (const auto* number = value.as<Number>()) return *number;
  const auto* text = value.as<std::string>();
  if (!text) return std::nullopt;
  double real = 0;
  const char* const end = text->data() + text->size();
  std::int64_t whole = 0;
  if (const auto [stop, error] = std::from_chars(text->data(), end, whole);
      stop == end && error == std::errc() && whole != 0)
    return python_int(whole);
  if (const auto [stop, error] = std::from_chars(text->data(), end, real); stop == end && error == std::errc())
    return python_float(real);
  return text->starts_with('+') ? number_in({text->substr(1)}) : std::nullopt;
}

std::optional<Value> call_with_one(const std::string& path, const Value& argument, const SourcePos& pos) {
  if (path == "builtins.len" && argument.as<Sequence>())
    return Value{python_int(std::ssize(**argument.as<Sequence>()))};
  if (path == "numpy.dtype" && argument.as<DType>()) return Value{DType{argument.as<DType>()->type}};
  if (path == "numpy.finfo" && argument.as<DType>()) {
    return Value{Symbol{fmt::format("numpy.finfo({})", name_of(argument.as<DType>()->type))}};
  }
  const auto* number = argument.as<Number>();
  if (!number) return std::nullopt;
  if (path == "builtins.abs") return apply(std::signbit(number->as_double()) ? "-" : "+", argument, pos);
  const auto function = kMath.find(path);
  if (function == kMath.end()) return std::nullopt;
  const Number result = python_float(function->second(number->as_double()));
  if (!std::isfinite(result.real)) cannot_evaluate(pos, "this result is not finite");
  if (path.starts_with("math.")) return Value{result};
  if (number->dtype.type < Type::Int32) return std::nullopt;
  return Value{converted(result, {number->dtype.type == Type::Float32 ? Type::Float32 : Type::Float64}, pos)};
}

/// The class that `collections.namedtuple` makes, given its fields as one string or as several.
std::optional<Value> named_tuple(const Value& fields) {
  std::string path(kNamedTuple);
  for (const Value& member : fields.as<Sequence>() ? **fields.as<Sequence>() : std::vector{fields}) {
    if (!member.as<std::string>()) return std::nullopt;
    path += " " + *member.as<std::string>();
  }
  std::ranges::replace(path, ',', ' ');
  return Value{Symbol{path, "namedtuple"}};
}

std::optional<Value> call_with_two(const std::string& path, Number a, Number b, const SourcePos& pos) {
  if (path == "math.pow") return apply("**", {python_float(a.as_double())}, {python_float(b.as_double())}, pos);
  if (path == "numpy.power") {
    if (a.dtype.python && b.dtype.python) a.dtype.python = false;
    return apply("**", {a}, {b}, pos);
  }
  if (path != "builtins.min" && path != "builtins.max") return std::nullopt;
  return Value{truth_of(apply(path == "builtins.min" ? "<" : ">", {b}, {a}, pos), pos) ? b : a};
}

}  // namespace

Value library_value(std::string path, std::string spelled) {
  path = canonical(std::move(path));
  const auto known = table().find(path);
  if (known != table().end() && !known->second.as<Symbol>()) return known->second;
  return {Symbol{std::move(path), std::move(spelled)}};
}

bool is_library(const std::string& path) {
  const std::string dotted = canonical(path) + ".";
  for (const char* module : {"gtscript.", "gt4py.", "numpy.", "math.", "builtins.", "sys.", "typing.", "types.",
                             "enum.", "dataclasses.", "collections.", "abc.", "ndsl.dsl.typing."}) {
    if (dotted.starts_with(module)) return true;
  }
  return false;
}

Value enum_member(std::string_view enumeration, std::string_view name) {
  return {fmt::format("<{}.{}>", enumeration, name)};
}

std::optional<bool> library_exports(const std::string& module, const std::string& name) {
  const std::string path = canonical(module);
  if (path != "gtscript" && path != "math" && path != "numpy") return std::nullopt;
  return table().contains(path + "." + name);
}

std::optional<Value> predefined(const std::string& name) {
  if (name == "np" || name == "numpy") return Value{Symbol{"numpy", name}};
  if (name == "gtscript" || name == "math") return Value{Symbol{name, name}};
  for (const char* module : {"builtins.", "gtscript."}) {
    if (table().contains(module + name)) return library_value(module + name, name);
  }
  return std::nullopt;
}

std::optional<DType> type_spelled(std::string_view text) {
  for (const std::string_view prefix : {"np.", "numpy."}) {
    if (text.starts_with(prefix)) text.remove_prefix(prefix.size());
  }
  for (const char* module : {"builtins", "numpy"}) {
    const auto known = table().find(fmt::format("{}.{}", module, text));
    if (known != table().end() && known->second.as<DType>()) return *known->second.as<DType>();
  }
  return std::nullopt;
}

std::optional<std::vector<std::string>> named_tuple_fields(const Value& type) {
  if (!type.as<Symbol>() || !type.as<Symbol>()->path.starts_with(kNamedTuple)) return std::nullopt;
  std::istringstream names(type.as<Symbol>()->path.substr(kNamedTuple.size()));
  return std::vector<std::string>(std::istream_iterator<std::string>(names), {});
}

Value call_library(const Value& callee, const std::vector<Value>& arguments, const Node& call) {
  for (const Value& argument : arguments) require_known(argument, call.pos);
  std::optional<Value> result;
  if (callee.as<DType>() && arguments.size() == 1) {
    const bool tests_text = callee.as<DType>()->type == Type::Bool && arguments[0].as<std::string>();
    if (const auto number = number_in(arguments[0]); number && !tests_text)
      result = {converted(*number, *callee.as<DType>(), call.pos)};
  } else if (callee.as<Symbol>() && arguments.size() == 1) {
    result = call_with_one(callee.as<Symbol>()->path, arguments[0], call.pos);
  } else if (callee.is("collections.namedtuple") && arguments.size() == 2) {
    result = named_tuple(arguments[1]);
  } else if (callee.as<Symbol>() && arguments.size() == 2 && arguments[0].as<Number>() && arguments[1].as<Number>()) {
    result = call_with_two(callee.as<Symbol>()->path, *arguments[0].as<Number>(), *arguments[1].as<Number>(), call.pos);
  }
  if (!result) cannot_evaluate(call.pos, "Plumbline runs no Python, so it cannot tell what this call gives");
  return *result;
}

}  // namespace plumbline::front
