#include "backend/protocol/program_json.h"

#include "backend/protocol/lowering.h"
#include "ir/extents.h"
#include "ir/spelling.h"
#include "support/overloaded.h"

namespace plumbline::backend {
namespace {

using namespace ir;

class Writer {
 public:
  Writer(const Program& program, Lowerings lowerings)
      : program_(program), extents_(compute_extents(program)), lowerings_(lowerings) {}

  Json whole() {
    Json fields = Json::array(), computations = Json::array();
    // These first, since a lowering adds fields.
    for (std::size_t n = 0; n < program_.computations.size(); ++n) computations.push_back(computation(n));
    const std::vector<bool> written = written_fields(program_);
    for (FieldId id = 0; id < program_.fields.size(); ++id) {
      fields.push_back(field(id));
      fields.back()["written"] = written[id] || id >= extents_.fields.size();
    }
    return {{"name", program_.name}, {"fields", std::move(fields)}, {"computations", std::move(computations)}};
  }

 private:
  static Json of(Extent extent) { return Json::array({extent.i_lo, extent.i_hi, extent.j_lo, extent.j_hi}); }
  static Json of(Bound bound) { return {{"from_end", bound.from_end}, {"offset", bound.offset}}; }
  template <class T>
  static Json of(const std::optional<T>& value) {
    return value ? of(*value) : Json();
  }
  Json name(FieldId id) const { return program_.fields[id].name; }

  Json field(FieldId id) const {
    constexpr const char* kRoles[] = {"field", "scalar", "temporary", "scan-local"};
    const Field& field = program_.fields[id];
    return {{"name", field.name},
            {"role", kRoles[static_cast<int>(field.role)]},
            {"type", name_of(field.type)},
            {"axes", spelling_of(field.axes)},
            {"data_dims", field.data_dims},
            {"fill", of(field.fill)},
            {"extent", of(id < extents_.fields.size() ? extents_.fields[id] : Extent{})}};
  }

  Json computation(std::size_t number) {
    constexpr const char* kOrders[] = {"parallel", "forward", "backward"};
    const Computation& computation = program_.computations[number];
    Json blocks = Json::array();
    for (const Block& block : computation.blocks) {
      Json body = Json::array();
      for (const StmtRef& stmt : block.body) {
        const Extent extent = extents_.statements[number][blocks.size()][body.size()];
        body.push_back(of(*stmt));
        body.back()["extent"] = of(extent);
      }
      blocks.push_back({{"start", of(block.interval.start)}, {"end", of(block.interval.end)}, {"body", body}});
    }
    return {{"order", kOrders[static_cast<int>(computation.order)]}, {"blocks", blocks}};
  }

  Json of(const Access& access) const {
    Json indices = Json::array();
    for (const ExprRef& index : access.indices) indices.push_back(of(index));
    return {{"field", name(access.field)},
            {"offset", Json::array({access.offset.i, access.offset.j, access.offset.k})},
            {"level", of(access.level)},
            {"absolute", access.absolute},
            {"indices", indices}};
  }

  Json of(const ExprRef& expr) const {
    if (!expr) return {};
    const auto operation = [&](std::string_view op, std::initializer_list<ExprRef> operands,
                               const Json& more = Json::object()) {
      Json json{{"op", op}, {"operands", Json::array()}};
      for (const ExprRef& operand : operands) json["operands"].push_back(of(operand));
      json.update(more);
      return json;
    };
    const auto value_of = [](auto value) { return Json(value); };
    Json json = ir::visit_gtscript(
        Overloaded{
            [&](const Literal& literal) {
              return operation("literal", {}, {{"value", std::visit(value_of, literal.value)}});
            },
            [&](const Read& read) {
              return operation("read", {}, {{"access", of(read.access)}});
            },
            [&](const Level&) { return operation("level", {}); },
            [&](const Cast& cast) { return operation("cast", {cast.operand}); },
            [&](const Unary& unary) {
              return operation(unary.op == UnaryOp::Negate ? "negate" : spelling_of(unary.op), {unary.operand});
            },
            [&](const Binary& binary) {
              return operation(spelling_of(binary.op), {binary.lhs, binary.rhs});
            },
            [&](const Select& select) {
              return operation("select", {select.condition, select.if_true, select.if_false});
            },
        },
        expr->node);
    json["type"] = name_of(expr->type);
    return json;
  }

  Json of(const Body& body) {
    Json statements = Json::array();
    for (const StmtRef& stmt : body) statements.push_back(of(*stmt));
    return statements;
  }

  Json of(const Stmt& stmt) {
    return ir::visit_gtscript([&](const auto& node) { return statement(node); }, stmt.node);
  }

  Json statement(const Assign& assign) {
    return {{"kind", "assign"}, {"target", of(assign.target)}, {"value", of(assign.value)}};
  }
  Json statement(const If& branch) {
    return {{"kind", "if"},
            {"condition", of(branch.condition)},
            {"body", of(branch.then_body)},
            {"else", of(branch.else_body)}};
  }
  Json statement(const While& loop) {
    return {{"kind", "while"}, {"condition", of(loop.condition)}, {"body", of(loop.body)}};
  }
  Json statement(const For& loop) {
    Json json{{"kind", "for"},
              {"counter", name(loop.counter)},
              {"range", Json::array({of(loop.start), of(loop.stop), of(loop.step)})},
              {"body", of(loop.body)}};
    if (!lowerings_.unrolled) return json;
    const std::optional<Body> rounds = unrolled(loop, program_);
    json["unrolled"] = rounds ? of(*rounds) : Json();
    return json;
  }
  Json statement(const Region& region) {
    return {{"kind", "region"},
            {"i", Json::array({of(region.i.start), of(region.i.end)})},
            {"j", Json::array({of(region.j.start), of(region.j.end)})},
            {"body", of(region.body)}};
  }
  Json statement(const Scan& scan) {
    Json arguments = Json::array(), members = Json::array();
    for (const Scan::Argument& argument : scan.arguments) {
      arguments.push_back({{"local", name(argument.local)}, {"value", of(argument.value)}});
    }
    for (const Scan::Member& member : scan.members) {
      members.push_back({{"carry", name(member.carry)},
                         {"init", of(member.init)},
                         {"next", of(member.next)},
                         {"target", name(member.target)}});
    }
    Json json{{"kind", "scan"},
              {"forward", scan.forward},
              {"arguments", arguments},
              {"body", of(scan.body)},
              {"members", members}};
    if (!lowerings_.steps) return json;
    const ScanSteps steps = steps_of(scan, program_, Role::ScanLocal);
    Body level = steps.level;
    std::ranges::move(steps.carry_over(program_, 0), std::back_inserter(level));
    json["steps"] = {{"start", of(steps.start)}, {"level", of(level)}};
    return json;
  }
  Json statement(const Reduce& reduce) {
    Json targets = Json::array();
    for (const FieldId target : reduce.targets) targets.push_back(name(target));
    return {{"kind", "reduce"},
            {"op", spelling_of(reduce.kind)},
            {"over", spelling_of(reduce.over)},
            {"value", of(reduce.value)},
            {"targets", targets}};
  }

  Program program_;
  Extents extents_;
  Lowerings lowerings_;
};

}  // namespace

Json program_json(const Program& program, Lowerings lowerings) { return Writer(program, lowerings).whole(); }

}  // namespace plumbline::backend
