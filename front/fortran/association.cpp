// How a dummy argument stands for what it was given. Its bounds are those of its own declaration.
#include "front/fortran/lowering.h"
#include "ir/walk.h"

namespace plumbline::front::fortran {

/// In the caller. A constant that cannot change stays one, so that the callee's branches on it fold.
Variable Lowering::actual_for(const Symbol& dummy, const Argument& argument) {
  const Operand& value = *argument.value;
  const bool is_constant = value.rank() == 0 && value.at && dummy.rank() == 0 && is_literal(value.value());
  Variable actual = dummy.has("value") || is_constant ? copy_of(value) : as_variable(value);
  if (is_constant && dummy.has("intent(in)")) {
    actual.constant = std::make_shared<const std::vector<ExprRef>>(1, value.value());
    actual.text = value.text;
  } else {
    actual.constant.reset(), actual.text.reset();
  }
  program_.dummies.push_back({dummy.name, actual.access.dummy});
  actual.access.dummy = static_cast<ir::DummyId>(program_.dummies.size() - 1);
  return actual;
}

Variable Lowering::associated(const Symbol& dummy, Frame& frame) {
  const auto given = frame.actuals.find(&dummy);
  if (given == frame.actuals.end()) {
    Variable absent{.name = dummy.name, .type = type_of(dummy), .symbol = &dummy, .is_deferred = dummy.rank() > 0};
    const Home home{Home::Kind::Local, dummy.name, &frame, std::vector(dummy.rank(), ir::Range{whole(1)}),
                    absent.is_deferred};
    absent.type.derived ? void(absent = create_record(absent, home)) : create_storage(absent, home);
    absent.is_absent = true;
    return absent;
  }
  Variable variable = given->second;
  const DataType type = type_of(dummy);
  bool fits = type.matches(variable.type);
  for (const Symbol* base = variable.type.derived; base && !fits; base = library_.parent_of(*base))
    fits = base == type.derived;
  if (!fits)
    reject(dummy.pos,
           fmt::format("`{}` is {}, but is given {}", dummy.name, type.spelling(), variable.type.spelling()));
  if (type.length) variable.type.length = type.length;
  if (type.length && variable.text)
    variable.constant = std::make_shared<const std::vector<ExprRef>>(
        1, text_of_length(text(*variable.text), type.length, pos_).value()),
    variable.text.reset();
  const bool is_sequence =
      dummy.rank() > 0 && !dummy.lacks_upper_bounds() && !variable.record && variable.access.view != 0;
  if (!is_sequence && variable.rank() != dummy.rank())
    refuse(dummy.pos,
           fmt::format("`{}`, which has {} dimension(s), but is given {}", dummy.name, dummy.rank(), variable.rank()));
  if (dummy.is_deferred() && dummy.rank() > 0) {
    if (!variable.is_deferred) refuse(dummy.pos, "a pointer assignment");
    return variable;
  }
  variable.name = dummy.name;
  if (dummy.rank() > 0) variable = associated_array(dummy, variable);
  variable.symbol = &dummy, variable.is_deferred = false;
  return variable;
}

Variable Lowering::associated_array(const Symbol& dummy, const Variable& actual) {
  const std::vector<ir::Range> ranges = declared_ranges(dummy);
  Variable variable{.name = dummy.name, .type = actual.type, .access = actual.access};
  const auto associate = [&] {
    if (!dummy.lacks_upper_bounds() && !actual.record) {
      variable.access.indices.clear();
      variable.access.view = add_view(dummy.name, actual.access.field, ranges.size());
      set_dimensions(variable, ranges);
      return act(ir::Sequence{variable.access.view, actual.access.view, actual.access.indices, ranges});
    }
    std::vector<ir::Section::Subscript> subscripts;
    std::vector<ExprRef> lower_bounds;
    for (std::size_t n = 0; n < ranges.size(); ++n) {
      Variable::Dimension taken = actual.dimensions[n];
      if (ranges[n].upper) taken.extent = trips(ranges[n].lower, ranges[n].upper, whole(1), pos_);
      if (n + 1 < ranges.size()) require_conformable({taken.extent}, {actual.dimensions[n].extent}, pos_);
      subscripts.push_back(all_of(taken)), lower_bounds.push_back(ranges[n].lower);
    }
    variable = section(actual, std::move(subscripts), std::move(lower_bounds));
  };
  // An optional argument that is given an array that is not allocated is absent.
  const bool may_be_absent = dummy.has("optional") && actual.is_deferred && !actual.record;
  emit_if(may_be_absent ? inquiry(ir::Inquiry::Kind::Exists, actual.access.view, 0, pos_) : ir::make_bool(true),
          associate, [&] { act(ir::Release{variable.access.view}); });
  variable.is_assumed_size = dummy.dimensions->children.back()[1].is("star");
  return variable;
}

/// What `INTENT(OUT)` does on entry.
void Lowering::undefine(const Variable& variable, const SourcePos& pos) {
  if (variable.is_assumed_size || (variable.symbol && variable.symbol->has("pointer"))) return;
  if (variable.is_deferred && variable.symbol && variable.symbol->has("allocatable")) {
    static_cast<void>(with_each_leaf(variable, variable.rank(), [&](const Variable& leaf) {
      return require_own_storage(leaf), act(ir::Release{leaf.access.view}), leaf;
    }));
  } else if (!variable.record) {
    if (program_.fields[variable.access.field].role != ir::Role::Scalar) act(ir::Undefine{read(variable.access, pos)});
  } else {
    for (const Symbol* member : library_.components_of(*variable.type.derived)) {
      if (member->has("pointer") || member->has("procedure")) continue;
      const Variable part = component(variable, *member);
      if (!member->initial) {
        undefine(part, pos);
        continue;
      }
      if (variable.rank() > 0 && member->rank() > 0)
        refuse(pos, "default values of an array in an array with INTENT(OUT)");
      within({member->owner}, *body_, pos, [&] { assign(operand_of(part, pos), evaluate(*member->initial)); });
    }
  }
}

/// The rule on overlap is watched only for a field that the body reaches by two names, and writes.
void Lowering::emit_unaliased(ir::Body body, const Frame& frame) {
  std::set<ir::DummyId> own;
  for (const auto& [dummy, actual] : frame.actuals) {
    if (!dummy->has("target") && !dummy->has("pointer")) own.insert(actual.access.dummy);
  }
  std::map<ir::FieldId, std::set<ir::DummyId>> names;
  std::set<ir::FieldId> written;
  for (const ir::StmtRef& stmt : own.empty() ? ir::Body{} : body) {
    for (const ir::Use& use : ir::uses_of(*stmt)) {
      ir::DummyId name = use.access.dummy;
      while (name != 0 && !own.contains(name)) name = program_.dummies[name].actual;
      names[use.access.field].insert(name);
      if (use.writes) written.insert(use.access.field);
    }
  }
  for (const ir::FieldId field : written) {
    if (names[field].size() > 1)
      body = collect([&] { act(ir::Unaliased{field, {own.begin(), own.end()}, std::move(body)}); });
  }
  body_->insert(body_->end(), body.begin(), body.end());
}

}  // namespace plumbline::front::fortran
