#include "fuzz/next/forms.h"

#include <algorithm>

#include "front/python/phrase.h"
#include "fuzz/next/generator/names.h"
#include "fuzz/next/manuscript.h"
#include "ir/script.h"
#include "ir/spelling.h"
#include "ir/walk.h"

namespace plumbline::fuzz::next {
namespace {

using Counted = std::multiset<std::string>;

/// One name for the built-ins that compilers treat alike. Empty for any other.
std::string family_of(const std::string& name) {
  using front::is_among;
  if (is_among(name, "minimum maximum")) return "min-max";
  if (is_among(name, "min_over max_over")) return "min-max-over";
  if (is_among(name, "floor ceil trunc")) return "rounding";
  if (is_among(name, "isnan isinf isfinite")) return "classify";
  if (is_among(name, "exp log sin cos tan arcsin arccos arctan sinh cosh tanh arcsinh arccosh arctanh sqrt"))
    return "library";
  return is_among(name, "abs neg gamma cbrt fmod power astype broadcast where concat_where as_offset neighbor_sum")
             ? name
             : "";
}

class TextCounter {
 public:
  TextCounter(const ir::Program& program, Counted& forms)
      : manuscript_(program.script->text, program.name), forms_(forms) {}

  void run() {
    for (const Chunk& chunk : manuscript_.chunks)
      note("enum", chunk.words.contains("Enum")),
          note("collection", chunk.words.contains("NamedTuple") || chunk.words.contains("dataclass"));
    for (const Definition& definition : manuscript_.definitions) {
      definition_ = &definition;
      note("several-statements", definition.is("program") && definition.function.body.size() > 1);
      add_name(definition.name());
      for_each_node(definition.decorator, [&](const Node& node) { note("enum@init", is_enum_member(node)); });
      bound_.clear();
      for (const front::Parameter& parameter : definition.function.parameters) add_name(parameter.name.text);
      add(definition.function.body, false);
    }
  }

 private:
  void note(const std::string& form, bool present = true) {
    if (present && !form.empty()) forms_.insert(form);
  }

  [[nodiscard]] bool is_defined_with(const Node& name, const char* word) const {
    const auto chunk = std::ranges::find(manuscript_.chunks, name.text, &Chunk::defines);
    return name.kind == Kind::Name && chunk != manuscript_.chunks.end() && chunk->words.contains(word);
  }
  [[nodiscard]] bool is_dimension(const Node& node) const { return is_defined_with(node, "Dimension"); }
  [[nodiscard]] bool is_enum_member(const Node& node) const {
    return node.kind == Kind::Attribute && is_defined_with(node[0], "Enum");
  }

  void add_name(const std::string& name) {
    note(form_of_name(name));
    note("rebinding", !bound_.insert(name).second);
  }

  void add(const std::vector<Statement>& body, bool is_nested) {
    for (const Statement& statement : body) {
      note(definition_->is("scan_operator") ? "if@scan" : "if", statement.form == Form::If);
      note("early-return", statement.form == Form::Return && is_nested);
      const bool assigns = statement.form == Form::Assign || statement.form == Form::Declare;
      note("annotated-field", statement.form == Form::Declare && statement.parts[1].kind == Kind::Subscript);
      note("unpacking", assigns && statement.parts[0].kind == Kind::Tuple);
      if (assigns)
        for_each_node(statement.parts[0], [&](const Node& node) {
          note("starred", node.kind == Kind::Starred), node.kind == Kind::Name ? add_name(node.text) : void();
        });
      if (!statement.parts.empty()) for_each_node(statement.parts.back(), [&](const Node& node) { add(node); });
      const std::set<std::string> before = bound_;
      add(statement.body, true);
      bound_ = before;
      add(statement.otherwise, true);
    }
  }

  void add_call(const Node& call) {
    const std::string family = call[0].kind == Kind::Name ? family_of(call[0].text) : "";
    note(family);
    if (front::is_among(family, "where concat_where astype"))
      note("tuple@" + family, std::ranges::count(call.parts, Kind::Tuple, &Node::kind) > 0);
    const Definition* callee = call[0].kind == Kind::Name ? manuscript_.find(call[0].text) : nullptr;
    if (!callee) return;
    note("call", !definition_->is("program") && !callee->is("scan_operator"));
    for (const Node& argument : std::span(call.parts).subspan(1)) {
      const bool is_keyword = argument.kind == Kind::Keyword;
      note("keyword", is_keyword && argument.text != "out" && argument.text != "domain");
      note(definition_->is("program") ? "tuple-argument@program" : "tuple-argument",
           (is_keyword ? argument[0] : argument).kind == Kind::Tuple && argument.text != "out" &&
               argument.text != "domain");
      note(argument.text == "out" ? "tuple-out" : "own-domains",
           is_keyword && argument[0].kind == Kind::Tuple && front::is_among(argument.text, "out domain"));
    }
  }

  void add(const Node& node) {
    if (node.kind == Kind::Call) add_call(node);
    note(node.text, node.kind == Kind::Binary && front::is_among(node.text, "// % ** ^"));
    note("scalar-arithmetic", node.kind == Kind::Binary && definition_->is("program"));
    note("enum@shift", node.kind == Kind::Binary && is_enum_member(node[1]) && is_dimension(node[0]));
    note("~", node.kind == Kind::Unary && node.text == "~");
    note("conditional", node.kind == Kind::Conditional);
    note("slice", node.kind == Kind::Subscript && front::members_of(node[1]).front()->kind == Kind::Slice);
    note("special-values", node.kind == Kind::String && front::is_among(node.text, "inf -inf nan"));
  }

