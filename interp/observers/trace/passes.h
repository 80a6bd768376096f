// The runs that make up a trace. The first finds the steps, and the others fill them in.
#pragma once

#include <tuple>

#include "interp/arithmetic.h"
#include "interp/observers/trace.h"
#include "interp/schedules/plan.h"

namespace plumbline::interp {

/// Names a store across runs, with the number of those that its statement made there before.
using StoreKey = std::tuple<const ir::Stmt*, ir::FieldId, std::int64_t, std::int64_t, std::int64_t, std::int64_t>;

inline StoreKey key_of(const Place& place, const ir::Stmt& stmt) {
  return {&stmt, place.field, place.point.i, place.point.j, place.point.k, place.component};
}

struct Trace {
  std::vector<TraceStep> steps;
  std::map<std::pair<StoreKey, std::int64_t>, std::size_t> stores;  ///< Their places in `steps`.
};

/// Counts the stores of a later run.
class StoreMatcher {
 public:
  explicit StoreMatcher(Trace& trace) : trace_(trace) {}

  /// The step that this store is, if it is one.
  [[nodiscard]] TraceStep* next(const Place& place, const ir::Stmt& stmt) {
    const StoreKey key = key_of(place, stmt);
    const auto found = trace_.stores.find({key, counts_[key]++});
    return found == trace_.stores.end() ? nullptr : &trace_.steps[found->second];
  }

 private:
  Trace& trace_;
  std::map<StoreKey, std::int64_t> counts_;
};

[[nodiscard]] Trace find_steps(const Plan& plan, const ErrorModel& model, const Limits& limits, const Place& target);
void add_exact_values(const Plan& plan, const Limits& limits, const Place& target, Trace& trace);
void add_bounds(const Plan& plan, const ErrorModel& model, const Limits& limits, const Place& target, Trace& trace);

}  // namespace plumbline::interp
