#include "fuzz/forms.h"

#include <algorithm>

#include "fuzz/details.h"
#include "fuzz/fortran/forms.h"
#include "fuzz/fortran/specimen.h"
#include "fuzz/next/forms.h"
#include "ir/spelling.h"
#include "ir/walk.h"
#include "support/overloaded.h"

namespace plumbline::fuzz {
namespace {

using namespace ir;

constexpr const char* kInPlace = "in-place";

class Counter {
 public:
  explicit Counter(const Program& program)
      : program_(program), written_(written_fields(program)), forms_(details_of(program)) {}

  std::multiset<std::string> count() {
    forms_.erase("-");  // The details call a negation so.
    for (const Field& field : program_.fields) {
      note("float32", field.type == Type::Float32);
      note("narrow-int", field.type == Type::Int8 || field.type == Type::Int16);
    }
    for (const Computation& computation : program_.computations) {
      note("sequential", computation.order != Order::Parallel);
      note("backward", computation.order == Order::Backward);
    }
    for_each_stmt(program_, [&](const Stmt& stmt) { add(stmt); });
    for_each_expr(program_, [&](const Expr& expr) { add(expr); });
    return forms_;
  }

 private:
  void note(std::string_view form, bool present = true) {
    if (present) forms_.emplace(form);
  }

  void add(const Stmt& stmt) {
    ir::visit_gtscript(Overloaded{
                           [&](const Assign& assign) {
                             add(assign.target);
                             note("k-write", assign.target.offset.k != 0 || assign.target.level);
                           },
                           [&](const If&) { note("if"); },
                           [&](const While&) { note("while"); },
                           [&](const For&) { note("for"); },
                           [&](const Region&) { note("region"); },
                           [&](const Scan& scan) {
                             note("scan");
                             note("backward", !scan.forward);
                             note("tuple-carry", scan.members.size() > 1);
                           },
                           [&](const Reduce& reduce) { note(spelling_of(reduce.kind)); },
                       },
                       stmt.node);
  }

  void add(const Expr& expr) {
    if (const auto* read = std::get_if<Read>(&expr.node)) {
      const Access& access = read->access;
      add(access);
      note(kInPlace,
           written_[access.field] && is_parameter(program_.fields[access.field].role) && access.offset == Offset{});
    }
    if (const auto* cast = std::get_if<Cast>(&expr.node)) note("cast", cast->written);
    if (const auto* binary = std::get_if<Binary>(&expr.node)) note(spelling_of(binary->op));
    if (const auto* unary = std::get_if<Unary>(&expr.node))
      note(unary->op == UnaryOp::Negate ? "negate" : spelling_of(unary->op));
  }

  void add(const Access& access) {
    const Field& field = program_.fields[access.field];
    note("ij-offset", access.offset.i != 0 || access.offset.j != 0);
    note("k-offset", access.offset.k != 0);
    note(access.absolute ? "absolute-k" : "variable-k", access.level != nullptr);
    note("data-dims", !access.indices.empty());
    note("flat-field", field.axes != kIJK && field.axes != Axes{} && field.role != Role::ScanLocal);
    for (const ExprRef& index : access.indices) note("runtime-index", !std::holds_alternative<Literal>(index->node));
  }

  const Program& program_;
  std::vector<bool> written_;
  std::multiset<std::string> forms_;
};

bool adds_or_compares(const std::string& form) {
  const std::optional<BinaryOp> op = binary_op_named(form);
  return op && (*op == BinaryOp::Add || is_comparison(*op));
}

bool is_carrier(const std::string& form) {
  // clang-format off
  static const Forms kCarriers{
      "-", "*", "negate", "and", "or", "not", "logic", "if", "cast", "bool-to-number", "number-to-bool", "temporary",
      "backward", "intervals", "several-blocks", "several-computations", kInPlace};
  // clang-format on
  return adds_or_compares(form) || kCarriers.contains(form) || form.find_first_of("@&") != std::string::npos;
}

}  // namespace

std::multiset<std::string> count_forms(const Program& program) {
  if (program.script) return next::count_forms(program);
  return fortran::is_fortran(program) ? fortran::count_forms(fortran::outline_of(program)) : Counter(program).count();
}

Forms forms_of(const Program& program) {
  const std::multiset<std::string> counted = count_forms(program);
  return {counted.begin(), counted.end()};
}

bool is_operator(const std::string& form) { return binary_op_named(form).has_value(); }

Forms presumed_needs(const Forms& forms) {
  Forms needs = without_chance_updates(forms);
  if (!marks_among(forms).empty()) std::erase_if(needs, adds_or_compares);
  return needs;
}

Forms without_chance_updates(Forms needs) {
  if (!marks_among(needs).empty()) needs.erase(kInPlace);
  return needs;
}

Forms marks_among(const Forms& needs) {
  Forms marks = needs;
  std::erase_if(marks, is_carrier);
  return marks;
}

}  // namespace plumbline::fuzz
