#include "interp/stop.h"

#include <fmt/format.h>

#include "ir/walk.h"

namespace plumbline::interp {
namespace {

constexpr const char* kHelpOnRanges =
    "keep it in range, or guard the access with `if`; `x if c else y`, `and` and `or` guard nothing";

std::string spell(ir::Index3 point) { return fmt::format("(i={}, j={}, k={})", point.i, point.j, point.k); }

/// The first few statements that write `field`.
std::vector<Note> writes_of(const ir::Program& program, ir::FieldId field) {
  std::vector<Note> notes;
  ir::for_each_stmt(program, [&](const ir::Stmt& stmt) {
    const auto* assign = std::get_if<ir::Assign>(&stmt.node);
    if (assign && assign->target.field == field && notes.size() < 3) {
      const Note note{stmt.pos, "this write had not reached that point"};
      notes.push_back(note);
    }
  });
  return notes;
}

}  // namespace

void stop_at(const Fault& fault, Site site) {
  throw NoMeaning({site.pos, fmt::format("{}, at point {}", fault.message, spell(site.point)), fault.help, fault.rule});
}

void stop_level_out_of_range(const ir::Field& field, std::int64_t level, IntegerRange valid, Site site) {
  stop_at({fmt::format("level {} of `{}` is out of range: it has the levels {} to {}", level, field.name, valid.lo,
                       valid.hi),
           kHelpOnRanges, "level-out-of-range"},
          site);
}

void stop_index_out_of_range(const ir::Field& field, std::size_t dimension, std::int64_t index, Site site) {
  stop_at({fmt::format("the data index {} of `{}` is out of range: dimension {} runs from 0 to {}", index, field.name,
                       dimension, field.data_dims[dimension] - 1),
           kHelpOnRanges, "index-out-of-range"},
          site);
}

void stop_step_limit(std::int64_t limit, Site site) {
  stop_at({fmt::format("this loop has not ended within the limit of {} steps", limit),
           "make sure that it ends on these inputs, for instance by counting its rounds", "step-limit"},
          site);
}

void stop_zero_step(Site site) {
  stop_at({"the step of this `range` is zero", "give it a positive or a negative step", "zero-step"}, site);
}

void stop_unwritten_read(const Binding& binding, Poison poison, Sink sink, Site site) {
  const ir::Expr& read = *poison.read;
  constexpr std::string_view sinks[] = {"reaches an output", "feeds or guards an index", "feeds or guards a loop"};
  const ir::FieldId field = std::get<ir::Read>(read.node).access.field;
  const std::string &name = binding.program.fields[field].name, where = spell({poison.i, poison.j, poison.k});
  Diagnostic error{
      read.pos, fmt::format("`{}` is read before it is written, at point {}", name, where),
      fmt::format("give `{}` a value there first: before the `if`, in an `else`, or on the missing levels", name),
      "unwritten-read", writes_of(binding.program, field)};
  if (const std::int64_t levels = binding.call.domain.k; poison.k < 0 || poison.k >= levels) {
    error.message =
        fmt::format("the temporary `{}` is read at point {}, but has only the levels 0 to {}", name, where, levels - 1);
    error.help = "narrow the interval, or guard the read, so that the offset stays within the domain";
    error.notes.clear();
  }
  error.notes.push_back({site.pos, fmt::format("the missing value {} here, at point {}", sinks[static_cast<int>(sink)],
                                               spell(site.point))});
  throw NoMeaning(std::move(error));
}

}  // namespace plumbline::interp
