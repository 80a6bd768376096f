#include "verify/inputs/index_uses.h"

#include <algorithm>
#include <numeric>

#include "ir/walk.h"

namespace plumbline::verify {
namespace {

using Fields = std::vector<ir::FieldId>;

/// Adds the fields whose values make up that of `expr`. Those in its own indices only choose among values.
void add_sources(const ir::ExprRef& expr, Fields& sources) {
  if (const auto* read = std::get_if<ir::Read>(&expr->node)) return sources.push_back(read->access.field);
  static_cast<void>(ir::map_operands(expr, [&](const ir::ExprRef& operand) {
    if (operand->type != Type::Bool) add_sources(operand, sources);
    return operand;
  }));
}

/// Says whether `into` changed.
bool merge(IndexUse& into, const IndexUse& more) {
  const IndexUse before = into;
  if (more.length) into.length = std::min(into.length.value_or(*more.length), *more.length);
  into.level |= more.level;
  into.offset |= more.offset;
  return into != before;
}

std::vector<IndexUse> direct_uses(const ir::Program& program) {
  std::vector<IndexUse> uses(program.fields.size());
  const auto mark = [&](const ir::ExprRef& index, const IndexUse& use) {
    Fields sources;
    add_sources(index, sources);
    for (const ir::FieldId source : sources) merge(uses[source], use);
  };
  const auto mark_access = [&](const ir::Access& access) {
    if (access.level) mark(access.level, {std::nullopt, access.absolute, !access.absolute});
    for (std::size_t n = 0; n < access.indices.size(); ++n) {
      mark(access.indices[n], {program.fields[access.field].data_dims[n]});
    }
  };
  for (const ir::Computation& computation : program.computations) {
    for (const ir::Block& block : computation.blocks) {
      for (const ir::StmtRef& stmt : block.body) {
        for (const ir::Use& use : ir::uses_of(*stmt)) mark_access(use.access);
      }
    }
  }
  return uses;
}

}  // namespace

std::vector<IndexUse> find_index_uses(const ir::Program& program) {
  std::vector<Fields> sources(program.fields.size());
  ir::for_each_stmt(program, [&](const ir::Stmt& stmt) {
    if (const auto* assign = std::get_if<ir::Assign>(&stmt.node)) {
      add_sources(assign->value, sources[assign->target.field]);
    } else if (const auto* loop = std::get_if<ir::For>(&stmt.node)) {
      for (const ir::ExprRef& bound : {loop->start, loop->stop}) add_sources(bound, sources[loop->counter]);
    }
  });

  std::vector<IndexUse> uses = direct_uses(program);
  Fields changed(uses.size());
  std::iota(changed.begin(), changed.end(), 0);
  while (!changed.empty()) {
    const ir::FieldId target = changed.back();
    changed.pop_back();
    for (const ir::FieldId source : sources[target]) {
      if (merge(uses[source], uses[target])) changed.push_back(source);
    }
  }
  return uses;
}

}  // namespace plumbline::verify
