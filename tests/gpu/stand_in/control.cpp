#include "tests/gpu/stand_in/control.h"

#include <unistd.h>

#include <fstream>
#include <sstream>

#include "backend/compile_cache.h"
#include "support/machine.h"

namespace plumbline::stand_in {

int enter(const std::string& function, const std::string& details) {
  if (const std::string log = environment("STAND_IN_LOG"); !log.empty()) {
    std::ofstream(log, std::ios::app) << getpid() << ' ' << function << ' ' << details << '\n';
  }
  static std::string plan;
  static int calls = 0;
  if (const std::string now = environment("STAND_IN_FAIL"); now != plan) plan = now, calls = 0;
  std::string failing;
  int nth = 0, result = 0;
  std::istringstream(plan) >> failing >> nth >> result;
  return failing == function && ++calls == nth ? result : 0;
}

long long setting(const char* variable, long long otherwise) {
  const std::string text = environment(variable);
  return text.empty() ? otherwise : std::stoll(text);
}

}  // namespace plumbline::stand_in
