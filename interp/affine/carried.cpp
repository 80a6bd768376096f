#include "interp/affine/carried.h"

#include <set>

#include "ir/walk.h"

namespace plumbline::interp {
namespace {

void mark_in_sweep(const ir::Program& program, const ir::Computation& sweep, std::vector<bool>& carried) {
  std::set<ir::FieldId> written, passed_on;
  for (const ir::Block& block : sweep.blocks) {
    for (const ir::StmtRef& stmt : block.body) {
      for (const ir::Use& use : ir::uses_of(*stmt)) {
        const ir::Access& access = use.access;
        if (use.writes) written.insert(access.field);
        if (access.offset.k != 0 || access.level || !program.fields[access.field].axes.k)
          passed_on.insert(access.field);
      }
    }
  }
  for (const ir::FieldId field : written) carried[field] = carried[field] || passed_on.contains(field);
}

/// A round passes on what it reads before it writes it.
void mark_in_loop(const ir::Stmt& loop, std::vector<bool>& carried) {
  std::set<ir::FieldId> written, read_first;
  for (const ir::Use& use : ir::uses_of(loop)) {
    if (!use.writes && !written.contains(use.access.field)) read_first.insert(use.access.field);
    if (use.writes) written.insert(use.access.field);
  }
  for (const ir::FieldId field : written) carried[field] = carried[field] || read_first.contains(field);
}

}  // namespace

std::vector<bool> carried_fields(const ir::Program& program) {
  std::vector<bool> carried(program.fields.size());
  for (const ir::Computation& computation : program.computations) {
    if (computation.order != ir::Order::Parallel) mark_in_sweep(program, computation, carried);
  }
  ir::for_each_stmt(program, [&](const ir::Stmt& stmt) {
    if (const auto* scan = std::get_if<ir::Scan>(&stmt.node)) {
      for (const ir::Scan::Member& member : scan->members) carried[member.carry] = true;
    } else if (std::holds_alternative<ir::While>(stmt.node) || std::holds_alternative<ir::For>(stmt.node)) {
      mark_in_loop(stmt, carried);
    }
  });
  return carried;
}

}  // namespace plumbline::interp
