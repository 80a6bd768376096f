#include "fuzz/features.h"

#include <fmt/core.h>

#include <array>
#include <sstream>

#include "ir/extents.h"
#include "ir/overloaded.h"

namespace plumbline::fuzz {
namespace {

using enum Feature;

struct Entry {
  Feature feature;
  std::string_view name, summary;
  std::array<FeatureSet, 2> needs{};
};

constexpr FeatureSet kLoops{While, For}, kSweeps{Forward, Backward};

constexpr std::array<Entry, kFeatureCount> kEntries{{
    {Forward, "forward", "a FORWARD computation"},
    {Backward, "backward", "a BACKWARD computation"},
    {Intervals, "intervals", "a block on part of the column"},
    {InPlace, "in-place", "a parameter that is both read and written"},
    {IjOffset, "ij-offset", "a read at an I or J offset"},
    {Extended, "extended", "a statement that runs beyond the domain", {{{IjOffset}}}},
    {KOffset, "k-offset", "a read at a constant K offset"},
    {VariableK, "variable-k", "a read or write at a run-time K offset"},
    {AbsoluteK, "absolute-k", "a read with `.at(K=...)`"},
    {KWrite, "k-write", "a write at a K offset", {{kSweeps, {Intervals}}}},
    {Level, "level", "`K` as a value"},
    {If, "if", "an `if` statement"},
    {Select, "select", "a conditional expression"},
    {While, "while", "a `while` loop"},
    {For, "for", "a `for` loop"},
    {NestedLoop, "nested-loop", "a loop inside a loop", {{kLoops}}},
    {MaskedLoop, "masked-loop", "a loop inside an `if`", {{kLoops, {If}}}},
    {Region, "region", "a horizontal region"},
    {Scan, "scan", "a scan"},
    {TupleCarry, "tuple-carry", "a scan with several carries", {{{Scan}}}},
    {ScanLoop, "scan-loop", "a loop inside a scan", {{kLoops, {Scan}}}},
    {Reduction, "reduction", "a reduction"},
    {DataDims, "data-dims", "a field with spatial axes and data dimensions"},
    {RuntimeIndex, "runtime-index", "a data index that is not a literal", {{{DataDims, Table}}}},
    {RuntimeIndexWrite, "runtime-index-write", "a write at such an index", {{{DataDims}, {RuntimeIndex}}}},
    {Table, "table", "a global table"},
    {FlatField, "flat-field", "a field that lacks an axis, other than a reduction's result"},
    {FlatWrite, "flat-write", "an assignment to an IJ field", {{kSweeps, {FlatField}}}},
    {FlatTemporary, "flat-temporary", "an assignment to an IJ temporary", {{{FlatWrite}}}},
    {Float32, "float32", "a float32 value"},
    {NarrowInt, "narrow-int", "an int8 or int16 field"},
    {BoolField, "bool-field", "a bool field or scalar"},
    {Literal32, "literal32", "32-bit literal precision"},
    {Cast, "cast", "a written cast"},
    {Divide, "divide", "`/`"},
    {Modulo, "modulo", "`%`"},
    {Power, "power", "`**`"},
    {Rounding, "rounding", "`floor`, `ceil`, `trunc` or a `round`"},
    {Library, "library", "`sqrt` or a transcendental function"},
    {Function, "function", "a call of a GTScript function"},
    {External, "external", "an external, or `if __INLINED`"},
    {Vector, "vector", "a whole-vector assignment", {{{DataDims}}}},
    {CollidingNames, "colliding-names", "names that generated C++ or CUDA might use itself"},
    {SignedModulo, "signed-modulo", "`%` on operands of either sign", {{{Modulo}}}},
    {SpecialValues, "special-values", "NaN, infinities, signed zeros and subnormals among the inputs"},
}};

constexpr bool in_order() {
  for (int n = 0; n < kFeatureCount; ++n) {
    if (kEntries[n].feature != static_cast<Feature>(n)) return false;
  }
  return true;
}
static_assert(in_order());

const Entry& entry_of(Feature feature) { return kEntries[static_cast<std::size_t>(feature)]; }

class FeatureCollector {
 public:
  explicit FeatureCollector(const ir::Program& program)
      : program_(program), written_(ir::written_fields(program)), reduced_(program.fields.size()) {}

