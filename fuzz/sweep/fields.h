// The arrays of a program of probes.
#pragma once

#include "data/array.h"
#include "fuzz/sweep/write.h"

namespace plumbline::fuzz::sweep {

class Fields {
 public:
  struct Field {
    std::string name;
    Type type = Type::Float64;
    bool is_output = false, is_stack = false;
    std::vector<std::vector<Exact>> layers;
  };

  /// Probes with the same operand share it.
  Fields(const Part& probes, bool layered);

  [[nodiscard]] const std::vector<Field>& all() const { return fields_; }
  [[nodiscard]] std::int64_t points() const { return points_; }
  /// Those of the probes, with the names filled in.
  [[nodiscard]] const std::vector<std::vector<std::string>>& bodies() const { return bodies_; }
  [[nodiscard]] std::vector<Written::Output> outputs() const;

  /// Each has that shape, and then its layers if it is a stack.
  [[nodiscard]] Arrays arrays(const std::vector<std::int64_t>& shape) const;

 private:
  struct Place {
    std::size_t field = 0, layer = 0;
  };
  Place place_for(Column column, bool is_output, bool in_stack);
  [[nodiscard]] std::string text_of(Place place) const;

  std::int64_t points_ = 1;
  std::vector<Field> fields_;
  std::vector<Place> results_;
  std::vector<std::vector<std::string>> bodies_;
};

/// Whether its body has its own `with computation`.
[[nodiscard]] bool has_computation(const Probe& probe);

}  // namespace plumbline::fuzz::sweep
