#pragma once

#include "interp/scalar.h"

namespace plumbline::interp {

/// A copy of each written parameter, which starts as it came.
class Outputs {
 public:
  explicit Outputs(const Binding& binding) : binding_(binding), arrays_(binding.call.arguments.size()) {
    for (ir::FieldId id = 0; id < arrays_.size(); ++id) {
      if (binding.written[id]) arrays_[id] = binding.call.arguments[id].array;
    }
  }

  void set(const Place& place, Scalar value) { set_element(arrays_[place.field], binding_.index_of(place), value); }

  [[nodiscard]] Arrays by_name() && {
    Arrays named;
    for (ir::FieldId id = 0; id < arrays_.size(); ++id) {
      if (binding_.written[id]) named.emplace(binding_.program.fields[id].name, std::move(arrays_[id]));
    }
    return named;
  }

 private:
  const Binding& binding_;
  std::vector<Array> arrays_;
};

}  // namespace plumbline::interp
