#include "interp/arithmetics/affine/arithmetic.h"
#include "interp/arithmetics/ieee.h"
#include "interp/observers/trace/graph.h"
#include "interp/schedules/boxes.h"

namespace plumbline::interp {
namespace {

using ir::BinaryOp;
using ir::UnaryOp;

/// An operation that widens the bounds by fewer bits than this is not marked.
constexpr double kNotableBits = 4;

struct Followed {
  Scalar value;
  Correlated bounds;  ///< Of a backend that takes the same branches as `ieee`.
  Graph::Node node = 0;
};

bool is_in_doubt(const Followed& x) { return x.bounds.bounds.integer.lo != x.bounds.bounds.integer.hi; }

/// The bits of a float that its bounds leave unsure.
double unsure_bits(const Followed& x, Type type) {
  const double width = BoundsArithmetic::relative_width(x.bounds.bounds, type);
  return width == 0 ? 0 : std::max(0.0, std::log2(width) + format_of(type).digits - 1);
}

/// `ieee`, which builds the graph and uses the bounds to see where accuracy goes.
class Following : public CertainArithmetic<Following, Followed> {
 public:
  using Number = Followed;
  static constexpr std::int64_t kCells = AffineArithmetic::kCells;

  Following(const ir::Program& program, const ErrorModel& model, Graph& graph)
      : program_(program), bounds_(program, model), graph_(graph) {
    ir::for_each_stmt(program, [&](const ir::Stmt& stmt) {
      if (const auto* branch = std::get_if<ir::If>(&stmt.node)) tests_[branch->condition.get()] = &stmt;
      if (const auto* loop = std::get_if<ir::While>(&stmt.node)) tests_[loop->condition.get()] = &stmt;
      ir::for_each_operand(stmt, [&](const ir::ExprRef& operand) {
        ir::for_each_expr(operand, [&](const ir::Expr& expr) {
          if (const auto* select = std::get_if<ir::Select>(&expr.node)) tests_.try_emplace(select->condition.get());
        });
      });
    });
  }

  [[nodiscard]] Followed number(Scalar value, Type type) const { return {value, bounds_.number(value, type)}; }
  static IntegerRange range(const Followed& x) { return Ieee::range(x.value); }

  Followed cast(const Followed& x, Type from, Type to) {
    Followed result{Ieee::cast(x.value, from, to), bounds_.cast(x.bounds, from, to), x.node};
    if (is_float(from) && is_integer(to) && is_in_doubt(result)) pending_ = {Loss::Kind::Doubt};
    return result;
  }

  Followed unary(UnaryOp op, Type type, const Followed& x) {
    Followed result{Ieee::unary(op, type, x.value), bounds_.unary(op, type, x.bounds), x.node};
    const Interval range = result.bounds.bounds.real;
    if (is_float(type) && op >= UnaryOp::Floor && op <= UnaryOp::RoundAway && range.lo < range.hi) {
      pending_ = {Loss::Kind::Doubt};
    }
    if (op >= UnaryOp::Sqrt) weigh(Loss::Kind::Amplification, type, x, x, result);
    return result;
  }

  Followed binary(BinaryOp op, Type type, const Followed& a, const Followed& b) {
    Followed result{Ieee::binary(op, type, a.value, b.value), bounds_.binary(op, type, a.bounds, b.bounds),
                    graph_.both(a.node, b.node)};
    const bool is_sum = op == BinaryOp::Add || op == BinaryOp::Subtract;
    if (is_float(type) && !ir::is_comparison(op)) {
      weigh(is_sum ? Loss::Kind::Cancellation : Loss::Kind::Amplification, type, a, b, result);
    }
    return result;
  }

  void chosen_by(Followed& x, const Followed& chooser) { x.node = graph_.both(x.node, chooser.node); }

  void evaluated(Followed& x, const ir::Expr& expr, const ir::Index3& point) {
    bounds_.evaluated(x.bounds, expr, point);
    settle_loss(x, expr.pos);
    const auto test = expr.type == Type::Bool && is_in_doubt(x) ? tests_.find(&expr) : tests_.end();
    if (test == tests_.end()) return;
    if (test->second) return graph_.add_doubt(x.node, *test->second, point, x.value, {Loss::Kind::Doubt, expr.pos});
    x.node = graph_.with_loss(x.node, {Loss::Kind::Doubt, expr.pos});
  }

  void stored_by(Followed& x, Type type, const ir::Stmt& stmt) { bounds_.stored_by(x.bounds, type, stmt); }

  void stored_in(Followed& x, const Place& place, const ir::Stmt& stmt) {
    bounds_.stored_in(x.bounds, place, stmt);
    settle_loss(x, stmt.pos);
    const ir::Field& field = program_.fields[place.field];
    ir::Location element{field.name};
    if (named_ && named_->first == place) element.position = named_->second;
    element.axes.resize(element.position.size(), {"", ir::Axis::Kind::Subscript});
    // Counters and flags would bury the steps that compute.
    const auto* loop = std::get_if<ir::For>(&stmt.node);
    if ((loop && loop->is_do) || (field.is_made && !is_float(field.type))) return;
    x.node = graph_.with_store(x.node, place, stmt, x.value, std::move(element));
  }

  void naming(const Layout& layout, const Place& place) { named_ = {place, layout.subscripts_of(place.component)}; }

 private:
  void weigh(Loss::Kind kind, Type type, const Followed& a, const Followed& b, const Followed& result) {
    if (!std::isfinite(a.value.real) || !std::isfinite(b.value.real)) return;
    const double inherited = std::max(unsure_bits(a, type), unsure_bits(b, type));
    // A library's own error is no loss of the program's.
    const double bits = unsure_bits(result, type) - (kind == Loss::Kind::Amplification ? inherited + 4 : inherited);
    if (bits >= kNotableBits) pending_ = {kind, {}, unsure_bits(result, type) - inherited};
    if (!std::isfinite(result.value.real)) pending_ = {Loss::Kind::NotFinite};
  }

  /// An operation does not know where it stands, so its loss waits for the expression that it is.
  void settle_loss(Followed& x, const SourcePos& pos) {
    if (pending_) x.node = graph_.with_loss(x.node, {pending_->kind, pos, pending_->bits});
    pending_.reset();
  }

  const ir::Program& program_;
  std::optional<std::pair<Place, ir::Position>> named_;
  AffineArithmetic bounds_;
  Graph& graph_;
  /// Each condition, with its branch or loop; null for that of a conditional expression.
  std::unordered_map<const ir::Expr*, const ir::Stmt*> tests_;
  std::optional<Loss> pending_;
};

}  // namespace

Trace find_steps(const Plan& plan, const ErrorModel& model, const Limits& limits, const Place& target) {
  Graph graph(plan.program);
  Following arithmetic(plan.program, model, graph);
  Graph::Node last = 0;
  BoxSchedule(plan, arithmetic, limits).run(column_of(target.point), [&](const Place& place, const Followed& x) {
    if (place == target) last = x.node;
  });
  return graph.slice(last, target);
}

}  // namespace plumbline::interp
