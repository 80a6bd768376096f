// Reductions along I or J.
#include <fmt/format.h>

#include "codegen/lower.h"
#include "cpu/source/writer.h"

namespace plumbline::cpu {

void SourceWriter::write_collapse(const codegen::Kernel& kernel) {
  const codegen::Collapse parts = codegen::collapse_of(kernel);
  const bool along_i = kernel.schedule == codegen::Schedule::CollapseI;
  const bool sums = std::holds_alternative<ir::Binary>(std::get<ir::Assign>(parts.combine->node).value->node);

  open_loop("k", {"k0", "k1"});
  along_i ? open_loop("j", {"j0", "j1"}) : open_loop("i", {"i0", "i1"});
  declare_registers({parts.start});
  write(*parts.start);
  if (simd_ && along_i && sums) line(fmt::format("#pragma omp simd reduction(+ : {})", name(parts.total)));
  along_i ? open_loop("i", {"0", "ni"}) : open_loop("j", {"0", "nj"});
  declare_registers({parts.load});
  write({parts.load, parts.combine});
  close();
  write(*parts.store);
  close();
  close();
}

}  // namespace plumbline::cpu
