// The values that one column of a run stored and tested, each with what it was made of.
#pragma once

#include "interp/observers/tape.h"

namespace plumbline::verify::suspects {

struct Event {
  interp::Tape::Node node = 0;
  const ir::Stmt* stmt = nullptr;
  std::optional<ir::Location> location;  ///< Empty for a test.
  double value = 0;
  double tolerance = 0;  ///< How far rounding may move it.
};

class History {
 public:
  /// What an event was made of.
  struct Sources {
    std::vector<const Event*> stores;  ///< Those that fed it, or fed its tests.
    std::vector<const Event*> tests;   ///< The latest first.
    std::vector<Event> operands;       ///< The floats that it read, stored or given.
  };

  explicit History(interp::Tape tape);

  std::vector<Event> events;

  [[nodiscard]] const interp::Tape& tape() const { return tape_; }
  [[nodiscard]] Sources sources_of(interp::Tape::Node node) const;
  [[nodiscard]] const Event* event_at(interp::Tape::Node node) const;
  /// Whether any operation gave that, to within both tolerances.
  [[nodiscard]] bool has_computed(const Event& other) const;

 private:
  void measure_rounding();

  interp::Tape tape_;
  std::vector<double> tolerances_;  ///< By node.
  std::unordered_map<interp::Tape::Node, std::size_t> event_at_;
  std::vector<std::pair<double, double>> values_;  ///< Sorted, each with its tolerance.
};

[[nodiscard]] bool agree(const Event& a, const Event& b);

}  // namespace plumbline::verify::suspects
