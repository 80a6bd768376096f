// Domains, origins and inputs for a generated program.
#pragma once

#include "fuzz/generate.h"
#include "fuzz/generator/draft.h"
#include "ir/call.h"

namespace plumbline::fuzz::generator {

/// Call number `number` of `program`, which `draft` parses to. The first has a domain on which every statement is
/// likely to run, and exact inputs. The next ones have a long axis, or axes as short as the program allows.
/// With a long recurrence, one of the `count` calls is tall.
[[nodiscard]] ir::Call any_call(const Draft& draft, const ir::Program& program, int number, int count);

/// Half a million points, which is enough for threads, tiles and streaming stores.
[[nodiscard]] ir::Call any_large_call(const Draft& draft, const ir::Program& program);

[[nodiscard]] std::vector<SharedCall> any_shared_calls(int count, const FeatureFilter& features);

/// The same call of a program in a pack.
[[nodiscard]] ir::Call any_call(const Draft& draft, const ir::Program& program, int number, const SharedCall& shared);

}  // namespace plumbline::fuzz::generator
