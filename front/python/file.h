#pragma once

#include "front/python/bindings.h"

namespace plumbline::front {

/// A Python file that has been read.
struct File {
  std::deque<Line> lines;
  Bindings bindings;
  std::string name;  ///< As it is imported.
};

}  // namespace plumbline::front
