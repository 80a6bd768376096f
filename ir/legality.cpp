#include "ir/legality.h"

#include <fmt/format.h>

#include <unordered_map>

#include "ir/extents.h"
#include "ir/spelling.h"
#include "support/overloaded.h"

namespace plumbline::ir {
namespace {

[[noreturn]] void refuse(const SourcePos& pos, std::string rule, std::string message, std::string help,
                         std::vector<Note> notes = {}) {
  throw IllegalProgram({pos, std::move(message), std::move(help), std::move(rule), std::move(notes)});
}

bool moves_horizontally(const Access& access) { return access.offset.i != 0 || access.offset.j != 0; }
bool moves_vertically(const Access& access) { return access.offset.k != 0 || access.level; }

// Intervals and regions.

void check_interval(const Block& block) {
  const auto [start, end] = block.interval;
  const auto outside = [](Bound bound) { return bound.from_end ? bound.offset > 0 : bound.offset < 0; };
  if (outside(start) || outside(end)) {
    refuse(block.pos, "interval-outside-domain", "this interval reaches outside the domain",
           "keep its bounds within the domain, and reach the halo with a K offset");
  }
  if (start.from_end && !end.from_end) {
    refuse(block.pos, "empty-interval", "this interval starts from the top but ends from the bottom",
           "count the end from the top too; `None` is the top itself");
  }
  if (start >= end) {
    refuse(block.pos, "empty-interval", "this interval holds no level",
           "write the lower bound first, also in a BACKWARD computation; the end is not included");
  }
}

void check_intervals(const Computation& computation) {
  const bool descending = computation.order == Order::Backward;
  const Block* previous = nullptr;
  for (const Block& block : computation.blocks) {
    check_interval(block);
    if (previous) {
      const Interval a = previous->interval, b = block.interval;
      if (a.start < b.end && b.start < a.end) {
        refuse(block.pos, "overlapping-intervals", "this interval overlaps another of the same computation",
               "give each level to one interval, or start a new computation", {{previous->pos, "the other one"}});
      }
      if (descending != (b.start < a.start)) {
        refuse(block.pos, "interval-order",
               descending ? "the intervals of a BACKWARD computation must be listed from the top down"
                          : "the intervals of a FORWARD or PARALLEL computation must be listed from the bottom up",
               "swap the two blocks", {{previous->pos, "it comes after this one"}});
      }
    }
    previous = &block;
  }
}

/// The rules on where a statement may stand.
void check_placement(const Stmt& top, Order order) {
  for_each_stmt(top, [&](const Stmt& stmt) {
    const bool scan = std::holds_alternative<Scan>(stmt.node);
    if ((scan || std::holds_alternative<Reduce>(stmt.node)) && (&stmt != &top || order != Order::Parallel)) {
      refuse(stmt.pos, scan ? "scan-placement" : "reduction-placement",
             fmt::format("a {} must stand directly in a PARALLEL block", scan ? "scan" : "reduction"),
             "move it out of any branch, loop or region, into a `computation(PARALLEL)`");
    }
    const auto* region = std::get_if<Region>(&stmt.node);
    if (!region) return;
    for (const Span& span : {region->i, region->j}) {
      if (span.start && span.end && *span.end < *span.start) {
        refuse(stmt.pos, "reversed-region", "this region ends before it starts", "write the lower bound first");
      }
    }
    for (const StmtRef& nested : region->body) {
      if (std::holds_alternative<Region>(nested->node)) {
        refuse(nested->pos, "nested-region", "a region cannot stand directly inside another",
               "write one region for the points that lie in both", {{stmt.pos, "the outer region"}});
      }
    }
  });
}

// Writes.

std::string spell(Axes axes) { return axes == Axes{} ? "none" : spelling_of(axes); }

void check_reduction(const Program& program, const Reduce& reduce, const SourcePos& pos) {
  const Axes kept{!reduce.over.i, !reduce.over.j, !reduce.over.k};
  for (const FieldId id : reduce.targets) {
    const Field& target = program.fields[id];
    if (target.axes == kept && target.data_dims.empty()) continue;
    refuse(pos, "reduction-target",
           target.axes == kept ? fmt::format("`{}` has data dimensions, so it cannot take a reduction", target.name)
                               : fmt::format("a reduction over {} leaves the axes {}, but `{}` has {}",
                                             spell(reduce.over), spell(kept), target.name, spell(target.axes)),
           fmt::format("store it in a `{}[{}{}]`", kept == Axes{} ? "Scalar" : "Field",
                       kept == Axes{} ? "" : spell(kept) + ", ", fmt::format("np.{}", name_of(target.type))),
           {{target.pos, fmt::format("`{}` is declared here", target.name)}});
  }
}

/// A scan or a min-max reduction stores all its results at once.
void check_distinct(const Program& program, std::vector<FieldId> targets, const SourcePos& pos) {
  std::sort(targets.begin(), targets.end());
  const auto twice = std::adjacent_find(targets.begin(), targets.end());
  if (twice == targets.end()) return;
  refuse(pos, "repeated-target", fmt::format("`{}` takes two results at once", program.fields[*twice].name),
         "give each result its own name");
}

void check_targets(const Program& program, const Stmt& top) {
  if (const auto* reduce = std::get_if<Reduce>(&top.node)) {
    check_reduction(program, *reduce, top.pos);
    check_distinct(program, reduce->targets, top.pos);
  }
  if (const auto* scan = std::get_if<Scan>(&top.node)) {
    std::vector<FieldId> targets;
    for (const Scan::Member& member : scan->members) {
      const Field& target = program.fields[targets.emplace_back(member.target)];
      if (target.axes == kIJK && target.data_dims.empty()) continue;
      refuse(top.pos, "scan-target", fmt::format("`{}` cannot take a scan's result", target.name),
             "store it in an IJK field without data dimensions");
    }
    check_distinct(program, std::move(targets), top.pos);
  }
}

void check_write(const Field& field, const Use& write, Order order, bool by_reduction) {
  if (field.role == Role::Scalar) {
    refuse(write.pos, "write-to-scalar", fmt::format("the scalar parameter `{}` is read-only", field.name),
           "assign to a new name");
  }
  if (moves_horizontally(write.access) || write.access.absolute) {
    refuse(write.pos, "write-at-offset",
           fmt::format("`{}` is written at {}", field.name,
                       write.access.absolute ? "an absolute level" : "an I or J offset"),
           "write the current point, and move the reads the other way");
  }
  if (by_reduction || field.role == Role::ScanLocal) return;
  if (!field.axes.i || !field.axes.j) {
    refuse(write.pos, "write-to-broadcast-field",
           fmt::format("`{}` lacks the {} axis, so many points would write one element", field.name,
                       field.axes.i ? "J" : "I"),
           "give it the I and J axes, or fill it with a reduction");
  }
  if (order != Order::Parallel) return;
  if (!field.axes.k) {
    refuse(
        write.pos, "flat-write-in-parallel",
        fmt::format("`{}` has no K axis, so in a PARALLEL computation all levels would write it at once", field.name),
        "use FORWARD or BACKWARD, where the last level wins");
  }
  if (moves_vertically(write.access)) {
    refuse(write.pos, "k-offset-write-in-parallel",
           fmt::format("`{}` is written at a K offset in a PARALLEL computation", field.name),
           "use FORWARD or BACKWARD");
  }
}

// Dependences.

/// The first write to each field in some stretch of the program.
using FirstWrites = std::unordered_map<FieldId, SourcePos>;

void note_writes(FirstWrites& writes, const std::vector<Use>& uses) {
  for (const Use& use : uses) {
    if (use.writes) writes.try_emplace(use.access.field, use.pos);
  }
}

std::string_view kind_of(const Stmt& stmt) {
  return visit_gtscript(Overloaded{
                            [](const Assign&) { return "assignment"; },
                            [](const If&) { return "`if`"; },
                            [](const While&) { return "`while` loop"; },
                            [](const For&) { return "`for` loop"; },
                            [](const Region&) { return "region"; },
                            [](const Scan&) { return "scan"; },
                            [](const Reduce&) { return "reduction"; },
                        },
                        stmt.node);
}

/// Goes through the blocks in order, remembering what was written before.
class DependenceChecker {
 public:
  explicit DependenceChecker(const Program& program) : program_(program) {}

