#include "fuzz/details.h"

#include <algorithm>
#include <limits>

#include "fuzz/generator/draft.h"
#include "fuzz/sweep/write.h"
#include "ir/spelling.h"
#include "ir/walk.h"
#include "support/overloaded.h"

namespace plumbline::fuzz {
namespace {

using namespace ir;
using Words = std::vector<std::string>;

Words with(Words places, const char* place) {
  places.emplace_back(place);
  return places;
}

/// Whether what the condition reads changes before the body's last store.
bool updates_early(const While& loop) {
  std::set<FieldId> tested;
  for (const Use& use : uses_of({While{loop.condition}})) tested.insert(use.access.field);
  bool updated = false;
  for (const Use& use : uses_of({loop})) {
    if (use.writes && updated) return true;
    updated |= use.writes && tested.contains(use.access.field);
  }
  return false;
}

/// Whether a narrow domain leaves it out.
bool is_inner(const Span& span) {
  return (span.start && !span.start->from_end && span.start->offset > 0) ||
         (span.end && span.end->from_end && span.end->offset < 0);
}

class Collector {
 public:
  explicit Collector(const Program& program) : program_(program) {}

  std::multiset<std::string> collect() {
    note("several-computations", program_.computations.size() > 1);
    note("external", program_.pos.source && program_.pos.source->text.find("__externals__") != std::string::npos);
    // Printing renames it, so a shrunk program keeps this only if its fault lies in the text.
    note(program_.name, program_.name.starts_with(sweep::kSpelled));
    for (const Field& field : program_.fields) {
      note("colliding-name", generator::may_collide(field.name));
      note("non-ascii-name", std::ranges::any_of(field.name, [](unsigned char c) { return c > 127; }));
      note("temporary", field.role == Role::Temporary);
      note("filled-temporary", field.fill != nullptr);
    }
    for (const Computation& computation : program_.computations) {
      note("several-blocks", computation.blocks.size() > 1);
      for (const Block& block : computation.blocks) add(block);
    }
    return found_;
  }

 private:
  void note(const std::string& detail, bool present = true) {
    if (present) found_.insert(detail);
  }

  void note_at(const std::string& atom, const Words& places) {
    for (const std::string& place : places) found_.insert(atom + "@" + place);
  }

  void add(const Block& block) {
    note("intervals", block.interval != Interval{});
    written_.clear();
    for (const StmtRef& stmt : block.body) {
      for (const Use& use : uses_of(*stmt)) {
        if (use.writes) written_.insert(use.access.field);
      }
    }
    add(block.body, {});
  }

  /// `around` names the statements that enclose these.
  void add(const Body& body, const Words& around) {
    const Assign* last = nullptr;
    for (const StmtRef& stmt : body) {
      const bool inlined = stmt->pos.line < program_.pos.line && std::ranges::count(around, "scan") == 0;
      if (inlined) note("call"), note_at("call", around);
      const auto* assign = std::get_if<Assign>(&stmt->node);
      note("vector",
           last && assign && last->value->pos.line == assign->value->pos.line && !assign->target.indices.empty());
      last = assign;
      add(*stmt, around);
    }
  }

  void add(const Stmt& stmt, const Words& around) {
    constexpr const char* kKinds[] = {"assign", "if", "while", "for", "region", "scan", "reduction"};
    const std::string kind = kKinds[stmt.node.index()];
    if (const auto* assign = std::get_if<Assign>(&stmt.node)) {
      add(assign->target, "target-", around);
      add(*assign->value, around, false);
      return;
    }
    note_at(kind, around);
    if (const auto* branch = std::get_if<If>(&stmt.node)) note("else", !branch->else_body.empty());
    if (const auto* loop = std::get_if<While>(&stmt.node)) note("early-update", updates_early(*loop));
    if (const auto* region = std::get_if<Region>(&stmt.node))
      note("inner-region", is_inner(region->i) || is_inner(region->j));
    for_each_operand(stmt, [&](const ExprRef& root) { add(*root, with(around, (kind + "-head").c_str()), false); });
    for_each_body(stmt, [&](const Body& body) { add(body, with(around, kind.c_str())); });
  }

