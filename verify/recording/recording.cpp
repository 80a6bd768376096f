#include "verify/recording/recording.h"

#include <fmt/format.h>

#include <fstream>

#include "support/files.h"
#include "support/source_text.h"

namespace plumbline::verify {
namespace {

namespace fs = std::filesystem;

constexpr const char* kHeading = "recording.json";
constexpr std::uintmax_t kMostJsonBytes = 1 << 24;

InputError damaged(const fs::path& file, std::string_view cause) {
  return file_error(file, fmt::format("this part of the recording is damaged: {}", cause), "record the run again",
                    "bad-recording");
}

Json json_in(const fs::path& file) { return parse_json(read_file(file, kMostJsonBytes), file.string()); }

/// It becomes the name of a file.
std::string digest_in(const Json& json) {
  std::string digest = json;
  if (digest.empty() || digest.find_first_not_of("0123456789abcdef") != std::string::npos)
    throw std::invalid_argument("a digest is not hexadecimal");
  return digest;
}

RecordedCall call_in(const Json& json, const std::string& process) {
  RecordedCall call{json.at("number"), json.at("name")};
  if (json.contains("obstacle")) return call.obstacle = json["obstacle"], call;
  call.backend = json.at("backend"), call.doubt = json.at("doubt"), call.source = digest_in(json.at("source"));
  call.is_next = json.at("domain").is_null();
  if (!call.is_next) call.domain = {json["domain"].at(0), json["domain"].at(1), json["domain"].at(2)};
  call.origins.by_field = json.at("origin");
  for (const auto& [name, own] : json.at("arguments").items()) {
    call.arguments[name] = {digest_in(own.at("before")), own.contains("after") ? digest_in(own["after"]) : "",
                            own.contains("memory") ? process + " " + dump(own["memory"]) : ""};
  }
  return call;
}

void write_heading(const fs::path& folder, bool has_ended) {
  write_file(folder / kHeading, dump({{"format", kRecordingFormat}, {"ended", has_ended}}, 2) + "\n");
}

}  // namespace

bool is_recording(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path / kHeading, ignored);
}

bool is_part_of_recording(const fs::path& file) {
  const fs::path folder = file.parent_path();
  if (is_recording(folder)) return file.filename() == kHeading || file.extension() == ".jsonl";
  return is_recording(folder.parent_path()) && (folder.filename() == "arrays" || folder.filename() == "sources");
}

void start_recording(const fs::path& folder) {
  std::error_code error;
  if (fs::exists(folder, error) && !(fs::is_directory(folder, error) && fs::is_empty(folder, error)))
    throw file_error(folder, "this exists, and is never overwritten", "give `--out` a new folder", "output-exists");
  for (const char* part : {"arrays", "sources"}) {
    if (fs::create_directories(folder / part, error); error)
      throw file_error(folder, "cannot make this folder: " + error.message(), "", "cannot-write");
  }
  write_heading(folder, false);
}

void end_recording(const fs::path& folder) { write_heading(folder, true); }

Recording::Recording(fs::path path) : folder(std::move(path)) {
  const Json heading = json_in(folder / kHeading);
  const Json& format = member(heading, "format");
  if (!is_int64(format) || format < 1) throw damaged(folder / kHeading, "it has no `format`");
  if (format > kRecordingFormat) {
    throw file_error(folder / kHeading,
                     fmt::format("this recording has the format {}, of a later release", dump(format)),
                     "update Plumbline", "bad-recording");
  }
  has_ended = member(heading, "ended") == true;
  std::error_code ignored;
  std::vector<fs::path> files(fs::directory_iterator(folder, ignored), {});
  std::erase_if(files, [](const fs::path& file) { return file.extension() != ".jsonl"; });
  std::ranges::sort(files);
  for (const fs::path& file : files) read_calls(file);
}

/// A run that was killed may have left a last line without its end.
void Recording::read_calls(const fs::path& file) {
  require_file(file);
  std::ifstream lines(file);
  const std::int64_t earlier = calls.empty() ? 0 : calls.back().number;
  std::int64_t count = 0;
  for (std::string line; std::getline(lines, line) && !lines.eof();) {
    try {
      RecordedCall& call = calls.emplace_back(call_in(parse_json(line, file.string()), file.stem()));
      has_gaps |= call.number != ++count || !call.obstacle.empty();
      call.number = earlier + std::clamp<std::int64_t>(call.number, 1, INT32_MAX);
    } catch (const Json::exception& error) {
      throw damaged(file, error.what());
    } catch (const std::invalid_argument& error) {
      throw damaged(file, error.what());
    }
  }
}

Array Recording::array_of(const std::string& digest) const {
  const fs::path file = folder / "arrays" / (digest + ".npz");
  data::Npz stored = data::read_npz(file);
  if (!stored.find("array")) throw damaged(file, "it has no `array`");
  return std::move(stored.arrays.at("array"));
}

data::Npz Recording::inputs_of(const RecordedCall& call) const {
  data::Npz inputs{.path = folder.string()};
  for (const auto& [name, argument] : call.arguments) inputs.arrays[name] = array_of(argument.before);
  return inputs;
}

data::Npz Recording::results_of(const RecordedCall& call) const {
  data::Npz results{.path = folder.string()};
  for (const auto& [name, argument] : call.arguments) {
    if (!argument.after.empty()) results.arrays[name] = array_of(argument.after);
  }
  return results;
}

Subject Recording::subject_of(const RecordedCall& call) const { return subject_of(call, inputs_of(call)); }

Subject Recording::subject_of(const RecordedCall& call, data::Npz inputs) const {
  Subject subject{fmt::format("call {}", call.number),
                  {front::read_source(folder / "sources" / (call.source + ".py"))}};
  subject.parsed = front::parse(subject.stored.source, {});
  subject.call = ir::make_call(subject.parsed.program, std::move(inputs), call.origins, call.domain);
  subject.inputs = "its recorded inputs";
  return subject;
}

SourcePos Recording::original_of(const RecordedCall& call, const SourcePos& pos) const {
  const fs::path file = folder / "sources" / (call.source + ".json");
  try {
    const Json places = json_in(file);
    const Json& place = member(places, std::to_string(pos.line));
    if (place.is_null()) return pos;
    const fs::path copy = folder / "sources" / (digest_in(place.at("text")) + ".txt");
    const auto source = std::make_shared<const Source>(Source{place.at("file"), front::read_source(copy)->text});
    const int first = place.at("line"), last = std::min(place.at("last_line").get<int>(), first + 1000);
    // The recorded statement is on one line, and laid out anew.
    const std::string text = source_text(pos);
    for (int line = first; line <= last && !text.empty(); ++line) {
      const std::size_t at = line_of(source->text, line).value_or("").find(text);
      if (at != std::string::npos) return {source, line, static_cast<int>(at) + 1, pos.length};
    }
    return {source, first};
  } catch (const Json::exception& error) {
    throw damaged(file, error.what());
  } catch (const std::invalid_argument& error) {
    throw damaged(file, error.what());
  }
}

}  // namespace plumbline::verify