  void check(const Block& block, Order order) {
    std::vector<std::vector<Use>> statements;
    FirstWrites writes;
    for (const StmtRef& stmt : block.body) {
      check_placement(*stmt, order);
      check_targets(program_, *stmt);
      const std::vector<Use>& uses = statements.emplace_back(uses_of(*stmt));
      check_statement(*stmt, uses, order);
      note_writes(writes, uses);
    }
    for (const std::vector<Use>& uses : statements) {
      for (const Use& use : uses) {
        const auto write = writes.find(use.access.field);
        if (write != writes.end()) check_in_block(use, write->second, block.interval, order);
      }
    }
    earlier_blocks_.merge(writes);
  }

 private:
  void check_statement(const Stmt& stmt, const std::vector<Use>& uses, Order order) {
    FirstWrites writes;
    note_writes(writes, uses);
    for (const Use& use : uses) {
      const FieldId id = use.access.field;
      const Field& field = program_.fields[id];
      if (use.writes) {
        check_write(field, use, order, std::holds_alternative<Reduce>(stmt.node));
        if (use.regions.empty()) outside_regions_.try_emplace(id, use.pos);
      }
      if (!moves_horizontally(use.access)) continue;
      if (writes.contains(id)) {
        const bool simple = std::holds_alternative<Assign>(stmt.node);
        refuse(use.pos, simple ? "target-read-at-offset" : "offset-read-in-statement",
               fmt::format("`{}` is read at an I or J offset in the {} that writes it, so neighbouring points race",
                           field.name, kind_of(stmt)),
               simple ? "store the result under a new name"
                      : fmt::format("copy the neighbour's value into a temporary outside the {}", kind_of(stmt)),
               {{writes.at(id), "it is written here"}});
      }
      if (!use.regions.empty() && outside_regions_.contains(id)) {
        refuse(
            use.pos, "offset-read-in-region",
            fmt::format("`{}` is read at an I or J offset in a region, after it was assigned outside one", field.name),
            "read the neighbour into a temporary before the region",
            {{outside_regions_.at(id), "it is assigned here"}});
      }
    }
  }

