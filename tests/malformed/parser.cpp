// For libFuzzer: any bytes are either refused as bad input, or give programs whose printed form parses again.
#include "ir/parse.h"
#include "ir/print.h"
#include "tests/malformed/memory_file.h"

namespace ir = plumbline::ir;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  std::vector<ir::Program> programs;
  try {
    const auto source = ir::read_source(plumbline::test::memory_file(bytes, size));
    for (const std::string& name : ir::find_stencils(source)) programs.push_back(ir::parse(source, {name}).program);
  } catch (const ir::InputError&) {
    return 0;
  }
  for (const ir::Program& program : programs) (void)ir::parse_text(ir::print(program));
  return 0;
}
