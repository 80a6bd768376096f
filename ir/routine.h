// What is known of a Fortran routine besides its tree.
#pragma once

#include <set>

#include "data/array.h"
#include "support/json.h"

namespace plumbline::ir {

struct Routine {
  /// Free-form source that needs no other: the routine's file if that will do, and else the parts that the routine
  /// uses.
  std::string text;
  Json signature;  ///< How to call it, as `routine.json` of the backend protocol has it.
  std::map<std::string, std::string> declarations;  ///< By parameter, its dimensions as they are written.
  Arrays initial_values;                            ///< Of the module variables that have them.
  /// The parameters that a call may lack: optional arguments, and arrays that are asked whether they are allocated.
  std::set<std::string> may_be_absent;
  std::set<std::string> absent;  ///< Those that it was read without.
  int default_real = 4;          ///< The kind of a plain `REAL`.
};

}  // namespace plumbline::ir
