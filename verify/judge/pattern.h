// Says how the wrong points of a field lie, which often points at the fault.
#pragma once

#include "verify/judge/judgement.h"

namespace plumbline::verify {

/// Takes the points of one field, in the order of its array.
class PointPattern {
 public:
  PointPattern(const ir::Grid& domain, const ir::Grid& field);

  void add(ir::Position position);

  /// Sets `pattern` and `where`. `written` counts the field's points that the program writes.
  void describe(std::int64_t written, FieldReport& report) const;

 private:
  /// The points' reach along one axis.
  struct Span {
    ir::Axis axis;
    std::int64_t least = 0, most = 0;

    [[nodiscard]] bool is_horizontal() const { return axis.kind == ir::Axis::Kind::Horizontal; }
    [[nodiscard]] bool is_subscript() const { return axis.kind == ir::Axis::Kind::Subscript; }
    [[nodiscard]] bool is_end(std::int64_t at) const { return at == first() || at == first() + axis.points - 1; }
    [[nodiscard]] std::int64_t first() const { return axis.start.value_or(0); }
    /// Whether they lie at one of several positions.
    [[nodiscard]] bool is_slice() const { return least == most && axis.points > 1; }
  };

  [[nodiscard]] static std::string spell(const std::vector<Span>& spans);
  [[nodiscard]] std::pair<std::string, std::string> name_and_phrase(std::int64_t written) const;
  [[nodiscard]] bool lie_on_the_boundary() const;

  std::vector<Span> spans_;
  std::size_t axes_of_a_column_;
  ir::Position last_;
  std::int64_t count_ = 0, in_halo_ = 0, on_boundary_ = 0;
};

}  // namespace plumbline::verify
