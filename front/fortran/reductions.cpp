// The intrinsic functions that combine elements. A sum of reals has no fixed order, nor has that in a matrix product.
#include <limits>

#include "front/fortran/lowering.h"

namespace plumbline::front::fortran {
namespace {

template <class T>
std::vector<T> with_inserted(std::vector<T> list, std::size_t at, T item) {
  list.insert(list.begin() + static_cast<std::ptrdiff_t>(at), std::move(item));
  return list;
}

/// The elements of `array` along one dimension, at a position on the others.
Operand line_of(const Operand& array, std::size_t dimension, const Position& others) {
  if (array.rank() == 0) return array;
  return {array.type, {array.extents[dimension]}, [at = array.at, dimension, others](const Position& along) {
            return at(with_inserted(others, dimension, along[0]));
          }};
}

/// What `MAXVAL`, or else `MINVAL`, gives for no elements.
ExprRef extreme_of_nothing(Type type, bool is_greatest) {
  return with_native_type(type, [&]<class T>(T) {
    const T value = is_greatest ? std::numeric_limits<T>::lowest() : std::numeric_limits<T>::max();
    return is_float(type) ? ir::make_float(static_cast<double>(value), type)
                          : ir::make_integer(static_cast<std::int64_t>(value), type);
  });
}

ExprRef holds_at(const std::optional<Operand>& mask, const Position& position) {
  return mask ? mask->at(mask->rank() > 0 ? position : Position{}) : ir::make_bool(true);
}

}  // namespace

std::optional<Operand> Lowering::reduction_intrinsic(const Node& call) {
  static const std::set<std::string> kOfNumbers{"sum", "product", "maxval", "minval", "maxloc", "minloc"},
      kOfLogicals{"any", "all", "count"};
  const std::string& name = call[0].text;
  if (name == "matmul") return matrix_product(call);
  if (name == "dot_product") {
    const auto given = arguments_named(call, {"vector_a", "vector_b"}, 2);
    if (given[0]->rank() != 1 || given[1]->rank() != 1) reject(call.pos, "`dot_product` takes two vectors");
    return Operand::of(inner_product(*given[0], *given[1], call.pos));
  }
  if (!kOfNumbers.contains(name) && !kOfLogicals.contains(name)) return std::nullopt;
  auto given = kOfNumbers.contains(name) ? arguments_named(call, {"array", "dim", "mask"}, 1)
                                         : arguments_named(call, {"mask", "dim"}, 1);
  given.resize(3);
  if (given[1] && given[1]->type.is(DataType::Base::Logical)) std::swap(given[1], given[2]);
  const Operand& array = *given[0];
  if (array.rank() == 0 ||
      (kOfNumbers.contains(name) ? !array.type.is_number() : !array.type.is(DataType::Base::Logical)))
    refuse(call.pos, fmt::format("`{}` of this", name));
  if (given[2]) require_conformable(array.extents, given[2]->extents, call.pos);
  if (given[2] && !given[2]->type.is(DataType::Base::Logical)) reject(call.pos, "a mask must be logical");
  if (given[1] && array.rank() > 1) {
    const std::int64_t dimension = constant_integer(*given[1], call.pos);
    if (dimension < 1 || dimension > std::ssize(array.extents))
      reject(call.pos, fmt::format("this array has no dimension {}", dimension));
    return reduced_along(name, array, given[2], dimension - 1);
  }
  const std::vector<ExprRef> result = reduced(name, array, given[2]);
  return name.ends_with("loc") && !given[1] ? vector_of({}, result) : Operand::of(result[0]);
}

Operand Lowering::reduced_along(const std::string& name, const Operand& array, const std::optional<Operand>& mask,
                                std::size_t dimension) {
  Extents others = array.extents;
  others.erase(others.begin() + static_cast<std::ptrdiff_t>(dimension));
  const Operand result =
      operand_of(temporary(name == "count" || name.ends_with("loc") ? DataType{} : array.type, others), pos_);
  for_each_position(others, [&](const Position& position) {
    const std::optional<Operand> part = mask ? std::optional(line_of(*mask, dimension, position)) : std::nullopt;
    store(result.place(position), reduced(name, line_of(array, dimension, position), part)[0]);
  });
  return {result.type, result.extents, result.at};
}

std::vector<ExprRef> Lowering::reduced(const std::string& name, const Operand& array,
                                       const std::optional<Operand>& mask) {
  using ir::BinaryOp;
  if (name.starts_with("m")) return extreme_of(name, array, mask);
  if (name == "sum" && array.type.is(DataType::Base::Real)) return {sum_of(array, mask)};
  const Type type = name == "count" ? Type::Int32 : array.type.stored();
  const BinaryOp op = name == "any"       ? BinaryOp::Or
                      : name == "all"     ? BinaryOp::And
                      : name == "product" ? BinaryOp::Multiply
                                          : BinaryOp::Add;
  const ir::FieldId total =
      scratch(type, type == Type::Bool ? ir::make_bool(name == "all") : whole(name == "product" ? 1 : 0));
  for_each_position(array.extents, [&](const Position& position) {
    emit_if(holds_at(mask, position),
            [&] { store({total}, binary(op, read({total}, pos_), array.at(position), pos_)); });
  });
  return {read({total}, pos_)};
}

Position Lowering::position_after(const ExprRef& count, const Extents& extents) {
  Position position;
  ExprRef rest = count;
  for (std::size_t n = 0; n + 1 < extents.size(); ++n) {
    rest = shared(rest);
    const ExprRef quotient = shared(binary(ir::BinaryOp::Divide, rest, extents[n], pos_));
    position.push_back(plus(minus(rest, product({quotient, extents[n]}, pos_), pos_), whole(1), pos_));
    rest = quotient;
  }
  position.push_back(plus(rest, whole(1), pos_));
  for (ExprRef& along : position) along = shared(along);
  return position;
}

ExprRef Lowering::sum_of(const Operand& array, const std::optional<Operand>& mask) {
  const Type type = array.type.stored();
  ir::Fold fold{scratch(Type::Int32), scratch(type), product(array.extents, pos_)};
  const ExprRef total = read({fold.target}, pos_), counter = read({fold.counter}, pos_);
  fold.body = collect([&] {
    const Position position =
        array.rank() == 1 ? Position{counter} : position_after(minus(counter, whole(1), pos_), array.extents);
    if (!mask) return void(fold.term = array.at(position));
    const ir::FieldId term = scratch(type, zero_of(type));
    emit_if(holds_at(mask, position), [&] { store({term}, array.at(position)); });
    fold.term = read({term}, pos_);
  });
  act(std::move(fold));
  return total;
}

/// NaN is passed over, unless there is nothing else. Of equal elements, the first gives the position.
std::vector<ExprRef> Lowering::extreme_of(const std::string& name, const Operand& array,
                                          const std::optional<Operand>& mask) {
  using ir::BinaryOp;
  const bool is_greatest = name.starts_with("max"), locates = name.ends_with("loc");
  const Type type = array.type.stored();
  const ir::FieldId best = scratch(type, extreme_of_nothing(type, is_greatest)),
                    is_first = scratch(Type::Bool, ir::make_bool(true));
  std::vector<ir::FieldId> place;
  for (std::size_t n = 0; locates && n < array.rank(); ++n) place.push_back(scratch(Type::Int32, whole(0)));
  const auto is_nan = [&](const ExprRef& x) {
    return is_float(type) ? ir::make_unary(ir::UnaryOp::IsNan, x, pos_) : ir::make_bool(false);
  };
  const auto consider = [&](const Position& position) {
    const ExprRef x = shared(array.at(position)), so_far = read({best}, pos_);
    const auto take = [&] {
      store({best}, x), store({is_first}, ir::make_bool(false));
      for (std::size_t n = 0; n < place.size(); ++n) store({place[n]}, position[n]);
    };
    const ExprRef replaces_nan = binary(BinaryOp::And, is_nan(so_far), unary(ir::UnaryOp::Not, is_nan(x)));
    emit_if(binary(BinaryOp::Or, read({is_first}, pos_), replaces_nan), take, [&] {
      if (locates) return emit_if(binary(is_greatest ? BinaryOp::Greater : BinaryOp::Less, x, so_far, pos_), take);
      emit_if(unary(ir::UnaryOp::Not, is_nan(x)),
              [&] { store({best}, binary(is_greatest ? BinaryOp::Max : BinaryOp::Min, so_far, x, pos_)); });
    });
  };
  for_each_position(array.extents,
                    [&](const Position& position) { emit_if(holds_at(mask, position), [&] { consider(position); }); });
  std::vector<ExprRef> result;
  for (const ir::FieldId field : locates ? place : std::vector{best}) result.push_back(read({field}, pos_));
  return result;
}

ExprRef Lowering::inner_product(const Operand& a, const Operand& b, const SourcePos& pos) {
  if (!a.type.is_number() || !b.type.is_number()) refuse(pos, "a product of what is no number");
  const Operand terms =
      elementwise(DataType::of(promote(a.type.stored(), b.type.stored())), {a, b}, pos,
                  [pos](const std::vector<ExprRef>& x) { return binary(ir::BinaryOp::Multiply, x[0], x[1], pos); });
  return reduced("sum", terms, {})[0];
}

Operand Lowering::matrix_product(const Node& call) {
  const auto given = arguments_named(call, {"matrix_a", "matrix_b"}, 2);
  const std::size_t rank_a = given[0]->rank(), rank_b = given[1]->rank();
  if (std::max(rank_a, rank_b) != 2 || std::min(rank_a, rank_b) == 0 || !given[0]->at || !given[1]->at)
    reject(call.pos, "`matmul` takes a matrix, and a matrix or a vector");
  const Operand a = operand_of(as_variable(*given[0]), call.pos), b = operand_of(as_variable(*given[1]), call.pos);
  Extents extents;
  if (rank_a == 2) extents.push_back(a.extents[0]);
  if (rank_b == 2) extents.push_back(b.extents[1]);
  const Operand result =
      operand_of(temporary(DataType::of(promote(a.type.stored(), b.type.stored())), extents), call.pos);
  for_each_position(extents, [&](const Position& position) {
    store(result.place(position), inner_product(rank_a == 2 ? line_of(a, 1, {position.front()}) : a,
                                                rank_b == 2 ? line_of(b, 0, {position.back()}) : b, call.pos));
  });
  return {result.type, result.extents, result.at};
}

}  // namespace plumbline::front::fortran
