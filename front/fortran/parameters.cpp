// What a call gives the routine: its arguments, and the module variables that it uses.
#include <fmt/ranges.h>

#include "front/fortran/lowering.h"

namespace plumbline::front::fortran {
namespace {

std::string spell(const Node& node) {
  std::vector<std::string> parts;
  for (const Node& child : node.children) parts.push_back(spell(child));
  if (node.is("range")) return node[0].is_given() || !node[1].is_given() ? parts[0] + ":" + parts[1] : parts[1];
  if (node.is("binary")) return parts[0] + node.text + parts[1];
  if (node.is("unary")) return node.text + parts[0];
  if (node.is("member")) return parts[0] + "%" + node.text;
  if (node.is("keyword")) return node.text + "=" + parts[0];
  if (node.is("apply")) return fmt::format("{}({})", parts[0], fmt::join(std::span(parts).subspan(1), ", "));
  return node.is("brackets") || node.is("dimensions") ? fmt::format("({})", fmt::join(parts, ", ")) : node.text;
}

const char* form_of(const Symbol& symbol) {
  if (symbol.is_deferred()) return symbol.has("pointer") ? "pointer" : "allocatable";
  return symbol.rank() == 0 ? "scalar" : symbol.lacks_upper_bounds() ? "assumed" : "explicit";
}

}  // namespace

ir::FieldId Lowering::parameter_field(const Variable& variable, const Home& home, std::size_t rank) {
  for (ir::FieldId id = 0; id < program_.fields.size(); ++id) {
    if (ir::is_parameter(program_.fields[id].role) && program_.fields[id].name == home.name) return id;
  }
  const Symbol& symbol = *variable.symbol;
  const ir::FieldId id = add_field(home.name, variable.type.stored(), symbol.pos, false);
  ir::Field& field = program_.fields[id];
  field.role = rank == 0 && home.is_read_only ? ir::Role::Scalar : ir::Role::Field;
  field.data_dims = field.lower_bounds = std::vector<std::int64_t>(rank, 1);
  field.starts_undefined = home.starts_undefined;
  std::string& declared = facts_.declarations[home.name];
  if (rank > 0)
    declared = rank == symbol.rank() ? spell(*symbol.dimensions)
                                     : fmt::format("({})", fmt::join(std::string(rank, ':'), ", "));
  return id;
}

Lowering::Home Lowering::home_of_argument(const Symbol& symbol) {
  return {.kind = Home::Kind::Parameter,
          .name = symbol.name,
          .starts_undefined = (symbol.has("intent(out)") || symbol.has("result")) && !symbol.has("pointer"),
          .is_read_only = symbol.has("value") || (symbol.has("intent(in)") && !symbol.has("pointer"))};
}

Variable Lowering::entry_argument(const Symbol& symbol) {
  const Home home = home_of_argument(symbol);
  if (symbol.is_deferred() && home.starts_undefined)
    refuse(symbol.pos, fmt::format("`{}`, an output whose shape the routine chooses", symbol.name));
  if (symbol.has("value") && symbol.rank() > 0) refuse(symbol.pos, "an array with `VALUE`");
  Variable variable = create(symbol, home);
  variable.is_absent = facts_.absent.contains(symbol.name) && symbol.has("optional");
  return symbol.has("value") && !variable.is_absent ? copy_of(operand_of(variable, pos_)) : variable;
}

/// Its lower bounds are those that the `ALLOCATE` statements of its own file and of the routine's give that name.
std::vector<ir::Range> Lowering::allocated_ranges(const Symbol& symbol) {
  std::optional<std::vector<ir::Range>> found;
  const auto visit = [&](const Node& statement) {
    for (const Node& object : statement.is("allocate") ? statement.from(0) : std::span<const Node>()) {
      const bool is_it =
          object.is("apply") && object[0].text == symbol.name && object[0].is("member") == symbol.has("component");
      if (!is_it || object.children.size() != symbol.rank() + 1) continue;
      std::vector<ir::Range> ranges;
      for (const Node& range : object.from(1)) {
        const bool is_plain = !range.is("range") || !range[0].is_given();
        const bool is_number =
            is_plain || range[0].is("integer") || (range[0].is("unary") && range[0][0].is("integer"));
        if (is_number) ranges.push_back({is_plain ? whole(1) : integer(range[0])});
        if (is_number && (!found || whole_value((*found)[ranges.size() - 1].lower) == whole_value(ranges.back().lower)))
          continue;
        refuse(object.pos, fmt::format("`{}` as an input, since its lower bounds are chosen here", symbol.name));
      }
      found = std::move(ranges);
    }
  };
  for (const File* file : {symbol.owner->file, routine_.file}) {
    for (const Node& unit : file->units) {
      if (!symbol.has("dummy") && (symbol.has("component") || &unit == &symbol.owner->node)) for_each_node(unit, visit);
    }
  }
  return found.value_or(std::vector<ir::Range>(symbol.rank(), {whole(1)}));
}

/// Every numeric argument is a parameter, even one that is never named.
void Lowering::declare_arguments() {
  std::vector<const Symbol*> arguments(routine_.ordered.begin(), routine_.ordered.end());
  if (routine_.result) arguments.push_back(routine_.result);
  for (const Symbol* symbol : arguments) {
    const DataType type = type_of(*symbol);
    if (symbol->has("optional") && !type.derived && !type.is(DataType::Base::Character))
      facts_.may_be_absent.insert(symbol->name);
    if (type.derived || type.is(DataType::Base::Character) || facts_.absent.contains(symbol->name)) continue;
    static_cast<void>(parameter_field({.type = type, .symbol = symbol}, home_of_argument(*symbol), symbol->rank()));
  }
}

Json Lowering::describe(const Symbol& symbol, const Variable* variable, const std::string& name) {
  constexpr const char* kTypes[] = {"integer", "real", "logical", "character", "derived"};
  const DataType type = type_of(symbol);
  const bool is_array = facts_.declarations.contains(name);
  const auto intent =
      std::ranges::find_if(symbol.attributes, [](const std::string& each) { return each.starts_with("intent("); });
  Json json{{"name", symbol.name},
            {"type", kTypes[static_cast<int>(type.base)]},
            {"kind", type.kind},
            {"length", or_null(type.length)},
            {"rank", symbol.rank()},
            {"form", form_of(symbol)},
            {"intent", intent == symbol.attributes.end() ? "" : intent->substr(7, intent->size() - 8)},
            {"value", symbol.has("value")},
            {"optional", symbol.has("optional")},
            {"absent", facts_.absent.contains(name)},
            {"array", is_array ? Json(name) : Json()},
            {"components", Json::array()}};
  if (!type.derived) return json;
  json["type_name"] = type.derived->name, json["type_module"] = type.derived->owner->unit().node.text;
  for (const Symbol* member : library_.components_of(*type.derived)) {
    if (!variable || !variable->record->components.contains(member)) continue;
    const Json part = describe(*member, &variable->record->components.at(member), name + "%" + member->name);
    if (!part["array"].is_null() || !part["components"].empty()) json["components"].push_back(part);
  }
  return json;
}

Json Lowering::signature() {
  const auto argument = [&](const Symbol& symbol) {
    const auto found = frames_.front().variables.find(&symbol);
    return describe(symbol, found == frames_.front().variables.end() ? nullptr : &found->second, symbol.name);
  };
  Json json{{"name", routine_.node.text},
            {"module", routine_.host ? Json(routine_.host->node.text) : Json()},
            {"default_real", facts_.default_real},
            {"arguments", Json::array()},
            {"result", routine_.result ? argument(*routine_.result) : Json()},
            {"globals", Json::array()}};
  for (const Symbol* dummy : routine_.ordered) json["arguments"].push_back(argument(*dummy));
  std::map<std::string, const Symbol*> globals;
  for (const auto& [symbol, variable] : statics_) {
    if (symbol->owner->is_module() && !symbol->has("parameter")) globals[variable.name] = symbol;
  }
  for (const auto& [name, symbol] : globals) {
    Json global = describe(*symbol, &statics_.at(symbol), name);
    global["module"] = symbol->owner->node.text;
    if (!global["array"].is_null() || !global["components"].empty()) json["globals"].push_back(std::move(global));
  }
  return json;
}

}  // namespace plumbline::front::fortran
