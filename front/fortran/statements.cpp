// Control flow. A jump sets a flag, and what it would pass over runs only while that is clear. So a jump under a
// condition that rounding decides is like any other store there.
#include "front/fortran/lowering.h"
#include "front/python/errors.h"

namespace plumbline::front::fortran {
namespace {

std::vector<const Node*> addresses_of(std::span<const Node> nodes) {
  std::vector<const Node*> addresses;
  for (const Node& node : nodes) addresses.push_back(&node);
  return addresses;
}

}  // namespace

ExprRef Lowering::any_of(const Jumps& jumps) {
  ExprRef any;
  for (const ir::FieldId flag : jumps)
    any = any ? binary(ir::BinaryOp::Or, any, read({flag}, pos_), pos_) : read({flag}, pos_);
  return any ? any : ir::make_bool(false);
}

Jumps Lowering::block(std::span<const Node* const> statements) {
  Jumps jumps;
  for (std::size_t next = 0; next < statements.size();) {
    pos_ = statements[next]->pos;
    emit_if(unary(ir::UnaryOp::Not, any_of(jumps), pos_), [&] {
      Jumps more;
      while (more.empty() && next < statements.size()) more = statement(*statements[next++]);
      jumps.merge(more);
    });
    // Nothing runs after a jump that stands in the block itself.
    const Node& last = *statements[next - 1];
    if (last.is("return") || last.is("exit") || last.is("cycle")) break;
  }
  return jumps;
}

Jumps Lowering::block(const Node& list) { return block(addresses_of(list.children)); }

Jumps Lowering::statement(const Node& node) {
  const Descent descent(depth_, node.pos);
  pos_ = node.pos;
  reached_.statements.insert(&node);
  if (node.is("exit") || node.is("cycle") || node.is("return")) return jump(node);
  if (node.is("if") || node.is("select") || node.is("associate") || node.is("do") || node.is("while"))
    return construct(node);
  if (node.is("assign")) {
    assign(node);
  } else if (node.is("call")) {
    subroutine_call(node);
  } else if (node.is("where")) {
    where(node, {});
  } else if (node.is("allocate")) {
    allocate(node);
  } else if (node.is("deallocate")) {
    deallocate(node);
  } else if (node.is("write")) {
    write(node);
  } else if (node.is("stop")) {
    require(ir::make_bool(false), "stop", "the routine stops here", "give it inputs on which it returns");
  } else if (!node.is("plain")) {
    refuse(node.pos, node.is("other") ? node.text : "a declaration inside a construct");
  }
  return {};
}

Jumps Lowering::construct(const Node& node) {
  Frame::Target own{node.name, node.is("do") || node.is("while")};
  std::vector<Frame::Target*>& targets = context_.frame->targets;
  targets.push_back(&own);
  Jumps jumps;
  const ir::Body body = collect([&] {
    jumps = node.is("if")       ? arms(addresses_of(node.children), [&](const Node& test) { return condition(test); })
            : node.is("select") ? select_case(node)
            : node.is("do")     ? do_loop(node)
            : node.is("while")  ? while_loop(node)
                                : associate(node);
  });
  targets.pop_back();
  pos_ = node.pos;
  if (own.exit) store({*own.exit}, ir::make_bool(false)), jumps.erase(*own.exit);
  body_->insert(body_->end(), body.begin(), body.end());
  return jumps;
}

Jumps Lowering::jump(const Node& node) {
  Frame& frame = *context_.frame;
  std::optional<ir::FieldId>* flag = node.is("return") ? &frame.returned : nullptr;
  for (auto target = frame.targets.rbegin(); !flag && target != frame.targets.rend(); ++target) {
    if (node.text.empty() ? (*target)->is_loop : (*target)->name == node.text)
      flag = node.is("exit") ? &(*target)->exit : &(*target)->cycle;
  }
  if (!flag) reject(node.pos, "this stands in no such construct");
  if (!*flag) *flag = scratch(Type::Bool);
  store({**flag}, ir::make_bool(true));
  return {**flag};
}

/// An arm that a constant rules out is not read.
Jumps Lowering::arms(std::span<const Node* const> rest, const std::function<ExprRef(const Node&)>& test) {
  if (rest.empty()) return {};
  const Node& arm = *rest[0];
  const Descent descent(depth_, arm.pos);
  Jumps jumps;
  pos_ = arm.pos;
  emit_if(
      arm[0].is_given() ? test(arm[0]) : ir::make_bool(true), [&] { jumps.merge(block(arm[1])); },
      [&] { jumps.merge(arms(rest.subspan(1), test)); });
  return jumps;
}

Jumps Lowering::select_case(const Node& node) {
  using ir::BinaryOp;
  const Operand selector = evaluate(node[0]);
  if (selector.rank() > 0 || !selector.at || selector.type.is(DataType::Base::Real))
    reject(node.pos, "this is no integer, logical or character");
  const ExprRef value = frozen(selector.value());
  const auto compared = [&](BinaryOp op, const Node& bound) {
    if (!bound.is_given()) return ir::make_bool(true);
    const Operand other = evaluate(bound);
    if (other.type.base != selector.type.base || other.rank() > 0 || (op != BinaryOp::Equal && !other.type.is_number()))
      refuse(bound.pos, "this case");
    return binary(op, value, other.value(), bound.pos);
  };
  const auto test = [&](const Node& cases) {
    ExprRef any = ir::make_bool(false);
    for (const Node& each : cases.children) {
      any = binary(BinaryOp::Or, any,
                   each.is("range") ? binary(BinaryOp::And, compared(BinaryOp::GreaterEqual, each[0]),
                                             compared(BinaryOp::LessEqual, each[1]))
                                    : compared(BinaryOp::Equal, each),
                   pos_);
    }
    return any;
  };
  // `CASE DEFAULT` may stand anywhere.
  std::vector<const Node*> ordered = addresses_of(node.from(1));
  std::ranges::stable_partition(ordered, [](const Node* arm) { return (*arm)[0].is_given(); });
  return arms(ordered, test);
}

/// A selector is evaluated once.
Jumps Lowering::associate(const Node& node) {
  std::vector<std::pair<std::string, Operand>> names;
  for (const Node& association : node[0].children) {
    const Operand selector = evaluate(association[0]);
    Variable variable = as_variable(selector);
    variable.symbol = nullptr, variable.is_deferred = false;
    names.emplace_back(association.text, operand_of(variable, association.pos));
  }
  context_.names.insert(context_.names.end(), names.begin(), names.end());
  const Jumps jumps = block(node[1]);
  context_.names.resize(context_.names.size() - names.size());
  return jumps;
}

/// Gives the jumps that leave the loop. A round starts only while all are clear, which the bounds are told again.
Jumps Lowering::loop_body(const Node& list, ir::Body& body) {
  const SourcePos pos = pos_;
  Jumps jumps;
  ++branches_;
  const ir::Body own = collect([&] { jumps = block(list); });
  --branches_;
  pos_ = pos;
  body = collect([&] {
    for (const ir::FieldId flag : jumps) store({flag}, ir::make_bool(false));
  });
  body.insert(body.end(), own.begin(), own.end());
  if (const std::optional<ir::FieldId>& cycle = context_.frame->targets.back()->cycle) jumps.erase(*cycle);
  return jumps;
}

Jumps Lowering::do_loop(const Node& node) {
  const Operand counter = target(node[0]);
  if (!counter.type.is(DataType::Base::Integer) || counter.variable->access.view != 0)
    refuse(node[0].pos, "a counter that is no integer, or is an element of an array");
  if (program_.fields[counter.variable->access.field].role == ir::Role::Scalar)
    reject(node[0].pos, "this counter has INTENT(IN)");
  const auto limit = [&](const Node& given) {
    return given.is_given() ? as_type(counter.type, evaluate(given), given.pos).value() : whole(1);
  };
  ir::For loop{counter.variable->access.field, limit(node[1]), limit(node[2]), limit(node[3]), {}, true};
  const Jumps jumps = loop_body(node[4], loop.body);
  if (!jumps.empty()) loop.until = any_of(jumps);
  emit(std::move(loop));
  return jumps;
}

Jumps Lowering::while_loop(const Node& node) {
  ir::While loop;
  ir::Body test =
      collect([&] { loop.condition = node[0].is_given() ? condition(node[0]) : ir::make_bool(true, pos_); });
  const Jumps jumps = loop_body(node[1], loop.body);
  if (!test.empty() || !jumps.empty()) {
    const ir::FieldId goes_on = scratch(Type::Bool);
    within(context_, test, pos_, [&] { store({goes_on}, loop.condition); });
    const auto again = [&] { body_->insert(body_->end(), test.begin(), test.end()); };
    again();
    within(context_, loop.body, pos_, [&] {
      emit_if(
          any_of(jumps), [&] { store({goes_on}, ir::make_bool(false)); }, again);
    });
    loop.condition = read({goes_on}, pos_);
  }
  emit(std::move(loop));
  return jumps;
}

}  // namespace plumbline::front::fortran
