// The members of `Enum` and `IntEnum` classes.
#include <algorithm>

#include "front/python/errors.h"
#include "front/python/library.h"
#include "front/python/module.h"

namespace plumbline::front {
namespace {

/// With one of these, the text of a class does not tell its members' values.
constexpr std::string_view kHooks[] = {"__new__", "_generate_next_value_", "_ignore_"};

bool is_member(const Line& line) {
  const bool assigns = line.body.empty() && line.find("=") < line.tokens.size();
  const std::string_view name = line.word(0);
  return assigns && !name.starts_with("__") && !(name.starts_with('_') && name.ends_with('_'));
}

}  // namespace

bool Module::is_enumeration(const Line& definition) {
  return derives_from(definition, "Enum") || derives_from(definition, "IntEnum");
}

/// The names and values of the members that come before the line numbered `order`.
std::vector<std::pair<std::string, Value>> Module::members_before(const Line& definition, std::size_t order) {
  if (std::ranges::any_of(kHooks, [&](std::string_view hook) { return binds(definition, hook); })) {
    cannot_evaluate(definition.pos(1), "this class makes its members with Python code, which Plumbline does not run");
  }
  std::vector<std::pair<std::string, Value>> members;
  for (const Line* line : definition.body) {
    if (line->order >= order) break;
    const bool is_plain = line->body.empty() ? !is_member(*line) || is_among(line->word(1), "= :") : line->is("def");
    if (!is_plain) cannot_evaluate(line->pos(), "Plumbline reads only members that stand alone, one to a statement");
    if (!is_member(*line)) continue;
    const Node name = Cursor(*line).name();
    if (auto value = own_attribute(definition, name)) members.emplace_back(name.text, std::move(*value));
  }
  return members;
}

/// For the `auto()` on `line`.
Value Module::automatic_value(const Line& line, const SourcePos& pos) {
  const Line& definition = line.scope();
  const bool counts = definition.is("class") && is_enumeration(definition) && !line.is("def") &&
                      line.word(line.tokens.size() - 3) == "auto" && !Phrase{&line, 0, line.tokens.size()}.holds(",");
  if (!counts) cannot_evaluate(pos, "Plumbline reads `auto()` only as the value of a member of an `Enum` or `IntEnum`");
  std::optional<Value> last;
  bool is_highest = true;
  std::int64_t highest = INT64_MIN;
  for (const auto& [name, value] : members_before(definition, line.order)) {
    const auto* number = value.as<Number>();
    if (!number || !is_integer(number->dtype.type)) cannot_evaluate(pos, "a member before this is no integer");
    is_highest = number->integer >= highest;
    highest = std::max(highest, number->integer);
    last = value;
  }
  if (!is_highest) cannot_evaluate(pos, "after values that fall, `auto()` depends on the version of Python");
  return last ? apply("+", *last, {python_int(1)}, pos) : Value{python_int(1)};
}

/// As in `class Constants(np.float32, Enum)`.
std::optional<DType> Module::mixed_in_type(const Line& definition) {
  if (derives_from(definition, "IntEnum")) return DType{Type::Int64, true};
  const std::vector<Node> bases = bases_of(definition);
  if (bases.size() < 2 || bases.front().is_name("str")) return std::nullopt;
  const Value base = evaluate(bases.front(), {{&definition}});
  return base.as<DType>() ? std::optional(*base.as<DType>()) : std::nullopt;
}

/// What `member.value` gives.
Value Module::enumeration_value(const Line& definition, const Node& member) {
  static_cast<void>(members_before(definition, 0));
  const std::optional<Value> value = own_attribute(definition, member);
  if (!value) cannot_evaluate(member.pos, fmt::format("`{}` has no member `{}`", definition.word(1), member.text));
  const auto* number = value->as<Number>();
  const std::optional<DType> type = number ? mixed_in_type(definition) : std::nullopt;
  return type ? Value{converted(*number, *type, member.pos)} : *value;
}

Value Module::enumeration_member(const Line& definition, const Node& member) {
  const Value value = enumeration_value(definition, member);
  const std::vector<Node> bases = bases_of(definition);
  // With a type mixed in, a member is its value.
  const bool is_its_value = mixed_in_type(definition) || (bases.front().is_name("str") && value.as<std::string>());
  if (is_its_value || value.as<Definition>()) return value;
  if (bases.size() > 1) cannot_evaluate(bases.front().pos, "Plumbline cannot tell what this base makes of a member");
  // A second name for one value is the same member.
  for (const auto& [name, other] : members_before(definition, definition.last + 1)) {
    if (name == member.text || are_equal(value, other, member.pos)) return enum_member(definition.word(1), name);
  }
  cannot_evaluate(member.pos, "this is no member");
}

/// Second names do not count.
Value Module::enumeration_length(const Line& definition, const SourcePos& pos) {
  std::vector<Value> distinct;
  for (const auto& member : members_before(definition, definition.last + 1)) {
    step(pos, std::ssize(distinct));
    const auto is_same = [&](const Value& other) { return are_equal(member.second, other, pos); };
    if (std::ranges::none_of(distinct, is_same)) distinct.push_back(member.second);
  }
  return {python_int(std::ssize(distinct))};
}

}  // namespace plumbline::front
