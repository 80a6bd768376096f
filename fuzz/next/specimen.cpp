#include "fuzz/next/specimen.h"

#include <algorithm>

#include "interp/mesh.h"
#include "interp/scalar.h"
#include "ir/script.h"
#include "ir/walk.h"

namespace plumbline::fuzz::next {
namespace {

void note_table(const Array& table, std::set<std::string>& circumstances) {
  for (std::int64_t row = 0; row < table.shape[0]; ++row) {
    std::int64_t skipped = 0;
    for (std::int64_t slot = 0; slot < table.shape[1]; ++slot)
      skipped += interp::element_of(table, row * table.shape[1] + slot).integer == ir::kSkipped;
    if (skipped > 0) circumstances.emplace("skips");
    if (skipped == table.shape[1]) circumstances.emplace("no-neighbours");
  }
}

void note_ranges(const ir::Program& program, const ir::Call& call, std::set<std::string>& circumstances) try {
  const interp::Binding binding(program, call);
  const interp::Mesh mesh(binding);
  std::size_t stores = 0;
  ir::for_each_stmt(program, [&](const ir::Stmt& stmt) { stores += std::holds_alternative<ir::Action>(stmt.node); });
  if (mesh.stores.size() < stores) circumstances.emplace("empty-range");
  std::set<std::pair<std::int64_t, std::int64_t>> stored_levels;
  for (const interp::Mesh::Stored& stored : mesh.stores) {
    if (std::ranges::any_of(stored.box, [](interp::IntegerRange range) { return range.lo < 0; }))
      circumstances.emplace("negative-index");
    if (!stored.box.empty()) stored_levels.emplace(stored.box.back().lo, stored.box.back().hi);
  }
  for (const auto& [scan, levels] : mesh.scan_levels) {
    if (!stored_levels.contains({levels.lo, levels.hi})) circumstances.emplace("scan-range");
    if (levels.lo != 0) circumstances.emplace("scan-not-from-0");
  }
} catch (const NoMeaning&) {
  // The oracle will say so.
}

}  // namespace

Specimen specimen_on(ir::Program program, data::Npz inputs, ir::Origins origins) {
  std::erase_if(origins.by_field, [&](const auto& origin) {
    return std::ranges::count(program.fields, origin.first, &ir::Field::name) == 0;
  });
  ir::Call call = ir::make_call(program, std::move(inputs), origins, {});
  ir::Script script = *program.script;
  for (ir::FieldId id = 0; id < call.arguments.size(); ++id) {
    if (program.fields[id].is_table) note_table(call.arguments[id].array, script.circumstances);
  }
  note_ranges(program, call, script.circumstances);
  program.script = std::make_shared<const ir::Script>(std::move(script));
  return {program.script->text, std::move(program), std::move(call)};
}

Specimen read_specimen(const std::shared_ptr<const Source>& source, const front::ParseOptions& options,
                       data::Npz inputs, const ir::Origins& origins) {
  ir::Program program = front::parse(source, options).program;
  if (!program.script)
    throw InputError({{source}, "this is not written in gt4py.next", "correct `language` in case.json", "bad-case"});
  return specimen_on(std::move(program), std::move(inputs), origins);
}

Specimen read_specimen(std::string text, const std::string& entry, Arrays inputs, const ir::Origins& origins) {
  return read_specimen(std::make_shared<const Source>(Source{"stencil.py", std::move(text)}), {entry},
                       {std::move(inputs)}, origins);
}

}  // namespace plumbline::fuzz::next
