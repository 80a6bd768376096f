#include "cpu/source.h"

#include <fmt/core.h>

#include <map>

#include "cpu/lanes.h"
#include "cpu/prelude.h"
#include "cpu/traffic.h"
#include "ir/opt/emit/loop_nest.h"
#include "ir/opt/lower.h"
#include "ir/opt/touch.h"

namespace plumbline::cpu {
namespace {

using opt::Stage;

/// The compiler's time grows faster than a function's length, so sweeps go into a new one after this many stages.
constexpr std::size_t kStagesInAFunction = 6;

std::vector<opt::Kernel> parts_of(const opt::Kernel& kernel) {
  std::vector<opt::Kernel> parts;
  std::size_t stages = kStagesInAFunction;
  for (const opt::Sweep& sweep : kernel.sweeps) {
    if (stages >= kStagesInAFunction) parts.push_back({kernel.schedule}), stages = 0;
    parts.back().sweeps.push_back(sweep);
    stages += sweep.stages.size();
  }
  return parts;
}

class SourceWriter final : public opt::LoopNestWriter {
 public:
  SourceWriter(const opt::Plan& plan, CodeStyle style)
      : LoopNestWriter(plan, style.unit_stride), style_(style), simd_(style.vectorise && style.unit_stride) {}

  std::string source(const std::vector<opt::Routine>& routines) {
    for (const opt::Routine& routine : routines) write_routine(routine);
    return write_prelude(expressions(), simd_) + text();
  }

 private:
  void write_routine(const opt::Routine& routine) {
    const std::string entry = fmt::format("extern \"C\" void {}(const i64* a)", routine.name);
    const std::vector<opt::Kernel> parts = parts_of(routine.kernel);
    streamed_ = simd_ && style_.stream ? overwritten_fields(plan(), routine) : std::set<ir::FieldId>();
    if (parts.size() == 1) return write_function(entry, routine, routine.kernel);

    for (std::size_t n = 0; n < parts.size(); ++n) {
      write_function(fmt::format("__attribute__((noinline)) static void {}_{}(const i64* a)", routine.name, n), routine,
                     parts[n]);
    }
    line("");
    open(entry);
    for (std::size_t n = 0; n < parts.size(); ++n) line(fmt::format("{}_{}(a);", routine.name, n));
    close();
  }

  void write_function(const std::string& head, const opt::Routine& routine, const opt::Kernel& part) {
    std::set<ir::FieldId> touched;
    for (const opt::Touch& touch : opt::touches_of(part)) touched.insert(touch.field);
    line("");
    open(head);
    declare_arguments(routine, touched);
    if (collapses(part.schedule)) {
      write_collapse(part);
    } else {
      declare_bounds(part);
      for (const opt::Sweep& sweep : part.sweeps) write(sweep);
      if (std::ranges::any_of(streamed_, [&](ir::FieldId id) { return touched.contains(id); }))
        line("finish_stores();");
    }
    close();
  }

  void declare_arguments(const opt::Routine& routine, const std::set<ir::FieldId>& touched) {
    line(
        "const i64 ni = a[0], nj = a[1], nk = a[2], i0 = a[3], i1 = a[4], j0 = a[5], j1 = a[6], k0 = a[7], k1 = a[8];");
    line("const int streams = a[9], zero = unseen_zero;");
    line("const double one = zero + 1;");
    int slot = 10;
    for (std::size_t n = 0; n < routine.fields.size(); ++n) {
      const ir::FieldId id = routine.fields[n];
      const std::string type = fmt::format("{}{}", routine.writes[n] ? "" : "const ", opt::memory_type(field(id).type));
      std::string declaration = field(id).role == ir::Role::Scalar
                                    ? fmt::format("{0} {1} = *({0}*)a[{2}];", type, name(id), slot++)
                                    : fmt::format("{0}* const {1} = ({0}*)a[{2}];", type, name(id), slot++);
      for (const std::string& stride : opt::stride_names(plan(), id, unit_stride())) {
        declaration += fmt::format(" const i64 {} = a[{}];", stride, slot++);
      }
      if (touched.contains(id)) line(declaration);
    }
  }

  /// Most stages begin and end alike.
  void declare_bounds(const opt::Kernel& kernel) {
    bounds_.clear();
    opt::for_each_stage(kernel, [&](const Stage& stage) {
      const Span row = span_along_i(stage), rows = span_along_j(stage);
      for (const std::string& value : {row.first, row.last, rows.first, rows.last}) {
        const auto [bound, is_new] = bounds_.try_emplace(value, fmt::format("bound{}", bounds_.size()));
        if (is_new) line(fmt::format("const i64 {} = {};", bound->second, value));
      }
    });
  }

  [[nodiscard]] Span named(const Span& span) const { return {bounds_.at(span.first), bounds_.at(span.last)}; }

