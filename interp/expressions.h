// The meaning of an expression at a point.
#pragma once

#include <unordered_map>

#include "interp/memory.h"

namespace plumbline::interp {

/// The elements that an access may name. It is just `first`, unless an index is in doubt.
struct Places {
  Place first;
  std::int64_t levels = 1, components = 1;  ///< How many, from `first` on.
  bool strays = false;                      ///< An index may be out of range.

  [[nodiscard]] bool is_one() const { return levels == 1 && components == 1 && !strays; }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::int64_t k = 0; k < levels; ++k) {
      for (std::int64_t n = 0; n < components; ++n) {
        visit(Place{first.field, {first.point.i, first.point.j, first.point.k + k}, first.component + n});
      }
    }
  }
};

template <Arithmetic A>
class Expressions {
 protected:
  using Number = typename A::Number;
  using Value = interp::Value<Number>;

  Expressions(const Plan& plan, A& arithmetic) : plan_(plan), arithmetic_(arithmetic), memory_(plan, arithmetic) {}

  Value evaluate(const ir::ExprRef& expr) {
    Value value = std::visit([&](const auto& node) { return this->value_of(node, *expr); }, expr->node);
    if (!value.poison) arithmetic_.evaluated(value.number, *expr, point_);
    return value;
  }

  Truth truth(const Value& condition) {
    const IntegerRange range = arithmetic_.range(condition.number);
    return range.lo != range.hi ? Truth::Either : range.lo != 0 ? Truth::True : Truth::False;
  }

  Value convert(const Value& value, ir::Type from, ir::Type to, const ir::SourcePos& pos) {
    if (value.poison || from == to) return value;
    return {at(pos, [&] { return arithmetic_.cast(value.number, from, to); })};
  }

  /// Evaluates and checks the indices of `access`. `chosen` is what is read or written there.
  Places locate(const ir::Access& access, Number& chosen) {
    const ir::Offset by = access.offset;
    Places places{{access.field, {point_.i + by.i, point_.j + by.j, point_.k + by.k}}};
    if (access.level) {
      const std::int64_t base = access.absolute ? 0 : point_.k;
      const IntegerRange level = index(access, std::nullopt, base, chosen, places.strays);
      places.first.point.k = level.lo;
      places.levels = level.hi - level.lo + 1;
    }
    std::int64_t last = 0;
    for (std::size_t n = 0; n < access.indices.size(); ++n) {
      const std::int64_t length = plan_.program.fields[access.field].data_dims[n];
      const IntegerRange range = index(access, n, 0, chosen, places.strays);
      places.first.component = places.first.component * length + range.lo;
      last = last * length + range.hi;
    }
    places.components = last - places.first.component + 1;
    return places;
  }

  /// Stops the run if `value`, or a condition that guards it, is poison.
  void require_sound(const Value& value, Sink sink, const ir::SourcePos& pos) const {
    const Poison poison = value.poison ? value.poison : guard_.poison;
    if (poison) stop_poisoned(plan_.program, *poisoned_reads_[poison.read - 1], poison, sink, pos, point_);
  }

  /// Does an operation, and stops the run at `pos` if it has no result.
  template <class Operation>
  auto at(const ir::SourcePos& pos, const Operation& operation) const {
    try {
      return operation();
    } catch (const Fault& fault) {
      stop_at(fault, pos, point_);
    }
  }

  const Plan& plan_;
  A& arithmetic_;
  Memory<A> memory_;
  ir::Index3 point_;
  Value guard_;  ///< Stands for the conditions of the branches and loops around the current statement.

 private:
  /// A read joins at most this many elements that its indices may name; past that it may give anything.
  static constexpr std::int64_t kMostCandidates = 1024;

  Value value_of(const ir::Literal& literal, const ir::Expr& expr) {
    return {arithmetic_.number(scalar_of(literal), expr.type)};
  }

  Value value_of(const ir::Level&, const ir::Expr& expr) {
    return {arithmetic_.number({.integer = point_.k}, expr.type)};
  }

