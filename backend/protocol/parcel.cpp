#include "backend/protocol/parcel.h"

#include <fmt/format.h>

#include "backend/protocol/plain.h"
#include "backend/protocol/program_json.h"
#include "backend/protocol/raw_arrays.h"
#include "front/case.h"
#include "ir/equal.h"
#include "ir/print.h"
#include "ir/routine.h"
#include "ir/script.h"
#include "ir/walk.h"
#include "support/files.h"

namespace plumbline::backend {
namespace {

/// The file as it was written, and what else it took to read it; nothing if it is not plain GTScript.
std::optional<Json> source_of(const ir::Program& program) {
  const std::optional<front::Parsed> alone = parsed_alone(program);
  if (!alone || !alone->additions.empty()) return std::nullopt;
  return Json::object(
      {{"text", program.pos.source->text}, {"stencil", program.name}, {"definitions", program.definitions}});
}

Json routine_json(const ir::Program& program) {
  Json json = program.routine->signature;
  json["arrays"] = Json::object();
  const std::vector<bool> written = ir::written_fields(program);
  for (ir::FieldId id = 0; id < written.size() && ir::is_parameter(program.fields[id].role); ++id)
    json["arrays"][program.fields[id].name] = {{"lower", program.fields[id].lower_bounds}, {"written", written[id]}};
  return json;
}

}  // namespace

std::optional<front::Parsed> parsed_alone(const ir::Program& program) try {
  // Plumbline knows NDSL's names without its files, and another compiler does not.
  if (program.language != ir::Language::GTScript || !program.pos.source ||
      program.pos.source->text.find("ndsl") != std::string::npos)
    return std::nullopt;
  const Source away{"/dev/null/stencil.py", program.pos.source->text};  // No module lies beside it.
  front::Parsed parsed = front::parse(std::make_shared<const Source>(away), {program.name, program.definitions});
  return ir::equal(parsed.program, program) ? std::optional(std::move(parsed)) : std::nullopt;
} catch (const InputError&) {
  return std::nullopt;
}

Parcel::Parcel(const ir::Program& program, const Hello& hello)
    : lowered_(program.language == ir::Language::GTScript && hello.profile.lowered && has_additions(program)),
      is_raw_(hello.wants_raw) {
  if (program.routine) {
    program_ = program, text_ = program.routine->text;
    more_files_["routine.json"] = dump(routine_json(program));
    return;
  }
  if (program.script) {
    program_ = program, text_ = program.script->text;
    more_files_["signature.json"] = dump(program.script->signature);
    return;
  }
  program_ = lowered_ ? without_additions(program) : program;
  program_.definitions.clear();
  if (const ir::FeatureSet lacked = ir::features_of(program_) & hello.profile.lacks; !lacked.empty()) {
    throw Unsupported(fmt::format("it declares that it lacks `{}`", spell(lacked, "` and `")));
  }
  text_ = ir::print(program_);
  if (hello.wants_program) more_files_["program.json"] = dump(program_json(program_, hello.lowerings));
  if (const std::optional<Json> source = hello.wants_source && !lowered_ ? source_of(program) : std::nullopt) {
    more_files_["source.json"] = dump(*source);
  }
}

std::optional<std::string> Parcel::misfit(const ir::Call& call) const try {
  if (lowered_) ir::check_call(program_, call);
  // GTScript forbids such a read even where it is guarded.
  if (const auto read = ir::find_read_beyond_levels(program_, call.domain)) return read->message;
  return std::nullopt;
} catch (const InputError& error) {
  return "as plain GTScript, " + error.diagnostic().message;
}

std::filesystem::path Parcel::write(const std::filesystem::path& folder, const ir::Call* call) const {
  const Disposable disposable;
  std::filesystem::remove_all(folder);
  front::save_case(folder, front::make_case(text_, program_, call ? *call : ir::Call{}));
  for (const auto& [name, content] : more_files_) write_file(folder / name, content);
  if (is_raw_ && call) write_raw_arrays(folder, program_, *call);
  return folder;
}

}  // namespace plumbline::backend
