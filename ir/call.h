#pragma once

#include "data/array.h"
#include "ir/program.h"

namespace plumbline::ir {

/// A size, a position or a stride on each spatial axis.
struct Index3 {
  std::int64_t i = 0, j = 0, k = 0;
  bool operator==(const Index3&) const = default;
};

struct Argument {
  Array array;    ///< The field's spatial axes in I, J, K order, then its data dimensions. A scalar is 0-d.
  Index3 origin;  ///< The element that is point (0, 0, 0). It is ignored on axes that the field lacks.
  std::vector<std::int64_t> starts;  ///< In gt4py.next: the index of the array's first element on each dimension.
  /// If earlier calls computed it: the least and the greatest value that each element may have. Where the first lies
  /// above the second, it may be anything.
  std::shared_ptr<const std::pair<Array, Array>> doubt;
};

/// What a program is run on.
struct Call {
  Index3 domain;                    ///< In gt4py.next: the most columns that an output has, 1, and the most levels.
  std::vector<Argument> arguments;  ///< By `FieldId`, one a parameter. That of an unused one is never looked at.
};

/// The lengths or positions in `of` on the axes that are present, in I, J, K order.
[[nodiscard]] std::vector<std::int64_t> on_axes(Axes axes, Index3 of);

/// The reverse, from the first entries of `values`, with zeros on missing axes.
[[nodiscard]] Index3 from_axes(Axes axes, const std::vector<std::int64_t>& values);

/// The shape of an array of `field` whose spatial axes have the lengths `size`.
[[nodiscard]] std::vector<std::int64_t> shape_of(const Field& field, Index3 size);

/// The elements that a parameter needs before the domain's first point and after its last. Either may be negative.
struct Halo {
  Index3 before, after;
};

/// By `FieldId`, one a parameter; empty for a parameter that the program never touches.
[[nodiscard]] std::vector<std::optional<Halo>> compute_halos(const Program& program);

/// The domain's part of each array parameter that the program uses, counted once even if it is read and written.
[[nodiscard]] std::int64_t bytes_of_fields(const Program& program, const Index3& domain);

/// The fewest levels on which the program's intervals make sense.
[[nodiscard]] std::int64_t least_levels(const Program& program);

/// The first read, reached or not, that a constant offset takes beyond a temporary's levels. GT4Py's manual forbids
/// one even in a branch that is not taken, so another compiler is not at fault if it fails on it.
[[nodiscard]] std::optional<Diagnostic> find_read_beyond_levels(const Program& program, Index3 domain);

/// Throws `InputError` unless `call` fits `program`: types, ranks, data dimensions, a domain of at least one point and
/// `least_levels`, and every constant offset in range wherever its statement's range and regions let it run, whatever
/// the branches. For a temporary, in range means the domain widened by its extent, and for a write levels 0 to
/// `nk - 1`; a read beyond those levels is like one of an unwritten point. Each array also covers the domain and its
/// halo. A temporary out of range, or a write outside the domain, is `NoMeaning`. The oracle and the backends rely on
/// this.
void check_call(const Program& program, const Call& call);

}  // namespace plumbline::ir
