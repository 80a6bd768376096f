// An operator, a comparison or a sign differs, or a term is missing.
#include <fmt/format.h>

#include "ir/spelling.h"
#include "ir/walk.h"
#include "verify/suspects/hypothesis.h"

namespace plumbline::verify::suspects {
namespace {

using ir::BinaryOp;

/// In bits: for a sign that is added, and for a test of equality in place of an order.
constexpr double kUnusual = 3;

const ir::Binary& binary_at(const Spot& spot) { return std::get<ir::Binary>(spot.expr->node); }

ir::ExprRef negated(const ir::ExprRef& expr) { return in_place_of(*expr, ir::Unary{ir::UnaryOp::Negate, expr}); }

/// 1 for a sum, 2 for a product, and 0 for anything else.
int binding_of(BinaryOp op) { return op <= BinaryOp::Subtract ? 1 : op <= BinaryOp::Divide ? 2 : 0; }

int binding_of(const ir::Expr& expr) {
  const auto* binary = std::get_if<ir::Binary>(&expr.node);
  return binary ? binding_of(binary->op) : 0;
}

/// Whether `operand` is written without brackets beside the operator of `parent`.
bool is_in_chain(const ir::Expr& operand, const ir::Expr* parent) {
  if (!parent || binding_of(*parent) == 0 || binding_of(operand) == 0) return false;
  const bool is_first = std::get<ir::Binary>(parent->node).lhs.get() == &operand;
  return binding_of(operand) + (is_first ? 1 : 0) > binding_of(*parent);
}

/// Operands with `+ - * /` between them, as they are written.
struct Chain {
  std::vector<ir::ExprRef> operands;
  std::vector<BinaryOp> operators;

  void add(const ir::ExprRef& expr, const ir::Expr* changed, BinaryOp to) {
    const auto& binary = std::get<ir::Binary>(expr->node);
    const auto add_side = [&](const ir::ExprRef& side) {
      is_in_chain(*side, expr.get()) ? add(side, changed, to) : operands.push_back(side);
    };
    add_side(binary.lhs);
    operators.push_back(expr.get() == changed ? to : binary.op);
    add_side(binary.rhs);
  }

  [[nodiscard]] ir::ExprRef read(const ir::Expr& like) const {
    std::size_t at = 0;
    const auto product = [&] {
      ir::ExprRef result = operands[at];
      for (; at < operators.size() && binding_of(operators[at]) == 2; ++at)
        result = in_place_of(like, ir::Binary{operators[at], result, operands[at + 1]});
      return result;
    };
    ir::ExprRef sum = product();
    while (at < operators.size()) {
      const BinaryOp op = operators[at++];
      sum = in_place_of(like, ir::Binary{op, sum, product()});
    }
    return sum;
  }
};

std::vector<BinaryOp> mistaken_for(BinaryOp op, Type type) {
  using enum BinaryOp;
  if (ir::is_comparison(op) && type == Type::Bool) return {Equal, NotEqual};
  if (ir::is_comparison(op)) return {Less, LessEqual, Greater, GreaterEqual, Equal, NotEqual};
  if (op == Min || op == Max) return {Min, Max};
  if (op == And || op == Or) return {And, Or};
  if (!is_float(type)) return op <= Subtract ? std::vector{Add, Subtract} : std::vector<BinaryOp>();
  if (op == Modulo) return {Divide};
  return ir::is_power(op) ? std::vector{Multiply} : std::vector{Add, Subtract, Multiply, Divide};
}

class Operations {
 public:
  Operations(Proposals& proposals, const Site& site) : proposals_(proposals), sites_(proposals.sites), site_(site) {}

  void propose() {
    const ir::Expr& expr = *site_.first().expr;
    if (const auto* binary = std::get_if<ir::Binary>(&expr.node)) for_operator(*binary), for_operands(*binary);
    if (const auto* unary = std::get_if<ir::Unary>(&expr.node)) for_function(*unary);
    if (std::holds_alternative<ir::Select>(expr.node)) for_choice();
    if (const auto* over = ir::pointwise_as<ir::OverNeighbours>(expr)) for_reduction(*over);
    if (is_float(expr.type) && !std::holds_alternative<ir::Cast>(expr.node) && takes_a_sign(site_.first())) {
      add(
          Slip::Sign, site_.pos, fmt::format("`{}` had the other sign", site_.text),
          [](const Spot& spot) { return negated(spot.expr); }, kUnusual);
    }
  }

 private:
  void add(Slip slip, const SourcePos& pos, std::string text, const Change& change, double oddness = 0) {
    proposals_.add(slip, site_, pos, std::move(text), change, oddness);
  }

  /// A factor's sign is its product's, and that of a second term is its operator.
  static bool takes_a_sign(const Spot& spot) {
    const auto* around = spot.parent ? std::get_if<ir::Binary>(&spot.parent->node) : nullptr;
    return !around || binding_of(around->op) == 0 || (binding_of(around->op) == 1 && around->lhs == spot.expr);
  }

