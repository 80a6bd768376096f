#include "interp/observers/tape.h"

#include <utility>

#include "interp/arithmetics/functions.h"
#include "interp/arithmetics/ieee.h"
#include "interp/schedules/boxes.h"

namespace plumbline::interp {
namespace {

using ir::BinaryOp;
using ir::UnaryOp;
using Node = Tape::Node;
using Kind = Tape::Step::Kind;

constexpr std::size_t kMostSteps = 1 << 23;

struct TooLong {};
/// An alternative reads where the run holds nothing.
struct OutOfReach {};

struct Taped {
  Scalar value;
  Node node = 0;
};

double as_real(Scalar x, Type type) { return is_float(type) ? x.real : static_cast<double>(x.integer); }

Kind rounding_in(Type type) {
  return type == Type::Float64 ? Kind::Rounds64 : type == Type::Float32 ? Kind::Rounds32 : Kind::Exact;
}

double slope_of(UnaryOp op, double x) {
  if (op == UnaryOp::Negate || op == UnaryOp::Abs) return op == UnaryOp::Negate || x < 0 ? -1 : 1;
  if (op < UnaryOp::Sqrt) return 0;
  const double near = x == 0 ? 0x1p-30 : x * (1 - 0x1p-30);
  return static_cast<double>((estimate(op, near) - estimate(op, x)) / (near - x));
}

std::pair<double, double> slopes_of(BinaryOp op, double a, double b, double result) {
  switch (op) {
    case BinaryOp::Add: return {1, 1};
    case BinaryOp::Subtract: return {1, -1};
    case BinaryOp::Multiply: return {b, a};
    case BinaryOp::Divide: return {1 / b, -result / b};
    case BinaryOp::Modulo: return {1, -std::floor(a / b)};
    case BinaryOp::Power:
    case BinaryOp::WholePower: return {b * result / a, result * std::log(a)};
    case BinaryOp::Min:
    case BinaryOp::Max: return {result == a, result != a};
    default: return {0, 0};
  }
}

/// `ieee`, which writes a tape.
class Taping : public CertainArithmetic<Taping, Taped> {
 public:
  using Number = Taped;
  static constexpr std::int64_t kCells = Ieee::kCells;

  Taping(const Binding& binding, const TapeRequest& request)
      : binding_(binding), program_(binding.program), request_(request) {
    ir::for_each_stmt(program_, [&](const ir::Stmt& stmt) {
      ir::for_each_operand(stmt, [&](const ir::ExprRef& operand) {
        if (is_marked(stmt, *operand)) operands_[operand.get()] = {&stmt, guarded_by(stmt)};
      });
    });
    tape.deviations.resize(request.alternatives.size()), strays_.resize(request.alternatives.size());
    for (std::size_t n = 0; n < request.alternatives.size(); ++n)
      operands_.at(request.alternatives[n].written).alternatives.push_back(n);
  }

  Tape tape;
  /// In the state of the run. Nothing for poison.
  std::function<std::optional<Scalar>(const ir::Expr&)> value_now;
  std::function<Box(ir::FieldId)> columns_held;

  static Taped number(Scalar value, Type) { return {value}; }
  static IntegerRange range(const Taped& x) { return Ieee::range(x.value); }

  Taped cast(const Taped& x, Type from, Type to) {
    const Scalar result = Ieee::cast(x.value, from, to);
    const Kind kind = to == Type::Float32 ? Kind::Rounds32 : Kind::Exact;
    return {result, operation({x.node, 0, is_float(to) ? 1.0 : 0.0, 0, as_real(result, to), kind})};
  }

  Taped unary(UnaryOp op, Type type, const Taped& x) {
    const Scalar result = Ieee::unary(op, type, x.value);
    const Type own = op >= UnaryOp::IsNan && op <= UnaryOp::IsFinite ? Type::Bool : type;
    const Kind kind = op >= UnaryOp::Sqrt ? rounding_in(type) : Kind::Exact;
    return {result, operation({x.node, 0, slope_of(op, as_real(x.value, type)), 0, as_real(result, own), kind})};
  }

  Taped binary(BinaryOp op, Type type, const Taped& a, const Taped& b) {
    const Scalar result = Ieee::binary(op, type, a.value, b.value);
    const double value = as_real(result, ir::is_comparison(op) ? Type::Bool : type);
    const auto [da, db] = slopes_of(op, as_real(a.value, type), as_real(b.value, type), value);
    return {result, operation({a.node, b.node, da, db, value, op < BinaryOp::Min ? rounding_in(type) : Kind::Exact})};
  }

  void chosen_by(Taped& x, const Taped& chooser) { x.node = choice(x.node, chooser.node); }

  void evaluating(const ir::Expr& expr, const ir::Index3& point) const {
    const auto* read = beside_ ? std::get_if<ir::Read>(&expr.node) : nullptr;
    if (read && !is_held(at_constant_offsets(read->access, point))) throw OutOfReach{};
  }

