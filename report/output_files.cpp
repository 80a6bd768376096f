#include "report/output_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <span>

#include "data/data_file.h"
#include "front/case.h"
#include "report/outcome.h"
#include "support/files.h"
#include "support/streams.h"
#include "verify/recording/recording.h"

namespace plumbline::report {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kCaseFiles[] = {"case.json", "stencil.py", "kernel.f90", "inputs.npz", "expected.npz"};

bool standard_output_is_reserved = false, standard_output_is_taken = false;

/// Where the name leads, whether or not a file is there yet.
fs::path place_of(const fs::path& path) {
  std::error_code error;
  const fs::path place = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : place;
}

bool are_one(const fs::path& a, const fs::path& b) { return is_same_file(a, b) || place_of(a) == place_of(b); }

[[noreturn]] void refuse(const OutputFile& output, std::string_view what, const char* rule) {
  throw file_error(output.path, fmt::format("{}, and is never overwritten", what),
                   output.option.empty() ? "move it away" : fmt::format("give `{}` another name", output.option), rule);
}

/// The name of the first element of XML or HTML, in lower case; for `<!DOCTYPE html>` that is `html`.
std::string root_element(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  for (std::string_view rest = text;;) {
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n\xEF\xBB\xBF"), rest.size()));
    if (!rest.starts_with('<')) return "";
    if (!rest.starts_with("<?") && !rest.starts_with("<!--")) {
      rest.remove_prefix(rest.starts_with("<!doctype ") ? 10 : 1);
      return std::string(rest.substr(0, rest.find_first_of(" \t\r\n/>")));
    }
    const std::string_view end = rest.starts_with("<?") ? "?>" : "-->";
    if (rest.find(end) == std::string_view::npos) return "";
    rest.remove_prefix(rest.find(end) + end.size());
  }
}

/// By its content. An empty file has nothing to lose.
bool may_be_replaced(const OutputFile& output) {
  if (std::error_code ignored; !fs::exists(output.path, ignored) || fs::is_empty(output.path, ignored)) return true;
  std::string head(4096, '\0');
  head.resize(std::ifstream(output.path, std::ios::binary).read(head.data(), std::ssize(head)).gcount());
  switch (output.kind) {
    case FileKind::Arrays: return data::holds_arrays(output.path);
    case FileKind::Junit: return root_element(head).starts_with("testsuite");
    case FileKind::Html: return root_element(head) == "html";
    case FileKind::Svg: return root_element(head) == "svg";
    case FileKind::Json: break;
  }
  return head.starts_with('{');
}

std::string_view name_of_kind(const OutputFile& output) {
  constexpr std::string_view kNames[] = {".npz file", "JUnit report", "HTML page", "SVG picture", "JSON report"};
  const bool is_netcdf = output.kind == FileKind::Arrays && data::is_netcdf(output.path);
  return is_netcdf ? "NetCDF file" : kNames[static_cast<std::size_t>(output.kind)];
}

/// Whether the name is one that a campaign uses, now or later, for something else.
bool belongs_to_campaign(const fs::path& place, FileKind kind) {
  const auto is_campaign = [](const fs::path& folder) {
    std::error_code ignored;
    return fs::exists(folder / "campaign.json", ignored);
  };
  const std::string name = place.filename(), extension = place.extension();
  if (!is_campaign(place.parent_path())) return false;
  if (name == "junit.xml") return kind != FileKind::Junit;
  if (name == "report.html") return kind != FileKind::Html;
  if (name == "report.json") return kind != FileKind::Json;
  return name == "campaign.json" || name == "job.sh" ||
         (name.starts_with("shard-") && (extension == ".json" || extension == ".lock" || extension == ".log"));
}

/// Arrays may go into a case that is not being read, since that is how one is made.
bool belongs_to_case(const fs::path& place, FileKind kind) {
  return std::ranges::count(kCaseFiles, place.filename().string()) > 0 && front::is_case(place.parent_path()) &&
         !(kind == FileKind::Arrays && place.extension() == ".npz");
}

void require_no_input(const OutputFile& output, const std::vector<std::string>& inputs) {
  for (const fs::path input : inputs) {
    const auto is_it = [&](std::string_view name) { return is_same_file(input / name, output.path); };
    if (input.empty() || !(are_one(input, output.path) || std::ranges::any_of(kCaseFiles, is_it))) continue;
    refuse(output, "this is one of the command's inputs", "output-is-input");
  }
}

void check_file(const OutputFile& output) {
  const fs::path place = place_of(output.path);
  // Even a new one would be read next time, as a module or as the settings.
  for (const fs::path& path : {fs::path(output.path), place}) {
    if (path.extension() == ".py" || path.extension() == ".toml" || front::is_fortran(path))
      refuse(output, "a file of this kind may be one of the command's inputs", "output-is-input");
  }
  if (belongs_to_campaign(place, output.kind)) refuse(output, "this file belongs to a campaign", "output-is-input");
  if (verify::is_part_of_recording(place)) refuse(output, "this file belongs to a recording", "output-is-input");
  if (belongs_to_case(place, output.kind)) refuse(output, "this file belongs to a case", "output-is-input");
  require_writable(output.path);
  if (!may_be_replaced(output))
    refuse(output, fmt::format("this file is no {}", name_of_kind(output)), "output-exists");
}

void claim_stream(const OutputFile& output) try {
  if (is_standard_output(output.path)) {
    if (standard_output_is_reserved)
      throw usage_error(fmt::format("`{}` and `--json` both write to standard output", output.option));
    standard_output_is_taken = true;
  }
  // It stays open, since a pipe's reader would take its closing for the end.
  static_cast<void>(open_stream(output.path));
} catch (const std::system_error& error) {
  throw file_error(output.path, "cannot write it: " + error.code().message(), "if it is a pipe, start its reader first",
                   "cannot-write");
}

}  // namespace

void check_outputs(const std::vector<OutputFile>& outputs, const std::vector<std::string>& inputs) {
  for (std::size_t n = 0; n < outputs.size(); ++n) {
    const OutputFile& output = outputs[n];
    if (output.path.empty() || is_same_file(output.path, "/dev/null")) continue;
    for (const OutputFile& other : std::span(outputs).first(n)) {
      if (other.path.empty() || !are_one(other.path, output.path)) continue;
      throw usage_error(fmt::format("`{}` and `{}` name the same file", other.option, output.option));
    }
    require_no_input(output, inputs);
    is_stream(output.path) ? claim_stream(output) : check_file(output);
  }
}

void write_report(const OutputFile& file, std::string_view content, Outcome& outcome) try {
  if (file.path.empty()) return;
  check_outputs({file});  // The work may have taken hours.
  write_file(file.path, content);
} catch (const InputError&) {
  outcome.errors += outcome_of_exception().errors;
  if (outcome.status == verify::Status::Agreed) outcome.status = verify::Status::BadInput;
}

void reserve_standard_output() { standard_output_is_reserved = true; }
bool is_standard_output_reserved() { return standard_output_is_reserved; }

bool is_standard_output_taken() { return standard_output_is_taken; }

}  // namespace plumbline::report
