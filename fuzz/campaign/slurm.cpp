#include "fuzz/slurm.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <cmath>

#include "fuzz/finding.h"
#include "support/files.h"
#include "support/process.h"

namespace plumbline::fuzz {
namespace {

namespace fs = std::filesystem;

/// Slurm's limit lies this far past the campaign's own, for starting up and for a slow file system.
constexpr double kSpareMinutes = 5;

std::string command_line(std::vector<std::string> words) {
  for (std::string& word : words) word = shell_word(word);
  return fmt::format("{}", fmt::join(words, " "));
}

std::string script_for(const JobArray& array) {
  return fmt::format("#!/bin/sh\nexec {} --shard \"$SLURM_ARRAY_TASK_ID/{}\"{}\n", command_line(array.command),
                     array.shards, array.jobs ? fmt::format(" --jobs {}", *array.jobs) : "");
}

/// In `sbatch`'s file names `%` starts a replacement, and a backslash turns all replacements off.
std::string log_pattern(const fs::path& folder) {
  std::string pattern;
  for (const char c : folder.string()) {
    if (c == '\\') {
      throw file_error(folder, "Slurm cannot write its logs to a path with a backslash", "give another --out", "slurm");
    }
    pattern.append(c == '%' ? 2 : 1, c);
  }
  return pattern + "/shard-%a.log";
}

}  // namespace

Submission submit(const JobArray& array, const Folder& folder) {
  const fs::path home = fs::canonical(folder.path()), script = home / "job.sh";
  std::vector<std::string> words{"sbatch",
                                 "--parsable",
                                 "--job-name=plumbline-fuzz",
                                 fmt::format("--array=0-{}", array.shards - 1),
                                 "--output=" + log_pattern(home),
                                 "--open-mode=append"};
  if (array.jobs) words.push_back(fmt::format("--cpus-per-task={}", *array.jobs));
  if (array.time) words.push_back(fmt::format("--time={:.0f}", std::ceil(array.time->count() / 60) + kSpareMinutes));
  words.insert(words.end(), array.options.begin(), array.options.end());
  words.push_back(script);
  write_file(script, script_for(array));

  if (find_program("sbatch").empty()) {
    throw InputError({{}, "`sbatch` was not found", "run this on a Slurm cluster, or drop --slurm", "slurm"});
  }
  auto [status, output] = run_to_end({words}, Errors::Shown);
  // The last line is `ID` or `ID;CLUSTER`. With `--wait` the status is that of the tasks, and the job was accepted.
  output.erase(output.find_last_not_of('\n') + 1);
  const std::string line = output.substr(output.rfind('\n') + 1);
  if (!line.empty() && std::isdigit(static_cast<unsigned char>(line[0])) != 0) {
    return {line.substr(0, line.find(';')), status != 0};
  }
  throw InputError({{}, "`sbatch` did not submit the job", "the command was: " + command_line(words), "slurm"});
}

}  // namespace plumbline::fuzz