  Value value_of(const ir::Read& read, const ir::Expr& expr) {
    Number indices{};
    const Places places = locate(read.access, indices);
    Value value = memory_.read(places.first);
    if constexpr (A::kCertain) {
      if (memory_.is_unwritten(value)) value.poison = poison_from(expr, places.first.point);
    } else if (!places.is_one()) {
      if (places.strays || places.levels * places.components > kMostCandidates)
        return {arithmetic_.anything(expr.type)};
      places.for_each([&](const Place& place) {
        value.number = arithmetic_.join(value.number, memory_.read(place).number, expr.type);
      });
    }
    arithmetic_.chosen_by(value.number, indices);
    return value;
  }

  Value value_of(const ir::Cast& cast, const ir::Expr& expr) {
    return convert(evaluate(cast.operand), cast.operand->type, expr.type, expr.pos);
  }

  Value value_of(const ir::Unary& unary, const ir::Expr& expr) {
    const Value operand = evaluate(unary.operand);
    if (operand.poison) return operand;
    return {at(expr.pos, [&] { return arithmetic_.unary(unary.op, unary.operand->type, operand.number); })};
  }

  Value value_of(const ir::Binary& binary, const ir::Expr& expr) {
    const Value lhs = evaluate(binary.lhs), rhs = evaluate(binary.rhs);
    if (lhs.poison || rhs.poison) {
      // `False and x` and `True or x` do not depend on `x`.
      const Value& other = lhs.poison ? rhs : lhs;
      const bool logical = binary.op == ir::BinaryOp::And || binary.op == ir::BinaryOp::Or;
      const Truth deciding = binary.op == ir::BinaryOp::Or ? Truth::True : Truth::False;
      if (logical && !other.poison && truth(other) == deciding) return other;
      return lhs.poison ? lhs : rhs;
    }
    return {at(expr.pos, [&] { return arithmetic_.binary(binary.op, binary.lhs->type, lhs.number, rhs.number); })};
  }

  Value value_of(const ir::Select& select, const ir::Expr& expr) {
    const Value condition = evaluate(select.condition);
    const Value if_true = evaluate(select.if_true), if_false = evaluate(select.if_false);
    if (condition.poison) return condition;
    if constexpr (!A::kCertain) {
      if (truth(condition) == Truth::Either) return {arithmetic_.join(if_true.number, if_false.number, expr.type)};
    }
    Value value = truth(condition) == Truth::True ? if_true : if_false;
    arithmetic_.chosen_by(value.number, condition.number);
    return value;
  }

  /// The values of `base` plus a data index, or without `dimension` plus the level.
  IntegerRange index(const ir::Access& access, std::optional<std::size_t> dimension, std::int64_t base, Number& chosen,
                     bool& strays) {
    const ir::Field& field = plan_.program.fields[access.field];
    const ir::ExprRef& expr = dimension ? access.indices[*dimension] : access.level;
    const IntegerRange valid =
        dimension ? IntegerRange{0, field.data_dims[*dimension] - 1} : plan_.shapes[access.field].levels;

    const Value value = evaluate(expr);
    if (!std::holds_alternative<ir::Literal>(expr->node)) require_sound(value, Sink::Index, expr->pos);
    arithmetic_.chosen_by(chosen, value.number);
    const IntegerRange range = arithmetic_.range(value.number);
    if (range.lo >= valid.lo - base && range.hi <= valid.hi - base) return {base + range.lo, base + range.hi};

    if constexpr (A::kCertain) {
      const std::int64_t named = std::min(range.lo, std::numeric_limits<std::int64_t>::max() - base) + base;
      stop_out_of_range(field, dimension, named, valid, expr->pos, point_);
    }
    strays = true;
    return valid;
  }

  Poison poison_from(const ir::Expr& read, ir::Index3 point) {
    const auto [entry, is_new] = read_numbers_.try_emplace(&read, poisoned_reads_.size() + 1);
    if (is_new) poisoned_reads_.push_back(&read);
    return {entry->second, static_cast<std::int32_t>(point.i), static_cast<std::int32_t>(point.j),
            static_cast<std::int32_t>(point.k)};
  }

  std::vector<const ir::Expr*> poisoned_reads_;
  std::unordered_map<const ir::Expr*, std::uint32_t> read_numbers_;
};

}  // namespace plumbline::interp