  /// An operator stands next to its second operand, which matters in a statement of several lines.
  [[nodiscard]] SourcePos pos_of_operator(const ir::Binary& binary) const {
    const SourcePos second = sites_.pos_of(*binary.rhs);
    const bool is_infix = binary.op != BinaryOp::Min && binary.op != BinaryOp::Max;
    return is_infix && second.source == site_.pos.source && second.line > site_.pos.line ? second : site_.pos;
  }

  void for_operator(const ir::Binary& binary) {
    for (const BinaryOp op : mistaken_for(binary.op, binary.lhs->type)) {
      if (op == binary.op) continue;
      const std::string text =
          fmt::format("`{}` were `{}` in `{}`", ir::spelling_of(binary.op), ir::spelling_of(op), site_.text);
      add(
          ir::is_comparison(op) ? Slip::Comparison : Slip::Operator, pos_of_operator(binary), text,
          [op](const Spot& spot) {
            return in_place_of(*spot.expr, ir::Binary{op, binary_at(spot).lhs, binary_at(spot).rhs});
          },
          (op >= BinaryOp::Equal) != (binary.op >= BinaryOp::Equal) ? kUnusual : 0);
      if (binding_of(binary.op) + binding_of(op) == 3) with_new_precedence(op, pos_of_operator(binary), text);
    }
    if (binary.op != BinaryOp::Subtract && binary.op != BinaryOp::Divide && binary.op != BinaryOp::Power) return;
    add(Slip::Name, site_.pos, fmt::format("the operands of `{}` were swapped", site_.text), [](const Spot& spot) {
      return in_place_of(*spot.expr, ir::Binary{binary_at(spot).op, binary_at(spot).rhs, binary_at(spot).lhs});
    });
  }

  /// `a + b + c` becomes `a + b * c`, and not `(a + b) * c`.
  void with_new_precedence(BinaryOp op, const SourcePos& pos, const std::string& text) {
    Hypothesis hypothesis{Slip::Operator, pos, text};
    for (const Spot* spot : site_.spots) {
      const Spot* top = spot;
      while (is_in_chain(*top->expr, top->parent)) top = &sites_.spot_of(*top->parent);
      Chain chain;
      chain.add(top->expr, spot->expr.get(), op);
      if (chain.operators.size() < 2) return;
      hypothesis.expressions.emplace_back(top->expr.get(), chain.read(*top->expr));
    }
    proposals_.all.push_back(std::move(hypothesis));
  }

  void for_operands(const ir::Binary& binary) {
    if (ir::is_comparison(binary.op) || site_.first().in_index) return;
    const auto without = [&](const ir::ExprRef& lost, const Change& change) {
      const std::string text = sites_.text_of(*lost);
      double parts = 0;
      ir::for_each_expr(lost, [&](const ir::Expr& part) { parts += sites_.spot_of(part).in_index ? 0 : 1; });
      add(Slip::MissingTerm, sites_.pos_of(*lost), fmt::format("`{}` were missing", text), change, std::log2(parts));
    };
    without(binary.rhs, [](const Spot& spot) { return binary_at(spot).lhs; });
    if (ir::is_power(binary.op) || binary.op == BinaryOp::Modulo) return;
    without(binary.lhs, [](const Spot& spot) -> ir::ExprRef {
      const ir::Binary& own = binary_at(spot);
      if (own.op != BinaryOp::Divide || !is_float(own.rhs->type))
        return own.op == BinaryOp::Subtract ? negated(own.rhs) : own.rhs;
      return in_place_of(*spot.expr, ir::Binary{own.op, in_place_of(*spot.expr, ir::Literal{1.0}), own.rhs});
    });
  }

  void for_function(const ir::Unary& unary) {
    if (unary.operand->type != site_.first().expr->type) return;
    add(unary.op == ir::UnaryOp::Negate ? Slip::Sign : Slip::MissingTerm, site_.pos,
        fmt::format("`{}` were missing in `{}`", ir::spelling_of(unary.op), site_.text),
        [](const Spot& spot) { return std::get<ir::Unary>(spot.expr->node).operand; });
  }

  void for_choice() {
    add(Slip::Comparison, site_.pos, "the two choices were swapped", [](const Spot& spot) {
      ir::Select select = std::get<ir::Select>(spot.expr->node);
      std::swap(select.if_true, select.if_false);
      return in_place_of(*spot.expr, select);
    });
  }

  void for_reduction(const ir::OverNeighbours& over) {
    for (const BinaryOp op : {BinaryOp::Add, BinaryOp::Min, BinaryOp::Max}) {
      if (op == over.op) continue;
      const std::string text = fmt::format("the neighbours were combined by `{}`", ir::spelling_of(op));
      add(Slip::Operator, site_.pos, text, [op](const Spot& spot) {
        ir::OverNeighbours changed = *ir::pointwise_as<ir::OverNeighbours>(*spot.expr);
        changed.op = op;
        return in_place_of(*spot.expr, ir::Pointwise{changed});
      });
    }
  }

  Proposals& proposals_;
  const Sites& sites_;
  const Site& site_;
};

}  // namespace

void propose_operations(Proposals& proposals) {
  for (const Site& site : proposals.sites.expressions) Operations(proposals, site).propose();
}

}  // namespace plumbline::verify::suspects
