// A slip that the port may have, as a change to the reference.
#pragma once

#include <functional>

#include "interp/observers/tape.h"
#include "verify/suspects/sites.h"

namespace plumbline::verify::suspects {

enum class Slip : std::uint8_t {
  // clang-format off
  Float32Constant, Offset, Bound, Comparison, Operator, Name, MissingTerm, MissingStatement, Sign, Float32, Stale,
  Constant,
  // clang-format on
};

[[nodiscard]] std::string_view name_of(Slip slip);

/// A constant whose value is to be found.
struct Unknown {
  std::string text;
  Type type = Type::Float64;
  double written = 0, tried = 0;
  bool is_threshold = false;  ///< The search goes by which points change, and not by how much.
};

struct Hypothesis {
  Slip slip = Slip::Constant;
  SourcePos pos;
  std::string text;  ///< It completes "as if".
  std::vector<std::pair<const ir::Expr*, ir::ExprRef>> expressions;
  std::vector<std::pair<const ir::Stmt*, ir::Body>> statements;
  std::function<void(ir::Program&)> adjust;  ///< For what is no node: an interval, a new temporary.
  std::optional<Unknown> unknown;
  double oddness = 0;           ///< In bits, against others of its kind.
  std::vector<SourcePos> also;  ///< The other lines that it changes.
};

/// Nothing if the changed program is illegal, or leaves its arrays.
[[nodiscard]] std::optional<ir::Program> apply(const Hypothesis& hypothesis, const Sites& sites, const ir::Call& call);

/// The same change as alternatives for a tape. Empty if it changes more than what statements store or test.
[[nodiscard]] std::vector<interp::Alternative> alternatives_for(const Hypothesis& hypothesis, const Sites& sites);

/// `hypothesis`, with that value for its unknown.
[[nodiscard]] Hypothesis with_value(Hypothesis hypothesis, double value);

/// What a spot would be, or null if the slip cannot be there.
using Change = std::function<ir::ExprRef(const Spot&)>;

/// Collects hypotheses.
struct Proposals {
  const Sites& sites;
  const ir::Call& call;
  const std::vector<double>& suspicion;  ///< By seat.
  std::vector<Hypothesis> all;

  /// Adds nothing unless `change` fits each spot of `site`.
  void add(Slip slip, const Site& site, const SourcePos& pos, std::string text, const Change& change,
           double oddness = 0);
};

void propose_constants(Proposals& proposals);
void propose_operations(Proposals& proposals);
void propose_indices(Proposals& proposals);
void propose_names(Proposals& proposals);
void propose_statements(Proposals& proposals);
void propose_stale_values(Proposals& proposals);

/// A node with the type and the position of `like`.
[[nodiscard]] inline ir::ExprRef in_place_of(const ir::Expr& like, decltype(ir::Expr::node) node) {
  return std::make_shared<const ir::Expr>(ir::Expr{std::move(node), like.type, like.pos});
}

}  // namespace plumbline::verify::suspects