  FeatureSet collect() {
    note(Literal32, program_.literal_int == ir::Type::Int32 || program_.literal_float == ir::Type::Float32);
    for (const ir::Computation& computation : program_.computations) {
      note(Forward, computation.order == ir::Order::Forward);
      note(Backward, computation.order == ir::Order::Backward);
      for (const ir::Block& block : computation.blocks) {
        note(Intervals, block.interval != ir::Interval{});
        for (const ir::StmtRef& stmt : block.body) add(*stmt, {});
      }
    }
    for (const ir::PlacedUse& placed : ir::placed_uses(program_, ir::compute_extents(program_))) {
      note(Extended, placed.range != ir::Extent{});
      add(placed.use);
    }
    return found_;
  }

 private:
  void note(Feature feature, bool present = true) {
    if (present) found_.add(feature);
  }

  /// `around` holds the features of the statements that enclose this one.
  void add(const ir::Stmt& stmt, FeatureSet around) {
    const auto enter = [&](Feature feature) { note(feature), around.add(feature); };
    const auto loop = [&](Feature feature) {
      note(NestedLoop, !(around & kLoops).empty());
      note(MaskedLoop, around.has(If));
      note(ScanLoop, around.has(Scan));
      enter(feature);
    };
    std::visit(Overloaded{
                   [&](const ir::Assign&) {},
                   [&](const ir::If&) { enter(If); },
                   [&](const ir::While&) { loop(While); },
                   [&](const ir::For&) { loop(For); },
                   [&](const ir::Region&) { enter(Region); },
                   [&](const ir::Scan& scan) { enter(Scan), note(TupleCarry, scan.members.size() > 1); },
                   [&](const ir::Reduce& reduce) {
                     note(Reduction);
                     for (const ir::FieldId target : reduce.targets) reduced_[target] = true;
                   },
               },
               stmt.node);
    ir::for_each_operand(
        stmt, [&](const ir::ExprRef& root) { ir::for_each_expr(root, [&](const ir::Expr& expr) { add(expr); }); });
    ir::for_each_body(stmt, [&](const ir::Body& body) {
      for (const ir::StmtRef& nested : body) add(*nested, around);
    });
  }

  void add(const ir::Expr& expr) {
    note(Float32, expr.type == ir::Type::Float32);
    std::visit(Overloaded{
                   [&](const ir::Literal&) {},
                   [&](const ir::Read&) {},
                   [&](const ir::Level&) { note(Level); },
                   [&](const ir::Cast& cast) { note(Cast, cast.written); },
                   [&](const ir::Unary& unary) {
                     note(Rounding, unary.op >= ir::UnaryOp::Floor && unary.op <= ir::UnaryOp::RoundAway);
                     note(Library, unary.op >= ir::UnaryOp::Sqrt);
                   },
                   [&](const ir::Binary& binary) {
                     note(Divide, binary.op == ir::BinaryOp::Divide);
                     note(Modulo, binary.op == ir::BinaryOp::Modulo);
                     note(Power, binary.op == ir::BinaryOp::Power);
                   },
                   [&](const ir::Select&) { note(Select); },
               },
               expr.node);
  }

