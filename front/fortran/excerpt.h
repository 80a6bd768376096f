// The source that a compiler needs for one routine. A model's modules often use libraries that the routine does not.
#pragma once

#include "front/fortran/library.h"

namespace plumbline::front::fortran {

/// What the reader went through.
struct Reached {
  std::set<const Scope*> procedures;
  std::set<const Node*> statements;
};

/// The routine's file, if that needs no other and hides nothing. Otherwise the statements that the routine depends on,
/// as they are written, but with each name public and taken straight from its module.
[[nodiscard]] std::string excerpt(Library& library, Scope& routine, const Reached& reached);

}  // namespace plumbline::front::fortran
