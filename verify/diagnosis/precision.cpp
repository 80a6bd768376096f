#include "verify/diagnosis/precision.h"

#include <algorithm>
#include <set>
#include <span>

#include "interp/reach.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "verify/judge/numbers.h"

namespace plumbline::verify {
namespace {

using ir::ExprRef;
using Chosen = std::function<bool(const ir::Stmt&)>;

constexpr std::size_t kMostCulprits = 5;
constexpr std::size_t kFirstGroups = 100, kGroupsKept = 8, kPartsOfAGroup = 4;
/// A line is blamed if it alone makes this share of the whole error.
constexpr double kBlamedShare = 0.05;

ExprRef narrowed(const ExprRef& expr) {
  ir::Expr copy = *ir::map_operands(expr, narrowed);
  const bool is_leaf = ir::field_read_by(copy) || std::holds_alternative<ir::Literal>(copy.node);
  if (copy.type == Type::Float64 && !is_leaf) copy.type = Type::Float32;
  const ExprRef rebuilt = std::make_shared<const ir::Expr>(std::move(copy));
  if (rebuilt->type != Type::Float64) return rebuilt;
  if (const auto* literal = std::get_if<ir::Literal>(&expr->node)) {
    return ir::make_float(static_cast<float>(std::get<double>(literal->value)), Type::Float32, expr->pos);
  }
  return ir::make_cast(Type::Float32, rebuilt, expr->pos);
}

ir::Body narrowed_body(const ir::Body& body, const Chosen& chosen) {
  ir::Body rebuilt;
  for (const ir::StmtRef& stmt : body) {
    const auto rewrite = [&](const ExprRef& expr) {
      if (!chosen(*stmt)) return expr;
      // A reduction adds up in the type of its value.
      return std::holds_alternative<ir::Reduce>(stmt->node) ? narrowed(expr) : ir::convert(expr->type, narrowed(expr));
    };
    rebuilt.push_back(
        ir::map_parts(*stmt, rewrite, [&](const ir::Body& inner) { return narrowed_body(inner, chosen); }));
  }
  return rebuilt;
}

using Line = std::pair<const Source*, std::int64_t>;
Line line_of(const SourcePos& pos) { return {pos.source.get(), pos.line}; }

std::vector<SourcePos> lines_of(const ir::Program& program) {
  std::set<Line> seen;
  std::vector<SourcePos> lines;
  ir::for_each_stmt(program, [&](const ir::Stmt& stmt) {
    if (seen.insert(line_of(stmt.pos)).second) lines.push_back(stmt.pos);
  });
  return lines;
}

/// Lines in a row, and the error if they alone are in float32.
struct Group {
  std::span<const SourcePos> lines;
  std::optional<double> error;
};

std::vector<Group> split(const std::vector<Group>& groups, std::size_t ways) {
  std::vector<Group> parts;
  for (const Group& group : groups) {
    const std::size_t size = group.lines.size(), count = std::min(ways, size);
    for (std::size_t n = 0; n < count; ++n) {
      const std::size_t first = size * n / count;
      parts.push_back(
          {group.lines.subspan(first, size * (n + 1) / count - first), count == 1 ? group.error : std::nullopt});
    }
  }
  return parts;
}

/// Of the elements that the run changes in either precision, so that a fill value in the halo hides nothing.
long double scale_of(const Array& given, const Array& wide, const Array& narrow) {
  long double scale = 0;
  for (std::int64_t n = 0; n < wide.size(); ++n) {
    const Number value = number_at(wide, n);
    const bool changes = value != number_at(given, n) || value != number_at(narrow, n);
    if (changes && std::isfinite(widened(value))) scale = std::max(scale, std::abs(widened(value)));
  }
  return scale;
}

class Inquiry {
 public:
  Inquiry(const ir::Program& program, const ir::Call& call, const interp::Limits& limits, ir::FieldId id,
          const Array& wide, const Array& narrow)
      : program_(program),
        call_(call),
        limits_(limits),
        id_(id),
        wide_(wide),
        narrow_(narrow),
        scale_(scale_of(call.arguments[id].array, wide, narrow)) {}

