// What a program may do, whatever its values. That says how far a run of some columns speaks for the others.
#pragma once

#include "interp/oracle.h"

namespace plumbline::interp {

/// Just the column that holds `element`, which does not lie in the halo.
[[nodiscard]] Columns column_holding(const ir::Program& program, const ir::Call& call, ir::Element element);

/// A flag for each element of a parameter's array.
[[nodiscard]] std::vector<bool> writable_elements(const ir::Program& program, const ir::Call& call, ir::FieldId id);

/// False if no values could leave a run without meaning, once one column has it.
[[nodiscard]] bool may_lack_meaning(const ir::Program& program);

/// Whether it reduces across columns, so that none can be computed without all the others.
[[nodiscard]] bool needs_all_columns(const ir::Program& program);

/// Top-level statements times levels.
[[nodiscard]] std::int64_t work_in_a_column(const ir::Program& program, const ir::Call& call);

}  // namespace plumbline::interp
