// Values that go through a name: assignments, branches and tuples. Each writes its statements, and gives the name.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "fuzz/generator/draw.h"
#include "fuzz/next/generator/author.h"

namespace plumbline::fuzz::next {

using generator::between, generator::chance, generator::one_of;

std::string Author::assignment(const Want& want, int depth) {
  const std::string value = expression(want, depth + 1), name = fresh_name("t");
  emit(fmt::format("{}{} = {}", name, chance(10) ? ": " + annotation_of(want.type, want.box) : "", value));
  return remember(name, want);
}

/// Only a name that nothing else has read yet is bound again, since the statement around this one is still to come.
std::string Author::rebinding(const Want& want, int depth) {
  const int kind = between(0, 3);
  const Want first = kind == 1 ? want.with(any_type(false)) : want;
  const std::string name = kind == 0 ? add_parameter(want, true) : fresh_name("t");
  if (kind != 0) emit(fmt::format("{} = {}", name, expression(first, depth)));
  const char* op = want.type == Type::Bool ? "^" : one_of({"-", "*"});
  if (kind == 1) {
    emit(fmt::format("{0} = astype({0}, {1})", name, name_of(want.type)));
  } else if (kind == 2) {
    const std::string value = expression(want, depth), other = fresh_name("t");
    emit(fmt::format("{} = {}", other, value));
    emit(fmt::format("{0}, {1} = {1}, {0} {2} {1}", name, other, op));
    return fmt::format("({} {} {})", remember(name, want), op, other);
  } else {
    emit(fmt::format("{0} = {0} {1} {2}", name, op, operand(want, depth)));
  }
  return kind == 0 ? name : remember(name, want);
}

std::string Author::branch(const Want& want, int depth) {
  const std::string name = fresh_name("t");
  const bool has_else = chance(65);
  if (!has_else) emit(fmt::format("{} = {}", name, expression(want, depth)));
  const auto arm = [&] { emit(fmt::format("{} = {}", name, expression(want, depth))); };
  const auto update = [&] {
    emit(fmt::format("{0} = {0} {1} {2}", name, want.type == Type::Bool ? "^" : "+", operand(want, depth)));
  };
  const std::string header = fmt::format("if {}:", expression({Type::Bool}, depth));
  has_else || chance(40) ? in_block(header, arm) : in_block(header, update);
  if (has_else) in_block("else:", arm);
  return remember(name, want);
}

/// Two or three, of which that at `position` is `want`.
std::vector<Want> Author::members_with(const Want& want, std::size_t& position) {
  std::vector<Want> members(between(2, 3), want);
  position = between(0, static_cast<int>(members.size()) - 1);
  for (std::size_t n = 0; n < members.size(); ++n) {
    if (n != position && chance(40)) members[n].type = any_type(true);
  }
  return members;
}

/// Its name says all of it, so the programs of a pack agree on it.
std::string Author::collection_for(const std::vector<Want>& members) {
  const bool is_dataclass = chance(30);
  std::string name = is_dataclass ? "Data" : "Named", body;
  for (const Want& member : members) {
    name += fmt::format("_{}{}", name_of(member.type)[0], 8 * size_of(member.type));
    body += fmt::format("    {}: {}\n", "uvw"[&member - members.data()], annotation_of(member.type, member.box));
  }
  for (const auto& entry : members.front().box) name += "_" + name_of(entry.first);
  classes_[name] = fmt::format("{}class {}{}:\n{}", is_dataclass ? "@dataclasses.dataclass\n" : "", name,
                               is_dataclass ? "" : "(NamedTuple)", body);
  return name;
}

std::string Author::tuple_of(const std::vector<Want>& members, int depth) {
  const auto written_out = [&] {
    std::vector<std::string> texts;
    for (const Want& member : members) texts.push_back(expression(member, depth));
    return fmt::format("({})", fmt::join(texts, ", "));
  };
  const auto two_arms = [&](const char* form, const std::string& condition) {
    const std::string first = written_out();
    return fmt::format(fmt::runtime(form), condition, first, written_out());
  };
  const Want& want = members.front();
  const auto by_level = [&] {
    return two_arms("concat_where({}, {}, {})",
                    index_condition(Dim::K, "<", between(want.box.at(Dim::K).lo, want.box.at(Dim::K).hi)));
  };
  const bool is_uniform = std::ranges::all_of(members, [&](const Want& each) { return each.box == want.box; });
  const bool is_of_one_type = std::ranges::count(members, want.type, &Want::type) == std::ssize(members);
  const int fields = is_uniform && !want.box.empty();
  return choose(
      {{"", 10, written_out},
       {"call", 6, [&] { return call(members, depth); }},
       {"where", 4 * fields, [&] { return two_arms("where({}, {}, {})", expression(want.with(Type::Bool), depth)); }},
       {"concat-where",
        4 * fields * want.box.contains(Dim::K) * !table_in(want.box) * (!has("scan") || has("scan-under-concat")),
        by_level},
       {"conditional", 4, [&] { return two_arms("({1} if {0} else {2})", expression({Type::Bool}, depth)); }},
       {"cast", 3 * is_of_one_type, [&] { return fmt::format("astype({}, {})", written_out(), name_of(want.type)); }}});
}

std::string Author::through_tuple(const Want& want, int depth) {
  std::size_t position = 0;
  const std::vector<Want> members = members_with(want, position);
  std::vector<std::string> names;
  const std::string name = fresh_name("p");
  if (uses("collection", 60)) {
    std::vector<std::string> values;
    for (const Want& member : members)
      values.push_back(expression(member, depth)), names.push_back(name + "." + "uvw"[names.size()]);
    if (uses("keyword", 50))
      std::ranges::for_each(values,
                            [n = 0](std::string& value) mutable { value = fmt::format("{}={}", "uvw"[n++], value); }),
          std::ranges::reverse(values);
    emit(fmt::format("{} = {}({})", name, collection_for(members), fmt::join(values, ", ")));
  } else if (const std::string value = tuple_of(members, depth); uses("starred", 50)) {
    const bool is_last = chance(50);
    const std::string single = fresh_name("t");
    emit(is_last ? fmt::format("{}, *{} = {}", single, name, value) : fmt::format("*{}, {} = {}", name, single, value));
    for (std::size_t n = 0; n + 1 < members.size(); ++n) names.push_back(fmt::format("{}[{}]", name, n));
    names.insert(is_last ? names.begin() : names.end(), single);
  } else if (chance(50)) {
    while (names.size() < members.size()) names.push_back(fresh_name("t"));
    emit(fmt::format("{} = {}", fmt::join(names, ", "), value));
  } else {
    emit(fmt::format("{} = {}", name, value));
    for (std::ptrdiff_t n = 0; n < std::ssize(members); ++n)
      names.push_back(fmt::format("{}[{}]", name, chance(25) ? n - std::ssize(members) : n));
  }
  for (std::size_t n = 0; n < members.size(); ++n) remember(names[n], members[n]);
  return names[position];
}

void Author::add_statement_choices(const Want& want, int depth, std::vector<Choice>& choices) {
  choices.insert(choices.end(), {{"", 9, [=, this] { return assignment(want, depth); }},
                                 {"rebinding", 7, [=, this] { return rebinding(want, depth); }},
                                 {"if", scope_->is_scan ? 20 : 10, [=, this] { return branch(want, depth); }},
                                 {"tuple", 8, [=, this] { return through_tuple(want, depth); }},
                                 {"call", 10, [=, this] { return call({want}, depth); }}});
}

}  // namespace plumbline::fuzz::next