  [[nodiscard]] Survival run(double tolerance) const {
    std::int64_t worst = 0;
    for (std::int64_t n = 0; n < wide_.size(); ++n) worst = error_at(narrow_, n) > error_at(narrow_, worst) ? n : worst;
    const double error = error_at(narrow_, worst);
    Survival survival{id_, error, ir::locate(program_, call_, {id_, worst}), error <= tolerance};
    if (survival.survives) return survival;

    std::vector<Culprit>& culprits = survival.culprits;
    culprits = worst_lines(worst);
    std::erase_if(culprits,
                  [&](const Culprit& each) { return each.error < std::min(tolerance, kBlamedShare * error); });
    culprits.resize(std::min(culprits.size(), kMostCulprits));
    return survival;
  }

 private:
  [[nodiscard]] double error_at(const Array& array, std::int64_t index) const {
    const long double distance = distance_between(number_at(array, index), number_at(wide_, index));
    return distance == 0 ? 0 : static_cast<double>(distance / scale_);
  }

  /// The worst first. A run for each line would take the square of a program's length, so a long one is cut into
  /// groups, and only the worst of those are cut further.
  [[nodiscard]] std::vector<Culprit> worst_lines(std::int64_t worst) const {
    const std::vector<SourcePos> lines = lines_of(program_);
    std::vector<Group> groups{{lines}};
    for (std::size_t ways = kFirstGroups;; ways = kPartsOfAGroup) {
      groups = split(groups, ways);
      for (Group& group : groups) {
        if (!group.error) group.error = error_of(group.lines, worst);
      }
      std::ranges::stable_sort(groups, std::greater(), &Group::error);
      groups.resize(std::min(groups.size(), kGroupsKept));
      if (std::ranges::all_of(groups, [](const Group& group) { return group.lines.size() == 1; })) break;
    }
    std::vector<Culprit> culprits;
    for (const Group& group : groups) culprits.push_back({group.lines.front(), *group.error});
    return culprits;
  }

  [[nodiscard]] double error_of(std::span<const SourcePos> lines, std::int64_t worst) const try {
    std::set<Line> chosen;
    for (const SourcePos& line : lines) chosen.insert(line_of(line));
    const ir::Field& field = program_.fields[id_];
    const ir::Grid grid = ir::grid_of(program_, call_, id_);
    const ir::Program changed =
        in_single_precision(program_, [&](const ir::Stmt& stmt) { return chosen.contains(line_of(stmt.pos)); });
    const Array result =
        std::move(interp::run_ieee(changed, call_, limits_, interp::column_holding(program_, call_, {id_, worst}))
                      .at(field.name));
    const std::int64_t first = grid.start_of_column(grid.column_of(worst).value());
    double error = 0;
    for (std::int64_t n = first; n < first + grid.column_length(); ++n) error = std::max(error, error_at(result, n));
    return error;
  } catch (const NoMeaning&) {
    return interp::kInfinity;
  }

  const ir::Program& program_;
  const ir::Call& call_;
  const interp::Limits& limits_;
  ir::FieldId id_;
  const Array &wide_, &narrow_;
  long double scale_;
};

}  // namespace

ir::ExprRef in_single_precision(const ir::ExprRef& expr) { return narrowed(expr); }

ir::Program in_single_precision(const ir::Program& program, const Chosen& chosen) {
  ir::Program changed = program;
  for (ir::Computation& computation : changed.computations) {
    for (ir::Block& block : computation.blocks) block.body = narrowed_body(block.body, chosen);
  }
  return changed;
}

PrecisionReport try_single_precision(const ir::Program& program, const ir::Call& call, const Arrays& ieee,
                                     double tolerance, const interp::Limits& limits) try {
  const Arrays narrow =
      interp::run_ieee(in_single_precision(program, [](const ir::Stmt&) { return true; }), call, limits);
  PrecisionReport report;
  for (ir::FieldId id = 0; id < call.arguments.size(); ++id) {
    const std::string& name = program.fields[id].name;
    if (ieee.contains(name))
      report.outputs.push_back(Inquiry(program, call, limits, id, ieee.at(name), narrow.at(name)).run(tolerance));
  }
  return report;
} catch (const NoMeaning& stop) {
  return {{}, stop.diagnostic()};
}

}  // namespace plumbline::verify
