// Makes nodes by the language's typing rules. Operands are promoted with implicit casts; what the rules refuse throws
// `IllegalProgram` at `pos`.
#pragma once

#include "ir/program.h"

namespace plumbline::ir {

[[nodiscard]] ExprRef make_bool(bool value, SourcePos pos = {});
[[nodiscard]] ExprRef make_integer(std::int64_t value, Type type = Type::Int64, SourcePos pos = {});
[[nodiscard]] ExprRef make_float(double value, Type type = Type::Float64, SourcePos pos = {});
[[nodiscard]] ExprRef make_level(Type type, SourcePos pos = {});
[[nodiscard]] ExprRef make_read(const Program& program, Access access, SourcePos pos = {});

/// A cast that the program spells out.
[[nodiscard]] ExprRef make_cast(Type type, ExprRef operand, SourcePos pos = {});
/// The implicit conversion to `type`, or `operand` itself if it has that type.
[[nodiscard]] ExprRef convert(Type type, ExprRef operand);

[[nodiscard]] ExprRef make_unary(UnaryOp op, ExprRef operand, SourcePos pos = {});
[[nodiscard]] ExprRef make_binary(BinaryOp op, ExprRef lhs, ExprRef rhs, SourcePos pos = {});
[[nodiscard]] ExprRef make_select(ExprRef condition, ExprRef if_true, ExprRef if_false, SourcePos pos = {});

/// Converts `value` to the target's type.
[[nodiscard]] StmtRef make_assign(const Program& program, Access target, ExprRef value, SourcePos pos = {});

template <class Node>
[[nodiscard]] StmtRef make_stmt(Node node, SourcePos pos = {}) {
  return std::make_shared<const Stmt>(Stmt{std::move(node), std::move(pos)});
}

}  // namespace plumbline::ir
