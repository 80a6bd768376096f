// Gives each variable its storage, when it is first named.
#include "front/fortran/lowering.h"
#include "front/python/errors.h"

namespace plumbline::front::fortran {
namespace {

bool is_saved(const Symbol& symbol) {
  if (symbol.has("dummy") || symbol.has("result")) return false;
  if (symbol.has("save") || symbol.has("data") || symbol.initial || symbol.has("parameter")) return true;
  // An automatic array is not saved.
  bool has_constant_bounds = true;
  if (symbol.dimensions) {
    for_each_node(*symbol.dimensions, [&](const Node& part) {
      const Symbol* bound = part.is("name") ? symbol.owner->find(part.text) : nullptr;
      has_constant_bounds &= !bound || bound->has("parameter");
    });
  }
  return symbol.owner->saves_all && has_constant_bounds;
}

}  // namespace

Symbol& Lowering::implicitly_declared(const std::string& name, const SourcePos& pos) {
  Scope* scope = context_.scope;
  if (!scope->implicit_type(name) || scope->is_module())
    reject(pos, fmt::format("`{}` is not declared", name), "give the build's macros with `-D`");
  if (scope->host && !scope->host->is_module() && scope->host->mentions(name)) scope = scope->host;
  return scope->declare(name, pos);
}

Variable Lowering::variable_of(const Symbol& symbol, const SourcePos& pos) {
  const Context context = context_of(*symbol.owner);
  const bool is_static = symbol.owner->is_module() || is_saved(symbol);
  if (!is_static && !context.frame) refuse(pos, fmt::format("`{}` here, where only a constant may stand", symbol.name));
  std::map<const Symbol*, Variable>& known = is_static ? statics_ : context.frame->variables;
  if (const auto found = known.find(&symbol); found != known.end()) return found->second;

  if (!under_way_.insert(&symbol).second)
    reject(pos, fmt::format("the declaration of `{}` depends on itself", symbol.name));
  const bool is_set_up = is_static || (context.frame->is_entry && (symbol.has("dummy") || symbol.has("result")));
  within(context, is_set_up ? setup_ : context.frame->prologue, symbol.pos,
         [&] { known[&symbol] = new_variable(symbol, is_static ? nullptr : context.frame); });
  under_way_.erase(&symbol);
  if (symbol.has("data")) within(context, setup_, symbol.pos, [&] { apply_data(symbol); });
  return known.at(&symbol);
}

Variable Lowering::new_variable(const Symbol& symbol, Frame* frame) {
  if (symbol.has("parameter")) return named_constant(symbol);
  if (symbol.owner->is_module())
    return create(symbol, {Home::Kind::Parameter, symbol.owner->node.text + "::" + symbol.name});
  if (!frame) return create(symbol, {Home::Kind::Static, symbol.name});
  if (frame->is_entry && (symbol.has("dummy") || symbol.has("result"))) return entry_argument(symbol);
  return symbol.has("dummy") ? associated(symbol, *frame) : create(symbol, {Home::Kind::Local, symbol.name, frame});
}

std::vector<ir::Range> Lowering::declared_ranges(const Symbol& symbol) {
  std::vector<ir::Range> ranges;
  for (std::size_t n = 0; n < symbol.rank(); ++n) {
    const Node& range = (*symbol.dimensions)[n];
    if (!range.is("range")) refuse(symbol.pos, fmt::format("the dimensions of `{}`", symbol.name));
    const bool has_upper = range[1].is_given() && !range[1].is("star");
    ranges.push_back({range[0].is_given() ? integer(range[0]) : whole(1), has_upper ? integer(range[1]) : nullptr});
  }
  return ranges;
}

void Lowering::set_dimensions(Variable& variable, const std::vector<ir::Range>& ranges) const {
  variable.dimensions.clear();
  for (std::size_t n = 0; n < ranges.size(); ++n) {
    const auto asked = [&](ir::Inquiry::Kind kind) { return inquiry(kind, variable.access.view, n, pos_); };
    const auto& [lower, upper] = ranges[n];
    const bool has_lower = !variable.is_deferred && is_literal(lower),
               has_extent = has_lower && upper && is_literal(upper);
    variable.dimensions.push_back(
        {has_lower ? converted(Type::Int32, lower) : asked(ir::Inquiry::Kind::Lower),
         has_extent ? trips(lower, upper, whole(1), pos_) : asked(ir::Inquiry::Kind::Extent)});
  }
}

Variable Lowering::create(const Symbol& symbol, Home home) {
  const Descent descent(depth_, symbol.pos);
  Variable variable{.name = home.name, .type = type_of(symbol), .symbol = &symbol};
  if (symbol.is_deferred() && !home.outer.empty())
    refuse(symbol.pos, fmt::format("`{}`, an allocatable or pointer component of an array", home.name));
  if (home.kind == Home::Kind::Parameter && facts_.absent.contains(home.name)) home.kind = Home::Kind::Static;
  const bool is_given = home.kind == Home::Kind::Parameter;
  std::ranges::copy(symbol.is_deferred() && is_given ? allocated_ranges(symbol) : declared_ranges(symbol),
                    std::back_inserter(home.outer));
  home.is_deferred |= symbol.is_deferred() && symbol.rank() > 0;
  variable.is_deferred = home.is_deferred;
  variable.is_assumed_size = symbol.dimensions && symbol.dimensions->children.back()[1].is("star");
  if (variable.type.derived) {
    variable = create_record(std::move(variable), home);
  } else {
    create_storage(variable, home);
  }
  if (symbol.initial && !home.is_deferred) initialise(variable, *symbol.initial);
  return variable;
}

Variable Lowering::create_record(Variable variable, const Home& home) {
  std::vector<ir::Range> outer = home.outer;
  for (ir::Range& range : outer) range = {frozen(range.lower), range.upper ? frozen(range.upper) : nullptr};
  variable.record = std::make_shared<Record>();
  variable.record->make = [this, home, outer](const Symbol& member) {
    Home part = home;
    part.name += "%" + member.name, part.outer = outer;
    // An argument with INTENT(OUT) gets its default values on entry, but a pointer's target keeps its own.
    part.starts_undefined &= !member.has("pointer"), part.is_read_only &= !member.has("pointer");
    Variable made;
    within({member.owner}, home.kind == Home::Kind::Local ? home.frame->prologue : setup_, member.pos,
           [&] { made = create(member, part); });
    return made;
  };
  if (outer.empty()) return variable;
  // The components of an array are made at once, after its bounds.
  ir::Body& early = home.kind == Home::Kind::Local ? home.frame->prologue : setup_;
  early.insert(early.end(), body_->begin(), body_->end());
  body_->clear();
  return with_each_leaf(variable, outer.size(), std::identity());
}

void Lowering::create_storage(Variable& variable, const Home& home) {
  const bool is_text = variable.type.is(DataType::Base::Character);
  const bool is_given = home.kind == Home::Kind::Parameter && !is_text;
  ir::Access& access = variable.access;
  access.field = is_given ? parameter_field(variable, home, home.outer.size())
                          : add_field(home.name, variable.type.stored(), variable.symbol->pos, false);
  program_.fields[access.field].is_text = is_text;
  owners_[access.field] = home.kind == Home::Kind::Local ? home.frame : nullptr;
  const bool is_entered_again = home.kind == Home::Kind::Local && !home.frame->is_entry;
  if (home.outer.empty()) {
    if (is_entered_again) act(ir::Allocate{access.field});
    return;
  }
  access.view = add_view(home.name, access.field, home.outer.size());
  set_dimensions(variable, home.outer);
  const bool has_bounds =
      std::ranges::all_of(home.outer, [](const ir::Range& range) { return range.upper != nullptr; });
  if (is_given) {
    act(ir::Adopt{access.field, access.view, home.outer});
  } else if (has_bounds) {
    act(ir::Allocate{access.field, access.view, home.outer});
  } else if (is_entered_again) {
    act(ir::Release{access.view});
  }
}

Variable Lowering::component(const Variable& whole, const Symbol& member) {
  std::map<const Symbol*, Variable>& known = whole.record->components;
  if (!known.contains(&member)) known.emplace(&member, whole.record->make(member));
  Variable part = known.at(&member);
  part.access.dummy = whole.access.dummy;
  return part;
}

Variable Lowering::component(const Variable& whole, const std::string& name, const SourcePos& pos) {
  if (!whole.record) refuse(pos, fmt::format("`%{}` of `{}`, which is of no derived type", name, whole.name));
  for (const Symbol* member : library_.components_of(*whole.type.derived)) {
    if (member->name == name) return component(whole, *member);
  }
  refuse(pos, fmt::format("`{}%{}`, which is a type-bound procedure or no component", whole.name, name));
}

Variable Lowering::with_each_leaf(const Variable& whole, std::size_t rank,
                                  const std::function<Variable(const Variable&)>& change) {
  if (!whole.record) return change(whole);
  const Descent descent(depth_, pos_);
  const std::vector<const Symbol*> members = library_.components_of(*whole.type.derived);
  if (members.empty()) refuse(pos_, "an array of a type without components");
  Variable changed = whole;
  changed.record = std::make_shared<Record>();
  for (const Symbol* member : members) {
    const Variable& part = changed.record->components[member] =
        with_each_leaf(component(whole, *member), rank + member->rank(), change);
    changed.dimensions.assign(part.dimensions.begin(), part.dimensions.begin() + static_cast<std::ptrdiff_t>(rank));
  }
  return changed;
}

Variable Lowering::temporary(const DataType& type, const Extents& extents) {
  std::vector<ir::Range> ranges;
  for (const ExprRef& extent : extents) ranges.push_back({whole(1), extent});
  Variable variable{.name = "(temporary)", .type = type};
  if (type.derived) {
    if (!extents.empty()) refuse(pos_, "an array expression of a derived type");
    const bool is_local = context_.frame && body_ != &setup_;
    return create_record(variable, {is_local ? Home::Kind::Local : Home::Kind::Static, variable.name, context_.frame});
  }
  variable.access.field = scratch(type.stored());
  if (extents.empty()) return variable;
  variable.access.view = add_view(variable.name, variable.access.field, extents.size());
  act(ir::Allocate{variable.access.field, variable.access.view, ranges});
  set_dimensions(variable, ranges);
  return variable;
}

}  // namespace plumbline::front::fortran
