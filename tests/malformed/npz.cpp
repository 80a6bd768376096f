// For libFuzzer: any bytes are either refused as bad input, or give arrays that hold as much as their shapes say.
#include "data/npz.h"

#include "support/diagnostic.h"
#include "tests/malformed/memory_file.h"

using namespace plumbline;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  try {
    for (const auto& [name, array] : data::read_npz(test::memory_file(bytes, size)).arrays) {
      std::uint64_t elements = 1;
      for (const std::int64_t length : array.shape) elements *= length;
      if (elements != static_cast<std::uint64_t>(array.size())) throw std::logic_error(name + " has the wrong size");
    }
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