  /// `side` is `target-` for a write.
  void add(const Access& access, const std::string& side, const Words& places) {
    const Field& field = program_.fields[access.field];
    const std::pair<const char*, bool> marks[] = {
        {"shifted", access.offset.i != 0 || access.offset.j != 0},
        {"k-shifted", access.offset.k != 0},
        {access.absolute ? "absolute-k" : "variable-k", access.level != nullptr},
        {"indexed", !access.indices.empty()},
        {"flat", field.axes != kIJK && field.role != Role::Scalar && field.role != Role::ScanLocal},
        {"scalar", field.role == Role::Scalar}};
    Words held;
    for (const auto& [mark, present] : marks) {
      if (!present) continue;
      note_at(side + mark, places);
      for (const std::string& other : held) note(side + other + "&" + mark);
      note(side + "temporary&" + mark, field.role == Role::Temporary);
      note(std::string("written&") + mark, side.empty() && written_.contains(access.field));
      held.emplace_back(mark);
    }
    // A subscript of a target counts as one of a read too, since most faults show in both.
    const auto add_subscript = [&](const ExprRef& subscript, const std::string& place) {
      add(*subscript,
          side.empty() ? with(places, place.c_str()) : with(with(places, place.c_str()), (side + place).c_str()),
          false);
    };
    if (access.level) add_subscript(access.level, "level");
    for (const ExprRef& index : access.indices) add_subscript(index, "index");
  }

  static std::string atom_of(const Cast& cast, Type to) {
    const Type from = cast.operand->type;
    if (from == Type::Bool) return "bool-to-number";
    if (to == Type::Bool) return "number-to-bool";
    if (to < from) return is_float(to) ? "float-narrowing" : is_float(from) ? "float-to-int" : "int-narrowing";
    return is_integer(from) && to == Type::Float32 ? "int-to-float32" : "";
  }

  static std::string atom_of(const Binary& binary, Type type) {
    const std::string kind = is_float(type) ? "float-" : "int-";
    if (binary.op == BinaryOp::Min || binary.op == BinaryOp::Max) return "min-max";
    if (binary.op == BinaryOp::Modulo) return kind + "modulo";
    if (binary.op == BinaryOp::Power) return kind + "power";
    return binary.op == BinaryOp::And || binary.op == BinaryOp::Or ? "logic" : "";
  }

  static std::string atom_of(const Literal& literal, Type type) {
    if (const auto* whole = std::get_if<std::int64_t>(&literal.value)) {
      return *whole > std::int64_t{1} << 53                      ? "huge-literal"
             : *whole > std::numeric_limits<std::int32_t>::max() ? "long-literal"
                                                                 : "";
    }
    return type == Type::Float32 ? "float32-literal" : "";
  }

  void add(const Expr& expr, const Words& places, bool is_operand) {
    const std::string atom = ir::visit_gtscript(
        Overloaded{[&](const Read&) -> std::string { return ""; }, [&](const Level&) -> std::string { return "k"; },
                   [&](const Select&) -> std::string { return "select"; },
                   [&](const Unary& unary) -> std::string {
                     return unary.op <= UnaryOp::Abs ? std::string(spelling_of(unary.op)) : "";
                   },
                   [&](const auto& node) { return atom_of(node, expr.type); }},
        expr.node);
    if (!atom.empty()) note(atom), note_at(atom, places);
    note(atom + "@operand", is_operand && (atom == "select" || atom == "not"));
    if (const auto* read = std::get_if<Read>(&expr.node)) {
      const bool varies = program_.fields[read->access.field].role != Role::Scalar;
      for (const std::string& place : places)
        note("read@" + place, varies && (place.ends_with("index") || place.ends_with("level")));
      return add(read->access, "", places);
    }
    const auto* binary = std::get_if<Binary>(&expr.node);
    const auto* unary = std::get_if<Unary>(&expr.node);
    const bool is_operator = (binary && atom != "min-max") || (unary && unary->op <= UnaryOp::Not) || atom == "select";
    (void)map_operands(std::make_shared<const Expr>(expr), [&](const ExprRef& operand) {
      add(*operand, places, is_operator);
      return operand;
    });
  }

  const Program& program_;
  std::set<FieldId> written_;  ///< In the current block.
  std::multiset<std::string> found_;
};

}  // namespace

std::multiset<std::string> details_of(const Program& program) { return Collector(program).collect(); }

}  // namespace plumbline::fuzz
