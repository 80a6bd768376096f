// Assignment, `WHERE`, and allocation. The whole right side is read before anything is stored.
#include "front/fortran/lowering.h"
#include "front/python/errors.h"
#include "ir/walk.h"

namespace plumbline::front::fortran {
namespace {

/// Whether `stmt` touches an element of the field of `own`, other than that one.
bool touches_others(const ir::Stmt& stmt, const ir::Access& own) {
  return std::ranges::any_of(ir::uses_of(stmt), [&](const ir::Use& use) {
    return use.access.field == own.field && (use.access.view != own.view || use.access.indices != own.indices);
  });
}

bool is_allocatable(const Operand& operand) {
  const std::optional<Variable>& variable = operand.variable;
  return variable && variable->is_deferred && variable->symbol && variable->symbol->has("allocatable");
}

}  // namespace

Operand Lowering::target(const Node& node) {
  const std::optional<Operand> operand = designator(node);
  if (!operand || (!operand->place && !operand->variable) || (operand->variable && operand->variable->constant))
    reject(node.pos, "this is no variable");
  return *operand;
}

void Lowering::assign(const Node& statement, const std::optional<Operand>& mask) {
  pos_ = statement.pos;
  const Operand value = evaluate(statement[1]), to = target(statement[0]);
  const bool is_substring = to.type.is(DataType::Base::Character) && !to.variable;
  if (to.type.derived && library_.look_up(*context_.scope, "assignment(=)").symbol)
    refuse(pos_, "a defined assignment");
  assign(to, is_substring ? unknown(to.type, pos_) : value, mask);
}

void Lowering::assign(const Operand& target, const Operand& value, const std::optional<Operand>& mask) {
  Operand stored = as_type(target.type, value, pos_);
  if (target.type.derived) {
    if (mask) refuse(pos_, "a derived type under `WHERE`");
    return assign_record(*target.variable, *stored.variable);
  }
  if (target.rank() == 0) {
    if (stored.rank() > 0 || mask) reject(pos_, "this scalar cannot take an array");
    const ExprRef scalar = stored.value();
    return store(target.place({}), scalar);
  }
  if (stored.rank() == 0) stored = {stored.type, target.extents, Operand::of(frozen(stored.value())).at};
  const bool is_given = target.variable && ir::is_parameter(program_.fields[target.variable->access.field].role);
  if (is_allocatable(target) && value.rank() > 0 && !mask && !is_given) return reallocate(*target.variable, stored);
  require_conformable(target.extents, stored.extents, pos_);
  if (mask) require_conformable(target.extents, mask->extents, pos_);
  if (target.require_distinct) target.require_distinct();
  assign_array(target, stored, mask);
}

/// An element that is masked out is not computed.
void Lowering::assign_array(const Operand& target, const Operand& value, const std::optional<Operand>& mask) {
  const auto copy = [&](const Operand& to, const Operand& from) {
    bool overlaps = false;
    for_each_position(target.extents, [&](const Position& position) {
      const ir::Access element = to.place(position);
      emit_if(mask ? mask->at(position) : ir::make_bool(true), [&] { store(element, from.at(position)); });
      overlaps = std::ranges::any_of(*body_, [&](const ir::StmtRef& stmt) { return touches_others(*stmt, element); });
    });
    return overlaps;
  };
  bool overlaps = false;
  const ir::Body in_place = collect([&] { overlaps = copy(target, value); });
  if (!overlaps) return void(body_->insert(body_->end(), in_place.begin(), in_place.end()));
  const Operand spare = operand_of(temporary(target.type, target.extents), pos_);
  copy(spare, value), copy(target, spare);
}

void Lowering::assign_record(const Variable& target, const Variable& value) {
  const Descent descent(depth_, pos_);
  for (const Symbol* type = target.type.derived; type; type = library_.parent_of(*type)) {
    for (const Node* member : type->components->body) {
      if (member->text.starts_with("final") || member->text.find("assignment(=)") != std::string::npos)
        refuse(pos_, "a defined assignment");
    }
  }
  for (const Symbol* member : library_.components_of(*target.type.derived)) {
    if (member->has("pointer")) refuse(pos_, "an assignment of a derived type that has pointers");
    const Operand to = operand_of(component(target, *member), pos_), from = operand_of(component(value, *member), pos_);
    if (target.rank() > value.rank() && member->rank() > 0)
      refuse(pos_, "this assignment to an array of a derived type");
    if (!member->has("allocatable") || member->rank() == 0) {
      assign(to, from);
      continue;
    }
    if (to.variable->record) refuse(pos_, "an assignment of allocatable components of a derived type");
    const auto release = [&] { require_own_storage(*to.variable), act(ir::Release{to.variable->access.view}); };
    emit_if(
        inquiry(ir::Inquiry::Kind::Exists, from.variable->access.view, 0, pos_), [&] { assign(to, from); }, release);
  }
}

/// An allocatable takes the bounds of the right side, unless it has its shape.
void Lowering::reallocate(const Variable& target, const Operand& value) {
  if (target.rank() != value.rank())
    reject(pos_, fmt::format("arrays of {} and {} dimension(s) meet here", target.rank(), value.rank()));
  const Operand copy = operand_of(copy_of(value), pos_), to = operand_of(target, pos_);
  std::vector<ir::Range> ranges;
  ExprRef has_shape = ir::make_bool(true);
  for (std::size_t n = 0; n < value.rank(); ++n) {
    const ExprRef lower = frozen(value.variable ? value.variable->dimensions[n].lower : whole(1));
    ranges.push_back({lower, plus(copy.extents[n], minus(lower, whole(1), pos_), pos_)});
    has_shape =
        binary(ir::BinaryOp::And, has_shape, binary(ir::BinaryOp::Equal, to.extents[n], copy.extents[n], pos_), pos_);
  }
  const ir::FieldId fits = scratch(Type::Bool, ir::make_bool(false));
  emit_if(inquiry(ir::Inquiry::Kind::Exists, target.access.view, 0, pos_), [&] { store({fits}, has_shape); });
  emit_if(unary(ir::UnaryOp::Not, read({fits}, pos_)), [&] {
    act(ir::Allocate{target.access.field, target.access.view, ranges, true});
  });
  assign_array(to, copy, {});
}

/// Each mask is fixed when it is reached, and is evaluated only where no earlier one held.
void Lowering::where(const Node& statement, const std::optional<Operand>& outer) {
  constexpr DataType kMask{DataType::Base::Logical};
  std::optional<Operand> pending = outer;
  for (const Node& arm : statement.children) {
    pos_ = arm.pos;
    std::optional<Operand> control = pending;
    if (arm[0].is_given()) {
      const Operand test = evaluate(arm[0]);
      if (!test.type.is(DataType::Base::Logical) || test.rank() == 0) reject(arm.pos, "a mask must be a logical array");
      const Operand taken = operand_of(temporary(kMask, test.extents), pos_);
      assign(taken, Operand::of(ir::make_bool(false)));
      assign(taken, test, pending);
      control = taken;
      pending = elementwise(
          kMask, {taken, pending.value_or(Operand::of(ir::make_bool(true)))}, pos_,
          [](const std::vector<ExprRef>& x) { return binary(ir::BinaryOp::And, unary(ir::UnaryOp::Not, x[0]), x[1]); });
    }
    for (const Node& inner : arm[1].children) {
      if (!inner.is("where") && !inner.is("assign")) reject(inner.pos, "only assignments may stand in `WHERE`");
      inner.is("where") ? where(inner, control) : assign(inner, control);
    }
  }
}

/// An input keeps the shape that it came with.
void Lowering::require_own_storage(const Variable& variable) {
  if (!ir::is_parameter(program_.fields[variable.access.field].role)) return;
  const std::string what = fmt::format("a routine that allocates or deallocates its input `{}`", variable.name);
  if (branches_ == 0) refuse(pos_, what);
  require(ir::make_bool(false), "unsupported", "Plumbline does not judge " + what,
          "give inputs on which this does not run");
}

void Lowering::allocate(const Variable& variable, const std::vector<ir::Range>& ranges) {
  if (variable.record) {
    for (const Symbol* member : library_.components_of(*variable.type.derived)) {
      std::vector<ir::Range> all = ranges;
      within({member->owner}, *body_, pos_, [&] {
        std::ranges::copy(declared_ranges(*member), std::back_inserter(all));
        allocate(component(variable, *member), all);
        if (member->initial) initialise(component(variable, *member), *member->initial);
      });
    }
    return;
  }
  require_own_storage(variable);
  if (!variable.symbol || !variable.symbol->has("pointer")) {
    require(unary(ir::UnaryOp::Not, inquiry(ir::Inquiry::Kind::Exists, variable.access.view, 0, pos_)),
            "already-allocated", fmt::format("`{}` is already allocated", variable.name), "deallocate it first");
  }
  if (!ir::is_parameter(program_.fields[variable.access.field].role))
    act(ir::Allocate{variable.access.field, variable.access.view, ranges, true});
}

void Lowering::allocate(const Node& statement) {
  std::optional<Operand> model;
  bool copies = false;
  for (const Node& option : statement.children) {
    if (!option.is("keyword")) continue;
    if (option.text == "stat") assign(target(option[0]), Operand::of(whole(0)));
    if (option.text == "source" || option.text == "mold") model = evaluate(option[0]), copies = option.text == "source";
  }
  for (const Node& object : statement.children) {
    if (object.is("keyword")) continue;
    const Variable variable = target(object.is("apply") ? object[0] : object).variable.value_or(Variable{});
    if (!variable.is_deferred) refuse(object.pos, "an allocation of what is no array");
    std::vector<ir::Range> ranges;
    for (const Node& range : object.is("apply") ? object.from(1) : std::span<const Node>()) {
      const bool has_lower = range.is("range") && range[0].is_given();
      ranges.push_back(
          {has_lower ? frozen(integer(range[0])) : whole(1), frozen(integer(range.is("range") ? range[1] : range))});
    }
    for (std::size_t n = 0; !object.is("apply") && model && n < model->rank(); ++n) {
      const ir::Section::Subscript all =
          all_of(model->variable ? model->variable->dimensions[n] : Variable::Dimension{whole(1), model->extents[n]});
      ranges.push_back({all.first, all.last});
    }
    if (ranges.size() != variable.rank())
      reject(object.pos, fmt::format("`{}` has {} dimension(s)", variable.name, variable.rank()));
    allocate(variable, ranges);
    if (copies) assign(operand_of(variable, pos_), *model);
  }
}

void Lowering::deallocate(const Node& statement) {
  for (const Node& object : statement.children) {
    if (object.is("keyword")) continue;
    const Variable variable = target(object).variable.value_or(Variable{});
    if (!variable.is_deferred) refuse(object.pos, "a deallocation of what is no array");
    static_cast<void>(with_each_leaf(variable, variable.rank(), [&](const Variable& leaf) {
      require_own_storage(leaf);
      require(inquiry(ir::Inquiry::Kind::Exists, leaf.access.view, 0, pos_), "not-allocated",
              fmt::format("`{}` is not allocated", leaf.name), "");
      act(ir::Release{leaf.access.view});
      return leaf;
    }));
  }
  for (const Node& option : statement.children) {
    if (option.is("keyword") && option.text == "stat") assign(target(option[0]), Operand::of(whole(0)));
  }
}

}  // namespace plumbline::front::fortran
