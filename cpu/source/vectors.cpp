// A row as vectors along I.
#include <fmt/format.h>

#include "codegen/touch.h"
#include "cpu/source/writer.h"
#include "cpu/traffic.h"

namespace plumbline::cpu {

void SourceWriter::declare_lanes(const Stage& stage) {
  lanes_ = lanes_of(plan(), stage);
  // A core can combine the stores to only a few lines at a time, so with several streams each must fill its line at
  // once.
  if (const std::vector<ir::FieldId> streamed = streamed_by(stage); streamed.size() > 1) {
    for (const ir::FieldId id : streamed) lanes_.least = std::max<int>(lanes_.least, 64 / size_of(field(id).type));
  }
  line(fmt::format("constexpr i64 lanes = VECTOR / {0} > {1} ? VECTOR / {0} : {1};", lanes_.narrowest_bytes,
                   lanes_.least));
}

/// Applies one of the prelude's macros to each vector that the lanes of a field fill. Even a loop of one round costs
/// the compiler time.
std::string SourceWriter::on_vectors(ir::FieldId id, std::string_view macro, const std::string& arguments) {
  const Type type = field(id).type;
  return lanes_.fit_one_vector(type)
             ? fmt::format("{}({}, 0);", macro, arguments)
             : fmt::format("each_vector({}) {}({}, n);", codegen::memory_type(type), macro, arguments);
}

/// Two blocks: a loop over whole vectors, with `i` at the first lane. Where points may run twice, the vectors are
/// aligned and the two at the ends overlap their neighbours. Otherwise it leaves the rest of the row from `next`.
void SourceWriter::open_vectors(const Stage& stage) {
  if (may_repeat(plan(), stage)) {
    const std::vector<ir::FieldId> stored = stored_at_centre(plan(), stage);
    open("if (end - next >= lanes) while (next < end)");
    line(fmt::format("const i64 i = next < end - lanes ? next : end - lanes, askew = {};",
                     stored.empty() ? "0" : fmt::format("lanes_before({})", element({stored.back()}))));
    line("const i64 from = i, to = askew ? from + lanes : end - (end - from) % lanes;");
    line("next = to == end ? end : to - askew;");
  } else {
    open("if (end - next >= lanes)");
    line("const i64 from = next, to = end - (end - from) % lanes;");
    line("next = to;");
  }
  open("for (i64 first = from; first < to; first += lanes)");
  line("const i64 i = first;");
}

std::vector<ir::FieldId> SourceWriter::streamed_by(const Stage& stage) const {
  std::vector<ir::FieldId> streamed = stored_at_centre(plan(), stage);
  std::erase_if(streamed, [&](ir::FieldId id) { return !streamed_.contains(id); });
  return streamed;
}

void SourceWriter::write_vector(const Stage& stage) {
  const std::vector<ir::FieldId> streamed = streamed_by(stage);
  for (const ir::FieldId id : streamed) {
    line(fmt::format("alignas(VECTOR) {} {}[lanes];", codegen::memory_type(field(id).type), in_lanes(id)));
  }
  in_lanes_ = true;
  if (codegen::holds_loop(stage.body)) {
    write_in_step(stage);
  } else {
    open_lanes();
    declare_registers(stage.body);
    write(stage.body);
    close();
  }
  in_lanes_ = false;
  for (const ir::FieldId id : streamed) {
    const std::string operands = fmt::format("{}, {}", element({id}), in_lanes(id));
    line(fmt::format("if (streams{}) {{ {} }}", id, on_vectors(id, "stream", operands)));
    open("else");
    if (style_.prefetch) line(on_vectors(id, "prefetch", fmt::format("ahead_{} + first", name(id))));
    line(on_vectors(id, "store", operands));
    close();
  }
}

/// The points of a stage are independent, which is all that the pragma claims.
void SourceWriter::open_lanes() {
  line("#pragma omp simd");
  open_loop("lane", {"0", "lanes"});
  line("const i64 i = first + lane;");
}

void SourceWriter::write_in_step(const Stage& stage) {
  for (const ir::FieldId id : registers_of(stage.body)) {
    // A mask as wide as the data that it selects from saves packing and unpacking.
    const Type type = field(id).type == Type::Bool ? Type::Int64 : field(id).type;
    line(fmt::format("{} {}[lanes] = {{}};", codegen::value_type(type), in_lanes(id)));
  }
  in_step_ = true;
  write_in_step(stage.body);
  in_step_ = false;
}

/// Turns the nest inside out: the stencil's loops stay scalar, and each stretch between them is a loop over lanes.
/// A library call ends a stretch too, so that the calls for all the lanes overlap.
void SourceWriter::write_in_step(const ir::Body& body) {
  const auto is_loop = [](const ir::StmtRef& stmt) { return codegen::holds_loop({stmt}); };
  for (auto next = body.begin(); next != body.end();) {
    if (is_loop(*next)) {
      const auto* masked = std::get_if<ir::While>(&(*next)->node);
      masked ? write_in_step(*masked) : write_search(*next);
      ++next;
      continue;
    }
    open_lanes();
    do write(**next++);
    while (next != body.end() && !is_loop(*next) && !calls_library(*next[-1]));
    close();
  }
}

void SourceWriter::write_in_step(const ir::While& loop) {
  open("for (;;)");
  line("i64 running = 0;");
  line(fmt::format("for (int lane = 0; lane < lanes; ++lane) running |= {}[lane];",
                   in_lanes(std::get<ir::Read>(loop.condition->node).access.field)));
  line("if (!running) break;");
  write_in_step(loop.body);
  close();
}

}  // namespace plumbline::cpu
