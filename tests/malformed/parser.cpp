// For libFuzzer: any bytes are either refused as bad input, or give programs whose printed form parses again.
#include "front/parse.h"
#include "ir/print.h"
#include "tests/malformed/memory_file.h"

using namespace plumbline;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  std::vector<ir::Program> programs;
  try {
    const auto source = front::read_source(test::memory_file(bytes, size));
    for (const std::string& name : front::find_stencils(source))
      programs.push_back(front::parse(source, {name}).program);
  } catch (const InputError&) {
    return 0;
  }
  for (const ir::Program& program : programs) (void)front::parse_text(ir::print(program));
  return 0;
}
