// Stands in for NVRTC. Its "machine code" is the source, which the stand-in driver gives to the simulator.
#include <algorithm>
#include <cstring>

#include "tests/gpu/stand_in/control.h"

using plumbline::stand_in::enter;

namespace {

constexpr int capabilities[] = {75, 80, 90};
constexpr char log_text[] = "generated.cu(1): error: from the stand-in";

int give(const char* function, std::size_t* size, std::size_t value) { return *size = value, enter(function); }
int give(const char* function, char* bytes, const char* text) { return std::strcpy(bytes, text), enter(function); }

}  // namespace

extern "C" {

const char* nvrtcGetErrorString(int) { return "NVRTC_ERROR_OF_THE_STAND_IN"; }
int nvrtcVersion(int* major, int* minor) { return *major = 13, *minor = 0, enter(__func__); }
int nvrtcGetNumSupportedArchs(int* count) { return *count = std::size(capabilities), enter(__func__); }
int nvrtcGetSupportedArchs(int* all) { return std::ranges::copy(capabilities, all), enter(__func__); }

int nvrtcCreateProgram(std::string** program, const char* source, const char*, int, const char* const*,
                       const char* const*) {
  if (const int result = enter(__func__)) return result;
  *program = new std::string(source);
  return 0;
}
int nvrtcDestroyProgram(std::string** program) { return delete *program, enter(__func__); }
int nvrtcCompileProgram(std::string*, int count, const char* const* options) {
  std::string all;
  for (int n = 0; n < count; ++n) all.append(options[n]).append(" ");
  return enter(__func__, all);
}

int nvrtcGetProgramLogSize(std::string*, std::size_t* size) { return give(__func__, size, sizeof log_text); }
int nvrtcGetProgramLog(std::string*, char* text) { return give(__func__, text, log_text); }
int nvrtcGetPTXSize(std::string* program, std::size_t* size) { return give(__func__, size, program->size() + 1); }
int nvrtcGetPTX(std::string* program, char* text) { return give(__func__, text, program->c_str()); }
int nvrtcGetCUBINSize(std::string* program, std::size_t* size) { return give(__func__, size, program->size() + 1); }
int nvrtcGetCUBIN(std::string* program, char* bytes) { return give(__func__, bytes, program->c_str()); }
}
