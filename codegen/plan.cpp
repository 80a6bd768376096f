#include "codegen/plan.h"

#include <fmt/format.h>

#include "codegen/touch.h"
#include "ir/build.h"
#include "ir/print.h"

namespace plumbline::codegen {
namespace {

std::string spell(ir::Extent box) { return fmt::format("I {}..{}, J {}..{}", box.i_lo, box.i_hi, box.j_lo, box.j_hi); }

std::string spell(const Placement& placement) {
  switch (placement.storage) {
    case Storage::Global: return "global, " + spell(placement.box);
    case Storage::Tile: return "private to a tile, " + spell(placement.box);
    case Storage::Rolling:
      if (placement.rows > 0) return fmt::format("rolling buffer of {} rows, {}", placement.rows, spell(placement.box));
      return fmt::format("rolling buffer of {}, {}", placement.depth, spell(placement.box));
    case Storage::Register: break;
  }
  return "register";
}

std::string print_temporaries(const Plan& plan) {
  std::vector<bool> used(plan.placements.size());
  for (const Kernel& kernel : plan.kernels) {
    for (const Touch& touch : touches_of(kernel)) used[touch.field] = true;
  }
  std::string text;
  for (ir::FieldId id = 0; id < used.size(); ++id) {
    const ir::Field& field = plan.program.fields[id];
    if (!used[id] || ir::is_parameter(field.role)) continue;
    text += fmt::format("{}: {}, {}\n", field.name, name_of(field.type), spell(plan.placements[id]));
  }
  return text;
}

std::string print_sweep(const Plan& plan, const Sweep& sweep) {
  constexpr const char* kOrders[] = {"PARALLEL", "FORWARD", "BACKWARD"};
  std::string text =
      fmt::format("    sweep {}{}:\n", kOrders[static_cast<int>(sweep.order)], sweep.by_rows ? ", by rows" : "");
  for (const Stage& stage : sweep.stages) {
    text += "        stage " + ir::print(stage.interval);
    if (stage.range != ir::Extent{}) text += fmt::format(", range({})", spell(stage.range));
    if (stage.reach != ir::Extent{}) text += fmt::format(", reach({})", spell(stage.reach));
    if (stage.lead != 0) text += fmt::format(", lead({})", stage.lead);
    text += ":\n" + ir::print(plan.program, stage.body, 3);
  }
  return text;
}

}  // namespace

ir::FieldId add_temporary(Plan& plan, const std::string& stem, Type type, ir::Axes axes, Placement placement) {
  const ir::FieldId id = plan.program.fields.size();
  // No Python name holds a `$`, so this one is new.
  plan.program.fields.push_back({fmt::format("{}${}", stem, id), ir::Role::Temporary, type, axes});
  plan.placements.push_back(placement);
  return id;
}

ir::ExprRef read(const Plan& plan, ir::FieldId field) { return ir::make_read(plan.program, {field}); }

ir::StmtRef assign(const Plan& plan, ir::FieldId field, ir::ExprRef value) {
  return ir::make_assign(plan.program, {field}, std::move(value));
}

void for_each_stage(const Kernel& kernel, const std::function<void(const Stage&)>& visit) {
  for (const Sweep& sweep : kernel.sweeps) {
    for (const Stage& stage : sweep.stages) visit(stage);
  }
}

void for_each_pointwise_stage(Plan& plan, const std::function<void(Stage&)>& visit) {
  for (Kernel& kernel : plan.kernels) {
    if (collapses(kernel.schedule)) continue;
    for (Sweep& sweep : kernel.sweeps) {
      for (Stage& stage : sweep.stages) visit(stage);
    }
  }
}

void remove_empty_stages(Plan& plan) {
  for (Kernel& kernel : plan.kernels) {
    for (Sweep& sweep : kernel.sweeps)
      std::erase_if(sweep.stages, [](const Stage& stage) { return stage.body.empty(); });
    std::erase_if(kernel.sweeps, [](const Sweep& sweep) { return sweep.stages.empty(); });
  }
  std::erase_if(plan.kernels, [](const Kernel& kernel) { return kernel.sweeps.empty(); });
}

std::string print(const Plan& plan) {
  constexpr const char* kSchedules[] = {"by tiles", "by levels", "collapsing I", "collapsing J"};
  std::string text = print_temporaries(plan);
  for (const Kernel& kernel : plan.kernels) {
    text += fmt::format("{}kernel {}:\n", text.empty() ? "" : "\n", kSchedules[static_cast<int>(kernel.schedule)]);
    for (const Sweep& sweep : kernel.sweeps) text += print_sweep(plan, sweep);
  }
  return text;
}

}  // namespace plumbline::codegen