  void add(const ir::Use& use) {
    const ir::Access& access = use.access;
    const ir::Field& field = program_.fields[access.field];
    note(NarrowInt, field.type == ir::Type::Int8 || field.type == ir::Type::Int16);
    note(BoolField, field.type == ir::Type::Bool);
    note(InPlace, !use.writes && ir::is_parameter(field.role) && written_[access.field]);
    note(IjOffset, access.offset.i != 0 || access.offset.j != 0);
    note(KOffset, !use.writes && access.offset.k != 0);
    note(KWrite, use.writes && (access.offset.k != 0 || access.level));
    note(access.absolute ? AbsoluteK : VariableK, access.level != nullptr);
    for (const ir::ExprRef& index : access.indices) {
      const bool runtime = !std::holds_alternative<ir::Literal>(index->node);
      note(field.axes == ir::Axes{} ? Table : DataDims);
      note(RuntimeIndex, runtime);
      note(RuntimeIndexWrite, runtime && use.writes);
    }
    const bool flat = field.axes != ir::kIJK && field.axes != ir::Axes{};
    if (!flat || field.role == ir::Role::ScanLocal || reduced_[access.field]) return;
    note(FlatField);
    note(FlatWrite, use.writes);
    note(FlatTemporary, use.writes && field.role == ir::Role::Temporary);
  }

  const ir::Program& program_;
  std::vector<bool> written_, reduced_;
  FeatureSet found_;
};

[[noreturn]] void refuse(std::string message, std::string help) {
  throw ir::InputError({{}, std::move(message), std::move(help), "bad-features"});
}

std::string spell(FeatureSet features, std::string_view separator) {
  std::string text;
  for (const Feature feature : features.list())
    text += fmt::format("{}{}", text.empty() ? "" : separator, name_of(feature));
  return text;
}

}  // namespace

std::string_view name_of(Feature feature) { return entry_of(feature).name; }
std::string_view summary_of(Feature feature) { return entry_of(feature).summary; }

std::optional<Feature> feature_named(std::string_view name) {
  for (const Entry& entry : kEntries) {
    if (entry.name == name) return entry.feature;
  }
  return std::nullopt;
}

std::vector<Feature> FeatureSet::list() const {
  std::vector<Feature> members;
  for (const Entry& entry : kEntries) {
    if (has(entry.feature)) members.push_back(entry.feature);
  }
  return members;
}

std::vector<FeatureSet> prerequisites_of(Feature feature) {
  std::vector<FeatureSet> needs;
  for (const FeatureSet any : entry_of(feature).needs) {
    if (!any.empty()) needs.push_back(any);
  }
  return needs;
}

FeatureSet with_dependants(FeatureSet excluded) {
  const FeatureSet before = excluded;
  for (const Entry& entry : kEntries) {
    for (const FeatureSet any : prerequisites_of(entry.feature)) {
      if ((any - excluded).empty()) excluded.add(entry.feature);
    }
  }
  return excluded == before ? excluded : with_dependants(excluded);
}

FeatureSet features_of(const ir::Program& program) { return FeatureCollector(program).collect(); }

FeatureFilter parse_features(std::string_view list) {
  std::string words(list);
  std::replace(words.begin(), words.end(), ',', ' ');
  std::istringstream stream(words);
  FeatureFilter filter;
  for (std::string word; stream >> word;) {
    const std::size_t prefix = word.starts_with("no-") ? 3 : word.starts_with('-') ? 1 : 0;
    const std::optional<Feature> feature = feature_named(word.substr(prefix));
    if (!feature) {
      refuse(fmt::format("there is no feature called `{}`", word.substr(prefix)),
             fmt::format("the features are {}", spell(FeatureSet::all(), ", ")));
    }
    (prefix > 0 ? filter.excluded : filter.included).add(*feature);
  }
  const FeatureSet impossible = with_dependants(filter.excluded);
  for (const Feature feature : (filter.included & impossible).list()) {
    std::string cause = "is excluded too";
    for (const FeatureSet any : prerequisites_of(feature)) {
      if ((any - impossible).empty()) cause = fmt::format("needs `{}`, which the list rules out", spell(any, "` or `"));
    }
    refuse(fmt::format("`{}` is asked for, but {}", name_of(feature), cause), "drop one of the two from the list");
  }
  return filter;
}

}  // namespace plumbline::fuzz
