// What a command works on: a case, or a stencil in a file with what the options say about its inputs.
#pragma once

#include "front/case.h"
#include "verify/project/discovery.h"
#include "verify/project/settings.h"
#include "verify/verify.h"

namespace plumbline::verify {

/// What the stencils of one command share.
struct Project {
  std::vector<std::filesystem::path> folders;  ///< Those that the command names, or that hold the files that it names.
  std::vector<std::filesystem::path>
      code_bases;  ///< Those that it names. Fortran's modules are looked for all through them.
  front::Vocabulary vocabulary;
  std::set<std::string> warned_of;
};

/// A program and a call that `check_call` has accepted.
struct Subject {
  std::string path;
  front::Case stored;  ///< For a file, only its source and parse options. The inputs have moved into `call`.
  front::Parsed parsed;
  ir::Call call;
  std::string inputs;                 ///< The file that they came from, if any.
  std::optional<std::uint64_t> seed;  ///< Set if they are random.
  Settings settings;                  ///< Once it is bound, `ranges` holds those that the random inputs have.
  std::string config;                 ///< The file that gave some of the settings, if any.
  data::Masks masks;                  ///< Of the inputs that the program uses.
  std::shared_ptr<Project> project;
};

/// What the user chose of a program and its inputs, and the way from that to a subject. The methods throw `InputError`.
struct Loader {
  std::string stencil;
  std::string config;
  std::string inputs;
  std::uint64_t seed = 0;
  bool seeks_tight_bounds = true;
  bool seeds_a_sample = false;
  std::string actual;                  ///< A second data file, to which the layout applies too.
  Settings typed;                      ///< On the command line.
  std::set<std::string> shared_names;  ///< Those in `typed` that may be meant for another stencil.
  std::shared_ptr<Project> project = std::make_shared<Project>();

  /// The stencils at `paths`. It also sets `shared_names`, and the folders of `project`.
  [[nodiscard]] std::vector<Located> locate_all(const std::vector<std::string>& paths);

  /// Reads a case or a file, and stops before parsing. `which`, if given, replaces `stencil`.
  [[nodiscard]] Subject open(const std::string& path, const std::string& which = "") const;
  /// Sets `subject.call`, once it is parsed.
  void bind(Subject& subject) const;
  /// `open`, `parse` and `bind` in one.
  [[nodiscard]] Subject load(const std::string& path, const std::string& which = "") const;

  /// The files and cases that are read for `located`.
  [[nodiscard]] std::vector<std::string> sources_of(const std::vector<Located>& located) const;

  /// Why a subject that has only been opened is illegal or has no meaning; nothing if it runs. A missing array or a
  /// construct that is not read does not count, and is thrown.
  [[nodiscard]] std::optional<Diagnostic> reason_to_reject(Subject& subject, const interp::Limits& limits) const;
};

/// Sets `subject.parsed`, whose warnings then include the case's, and checks the names in its settings.
void parse(Subject& subject);

/// Both read a data file as the subject's settings lay it out: the arrays before the call, and after it.
[[nodiscard]] data::DataFile read_data(const Subject& subject, const std::string& path, data::Digits digits);
[[nodiscard]] data::DataFile read_results(const Subject& subject, const std::string& path);

/// `error`, with a note if the subject's inputs are random: the fault may lie with them.
[[nodiscard]] NoMeaning with_inputs_noted(const Subject& subject, const NoMeaning& error);

/// The result of `first_run`, which runs the oracle on the subject's call.
template <class Run>
[[nodiscard]] auto explaining_inputs(const Subject& subject, Run first_run) {
  try {
    return first_run();
  } catch (const NoMeaning& error) {
    throw with_inputs_noted(subject, error);
  }
}

/// For the subject's one call. `subject` must outlive it.
[[nodiscard]] Verifier verifier_for(const Subject& subject, const VerifyOptions& options);

}  // namespace plumbline::verify