  /// `use` is of a field that its block writes.
  void check_in_block(const Use& use, const SourcePos& write, Interval interval, Order order) const {
    const Field& field = program_.fields[use.access.field];
    const auto earlier = earlier_blocks_.find(use.access.field);
    const bool born_here = field.role == Role::Temporary && !field.fill && earlier == earlier_blocks_.end();
    const auto [start, end] = interval;

    if (moves_horizontally(use.access) && !born_here) {
      std::vector<Note> notes{{write, "it is written here"}};
      if (field.role == Role::Temporary) {
        notes.push_back({field.fill ? field.pos : earlier->second, "it is first assigned here, outside this block"});
      }
      refuse(use.pos, "offset-read-in-block",
             fmt::format("`{}` is read at an I or J offset in a block that also writes it", field.name),
             field.role == Role::Temporary ? "give the temporary a new name in this block"
                                           : "read from one field and write to another",
             std::move(notes));
    }
    const bool one_level = start.from_end == end.from_end && start.offset + 1 == end.offset;
    if (order == Order::Parallel && !one_level && moves_vertically(use.access)) {
      refuse(use.pos, "k-offset-read-in-parallel",
             fmt::format("`{}` is read at another level in a PARALLEL block that also writes it", field.name),
             "start a new computation between the two, or use FORWARD or BACKWARD", {{write, "it is written here"}});
    }
    const std::int64_t dk = use.access.offset.k;
    const bool below = !start.from_end && start.offset + dk < 0, above = end.from_end && end.offset + dk > 0;
    if (born_here && (below || above)) {
      refuse(use.pos, "temporary-level-out-of-range",
             fmt::format("the K offset {} takes the temporary `{}` {} the domain, where it has no levels", dk,
                         field.name, below ? "below" : "above"),
             fmt::format("give the {} levels an interval of their own", below ? "lowest" : "highest"));
    }
  }

