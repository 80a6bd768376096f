#include "front/fortran/lowering.h"

namespace plumbline::front::fortran {

Lowering::Lowering(Library& library, Scope& routine, ir::Routine known, std::vector<ir::Field> parameters)
    : library_(library), routine_(routine), facts_(std::move(known)), pos_(routine.node.pos) {
  program_ = {
      .name = routine.node.text, .fields = std::move(parameters), .pos = pos_, .language = ir::Language::Fortran};
}

Lowering::Lowered Lowering::run() && {
  Frame& frame = frames_.emplace_back(Frame{.scope = &routine_, .is_entry = true});
  within({&routine_, &frame}, setup_, pos_, [&] { declare_arguments(); });
  const ir::Body body = run_frame(frame);
  within({&routine_, &frame}, setup_, pos_, [&] { facts_.signature = signature(); });
  for (const ir::Body& part : {setup_, body})
    program_.computations.push_back({ir::Order::Parallel, {{{}, part, pos_}}, pos_});
  return {std::move(program_), std::move(facts_), std::move(reached_)};
}

ir::FieldId Lowering::add_field(std::string name, Type type, const SourcePos& pos, bool is_made) {
  program_.fields.push_back({.name = std::move(name), .type = type, .axes = {}, .pos = pos, .is_made = is_made});
  return program_.fields.size() - 1;
}

ir::ViewId Lowering::add_view(std::string name, ir::FieldId field, std::size_t rank) {
  constexpr std::size_t kMostDimensions = 15;
  if (rank > kMostDimensions) refuse(pos_, fmt::format("more than {} dimensions", kMostDimensions));
  program_.views.push_back({std::move(name), field, rank});
  return static_cast<ir::ViewId>(program_.views.size() - 1);
}

ExprRef Lowering::read(ir::Access access, const SourcePos& pos) {
  const Type type = program_.fields[access.field].type;
  return std::make_shared<const ir::Expr>(ir::Expr{ir::Read{std::move(access)}, type, pos});
}

void Lowering::count_node() {
  constexpr std::int64_t kMostNodes = 3'000'000;
  if (++nodes_ <= kMostNodes) return;
  throw InputError(
      {pos_, fmt::format("with its calls inlined, this routine has more than {} parts, which is the limit", kMostNodes),
       "judge the routines that it calls one by one", "limit"});
}

void Lowering::emit(decltype(ir::Stmt::node) node) {
  count_node();
  body_->push_back(std::make_shared<const ir::Stmt>(ir::Stmt{std::move(node), pos_}));
}

void Lowering::store(ir::Access target, const ExprRef& value) {
  const ir::Field& field = program_.fields[target.field];
  if (field.role == ir::Role::Scalar)
    reject(pos_, fmt::format("`{}` has INTENT(IN), but is given a value", field.name));
  emit(ir::Assign{std::move(target), converted(field.type, value)});
}

void Lowering::require(const ExprRef& condition, std::string rule, std::string message, std::string help,
                       std::vector<ExprRef> shown) {
  if (whole_value(condition) != 1)
    act(ir::Require{condition, std::move(rule), std::move(message), std::move(help), std::move(shown)});
}

void Lowering::emit_if(const ExprRef& condition, const Step& then, const Step& otherwise) {
  if (const std::optional<std::int64_t> holds = whole_value(condition)) {
    if (const Step& chosen = *holds != 0 ? then : otherwise) chosen();
    return;
  }
  const SourcePos pos = pos_;
  ++branches_;
  ir::If branch{condition, collect(then), otherwise ? collect(otherwise) : ir::Body{}};
  --branches_;
  pos_ = pos;
  emit(std::move(branch));
}

ir::Body Lowering::collect(const Step& step) {
  ir::Body body;
  ir::Body* const outer = std::exchange(body_, &body);
  try {
    step();
  } catch (...) {
    body_ = outer;
    throw;
  }
  body_ = outer;
  return body;
}

void Lowering::within(Context context, ir::Body& body, const SourcePos& pos, const Step& step) {
  Context outer = std::exchange(context_, std::move(context));
  const SourcePos outer_pos = std::exchange(pos_, pos.source ? pos : pos_);
  const ir::Body emitted = collect(step);
  body.insert(body.end(), emitted.begin(), emitted.end());
  context_ = std::move(outer), pos_ = outer_pos;
}

ir::FieldId Lowering::scratch(Type type, const ExprRef& initial) {
  const ir::FieldId field = add_field("(temporary)", type, pos_, true);
  if (initial) store({field}, initial);
  return field;
}

ExprRef Lowering::frozen(const ExprRef& value) {
  return is_literal(value) ? value : read({scratch(value->type, value)}, value->pos);
}

ExprRef Lowering::shared(const ExprRef& value) {
  const auto is_leaf = [](const ExprRef& expr) {
    const auto* read = std::get_if<ir::Read>(&expr->node);
    return read ? read->access.indices.empty() : is_literal(expr) || std::holds_alternative<ir::Inquiry>(expr->node);
  };
  const auto* element = std::get_if<ir::Read>(&value->node);
  return (element ? std::ranges::all_of(element->access.indices, is_leaf) : is_leaf(value)) ? value : frozen(value);
}

void Lowering::for_each_position(const Extents& extents, const AtPosition& visit) {
  std::vector<ir::FieldId> counters;
  Position position;
  for (std::size_t n = 0; n < extents.size(); ++n)
    position.push_back(read({counters.emplace_back(scratch(Type::Int32))}, pos_));
  ir::Body body = collect([&] { visit(position); });
  for (std::size_t n = 0; n < extents.size(); ++n)
    body = collect([&] { emit(ir::For{counters[n], whole(1), extents[n], whole(1), std::move(body), true}); });
  body_->insert(body_->end(), body.begin(), body.end());
}

}  // namespace plumbline::front::fortran
