// A statement or a test is missing, or a statement is in float32.
#include <fmt/format.h>

#include "ir/build.h"
#include "ir/walk.h"
#include "verify/diagnosis/precision.h"
#include "verify/suspects/hypothesis.h"

namespace plumbline::verify::suspects {
namespace {

using Twins = std::vector<const Seat*>;

const ir::Assign* assignment_at(const Seat& seat) { return std::get_if<ir::Assign>(&seat.stmt->node); }

/// Changes each operand of the statement that `change` gives another for.
void propose_for_operands(const Twins& twins, Slip slip, std::string text, const ir::ExprRewrite& change,
                          Proposals& proposals) {
  Hypothesis hypothesis{slip, twins.front()->stmt->pos, std::move(text)};
  for (const Seat* seat : twins) {
    ir::for_each_operand(*seat->stmt, [&](const ir::ExprRef& operand) {
      if (const ir::ExprRef other = interp::is_marked(*seat->stmt, *operand) ? change(operand) : nullptr)
        hypothesis.expressions.emplace_back(operand.get(), ir::convert(operand->type, other));
    });
  }
  if (!hypothesis.expressions.empty()) proposals.all.push_back(std::move(hypothesis));
}

ir::ExprRef rounded_to_float32(const ir::ExprRef& value) {
  return value->type == Type::Float64 ? ir::make_cast(Type::Float32, value, value->pos) : nullptr;
}

void propose_float32(const Twins& twins, Proposals& proposals) {
  const auto narrowed = [](const ir::ExprRef& value) -> ir::ExprRef {
    bool computes = false;
    ir::for_each_expr(value,
                      [&](const ir::Expr& expr) { computes |= &expr != value.get() && expr.type == Type::Float64; });
    return computes ? in_single_precision(value) : nullptr;
  };
  propose_for_operands(twins, Slip::Float32, "this were computed in float32", narrowed, proposals);
  propose_for_operands(twins, Slip::Float32, "this were stored in float32", rounded_to_float32, proposals);
}

/// As if it were declared so. A function's result is stored by its `return`, which all its calls share.
void propose_float32_temporaries(Proposals& proposals) {
  const ir::Program& program = proposals.sites.program;
  std::map<std::pair<LineKey, std::string>, Twins> writers;
  for (const Seat& seat : proposals.sites.seats) {
    const ir::Field* field = assignment_at(seat) ? &program.fields[assignment_at(seat)->target.field] : nullptr;
    if (field && !ir::is_parameter(field->role) && !field->is_made && field->pos.source)
      writers[{line_key(field->pos), field->name}].push_back(&seat);
  }
  for (const auto& [declared, seats] : writers) {
    const auto is_there = [&, &line = declared.first](const Seat* seat) { return line_key(seat->stmt->pos) == line; };
    if (std::ranges::all_of(seats, is_there) || (program.routine && seats.size() == 1)) continue;
    const std::size_t before = proposals.all.size();
    propose_for_operands(seats, Slip::Float32, fmt::format("`{}` were a float32", declared.second), rounded_to_float32,
                         proposals);
    if (proposals.all.size() > before)
      proposals.all.back().pos = program.fields[assignment_at(*seats.front())->target.field].pos;
  }
}

/// In gt4py.next a name that is not bound again still stands for its earlier temporary.
ir::ExprRef earlier_value(const Seat& seat, const ir::Program& program) {
  const ir::Assign& assign = *assignment_at(seat);
  const ir::Field& own = program.fields[assign.target.field];
  const std::size_t first =
      seat.scan ? seat.scan->arguments.empty() ? seat.scan->members.front().carry : seat.scan->arguments.front().local
                : 0;
  for (ir::FieldId id = assign.target.field; id-- > first;) {
    const ir::Field& field = program.fields[id];
    if (field.name == own.name && field.type == own.type && std::ranges::includes(own.dimensions, field.dimensions))
      return in_place_of(*assign.value, ir::Pointwise{ir::Fetch{id}});
  }
  return nullptr;
}

void propose_missing(const Twins& twins, Proposals& proposals) {
  const ir::Program& program = proposals.sites.program;
  Hypothesis missing{Slip::MissingStatement, twins.front()->stmt->pos, "this statement were missing"};
  for (const Seat* seat : twins) {
    const ir::Assign* assign = assignment_at(*seat);
    if (assign && program.fields[assign->target.field].is_made) continue;
    if (assign && program.script) {
      if (const ir::ExprRef earlier = earlier_value(*seat, program))
        missing.expressions.emplace_back(assign->value.get(), earlier);
    } else {
      missing.statements.push_back({seat->stmt.get(), {}});
    }
  }
  if (!missing.statements.empty() || !missing.expressions.empty()) proposals.all.push_back(std::move(missing));
}

void propose_tests(const Twins& twins, Proposals& proposals) {
  for (const bool holds : {true, false}) {
    propose_for_operands(
        twins, Slip::MissingStatement, holds ? "this test always held" : "this test never held",
        [&](const ir::ExprRef&) { return ir::make_bool(holds); }, proposals);
  }
  propose_for_operands(
      twins, Slip::Comparison, "this test were reversed",
      [](const ir::ExprRef& test) { return ir::make_unary(ir::UnaryOp::Not, test, test->pos); }, proposals);
}

}  // namespace

void propose_statements(Proposals& proposals) {
  propose_float32_temporaries(proposals);
  for (const Twins& twins : proposals.sites.statements) {
    const ir::Stmt& stmt = *twins.front()->stmt;
    propose_float32(twins, proposals);
    if (std::holds_alternative<ir::If>(stmt.node)) propose_tests(twins, proposals);
    if (std::holds_alternative<ir::Assign>(stmt.node) || std::holds_alternative<ir::Region>(stmt.node))
      propose_missing(twins, proposals);
  }
}

}  // namespace plumbline::verify::suspects
