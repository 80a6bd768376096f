// The guard on every file that a command is asked to write.
#pragma once

#include <string>
#include <vector>

#include "report/outcome.h"

namespace plumbline::report {

/// `Arrays` are NetCDF or `.npz`, by the file's name.
enum class FileKind : std::uint8_t { Arrays, Junit, Html, Svg, Json };

struct OutputFile {
  std::string option;
  std::string path;  ///< Empty if it is not asked for.
  FileKind kind;
};

/// Throws `InputError` unless each of `outputs` can be written, and would replace nothing but an earlier file of its
/// kind: none of `inputs`, which are files or cases, no part of a campaign, and no other of `outputs`.
void check_outputs(const std::vector<OutputFile>& outputs, const std::vector<std::string>& inputs = {});

/// A file that cannot be written is an error that does not hide the verdict.
void write_report(const OutputFile& file, std::string_view content, Outcome& outcome);

/// From now on no output may go there.
void reserve_standard_output();
[[nodiscard]] bool is_standard_output_reserved();
/// Whether an output goes there, so that the usual text must not.
[[nodiscard]] bool is_standard_output_taken();

}  // namespace plumbline::report
