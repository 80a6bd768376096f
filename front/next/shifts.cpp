// What takes a value from another point: shifts, neighbours, slots and reductions.
#include <algorithm>
#include <cmath>

#include "front/next/lowering.h"
#include "ir/script.h"

namespace plumbline::front::next {
namespace {

bool has(const Dimensions& dimensions, ir::DimensionId id) { return std::ranges::count(dimensions, id) > 0; }

Term without(Term term, ir::DimensionId id) { return std::erase(term.dimensions, id), term; }

}  // namespace

Shift Lowering::shift_in(const Item& item, const SourcePos& pos) {
  if (const Shift* shift = item.as<Shift>()) return *shift;
  const Construct* offset = item.as<Value>() ? item.as<Value>()->made_by(kOffset) : nullptr;
  if (!offset && item.as<Value>()) require_known(*item.as<Value>(), pos);
  if (!offset) illegal(pos, "dimensions", "an offset is needed here", "write `f(K + 1)`, `f(C2E)` or `f(C2E[0])`");
  Shift shift{id_of(*dimension_in((*offset)[1])), id_of(*dimension_in((*offset)[2]))};
  if (offset->parts->size() == 3) return shift;
  shift.table = *(*offset)[0].as<std::string>(), shift.local = id_of(*dimension_in((*offset)[3]));
  if (dimension(shift.local).kind != ir::Dimension::Kind::Local)
    illegal(pos, "dimensions", fmt::format("the second target of `{}` is no local dimension", shift.table),
            "give it `kind=DimensionKind.LOCAL`");
  return shift;
}

/// An index of the staggered dimension lies half a step below the same one of the other.
Shift Lowering::shift_along(const ir::Dimension& line, const Node& node) {
  const Term step = term_of(node[1]);
  const auto* literal = std::get_if<ir::Literal>(&step.expr->node);
  const double by = (node.text == "-" ? -1 : 1) *
                    (literal ? std::visit([](auto x) { return static_cast<double>(x); }, literal->value) : 0.25);
  if (step.is_field || step.type() == Type::Bool || 2 * by != std::floor(2 * by) || std::abs(by) > kMaxBound)
    illegal(node[1].pos, "not-a-literal", "a shift is by a literal, which is whole or a half",
            "for a field of offsets, use `as_offset`");
  const bool staggers = by != std::floor(by);
  return {id_of(staggers ? flipped(line) : line), id_of(line),
          static_cast<std::int64_t>(std::floor(by)) + (staggers && !is_staggered(line))};
}

Shift Lowering::shift_by_field(const Node& call) {
  Shift shift = shift_in(evaluate(call[1]), call[1].pos);
  shift.by = named(term_of(call[2]), "", call[2].pos);
  if (!shift.table.empty() || shift.source != shift.target || !is_integer(shift.by->type()) ||
      !has(shift.by->dimensions, shift.source)) {
    illegal(call.pos, "dimensions",
            "`as_offset` needs an offset along one dimension, and a field of integers that has that dimension",
            "write `f(as_offset(Koff, n))`");
  }
  return shift;
}

IndexSet Lowering::compare_with_index(ir::DimensionId id, ir::BinaryOp op, const Term& bound, const SourcePos& pos) {
  if (bound.is_field || bound.type() != Type::Int32 || scanning_)
    illegal(pos, "operand-type", "a dimension is compared with a scalar int32, and not in a scan",
            "convert it with `astype`");
  Term index = compose(ir::Pointwise{ir::Coordinate{id}}, Type::Int32, {}, pos);
  index.is_field = true, index.dimensions = {id};
  return {binary(op, index, named(bound, "", pos), pos)};
}

Term Lowering::within(ir::FieldId target, const std::vector<ir::Store::Extent>& box, const SourcePos& pos) {
  Term all{ir::make_bool(true, pos)};
  for (std::size_t n = 0; n < box.size(); ++n) {
    const ir::DimensionId id = program_.fields[target].dimensions[n];
    for (const auto& [op, bound] :
         {std::pair{ir::BinaryOp::GreaterEqual, box[n].start}, {ir::BinaryOp::Less, box[n].stop}})
      all = binary(ir::BinaryOp::And, all, compare_with_index(id, op, {bound}, pos).holds, pos);
  }
  return all;
}

/// An output may be an input too only if each point needs no other point of it that the statement stores.
Term Lowering::unless_overwritten(Term field, ir::DimensionId along, const SourcePos& pos) {
  for (const ir::FieldId target : std::set(field.in_place)) {
    const Dimensions own = program_.fields[target].dimensions;
    if (!has(own, along)) continue;
    field.in_place.erase(target);
    if (!std::ranges::all_of(own, [&](ir::DimensionId id) { return has(field.dimensions, id); })) continue;
    const Term overwritten = compose(ir::Pointwise{ir::Overwritten{target}}, field.type(), {}, pos);
    field = select(within(target, boxes_.at(target), pos), overwritten, field, true, made_at(pos));
  }
  return field;
}

ir::FieldId Lowering::table_for(Discoveries::Table wanted) {
  std::vector<Discoveries::Table>& tables = lowered_.discoveries.tables;
  const auto known = std::ranges::find(tables, wanted.name, &Discoveries::Table::name);
  if (known == tables.end()) return tables.push_back(std::move(wanted)), 0;
  if (!known->neighbours) known->neighbours = wanted.neighbours;
  if (known->dimensions != wanted.dimensions || (wanted.neighbours && known->neighbours != wanted.neighbours)) {
    illegal(wanted.pos, "dimensions", fmt::format("the table `{}` is used with other dimensions here", wanted.name),
            "give each offset and its local dimension a name of their own", {{known->pos, "than here"}});
  }
  return tables_[wanted.name];
}

Term Lowering::shifted(const Term& field, const Shift& shift, const SourcePos& pos) {
  if (!has(field.dimensions, shift.source) || (shift.source != shift.target && has(field.dimensions, shift.target))) {
    illegal(pos, "dimensions",
            fmt::format("this shift takes a field on {}, and this one has ({})", dimension(shift.source).name,
                        ir::spell_dimensions(program_, field.dimensions)),
            "use an offset that starts from one of those, or `broadcast`");
  }
  const bool stays = shift.table.empty() && shift.source == shift.target && shift.offset == 0 && !shift.by;
  if (stays) return field;
  const Term operand = without(unless_overwritten(field, shift.source, pos), shift.source);
  Term place{operand.expr, true, {shift.target}};
  if (shift.table.empty()) {
    const bool is_horizontal = dimension(shift.source).kind == ir::Dimension::Kind::Horizontal;
    const ir::Move move{shift.source, shift.target, shift.offset, shift.by ? shift.by->expr : nullptr,
                        operand.expr, is_horizontal};
    return compose(ir::Pointwise{move}, field.type(), {&operand, &place, shift.by ? &*shift.by : &place}, pos);
  }
  if (!shift.slot && has(field.dimensions, shift.local))
    illegal(pos, "dimensions", "this would have one local dimension twice", "reduce the first before the second");
  if (!shift.slot) place.dimensions.push_back(shift.local);
  const ir::FieldId table = table_for({shift.table, {shift.target, shift.local}, shift.source, pos});
  return compose(ir::Pointwise{ir::Hop{table, shift.source, shift.slot, operand.expr}}, field.type(),
                 {&operand, &place}, pos);
}

Term Lowering::slot_of(const Term& field, Slot slot, const SourcePos& pos) {
  if (!has(field.dimensions, slot.dimension))
    illegal(pos, "dimensions", fmt::format("this field has no dimension {}", dimension(slot.dimension).name),
            "name its own local dimension");
  const Term operand = without(unless_overwritten(field, slot.dimension, pos), slot.dimension);
  const std::int64_t index = std::clamp(slot.index, -kMaxBound, kMaxBound);
  return compose(ir::Pointwise{ir::Move{slot.dimension, std::nullopt, index, nullptr, operand.expr}}, field.type(),
                 {&operand}, pos);
}

/// Its mask is the table that is named like the axis.
Term Lowering::reduce(ir::BinaryOp op, const Node& call) {
  if (call.parts.size() != 3 || call[2].kind != Kind::Keyword || call[2].text != "axis")
    illegal(call.pos, "call-arguments", "a reduction takes a field and the keyword `axis`",
            fmt::format("write `{}(f(C2E), axis=C2EDim)`", call[0].text));
  const Term term = term_of(call[1]);
  require_numbers(call[0].text, term, term, call.pos);
  const ir::DimensionId local = dimension_of(evaluate(call[2][0]), call[2].pos);
  const auto rows = std::ranges::count_if(
      term.dimensions, [&](ir::DimensionId id) { return dimension(id).kind == ir::Dimension::Kind::Horizontal; });
  if (!has(term.dimensions, local) || dimension(local).kind != ir::Dimension::Kind::Local || rows != 1) {
    illegal(call.pos, "dimensions",
            fmt::format("a field of ({}) cannot be reduced over {}", ir::spell_dimensions(program_, term.dimensions),
                        dimension(local).name),
            "it needs that as its local dimension, and one horizontal dimension");
  }
  const ir::FieldId table =
      table_for({dimension(local).name, {term.dimensions.front(), local}, std::nullopt, call.pos});
  const Term operand = without(unless_overwritten(term, local, call.pos), local);
  return compose(ir::Pointwise{ir::OverNeighbours{op, table, operand.expr}}, term.type(), {&operand}, call.pos);
}

}  // namespace plumbline::front::next
