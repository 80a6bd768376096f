#include "fuzz/fortran/generator/variable.h"

#include <cstdlib>

namespace plumbline::fuzz::fortran {

Shape Variable::shape() const {
  Shape lengths;
  for (const Range& range : bounds) lengths.push_back(range.length());
  return lengths;
}

std::string type_of(Sort sort) {
  constexpr const char* kTypes[] = {"real(wp)", "real", "integer", "logical"};
  return kTypes[static_cast<std::size_t>(sort)];
}

std::string fill(std::string_view pattern, std::initializer_list<std::string> parts) {
  std::string text;
  for (const std::string& part : parts) {
    const std::size_t hole = pattern.find("{}");
    text.append(pattern.substr(0, hole)).append(part);
    pattern.remove_prefix(hole + 2);
  }
  return text.append(pattern);
}

std::string listed(const std::vector<std::string>& parts) {
  std::string text;
  for (const std::string& part : parts) text += (text.empty() ? "" : ", ") + part;
  return text;
}

std::string plus(const std::string& text, int offset) {
  return offset == 0 ? text : text + (offset < 0 ? " - " : " + ") + std::to_string(std::abs(offset));
}

}  // namespace plumbline::fuzz::fortran