  std::string element(const ir::Access& access) override {
    if (field(access.field).role == ir::Role::Scalar) return name(access.field);
    const bool in_register = plan().placements[access.field].storage == opt::Storage::Register;
    if (in_register ? in_step_ : in_lanes_ && streamed_.contains(access.field))
      return in_lanes(access.field) + "[lane]";
    const auto row = in_register ? rows_.end() : rows_.find(row_of(access));
    return row == rows_.end() ? LoopNestWriter::element(access)
                              : fmt::format("{}[{}]", row->second, place_in_row(access));
  }

  std::string row_of(const ir::Access& access) {
    return fmt::format("{} + ({})", name(access.field), start_of_row(access));
  }

  /// A pointer for each row that is touched. The compiler would find them too, but that takes half of its time.
  void declare_rows(const Stage& stage) {
    for (const ir::StmtRef& stmt : stage.body) {
      for (const ir::Use& use : ir::uses_of(*stmt)) {
        const ir::FieldId id = use.access.field;
        if (plan().placements[id].storage == opt::Storage::Register || field(id).role == ir::Role::Scalar) continue;
        const auto [row, is_new] =
            rows_.try_emplace(row_of(use.access), fmt::format("row{}_{}", rows_.size(), name(id)));
        if (is_new) line(fmt::format("POINTER({}, {});", row->second, row->first));
      }
    }
  }

  /// An array with an element for each lane.
  [[nodiscard]] std::string in_lanes(ir::FieldId id) const { return "lanes_" + name(id); }

  void open_loop(std::string_view index, const Span& span) {
    open(fmt::format("for (i64 {0} = {1}; {0} < {2}; ++{0})", index, span.first, span.last));
  }

  // Rows.

  void write_level(const opt::Sweep& sweep) override {
    if (sweep.by_rows) return write_rows(sweep, sweep.stages);
    for (const Stage& stage : sweep.stages) write_rows(sweep, {&stage, 1});
  }

