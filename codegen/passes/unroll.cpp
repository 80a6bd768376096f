#include "codegen/passes/fold.h"
#include "codegen/passes/passes.h"
#include "codegen/touch.h"
#include "ir/build.h"

namespace plumbline::codegen {
namespace {

constexpr int kMostRounds = 16;
/// The statements that the rounds of one loop may add up to, those of inner loops included.
constexpr std::size_t kMostStatements = 48;

std::size_t count_statements(const ir::Body& body) {
  std::size_t count = 0;
  for (const ir::StmtRef& stmt : body) ir::for_each_stmt(*stmt, [&](const ir::Stmt&) { ++count; });
  return count;
}

void forget_writes(Constants& constants, const ir::StmtRef& stmt) {
  for (const Touch& touch : touches_of({stmt})) {
    if (touch.writes) constants.erase(touch.field);
  }
}

class Unroller {
 public:
  ir::Body rewritten(const ir::Body& body, Constants constants) {
    ir::Body out;
    append(out, body, constants);
    return out;
  }

  [[nodiscard]] bool unrolled() const { return unrolled_; }

 private:
  void append(ir::Body& out, const ir::Body& body, Constants& constants) {
    for (const ir::StmtRef& stmt : body) append(out, stmt, constants);
  }

  void append(ir::Body& out, const ir::StmtRef& stmt, Constants& constants) {
    if (const auto* branch = std::get_if<ir::If>(&stmt->node)) {
      if (const auto taken = constant_of(*fold(branch->condition, constants))) {
        return append(out, *taken ? branch->then_body : branch->else_body, constants);
      }
    }
    if (const auto* loop = std::get_if<ir::While>(&stmt->node)) {
      if (unroll(out, *loop, constants)) return;
      forget_writes(constants, stmt);
    }
    out.push_back(ir::map_parts(
        *stmt, [&](const ir::ExprRef& expr) { return fold(expr, constants); },
        [&](const ir::Body& body) { return rewritten(body, constants); }));

    forget_writes(constants, stmt);
    if (const auto* assignment = std::get_if<ir::Assign>(&out.back()->node)) {
      const auto value = constant_of(*assignment->value);
      if (value && is_centre(assignment->target)) constants[assignment->target.field] = *value;
    }
  }

  /// Appends every round of `loop`, if its condition is known before each and they are few.
  bool unroll(ir::Body& out, const ir::While& loop, Constants& constants) {
    Constants after = constants;
    ir::Body rounds;
    for (int round = 0; round <= kMostRounds && attempts_left_ > 0; ++round, --attempts_left_) {
      const auto again = constant_of(*fold(loop.condition, after));
      if (!again || count_statements(rounds) > kMostStatements) return false;
      if (*again == 0) {
        out.insert(out.end(), rounds.begin(), rounds.end());
        constants = std::move(after);
        return unrolled_ = true;
      }
      if (count_statements(loop.body) > kMostStatements) return false;
      append(rounds, loop.body, after);
    }
    return false;
  }

  bool unrolled_ = false;
  int attempts_left_ = 1024;  ///< Each loop of a nest is tried again for every round of those around it.
};

}  // namespace

bool unroll_loops(Plan& plan) {
  bool changed = false;
  for_each_pointwise_stage(plan, [&](Stage& stage) {
    if (!holds_loop(stage.body)) return;
    Unroller unroller;
    ir::Body body = unroller.rewritten(stage.body, {});
    if (!unroller.unrolled()) return;
    stage.body = std::move(body);
    changed = true;
  });
  return changed;
}

}  // namespace plumbline::codegen
