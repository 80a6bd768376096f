// The entry: its parameters, and the statements that store results in them.
#include <algorithm>

#include "front/next/lowering.h"
#include "ir/script.h"

namespace plumbline::front::next {
namespace {

ir::FieldId parameter_in(const Term& term) { return *ir::field_read_by(*term.expr); }

/// Takes a keyword's value out of a call.
std::optional<Node> take_keyword(Node& call, std::string_view keyword) {
  const auto found = std::ranges::find_if(
      call.parts, [&](const Node& part) { return part.kind == Kind::Keyword && part.text == keyword; });
  if (found == call.parts.end()) return std::nullopt;
  Node value = (*found)[0];
  call.parts.erase(found);
  return value;
}

Spec as_fields(Spec spec) {
  spec.is_field = !spec.has_members;
  for (Spec& member : spec.members) member = as_fields(std::move(member));
  return spec;
}

}  // namespace

Lowering::Lowering(Module& module, Discoveries discoveries)
    : module_(module), lowered_{.discoveries = std::move(discoveries)} {
  program_.language = ir::Language::Next;
  program_.dimensions = lowered_.discoveries.dimensions;
  program_.computations.emplace_back();
}

Item Lowering::declare(Declared& declared, const SourcePos& pos) {
  const Spec& spec = declared.spec;
  if (spec.has_members) {
    Members members{{}, spec.record};
    for (std::size_t n = 0; n < spec.members.size(); ++n) {
      declared.members.push_back({name_of_member(declared.name, spec.record, n, pos), spec.members[n]});
      members.items.push_back(declare(declared.members.back(), pos));
    }
    return {std::move(members)};
  }
  if (std::ranges::count(program_.fields, declared.name, &ir::Field::name) > 0)
    unreadable(pos, "signature", fmt::format("a parameter is called `{}`, like the output or a table", declared.name),
               "rename it");
  const ir::FieldId id = add_temporary(declared.name, spec.type, spec.dimensions, pos);
  program_.fields[id].role = spec.is_field ? ir::Role::Field : ir::Role::Scalar;
  program_.views.push_back({declared.name, id, spec.dimensions.size()});
  return {fetch(id, {nullptr, spec.is_field, spec.dimensions}, pos)};
}

void Lowering::declare_tables() {
  for (const Discoveries::Table& table : lowered_.discoveries.tables) {
    Declared declared{table.name, {Type::Int32, true, table.dimensions}};
    const ir::FieldId id = tables_[table.name] = parameter_in(*declare(declared, table.pos).as<Term>());
    program_.fields[id].is_table = true;
  }
}

/// A parameter as the earlier statements have left it.
Term Lowering::latest(const Term& parameter, const SourcePos& pos) {
  const ir::FieldId id = parameter_in(parameter);
  Term& version = versions_.try_emplace(id, parameter).first->second;
  for (const Pending& store : std::exchange(pending_[id], {}))
    version =
        named(select(within(id, store.box, store.pos), store.value, version, true, made_at(store.pos)), "", store.pos);
  Term current = fetch(parameter_in(version), version, pos);
  current.in_place = boxes_.contains(id) ? std::set{id} : std::set<ir::FieldId>{};
  return current;
}

std::vector<ir::Store::Extent> Lowering::whole_box(ir::FieldId target, const SourcePos& pos) const {
  std::vector<ir::Store::Extent> box;
  for (std::size_t n = 0; n < program_.fields[target].dimensions.size(); ++n) {
    const auto asked = [&](ir::Inquiry::Kind kind) {
      return std::make_shared<const ir::Expr>(
          ir::Expr{ir::Inquiry{kind, static_cast<ir::ViewId>(target + 1), n}, Type::Int32, pos});
    };
    const ir::ExprRef start = asked(ir::Inquiry::Kind::Lower);
    box.push_back({start, ir::make_binary(ir::BinaryOp::Add, start, asked(ir::Inquiry::Kind::Extent), pos)});
  }
  return box;
}

/// A bound counts from the field's own start or, if it is negative, from its end.
void Lowering::slice(const Term& target, const Node& slices) {
  std::vector<ir::Store::Extent>& box = boxes_.at(parameter_in(target));
  const std::vector<const Node*> each = members_of(slices);
  const auto is_plain = [](const Node* range) { return range->kind == Kind::Slice && range->parts.size() == 2; };
  if (each.size() != box.size() || !std::ranges::all_of(each, is_plain))
    illegal(slices.pos, "domain", "a slice of `out` has a range without a step for each dimension",
            "write `out=f[:, 1:-1]`");
  for (std::size_t n = 0; n < box.size(); ++n) {
    const auto bound = [&, whole = box[n]](const Node& written, const ir::ExprRef& otherwise) {
      if (written.kind == Kind::Absent) return otherwise;
      const std::int64_t index = whole_literal(written);
      return ir::make_binary(ir::BinaryOp::Add, index < 0 ? whole.stop : whole.start,
                             ir::make_integer(index, Type::Int32, written.pos), written.pos);
    };
    box[n] = {bound((*each[n])[0], box[n].start), bound((*each[n])[1], box[n].stop)};
  }
}

/// The parameters that `out` names. Each gets its box.
Item Lowering::targets_of(const Node& out, bool has_domain) {
  if (out.kind == Kind::Tuple) {
    Members members;
    for (const Node& part : out.parts) members.items.push_back(targets_of(part, has_domain));
    return {std::move(members)};
  }
  const bool is_sliced = out.kind == Kind::Subscript && members_of(out[1]).front()->kind == Kind::Slice;
  if (is_sliced && has_domain) illegal(out.pos, "domain", "a slice does not go with `domain`", "keep one of the two");
  return map_terms(evaluate(is_sliced ? out[0] : out), out.pos, [&](const Term& target) {
    const std::optional<ir::FieldId> id = ir::field_read_by(*target.expr);
    if (!id || program_.fields[*id].role != ir::Role::Field || !boxes_.emplace(*id, whole_box(*id, out.pos)).second)
      illegal(out.pos, "domain", "`out` names parameters that are fields, and each once",
              "give it a field, or a tuple of fields");
    if (is_sliced) slice(target, out[1]);
    return target;
  });
}

void Lowering::set_domains(const Item& targets, const Node& domain) {
  const Members* members = targets.as<Members>();
  if (domain.kind == Kind::Tuple && members && members->items.size() == domain.parts.size()) {
    for (std::size_t n = 0; n < domain.parts.size(); ++n) set_domains(members->items[n], domain[n]);
    return;
  }
  constexpr const char* kHelp =
      "write `domain={Cell: (a, b), K: (c, d)}`, or a tuple of those that is shaped like `out`";
  const auto is_range = [](const Node& entry) {
    return entry.kind == Kind::Slice && entry[1].kind == Kind::Tuple && entry[1].parts.size() == 2;
  };
  if (domain.kind != Kind::Dict || !std::ranges::all_of(domain.parts, is_range))
    illegal(domain.pos, "domain", "this is no domain", kHelp);
  const auto bound = [&](const Node& written) {
    const Term term = term_of(written);
    if (term.is_field || !is_integer(term.type())) illegal(written.pos, "domain", "a bound is a scalar integer", kHelp);
    return named(cast(Type::Int32, term, written.pos), "", written.pos).expr;
  };
  Dimensions dimensions;
  std::vector<ir::Store::Extent> box;
  for (const Node& entry : domain.parts) {
    dimensions.push_back(dimension_of(evaluate(entry[0]), entry[0].pos));
    box.push_back({bound(entry[1][0]), bound(entry[1][1])});
  }
  for (const Term& target : terms_in(targets, domain.pos)) {
    if (target.dimensions != dimensions) {
      illegal(domain.pos, "domain",
              fmt::format("the domain of `{}` must name ({})", program_.fields[parameter_in(target)].name,
                          ir::spell_dimensions(program_, target.dimensions)),
              kHelp);
    }
    boxes_.at(parameter_in(target)) = box;
  }
}

void Lowering::store(const Item& targets, const Item& result, const SourcePos& pos) {
  static_cast<void>(map_terms(targets, result, pos, [&](const Term& target, const Term& value) {
    const ir::FieldId id = parameter_in(target);
    require_spec(spec_of({target}, pos), {value}, fmt::format("the result for `{}`", program_.fields[id].name), pos);
    const auto is_local = [&](ir::DimensionId each) { return dimension(each).kind == ir::Dimension::Kind::Local; };
    if (std::ranges::any_of(target.dimensions, is_local)) lowered_.embedded_only = "it stores a sparse field";
    body_->push_back(ir::make_stmt(ir::Action{ir::Store{id, value.expr, boxes_.at(id)}}, pos));
    pending_[id].push_back({value, boxes_.at(id), pos});
    return target;
  }));
  boxes_.clear();
}

void Lowering::run_statement(const Statement& statement) {
  if (statement.form == Form::Foreign && statement.parts[0].text == "`pass`") return;
  Node node = statement.form == Form::Expression && statement.parts[0].kind == Kind::Call ? statement.parts[0] : Node{};
  const std::optional<Node> out = take_keyword(node, "out"), domain = take_keyword(node, "domain");
  if (!out)
    illegal(statement.pos, "not-in-language", "each statement of a program calls an operator with `out=`",
            "move all else into an operator");
  body_ = &program_.computations.front().blocks.emplace_back(ir::Block{.pos = statement.pos}).body;
  const Item targets = targets_of(*out, domain.has_value());
  if (domain) set_domains(targets, *domain);
  const Item callee = evaluate(node[0]);
  program_frame_ = frame_;
  const Item result = call(callee_of(callee.as<Value>() ? *callee.as<Value>() : Value{}, node), node);
  program_frame_ = nullptr;
  store(targets, result, statement.pos);
}

Lowered Lowering::run(const Callable& entry) && {
  const Function& function = module_.function(*entry.def);
  program_.name = function.name.text, program_.pos = function.name.pos;
  if (entry.role == Callable::Role::Scan)
    unreadable(program_.pos, "no-stencil", "a scan alone does not say which dimensions its arguments have",
               "choose an operator or a program that calls it");
  Frame frame{&function};
  frame_ = &frame;
  std::vector<Item> arguments;
  for (const Parameter& parameter : function.parameters) {
    lowered_.parameters.push_back({parameter.name.text, spec_of_parameter(function, parameter)});
    frame.names.emplace(parameter.name.text,
                        arguments.emplace_back(declare(lowered_.parameters.back(), parameter.name.pos)));
  }
  std::optional<Spec>& spec = lowered_.discoveries.result;
  const std::optional<Item> out =
      spec ? std::optional(declare(lowered_.parameters.emplace_back(Declared{"out", *spec}), program_.pos))
           : std::nullopt;
  declare_tables();
  if (entry.role == Callable::Role::Program) {
    for (const Statement& statement : function.body) run_statement(statement);
    note_callable(entry);
  } else {
    body_ = &program_.computations.front().blocks.emplace_back(ir::Block{.pos = program_.pos}).body;
    const Item result = run_body(entry, arguments, program_.pos);
    spec = as_fields(spec_of(result, program_.pos));
    if (!std::ranges::all_of(terms_in(result, program_.pos), &Term::is_field))
      lowered_.embedded_only = "it stores a scalar";
    for (const Term& target : out ? terms_in(*out, program_.pos) : std::vector<Term>())
      boxes_[parameter_in(target)] = whole_box(parameter_in(target), program_.pos);
    if (out) store(*out, result, function.returns.back());
  }
  lowered_.discoveries.dimensions = program_.dimensions;
  return std::move(lowered_);
}

}  // namespace plumbline::front::next
