#include "ir/features.h"

#include <fmt/format.h>

#include <array>

#include "ir/extents.h"
#include "support/overloaded.h"

namespace plumbline::ir {
namespace {

using enum Feature;

struct Entry {
  Feature feature;
  std::string_view name, summary;
  std::array<FeatureSet, 3> needs{};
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
    {HorizontalReduction, "horizontal-reduction", "a reduction along I or J", {{{Reduction}}}},
    {PartialReduction, "partial-reduction", "a reduction that leaves an axis", {{{Reduction}}}},
    {RuntimeBound, "runtime-bound", "a `for` loop whose range is not constant", {{{For}}}},
    {Integer, "integer", "an integer or a bool that is not a literal"},
    {MinMax, "min-max", "`min` or `max` of two values"},
    {Function, "function", "a call of a GTScript function"},
    {External, "external", "an external, or `if __INLINED`"},
    {Vector, "vector", "a whole-vector assignment", {{{DataDims}}}},
    {Fold, "fold", "a `for` loop that only reduces over a data dimension", {{{For}, {RuntimeIndex}}}},
    {CollidingNames, "colliding-names", "names that generated C++ or CUDA might use itself"},
    {SignedModulo, "signed-modulo", "`%` on operands of either sign", {{{Modulo}}}},
    {SpecialValues, "special-values", "NaN, infinities, signed zeros and subnormals among the inputs"},
    {Limiter, "limiter", "a limiter whose inexact operands tie", {{{MinMax, If, Select}, {MinMax, Integer}}}},
    {Clipping, "clipping", "a value near 0 that is clipped there", {{{MinMax, If, Select}, {MinMax, Integer}}}},
    {Cancellation, "cancellation", "a difference in which most digits cancel"},
    {FillValues, "fill-values", "values such as 1e20 or -9999 under a mask", {{{If, Select}, {Integer}}}},
    {MixedScales, "mixed-scales", "fields whose sizes lie many powers of ten apart"},
    {LongRecurrence,
     "long-recurrence",
     "a stable recurrence over 60 to 140 levels",
     {{{Forward, Backward, Scan}, {KOffset, Scan}, {Intervals, InPlace, Scan}}}},
    {Sorting, "sorting", "inexact values that tie, put in order by comparisons", {{{If, Select}, {Integer}}}},
}};

constexpr bool in_order() {
  for (int n = 0; n < kFeatureCount; ++n) {
    if (kEntries[n].feature != static_cast<Feature>(n)) return false;
  }
  return true;
}
static_assert(in_order());

const Entry& entry_of(Feature feature) { return kEntries[static_cast<std::size_t>(feature)]; }

bool is_constant(const ExprRef& root) {
  bool constant = true;
  for_each_expr(root, [&](const Expr& expr) {
    constant &= !std::holds_alternative<Read>(expr.node) && !std::holds_alternative<ir::Level>(expr.node);
  });
  return constant;
}

class FeatureCollector {
 public:
  explicit FeatureCollector(const Program& program)
      : program_(program), written_(written_fields(program)), reduced_(program.fields.size()) {}

  FeatureSet collect() {
    note(Literal32, program_.literal_int == Type::Int32 || program_.literal_float == Type::Float32);
    for (const Computation& computation : program_.computations) {
      note(Forward, computation.order == Order::Forward);
      note(Backward, computation.order == Order::Backward);
      for (const Block& block : computation.blocks) {
        note(Intervals, block.interval != Interval{});
        for (const StmtRef& stmt : block.body) add(*stmt, {});
      }
    }
    for (const PlacedUse& placed : placed_uses(program_, compute_extents(program_))) {
      note(Extended, placed.range != Extent{});
      add(placed.use);
    }
    return found_;
  }

 private:
  void note(Feature feature, bool present = true) {
    if (present) found_.add(feature);
  }

