// Looks for inputs that suit a stencil. It changes one range at a time, and keeps the change if a short run does
// better.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "interp/observers/probe.h"
#include "ir/features.h"
#include "ir/walk.h"
#include "verify/diagnosis/exercise.h"
#include "verify/inputs/flow.h"
#include "verify/inputs/menu.h"
#include "verify/inputs/recipe.h"
#include "verify/judge/judge.h"

namespace plumbline::verify {
namespace {

/// In expressions evaluated, so that the choice does not depend on the machine's speed.
constexpr std::int64_t kBudget = 120'000'000;
/// What making a call costs, and what its bounds cost for each expression.
constexpr std::int64_t kCallCost = 40'000, kBoundsCost = 8;
constexpr std::int64_t kLoopSteps = 10'000, kMostLevels = 160, kLevelsWithoutSweep = 6;
/// Of the parameters behind a trouble, so many are tried.
constexpr std::size_t kNearest = 6;
/// Of the recipes that read an unwritten temporary on a few columns, so many are tried on the whole domain.
constexpr int kMostSuspects = 3;

/// How a recipe did. Less is better, and earlier members matter more.
struct Score {
  bool stopped = false;
  std::int64_t not_finite = 0;  ///< Output elements; or, if it stopped, the stores that it has not come to.
  std::int64_t loose = 0;
  std::int64_t missed = 0;  ///< Counts down with each statement that ran, and each way that a condition went.

  [[nodiscard]] bool is_sound() const { return !stopped && not_finite == 0 && loose == 0; }
  [[nodiscard]] auto rank() const { return std::tie(stopped, not_finite, loose, missed); }
};

struct Attempt {
  Recipe recipe;
  interp::Probe probe;
  Score score;
};

std::int64_t count_not_finite(const Arrays& arrays) {
  std::int64_t count = 0;
  for (const auto& named : arrays) {
    const Array& array = named.second;
    with_native_type(array.type, [&]<class T>(T) {
      count += std::ranges::count_if(array.as<T>(), [](T x) { return !std::isfinite(x); });
    });
  }
  return count;
}

/// Whole numbers would cure loose bounds only by sparing the stencil its rounding, and so hide faults of precision.
std::int64_t count_whole(const Recipe& recipe) {
  return std::ranges::count_if(recipe.ranges,
                               [](const auto& each) { return each.second.kind == ValueRange::Kind::Whole; });
}

std::vector<const ir::Expr*> conditions_of(const ir::Program& program) {
  std::vector<const ir::Expr*> conditions;
  ir::for_each_stmt(program, [&](const ir::Stmt& stmt) {
    if (const auto* branch = std::get_if<ir::If>(&stmt.node)) conditions.push_back(branch->condition.get());
    if (const auto* loop = std::get_if<ir::While>(&stmt.node)) conditions.push_back(loop->condition.get());
    ir::for_each_operand(stmt, [&](const ir::ExprRef& operand) {
      ir::for_each_expr(operand, [&](const ir::Expr& expr) {
        if (const auto* select = std::get_if<ir::Select>(&expr.node)) conditions.push_back(select->condition.get());
      });
    });
  });
  return conditions;
}

bool is_unwritten_read(const std::optional<Diagnostic>& stop) { return stop && stop->rule == "unwritten-read"; }

Diagnostic on_other_inputs(const ir::Program& program, Diagnostic stop, const ValueRanges& ranges) {
  stop.message = fmt::format("on other inputs{}, {}", ranges_behind(program, stop.pos, ranges), stop.message);
  stop.help += "; or give ranges that rule such inputs out";
  return stop;
}

class Search {
 public:
  /// `unwritten` is told of each recipe on which a temporary is read before it is written.
  Search(const ir::Program& program, const CallRequest& request, ir::Index3 domain, std::vector<Recipe>& unwritten)
      : program_(program),
        unwritten_(unwritten),
        given_(request.ranges),
        seeks_tight_bounds_(request.seeks_tight_bounds),
        widest_usual_(Standard{}.width_limit(ir::features_of(program).has(ir::Feature::Float32))),
        maker_(program, domain, {}, request.seed),
        levels_(domain.k),
        flow_(program) {}

  /// With `covering`, it goes on until each condition has gone both ways.
  Attempt improve(const Recipe& start, bool covering) {
    best_ = attempt(start, nullptr);
    for (bool improved = true; improved && work_ < kBudget;) {
      improved = best_.score.is_sound() ? covering && cover() : mend();
    }
    return best_;
  }

