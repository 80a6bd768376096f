#include "fuzz/shrink/search.h"

namespace plumbline::fuzz {

Shrunk Search::run(const std::function<void()>& steps) try {
  steps();
  return {best_, tests_, true};
} catch (const OutOfTime&) {
  return {best_, tests_, false};
}

void Search::mind_deadline() const {
  if (Clock::now() >= options_.deadline) throw OutOfTime{};
}

Search::Tried Search::attempt(Specimen candidate) {
  mind_deadline();
  std::optional<Evidence> evidence;
  try {
    evidence = test_(candidate);
  } catch (const InputError&) {
    return Tried::Meaningless;
  }
  ++tests_;
  if (!evidence) return Tried::Passes;
  best_ = std::move(candidate);
  evidence_ = *evidence;
  if (options_.on_progress) options_.on_progress(best_);
  return Tried::Fails;
}

}  // namespace plumbline::fuzz
