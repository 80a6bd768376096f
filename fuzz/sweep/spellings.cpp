// Reads the list in `spellings.inc`.
#include "fuzz/sweep/spellings.h"

#include <sstream>

#include "fuzz/sweep/text.h"

namespace plumbline::fuzz::sweep {
namespace {

constexpr const char* kSections[] = {
#include "fuzz/sweep/spellings.inc"
};

/// Choices that are spelled alike are made alike.
std::vector<std::string> each_choice_in(const std::string& text) {
  const std::size_t start = text.find("<<");
  if (start == std::string::npos) return {text};
  const std::string choice = text.substr(start, text.find(">>", start) + 2 - start);
  std::vector<std::string> texts;
  std::istringstream options(choice.substr(2, choice.size() - 4));
  for (std::string option; std::getline(options, option, '|');) {
    for (std::string& each : each_choice_in(replaced(text, choice, option))) texts.push_back(std::move(each));
  }
  return texts;
}

Probe probe_from(const std::string& entry) {
  Probe probe;
  std::istringstream lines(entry);
  std::string result;
  lines >> probe.family >> result >> std::ws;
  probe.result = result == "int" ? Type::Int64 : Type::Float64;
  for (std::string line; std::getline(lines, line);) {
    const std::string_view mark = std::string_view(line).substr(0, 2);
    std::vector<std::string>& place = mark == "^ "   ? probe.above
                                      : mark == "% " ? probe.externals
                                      : mark == "~ " ? probe.dtypes
                                      : mark == "( " ? probe.parameters
                                      : mark == "> " ? probe.head
                                                     : probe.body;
    if (!line.empty()) place.push_back(&place == &probe.body ? line : line.substr(2));
  }
  return probe;
}

Part part_from(const std::string& section) {
  Part part;
  int int_bits = 0, float_bits = 0;
  std::istringstream(section) >> int_bits >> float_bits;
  for (std::size_t start = section.find("\n= "); start != std::string::npos;) {
    const std::size_t end = section.find("\n= ", start + 1);
    for (const std::string& entry : each_choice_in(section.substr(start + 3, end - start - 3))) {
      Probe& probe = part.emplace_back(probe_from(entry));
      probe.int_bits = int_bits, probe.float_bits = float_bits;
    }
    start = end;
  }
  return part;
}

}  // namespace

std::vector<Part> spellings() {
  std::vector<Part> parts;
  for (const std::string section : kSections) {
    const std::size_t heading = section.find('\n');
    for (const std::string& bits : each_choice_in(section.substr(0, heading)))
      parts.push_back(part_from(bits + section.substr(heading)));
  }
  return parts;
}

const std::vector<std::string>& common_parameters() {
  static const std::vector<std::string> all{"x: Field[np.float64]",
                                            "y: Field[np.float64]",
                                            "f: Field[np.float32]",
                                            "g: Field[np.float32]",
                                            "n: Field[np.int64]",
                                            "m: Field[np.int32]",
                                            "flat: Field[IJ, np.float64]",
                                            "column: Field[K, np.float64]",
                                            "u: Field[IJK, (np.float64, (3,))]",
                                            "w: Field[IJK, (np.float64, (3,))]",
                                            "square: Field[IJK, (np.float64, (3, 3))]",
                                            "s: np.float64"};
  return all;
}

}  // namespace plumbline::fuzz::sweep