 private:
  /// The bounds are costly, so they are left out where the recipe cannot beat `rival`.
  Attempt attempt(const Recipe& recipe, const Score* rival) {
    const ir::Call call = maker_.make(recipe);
    Attempt made{recipe, interp::run_probe(program_, call, {kLoopSteps})};
    const interp::Probe& probe = made.probe;
    Score& score = made.score;
    work_ += probe.work + kCallCost;
    score.missed = -std::ssize(probe.stored);
    for (const auto& [condition, ways] : probe.outcomes) score.missed -= ways == 3 ? 2 : 1;
    if (is_unwritten_read(probe.stop)) unwritten_.push_back(recipe);
    score.stopped = probe.stop.has_value();
    score.not_finite = score.stopped             ? -std::ssize(probe.stored)
                       : probe.overflows.empty() ? 0
                                                 : count_not_finite(probe.outputs);
    if (!seeks_tight_bounds_ || !score.is_sound() || (rival && score.rank() >= rival->rank())) return made;
    work_ += kBoundsCost * probe.work;
    // Any field that crosses zero has a few loose points, which witnesses settle and no range would cure.
    const Judgement judgement = Judge(program_, call, {kLoopSteps}).judge(probe.outputs);
    score.loose = judgement.widest > widest_usual_ ? judgement.loose : 0;
    return made;
  }

  bool try_recipe(const Recipe& recipe) {
    if (work_ >= kBudget || recipe == best_.recipe) return false;
    if (best_.score.loose > 0 && count_whole(recipe) > count_whole(best_.recipe)) return false;
    Attempt made = attempt(recipe, &best_.score);
    if (made.score.rank() >= best_.score.rank()) return false;
    // A NaN that feeds only a condition is exact too.
    if (best_.score.loose > 0 && made.probe.overflows.size() > best_.probe.overflows.size()) return false;
    best_ = std::move(made);
    return true;
  }

  [[nodiscard]] Recipe with(Recipe recipe, const ir::Field& field, const ValueRange& range) const {
    if (!given_.contains(field.name)) recipe.ranges[field.name] = range;
    return recipe;
  }

  /// Tries each of `fields` in each range that may suit it, until `is_met`.
  bool try_each(const std::vector<ir::FieldId>& fields, const std::vector<double>& constants,
                const std::function<bool()>& is_met) {
    bool improved = false;
    for (const ir::FieldId id : fields) {
      const ir::Field& field = program_.fields[id];
      std::vector<ValueRange> ranges;
      for (const double constant : constants)
        std::ranges::copy(ranges_near(field, constant), std::back_inserter(ranges));
      std::ranges::copy(common_ranges(field, levels_), std::back_inserter(ranges));
      for (const ValueRange& range : ranges) {
        if (is_met()) return improved;
        improved |= try_recipe(with(best_.recipe, field, range));
      }
    }
    return improved;
  }

  /// Gives all of `fields` that are alike the same range, since no single change may be enough.
  bool try_together(const std::vector<ir::FieldId>& fields, const std::function<bool()>& is_met) {
    std::vector<Recipe> recipes;
    for (const bool whole : {true, false}) {
      const ir::Field model{.role = ir::Role::Field, .type = whole ? Type::Int8 : Type::Float32};
      for (const ValueRange& range : common_ranges(model, levels_)) {
        Recipe& recipe = recipes.emplace_back(best_.recipe);
        for (const ir::FieldId id : fields) {
          const ir::Field& field = program_.fields[id];
          const bool is_alike = whole ? is_integer(field.type) : is_float(field.type) && field.role == ir::Role::Field;
          if (is_alike) recipe = with(recipe, field, range);
        }
      }
    }
    bool improved = false;
    for (const Recipe& recipe : recipes) improved |= !is_met() && try_recipe(recipe);
    return improved;
  }

  /// Works on the first thing that keeps the run from a verdict.
  bool mend() {
    const Score before = best_.score;
    const auto is_met = [&] {
      return before.stopped          ? !best_.score.stopped
             : before.not_finite > 0 ? best_.score.not_finite == 0
                                     : best_.score.loose == 0;
    };
    if (before.stopped && maker_.needs_spare_levels() && try_recipe({best_.recipe.ranges, kFarLevels})) return true;

    std::vector<ir::FieldId> fields;
    std::vector<double> constants;
    if (before.stopped) {
      fields = flow_.behind(best_.probe.stop->pos);
    } else if (before.not_finite > 0) {
      fields = flow_.behind(*best_.probe.overflows.front());
      constants = constants_in(*best_.probe.overflows.front());
    }
    const std::vector<std::optional<ir::Halo>> halos = ir::compute_halos(program_);
    const bool is_located = !fields.empty();
    for (ir::FieldId id = 0; !is_located && id < halos.size(); ++id) {
      if (halos[id]) fields.push_back(id);
    }
    return try_each(fields, constants, is_met) || try_together(fields, is_met);
  }

  /// Works on each condition that was reached, and has gone only one way.
  bool cover() {
    bool improved = false;
    for (const ir::Expr* condition : conditions_of(program_)) {
      const auto is_met = [&] {
        const auto ways = best_.probe.outcomes.find(condition);
        return ways == best_.probe.outcomes.end() || ways->second == 3 || !best_.score.is_sound();
      };
      if (is_met() || !covered_.insert(condition).second) continue;
      std::vector<ir::FieldId> fields = flow_.behind(*condition);
      fields.resize(std::min(fields.size(), kNearest));
      improved |= try_each(fields, constants_for(*condition), is_met);
    }
    return improved;
  }