  Manuscript manuscript_;
  Counted& forms_;
  const Definition* definition_ = nullptr;
  std::set<std::string> bound_;
};

/// What stands where is seen in the tree, through names and calls.
class TreeCounter {
 public:
  TreeCounter(const ir::Program& program, Counted& forms)
      : program_(program), forms_(forms), within_(program.fields.size()) {}

  void run() {
    const std::vector<bool> written = ir::written_fields(program_);
    ir::for_each_stmt(program_, [&](const ir::Stmt& stmt) {
      if (const auto* scan = std::get_if<ir::Scan>(&stmt.node)) return add(*scan);
      const auto* assign = std::get_if<ir::Assign>(&stmt.node);
      if (assign && program_.fields[assign->target.field].is_made && assign->value->pos.length == 0) return;
      const Inner inner = add(assign ? assign->value : std::get<ir::Store>(std::get<ir::Action>(stmt.node).node).value);
      if (assign) within_[assign->target.field] = inner;
    });
    for (ir::FieldId id = 0; id < written.size() && ir::is_parameter(program_.fields[id].role); ++id) {
      const std::vector<ir::DimensionId>& own = program_.fields[id].dimensions;
      note("column@out",
           written[id] && own.size() == 1 && program_.dimensions[own[0]].kind == ir::Dimension::Kind::Vertical);
    }
    for (const ir::FieldId id : read_) note("in-place", ir::is_parameter(program_.fields[id].role) && written[id]);
  }

 private:
  using Inner = std::set<std::string>;

  void note(const std::string& form, bool present = true) {
    if (present) forms_.insert(form);
  }

  Inner around(const std::string& form, Inner inner) {
    note(form);
    for (const std::string& each : inner) note(each + "@" + form);
    return inner.insert(form), inner;
  }

  void add(const ir::Scan& scan) {
    Inner inner;
    for (const ir::Scan::Argument& argument : scan.arguments) inner.merge(add(argument.value));
    inner = around("scan", inner);
    for (const ir::Scan::Member& member : scan.members) add(member.next), within_[member.target] = inner;
    note("backward", !scan.forward), note("tuple-carry", scan.members.size() > 1);
    note("column-scan", program_.fields[scan.members.front().target].dimensions.size() == 1);
  }

  [[nodiscard]] std::string form_of(const ir::Expr& expr) const {
    if (const auto* move = ir::pointwise_as<ir::Move>(expr))
      return !move->from                     ? "slot"
             : move->by                      ? "as_offset"
             : move->from != move->dimension ? "staggered"
             : move->is_horizontal           ? "horizontal-shift"
                                             : "shift";
    if (const auto* hop = ir::pointwise_as<ir::Hop>(expr)) return hop->slot ? "neighbour" : "neighbours";
    if (ir::pointwise_as<ir::OverNeighbours>(expr)) return "reduction";
    const auto* select = std::get_if<ir::Select>(&expr.node);
    return select && select->guards && expr.pos.length > 0 &&
                   std::holds_alternative<ir::Binary>(select->condition->node)
               ? "concat_where"
               : "";
  }

  Inner add(const ir::ExprRef& expr) {
    note(std::string(name_of(expr->type)), expr->type == Type::Float32 || expr->type == Type::Int64);
    if (const auto* binary = std::get_if<ir::Binary>(&expr->node)) {
      const auto* index = ir::pointwise_as<ir::Coordinate>(*binary->lhs);
      note("horizontal-concat", index && program_.dimensions[index->dimension].kind == ir::Dimension::Kind::Horizontal);
      note("integer-division", binary->op == ir::BinaryOp::Divide && is_integer(expr->type));
    }
    if (const std::optional<ir::FieldId> field = ir::field_read_by(*expr)) {
      const auto is_local = [&](ir::DimensionId id) {
        return program_.dimensions[id].kind == ir::Dimension::Kind::Local;
      };
      note(ir::is_parameter(program_.fields[*field].role) ? "sparse" : "sparse-name",
           std::ranges::any_of(program_.fields[*field].dimensions, is_local));
      return read_.insert(*field), within_[*field];
    }
    Inner inner;
    static_cast<void>(
        ir::map_operands(expr, [&](const ir::ExprRef& operand) { return inner.merge(add(operand)), operand; }));
    const std::string form = form_of(*expr);
    return form.empty() ? inner : around(form, inner);
  }

  const ir::Program& program_;
  Counted& forms_;
  std::vector<Inner> within_;  ///< By field: the shifts, reductions and scans that it is made with.
  std::set<ir::FieldId> read_;
};

int count_in(const std::vector<Statement>& body) {
  int count = 0;
  for (const Statement& statement : body) count += 1 + count_in(statement.body) + count_in(statement.otherwise);
  return count;
}

}  // namespace

Counted count_forms(const ir::Program& program) {
  Counted forms{program.script->circumstances.begin(), program.script->circumstances.end()};
  TextCounter(program, forms).run();
  TreeCounter(program, forms).run();
  return forms;
}

int count_statements(const ir::Program& program) {
  int count = 0;
  for (const Definition& definition : Manuscript(program.script->text, program.name).definitions)
    count += count_in(definition.function.body);
  return count;
}

}  // namespace plumbline::fuzz::next
