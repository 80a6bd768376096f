#include "ir/equal.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "ir/print.h"

namespace plumbline::ir {
namespace {

/// A literal, with any minus signs before it applied.
std::optional<Literal> signed_literal(const Expr& expr) {
  if (const auto* literal = std::get_if<Literal>(&expr.node)) return *literal;
  const auto* unary = std::get_if<Unary>(&expr.node);
  std::optional<Literal> inner = unary && unary->op == UnaryOp::Negate ? signed_literal(*unary->operand) : std::nullopt;
  if (!inner || inner->value == Literal{std::numeric_limits<std::int64_t>::min()}.value) return std::nullopt;
  std::visit([](auto& value) { value = -value; }, inner->value);
  return inner;
}

class Comparison {
 public:
  Comparison(const Program& a, const Program& b) : a_(a), b_(b), to_b_(a.fields.size()), to_a_(b.fields.size()) {}

  std::optional<std::string> run() {
    if (a_.name != b_.name) return "the names differ";
    if (a_.literal_int != b_.literal_int || a_.literal_float != b_.literal_float)
      return "the literal precisions differ";
    const auto is_given = [](const Program& program, FieldId id) {
      return id < program.fields.size() && is_parameter(program.fields[id].role);
    };
    for (FieldId id = 0; is_given(a_, id) || is_given(b_, id); ++id) {
      if (is_given(a_, id) && is_given(b_, id) && a_.fields[id].name == b_.fields[id].name && same(id, id)) continue;
      return fmt::format("parameter {} differs", id + 1);
    }
    if (same(with_blocks(a_), with_blocks(b_))) return std::nullopt;
    return where_.empty() ? "the computations, their intervals or their numbers of statements differ" : where_;
  }

 private:
  static std::vector<Computation> with_blocks(const Program& program) {
    std::vector<Computation> computations = program.computations;
    std::erase_if(computations, [](const Computation& computation) { return computation.blocks.empty(); });
    return computations;
  }

  template <class Item>
  bool same(const std::vector<Item>& a, const std::vector<Item>& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [this](const Item& x, const Item& y) { return same(x, y); });
  }

  template <class... Nodes>
  bool same(const std::variant<Nodes...>& a, const std::variant<Nodes...>& b) {
    const auto against_b = [&]<class Node>(const Node& node) { return same(node, std::get<Node>(b)); };
    return a.index() == b.index() && visit_gtscript(against_b, a);
  }

  /// Fields pair off as they are first met.
  bool same(FieldId a, FieldId b) {
    if (to_b_[a] || to_a_[b]) return to_b_[a] == b;
    to_b_[a] = b, to_a_[b] = a;
    const Field &x = a_.fields[a], &y = b_.fields[b];
    return x.role == y.role && x.type == y.type && x.axes == y.axes && x.data_dims == y.data_dims &&
           same(x.fill, y.fill);
  }

  bool same(const ExprRef& a, const ExprRef& b) {
    if (!a || !b) return !a && !b;
    if (a->type != b->type) return false;
    const std::optional<Literal> x = signed_literal(*a), y = signed_literal(*b);
    return x && y ? same(*x, *y) : same(a->node, b->node);
  }

  static bool same(const Literal& a, const Literal& b) {
    const auto *x = std::get_if<double>(&a.value), *y = std::get_if<double>(&b.value);
    if (!x || !y) return a.value == b.value;
    return (std::isnan(*x) && std::isnan(*y)) || (*x == *y && std::signbit(*x) == std::signbit(*y));
  }

  bool same(const Access& a, const Access& b) {
    return same(a.field, b.field) && a.offset == b.offset && a.absolute == b.absolute && same(a.level, b.level) &&
           same(a.indices, b.indices);
  }

  bool same(const Read& a, const Read& b) { return same(a.access, b.access); }
  static bool same(const Level&, const Level&) { return true; }
  bool same(const Cast& a, const Cast& b) { return same(a.operand, b.operand); }
  bool same(const Unary& a, const Unary& b) { return a.op == b.op && same(a.operand, b.operand); }
  bool same(const Binary& a, const Binary& b) { return a.op == b.op && same(a.lhs, b.lhs) && same(a.rhs, b.rhs); }
  bool same(const Select& a, const Select& b) {
    return same(a.condition, b.condition) && same(a.if_true, b.if_true) && same(a.if_false, b.if_false);
  }

  bool same(const StmtRef& a, const StmtRef& b) {
    if (same(a->node, b->node)) return true;
    if (where_.empty()) where_ = "these statements or their fields differ:\n" + print(a_, {a}, 1) + print(b_, {b}, 1);
    return false;
  }

  bool same(const Assign& a, const Assign& b) { return same(a.target, b.target) && same(a.value, b.value); }
  bool same(const If& a, const If& b) {
    return same(a.condition, b.condition) && same(a.then_body, b.then_body) && same(a.else_body, b.else_body);
  }
  bool same(const While& a, const While& b) { return same(a.condition, b.condition) && same(a.body, b.body); }
  bool same(const For& a, const For& b) {
    return same(a.counter, b.counter) && same(a.start, b.start) && same(a.stop, b.stop) && same(a.step, b.step) &&
           same(a.body, b.body);
  }
  bool same(const Region& a, const Region& b) { return a.i == b.i && a.j == b.j && same(a.body, b.body); }
  bool same(const Scan::Argument& a, const Scan::Argument& b) {
    return same(a.local, b.local) && same(a.value, b.value);
  }
  bool same(const Scan::Member& a, const Scan::Member& b) {
    return same(a.carry, b.carry) && same(a.init, b.init) && same(a.next, b.next) && same(a.target, b.target);
  }
  bool same(const Scan& a, const Scan& b) {
    return a.forward == b.forward && same(a.arguments, b.arguments) && same(a.body, b.body) &&
           same(a.members, b.members);
  }
  bool same(const Reduce& a, const Reduce& b) {
    return a.kind == b.kind && a.over == b.over && same(a.value, b.value) && same(a.targets, b.targets);
  }

  bool same(const Block& a, const Block& b) { return a.interval == b.interval && same(a.body, b.body); }
  bool same(const Computation& a, const Computation& b) { return a.order == b.order && same(a.blocks, b.blocks); }

  const Program &a_, &b_;
  std::vector<std::optional<FieldId>> to_b_, to_a_;
  std::string where_;  ///< The innermost statements that differ.
};

}  // namespace

std::optional<std::string> first_difference(const Program& a, const Program& b) { return Comparison(a, b).run(); }

}  // namespace plumbline::ir
