// The loops over J, and the prefetches and streams that a row starts with.
#include <fmt/format.h>

#include "codegen/touch.h"
#include "cpu/source/writer.h"
#include "cpu/traffic.h"

namespace plumbline::cpu {

void SourceWriter::write_level(const codegen::Sweep& sweep) {
  if (sweep.by_rows) return write_rows(sweep, sweep.stages);
  for (const Stage& stage : sweep.stages) write_rows(sweep, {&stage, 1});
}

/// The stages take turns, a row each.
void SourceWriter::write_rows(const codegen::Sweep& sweep, std::span<const Stage> stages) {
  int first = std::numeric_limits<int>::max(), last = std::numeric_limits<int>::min();
  for (const Stage& stage : stages) {
    first = std::min(first, stage.reach.j_lo - stage.lead), last = std::max(last, stage.reach.j_hi - stage.lead);
  }
  open(fmt::format("for (i64 start = {}, stop = {}, turn = start; turn < stop; ++turn)", plus("j0", first),
                   plus("j1", last)));
  std::vector<std::vector<ir::Access>> prefetches(stages.size());
  if (simd_ && style_.prefetch) {
    prefetches = prefetches_of(plan(), stages, sweep.order, streamed_);
    // Two turns from now, which may be on another level.
    line(
        "const i64 ahead_k = turn + 2 < stop ? 0 : stop - start == 1 ? 2 : 1, ahead_j = 2 - ahead_k * (stop - "
        "start);");
  }
  for (std::size_t s = 0; s < stages.size(); ++s) {
    write_on_its_levels(sweep, stages[s], [&] {
      const Span rows = named(span_along_j(stages[s]));
      open(
          fmt::format("if (const i64 j = {}; j >= {} && j < {})", plus("turn", stages[s].lead), rows.first, rows.last));
      write_row(stages[s], prefetches[s], sweep.order);
      close();
    });
  }
  close();
}

void SourceWriter::write_row(const Stage& stage, const std::vector<ir::Access>& prefetches, ir::Order order) {
  const Span row = named(span_along_i(stage));
  const std::optional<Interior> interior = style_.interior ? interior_of(stage) : std::nullopt;
  declare_rows(stage);
  if (interior) {
    declare_interior(*interior, row);
    interior->stage.body.empty() ? line("next = end;") : write_vectors(interior->stage, prefetches, order);
    open(fmt::format("for (i64 i = {0} == inner ? next : {0}; i < {1}; i = i + 1 == inner ? next : i + 1)", row.first,
                     row.last));
  } else {
    line(fmt::format("i64 next = {};", row.first));
    line(fmt::format("const i64 end = {};", row.last));
    write_vectors(stage, prefetches, order);
    open_loop("i", {"next", "end"});
  }
  declare_registers(stage.body);
  write(stage.body);
  close();
  rows_.clear();
}

/// The part of the row from `inner` to `end`, which is empty in the rim along J.
void SourceWriter::declare_interior(const Interior& interior, const Span& row) {
  const auto bounded = [&](const char* helper, const std::string& value, std::optional<ir::Bound> bound) {
    if (!bound) return value;
    return fmt::format("{}<i64>({}, {})", expressions().helper(helper), value,
                       plus(bound->from_end ? "ni" : "0", bound->offset));
  };
  const std::string last = bounded("lesser", row.last, interior.i.end);
  std::string is_inside = "inner < " + last;
  if (interior.j.start) is_inside += fmt::format(" && j >= {}", interior.j.start->offset);
  if (interior.j.end) is_inside += " && j < " + plus("nj", interior.j.end->offset);
  line(fmt::format("const i64 inner = {}, end = {} ? {} : inner;", bounded("greater", row.first, interior.i.start),
                   is_inside, last));
  line("i64 next = inner;");
}

/// Moves `next` towards `end`.
void SourceWriter::write_vectors(const Stage& stage, const std::vector<ir::Access>& prefetches, ir::Order order) {
  if (!simd_ || (!style_.predicated && codegen::holds_loop(stage.body))) return;
  declare_lanes(stage);
  for (std::size_t n = 0; n < prefetches.size(); ++n) declare_ahead(fmt::format("ahead{}", n), prefetches[n], order);
  for (const ir::FieldId id : streamed_by(stage)) declare_streaming(id, stored_at_centre(plan(), stage).back(), order);
  open_vectors(stage);
  for (std::size_t n = 0; n < prefetches.size(); ++n)
    line(on_vectors(prefetches[n].field, "prefetch", fmt::format("ahead{} + first", n)));
  write_vector(stage);
  close();
  close();
}

/// A pointer to point 0 of the row that `access` will name two turns from now.
void SourceWriter::declare_ahead(const std::string& pointer, const ir::Access& access, ir::Order order) {
  std::string text = fmt::format("POINTER({}, {} + ahead_j * sj{} {} ahead_k * sk{}", pointer, row_of(access),
                                 access.field, order == ir::Order::Backward ? '-' : '+', access.field);
  for (std::size_t d = 0; d < access.indices.size(); ++d) {
    text += fmt::format(" + {} * sd{}_{}", expressions().text(*access.indices[d]), access.field, d);
  }
  line(text + ");");
}

/// A line that is partly streamed and partly stored is slower than either, so a row is streamed whole or not at all.
/// The row of `leader`, by which the vectors are placed, must start on one too.
void SourceWriter::declare_streaming(ir::FieldId id, ir::FieldId leader, ir::Order order) {
  line(fmt::format("const bool streams{} = may_stream({} + next, end - next){};", id, rows_.at(row_of({id})),
                   id == leader ? "" : fmt::format(" && !lanes_before({}[next])", rows_.at(row_of({leader})))));
  if (style_.prefetch) declare_ahead("ahead_" + name(id), {id}, order);
}

}  // namespace plumbline::cpu
