// Types, dimensions and temporaries.
#include <algorithm>

#include "front/next/lowering.h"
#include "ir/script.h"

namespace plumbline::front::next {
namespace {

bool is_plain(const ir::Expr& expr) {
  return std::holds_alternative<ir::Literal>(expr.node) || ir::field_read_by(expr);
}

/// A scalar will do for a field without dimensions.
Spec as_accepted(Spec spec) {
  spec.is_field = !spec.dimensions.empty();
  for (Spec& member : spec.members) member = as_accepted(std::move(member));
  return spec;
}

}  // namespace

void Lowering::spend(std::int64_t nodes, const SourcePos& pos) {
  if ((nodes_ += nodes) <= kMaxNodes) return;
  unreadable(
      pos, "limit",
      fmt::format("with its calls inlined, the program has more than {} operations, which is the limit", kMaxNodes),
      "split it into several programs");
}

ir::DimensionId Lowering::id_of(const ir::Dimension& dimension) {
  if (std::ranges::count(program_.dimensions, dimension) == 0) program_.dimensions.push_back(dimension);
  return static_cast<ir::DimensionId>(std::ranges::find(program_.dimensions, dimension) - program_.dimensions.begin());
}

ir::DimensionId Lowering::dimension_of(const Item& item, const SourcePos& pos) {
  const std::optional<ir::Dimension> found = item.as<Value>() ? dimension_in(*item.as<Value>()) : std::nullopt;
  if (!found && item.as<Value>()) require_known(*item.as<Value>(), pos);
  if (!found) illegal(pos, "dimensions", "a dimension is needed here", "name one that `gtx.Dimension` has made");
  return id_of(*found);
}

Dimensions Lowering::united(Dimensions first, const Dimensions& second, const SourcePos& pos) const {
  for (const ir::DimensionId id : second) {
    if (std::ranges::count(first, id) == 0) first.push_back(id);
  }
  const auto base_of = [&](ir::DimensionId id) {
    return is_staggered(dimension(id)) ? flipped(dimension(id)) : dimension(id);
  };
  std::ranges::sort(first, {}, base_of);
  const auto is_local = [&](ir::DimensionId id) { return dimension(id).kind == ir::Dimension::Kind::Local; };
  if (std::ranges::count_if(first, is_local) > 1 || std::ranges::adjacent_find(first, {}, base_of) != first.end()) {
    illegal(pos, "dimensions", fmt::format("no field has the dimensions ({})", ir::spell_dimensions(program_, first)),
            "reduce one local dimension before the next, and shift by 0.5 between staggered ones");
  }
  if (first.size() > ir::kMaxDimensions)
    unreadable(pos, "limit",
               fmt::format("this field has more than {} dimensions, which is the limit", ir::kMaxDimensions),
               "use fewer");
  return first;
}

Spec Lowering::spec_in(const Value& type, const SourcePos& pos) {
  const Descent descent(depth_, pos);
  spend(1, pos);
  if (const DType* scalar = type.as<DType>()) return {scalar->type};
  Spec spec{.has_members = true, .record = class_in(type)};
  if (const Construct* tuple = type.made_by(kTuple)) {
    for (const Value& member : *tuple->parts) spec.members.push_back(spec_in(member, pos));
    return spec;
  }
  if (spec.record) {
    for (const RecordMember& member : members_of_record(module_, *spec.record, pos))
      spec.members.push_back(spec_in(module_.evaluate(member.annotation, {member.place}), member.annotation.pos));
    return spec;
  }
  const Construct* field = type.made_by(kField);
  const Value& element = field ? (*field)[0] : type;
  if (!element.as<DType>()) {
    if (name_in_package(element).empty()) require_known(element, pos);
    unreadable(pos, "bad-type", "Plumbline does not read this type",
               "use `bool`, a signed integer or a float, a `Field` of those, a tuple or a named collection");
  }
  Dimensions written;
  for (std::size_t n = 1; n < field->parts->size(); ++n) written.push_back(id_of(*dimension_in((*field)[n])));
  if (const Dimensions ordered = united({}, written, pos); ordered != written)
    illegal(pos, "dimensions", "these dimensions are out of order",
            fmt::format("write `Dims[{}]`", ir::spell_dimensions(program_, ordered)));
  return {element.as<DType>()->type, true, written};
}

const Spec& Lowering::annotation_of(const Node& annotation, Place place) {
  if (const auto known = annotations_.find(&annotation); known != annotations_.end()) return known->second;
  const Node written =
      annotation.kind == Kind::String ? parse_expression("the annotation", annotation.text) : annotation;
  return annotations_[&annotation] = spec_in(module_.evaluate(written, {place}), annotation.pos);
}

const Spec& Lowering::spec_of_parameter(const Function& function, const Parameter& parameter) {
  if (!parameter.annotation)
    illegal(parameter.name.pos, "signature", fmt::format("`{}` has no type", parameter.name.text),
            "annotate each parameter");
  return annotation_of(*parameter.annotation, {function.line});
}

void Lowering::require_spec(const Spec& wanted, const Item& given, const std::string& what,
                            const SourcePos& pos) const {
  const Spec own = spec_of(given, pos);
  if (as_accepted(own) == as_accepted(wanted)) return;
  illegal(pos, "argument-type",
          fmt::format("{} must be {}, but is {}", what, spell(program_, wanted), spell(program_, own)),
          "nothing is converted unasked: use `astype` or `broadcast`");
}

Term Lowering::compose(decltype(ir::Expr::node) node, Type type, std::initializer_list<const Term*> operands,
                       const SourcePos& pos) {
  spend(1, pos);
  Term term{std::make_shared<const ir::Expr>(ir::Expr{std::move(node), type, pos})};
  for (const Term* operand : operands) {
    term.is_field |= operand->is_field;
    if (operand->dimensions != term.dimensions) term.dimensions = united(term.dimensions, operand->dimensions, pos);
    term.in_place.insert(operand->in_place.begin(), operand->in_place.end());
    term.depth = std::max(term.depth, operand->depth + 1);
  }
  if (term.depth <= kMaxChain) return term;
  unreadable(pos, "limit", fmt::format("this ends a chain of more than {} operations, which is the limit", kMaxChain),
             "split it into several programs");
}

ir::FieldId Lowering::add_temporary(const std::string& name, Type type, const Dimensions& dimensions,
                                    const SourcePos& pos) {
  spend(1, pos);
  program_.fields.push_back({.name = name.empty() ? "(a value)" : name,
                             .type = type,
                             .axes = {},
                             .pos = pos,
                             .is_made = name.empty(),
                             .dimensions = dimensions});
  return program_.fields.size() - 1;
}

Term Lowering::fetch(ir::FieldId field, Term like, const SourcePos& pos) const {
  like.expr =
      std::make_shared<const ir::Expr>(ir::Expr{ir::Pointwise{ir::Fetch{field}}, program_.fields[field].type, pos});
  return like;
}

Term Lowering::named(const Term& term, const std::string& name, const SourcePos& pos) {
  if (is_plain(*term.expr)) return term;
  const ir::FieldId field =
      add_temporary(name, term.type(), united(term.dimensions, scanning_.value_or(Dimensions{}), pos), pos);
  body_->push_back(ir::make_stmt(ir::Assign{{field}, term.expr}, pos));
  Term kept = fetch(field, term, term.expr->pos);
  ++kept.depth;
  return kept;
}

std::string Lowering::name_of_member(const std::string& owner, const Line* record, std::size_t position,
                                     const SourcePos& pos) {
  if (owner.empty()) return owner;
  return owner + "." + (record ? members_of_record(module_, *record, pos)[position].name : std::to_string(position));
}

Item Lowering::named(const Item& item, const std::string& name, const SourcePos& pos) {
  if (const Term* term = item.as<Term>()) return {named(*term, name, pos)};
  if (!item.as<Members>()) return item;
  const Descent descent(depth_, pos);
  Members members = *item.as<Members>();
  for (std::size_t n = 0; n < members.items.size(); ++n)
    members.items[n] = named(members.items[n], name_of_member(name, members.record, n, pos), pos);
  return {std::move(members)};
}

}  // namespace plumbline::front::next
