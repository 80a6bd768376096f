#include "report/signature.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ir/extents.h"
#include "ir/routine.h"
#include "ir/script.h"
#include "ir/spelling.h"
#include "report/result.h"
#include "support/text.h"

namespace plumbline::report {
namespace {

/// By `FieldId`: `unused`, `read`, `write` or `read-write`.
std::vector<std::string> accesses_of(const ir::Program& program) {
  std::vector<int> seen(program.fields.size());
  for (const ir::PlacedUse& placed : ir::placed_uses(program, ir::compute_extents(program))) {
    const ir::Access& access = placed.use.access;
    // To take over an array is not yet to read it.
    if (program.routine && access.view == 0 && !program.fields[access.field].data_dims.empty()) continue;
    seen[access.field] |= placed.use.writes ? 2 : 1;
  }
  constexpr const char* kNames[] = {"unused", "read", "write", "read-write"};
  std::vector<std::string> accesses;
  const std::vector<std::optional<ir::Halo>> used = ir::compute_halos(program);
  for (ir::FieldId id = 0; id < used.size(); ++id)
    accesses.emplace_back(kNames[used[id] && seen[id] == 0 ? 1 : seen[id]]);
  return accesses;
}

std::string spell_type(const ir::Program& program, const ir::Field& field) {
  std::string text(name_of(field.type));
  if (program.routine)
    return field.data_dims.empty() ? text : text + " " + program.routine->declarations.at(field.name);
  if (!field.dimensions.empty())
    return fmt::format("{} [{}]", field.is_table ? "table" : text, ir::spell_dimensions(program, field.dimensions));
  if (field.axes != ir::Axes{}) text += " " + ir::spelling_of(field.axes);
  if (!field.data_dims.empty()) text += fmt::format(" [{}]", fmt::join(field.data_dims, ", "));
  return text;
}

void describe_parameters(const ir::Program& program, Outcome& outcome) {
  const std::vector<std::optional<ir::Halo>> halos = ir::compute_halos(program);
  const std::vector<std::string> accesses = accesses_of(program);
  std::size_t name_width = 0, type_width = 0;
  for (ir::FieldId id = 0; id < halos.size(); ++id) {
    name_width = std::max(name_width, program.fields[id].name.size());
    type_width = std::max(type_width, spell_type(program, program.fields[id]).size());
  }
  Json listed = Json::array();
  for (ir::FieldId id = 0; id < halos.size(); ++id) {
    const ir::Field& field = program.fields[id];
    const std::string axes = halos[id] ? ir::spelling_of(field.axes) : "";
    std::string line = fmt::format("  {:{}}  {:{}}  {:10}{}", field.name, name_width, spell_type(program, field),
                                   type_width, accesses[id], axes.empty() ? "" : "  halo");
    Json halo = Json::object();
    for (std::size_t n = 0; n < axes.size(); ++n) {
      const std::int64_t before = on_axes(field.axes, halos[id]->before)[n],
                         after = on_axes(field.axes, halos[id]->after)[n];
      line += fmt::format(" {}({}, {})", axes[n], before, after);
      halo[axes.substr(n, 1)] = Json::array({before, after});
    }
    outcome.text += line.erase(line.find_last_not_of(' ') + 1) + "\n";
    listed.push_back(Json::object(
        {{"name", field.name},
         {"kind", field.role == ir::Role::Scalar ? "scalar"
                  : field.is_table               ? "table"
                                                 : "field"},
         {"type", name_of(field.type)},
         {"axes", ir::spelling_of(field.axes)},
         {"data_dims", program.routine ? Json(std::vector<Json>(field.data_dims.size())) : Json(field.data_dims)},
         {"access", accesses[id]},
         {"halo", std::move(halo)}}));
    if (program.script) listed.back()["dimensions"] = Json::array();
    for (const ir::DimensionId dimension : field.dimensions)
      listed.back()["dimensions"].push_back(program.dimensions[dimension].name);
  }
  outcome.json["parameters"] = std::move(listed);
}

}  // namespace

void describe_legal(const std::string& title, const front::Parsed& parsed, Outcome& outcome) {
  const std::int64_t levels = ir::least_levels(parsed.program);
  outcome.verdict = "legal";
  outcome.text = fmt::format("{} is legal{}\n", title, levels > 1 ? fmt::format(", on {} levels or more", levels) : "");
  describe_parameters(parsed.program, outcome);
  Json additions = Json::array();
  for (const Diagnostic& addition : parsed.additions) {
    outcome.text += indented(render(addition, "note"), 2);
    additions.push_back(to_json(addition));
  }
  outcome.json.update({{"least_levels", levels}, {"additions", additions}});
}

}  // namespace plumbline::report
