#include "verify/diagnosis/exercise.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "ir/walk.h"
#include "support/text.h"

namespace plumbline::verify {
namespace {

/// How the elements of an output differ from what they were.
struct Changes {
  std::int64_t all = 0, not_finite = 0;
};

Changes changes_between(const Array& before, const Array& after) {
  return with_native_type(after.type, [&]<class T>(T) {
    const auto old_values = before.as<T>(), new_values = after.as<T>();
    Changes changes;
    for (std::size_t n = 0; n < new_values.size(); ++n) {
      if (std::memcmp(&new_values[n], &old_values[n], sizeof(T)) == 0) continue;
      ++changes.all;
      changes.not_finite += !std::isfinite(new_values[n]);
    }
    return changes;
  });
}

bool holds_not_finite(const Array& array) {
  return with_native_type(array.type, [&]<class T>(T) {
    return std::ranges::any_of(array.as<T>(), [](T x) { return !std::isfinite(x); });
  });
}

bool differ_in_value(const Array& a, const Array& b) {
  return with_native_type(a.type, [&]<class T>(T) {
    return !std::ranges::equal(a.as<T>(), b.as<T>(),
                               [](T x, T y) { return x == y || (std::isnan(x) && std::isnan(y)); });
  });
}

/// Whether it has one value, whatever the inputs.
bool is_constant(const ir::ExprRef& expr) {
  bool constant = true;
  ir::for_each_expr(expr, [&](const ir::Expr& node) {
    constant &= !std::holds_alternative<ir::Read>(node.node) && !std::holds_alternative<ir::Level>(node.node) &&
                !std::holds_alternative<ir::Pointwise>(node.node);
  });
  return constant;
}

/// Adds the lines of `places`, but for the first, to `warning`.
void note_other_lines(const std::vector<SourcePos>& places, std::string_view words, Diagnostic& warning) {
  std::map<std::string, std::set<int>> others;
  for (const SourcePos& place : std::span(places).subspan(1))
    others[place.source ? place.source->path : ""].insert(place.line);
  for (const auto& [file, numbers] : others) {
    warning.notes.push_back(
        {{}, fmt::format("{} line{} {} of {}", words, numbers.size() > 1 ? "s" : "", fmt::join(numbers, ", "), file)});
  }
}

std::vector<std::string> nearest_parameters(const ir::Program& program, const SourcePos& pos) {
  constexpr std::size_t kMostNames = 4;
  std::vector<std::string> names = parameters_behind(program, pos);
  names.resize(std::min(names.size(), kMostNames));
  return names;
}

class Survey {
 public:
  Survey(const Judge& judge, const Standard& standard, bool inputs_are_random)
      : judge_(judge), program_(judge.program()), inputs_are_random_(inputs_are_random) {
    for (ir::FieldId id = 0; id < judge.call().arguments.size(); ++id) {
      const std::string& name = program_.fields[id].name;
      if (judge.ieee().contains(name) && standard.judges(name)) outputs_.push_back(id);
    }
  }

  Exercise run() && {
    for (const ir::FieldId output : outputs_) check_changes(output);
    check_origins();
    check_statements();
    if (!program_.routine) check_arms();
    check_remainders();
    return std::move(exercise_);
  }

 private:
  [[nodiscard]] const Array& result_of(ir::FieldId id) const { return judge_.ieee().at(program_.fields[id].name); }
  [[nodiscard]] std::string advice_for(const SourcePos& pos) const {
    return inputs_are_random_ ? advice_on_inputs(program_, pos) : "";
  }
  [[nodiscard]] const char* scope() const { return judge_.sample().empty() ? "on these inputs" : "in the sample"; }

  void check_changes(ir::FieldId output) {
    const ir::Field& field = program_.fields[output];
    const Changes changes = changes_between(judge_.call().arguments[output].array, result_of(output));
    // A routine's status flag is seldom set.
    if (changes.all > changes.not_finite || (program_.routine && !is_float(field.type) && field.data_dims.empty()))
      return;
    exercise_.warnings.push_back(
        {field.pos,
         fmt::format("on these inputs `{}` {}, so the verdict says little about it", field.name,
                     changes.all == 0 ? "keeps all its values" : "changes only to NaN or infinities"),
         inputs_are_random_ ? "the inputs were random; give `--range` or `--inputs` with values that suit the stencil"
                            : "use inputs on which the stencil computes something",
         "idle-output"});
  }

  /// One warning a line, for all the outputs that it reaches.
  void check_origins() {
    if (std::ranges::none_of(outputs_, [&](ir::FieldId id) { return holds_not_finite(result_of(id)); })) return;
    std::vector<std::pair<SourcePos, std::map<std::string, std::int64_t>>> lines;
    for (const interp::Origin& origin :
         interp::find_origins(program_, judge_.call(), judge_.limits(), judge_.sample())) {
      if (std::ranges::count(outputs_, origin.output) == 0) continue;
      const SourcePos& pos = origin.expr->pos;
      auto line = std::ranges::find_if(
          lines, [&](const auto& each) { return each.first.source == pos.source && each.first.line == pos.line; });
      if (line == lines.end()) line = lines.insert(line, {pos, {}});
      line->second[program_.fields[origin.output].name] += origin.points;
    }
    for (const auto& [pos, points] : lines) {
      std::vector<std::string> parts;
      for (const auto& [output, count] : points)
        parts.push_back(fmt::format("{} of `{}`", counted(count, "point"), output));
      exercise_.warnings.push_back(
          {pos,
           fmt::format("this makes NaN or an infinity of finite numbers, which reaches {}", fmt::join(parts, " and ")),
           advice_for(pos), "not-finite"});
    }
  }

