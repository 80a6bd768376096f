#include "interp/arithmetics/affine/carried.h"

#include <algorithm>

#include "ir/walk.h"

namespace plumbline::interp {
namespace {

/// The assignments of one sweep or loop.
class Recurrences {
 public:
  Recurrences(const ir::Program& program, bool is_sweep) : program_(program), is_sweep_(is_sweep) {}

  /// What one level, or one round, runs.
  void add(const ir::Body& body) {
    std::set<ir::FieldId> written;
    for (const ir::StmtRef& top : body) {
      ir::for_each_stmt(*top, [&](const ir::Stmt& stmt) {
        const auto* assign = std::get_if<ir::Assign>(&stmt.node);
        if (!assign) return;
        for (const ir::Use& use : ir::uses_of(stmt)) {
          if (use.writes) continue;
          const bool crosses =
              is_at_other_level(use.access) || is_at_other_level(assign->target) || is_left_over(use.access, written);
          flows_[use.access.field].push_back({&stmt, assign->target.field, crosses});
        }
        written.insert(assign->target.field);
      });
    }
  }

  void mark(Stores& carried) const {
    for (const auto& [field, flows] : flows_) {
      for (const Flow& flow : flows) {
        if (flow.crosses) mark_cycles(flow, field, carried);
      }
    }
  }

 private:
  struct Flow {
    const ir::Stmt* stmt;
    ir::FieldId target;
    bool crosses;  ///< From one level or round to another.
  };

  [[nodiscard]] bool is_at_other_level(const ir::Access& access) const {
    return is_sweep_ && (access.offset.k != 0 || access.level);
  }

  [[nodiscard]] bool is_left_over(const ir::Access& access, const std::set<ir::FieldId>& written) const {
    return !written.contains(access.field) && (!is_sweep_ || !program_.fields[access.field].axes.k);
  }

  /// Marks the stores to `field` that `first` leads to.
  void mark_cycles(const Flow& first, ir::FieldId field, Stores& carried) const {
    std::set<ir::FieldId> reached;
    for (std::vector<Flow> open{first}; !open.empty();) {
      const Flow flow = open.back();
      open.pop_back();
      if (flow.target == field) carried.emplace(flow.stmt, field);
      const auto next = flows_.find(flow.target);
      if (next != flows_.end() && reached.insert(flow.target).second)
        open.insert(open.end(), next->second.begin(), next->second.end());
    }
  }

  const ir::Program& program_;
  bool is_sweep_;
  std::map<ir::FieldId, std::vector<Flow>> flows_;  ///< By the field that is read.
};

}  // namespace

Stores carried_stores(const ir::Program& program) {
  Stores carried;
  for (const ir::Computation& computation : program.computations) {
    if (computation.order == ir::Order::Parallel) continue;
    Recurrences sweep(program, true);
    for (const ir::Block& block : computation.blocks) sweep.add(block.body);
    sweep.mark(carried);
  }
  ir::for_each_stmt(program, [&](const ir::Stmt& stmt) {
    if (const auto* scan = std::get_if<ir::Scan>(&stmt.node)) {
      for (const ir::Scan::Member& member : scan->members) carried.emplace(&stmt, member.carry);
    } else if (std::holds_alternative<ir::While>(stmt.node) || std::holds_alternative<ir::For>(stmt.node)) {
      Recurrences loop(program, false);
      ir::for_each_body(stmt, [&](const ir::Body& body) { loop.add(body); });
      loop.mark(carried);
    }
  });
  return carried;
}

}  // namespace plumbline::interp
