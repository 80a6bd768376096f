// What only fields do: shifts, neighbours, reductions, `where`, `concat_where` and `broadcast`.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "fuzz/generator/draw.h"
#include "fuzz/next/generator/author.h"

namespace plumbline::fuzz::next {

using generator::between, generator::chance, generator::one_of;

namespace {

Want moved_along(Want want, Dim dim) {
  want.is_moved = true;
  return dim >= Dim::K ? want.asked_otherwise(Want::Levels::Shifted) : want;
}

Dim any_dimension_of(const Box& box) {
  const Dim last = box.rbegin()->first;
  return last >= Dim::K && chance(70) ? last
                                      : std::next(box.begin(), between(0, static_cast<int>(box.size()) - 1))->first;
}

Want on_part(const Want& want, Dim dim, Range part) {
  Want arm = dim >= Dim::K ? want.asked_otherwise(Want::Levels::Clipped) : want;
  arm.box[dim] = part;
  return arm;
}

}  // namespace

const Table& Author::any_table(Dim rows, Table::Skips most) {
  std::vector<const Table*> tables;
  for (const Table& table : kTables) {
    if (table.rows == rows && table.skips <= most) tables.push_back(&table);
  }
  return *one_of(tables);
}

std::string Author::from_neighbours(Want want, const Table& table, std::optional<int> slot, int depth) {
  want.box.erase(table.local), want.box.erase(table.rows);
  want.box[table.neighbours] = grid_.whole(table.neighbours);
  const std::string field = expression(moved_along(want, table.neighbours), depth);
  return fmt::format("{}({}{})", field, name_of(table), slot ? fmt::format("[{}]", *slot) : "");
}

std::string Author::reduction(const Want& want, int depth) {
  const char* name = !uses("min-max-over", 45) ? "neighbor_sum" : chance(50) ? "min_over" : "max_over";
  const bool may_be_bare = *name == 'n' && has("no-neighbours");
  const Table& table = any_table(want.box.begin()->first, may_be_bare ? Table::Skips::Anywhere : Table::Skips::NotAll);
  if (table.skips == Table::Skips::Anywhere) uses("no-neighbours", 100);
  Want term = want;
  term.box[table.local] = grid_.whole(table.local);
  return fmt::format("{}({}, axis={})", name, expression(term, depth), name_of(table.local));
}

std::string Author::shift(const Want& want, int depth) {
  const Dim dim = is_mesh_ ? want.box.rbegin()->first : any_dimension_of(want.box);
  const bool staggers = dim == Dim::KHalf || (dim == Dim::K && uses("staggered", 50));
  const int by = staggers ? between(-1, 0) : one_of({1, -1, 1, -1, 2, -2});
  // An index of KHalf lies half a level below the same one of K.
  const int offset = by + (staggers && dim == Dim::K);
  Want source = moved_along(want, dim);
  const Range range = source.box.extract(dim).mapped();
  source.box[!staggers ? dim : dim == Dim::K ? Dim::KHalf : Dim::K] = {range.lo + offset, range.hi + offset};
  const std::string step = staggers                                ? "0.5"
                           : std::abs(by) == 1 && uses("enum", 30) ? "Constants_int32.A"
                                                                   : std::to_string(std::abs(by));
  return fmt::format("{}({} {} {})", expression(source, depth), name_of(dim), by < 0 ? "-" : "+", step);
}

std::string Author::shift_by_field(const Want& want, int depth) {
  Want source = moved_along(want, Dim::K).asked_otherwise(Want::Levels::Unknown),
       offsets = want.with(chance(25) ? Type::Int64 : Type::Int32);
  --source.box[Dim::K].lo, ++source.box[Dim::K].hi;
  if (chance(25)) offsets.box = {{Dim::K, want.box.at(Dim::K)}};
  offsets.is_offset = true;
  const std::string field = expression(source, depth);
  return fmt::format("{}(as_offset(Koff, {}))", field, variable(offsets));
}

std::string Author::index_condition(Dim dim, const char* comparison, int bound) {
  const std::string op = comparison;
  const int step = op.size() == 2 && op != ">=" ? 0 : between(0, 1);  // `K < c` is also `K <= c - 1`.
  const std::string own = step == 0 ? op : op == "<" ? "<=" : ">";
  const bool is_sum = uses("scalar-arithmetic", 25);
  const std::string index = leaf({.type = Type::Int32, .value = bound - step - is_sum}) + (is_sum ? " + 1" : "");
  if (chance(80)) return fmt::format("({} {} {})", name_of(dim), own, index);
  std::string mirrored = own;
  if (own[0] == '<' || own[0] == '>') mirrored[0] = own[0] == '<' ? '>' : '<';
  return fmt::format("({} {} {})", index, mirrored, name_of(dim));
}

/// What embedded execution takes too: one dimension, and arms that meet.
std::string Author::concatenation(const Want& want, int depth) {
  const Dim dim = any_dimension_of(want.box);
  const auto [lo, hi] = want.box.at(dim);
  const bool is_bounded = dim <= Dim::Edge;
  const int cut = is_bounded ? std::clamp(between(lo, hi), 1, grid_.whole(dim).hi - 1) : between(lo, hi);
  std::string condition;
  Want inside = on_part(want, dim, {std::min(lo, cut - 1), cut}),
       outside = on_part(want, dim, {cut, std::max(hi, cut + 1)});
  if (const int kind = between(0, 9); kind < 3) {
    condition = index_condition(dim, "<", cut);
  } else if (kind < 5) {
    condition = index_condition(dim, ">=", cut), std::swap(inside, outside);
  } else {
    const int first = between(lo, hi - 1), end = kind < 8 ? first + 1 : between(first + 1, hi);
    condition = index_condition(dim, kind < 8 ? "==" : ">=", first);
    if (kind >= 8) condition += " & " + index_condition(dim, "<", end);
    inside = on_part(want, dim, {first, end}),
    outside = on_part(want, dim, {first == lo && end < hi ? end : lo, end == hi && first > lo ? first : hi});
    if (chance(40)) inside = with_fewer_dimensions(inside);
  }
  const std::string first = expression(inside, depth);
  return fmt::format("concat_where({}, {}, {})", condition, first, expression(outside, depth));
}

std::string Author::wide_concatenation(const Want& want, int depth) {
  const auto comparison = [&] {
    const Dim dim = any_dimension_of(want.box);
    const char* op = one_of({"<", ">=", "==", "!="});
    return index_condition(dim, op, between(want.box.at(dim).lo - 1, want.box.at(dim).hi + 1));
  };
  std::string condition = comparison();
  for (int more = between(0, 2); more > 0; --more) {
    const char* op = one_of({"&", "|"});
    condition = fmt::format("({} {} {})", condition, op, comparison());
  }
  const Want arm = want.asked_otherwise(Want::Levels::Clipped);
  const std::string whole = expression(arm, depth), other = operand(arm, depth);
  return chance(50) ? fmt::format("concat_where({}, {}, {})", condition, whole, other)
                    : fmt::format("concat_where({}, {}, {})", condition, other, whole);
}

void Author::add_field_choices(const Want& want, int depth, std::vector<Choice>& choices) {
  const Table* sparse = table_in(want.box);
  const Dim first = want.box.begin()->first, last = want.box.rbegin()->first;
  const int dense = !sparse, on_mesh = dense && first <= Dim::Edge, has_levels = dense && last == Dim::K;
  const auto single_neighbour = [=, this] {
    const Table& table = any_table(first, Table::Skips::AfterFirst);
    const int slot = table.skips == Table::Skips::Never ? between(0, table.slots - 1) : 0;
    return from_neighbours(want, table, slot, depth);
  };
  const auto single_slot = [=, this] {
    Want whole = want;
    whole.box[Dim::C2E] = grid_.whole(Dim::C2E);
    const std::string field = variable(whole);
    return fmt::format("{}[C2EDim({})]", field, between(0, 2));
  };
  const auto choice = [=, this] {
    Want masked = chance(25) ? with_fewer_dimensions(want) : want;
    const std::string mask = expression((masked.box.empty() ? want : masked).with(Type::Bool), depth),
                      whole = expression(want, depth), other = operand(want, depth);
    return chance(50) ? fmt::format("where({}, {}, {})", mask, whole, other)
                      : fmt::format("where({}, {}, {})", mask, other, whole);
  };
  const auto broadcast = [=, this] {
    std::vector<std::string> names;
    for (const auto& entry : want.box) names.push_back(name_of(entry.first));
    return fmt::format("broadcast({}, ({},))", expression(with_fewer_dimensions(want), depth), fmt::join(names, ", "));
  };
  const char* scanning = want.levels == Want::Levels::Stored    ? "scan"
                         : want.levels == Want::Levels::Clipped ? "scan-under-concat"
                                                                : "scan-under-shift";
  choices.insert(
      choices.end(),
      {{"", 30 * (1 - dense), [=, this] { return from_neighbours(want, *sparse, std::nullopt, depth); }},
       {"reduction", 22 * on_mesh * (want.type != Type::Bool), [=, this] { return reduction(want, depth); }},
       {"neighbour", 10 * on_mesh, single_neighbour},
       {"sparse", 4 * on_mesh * (first == Dim::Cell), single_slot},
       {"shift", 14 * dense * (!is_mesh_ || last >= Dim::K), [=, this] { return shift(want, depth); }},
       {"as-offset", 10 * has_levels, [=, this] { return shift_by_field(want, depth); }},
       {"where", 12, choice},
       {"concat-where", 16 * dense, [=, this] { return concatenation(want, depth); }},
       {"wide-concat", 10 * dense, [=, this] { return wide_concatenation(want, depth); }},
       {"broadcast", 6 * dense, broadcast},
       {scanning, 28 * has_levels * (want.levels != Want::Levels::Unknown), [=, this] { return scan(want, depth); }}});
}

}  // namespace plumbline::fuzz::next
