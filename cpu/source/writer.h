// Writes a plan as C++. Each group of methods has a file of its own.
#pragma once

#include <map>
#include <span>

#include "codegen/emit/loop_nest.h"
#include "cpu/interior.h"
#include "cpu/lanes.h"
#include "cpu/source.h"

namespace plumbline::cpu {

class SourceWriter final : public codegen::LoopNestWriter {
 public:
  SourceWriter(const codegen::Plan& plan, CodeStyle style)
      : LoopNestWriter(plan, style.unit_stride), style_(style), simd_(style.vectorise && style.unit_stride) {}

  [[nodiscard]] std::string source(const std::vector<codegen::Routine>& routines);

 private:
  using Stage = codegen::Stage;

  // functions.cpp: a function for each routine, and the names in it.
  void write_routine(const codegen::Routine& routine);
  void write_function(const std::string& head, const codegen::Routine& routine, const codegen::Kernel& part);
  void declare_arguments(const codegen::Routine& routine, const std::set<ir::FieldId>& touched);
  void declare_bounds(const codegen::Kernel& kernel);
  [[nodiscard]] Span named(const Span& span) const;
  std::string element(const ir::Access& access) override;
  std::string row_of(const ir::Access& access);
  void declare_rows(const Stage& stage);
  [[nodiscard]] std::string in_lanes(ir::FieldId id) const;
  void open_loop(std::string_view index, const Span& span);

  // rows.cpp: the loops over J, and what a row starts with.
  void write_level(const codegen::Sweep& sweep) override;
  void write_rows(const codegen::Sweep& sweep, std::span<const Stage> stages);
  void write_row(const Stage& stage, const std::vector<ir::Access>& prefetches, ir::Order order);
  void declare_interior(const Interior& interior, const Span& row);
  void write_vectors(const Stage& stage, const std::vector<ir::Access>& prefetches, ir::Order order);
  void declare_ahead(const std::string& pointer, const ir::Access& access, ir::Order order);
  void declare_streaming(ir::FieldId id, ir::FieldId leader, ir::Order order);

  // vectors.cpp: the loops along I.
  void declare_lanes(const Stage& stage);
  std::string on_vectors(ir::FieldId id, std::string_view macro, const std::string& arguments);
  void open_vectors(const Stage& stage);
  [[nodiscard]] std::vector<ir::FieldId> streamed_by(const Stage& stage) const;
  void write_vector(const Stage& stage);
  void open_lanes();
  void write_in_step(const Stage& stage);
  void write_in_step(const ir::Body& body);
  void write_in_step(const ir::While& loop);

  // searches.cpp: loops with run-time levels, which have no mask.
  void write_search(const ir::StmtRef& stmt);
  void write_search_in_step(const ir::While& loop, const std::set<ir::FieldId>& counters);
  std::string with_shared_counters(const std::function<std::string()>& text);
  void open_entering_lanes(const ir::Expr& mask, const ir::While& loop);
  void write_lane_by_lane(const ir::StmtRef& stmt);

  // collapse.cpp: reductions along I or J.
  void write_collapse(const codegen::Kernel& kernel);

  CodeStyle style_;
  bool simd_;
  std::set<ir::FieldId> streamed_;
  std::map<std::string, std::string> rows_;    ///< The names of the pointers at hand, by their values.
  std::map<std::string, std::string> bounds_;  ///< The same for the ends of the routine's stages.
  Lanes lanes_;
  std::map<ir::FieldId, std::string> shared_;  ///< In a search: the value of each counter at the points that go on.
  bool in_lanes_ = false, in_step_ = false, shares_counters_ = false;
};

}  // namespace plumbline::cpu