  /// A function's line counts as run if it did in any call.
  void check_statements() {
    std::set<std::pair<const Source*, int>> seen;
    for (const ir::Stmt* stmt : judge_.coverage().stored) seen.emplace(stmt->pos.source.get(), stmt->pos.line);
    std::vector<SourcePos>& lines = exercise_.never_ran;
    ir::for_each_stmt(program_, [&](const ir::Stmt& stmt) {
      const auto* assign = std::get_if<ir::Assign>(&stmt.node);
      const bool stores =
          assign && !program_.fields[assign->target.field].is_made && !program_.fields[assign->target.field].is_text;
      if (stores && seen.emplace(stmt.pos.source.get(), stmt.pos.line).second) lines.push_back(stmt.pos);
    });
    if (lines.empty()) return;
    exercise_.warnings.push_back(
        {lines[0], fmt::format("this statement never ran {}, so the verdict says nothing about it", scope()),
         advice_for(lines[0]), "never-ran"});
    note_other_lines(lines, "nor did", exercise_.warnings.back());
  }

  /// Likewise, a function's conditional expression has gone each way that it did in any call.
  void check_arms() {
    const auto key_of = [](const ir::Expr& expr) {
      return std::tuple(expr.pos.source.get(), expr.pos.line, expr.pos.column, expr.pos.length);
    };
    std::map<decltype(key_of(ir::Expr{})), int> ways;
    std::vector<const ir::Expr*> selects;
    ir::for_each_expr(program_, [&](const ir::Expr& expr) {
      const auto* select = std::get_if<ir::Select>(&expr.node);
      if (!select || expr.pos.length == 0 || is_constant(select->condition) ||
          !judge_.coverage().outcomes.contains(select->condition.get()))
        return;
      if (!ways.contains(key_of(expr))) selects.push_back(&expr);
      ways[key_of(expr)] |= judge_.coverage().outcomes.at(select->condition.get());
    });
    std::vector<SourcePos> arms;
    std::string advice;
    for (const ir::Expr* expr : selects) {
      const auto& select = std::get<ir::Select>(expr->node);
      const int way = ways.at(key_of(*expr));
      if (way == 3) continue;
      if (arms.empty()) advice = advice_for(select.condition->pos);
      arms.push_back((way == 1 ? select.if_true : select.if_false)->pos);
    }
    if (arms.empty()) return;
    exercise_.warnings.push_back(
        {arms[0], fmt::format("this arm was never chosen {}, so the verdict says nothing about it", scope()), advice,
         "never-chosen"});
    note_other_lines(arms, "nor was one on", exercise_.warnings.back());
  }

  [[nodiscard]] bool depends_on_remainders() const try {
    const Arrays others = interp::run_ieee(program_, judge_.call(), judge_.limits(), judge_.sample(), nullptr,
                                           interp::Remainder::Dividend);
    return std::ranges::any_of(
        outputs_, [&](ir::FieldId id) { return differ_in_value(result_of(id), others.at(program_.fields[id].name)); });
  } catch (const NoMeaning&) {
    return true;
  }

  void check_remainders() {
    const std::set<const ir::Expr*>& met = judge_.coverage().signed_remainders;
    if (met.empty() || !depends_on_remainders()) return;
    std::vector<SourcePos> places;
    ir::for_each_expr(program_, [&](const ir::Expr& expr) {
      if (met.contains(&expr)) places.push_back(expr.pos);
    });
    exercise_.warnings.push_back(
        {places.at(0),
         "the operands of this `%` differ in sign, and the result depends on which sign the backend gives it",
         "GT4Py's `numpy` and `debug` give the divisor's, and its compiled backends the dividend's; `(a % b + b) % b` "
         "is the same on all",
         "remainder-sign"});
    note_other_lines(places, "so do those on", exercise_.warnings.back());
  }

  const Judge& judge_;
  const ir::Program& program_;
  bool inputs_are_random_;
  std::vector<ir::FieldId> outputs_;
  Exercise exercise_;
};

}  // namespace

Exercise exercise_of(const Judge& judge, const Standard& standard, bool inputs_are_random) {
  return Survey(judge, standard, inputs_are_random).run();
}

std::string ranges_behind(const ir::Program& program, const SourcePos& pos, const ValueRanges& ranges) {
  std::vector<std::string> parts;
  for (const std::string& name : nearest_parameters(program, pos)) {
    const ir::Field& field = *std::ranges::find(program.fields, name, &ir::Field::name);
    if (ranges.contains(name) || !is_integer(field.type)) {
      const ValueRange usual = program.routine ? usual_range_in_routine(field) : usual_range(field);
      parts.push_back(fmt::format("{}={}", name, spell(ranges.contains(name) ? ranges.at(name) : usual)));
    }
  }
  return parts.empty() ? "" : fmt::format(", with {}", fmt::join(parts, " and "));
}

std::string advice_on_inputs(const ir::Program& program, const SourcePos& pos) {
  const std::vector<std::string> names = nearest_parameters(program, pos);
  if (names.empty()) return "if the stencil needs others, give `--inputs`";
  return fmt::format("`{}` may need a range: give `--range {}=LO:HI`, or `--inputs`", fmt::join(names, "` or `"),
                     names[0]);
}

}  // namespace plumbline::verify
