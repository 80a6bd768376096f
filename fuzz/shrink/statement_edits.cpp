#include <algorithm>
#include <set>

#include "fuzz/shrink/edits.h"
#include "fuzz/shrink/rebuild.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "support/overloaded.h"

namespace plumbline::fuzz {
namespace {

using namespace ir;

Edit replace(const Stmt& old, Body body) {
  return [rewrite = replacing(old, std::move(body))](Draft& draft) { rebuild(draft.program, rewrite); };
}

/// Takes a member or an argument off a scan. What read its local reads `constant`.
Edit narrow_scan(const Stmt& old, Scan scan, FieldId local, const ExprRef& constant) {
  Rewrite rewrite = replacing(old, {make_stmt(std::move(scan))});
  rewrite.expr = [=](const Expr& expr) {
    const auto* read = std::get_if<Read>(&expr.node);
    return read && read->access.field == local ? constant : nullptr;
  };
  return [=](Draft& draft) { rebuild(draft.program, rewrite); };
}

void add_scan_edits(const Stmt& stmt, const Scan& scan, Edits& edits) {
  if (!scan.arguments.empty()) {
    Body copies;
    for (const Scan::Member& member : scan.members) {
      copies.push_back(make_stmt(Assign{{member.target}, scan.arguments.front().value}));
    }
    edits.push_back(replace(stmt, copies));
  }
  for (std::ptrdiff_t n = 0; scan.members.size() > 1 && n < std::ssize(scan.members); ++n) {
    Scan fewer = scan;
    fewer.members.erase(fewer.members.begin() + n);
    edits.push_back(narrow_scan(stmt, fewer, scan.members[n].carry, scan.members[n].init));
  }
  for (std::ptrdiff_t n = 0; scan.arguments.size() > 1 && n < std::ssize(scan.arguments); ++n) {
    Scan fewer = scan;
    fewer.arguments.erase(fewer.arguments.begin() + n);
    const ExprRef one = scan.arguments[n].value->type == Type::Bool ? make_bool(true) : make_integer(1);
    edits.push_back(narrow_scan(stmt, fewer, scan.arguments[n].local, one));
  }
  if (!scan.forward) edits.push_back(replace(stmt, {make_stmt(Scan{true, scan.arguments, scan.body, scan.members})}));
}

Edit store_unreduced(const Stmt& old, const Reduce& reduce) {
  Body stores;
  for (const FieldId target : reduce.targets) stores.push_back(make_stmt(Assign{{target}, reduce.value}));
  return [targets = reduce.targets, store = replace(old, stores)](Draft& draft) {
    for (const FieldId target : targets) draft.program.fields[target].axes = kIJK;
    store(draft);
  };
}

void add_unwrappings(const Stmt& stmt, Edits& edits) {
  const auto add = [&](Body body) { edits.push_back(replace(stmt, std::move(body))); };
  ir::visit_gtscript(Overloaded{
                         [](const Assign&) {},
                         [&](const If& branch) {
                           add(branch.then_body);
                           if (!branch.else_body.empty()) add(branch.else_body);
                         },
                         [&](const While& loop) { add(loop.body); },
                         [&](const For& loop) {
                           Body once = loop.body;
                           once.insert(once.begin(), make_stmt(Assign{{loop.counter}, loop.start}));
                           add(once);
                         },
                         [&](const Region& region) {
                           add(region.body);
                           if (region.i == Span{} || region.j == Span{}) return;
                           add({make_stmt(Region{region.i, {}, region.body})});
                           add({make_stmt(Region{{}, region.j, region.body})});
                         },
                         [&](const Scan& scan) { add_scan_edits(stmt, scan, edits); },
                         [&](const Reduce& reduce) {
                           edits.push_back(store_unreduced(stmt, reduce));
                           if (reduce.kind != ReduceKind::MinMax) return;
                           add({make_stmt(Reduce{ReduceKind::Min, reduce.over, reduce.value, {reduce.targets[0]}})});
                           add({make_stmt(Reduce{ReduceKind::Max, reduce.over, reduce.value, {reduce.targets[1]}})});
                         },
                     },
                     stmt.node);
}

void add_interval_edits(const Computation& computation, std::size_t c, Edits& edits) {
  if (computation.blocks.size() > 1) {
    // One block for all levels, as the parts that are left may not depend on their intervals.
    edits.emplace_back([c](Draft& draft) {
      std::vector<Block>& blocks = draft.program.computations[c].blocks;
      Block whole;
      for (const Block& block : blocks) whole.body.insert(whole.body.end(), block.body.begin(), block.body.end());
      blocks = {whole};
    });
    return;
  }
  constexpr Bound kBottom{false, 0}, kSecond{false, 1}, kLast{true, -1}, kTop{true, 0};
  for (const Interval plain : {Interval{kBottom, kTop}, {kSecond, kTop}, {kBottom, kLast}}) {
    if (computation.blocks.front().interval == plain) break;
    edits.emplace_back([c, plain](Draft& draft) { draft.program.computations[c].blocks.front().interval = plain; });
  }
}

Edit merge_with_next(std::size_t c) {
  return [c](Draft& draft) {
    std::vector<Computation>& computations = draft.program.computations;
    Body& body = computations[c].blocks.back().body;
    const Body& more = computations[c + 1].blocks.front().body;
    body.insert(body.end(), more.begin(), more.end());
    computations.erase(computations.begin() + static_cast<std::ptrdiff_t>(c) + 1);
  };
}

}  // namespace

Edit keep_only_sources_of(const Program& program, FieldId output) {
  std::set<FieldId> needed{output};
  std::vector<const Stmt*> rest = statements_of(program, false);
  const auto keep_if_needed = [&](const Stmt* stmt) {
    const std::vector<Use> uses = uses_of(*stmt);
    const auto feeds = [&](const Use& use) { return use.writes && needed.contains(use.access.field); };
    if (std::none_of(uses.begin(), uses.end(), feeds)) return false;
    for (const Use& use : uses) {
      if (!use.writes) needed.insert(use.access.field);
    }
    return true;
  };
  std::reverse(rest.begin(), rest.end());
  while (std::erase_if(rest, keep_if_needed) > 0) {
  }
  return [remove = remove_statements(rest)](Draft& draft) {
    remove(draft);
    draft.expose_results = false;
  };
}

std::vector<const Stmt*> statements_of(const Program& program, bool nested) {
  std::vector<const Stmt*> statements;
  for (const Computation& computation : program.computations) {
    for (const Block& block : computation.blocks) {
      for (const StmtRef& top : block.body) {
        for_each_stmt(*top, [&](const Stmt& stmt) {
          if ((&stmt != top.get()) == nested) statements.push_back(&stmt);
        });
      }
    }
  }
  return statements;
}

Edit remove_statements(std::vector<const Stmt*> statements) {
  return [gone = std::set(statements.begin(), statements.end())](Draft& draft) {
    rebuild(draft.program,
            {.stmt = [&](const Stmt& stmt) { return gone.contains(&stmt) ? std::optional(Body{}) : std::nullopt; }});
  };
}

Edits unwrappings(const Program& program) {
  Edits edits;
  for_each_stmt(program, [&](const Stmt& stmt) { add_unwrappings(stmt, edits); });
  return edits;
}

Edits block_edits(const Program& program) {
  Edits edits;
  const std::vector<Computation>& computations = program.computations;
  for (std::size_t c = 0; c < computations.size(); ++c) {
    add_interval_edits(computations[c], c, edits);
    for (const Order order : {Order::Parallel, Order::Forward}) {
      if (computations[c].order <= order) break;
      edits.emplace_back([c, order](Draft& draft) {
        Computation& computation = draft.program.computations[c];
        if (computation.order == Order::Backward) std::reverse(computation.blocks.begin(), computation.blocks.end());
        computation.order = order;
      });
    }
    if (c + 1 < computations.size() && computations[c + 1].blocks.size() == 1 && !computations[c].blocks.empty()) {
      edits.push_back(merge_with_next(c));
    }
  }
  return edits;
}

}  // namespace plumbline::fuzz
