#include "fuzz/fortran/generator/scope.h"

#include <algorithm>

namespace plumbline::fuzz::fortran {

bool Module::takes(Hazard hazard, int percent) {
  if (!enabled.contains(hazard) || !chance(percent)) return false;
  used.insert(hazard);
  return true;
}

std::string Scope::new_name(const std::vector<std::string>& pool) {
  for (int round = 1;; ++round) {
    for (const std::string& stem : pool) {
      const std::string name = round == 1 ? stem : stem + std::to_string(round);
      if (names.insert(name).second) return name;
    }
  }
}

std::vector<Variable> Scope::with_role(Role role) const {
  std::vector<Variable> found = visible;
  std::erase_if(found, [&](const Variable& variable) { return variable.role != role; });
  return found;
}

void Scope::hide(const std::string& name) {
  std::erase_if(visible, [&](const Variable& variable) { return variable.name == name; });
}

void Scope::say(const std::string& line) { append(body, {line}, depth); }

void Scope::open(const std::string& line) {
  say(line);
  ++depth;
}

void Scope::turn(const std::string& line) { append(body, {line}, depth - 1); }

void Scope::close(const std::string& line) {
  --depth;
  say(line);
}

Lines Scope::text(const std::string& first_line, const std::string& last_line) const {
  Lines lines{first_line};
  for (const Lines* part : {&declarations, &statement_functions, &prologue, &body, &epilogue}) append(lines, *part, 1);
  if (!internals.empty()) lines.emplace_back("contains");
  append(lines, internals, 1);
  lines.push_back(last_line);
  return lines;
}

void append(Lines& lines, const Lines& more, int indent) {
  for (const std::string& line : more) lines.push_back(std::string(2 * static_cast<std::size_t>(indent), ' ') + line);
}

}  // namespace plumbline::fuzz::fortran
