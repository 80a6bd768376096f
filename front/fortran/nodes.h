// Makes the tree's nodes by Fortran's rules: operands meet in the greater of their types, and what every compiler
// folds is folded. So `1.0/3` is a float32 constant, and no operation whose rounding a backend could choose.
#pragma once

#include "ir/build.h"

namespace plumbline::front::fortran {

using ir::ExprRef;

[[nodiscard]] inline ExprRef whole(std::int64_t value) { return ir::make_integer(value, Type::Int32); }
[[nodiscard]] ExprRef zero_of(Type type);

[[nodiscard]] bool is_literal(const ExprRef& expr);
/// Of a literal integer or logical.
[[nodiscard]] std::optional<std::int64_t> whole_value(const ExprRef& expr);

[[nodiscard]] ExprRef converted(Type type, const ExprRef& operand);
[[nodiscard]] ExprRef unary(ir::UnaryOp op, const ExprRef& operand, const SourcePos& pos = {});
[[nodiscard]] ExprRef binary(ir::BinaryOp op, const ExprRef& lhs, const ExprRef& rhs, const SourcePos& pos = {});
[[nodiscard]] ExprRef select(const ExprRef& condition, const ExprRef& if_true, const ExprRef& if_false,
                             const SourcePos& pos = {});
[[nodiscard]] ExprRef inquiry(ir::Inquiry::Kind kind, ir::ViewId view, std::size_t dimension, const SourcePos& pos);

// For subscripts and sizes, which leave out what changes nothing.
[[nodiscard]] ExprRef plus(const ExprRef& a, const ExprRef& b, const SourcePos& pos);
[[nodiscard]] ExprRef minus(const ExprRef& a, const ExprRef& b, const SourcePos& pos);
[[nodiscard]] ExprRef product(const std::vector<ExprRef>& factors, const SourcePos& pos);
/// How many values lie from `first` to `last` by that step.
[[nodiscard]] ExprRef trips(const ExprRef& first, const ExprRef& last, const ExprRef& step, const SourcePos& pos);

}  // namespace plumbline::front::fortran