  void evaluated(Taped& x, const ir::Expr& expr, const ir::Index3& point) {
    if (request_.wants_stores && x.node == 0 && is_float(expr.type) && ir::field_read_by(expr))
      x.node = add({.value = x.value.real, .kind = Kind::Given});
    if (const auto* read = std::get_if<ir::Read>(&expr.node); read && !beside_)
      x.node = with_tests(x.node, at_constant_offsets(read->access, point));
    // An alternative may hold the operand that it stands beside.
    const auto found = &expr == beside_ ? operands_.end() : operands_.find(&expr);
    if (found != operands_.end()) mark(x, expr, found->second, point);
  }

  void naming(const Layout& layout, const Place& place) { named_ = {&layout, place}; }

  void stored_in(Taped& x, const Place& place, const ir::Stmt& stmt) {
    const ir::Field& field = program_.fields[place.field];
    ++stores_;
    if (!request_.wants_stores || std::holds_alternative<ir::For>(stmt.node)) return;
    x.node = add({x.node, 0, 1, 0, as_real(x.value, field.type)});
    tape.stores.push_back({&stmt, x.node, location_of(place)});
  }

  /// An element also depends on each later test under which it might have been written.
  Node with_tests(Node node, const Place& place) {
    const auto tests = tests_.find(spot_of(place));
    return tests != tests_.end() && tests->second > node ? choice(node, tests->second) : node;
  }

 private:
  struct Operand {
    const ir::Stmt* stmt;
    std::set<ir::FieldId> guarded;
    std::vector<std::size_t> alternatives;
  };

  static std::set<ir::FieldId> guarded_by(const ir::Stmt& stmt) {
    std::set<ir::FieldId> fields;
    if (!std::holds_alternative<ir::If>(stmt.node) && !std::holds_alternative<ir::While>(stmt.node)) return fields;
    for (const ir::Use& use : ir::uses_of(stmt)) {
      if (use.writes) fields.insert(use.access.field);
    }
    return fields;
  }

  Node add(Tape::Step step) {
    if (tape.steps.size() == kMostSteps) throw TooLong{};
    for (double* slope : {&step.da, &step.db}) *slope = std::isfinite(*slope) ? *slope : 0;
    tape.steps.push_back(step);
    return static_cast<Node>(tape.steps.size() - 1);
  }

  /// In gt4py.next an alternative may compute a temporary, which is then kept for the program.
  [[nodiscard]] bool is_paused() const { return beside_ && !program_.script; }

  Node operation(const Tape::Step& step) {
    const bool matters = step.a != 0 || step.b != 0 || (request_.wants_stores && step.kind != Kind::Exact);
    return matters && !is_paused() ? add(step) : 0;
  }

  Node choice(Node chosen, Node chooser) {
    if (chooser == 0 || chooser == chosen || is_paused()) return chosen;
    return add({chosen, chooser, 1, 0, tape.steps[chosen].value, Kind::Choice});
  }

  [[nodiscard]] Spot spot_of(const Place& place) const {
    const ir::Axes axes = program_.fields[place.field].axes;
    const auto on = [](bool has, std::int64_t at) { return static_cast<std::int32_t>(has ? at : 0); };
    return {on(true, place.field), on(axes.i, place.point.i), on(axes.j, place.point.j), on(axes.k, place.point.k)};
  }

  [[nodiscard]] bool is_held(const Place& place) const {
    const ir::Field& field = program_.fields[place.field];
    if (program_.routine || field.role == ir::Role::ScanLocal) return true;
    const Box column = projected(column_of(place.point), field.axes);
    if (binding_.written[place.field] && is_empty(intersection(column, columns_held(place.field)))) return false;
    if (!ir::is_parameter(field.role)) return true;
    const ir::Argument& argument = binding_.call.arguments[place.field];
    const auto holds = [&](std::int64_t at, std::size_t axis) { return at >= 0 && at < argument.array.shape[axis]; };
    return (!field.axes.i || holds(argument.origin.i + place.point.i, 0)) &&
           (!field.axes.j || holds(argument.origin.j + place.point.j, field.axes.i));
  }

  void mark(Taped& x, const ir::Expr& expr, Operand& operand, const ir::Index3& point) {
    x.node = add({x.node, 0, 1, 0, as_real(x.value, expr.type)});
    tape.marks.push_back({operand.stmt, &expr, x.node});
    ++stores_;
    for (const ir::FieldId field : operand.guarded) {
      Node& tests = tests_[spot_of({field, point})];
      tests = tests == 0 ? x.node : add({tests, x.node, 0, 0, 0, Kind::Choice});
    }
    for (std::size_t n = 0; n < operand.alternatives.size();) {
      const std::size_t number = operand.alternatives[n];
      const std::optional<double> by = strays_[number] ? kNan : deviation_of(number, x.value);
      if (by != 0) tape.deviations[number].push_back({x.node, by.value_or(kNan)});
      // One that stops the run would do so again, and that is slow.
      if (by) {
        ++n;
      } else {
        operand.alternatives.erase(operand.alternatives.begin() + static_cast<std::ptrdiff_t>(n));
      }
    }
  }

