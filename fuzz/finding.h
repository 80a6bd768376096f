// A finding is a case on which a backend fails, with what is known about the failure in its `found`.
#pragma once

#include "front/case.h"
#include "fuzz/reduce.h"

namespace plumbline::fuzz {

/// A file that shows the failure with the compiler alone.
struct Script {
  std::string name, text;
};

struct Finding {
  std::filesystem::path folder;  ///< Empty until it is saved.
  front::Case saved;             ///< Its `found` is set, but for `more`, which the members below fill.
  ir::Language language = ir::Language::GTScript;
  std::vector<ir::Field> parameters;
  Signature signature;
  Pattern pattern;
  Forms forms, needs;  ///< What its program has, and what of that the failure needs.
  bool needs_measured = false;
  std::string place;                    ///< As `place_in` gives it.
  std::string known_as;                 ///< The key of the known finding that its campaign put it down to.
  std::vector<std::string> cures;       ///< As in `Reduction`.
  std::optional<std::int64_t> program;  ///< Its number in the campaign `saved.found->seed`.
  bool overrules = false;  ///< Its policy is not the backend's own. Without this, `contract` stands for that one.
  std::optional<double> max_width;
  std::optional<std::int64_t> port_ulps;  ///< If it was found under `port`.
  bool shrunk = false;                    ///< To the end.
  int statements = 0, original_statements = 0;
  std::string report;  ///< What `verify` said.
  std::optional<Script> script;
  std::optional<Picture> picture, original_picture;

  [[nodiscard]] const front::Found& found() const { return *saved.found; }
};

/// `version` is the backend's.
[[nodiscard]] Finding make_finding(const Failure& failure, std::string pass, std::string version);

/// What `original` was reduced to.
[[nodiscard]] Finding make_finding(const Reduction& reduction, const Finding& original);

/// The setup that `finding` was found with. `spec`, unless it is empty, replaces the backend and its options.
/// Throws `InputError`, also if the finding would choose a command to run.
[[nodiscard]] Setup setup_of(const Finding& finding, const std::string& spec, Seconds timeout);

/// The same on `backend`, with the finding's options if it is the finding's own.
[[nodiscard]] Setup setup_of(const Finding& finding, const backend::BackendRef& backend, Seconds timeout);

/// Makes `folder` whole or not at all. Throws `InputError`.
void save_finding(const std::filesystem::path& folder, Finding& finding);

/// Throws `InputError`, also if the case has no `found`.
[[nodiscard]] Finding load_finding(const std::filesystem::path& folder);

/// The folders of the cases in and below `root`, sorted. Throws `InputError` if it is no folder.
[[nodiscard]] std::vector<std::filesystem::path> cases_below(const std::filesystem::path& root);

/// The findings in and below each of `roots`. Throws `InputError`.
[[nodiscard]] std::vector<Finding> load_findings(const std::vector<std::string>& roots);

/// Throws `InputError`.
[[nodiscard]] Specimen specimen_of(const front::Case& saved);

/// What a failure must have to be put down to `fault`. Beside an exception or a hang, its constructs are enough.
[[nodiscard]] Forms required_by(const Finding& fault);

/// Whether it is a refusal without a place in a transformer's source, which its message and its pass stand in for.
[[nodiscard]] bool is_told_by_pass(const Finding& fault);

/// Whether the two were raised at one place, or `finding` is shrunk and has the form of `fault`. It runs nothing.
[[nodiscard]] bool explains(const Finding& fault, const Finding& finding);

/// Whether one campaign need not list both. It asks less than `explains`, since a wrong guess makes nothing pass.
[[nodiscard]] bool repeats(const Finding& earlier, const Finding& finding);

/// Names a finding wherever its folder lies.
[[nodiscard]] std::string key_of(const Finding& finding);

/// Whether `finding` is one of `known`, or is put down to one, leaving out those whose keys are `fixed`.
[[nodiscard]] bool is_known(const std::vector<Finding>& known, const Finding& finding,
                            const std::vector<std::string>& fixed = {});

/// The `verify` command that shows the failure, quoted for a POSIX shell.
[[nodiscard]] std::string command_for(const Finding& finding);

/// `word`, quoted if a POSIX shell would otherwise change it.
[[nodiscard]] std::string shell_word(const std::string& word);

}  // namespace plumbline::fuzz
