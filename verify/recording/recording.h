// A folder with the stencil and operator calls of one run of a Python program.
#pragma once

#include "verify/project/subject.h"

namespace plumbline::verify {

inline constexpr std::int64_t kRecordingFormat = 1;

struct RecordedCall {
  /// Each of a parameter's arrays goes by the digest of its content.
  struct Argument {
    std::string before, after;
    std::string memory;  ///< The same for all calls that are given this array. Empty for a scalar.
  };

  std::int64_t number = 0;  ///< From 1, over all calls that were seen.
  std::string name, backend;
  std::string obstacle;  ///< Why it could not be recorded. All that follows is then empty.
  std::string doubt;     ///< Why a wrong result need not be the backend's fault.
  std::string source;
  bool is_next = false;
  ir::Index3 domain;
  ir::Origins origins;
  std::map<std::string, Argument> arguments;
};

[[nodiscard]] bool is_recording(const std::filesystem::path& path);
[[nodiscard]] bool is_part_of_recording(const std::filesystem::path& file);

/// Its methods throw `InputError`.
class Recording {
 public:
  explicit Recording(std::filesystem::path folder);

  const std::filesystem::path folder;
  std::vector<RecordedCall> calls;  ///< Those of each process in their order, and the processes in theirs.
  bool has_ended = false;           ///< The run came to its end, and was not killed.
  bool has_gaps = false;            ///< Some calls were left out.

  /// The call, on the inputs that it had.
  [[nodiscard]] Subject subject_of(const RecordedCall& call) const;
  [[nodiscard]] data::Npz inputs_of(const RecordedCall& call) const;
  [[nodiscard]] data::Npz results_of(const RecordedCall& call) const;
  /// The call, on other inputs.
  [[nodiscard]] Subject subject_of(const RecordedCall& call, data::Npz inputs) const;

  /// From the file that holds a call's program, to the line of the user's own that it came from.
  [[nodiscard]] SourcePos original_of(const RecordedCall& call, const SourcePos& pos) const;

 private:
  void read_calls(const std::filesystem::path& file);
  [[nodiscard]] Array array_of(const std::string& digest) const;
};

/// Makes the folder, which must be new or empty. Throws `InputError`.
void start_recording(const std::filesystem::path& folder);
/// Notes that the run has come to its end.
void end_recording(const std::filesystem::path& folder);

}  // namespace plumbline::verify
