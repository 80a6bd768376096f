#include "verify/suspects/hypothesis.h"

#include <fmt/format.h>

#include <unordered_set>

#include "ir/build.h"
#include "ir/legality.h"
#include "ir/walk.h"
#include "verify/judge/numbers.h"

namespace plumbline::verify::suspects {
namespace {

class Editor {
 public:
  Editor(const Hypothesis& hypothesis, const Sites& sites)
      : expressions_(hypothesis.expressions.begin(), hypothesis.expressions.end()),
        statements_(hypothesis.statements.begin(), hypothesis.statements.end()) {
    for (const auto& change : expressions_) {
      for (const ir::Expr* expr = change.first; expr; expr = sites.spot_of(*expr).parent) touched_.insert(expr);
      touch(sites.spot_of(*change.first).seat);
    }
    for (const auto& change : statements_) touch(&sites.seat_of(*change.first));
  }

  [[nodiscard]] ir::ExprRef edited(const ir::ExprRef& expr) const {
    if (!touched_.contains(expr.get())) return expr;
    if (const auto found = expressions_.find(expr.get()); found != expressions_.end()) return found->second;
    return ir::map_operands(expr, [this](const ir::ExprRef& operand) { return edited(operand); });
  }

  [[nodiscard]] ir::Body edited(const ir::Body& body) const {
    const auto edit = [this](const auto& part) { return edited(part); };
    ir::Body result;
    for (const ir::StmtRef& stmt : body) {
      if (const auto found = statements_.find(stmt.get()); found != statements_.end()) {
        result.insert(result.end(), found->second.begin(), found->second.end());
      } else {
        result.push_back(touched_.contains(stmt.get()) ? ir::map_parts(*stmt, edit, edit) : stmt);
      }
    }
    return result;
  }

 private:
  void touch(const Seat* seat) {
    for (; seat; seat = seat->parent) touched_.insert(seat->stmt.get());
  }

  std::unordered_map<const ir::Expr*, ir::ExprRef> expressions_;
  std::unordered_map<const ir::Stmt*, ir::Body> statements_;
  std::unordered_set<const void*> touched_;
};

/// The other languages check each access as they run.
bool may_move_accesses(Slip slip, const ir::Program& program) {
  const bool moves = slip == Slip::Offset || slip == Slip::Bound || slip == Slip::Name || slip == Slip::Stale;
  return moves && program.language == ir::Language::GTScript;
}

}  // namespace

std::string_view name_of(Slip slip) {
  constexpr std::string_view kNames[] = {
      "float32-constant",  "offset", "bound",   "comparison", "operator", "name", "missing-term",
      "missing-statement", "sign",   "float32", "stale",      "constant"};
  return kNames[static_cast<std::size_t>(slip)];
}

std::optional<ir::Program> apply(const Hypothesis& hypothesis, const Sites& sites, const ir::Call& call) try {
  const Editor editor(hypothesis, sites);
  ir::Program program = sites.program;
  for (ir::Computation& computation : program.computations) {
    for (ir::Block& block : computation.blocks) block.body = editor.edited(block.body);
  }
  if (hypothesis.adjust) hypothesis.adjust(program);
  if (may_move_accesses(hypothesis.slip, program)) ir::check_legality(program), ir::check_call(program, call);
  return program;
} catch (const InputError&) {
  return std::nullopt;
}

std::vector<interp::Alternative> alternatives_for(const Hypothesis& hypothesis, const Sites& sites) {
  if (hypothesis.adjust) return {};
  std::vector<interp::Alternative> alternatives;
  for (const auto& [stmt, replacement] : hypothesis.statements) {
    const auto* assign = std::get_if<ir::Assign>(&stmt->node);
    if (!assign || !replacement.empty()) return {};
    alternatives.push_back({assign->value.get(), in_place_of(*assign->value, ir::Read{assign->target})});
  }
  const Editor editor(hypothesis, sites);
  std::unordered_set<const ir::Expr*> roots;
  for (const auto& change : hypothesis.expressions) {
    const Spot& spot = sites.spot_of(*change.first);
    if (!interp::is_marked(*spot.seat->stmt, *spot.root)) return {};
    if (roots.insert(spot.root.get()).second) alternatives.push_back({spot.root.get(), editor.edited(spot.root)});
  }
  return alternatives;
}

Hypothesis with_value(Hypothesis hypothesis, double value) {
  Unknown& unknown = *hypothesis.unknown;
  unknown.tried = interp::nearest(value, unknown.type);
  for (auto& [written, other] : hypothesis.expressions)
    other = ir::make_float(unknown.tried, unknown.type, written->pos);
  const std::string from = spell(unknown.written, unknown.type), to = spell(unknown.tried, unknown.type);
  char* end = nullptr;
  const bool is_spelled_out = std::strtod(unknown.text.c_str(), &end) == unknown.written && *end == 0;
  hypothesis.text = is_spelled_out ? fmt::format("{} were {}", unknown.text, to)
                                   : fmt::format("`{}` were {}, not {}", unknown.text, to, from);
  if (!hypothesis.also.empty()) hypothesis.text += ", wherever it is used";
  return hypothesis;
}

void Proposals::add(Slip slip, const Site& site, const SourcePos& pos, std::string text, const Change& change,
                    double oddness) {
  Hypothesis hypothesis{slip, pos.source ? pos : site.pos, std::move(text)};
  hypothesis.oddness = oddness;
  for (const Spot* spot : site.spots) {
    const ir::ExprRef changed = change(*spot);
    if (!changed) return;
    hypothesis.expressions.emplace_back(spot->expr.get(), ir::convert(spot->expr->type, changed));
  }
  all.push_back(std::move(hypothesis));
}

}  // namespace plumbline::verify::suspects
