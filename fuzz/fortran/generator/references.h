// Elements and sections, whose subscripts are always in range.
#pragma once

#include "fuzz/fortran/generator/scope.h"
#include "fuzz/fortran/generator/value.h"

namespace plumbline::fuzz::fortran {

/// An expression whose value is `value`: a literal, a size with an offset, or an inquiry.
[[nodiscard]] std::string spell_known(Scope& scope, int value);

/// An integer in `range`. The `dimension`th index of an array follows the `dimension`th loop from the inside.
[[nodiscard]] std::string any_index(Scope& scope, Range range, std::size_t dimension = 0);

enum class Subscripts : std::uint8_t { Any, NoVector };

/// A part of `variable`, which has one of that shape. No element is in it twice.
[[nodiscard]] Value any_part(Scope& scope, const Variable& variable, const Shape& shape,
                             Subscripts subscripts = Subscripts::Any);

/// Mostly made of the scope's sizes. It may be empty.
[[nodiscard]] Shape any_shape(Scope& scope);
/// At least 2.
[[nodiscard]] int any_length(Scope& scope);

}  // namespace plumbline::fuzz::fortran
