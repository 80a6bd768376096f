#include "support/python.h"

#include "support/machine.h"

namespace plumbline {
namespace {

std::filesystem::path beside_program(const char* relative) {
  return (own_program().parent_path() / relative).lexically_normal();
}

}  // namespace

std::filesystem::path python_package() { return beside_program(PLUMBLINE_PACKAGE_PATH); }

std::string python_interpreter(std::string python) {
  std::error_code ignored;
  if (python.empty()) python = environment("PLUMBLINE_PYTHON");
  if (const auto own = beside_program("../../.venv"); python.empty() && std::filesystem::is_directory(own, ignored))
    python = own;
  if (python.empty()) return "python3";
  return std::filesystem::is_directory(python, ignored) ? (std::filesystem::path(python) / "bin/python").string()
                                                        : python;
}

}  // namespace plumbline
