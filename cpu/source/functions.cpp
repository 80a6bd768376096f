// A function for each routine, and the names of its arguments, bounds and elements.
#include <fmt/format.h>

#include "codegen/touch.h"
#include "cpu/prelude.h"
#include "cpu/source/writer.h"
#include "cpu/traffic.h"

namespace plumbline::cpu {
namespace {

/// The compiler's time grows faster than a function's length, so sweeps go into a new one after this many stages, or
/// arrays.
constexpr std::size_t kStagesInAFunction = 6, kArraysInAFunction = 32;

void add_arrays(const codegen::Plan& plan, const codegen::Stage& stage, std::set<ir::FieldId>& arrays) {
  for (const codegen::Touch& touch : codegen::touches_of(stage.body)) {
    if (plan.program.fields[touch.field].role == ir::Role::Field) arrays.insert(touch.field);
  }
}

/// A sweep over many arrays is cut where the stages on the two sides share nothing that is written.
std::vector<codegen::Sweep> pieces_of(const codegen::Plan& plan, const codegen::Sweep& sweep) {
  std::map<ir::FieldId, std::size_t> last_use;
  std::set<ir::FieldId> written, arrays;
  for (std::size_t s = 0; s < sweep.stages.size(); ++s) {
    for (const codegen::Touch& touch : codegen::touches_of(sweep.stages[s].body)) {
      last_use[touch.field] = s;
      if (touch.writes) written.insert(touch.field);
    }
  }
  codegen::Sweep empty = sweep;
  empty.stages.clear();
  std::vector<codegen::Sweep> pieces{empty};
  for (std::size_t s = 0, tied_until = 0; s < sweep.stages.size(); ++s) {
    if (s > tied_until && arrays.size() >= kArraysInAFunction) pieces.push_back(empty), arrays.clear();
    pieces.back().stages.push_back(sweep.stages[s]);
    add_arrays(plan, sweep.stages[s], arrays);
    for (const codegen::Touch& touch : codegen::touches_of(sweep.stages[s].body)) {
      if (written.contains(touch.field)) tied_until = std::max(tied_until, last_use[touch.field]);
    }
  }
  return pieces;
}

std::vector<codegen::Kernel> parts_of(const codegen::Plan& plan, const codegen::Kernel& kernel) {
  if (collapses(kernel.schedule)) return {kernel};
  std::vector<codegen::Kernel> parts;
  std::size_t stages = kStagesInAFunction;
  std::set<ir::FieldId> arrays;
  for (const codegen::Sweep& sweep : kernel.sweeps) {
    for (const codegen::Sweep& piece : pieces_of(plan, sweep)) {
      if (stages >= kStagesInAFunction || arrays.size() >= kArraysInAFunction)
        parts.push_back({kernel.schedule}), stages = 0, arrays.clear();
      parts.back().sweeps.push_back(piece);
      stages += piece.stages.size();
      for (const codegen::Stage& stage : piece.stages) add_arrays(plan, stage, arrays);
    }
  }
  return parts;
}

}  // namespace

std::string SourceWriter::source(const std::vector<codegen::Routine>& routines) {
  for (const codegen::Routine& routine : routines) write_routine(routine);
  return write_prelude(expressions(), simd_) + text();
}

void SourceWriter::write_routine(const codegen::Routine& routine) {
  const std::string entry = fmt::format("extern \"C\" void {}(const i64* a)", routine.name);
  const std::vector<codegen::Kernel> parts = parts_of(plan(), routine.kernel);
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

void SourceWriter::write_function(const std::string& head, const codegen::Routine& routine,
                                  const codegen::Kernel& part) {
  std::set<ir::FieldId> touched;
  for (const codegen::Touch& touch : codegen::touches_of(part)) touched.insert(touch.field);
  line("");
  open(head);
  declare_arguments(routine, touched);
  if (collapses(part.schedule)) {
    write_collapse(part);
  } else {
    declare_bounds(part);
    for (const codegen::Sweep& sweep : part.sweeps) write(sweep);
    if (std::ranges::any_of(streamed_, [&](ir::FieldId id) { return touched.contains(id); })) line("finish_stores();");
  }
  close();
}

void SourceWriter::declare_arguments(const codegen::Routine& routine, const std::set<ir::FieldId>& touched) {
  line("const i64 ni = a[0], nj = a[1], nk = a[2], i0 = a[3], i1 = a[4], j0 = a[5], j1 = a[6], k0 = a[7], k1 = a[8];");
  line("const int streams = a[9], zero = unseen_zero;");
  line("const double one = zero + 1;");
  int slot = 10;
  for (std::size_t n = 0; n < routine.fields.size(); ++n) {
    const ir::FieldId id = routine.fields[n];
    const std::string type =
        fmt::format("{}{}", routine.writes[n] ? "" : "const ", codegen::memory_type(field(id).type));
    std::string declaration = field(id).role == ir::Role::Scalar
                                  ? fmt::format("{0} {1} = *({0}*)a[{2}];", type, name(id), slot++)
                                  : fmt::format("{0}* const {1} = ({0}*)a[{2}];", type, name(id), slot++);
    for (const std::string& stride : codegen::stride_names(plan(), id, unit_stride())) {
      declaration += fmt::format(" const i64 {} = a[{}];", stride, slot++);
    }
    if (touched.contains(id)) line(declaration);
  }
}

/// Most stages begin and end alike.
void SourceWriter::declare_bounds(const codegen::Kernel& kernel) {
  bounds_.clear();
  codegen::for_each_stage(kernel, [&](const Stage& stage) {
    const Span row = span_along_i(stage), rows = span_along_j(stage);
    for (const std::string& value : {row.first, row.last, rows.first, rows.last}) {
      const auto [bound, is_new] = bounds_.try_emplace(value, fmt::format("bound{}", bounds_.size()));
      if (is_new) line(fmt::format("const i64 {} = {};", bound->second, value));
    }
  });
}

SourceWriter::Span SourceWriter::named(const Span& span) const {
  return {bounds_.at(span.first), bounds_.at(span.last)};
}

std::string SourceWriter::element(const ir::Access& access) {
  if (field(access.field).role == ir::Role::Scalar) return name(access.field);
  if (shares_counters_ && shared_.contains(access.field)) return shared_.at(access.field);
  if (access.level && !shared_.empty() && !shares_counters_)
    return with_shared_counters([&] { return element(access); });
  const bool in_register = plan().placements[access.field].storage == codegen::Storage::Register;
  if (in_register ? in_step_ : in_lanes_ && streamed_.contains(access.field)) return in_lanes(access.field) + "[lane]";
  const auto row = in_register ? rows_.end() : rows_.find(row_of(access));
  return row == rows_.end() ? LoopNestWriter::element(access)
                            : fmt::format("{}[{}]", row->second, place_in_row(access));
}

std::string SourceWriter::row_of(const ir::Access& access) {
  return fmt::format("{} + ({})", name(access.field), start_of_row(access));
}

/// A pointer for each row that is touched. The compiler would find them too, but that takes half of its time.
void SourceWriter::declare_rows(const Stage& stage) {
  for (const ir::StmtRef& stmt : stage.body) {
    for (const ir::Use& use : ir::uses_of(*stmt)) {
      const ir::FieldId id = use.access.field;
      if (plan().placements[id].storage == codegen::Storage::Register || field(id).role == ir::Role::Scalar) continue;
      const auto [row, is_new] = rows_.try_emplace(row_of(use.access), fmt::format("row{}_{}", rows_.size(), name(id)));
      if (is_new) line(fmt::format("POINTER({}, {});", row->second, row->first));
    }
  }
}

/// An array with an element for each lane.
std::string SourceWriter::in_lanes(ir::FieldId id) const { return "lanes_" + name(id); }

void SourceWriter::open_loop(std::string_view index, const Span& span) {
  open(fmt::format("for (i64 {0} = {1}; {0} < {2}; ++{0})", index, span.first, span.last));
}

std::string write_source(const codegen::Plan& plan, const std::vector<codegen::Routine>& routines, CodeStyle style) {
  return SourceWriter(plan, style).source(routines);
}

}  // namespace plumbline::cpu
