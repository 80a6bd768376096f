// What is settled as a stencil is built: `__INLINED`, computations, intervals and regions.
#include <algorithm>

#include "front/gtscript/lowering.h"
#include "ir/spelling.h"

namespace plumbline::front {
namespace {

constexpr ir::Axes kI{true, false, false}, kJ{false, true, false}, kK{false, false, true};

struct WithItems {
  const Node *computation = nullptr, *interval = nullptr, *horizontal = nullptr;
};

WithItems items_of(const Statement& with) {
  WithItems items;
  for (const Node& item : with.parts) {
    const Node** slot = item.calls("computation")  ? &items.computation
                        : item.calls("interval")   ? &items.interval
                        : item.calls("horizontal") ? &items.horizontal
                                                   : nullptr;
    if (!slot || *slot) {
      illegal(item.pos, "with-item", slot ? "this is given twice" : "GTScript has no such `with`",
              "the items are `computation(...)`, `interval(...)` and `horizontal(...)`, spelled exactly so, once each");
    }
    *slot = &item;
  }
  return items;
}

ir::Order order_of(const Node& call) {
  const Node* order = bind_arguments(call, {"order"}).front();
  if (order && order->is_name("PARALLEL")) return ir::Order::Parallel;
  if (order && order->is_name("FORWARD")) return ir::Order::Forward;
  if (order && order->is_name("BACKWARD")) return ir::Order::Backward;
  illegal((order ? *order : call).pos, "with-item", "a computation needs an order",
          "write `PARALLEL`, `FORWARD` or `BACKWARD`, spelled exactly so");
}

void require_operators_alone(const Node& node) {
  if (node.kind == Kind::Call || (node.kind == Kind::Binary && node.text.starts_with("is"))) {
    illegal(node.pos, "not-constant",
            "a condition that is settled as the stencil is built can hold no call and no `is`",
            "use constants, externals and operators; compare with `== None`");
  }
  for (const Node& part : node.parts) require_operators_alone(part);
}

bool is_called(const Line& line, std::string_view name) {
  for (std::size_t at = 0; at < line.tokens.size(); ++at) {
    if (line.word(at) == name && line.word(at + 1) == "(" && !line.is("def")) return true;
  }
  return std::ranges::any_of(line.body, [&](const Line* inner) { return is_called(*inner, name); });
}

/// The one position after `bound`.
ir::Bound after(ir::Bound bound) { return {bound.from_end, bound.offset + 1}; }

}  // namespace

/// Hands `lower` each statement that is left to run, and deals with those that act as the stencil is built.
void Lowering::each_live(Statements statements, Frame& frame, const std::function<void(const Statement&)>& lower) {
  for (const Statement& statement : statements) {
    const Descent descent(depth_, statement.pos);
    charge(1, statement.pos);
    const Node& first = statement.parts.empty() ? stencil_.name : statement.parts.front();
    if (statement.form == Form::If && first.calls("__INLINED")) {
      each_live(holds(first, frame) ? statement.body : statement.otherwise, frame, lower);
    } else if (statement.form == Form::Externals) {
      import_externals(statement, frame);
    } else if (statement.form == Form::Expression && first.calls("compile_assert")) {
      if (holds(first, frame)) continue;
      illegal(first.pos, "compile-assert", "this assertion does not hold", "give the externals values that satisfy it");
    } else if (statement.form == Form::Expression || statement.form == Form::Foreign) {
      illegal(
          statement.pos, "unsupported-statement",
          fmt::format("{} is not part of GTScript", statement.form == Form::Foreign ? first.text : "a bare expression"),
          "a stencil holds single assignments, `if`, `while`, `for` and `with`; a string can fill an empty body");
    } else {
      lower(statement);
    }
  }
}

/// All that the statement lacks are named at once.
void Lowering::import_externals(const Statement& statement, Frame& frame) {
  std::optional<Diagnostic> missing;
  std::string options;
  bool lacks_function = false;
  for (const Node& name : statement.parts) {
    charge(1, name.pos);
    frame.externals.insert(name.text);
    try {
      if (!module_.defines(name.text)) std::ignore = options_.external(name);
    } catch (const InputError& error) {
      if (error.diagnostic().rule != "missing-external") throw;
      const bool is_function = is_called(*frame.function->line, name.text);
      options += fmt::format("{}`-D {}={}`", missing ? ", and " : "", name.text, is_function ? "FUNCTION" : "VALUE");
      lacks_function |= is_function;
      if (!missing) missing = error.diagnostic();
    }
  }
  if (!missing) return;
  missing->help = "give it one with " + options;
  if (lacks_function) {
    missing->help +=
        ", or in quotes under `[externals]` in `plumbline.toml`; a FUNCTION is `name`, `Class.name` or "
        "`package.module.Class.name`, with `-I` leading to its package";
  }
  throw InputError(std::move(*missing));
}

bool Lowering::holds(const Node& call, const Frame& frame) {
  const Node* condition = bind_arguments(call, {"condition"}).front();
  if (!condition) illegal(call.pos, "call-arguments", "this needs a condition", "give it one");
  require_operators_alone(*condition);
  return truth_of(constant(*condition, frame), condition->pos);
}

void Lowering::lower_computation(const Statement& statement, Frame& frame) {
  const WithItems items = items_of(statement);
  if (!items.computation || (items.horizontal && !items.interval)) {
    illegal(statement.pos, "statement-placement", "this `with` stands outside every block",
            "start with `with computation(PARALLEL), interval(...):`");
  }
  ir::Computation computation{order_of(*items.computation), {}, items.computation->pos};
  const auto add = [&](const Statement& with, const WithItems& own) {
    if (has_runtime_bound(*own.interval, frame))
      return add_runtime_block(computation, with, *own.interval, own.horizontal, frame);
    computation.blocks.push_back(
        lower_block(with, interval_of(*own.interval, frame), own.interval->pos, own.horizontal, frame));
  };
  if (items.interval) {
    add(statement, items);
  } else {
    each_live(statement.body, frame, [&](const Statement& inner) {
      const WithItems own = inner.form == Form::With ? items_of(inner) : WithItems{};
      if (!own.interval || own.computation) {
        illegal(inner.pos, "statement-placement", "this statement's computation gives it no interval",
                "put it under `with interval(...):`, or add `, interval(...)` to the computation");
      }
      add(inner, own);
    });
  }
  if (!computation.blocks.empty()) program_.computations.push_back(std::move(computation));
}

ir::Block Lowering::lower_block(const Statement& statement, ir::Interval interval, const SourcePos& pos,
                                const Node* horizontal, Frame& frame) {
  ir::Block block{interval, {}, pos};
  body_ = &block.body;
  if (horizontal) {
    lower_regions(*horizontal, statement, frame);
  } else {
    block.body = lower_body(statement.body, frame);
  }
  body_ = nullptr;
  return block;
}

ir::Interval Lowering::interval_of(const Node& call, const Frame& frame) {
  const std::vector<const Node*> bounds = bind_arguments(call, {"start", "end"});
  if (bounds[0] && bounds[0]->kind == Kind::Ellipsis && !bounds[1]) return {};
  const std::optional<ir::Bound> start = bounds[0] ? bound_of(*bounds[0], kK, frame) : std::nullopt;
  if (!start)
    illegal(call.pos, "interval-bound", "this interval has no start", "the bottom is 0; `...` is every level");
  if (!bounds[1]) return {*start, *start == ir::Bound{true, -1} ? ir::Bound{} : after(*start)};
  return {*start, bound_of(*bounds[1], kK, frame).value_or(ir::Bound{true, 0})};
}

/// Nothing for `None`.
std::optional<ir::Bound> Lowering::bound_of(const Node& node, ir::Axes axis, const Frame& frame) {
  const Value value = constant(node, frame);
  if (value.as<None>()) return std::nullopt;
  require_known(value, node.pos);
  const auto* number = value.as<Number>();
  const Position position = number && is_integer(number->dtype.type)
                                ? Position{axis, number->integer < 0, number->integer}
                            : value.as<Position>() ? *value.as<Position>()
                                                   : Position{};
  if (position.axis != axis) {
    illegal(node.pos, axis.k ? "interval-bound" : "region-bound",
            fmt::format("this is not a position on the {} axis", spelling_of(axis)),
            axis.k ? "use an integer; a negative one counts from the top"
                   : fmt::format("use an integer, `{0}[0] + n` or `{0}[-1] + n`", spelling_of(axis)));
  }
  if (position.offset > kMaxBound || position.offset < -kMaxBound) {
    unreadable(node.pos, "limit", fmt::format("this bound is past {}, which is the limit", kMaxBound),
               "use a smaller one");
  }
  return ir::Bound{position.from_end, static_cast<int>(position.offset)};
}

ir::Span Lowering::span_of(const Node& node, ir::Axes axis, const Frame& frame) {
  if (node.kind == Kind::Slice && node.parts.size() == 2) {
    return {bound_of(node[0], axis, frame), bound_of(node[1], axis, frame)};
  }
  const std::optional<ir::Bound> point = node.kind == Kind::Slice ? std::nullopt : bound_of(node, axis, frame);
  if (!point || (node.kind == Kind::Number && *point == ir::Bound{true, -1})) {
    illegal(node.pos, "region-bound", "a region takes a position or a slice without a step",
            fmt::format("write `:`, `a:b` or one position; the last is `{}[-1]`", spelling_of(axis)));
  }
  return {point, after(*point)};
}

void Lowering::lower_regions(const Node& horizontal, const Statement& statement, Frame& frame) {
  std::vector<ir::Region> regions;
  for (std::size_t n = 1; n < std::max<std::size_t>(horizontal.parts.size(), 2); ++n) {
    const Node& region = n < horizontal.parts.size() ? horizontal[n] : horizontal;
    if (region.kind != Kind::Subscript || !region[0].is_name("region") || members_of(region[1]).size() != 2) {
      illegal(region.pos, "region-bound", "this is not a region",
              "write `horizontal(region[I[0], :])`, with two slots");
    }
    regions.push_back({span_of(region[1][0], kI, frame), span_of(region[1][1], kJ, frame)});
  }
  const std::int64_t before = nodes_;
  const ir::Body body = lower_body(statement.body, frame);
  charge((nodes_ - before + 1) * (std::ssize(regions) - 1), horizontal.pos);
  for (std::size_t n = 0; n < regions.size(); ++n) {
    emit(ir::make_stmt(ir::Region{regions[n].i, regions[n].j, body}, horizontal[n + 1].pos));
  }
}

}  // namespace plumbline::front
