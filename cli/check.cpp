#include <fmt/format.h>

#include "cli/outcome.h"
#include "cli/stencil_reports.h"
#include "ir/extents.h"
#include "ir/spelling.h"
#include "verify/report.h"

namespace plumbline::cli {
namespace {

using ir::Json;

/// By `FieldId`: `unused`, `read`, `write` or `read-write`.
std::vector<std::string> accesses_of(const ir::Program& program) {
  std::vector<int> seen(program.fields.size());
  for (const ir::PlacedUse& placed : ir::placed_uses(program, ir::compute_extents(program))) {
    seen[placed.use.access.field] |= placed.use.writes ? 2 : 1;
  }
  constexpr const char* kNames[] = {"unused", "read", "write", "read-write"};
  std::vector<std::string> accesses;
  for (const int kinds : seen) accesses.emplace_back(kNames[kinds]);
  return accesses;
}

std::string spell_type(const ir::Field& field) {
  std::string text(name_of(field.type));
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
    type_width = std::max(type_width, spell_type(program.fields[id]).size());
  }
  Json::List listed;
  for (ir::FieldId id = 0; id < halos.size(); ++id) {
    const ir::Field& field = program.fields[id];
    const std::string axes = halos[id] ? ir::spelling_of(field.axes) : "";
    std::string line = fmt::format("  {:{}}  {:{}}  {:10}{}", field.name, name_width, spell_type(field), type_width,
                                   accesses[id], axes.empty() ? "" : "  halo");
    Json halo = Json::Object{};
    for (std::size_t n = 0; n < axes.size(); ++n) {
      const std::int64_t before = on_axes(field.axes, halos[id]->before)[n],
                         after = on_axes(field.axes, halos[id]->after)[n];
      line += fmt::format(" {}({}, {})", axes[n], before, after);
      halo.set({axes[n]}, Json::List{before, after});
    }
    outcome.text += line.erase(line.find_last_not_of(' ') + 1) + "\n";
    listed.push_back(Json::Object{{"name", field.name},
                                  {"kind", field.role == ir::Role::Scalar ? "scalar" : "field"},
                                  {"type", name_of(field.type)},
                                  {"axes", ir::spelling_of(field.axes)},
                                  {"data_dims", Json::list_of(field.data_dims)},
                                  {"access", accesses[id]},
                                  {"halo", std::move(halo)}});
  }
  outcome.json.set("parameters", std::move(listed));
}

class Check final : public Command {
 public:
  Options options() override {
    return joined({{path_option(paths_)}, subject_.program_options(), {reports_.junit_option()}});
  }

  Outcome run() override {
    const std::vector<Located> located = subject_.locate_all(paths_);
    reports_.check(subject_, located);
    Outcome whole = for_each_stencil(located, std::bind_front(&Check::check, this),
                                     std::bind_front(&StencilReports::add, &reports_));
    reports_.write(whole);
    return whole;
  }

 private:
  void check(const Located& located, Outcome& outcome) const {
    Subject subject = subject_.open(located.path, located.stencil);
    parse(subject);
    const ir::Program& program = subject.parsed.program;
    outcome.json.set("stencil", program.name);
    add_warnings(outcome, subject.parsed.warnings);
    if (ir::is_case(located.path)) subject_.bind(subject);

    const std::int64_t levels = ir::least_levels(program);
    outcome.verdict = "legal";
    outcome.text =
        fmt::format("{}: {} is legal{}\n", located.path, located.stencil.empty() ? program.name : located.stencil,
                    levels > 1 ? fmt::format(", on {} levels or more", levels) : "");
    describe_parameters(program, outcome);
    Json::List additions;
    for (const ir::Diagnostic& addition : subject.parsed.additions) {
      outcome.text += verify::indented(ir::render(addition, "note"), 2);
      additions.push_back(verify::to_json(addition));
    }
    outcome.json.set("least_levels", levels).set("additions", std::move(additions));
  }

  std::vector<std::string> paths_;
  SubjectOptions subject_;
  StencilReports reports_{"check"};
};

}  // namespace

CommandEntry check_command() {
  return {"check", "Parse stencils, check that they are legal, and list each parameter's access and halo",
          "A halo I(2, 1) is 2 elements before the domain and 1 after it.\n\n"
          "Example:\n  plumbline check stencils/ -D N_MODES=8",
          std::make_unique<Check>()};
}

}  // namespace plumbline::cli
