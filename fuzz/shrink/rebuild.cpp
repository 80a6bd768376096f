#include "fuzz/shrink/rebuild.h"

#include "ir/build.h"
#include "support/overloaded.h"

namespace plumbline::fuzz {
namespace {

using namespace ir;

class Rebuilder {
 public:
  Rebuilder(const Program& program, const Rewrite& rewrite) : program_(program), rewrite_(rewrite) {}

  Body body(const Body& old) const {
    Body result;
    for (const StmtRef& stmt : old) {
      const std::optional<Body> replaced = rewrite_.stmt ? rewrite_.stmt(*stmt) : std::nullopt;
      for (const StmtRef& kept : replaced.value_or(Body{stmt})) {
        if (StmtRef rebuilt = statement(*kept)) result.push_back(std::move(rebuilt));
      }
    }
    return result;
  }

 private:
  FieldId field(FieldId id) const { return rewrite_.field ? rewrite_.field(id) : id; }

  Access access(Access result) const {
    if (rewrite_.access) rewrite_.access(result);
    result.field = field(result.field);
    if (result.level) result.level = expr(result.level);
    for (ExprRef& index : result.indices) index = expr(index);
    return result;
  }

  ExprRef expr(const ExprRef& old) const {
    const ExprRef replaced = rewrite_.expr ? rewrite_.expr(*old) : nullptr;
    const ExprRef& e = replaced ? replaced : old;
    return ir::visit_gtscript(
        Overloaded{
            [&](const Literal&) { return e; },
            [&](const Level&) { return make_level(program_.literal_int); },
            [&](const Read& read) { return make_read(program_, access(read.access)); },
            [&](const Cast& cast) {
              return cast.written ? make_cast(e->type, expr(cast.operand)) : expr(cast.operand);
            },
            [&](const Unary& unary) { return make_unary(unary.op, expr(unary.operand)); },
            [&](const Binary& binary) { return make_binary(binary.op, expr(binary.lhs), expr(binary.rhs)); },
            [&](const Select& s) { return make_select(expr(s.condition), expr(s.if_true), expr(s.if_false)); },
        },
        e->node);
  }

  /// Null if nothing is left of it.
  StmtRef statement(const Stmt& stmt) const {
    const auto unless_empty = [](auto node) { return node.body.empty() ? nullptr : make_stmt(std::move(node)); };
    return ir::visit_gtscript(
        Overloaded{
            [&](const Assign& assign) { return make_assign(program_, access(assign.target), expr(assign.value)); },
            [&](const If& old) { return branch(old); },
            [&](const While& loop) {
              return unless_empty(While{expr(loop.condition), body(loop.body)});
            },
            [&](const For& loop) {
              return unless_empty(
                  For{field(loop.counter), expr(loop.start), expr(loop.stop), expr(loop.step), body(loop.body)});
            },
            [&](const Region& region) {
              return unless_empty(Region{region.i, region.j, body(region.body)});
            },
            [&](const Scan& old) { return scan(old); },
            [&](Reduce reduce) {
              reduce.value = expr(reduce.value);
              for (FieldId& target : reduce.targets) target = field(target);
              return make_stmt(std::move(reduce));
            },
        },
        stmt.node);
  }

  StmtRef branch(const If& old) const {
    If result{expr(old.condition), body(old.then_body), body(old.else_body)};
    if (!result.then_body.empty()) return make_stmt(std::move(result));
    if (result.else_body.empty()) return nullptr;
    return make_stmt(If{make_unary(UnaryOp::Not, result.condition), result.else_body, {}});
  }

  StmtRef scan(Scan result) const {
    for (Scan::Argument& argument : result.arguments) {
      argument.local = field(argument.local);
      argument.value = convert(program_.fields[argument.local].type, expr(argument.value));
    }
    result.body = body(result.body);
    for (Scan::Member& member : result.members) {
      member.carry = field(member.carry);
      member.target = field(member.target);
      member.next = convert(program_.fields[member.carry].type, expr(member.next));
    }
    return make_stmt(std::move(result));
  }

  const Program& program_;
  const Rewrite& rewrite_;
};

}  // namespace

Rewrite replacing(const Stmt& old, Body body) {
  return {.stmt = [old = &old, body = std::move(body)](const Stmt& stmt) {
    return &stmt == old ? std::optional(body) : std::nullopt;
  }};
}

void rebuild(Program& program, const Rewrite& rewrite) {
  const Rebuilder rebuilder(program, rewrite);
  for (Computation& computation : program.computations) {
    for (Block& block : computation.blocks) block.body = rebuilder.body(block.body);
    std::erase_if(computation.blocks, [](const Block& block) { return block.body.empty(); });
  }
  std::erase_if(program.computations, [](const Computation& computation) { return computation.blocks.empty(); });
}

}  // namespace plumbline::fuzz
