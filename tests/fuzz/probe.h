// Shows the operands that a program's float operations meet, by having it store them in one more output.
#pragma once

#include <algorithm>
#include <cmath>

#include "fuzz/shrink/arrays.h"
#include "fuzz/shrink/rebuild.h"
#include "interp/oracle.h"
#include "ir/build.h"
#include "ir/walk.h"

namespace plumbline::fuzz::test {

struct Operation {
  ir::BinaryOp op;
  std::vector<std::pair<double, double>> operands;  ///< At each point where it ran, the last time.
};

inline std::vector<const ir::Binary*> float_operations_in(const ir::Stmt& stmt) {
  std::vector<const ir::Binary*> found;
  if (!std::holds_alternative<ir::Assign>(stmt.node) && !std::holds_alternative<ir::If>(stmt.node)) return found;
  ir::for_each_operand(stmt, [&](const ir::ExprRef& root) {
    ir::for_each_expr(root, [&](const ir::Expr& expr) {
      const auto* binary = std::get_if<ir::Binary>(&expr.node);
      if (binary && is_float(binary->lhs->type)) found.push_back(binary);
    });
  });
  return found;
}

/// Adds the parameter `probe`, with two elements at each point for each operation that it gives.
inline std::vector<Operation> add_probe(ir::Program& program, ir::FieldId probe) {
  constexpr std::int64_t kRoomForAll = 1 << 16;
  program.fields.insert(program.fields.begin() + probe,
                        {"probe", ir::Role::Field, Type::Float64, ir::kIJK, {kRoomForAll}});
  rebuild(program, {.field = [&](ir::FieldId id) { return id < probe ? id : id + 1; }});
  std::vector<Operation> operations;
  std::int64_t slots = 0;
  rebuild(
      program, {.stmt = [&](const ir::Stmt& stmt) {
        ir::Body body;
        for (const ir::Binary* binary : float_operations_in(stmt)) {
          operations.push_back({binary->op});
          for (const ir::ExprRef& operand : {binary->lhs, binary->rhs}) {
            body.push_back(ir::make_assign(program, {.field = probe, .indices = {ir::make_integer(slots++)}}, operand));
          }
        }
        body.push_back(std::make_shared<const ir::Stmt>(stmt));
        return std::optional(body);
      }});
  program.fields[probe].data_dims = {slots};
  return operations;
}

/// The program has neither scans nor statements that run beyond the domain.
inline std::vector<Operation> operations_of(ir::Program program, ir::Call call) {
  const ir::FieldId probe = call.arguments.size();
  std::vector<Operation> operations = add_probe(program, probe);
  if (operations.empty()) return operations;
  call.arguments.push_back(blank_argument(program.fields[probe], call.domain, {}));
  std::ranges::fill(call.arguments.back().array.as<double>(), NAN);
  const Array seen = interp::run_ieee(program, call).at("probe");
  const std::span<const double> values = seen.as<double>();
  for (std::size_t at = 0; at < values.size(); at += 2) {
    if (!std::isnan(values[at]))
      operations[at / 2 % operations.size()].operands.emplace_back(values[at], values[at + 1]);
  }
  return operations;
}

}  // namespace plumbline::fuzz::test
