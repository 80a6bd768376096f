// The best specimen so far, whatever makes the candidates.
#pragma once

#include "fuzz/shrink.h"

namespace plumbline::fuzz {

class Search {
 public:
  enum class Tried : std::uint8_t { Meaningless, Passes, Fails };

  /// `test` and `options` must outlive it.
  Search(Specimen failing, Evidence evidence, const Test& test, const ShrinkOptions& options)
      : best_(std::move(failing)), evidence_(evidence), test_(test), options_(options) {}

  /// Runs `steps`, until they end or the deadline cuts them short.
  [[nodiscard]] Shrunk run(const std::function<void()>& steps);

  /// These two are for the steps, and do not return once the deadline has come. A candidate that fails is the best.
  Tried attempt(Specimen candidate);
  void mind_deadline() const;

  [[nodiscard]] const Specimen& best() const { return best_; }
  [[nodiscard]] const Evidence& evidence() const { return evidence_; }
  [[nodiscard]] const ShrinkOptions& options() const { return options_; }

 private:
  struct OutOfTime {};

  Specimen best_;
  Evidence evidence_;
  const Test& test_;
  const ShrinkOptions& options_;
  int tests_ = 0;
};

}  // namespace plumbline::fuzz
