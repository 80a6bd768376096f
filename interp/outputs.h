#pragma once

#include "interp/memory.h"

namespace plumbline::interp {

/// A copy of each written parameter, which starts as it came.
class Outputs {
 public:
  explicit Outputs(const Plan& plan) : plan_(plan), arrays_(plan.call.arguments.size()) {
    for (ir::FieldId id = 0; id < arrays_.size(); ++id) {
      if (plan.written[id]) arrays_[id] = plan.call.arguments[id].array;
    }
  }

  void set(const Place& place, Scalar value) {
    set_element(arrays_[place.field], plan_.shapes[place.field].index_of(place.point) + place.component, value);
  }

  [[nodiscard]] ir::Arrays by_name() && {
    ir::Arrays named;
    for (ir::FieldId id = 0; id < arrays_.size(); ++id) {
      if (plan_.written[id]) named.emplace(plan_.program.fields[id].name, std::move(arrays_[id]));
    }
    return named;
  }

 private:
  const Plan& plan_;
  std::vector<ir::Array> arrays_;
};

}  // namespace plumbline::interp
