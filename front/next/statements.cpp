// The statements of an operator. Both arms of an `if` are lowered, and each name that they bind becomes a choice.
#include <algorithm>

#include "front/next/lowering.h"

namespace plumbline::front::next {
namespace {

bool binds(const Node& target, const std::string& name) {
  return target.is_name(name) || std::ranges::any_of(target.parts, [&](const Node& part) { return binds(part, name); });
}

bool binds(const std::vector<Statement>& body, const std::string& name) {
  return std::ranges::any_of(body, [&](const Statement& each) {
    const bool assigns = each.form == Form::Assign || each.form == Form::Declare;
    return (assigns && binds(each.parts[0], name)) || binds(each.body, name) || binds(each.otherwise, name);
  });
}

}  // namespace

void Lowering::assign(const Node& target, const Item& value, const SourcePos& pos) {
  if (target.kind == Kind::Name) {
    frame_->names.insert_or_assign(target.text, named(value, target.text, pos));
    return;
  }
  const auto starred = std::ranges::count(target.parts, Kind::Starred, &Node::kind);
  const auto is_name = [](const Node& part) {
    return (part.kind == Kind::Starred ? part[0] : part).kind == Kind::Name;
  };
  if (target.kind != Kind::Tuple || starred > 1 || !std::ranges::all_of(target.parts, is_name))
    illegal(target.pos, "not-in-language", "only a name or a flat tuple of names can be assigned to",
            "make a new value under a name");
  const Members* members = value.as<Members>();
  const std::int64_t spare = members ? std::ssize(members->items) - (std::ssize(target.parts) - starred) : -1;
  if (spare < 0 || (spare > 0 && starred == 0))
    illegal(pos, "operand-type", "the value is no tuple with a member for each of these names",
            "give it as many names as it has members");
  auto next = members->items.begin();
  for (const Node& part : target.parts) {
    if (part.kind == Kind::Name) {
      assign(part, *next++, pos);
    } else {
      assign(part[0], {Members{{next, next + spare}}}, pos);
      next += spare;
    }
  }
}

bool Lowering::perform_if(const Statement& statement, const Term& reached) {
  const SourcePos& pos = statement.parts[0].pos;
  const Term flag = flag_of(statement.parts[0]), no{ir::make_bool(false, pos)};
  const auto reached_if = [&](const Term& condition) {
    return named(select(reached, condition, no, true, made_at(pos)), "", pos);
  };
  std::map<std::string, Item> first = frame_->names;
  spend(std::ssize(first), pos);
  const bool first_returns = perform(statement.body, reached_if(flag));
  std::swap(first, frame_->names);
  const bool second_returns = perform(statement.otherwise, reached_if(unary(ir::UnaryOp::Not, flag, pos)));
  if (second_returns) frame_->names = first;
  if (first_returns || second_returns) return first_returns && second_returns;
  std::erase_if(frame_->names, [&](const auto& entry) { return !first.contains(entry.first); });
  for (auto& [name, item] : frame_->names) {
    if (binds(statement.body, name) || binds(statement.otherwise, name))
      item = named(choose(flag, first.at(name), item, made_at(statement.pos)), name, statement.pos);
  }
  return false;
}

bool Lowering::perform(const std::vector<Statement>& body, const Term& reached) {
  for (const Statement& statement : body) {
    const Descent descent(depth_, statement.pos);
    const std::vector<Node>& parts = statement.parts;
    if (statement.form == Form::Return)
      return frame_->returns.emplace_back(reached,
                                          named(evaluate(parts[0]), frame_->function->name.text + "()", statement.pos)),
             true;
    if (statement.form == Form::If) {
      if (perform_if(statement, reached)) return true;
    } else if (statement.form == Form::Assign && !statement.in_place) {
      assign(parts[0], evaluate(parts[1]), statement.pos);
    } else if (statement.form == Form::Declare && parts.size() == 3) {
      const Item value = evaluate(parts[2]);
      require_spec(annotation_of(parts[1], {frame_->function->line, true, true}), value, "the value", parts[2].pos);
      assign(parts[0], value, statement.pos);
    } else if (statement.form != Form::Foreign || parts[0].text != "`pass`") {
      illegal(statement.pos, "not-in-language", "an operator has no such statement",
              "use `=`, `if` and `return`; for `x += y`, write `x = x + y`");
    }
  }
  return false;
}

}  // namespace plumbline::front::next