  const Program& program_;
  FirstWrites earlier_blocks_;
  FirstWrites outside_regions_;
};

// Extents.

bool leaves_domain(const Program& program, const PlacedUse& placed) {
  return hull(reach_of(program, placed.use, placed.range), {}) != Extent{};
}

/// Why the statement of `uses[at]` runs beyond the domain: a later use of a field that it writes.
std::vector<Note> why_extended(const Program& program, const std::vector<PlacedUse>& uses, std::size_t at) {
  std::vector<bool> written(program.fields.size());
  for (const PlacedUse& placed : uses) {
    if (placed.statement == uses[at].statement && placed.use.writes) written[placed.use.access.field] = true;
  }
  for (std::size_t later = at + 1; later < uses.size(); ++later) {
    const PlacedUse& placed = uses[later];
    const FieldId id = placed.use.access.field;
    if (placed.statement == uses[at].statement || !written[id] || !leaves_domain(program, placed)) continue;
    return {{placed.use.pos, fmt::format("the statement runs beyond the domain because `{}` is needed there",
                                         program.fields[id].name)}};
  }
  return {};
}

/// A written parameter and a reduction's target have values within the domain alone.
void check_extents(const Program& program) {
  const std::vector<PlacedUse> uses = placed_uses(program, compute_extents(program));
  FirstWrites parameters, reduced;
  for (const PlacedUse& placed : uses) {
    const Use& use = placed.use;
    if (!use.writes) continue;
    if (std::holds_alternative<Reduce>(placed.statement->node)) reduced.try_emplace(use.access.field, use.pos);
    if (is_parameter(program.fields[use.access.field].role)) parameters.try_emplace(use.access.field, use.pos);
  }
  for (std::size_t at = 0; at < uses.size(); ++at) {
    const Use& use = uses[at].use;
    const FieldId id = use.access.field;
    const bool by_reduction = reduced.contains(id), offset = moves_horizontally(use.access);
    if (!by_reduction && !parameters.contains(id)) continue;
    if (!leaves_domain(program, uses[at]) && !(by_reduction && offset)) continue;

    const std::string& name = program.fields[id].name;
    std::vector<Note> notes = offset ? std::vector<Note>{} : why_extended(program, uses, at);
    if (use.writes && !by_reduction) {
      refuse(use.pos, "extended-output", fmt::format("the parameter `{}` would be written outside the domain", name),
             "write it in a statement of its own, apart from the temporaries that are read at an offset", notes);
    }
    notes.push_back({(by_reduction ? reduced : parameters).at(id), "it is written here"});
    const std::string_view how = offset ? "read at an I or J offset" : "needed outside the domain";
    if (by_reduction) {
      refuse(use.pos, "extended-reduction", fmt::format("`{}` takes a reduction, so it cannot be {}", name, how),
             "reduce in one stencil and use the neighbours' results in another", notes);
    }
    refuse(use.pos, "extended-output", fmt::format("the parameter `{}` is written, so it cannot be {}", name, how),
           "read from one parameter and write to another", notes);
  }
}

}  // namespace

void check_legality(const Program& program) {
  DependenceChecker dependences(program);
  for (const Computation& computation : program.computations) {
    check_intervals(computation);
    for (const Block& block : computation.blocks) dependences.check(block, computation.order);
  }
  check_extents(program);
}

}  // namespace plumbline::ir
