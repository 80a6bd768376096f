// The intrinsic functions that give an array's elements in another order.
#include "front/fortran/lowering.h"

namespace plumbline::front::fortran {

std::optional<Operand> Lowering::rearranging_intrinsic(const Node& call) {
  const std::string& name = call[0].text;
  if (name == "reshape") return reshaped(call);
  if (name != "transpose" && name != "spread") return std::nullopt;
  const auto given =
      name == "spread" ? arguments_named(call, {"source", "dim", "ncopies"}, 3) : arguments_named(call, {"matrix"}, 1);
  if (!given[0]->at) refuse(call.pos, fmt::format("`{}` of a derived type", name));
  const Operand source = given[0]->rank() > 0 ? *given[0] : operand_of(copy_of(*given[0]), call.pos);
  if (name == "transpose") {
    if (source.rank() != 2) reject(call.pos, "`transpose` takes a matrix");
    return Operand{source.type, {source.extents[1], source.extents[0]}, [at = source.at](const Position& p) {
                     return at({p[1], p[0]});
                   }};
  }
  const std::int64_t added = constant_integer(*given[1], call.pos) - 1;
  if (added < 0 || added > std::ssize(source.extents) || !given[2]->type.is(DataType::Base::Integer) ||
      given[2]->rank() > 0)
    reject(call.pos, "`spread` takes a dimension of its result, and a count");
  Extents extents = source.extents;
  extents.insert(extents.begin() + added, frozen(trips(whole(1), given[2]->value(), whole(1), call.pos)));
  return Operand{source.type, extents, [at = source.at, added](Position position) {
                   position.erase(position.begin() + added);
                   return at(position);
                 }};
}

Operand Lowering::reshaped(const Node& call) {
  const auto given = arguments_named(call, {"source", "shape"}, 2);
  const Operand& source = *given[0];
  if (!source.at || source.rank() == 0 || given[1]->rank() != 1 || !given[1]->type.is(DataType::Base::Integer))
    refuse(call.pos, "this `reshape`");
  Extents extents;
  for (std::int64_t n = 1; n <= constant_integer(Operand::of(given[1]->extents[0]), call.pos); ++n)
    extents.push_back(frozen(trips(whole(1), given[1]->at({whole(n)}), whole(1), call.pos)));
  if (extents.empty()) reject(call.pos, "this shape has no dimensions");
  const ExprRef needed = product(extents, call.pos), present = product(source.extents, call.pos);
  require(binary(ir::BinaryOp::LessEqual, needed, present, call.pos), "shapes-differ",
          "this shape has {} elements, but its source has only {}", "", {needed, present});
  return {source.type, extents, [this, source, extents](const Position& position) {
            ExprRef count = whole(0);
            for (std::size_t n = extents.size(); n-- > 0;)
              count = plus(minus(position[n], whole(1), pos_), product({count, extents[n]}, pos_), pos_);
            return source.at(position_after(count, source.extents));
          }};
}

}  // namespace plumbline::front::fortran
