// Says whether the arrays that came back from a run are right.
#pragma once

#include <map>

#include "verify/judge/judgement.h"

namespace plumbline::verify {

/// The oracle's view of one call, against which any number of results are judged.
/// `program` and `call` must outlive it, and `ir::check_call` must have accepted them.
class Judge {
 public:
  /// Runs `ieee` alone. Throws `NoMeaning`. Given a `sample`, it judges those columns alone, and of the others only
  /// the elements that no statement can write.
  Judge(const ir::Program& program, const ir::Call& call, const interp::Limits& limits = {},
        interp::Columns sample = {});

  [[nodiscard]] const ir::Program& program() const { return program_; }
  [[nodiscard]] const ir::Call& call() const { return call_; }
  [[nodiscard]] const interp::Limits& limits() const { return limits_; }
  [[nodiscard]] const interp::Columns& sample() const { return sample_; }
  /// No column is flagged.
  [[nodiscard]] interp::Columns no_columns() const;

  /// Each written parameter, whole.
  [[nodiscard]] const Arrays& ieee() const { return ieee_; }
  [[nodiscard]] const interp::Coverage& coverage() const { return coverage_; }

  /// Throws `NoMeaning` if the call has none in the columns that a sample leaves out, where a backend may then do
  /// anything.
  void require_meaning_everywhere();

  /// Judges what came back, by parameter name. Each output that is judged must be there, and any input that is there
  /// must be untouched; further names are ignored. Throws `InputError` for a missing, mistyped or misshapen array.
  /// The bounds are computed at the first use of each error model, tightened where they are loose, and kept.
  [[nodiscard]] Judgement judge(const Arrays& actual, const Criteria& criteria = {});
  [[nodiscard]] const interp::Bounds& bounds_for(const Criteria& criteria);

 private:
  struct KnownBounds {
    interp::Bounds bounds;
    interp::Columns tightened;
  };

  const ir::Program& program_;
  const ir::Call& call_;
  interp::Limits limits_;
  interp::Columns sample_;
  interp::Coverage coverage_;
  Arrays ieee_;
  std::map<interp::ErrorModel, KnownBounds> bounds_;
  bool has_meaning_everywhere_;
};

[[nodiscard]] bool has_output(const ir::Program& program);
/// Throws `InputError` if the program writes no parameter.
void require_output(const ir::Program& program);
/// Throws `InputError` unless each of `names` is a parameter that the program writes.
void require_outputs(const ir::Program& program, const std::set<std::string>& names);

}  // namespace plumbline::verify