  /// Its own and, since it may only read a mask, those that are stored in the masks that it reads.
  [[nodiscard]] std::vector<double> constants_for(const ir::Expr& condition) const {
    std::vector<double> constants = constants_in(condition);
    ir::for_each_stmt(program_, [&](const ir::Stmt& stmt) {
      const auto* assign = std::get_if<ir::Assign>(&stmt.node);
      bool is_read = false;
      if (!assign || assign->value->type != Type::Bool) return;
      ir::for_each_expr(std::make_shared<const ir::Expr>(condition), [&](const ir::Expr& expr) {
        const auto* read = std::get_if<ir::Read>(&expr.node);
        is_read |= read && read->access.field == assign->target.field;
      });
      if (is_read) std::ranges::copy(constants_in(*assign->value), std::back_inserter(constants));
    });
    return constants;
  }

  const ir::Program& program_;
  std::vector<Recipe>& unwritten_;
  const ValueRanges& given_;
  bool seeks_tight_bounds_;
  double widest_usual_;  ///< Over a field's size.
  CallMaker maker_;
  std::int64_t levels_;
  Flow flow_;
  Attempt best_;
  std::set<const ir::Expr*> covered_;  ///< The conditions that have had their turn.
  std::int64_t work_ = 0;
};

/// Whether a level depends on how many others there are.
bool spans_levels(const ir::Program& program) {
  bool spans =
      std::ranges::any_of(program.computations, [](const auto& each) { return each.order != ir::Order::Parallel; });
  ir::for_each_stmt(program, [&](const ir::Stmt& stmt) {
    spans |= std::holds_alternative<ir::Scan>(stmt.node) || std::holds_alternative<ir::Reduce>(stmt.node);
    ir::for_each_operand(stmt, [&](const ir::ExprRef& operand) {
      ir::for_each_expr(operand, [&](const ir::Expr& expr) {
        spans |= is_integer(expr.type) && !std::holds_alternative<ir::Literal>(expr.node);
      });
    });
  });
  return spans;
}

/// Nothing if the stencil does not fit that domain.
std::optional<Attempt> improve_on(const ir::Program& program, const CallRequest& request, ir::Index3 domain,
                                  const Recipe& start, bool covering, std::vector<Recipe>& unwritten) try {
  return Search(program, request, domain, unwritten).improve(start, covering);
} catch (const InputError&) {
  return std::nullopt;
}

/// Searches on a few columns. What it changes, or what depends on integers, is then tried on more, where rare values
/// show.
Recipe choose_recipe(const ir::Program& program, const CallRequest& request, ir::Index3 domain,
                     std::vector<Recipe>& unwritten) {
  const std::int64_t least = ir::least_levels(program);
  const bool tall = spans_levels(program);
  const ir::Index3 wide{std::min(domain.i, kDefaultDomain.i), std::min(domain.j, kDefaultDomain.j),
                        std::min(domain.k, std::max(least, kMostLevels))};
  const ir::Index3 narrow{std::min<std::int64_t>(wide.i, tall ? 3 : 8), std::min<std::int64_t>(wide.j, tall ? 3 : 8),
                          tall ? wide.k : std::min(wide.k, least + kLevelsWithoutSweep)};
  const Recipe usual{request.ranges};
  const std::optional<Attempt> first = improve_on(program, request, narrow, usual, true, unwritten);
  const bool has_integers =
      std::ranges::any_of(program.fields, [](const auto& field) { return is_integer(field.type); });
  if (first && (narrow == wide || (first->recipe == usual && !has_integers)))
    return first->score.stopped ? usual : first->recipe;
  const std::optional<Attempt> second =
      improve_on(program, request, wide, first ? first->recipe : usual, !first, unwritten);
  return second && !second->score.stopped ? second->recipe : usual;
}

}  // namespace

RandomCall random_call(const ir::Program& program, const CallRequest& request) {
  ir::Index3 domain = kDefaultDomain;
  domain.k = std::max(domain.k, ir::least_levels(program));
  domain = request.domain.value_or(domain);
  const CallMaker maker(program, domain, request.origins, request.seed);
  static_cast<void>(maker.outline({request.ranges}));  // An absurd request is refused before any search.
  std::vector<Recipe> unwritten;
  const Recipe recipe = choose_recipe(program, request, domain, unwritten);
  // Such a read may be a fault of the stencil's, which inputs that avoid it would hide.
  if (std::ssize(unwritten) > kMostSuspects) unwritten.resize(kMostSuspects);
  for (const Recipe& suspect : unwritten) {
    ir::Call call = maker.make(suspect);
    const std::optional<Diagnostic> stop = interp::run_probe(program, call, {kLoopSteps}).stop;
    if (!is_unwritten_read(stop)) continue;
    if (suspect.ranges == request.ranges) return {std::move(call), suspect.ranges};
    return {maker.make(recipe), recipe.ranges, {on_other_inputs(program, *stop, suspect.ranges)}};
  }
  return {maker.make(recipe), recipe.ranges};
}

}  // namespace plumbline::verify
