// From a file of results that differs, to the lines that would explain it.
#pragma once

#include "data/data_file.h"
#include "verify/verify.h"

namespace plumbline::verify {

struct Suspect {
  /// How far the hypothesis was borne out. The first two hold for the whole file.
  enum class Support : std::uint8_t {
    SameBits,
    WithinRounding,  ///< The judge passes the file as a result of the changed program.
    Partial,         ///< It explains `explained` of `of` points.
    DataFlow,        ///< There is no hypothesis.
  };

  SourcePos pos;
  Support support = Support::DataFlow;
  std::string kind, hypothesis;  ///< The second completes "as if".
  std::int64_t explained = 0, of = 0;

  [[nodiscard]] bool reproduces() const { return support <= Support::WithinRounding; }
};

struct Inquest {
  Result result;
  std::vector<Suspect> suspects;  ///< The best first, each line once.
  bool is_of_liberties = false;   ///< The suspects are what a compiler may do, and no slips.
  std::int64_t hypotheses = 0, tried = 0;
  double cost = 0;  ///< Of the search, in whole `ieee` runs.
};

/// As `judge_masked`, but it hears no witness where a proof settles the verdict, since those take most of the time.
[[nodiscard]] Result judge_by_proof_first(Judge& judge, const data::Masks& inputs, const data::DataFile& actual,
                                          const Criteria& criteria);

/// Judges `actual`, and looks for the cause of any difference. Throws as `judge_masked` does.
[[nodiscard]] Inquest find_suspects(Judge& judge, const data::Masks& inputs, const data::DataFile& actual,
                                    const Criteria& criteria);

}  // namespace plumbline::verify