  /// The stages take turns, a row each.
  void write_rows(const opt::Sweep& sweep, std::span<const Stage> stages) {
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
        open(fmt::format("if (const i64 j = {}; j >= {} && j < {})", plus("turn", stages[s].lead), rows.first,
                         rows.last));
        write_row(stages[s], prefetches[s], sweep.order);
        close();
      });
    }
    close();
  }

  void write_row(const Stage& stage, const std::vector<ir::Access>& prefetches, ir::Order order) {
    const Span row = named(span_along_i(stage));
    declare_rows(stage);
    line(fmt::format("i64 next = {};", row.first));
    line(fmt::format("const i64 end = {};", row.last));
    if (simd_ && (style_.predicated || !opt::holds_loop(stage.body))) {
      declare_lanes(stage);
      for (std::size_t n = 0; n < prefetches.size(); ++n)
        declare_ahead(fmt::format("ahead{}", n), prefetches[n], order);
      for (const ir::FieldId id : streamed_by(stage))
        declare_streaming(id, stored_at_centre(plan(), stage).back(), order);
      open_vectors(stage);
      for (std::size_t n = 0; n < prefetches.size(); ++n)
        line(on_vectors(prefetches[n].field, "prefetch", fmt::format("ahead{} + first", n)));
      write_vector(stage);
      close();
      close();
    }
    open_loop("i", {"next", "end"});
    declare_registers(stage.body);
    write(stage.body);
    close();
    rows_.clear();
  }

  /// A pointer to point 0 of the row that `access` will name two turns from now.
  void declare_ahead(const std::string& pointer, const ir::Access& access, ir::Order order) {
    std::string text = fmt::format("POINTER({}, {} + ahead_j * sj{} {} ahead_k * sk{}", pointer, row_of(access),
                                   access.field, order == ir::Order::Backward ? '-' : '+', access.field);
    for (std::size_t d = 0; d < access.indices.size(); ++d) {
      text += fmt::format(" + {} * sd{}_{}", expressions().text(*access.indices[d]), access.field, d);
    }
    line(text + ");");
  }

  /// A line that is partly streamed and partly stored is slower than either, so a row is streamed whole or not at all.
  /// The row of `leader`, by which the vectors are placed, must start on one too.
  void declare_streaming(ir::FieldId id, ir::FieldId leader, ir::Order order) {
    line(fmt::format("const bool streams{} = may_stream({} + next, end - next){};", id, rows_.at(row_of({id})),
                     id == leader ? "" : fmt::format(" && !lanes_before({}[next])", rows_.at(row_of({leader})))));
    if (style_.prefetch) declare_ahead("ahead_" + name(id), {id}, order);
  }

  // Vectors.

  void declare_lanes(const Stage& stage) {
    lanes_ = lanes_of(plan(), stage);
    line(fmt::format("constexpr i64 lanes = VECTOR / {0} > {1} ? VECTOR / {0} : {1};", lanes_.narrowest_bytes,
                     lanes_.least));
  }

  /// Applies one of the prelude's macros to each vector that the lanes of a field fill. Even a loop of one round costs
  /// the compiler time.
  std::string on_vectors(ir::FieldId id, std::string_view macro, const std::string& arguments) {
    const ir::Type type = field(id).type;
    return lanes_.fit_one_vector(type)
               ? fmt::format("{}({}, 0);", macro, arguments)
               : fmt::format("each_vector({}) {}({}, n);", opt::memory_type(type), macro, arguments);
  }

  /// Two blocks: a loop over whole vectors, with `i` at the first lane. Where points may run twice, the vectors are
  /// aligned and the two at the ends overlap their neighbours. Otherwise it leaves the rest of the row from `next`.
  void open_vectors(const Stage& stage) {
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

  [[nodiscard]] std::vector<ir::FieldId> streamed_by(const Stage& stage) const {
    std::vector<ir::FieldId> streamed = stored_at_centre(plan(), stage);
    std::erase_if(streamed, [&](ir::FieldId id) { return !streamed_.contains(id); });
    return streamed;
  }

  void write_vector(const Stage& stage) {
    const std::vector<ir::FieldId> streamed = streamed_by(stage);
    for (const ir::FieldId id : streamed) {
      line(fmt::format("alignas(VECTOR) {} {}[lanes];", opt::memory_type(field(id).type), in_lanes(id)));
    }
    in_lanes_ = true;
    if (opt::holds_loop(stage.body)) {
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
  void open_lanes() {
    line("#pragma omp simd");
    open_loop("lane", {"0", "lanes"});
    line("const i64 i = first + lane;");
  }

  void write_in_step(const Stage& stage) {
    for (const ir::FieldId id : registers_of(stage.body)) {
      // A mask as wide as the data that it selects from saves packing and unpacking.
      const ir::Type type = field(id).type == ir::Type::Bool ? ir::Type::Int64 : field(id).type;
      line(fmt::format("{} {}[lanes] = {{}};", opt::value_type(type), in_lanes(id)));
    }
    in_step_ = true;
    write_in_step(stage.body);
    in_step_ = false;
  }

  /// Turns the nest inside out: the stencil's loops stay scalar, and each stretch between them is a loop over lanes.
  /// A library call ends a stretch too, so that the calls for all the lanes overlap.
  void write_in_step(const ir::Body& body) {
    const auto is_loop = [](const ir::StmtRef& stmt) { return std::holds_alternative<ir::While>(stmt->node); };
    for (auto next = body.begin(); next != body.end();) {
      if (is_loop(*next)) {
        write_in_step(std::get<ir::While>((*next++)->node));
        continue;
      }
      open_lanes();
      do write(**next++);
      while (next != body.end() && !is_loop(*next) && !calls_library(*next[-1]));
      close();
    }
  }

  void write_in_step(const ir::While& loop) {
    open("for (;;)");
    line("i64 running = 0;");
    line(fmt::format("for (int lane = 0; lane < lanes; ++lane) running |= {}[lane];",
                     in_lanes(std::get<ir::Read>(loop.condition->node).access.field)));
    line("if (!running) break;");
    write_in_step(loop.body);
    close();
  }

  // Reductions.

  void write_collapse(const opt::Kernel& kernel) {
    const opt::Collapse parts = opt::collapse_of(kernel);
    const bool along_i = kernel.schedule == opt::Schedule::CollapseI;
    const bool sums = std::holds_alternative<ir::Binary>(std::get<ir::Assign>(parts.combine->node).value->node);

    open_loop("k", {"k0", "k1"});
    along_i ? open_loop("j", {"j0", "j1"}) : open_loop("i", {"i0", "i1"});
    declare_registers({parts.start});
    write(*parts.start);
    if (simd_ && along_i && sums) line(fmt::format("#pragma omp simd reduction(+ : {})", name(parts.total)));
    along_i ? open_loop("i", {"0", "ni"}) : open_loop("j", {"0", "nj"});
    declare_registers({parts.load});
    write({parts.load, parts.combine});
    close();
    write(*parts.store);
    close();
    close();
  }

  CodeStyle style_;
  bool simd_;
  std::set<ir::FieldId> streamed_;
  std::map<std::string, std::string> rows_;    ///< The names of the pointers at hand, by their values.
  std::map<std::string, std::string> bounds_;  ///< The same for the ends of the routine's stages.
  Lanes lanes_;
  bool in_lanes_ = false, in_step_ = false;
};

}  // namespace

std::string write_source(const opt::Plan& plan, const std::vector<opt::Routine>& routines, CodeStyle style) {
  return SourceWriter(plan, style).source(routines);
}

}  // namespace plumbline::cpu
