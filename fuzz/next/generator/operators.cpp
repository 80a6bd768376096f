// Field operators and scans. Each is written before its arguments, which must give its parameters what they want.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "fuzz/generator/draw.h"
#include "fuzz/next/generator/author.h"

namespace plumbline::fuzz::next {

using generator::between, generator::chance, generator::one_of;

namespace {

/// In their order, each with its members if it is a tuple.
template <class Variable>
std::vector<std::pair<std::string, std::vector<const Variable*>>> parameters_among(
    const std::vector<Variable>& variables) {
  std::vector<std::pair<std::string, std::vector<const Variable*>>> parameters;
  for (const Variable& each : variables) {
    if (!each.is_parameter) continue;
    const std::string& name = each.tuple.empty() ? each.text : each.tuple;
    auto own = std::ranges::find(parameters, name, [](const auto& parameter) { return parameter.first; });
    (own == parameters.end() ? parameters.emplace_back(name, std::vector<const Variable*>()) : *own)
        .second.push_back(&each);
  }
  return parameters;
}

/// Three members may nest, as in `(a, (b, c))`.
std::string nested(const std::vector<std::string>& members, bool nests, const char* open, const char* close) {
  if (members.size() == 1) return members[0];
  if (!nests) return fmt::format("{}{}{}", open, fmt::join(members, ", "), close);
  return fmt::format("{0}{2}, {0}{3}, {4}{1}{1}", open, close, members[0], members[1], members[2]);
}

}  // namespace

std::string Author::define(const std::string& decorator, const std::string& name, const std::string& carry,
                           const Scope& scope, const std::string& result) {
  std::vector<std::string> parameters(carry.empty() ? 0 : 1, carry);
  for (const auto& [parameter, members] : parameters_among(scope.variables)) {
    std::vector<std::string> types;
    for (const Variable* member : members) types.push_back(annotation_of(member->want.type, member->want.box));
    parameters.push_back(members[0]->tuple.empty() ? parameter + ": " + types[0]
                                                   : fmt::format("{}: tuple[{}]", parameter, fmt::join(types, ", ")));
  }
  definitions_ += fmt::format("@gtx.{}\ndef {}({}){}:\n{}", decorator, name, fmt::join(parameters, ", "),
                              result.empty() ? "" : " -> " + result, scope.body);
  return name;
}

std::string Author::define_operator(const std::vector<Want>& results, int depth, Scope& own, bool is_entry) {
  Scope* const caller = std::exchange(scope_, &own);
  own.takes_tuples = true;
  const auto write_return = [&] {
    emit("return " + (results.size() == 1 ? expression(results[0], depth) : tuple_of(results, depth)));
  };
  if (fuel_ > 0 && uses("early-return", 35)) in_block(fmt::format("if {}:", expression({Type::Bool}, 1)), write_return);
  write_return();
  scope_ = caller;
  const std::string annotation =
      results.size() == 1 && chance(30) ? annotation_of(results[0].type, results[0].box) : "";
  return define(is_entry && is_mesh_ ? "field_operator(grid_type=gtx.GridType.UNSTRUCTURED)" : "field_operator",
                fresh_name("op"), "", own, annotation);
}

std::string Author::arguments_for(const Scope& callee, const std::function<std::string(const Want&)>& argument) {
  std::vector<std::string> arguments;
  std::optional<std::size_t> first_keyword;
  for (const auto& [parameter, members] : parameters_among(callee.variables)) {
    std::vector<std::string> values;
    for (const Variable* member : members) values.push_back(argument(member->want));
    if (!first_keyword && uses("keyword", 25)) first_keyword = arguments.size();
    arguments.push_back((first_keyword ? parameter + "=" : "") +
                        (members[0]->tuple.empty() ? values[0] : fmt::format("({},)", fmt::join(values, ", "))));
  }
  std::reverse(arguments.begin() + static_cast<std::ptrdiff_t>(first_keyword.value_or(arguments.size())),
               arguments.end());
  return fmt::format("{}", fmt::join(arguments, ", "));
}

std::string Author::call(const std::vector<Want>& results, int depth) {
  Scope own;
  const std::string name = define_operator(results, depth + (fuel_ > 6), own);
  return fmt::format("{}({})", name,
                     arguments_for(own, [&](const Want& want) { return expression(want, std::min(depth, 1)); }));
}

/// It depends on the last one, so that each level shows in all later ones.
std::string Author::next_carry(const std::string& carry, Type type) {
  const std::string value = expression({type}, 2);
  if (chance(15)) return value;
  if (type == Type::Bool) return fmt::format("{} {} {}", carry, one_of({"^", "|"}), value);
  return is_float(type) && chance(60) ? fmt::format("{}(0.5) * {} + {}", name_of(type), carry, value)
                                      : fmt::format("{} - {}", value, carry);
}

std::string Author::scan(const Want& want, int depth) {
  uses("scan", 100);
  std::size_t position = 0;
  const std::vector<Want> members =
      uses("tuple-carry", 70) ? members_with(want.scalar(), position) : std::vector{want.scalar()};
  const std::string record = members.size() > 1 && uses("collection", 60) ? collection_for(members) : "";
  const bool nests = record.empty() && members.size() == 3 && chance(60);
  const auto path_of = [&](std::size_t n) {
    if (members.size() == 1 || !record.empty()) return record.empty() ? std::string() : std::string(".") + "uvw"[n];
    return nests && n > 0 ? fmt::format("[1][{}]", n - 1) : fmt::format("[{}]", n);
  };

  Scope own{.is_scan = true};
  Scope* const caller = std::exchange(scope_, &own);
  const std::string first = add_parameter(want.scalar());
  own.takes_tuples = true;
  std::vector<std::string> types, inits, nexts;
  for (std::size_t n = 0; n < members.size(); ++n) {
    remember("carry" + path_of(n), members[n]);
    types.emplace_back(name_of(members[n].type)), inits.push_back(literal(members[n].type));
  }
  for (std::size_t n = 0; n < members.size(); ++n) nexts.push_back(next_carry("carry" + path_of(n), members[n].type));
  nexts[position] = fmt::format("({}) {} {}", nexts[position], want.type == Type::Bool ? "^" : "+", first);
  emit("return " + record + nested(nexts, nests, "(", ")"));
  scope_ = caller;

  const std::string type = record.empty() ? nested(types, nests, "tuple[", "]") : record;
  const std::string decorator =
      fmt::format("scan_operator(axis=K, forward={}, init={}{})", uses("backward", 60) ? "False" : "True", record,
                  nested(inits, nests, "(", ")"));
  const std::string name = define(decorator, fresh_name("sweep"), "carry: " + type, own, type);
  bool is_first = true;
  const std::string arguments = arguments_for(own, [&](const Want& scalar) {
    const Want field{scalar.type, want.box, true, want.levels};
    return std::exchange(is_first, false) ? expression(field, depth) : operand(field, std::min(depth, 1));
  });
  if (members.size() == 1) return fmt::format("{}({})", name, arguments);
  const std::string result = fresh_name("p");
  emit(fmt::format("{} = {}({})", result, name, arguments));
  for (std::size_t n = 0; n < members.size(); ++n) remember(result + path_of(n), want.with(members[n].type));
  return result + path_of(position);
}

}  // namespace plumbline::fuzz::next