  /// Nothing if it has no meaning.
  std::optional<double> deviation_of(std::size_t number, Scalar written) {
    const Alternative& alternative = request_.alternatives[number];
    const ir::Expr* const outer = std::exchange(beside_, alternative.written);
    const std::size_t steps = tape.steps.size(), stores = stores_;
    const Type type = alternative.written->type;
    std::optional<double> by;
    try {
      const std::optional<Scalar> other = value_now(*alternative.other);
      const double from = as_real(written, type), to = as_real(other.value_or(written), type);
      const bool is_same = from == to || (std::isnan(from) && std::isnan(to));
      by = !other ? kNan : is_same ? 0 : type == Type::Bool ? kInfinity : to - from;
    } catch (const OutOfReach&) {
      by = kNan, strays_[number] = true;
    } catch (const NoMeaning&) {
      by.reset();
    }
    if (stores_ == stores) tape.steps.resize(steps);
    beside_ = outer;
    return by;
  }

  [[nodiscard]] ir::Location location_of(const Place& place) const {
    const ir::Field& field = program_.fields[place.field];
    if (ir::is_parameter(field.role))
      return ir::locate(program_, binding_.call, {place.field, binding_.index_of(place)});
    ir::Location location{field.name};
    const auto [i, j, k] = place.point;
    const auto add_axis = [&](const std::string& name, ir::Axis::Kind kind, std::int64_t at) {
      location.axes.push_back({name, kind}), location.position.push_back(at);
    };
    if (program_.routine && named_.first && named_.second == place) {
      for (const std::int64_t at : named_.first->subscripts_of(place.component))
        add_axis("", ir::Axis::Kind::Subscript, at);
    }
    for (std::size_t n = 0; n < field.dimensions.size(); ++n) {
      add_axis(program_.dimensions[field.dimensions[n]].name, ir::Axis::Kind::Horizontal,
               std::array{i, j, k, place.component}[n]);
      location.axes.back().start = 0;
    }
    if (field.axes.i) add_axis("I", ir::Axis::Kind::Horizontal, i);
    if (field.axes.j) add_axis("J", ir::Axis::Kind::Horizontal, j);
    if (field.axes.k) add_axis("K", ir::Axis::Kind::Vertical, k);
    return location;
  }

  const Binding& binding_;
  const ir::Program& program_;
  const TapeRequest& request_;
  boost::unordered_flat_map<const ir::Expr*, Operand> operands_;
  boost::unordered_flat_map<Spot, Node, HashOfSpot> tests_;
  const ir::Expr* beside_ = nullptr;  ///< The operand whose alternative is being evaluated.
  std::vector<bool> strays_;          ///< By alternative: it has once been out of reach, and is evaluated no more.
  std::pair<const Layout*, Place> named_;
  std::size_t stores_ = 0;  ///< With the marks: all that may keep a node.
};

}  // namespace

bool is_marked(const ir::Stmt& stmt, const ir::Expr& operand) {
  if (const auto* assign = std::get_if<ir::Assign>(&stmt.node)) return &operand == assign->value.get();
  const auto* action = std::get_if<ir::Action>(&stmt.node);
  if (!action) return !std::holds_alternative<ir::For>(stmt.node);
  const auto* store = std::get_if<ir::Store>(&action->node);
  const auto* fold = std::get_if<ir::Fold>(&action->node);
  return (store && &operand == store->value.get()) || (fold && &operand == fold->term.get());
}

std::optional<Tape> run_taped(const ir::Program& program, const ir::Call& call, const TapeRequest& request,
                              const Limits& limits) try {
  const Plan plan(program, call);
  Taping arithmetic(plan, request);
  BoxSchedule schedule(plan, arithmetic, limits);
  arithmetic.value_now = [&](const ir::Expr& expr) {
    const Value<Taping> value = evaluate(schedule.state(), expr);
    return value.poison ? std::nullopt : std::optional(value.number.value);
  };
  arithmetic.columns_held = [&](ir::FieldId field) { return schedule.state().memory.columns_of(field); };
  const std::vector<ir::Element>& elements = request.elements;
  std::vector<Node> results(elements.size());
  for (const Box box : plan.tiles(request.columns, Taping::kCells)) {
    schedule.run(box, [&](const Place& place, const Taped& x) {
      const ir::Element element{place.field, plan.index_of(place)};
      const auto at = std::ranges::lower_bound(elements, element);
      if (at != elements.end() && *at == element) results[at - elements.begin()] = x.node;
    });
  }
  for (std::size_t n = 0; n < elements.size(); ++n)
    arithmetic.tape.results.push_back(arithmetic.with_tests(results[n], plan.place_of(elements[n])));
  return std::move(arithmetic.tape);
} catch (const TooLong&) {
  return std::nullopt;
}

}  // namespace plumbline::interp
