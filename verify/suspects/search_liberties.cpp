// Finds what a compiler did to the arithmetic, by the bits that it left.
#include "verify/suspects/search.h"

namespace plumbline::verify::suspects {
namespace {

using interp::Liberty;
using interp::LibertySet;

struct Wording {
  std::string_view kind, text;
};

/// In the order of `Liberty`.
constexpr Wording kWordings[] = {{"fma", "a product and a sum were fused into an FMA"},
                                 {"fma", "a product and a sum were fused into an FMA"},
                                 {"fma", "a product and a sum were fused into an FMA"},
                                 {"reciprocal", "the division were a product with the reciprocal"},
                                 {"reciprocal", "the division were a product with the reciprocal"},
                                 {"library", "the function were that of this machine's C library"},
                                 {"products", "the power were products"},
                                 {"wide", "float32 were computed in float64"},
                                 {"regrouped", "the operations were grouped from the right"},
                                 {"flush", "subnormal results were flushed to zero"}};
static_assert(std::size(kWordings) == interp::kLiberties);

LibertySet set_of(std::initializer_list<Liberty> liberties) {
  LibertySet set;
  for (const Liberty liberty : liberties) set.set(static_cast<std::size_t>(liberty));
  return set;
}

/// What to switch on or off in one step.
std::vector<LibertySet> moves() {
  using enum Liberty;
  std::vector<LibertySet> all{set_of({FuseFirst, FuseSecond}), set_of({FuseFirst, FuseSecond, FuseStored})};
  for (std::size_t n = 0; n < interp::kLiberties; ++n) all.emplace_back().set(n);
  return all;
}

bool may_bear_on(const LibertySet& move, const ir::Expr& expr) {
  using enum Liberty;
  using ir::BinaryOp;
  const auto* binary = std::get_if<ir::Binary>(&expr.node);
  const auto* unary = std::get_if<ir::Unary>(&expr.node);
  LibertySet own;
  if (unary && unary->op >= ir::UnaryOp::Cbrt) own = set_of({Library});
  if (binary && binary->op <= BinaryOp::Subtract) own = set_of({FuseFirst, FuseSecond, FuseStored, Regroup});
  if (binary && binary->op == BinaryOp::Multiply) own = set_of({Regroup});
  if (binary && binary->op == BinaryOp::Divide) own = set_of({Reciprocal, ReciprocalOfConstant, Regroup});
  if (binary && ir::is_power(binary->op)) own = set_of({Library, Products});
  return is_float(expr.type) && (move & own) == move;
}

class LibertySearch {
 public:
  LibertySearch(const Sites& sites, Trials& trials, Inquest& inquest)
      : sites_(sites), trials_(trials), inquest_(inquest), fewest_(other_bits_with(best_, INT64_MAX)) {}

  void run() {
    while (fewest_ > 0 && (improve_everywhere() || improve_each_place())) {
    }
    if (best_.everywhere.none() && best_.at.empty()) return;
    interp::LiberalRun details;
    const std::optional<Arrays> results = trials_.run_whole(sites_.program, best_, details);
    const std::int64_t before = trials_.count_different_from_ieee();
    const std::int64_t left = results ? trials_.count_different(*results) : before;
    if (2 * left > before) return;
    std::vector<std::pair<std::pair<const ir::Expr*, Liberty>, std::int64_t>> effects(details.effects.begin(),
                                                                                      details.effects.end());
    std::ranges::sort(effects, {}, [](const auto& each) {
      return std::tuple(-each.second, line_key(each.first.first->pos), each.first.first->pos.column);
    });
    for (const auto& effect : effects) {
      const auto [expr, liberty] = effect.first;
      const auto [kind, text] = kWordings[static_cast<std::size_t>(liberty)];
      const bool is_new_kind = std::ranges::count(inquest_.suspects, kind, &Suspect::kind) == 0;
      Suspect suspect{expr->pos,         left == 0 ? Suspect::Support::SameBits : Suspect::Support::Partial,
                      std::string(kind), std::string(text),
                      before - left,     before};
      is_new_kind ? inquest_.suspects.push_back(suspect) : add_suspect(suspect, inquest_.suspects);
    }
  }

 private:
  /// It stops counting at `enough`.
  std::int64_t other_bits_with(const interp::Liberties& liberties, std::int64_t enough) {
    trials_.show_progress("liberties");
    ++inquest_.tried, ++inquest_.hypotheses;
    std::int64_t count = 0;
    for (auto window = trials_.windows.begin(); window != trials_.windows.end() && count < enough; ++window) {
      const std::optional<Values> values = trials_.run(sites_.program, *window, liberties);
      count += values ? fit_of(*values, *window).other_bits : std::ssize(window->points);
    }
    return count;
  }

  /// Takes the best of them, if it is better than what is known.
  bool take_best(const std::vector<interp::Liberties>& candidates) {
    const std::int64_t before = fewest_;
    for (const interp::Liberties& candidate : candidates) {
      if (fewest_ == 0 || trials_.share_spent() > kShareOfBudget) break;
      if (const std::int64_t count = other_bits_with(candidate, fewest_); count < fewest_)
        best_ = candidate, fewest_ = count;
    }
    return fewest_ < before;
  }

  bool improve_everywhere() {
    std::vector<interp::Liberties> candidates;
    for (const LibertySet& move : moves()) {
      interp::Liberties& candidate = candidates.emplace_back(best_);
      candidate.everywhere ^= move;
      for (auto& own : candidate.at) own.second ^= move;
    }
    return take_best(candidates);
  }

  /// A compiler decides for each operation.
  bool improve_each_place() {
    bool is_better = false;
    for (const Site& site : sites_.expressions) {
      std::vector<interp::Liberties> candidates;
      for (const LibertySet& move : moves()) {
        if (fewest_ == 0 || !may_bear_on(move, *site.first().expr)) continue;
        interp::Liberties& candidate = candidates.emplace_back(best_);
        for (const Spot* spot : site.spots)
          candidate.at.try_emplace(spot->expr.get(), best_.everywhere).first->second ^= move;
      }
      is_better |= take_best(candidates);
    }
    return is_better;
  }

  /// The rest is left for slips.
  static constexpr double kShareOfBudget = 0.5;

  const Sites& sites_;
  Trials& trials_;
  Inquest& inquest_;
  interp::Liberties best_;
  std::int64_t fewest_;
};

}  // namespace

void search_for_liberties(const Sites& sites, Trials& trials, Inquest& inquest) {
  LibertySearch(sites, trials, inquest).run();
}

}  // namespace plumbline::verify::suspects
