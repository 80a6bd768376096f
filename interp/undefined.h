// Why a point that a program of gt4py.next stores is undefined. Both throw `NoMeaning`.
#pragma once

#include "interp/mesh.h"
#include "interp/stop.h"

namespace plumbline::interp {

[[noreturn]] void stop_undefined_point(const Mesh& mesh, const Poison& poison);
/// Says for which element the run stopped.
[[noreturn]] void stop_in_store(const NoMeaning& stop, const Binding& binding, const Place& place,
                                const SourcePos& store);

}  // namespace plumbline::interp
