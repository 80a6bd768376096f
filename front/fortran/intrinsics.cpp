// Finds an intrinsic function by its name, and its arguments by theirs.
#include "front/fortran/lowering.h"

namespace plumbline::front::fortran {

std::optional<Operand> Lowering::intrinsic(const Node& call) {
  for (const auto group :
       {&Lowering::elemental_intrinsic, &Lowering::conversion, &Lowering::inquiry_intrinsic, &Lowering::numeric_inquiry,
        &Lowering::reduction_intrinsic, &Lowering::rearranging_intrinsic, &Lowering::text_intrinsic}) {
    if (std::optional<Operand> result = (this->*group)(call)) return result;
  }
  return std::nullopt;
}

std::vector<std::optional<Operand>> Lowering::arguments_named(const Node& call,
                                                              std::initializer_list<std::string_view> names,
                                                              std::size_t needed) {
  std::vector<std::optional<Operand>> values(names.size());
  std::size_t next = 0;
  for (Argument& argument : arguments_of(call)) {
    const std::size_t place =
        argument.keyword.empty() ? next++ : std::ranges::find(names, argument.keyword) - names.begin();
    if (place >= names.size()) refuse(argument.pos, fmt::format("this argument of `{}`", call[0].text));
    if (!argument.value && place < needed)
      argument.value = evaluate(call[place + 1].is("keyword") ? call[place + 1][0] : call[place + 1]);
    values[place] = std::move(argument.value);
  }
  for (std::size_t n = 0; n < needed; ++n) {
    if (!values[n]) reject(call.pos, fmt::format("`{}` needs its argument `{}`", call[0].text, names.begin()[n]));
  }
  return values;
}

}  // namespace plumbline::front::fortran
