// Loops in which each point searches its column, through run-time levels.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "codegen/touch.h"
#include "cpu/source/writer.h"

namespace plumbline::cpu {
namespace {

using Counters = std::set<ir::FieldId>;

/// Adds the registers that `expr` reads. False if it reads anything else that may differ from point to point.
bool add_counters_in(const codegen::Plan& plan, const ir::ExprRef& expr, Counters& counters) {
  bool fits = true;
  ir::for_each_expr(expr, [&](const ir::Expr& part) {
    const auto* read = std::get_if<ir::Read>(&part.node);
    if (!read || plan.program.fields[read->access.field].role == ir::Role::Scalar) return;
    fits &= is_integer(part.type) && plan.placements[read->access.field].storage == codegen::Storage::Register;
    counters.insert(read->access.field);
  });
  return fits;
}

/// The registers that decide the levels which the loop reads, if they follow only from each other. Points that enter
/// it with the same values then read one level in each round.
std::optional<Counters> counters_of(const codegen::Plan& plan, const ir::StmtRef& stmt) {
  const auto* loop = std::get_if<ir::While>(&stmt->node);
  const auto is_assignment = [](const ir::StmtRef& inner) { return std::holds_alternative<ir::Assign>(inner->node); };
  if (!loop || !std::ranges::all_of(loop->body, is_assignment)) return std::nullopt;
  Counters counters;
  for (const ir::Use& use : ir::uses_of(*stmt)) {
    if (!use.access.indices.empty()) return std::nullopt;
    if (use.access.level && (use.writes || !add_counters_in(plan, use.access.level, counters))) return std::nullopt;
  }
  for (std::size_t before = 0; std::exchange(before, counters.size()) != counters.size();) {
    for (const ir::StmtRef& inner : loop->body) {
      const auto& [target, value] = std::get<ir::Assign>(inner->node);
      if (counters.contains(target.field) && !add_counters_in(plan, value, counters)) return std::nullopt;
    }
  }
  return counters;
}

}  // namespace

void SourceWriter::write_search(const ir::StmtRef& stmt) {
  const auto& guarded = std::get<ir::If>(stmt->node);
  const auto counters = style_.search ? counters_of(plan(), guarded.then_body.front()) : std::nullopt;
  if (!counters) return write_lane_by_lane(stmt);
  open("");
  line("i64 searching[lanes], any = 0, apart = 0;");
  open_loop("lane", {"0", "lanes"});
  line("const i64 i = first + lane;");
  line(fmt::format("any |= searching[lane] = {};", expressions().text(*guarded.condition)));
  for (const ir::FieldId id : *counters) line(fmt::format("apart |= {0}[lane] ^ {0}[0];", in_lanes(id)));
  close();
  open("if (any && !apart)");
  write_search_in_step(std::get<ir::While>(guarded.then_body.front()->node), *counters);
  close();
  open("else");
  write_lane_by_lane(stmt);
  close();
  close();
}

/// While one point searches on, the level is in range for all.
void SourceWriter::write_search_in_step(const ir::While& loop, const std::set<ir::FieldId>& counters) {
  const auto test = [&] {
    line(fmt::format("any |= searching[lane] &= -i64({});", expressions().text(*loop.condition)));
  };
  const auto open_round = [&] {
    line("any = 0;");
    line("#pragma omp simd reduction(| : any)");
    open_loop("lane", {"0", "lanes"});
    line("const i64 i = first + lane;");
  };
  for (const ir::FieldId id : counters) {
    shared_[id] = "shared_" + name(id);
    line(fmt::format("{} {} = {}[0];", codegen::value_type(field(id).type), shared_[id], in_lanes(id)));
  }
  open_round();
  test();
  close();

  open("while (any)");
  std::vector<std::string> round;
  for (const ir::StmtRef& stmt : loop.body) {
    const auto& [target, value] = std::get<ir::Assign>(stmt->node);
    std::string text = expressions().text(*value);
    if (counters.contains(target.field)) {
      text = fmt::format("shared{}", round.size());
      line(fmt::format("const auto {} = {};", text, with_shared_counters([&] { return expressions().text(*value); })));
      shared_[target.field] = text;
    }
    round.push_back(fmt::format("{0} = {1}<{2}>(searching[lane] != 0, {3}, {0});", element(target),
                                expressions().helper("pick"), codegen::value_type(value->type), text));
  }
  open_round();
  for (const std::string& assignment : round) line(assignment);
  test();
  close();
  for (const auto& [id, latest] : std::exchange(shared_, {})) line(fmt::format("shared_{} = {};", name(id), latest));
  close();
}

std::string SourceWriter::with_shared_counters(const std::function<std::string()>& text) {
  const bool before = std::exchange(shares_counters_, true);
  std::string result = text();
  shares_counters_ = before;
  return result;
}

/// Opens a loop over the lanes that enter the stencil's loop. They are found in vectors and listed without a branch,
/// which a processor could not predict.
void SourceWriter::open_entering_lanes(const ir::Expr& mask, const ir::While& loop) {
  line("i64 enters[lanes], listed[lanes], count = 0;");
  open_lanes();
  line(fmt::format("enters[lane] = {} && {};", expressions().text(mask), expressions().text(*loop.condition)));
  close();
  line("for (i64 lane = 0; lane < lanes; ++lane) listed[count] = lane, count += enters[lane];");
  open_loop("place", {"0", "count"});
  line("const i64 lane = listed[place];");
}

void SourceWriter::write_lane_by_lane(const ir::StmtRef& stmt) {
  const std::vector<ir::FieldId> registers = registers_of({stmt});
  const auto& guarded = std::get<ir::If>(stmt->node);
  const auto* loop = std::get_if<ir::While>(&guarded.then_body.front()->node);
  open("");
  style_.search&& loop ? open_entering_lanes(*guarded.condition, *loop) : open_loop("lane", {"0", "lanes"});
  line("const i64 i = first + lane;");
  for (const ir::FieldId id : registers)
    line(fmt::format("{} {} = {}[lane];", codegen::value_type(field(id).type), name(id), in_lanes(id)));
  in_step_ = false;
  write(*stmt);
  in_step_ = true;
  for (const ir::FieldId id : registers) line(fmt::format("{}[lane] = {};", in_lanes(id), name(id)));
  close();
  close();
}

}  // namespace plumbline::cpu
