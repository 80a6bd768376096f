#include "interp/stop.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ir/walk.h"

namespace plumbline::interp {
namespace {

constexpr const char* kHelpOnRanges =
    "keep it in range, or guard the access with `if`; `x if c else y`, `and` and `or` guard nothing";

constexpr const char* kHelpOnGuards = "guard it with IF; MERGE, .AND. and .OR. guard nothing";
constexpr const char* kHelpOnArms = "keep the operands in range; both arms of `where` are computed";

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

constexpr std::string_view kSinks[] = {"reaches an output", "feeds or guards an index", "feeds or guards a loop",
                                       "decides whether the routine stops"};

[[noreturn]] void stop_undefined(const ir::Program& program, Poison poison, Sink sink, Site site) {
  const ir::Access& access = std::get<ir::Read>(poison.read->node).access;
  const ir::Field& field = program.fields[access.field];
  std::vector<std::int32_t> subscripts{poison.i, poison.j, poison.k};
  subscripts.erase(access.view == 0 ? subscripts.begin() : std::ranges::find(subscripts, Poison::kNoSubscript),
                   subscripts.end());
  std::string name = access.dummy != 0 ? program.dummies[access.dummy].name : field.name;
  if (!subscripts.empty()) name = fmt::format("{}({})", field.name, fmt::join(subscripts, ", "));
  Diagnostic error{poison.read->pos, fmt::format("`{}` is undefined here", name),
                   "give it a value first; a local variable has none on entry, nor has an argument with INTENT(OUT)",
                   "unwritten-read"};
  if (field.is_text) {
    error.message = fmt::format("the text of `{}` is not known", name);
    error.help = "Plumbline follows only constant texts that the routine assigns; call it from one that sets this";
  }
  error.notes.push_back({site.pos, fmt::format("the missing value {} here", kSinks[static_cast<int>(sink)])});
  throw NoMeaning(std::move(error));
}

}  // namespace

Poison poison_at(const ir::Expr& read, std::vector<std::int64_t> subscripts) {
  if (subscripts.size() > 3) subscripts.clear();
  subscripts.resize(3, Poison::kNoSubscript);
  const auto at = [&](std::size_t n) { return static_cast<std::int32_t>(subscripts[n]); };
  return {&read, at(0), at(1), at(2)};
}

void stop_at(const Fault& fault, Site site) {
  if (site.point)
    throw NoMeaning(
        {site.pos, fmt::format("{}, at point {}", fault.message, spell(*site.point)), fault.help, fault.rule});
  // An arithmetic's advice on what guards is GTScript's.
  const char* guards = site.language == ir::Language::Next ? kHelpOnArms : kHelpOnGuards;
  throw NoMeaning({site.pos, fault.message, fault.help.ends_with("guard nothing") ? guards : fault.help, fault.rule});
}

void stop_subscript_out_of_range(const ir::ArrayView& view, const Layout& layout, std::size_t dimension,
                                 std::int64_t subscript, Site site) {
  if (!layout.exists) stop_not_allocated(view, site);
  const Layout::Dimension& valid = layout.dimensions[dimension];
  stop_at({fmt::format("the subscript {} of `{}` is out of range: dimension {} runs from {} to {}", subscript,
                       view.name, dimension + 1, valid.lower, valid.lower + valid.extent - 1),
           kHelpOnGuards, "index-out-of-range"},
          site);
}

void stop_past_actual_argument(const ir::ArrayView& view, Site site) {
  stop_at({fmt::format("this element of `{}` lies past the end of the array that it was given", view.name),
           "pass a larger array, or declare the dummy argument smaller", "index-out-of-range"},
          site);
}

void stop_not_allocated(const ir::ArrayView& view, Site site) {
  stop_at({fmt::format("`{}` is not allocated", view.name), "allocate it first, or give it among the inputs",
           "not-allocated"},
          site);
}

void stop_in_round(const NoMeaning& stop, const ir::Field& counter, std::int64_t value, const SourcePos& loop) {
  Diagnostic noted = stop.diagnostic();
  if (!counter.is_made) noted.notes.push_back({loop, fmt::format("in this loop, at {} = {}", counter.name, value)});
  throw NoMeaning(std::move(noted));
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
  stop_at({site.point ? "the step of this `range` is zero" : "this step is zero",
           "give it a positive or a negative step", "zero-step"},
          site);
}

void stop_unwritten_read(const Binding& binding, Poison poison, Sink sink, Site site) {
  if (!site.point) stop_undefined(binding.program, poison, sink, site);
  const ir::Expr& read = *poison.read;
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
  error.notes.push_back({site.pos, fmt::format("the missing value {} here, at point {}", kSinks[static_cast<int>(sink)],
                                               spell(*site.point))});
  throw NoMeaning(std::move(error));
}

}  // namespace plumbline::interp
