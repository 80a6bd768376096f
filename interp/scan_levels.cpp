// The range of a scan of gt4py.next: the least interval that holds every level which is asked of it. The asking goes
// backwards from each store. A shift moves the interval, `concat_where` clips it, and a name takes the hull.
#include <fmt/format.h>

#include "interp/arithmetics/integers.h"
#include "interp/mesh.h"
#include "interp/scalar.h"
#include "ir/walk.h"

namespace plumbline::interp {
namespace {

/// By vertical dimension. One that `as_offset` has moved has nothing.
using Asked = std::map<ir::DimensionId, std::optional<IntegerRange>>;

class Asking {
 public:
  /// A compiler that is not told a flag's value must ask of both arms of an `if`.
  Asking(const Mesh& mesh, const Settle& settle, bool knows_flags)
      : mesh_(mesh), program_(mesh.binding.program), settle_(settle), knows_flags_(knows_flags) {}

  std::map<const ir::Stmt*, IntegerRange> run(const ir::Body& statement) {
    for (auto stmt = statement.rbegin(); stmt != statement.rend(); ++stmt) {
      const auto* assign = std::get_if<ir::Assign>(&(*stmt)->node);
      if (assign && asked_.contains(assign->target.field)) ask(assign->value, asked_.at(assign->target.field));
      if (std::holds_alternative<ir::Scan>((*stmt)->node)) ask_of_scan(**stmt);
      const auto stored = std::ranges::find(mesh_.stores, stmt->get(), &Mesh::Stored::stmt);
      if (stored != mesh_.stores.end()) ask(stored->store->value, levels_of(*stored));
    }
    return levels_;
  }

 private:
  [[nodiscard]] Asked levels_of(const Mesh::Stored& stored) const {
    Asked asked;
    for (std::size_t n = 0; n < stored.box.size(); ++n) {
      const ir::DimensionId dimension = program_.fields[stored.store->target].dimensions[n];
      if (program_.dimensions[dimension].kind == ir::Dimension::Kind::Vertical) asked[dimension] = stored.box[n];
    }
    return asked;
  }

  static void widen(Asked& known, const Asked& more) {
    for (const auto& [dimension, levels] : more) {
      std::optional<IntegerRange>& own = known.try_emplace(dimension, levels).first->second;
      own = own && levels ? std::optional(hull(*own, *levels)) : std::nullopt;
    }
  }

  void ask_of_scan(const ir::Stmt& stmt) {
    const auto& scan = std::get<ir::Scan>(stmt.node);
    Asked asked;
    for (const ir::Scan::Member& member : scan.members) {
      if (asked_.contains(member.target)) widen(asked, asked_.at(member.target));
    }
    if (asked.empty()) return;
    if (!asked[scan.axis]) {
      throw NoMeaning({stmt.pos, "the result of this scan is read through `as_offset`, so the scan has no known range",
                       "store the result in a statement of its own", "scan-range"});
    }
    levels_[&stmt] = *asked[scan.axis];
    for (const ir::Scan::Argument& argument : scan.arguments) ask(argument.value, asked);
  }

  void ask(const ir::ExprRef& expr, const Asked& asked) {
    if (const auto* fetch = ir::pointwise_as<ir::Fetch>(*expr)) return widen(asked_[fetch->field], asked);
    if (const auto* move = ir::pointwise_as<ir::Move>(*expr)) {
      if (move->by) ask(move->by, asked);
      return ask(move->operand, moved(asked, *move));
    }
    if (const auto* select = std::get_if<ir::Select>(&expr->node); select && select->guards) {
      if (const auto part = clipped(asked, *select->condition, true)) ask(select->if_true, *part);
      if (const auto part = clipped(asked, *select->condition, false)) ask(select->if_false, *part);
      return;
    }
    static_cast<void>(ir::map_operands(expr, [&](const ir::ExprRef& operand) { return ask(operand, asked), operand; }));
  }

  static Asked moved(Asked asked, const ir::Move& move) {
    if (!move.from || !asked.contains(*move.from)) return asked;
    const std::optional<IntegerRange> levels = asked.extract(*move.from).mapped();
    asked[move.dimension] = levels && !move.by
                                ? std::optional(IntegerRange{levels->lo + move.offset, levels->hi + move.offset})
                                : std::nullopt;
    return asked;
  }

  /// The hull of the levels at which `condition` may have that value. Nothing if there is none.
  [[nodiscard]] std::optional<Asked> clipped(Asked asked, const ir::Expr& condition, bool value) const {
    for (auto& [dimension, levels] : asked) {
      if (!levels) continue;
      while (levels->lo <= levels->hi && !may_be(value, condition, dimension, levels->lo)) ++levels->lo;
      while (levels->lo <= levels->hi && !may_be(value, condition, dimension, levels->hi)) --levels->hi;
      if (levels->lo > levels->hi) return std::nullopt;
    }
    return asked;
  }

  /// `condition` is a flag, or else comparisons of a coordinate with a scalar, joined by `And` and `Or`.
  [[nodiscard]] bool may_be(bool value, const ir::Expr& condition, ir::DimensionId dimension,
                            std::int64_t level) const {
    const auto* binary = std::get_if<ir::Binary>(&condition.node);
    if (binary && !ir::is_comparison(binary->op)) {
      const bool first = may_be(value, *binary->lhs, dimension, level),
                 second = may_be(value, *binary->rhs, dimension, level);
      return (binary->op == ir::BinaryOp::And) == value ? first && second : first || second;
    }
    const ir::Coordinate* coordinate = binary ? ir::pointwise_as<ir::Coordinate>(*binary->lhs) : nullptr;
    if (!coordinate) return !knows_flags_ || (settle_(condition) != 0) == value;
    if (coordinate->dimension != dimension) return true;
    return (integer_binary(binary->op, Type::Int64, level, settle_(*binary->rhs)) != 0) == value;
  }

  const Mesh& mesh_;
  const ir::Program& program_;
  const Settle& settle_;
  bool knows_flags_;
  std::map<ir::FieldId, Asked> asked_;
  std::map<const ir::Stmt*, IntegerRange> levels_;
};

}  // namespace

void find_scan_levels(const ir::Body& statement, const Settle& settle, Mesh& mesh) {
  if (std::ranges::none_of(statement,
                           [](const ir::StmtRef& stmt) { return std::holds_alternative<ir::Scan>(stmt->node); }))
    return;
  mesh.scan_levels.merge(Asking(mesh, settle, false).run(statement));
  for (const auto& [stmt, levels] : Asking(mesh, settle, true).run(statement)) {
    const auto first_of = [&stmt = *stmt](IntegerRange range) {
      return std::get<ir::Scan>(stmt.node).forward ? range.lo : range.hi;
    };
    const std::int64_t first = first_of(levels), wider = first_of(mesh.scan_levels.at(stmt));
    if (first == wider) continue;
    throw NoMeaning(
        {stmt->pos,
         fmt::format("this scan starts at level {}, or at {} if the arm of an `if` that is not chosen counts too",
                     first, wider),
         "call the scan inside each arm, or store its result in a statement of its own", "scan-range"});
  }
}

}  // namespace plumbline::interp
