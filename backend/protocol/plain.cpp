#include "backend/protocol/plain.h"

#include <algorithm>
#include <utility>

#include "backend/failure.h"
#include "backend/protocol/lowering.h"
#include "front/parse.h"
#include "ir/build.h"
#include "ir/extents.h"
#include "ir/features.h"
#include "ir/print.h"

namespace plumbline::backend {
namespace {

using namespace ir;

Bound operator+(Bound bound, int levels) { return {bound.from_end, bound.offset + levels}; }

bool is_scalar_result(const Field& field) {
  return field.role == Role::Field && field.axes == Axes{} && field.data_dims.empty();
}

bool is_sweep(const StmtRef& stmt) {
  return std::holds_alternative<Scan>(stmt->node) || std::holds_alternative<Reduce>(stmt->node);
}

class Lowering {
 public:
  /// With `apart`, each statement beside a scan or a reduction gets a computation of its own.
  Lowering(const Program& program, bool apart) : source_(program), plain_(program), apart_(apart) {}

  Program run() {
    plain_.computations.clear();
    lower_fields();
    const Extents extents = compute_extents(source_);
    for (std::size_t n = 0; n < source_.computations.size(); ++n) {
      Computation computation = source_.computations[n];
      const auto sweeps = [](const Block& block) { return std::ranges::any_of(block.body, is_sweep); };
      if (std::ranges::any_of(computation.blocks, sweeps)) {
        for (std::size_t at = 0; at < computation.blocks.size(); ++at)
          split(computation.blocks[at], extents.statements[n][at]);
        continue;
      }
      for (Block& block : computation.blocks) block.body = with_while_loops(block.body, plain_);
      plain_.computations.push_back(std::move(computation));
    }
    return plain_;
  }

 private:
  /// Not every backend has 2D temporaries, so those that only reductions write get all levels.
  void lower_fields() {
    std::vector<bool> assigned(plain_.fields.size());
    for_each_stmt(source_, [&](const Stmt& stmt) {
      if (const auto* assign = std::get_if<Assign>(&stmt.node)) assigned[assign->target.field] = true;
    });
    for (FieldId id = 0; id < assigned.size(); ++id) {
      Field& field = plain_.fields[id];
      if (is_scalar_result(field)) field.role = Role::Scalar;
      if (field.role == Role::ScanLocal || (field.role == Role::Temporary && !assigned[id])) {
        field.role = Role::Temporary;
        field.axes = kIJK;
      }
    }
  }

  ExprRef read(FieldId field, int level = 0) const { return make_read(plain_, {field, {0, 0, level}}); }
  StmtRef store(FieldId field, ExprRef value) const { return make_assign(plain_, {field}, std::move(value)); }
  void add(Order order, std::vector<Block> blocks) {
    std::erase_if(blocks,
                  [](const Block& block) { return block.body.empty() || block.interval.start == block.interval.end; });
    if (!blocks.empty()) plain_.computations.push_back({order, std::move(blocks)});
  }

  void split(const Block& block, const std::vector<Extent>& ranges) {
    Body pending;
    const auto flush = [&] {
      add(Order::Parallel, {{block.interval, with_while_loops(std::exchange(pending, {}), plain_)}});
    };
    for (std::size_t n = 0; n < block.body.size(); ++n) {
      const StmtRef& stmt = block.body[n];
      if (apart_ || is_sweep(stmt)) flush();
      if (const auto* scan = std::get_if<Scan>(&stmt->node)) {
        add_scan(*scan, block.interval, ranges[n] != Extent{});
      } else if (const auto* reduce = std::get_if<Reduce>(&stmt->node)) {
        add_reduction(*reduce, block.interval);
      } else {
        pending.push_back(stmt);
      }
    }
    flush();
  }

  void add_scan(const Scan& scan, Interval levels, bool extended) {
    Scan without_loops = scan;
    without_loops.body = with_while_loops(scan.body, plain_);
    const ScanSteps steps = steps_of(without_loops, plain_, Role::Temporary);
    Body first = steps.start, later = steps.carry_over(plain_, scan.forward ? -1 : 1);
    for (Body* body : {&first, &later}) {
      body->insert(body->end(), steps.level.begin(), steps.level.end());
      // A branch is extended as one, so each member has a value wherever another needs it on the next level.
      if (extended && scan.members.size() > 1) *body = {make_stmt(If{make_bool(true), *body})};
    }
    const auto [start, end] = levels;
    if (scan.forward) return add(Order::Forward, {{{start, start + 1}, first}, {{start + 1, end}, later}});
    add(Order::Backward, {{{end + -1, end}, first}, {{start, end + -1}, later}});
  }

  void add_reduction(const Reduce& reduce, Interval levels) {
    if (reduce.over != Axes{.k = true}) throw Unsupported("plain GTScript has no way to reduce along I or J");
    const auto [start, end] = levels;
    std::vector<FieldId> partials;
    for (const FieldId target : reduce.targets) {
      const bool least = reduce.kind == ReduceKind::Min || (reduce.kind == ReduceKind::MinMax && partials.empty());
      const BinaryOp op = reduce.kind == ReduceKind::Sum ? BinaryOp::Add : least ? BinaryOp::Min : BinaryOp::Max;
      const FieldId partial = partials.emplace_back(add_field(plain_, target, "partial", reduce.value->type));
      add(Order::Forward, {{{start, start + 1}, {store(partial, reduce.value)}},
                           {{start + 1, end}, {store(partial, make_binary(op, read(partial, -1), reduce.value))}}});
    }
    for (std::size_t n = 0; n < partials.size(); ++n) {
      const FieldId partial = partials[n], target = reduce.targets[n];
      if (!plain_.fields[target].axes.k) {
        add(Order::Forward, {{{end + -1, end}, {store(target, read(partial))}}});
        continue;
      }
      add(Order::Forward, {{{end, {true, 0}}, {store(partial, read(partial, -1))}}});
      add(Order::Backward, {{{{}, end + -1}, {store(partial, read(partial, 1))}}});
      add(Order::Parallel, {{{}, {store(target, read(partial))}}});
    }
  }

  const Program& source_;
  Program plain_;
  bool apart_;
};

}  // namespace

bool has_additions(const Program& program) {
  return !(features_of(program) & FeatureSet{Feature::For, Feature::Scan, Feature::Reduction}).empty() ||
         std::ranges::any_of(program.fields, is_scalar_result);
}

Program without_additions(const Program& program) {
  for (const bool apart : {false, true}) {
    try {
      return front::parse_text(print(Lowering(program, apart).run())).program;
    } catch (const InputError& error) {
      // A block may write a temporary and read it at an offset only if it is the first to assign it.
      if (apart) throw Unsupported("as plain GTScript it would break a rule: " + error.diagnostic().message);
    }
  }
  throw std::logic_error("unreachable");
}

}  // namespace plumbline::backend