  /// `around` holds the features of the statements that enclose this one.
  void add(const Stmt& stmt, FeatureSet around) {
    const auto enter = [&](Feature feature) { note(feature), around.add(feature); };
    const auto loop = [&](Feature feature) {
      note(NestedLoop, !(around & kLoops).empty());
      note(MaskedLoop, around.has(If));
      note(ScanLoop, around.has(Scan));
      enter(feature);
    };
    visit_gtscript(Overloaded{
                       [&](const Assign&) {},
                       [&](const ir::If&) { enter(If); },
                       [&](const ir::While&) { loop(While); },
                       [&](const ir::For& counted) {
                         loop(For);
                         for (const ExprRef& bound : {counted.start, counted.stop, counted.step}) {
                           note(RuntimeBound, !is_constant(bound));
                         }
                       },
                       [&](const ir::Region&) { enter(Region); },
                       [&](const ir::Scan& scan) { enter(Scan), note(TupleCarry, scan.members.size() > 1); },
                       [&](const Reduce& reduce) {
                         note(Reduction);
                         note(HorizontalReduction, reduce.over.i || reduce.over.j);
                         note(PartialReduction, reduce.over != kIJK);
                         for (const FieldId target : reduce.targets) reduced_[target] = true;
                       },
                   },
                   stmt.node);
    for_each_operand(stmt, [&](const ExprRef& root) { for_each_expr(root, [&](const Expr& expr) { add(expr); }); });
    for_each_body(stmt, [&](const Body& body) {
      for (const StmtRef& nested : body) add(*nested, around);
    });
  }

  void add(const Expr& expr) {
    note(Float32, expr.type == Type::Float32);
    note(Integer, !is_float(expr.type) && !std::holds_alternative<Literal>(expr.node));
    visit_gtscript(Overloaded{
                       [&](const Literal&) {},
                       [&](const Read&) {},
                       [&](const ir::Level&) { note(Level); },
                       [&](const ir::Cast& cast) { note(Cast, cast.written); },
                       [&](const Unary& unary) {
                         note(Rounding, unary.op >= UnaryOp::Floor && unary.op <= UnaryOp::RoundAway);
                         note(Library, unary.op >= UnaryOp::Sqrt);
                       },
                       [&](const Binary& binary) {
                         note(Divide, binary.op == BinaryOp::Divide);
                         note(Modulo, binary.op == BinaryOp::Modulo);
                         note(Power, binary.op == BinaryOp::Power);
                         note(MinMax, binary.op == BinaryOp::Min || binary.op == BinaryOp::Max);
                       },
                       [&](const ir::Select&) { note(Select); },
                   },
                   expr.node);
  }

  void add(const Use& use) {
    const Access& access = use.access;
    const Field& field = program_.fields[access.field];
    note(NarrowInt, field.type == Type::Int8 || field.type == Type::Int16);
    note(BoolField, field.type == Type::Bool);
    note(InPlace, !use.writes && is_parameter(field.role) && written_[access.field]);
    note(IjOffset, access.offset.i != 0 || access.offset.j != 0);
    note(KOffset, !use.writes && access.offset.k != 0);
    note(KWrite, use.writes && (access.offset.k != 0 || access.level));
    note(access.absolute ? AbsoluteK : VariableK, access.level != nullptr);
    for (const ExprRef& index : access.indices) {
      const bool runtime = !std::holds_alternative<Literal>(index->node);
      note(field.axes == Axes{} ? Table : DataDims);
      note(RuntimeIndex, runtime);
      note(RuntimeIndexWrite, runtime && use.writes);
    }
    const bool flat = field.axes != kIJK && field.axes != Axes{};
    if (!flat || field.role == Role::ScanLocal || reduced_[access.field]) return;
    note(FlatField);
    note(FlatWrite, use.writes);
    note(FlatTemporary, use.writes && field.role == Role::Temporary);
  }

  const Program& program_;
  std::vector<bool> written_, reduced_;
  FeatureSet found_;
};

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

FeatureSet features_of(const Program& program) { return FeatureCollector(program).collect(); }

std::string spell(FeatureSet features, std::string_view separator) {
  std::string text;
  for (const Feature feature : features.list())
    text += fmt::format("{}{}", text.empty() ? "" : separator, name_of(feature));
  return text;
}

}  // namespace plumbline::ir
