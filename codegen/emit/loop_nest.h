#pragma once

#include "codegen/emit/expression.h"
#include "codegen/emit/routine.h"

namespace plumbline::codegen {

/// Writes sweeps and statements as C++. A backend says how a stage's points are visited and where fields lie.
///
/// The text uses the domain `ni`, `nj`, `nk`; the tile and levels at hand, `i0` to `i1`, `j0` to `j1` and `k0` to `k1`;
/// and the current point `i`, `j`, `k`. Every other name holds a number or is a helper's, so none of a user's collides.
class LoopNestWriter {
 public:
  LoopNestWriter(const Plan& plan, bool unit_stride);
  LoopNestWriter(const LoopNestWriter&) = delete;
  LoopNestWriter& operator=(const LoopNestWriter&) = delete;
  virtual ~LoopNestWriter() = default;

 protected:
  /// The first position and the one past the last, as text.
  struct Span {
    std::string first, last;
  };

  /// Runs the sweep's stages on the tile's points at level `k`.
  virtual void write_level(const Sweep& sweep) = 0;
  /// By default a register is a variable, and all else an array with the strides of `stride_names`.
  [[nodiscard]] virtual std::string element(const ir::Access& access);

  void write(const Sweep& sweep);
  /// What `write` writes runs only if `k` lies in the stage's interval.
  void write_on_its_levels(const Sweep& sweep, const Stage& stage, const std::function<void()>& write);
  void write(const ir::Body& body);
  void write(const ir::Stmt& stmt);
  void declare_registers(const ir::Body& body);

  void line(const std::string& text);
  void open(const std::string& head);
  void close();

  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const ir::Field& field(ir::FieldId id) const { return plan_.program.fields[id]; }
  [[nodiscard]] bool unit_stride() const { return unit_stride_; }
  [[nodiscard]] ExpressionWriter& expressions() { return expressions_; }
  [[nodiscard]] const std::string& text() const { return text_; }

  [[nodiscard]] std::string name(ir::FieldId id) const;
  [[nodiscard]] std::vector<ir::FieldId> registers_of(const ir::Body& body) const;
  /// The level of `access`, or its slot in a rolling buffer.
  [[nodiscard]] std::string level(const ir::Access& access);
  /// The two parts of an element's index: that which is the same for all of a row, and the rest.
  [[nodiscard]] std::string start_of_row(const ir::Access& access);
  [[nodiscard]] std::string place_in_row(const ir::Access& access);
  [[nodiscard]] Span span_along_i(const Stage& stage);
  [[nodiscard]] Span span_along_j(const Stage& stage);
  [[nodiscard]] static std::string plus(const std::string& base, std::int64_t offset);

 private:
  [[nodiscard]] Span levels_of(const Sweep& sweep);
  [[nodiscard]] std::string extreme(const std::string& helper, const std::string& a, const std::string& b);
  void write_block(const std::string& head, const ir::Body& body);

  const Plan& plan_;
  bool unit_stride_;
  ExpressionWriter expressions_;
  std::string text_;
  std::size_t depth_ = 0;
};

}  // namespace plumbline::codegen
