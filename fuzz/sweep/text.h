#pragma once

#include <boost/algorithm/string/replace.hpp>
#include <string>

namespace plumbline::fuzz::sweep {

[[nodiscard]] inline std::string replaced(const std::string& text, const std::string& old, const std::string& with) {
  return boost::algorithm::replace_all_copy(text, old, with);
}

}  // namespace plumbline::fuzz::sweep
