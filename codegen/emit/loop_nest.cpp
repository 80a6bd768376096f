#include "codegen/emit/loop_nest.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "codegen/touch.h"
#include "support/overloaded.h"

namespace plumbline::codegen {
namespace {

std::string position(ir::Bound bound, std::string_view size) {
  if (!bound.from_end) return fmt::format("{}LL", bound.offset);
  return bound.offset == 0 ? std::string(size) : fmt::format("({} + {})", size, bound.offset);
}

std::string within(const ir::Region& region) {
  std::vector<std::string> tests;
  const auto add = [&](const ir::Span& span, std::string_view index, std::string_view size) {
    if (span.start) tests.push_back(fmt::format("{} >= {}", index, position(*span.start, size)));
    if (span.end) tests.push_back(fmt::format("{} < {}", index, position(*span.end, size)));
  };
  add(region.i, "i", "ni");
  add(region.j, "j", "nj");
  return tests.empty() ? "true" : fmt::format("{}", fmt::join(tests, " && "));
}

}  // namespace

LoopNestWriter::LoopNestWriter(const Plan& plan, bool unit_stride)
    : plan_(plan),
      unit_stride_(unit_stride),
      expressions_([this](const ir::Access& access) { return element(access); }) {}

// Text.

void LoopNestWriter::line(const std::string& text) { text_.append(2 * depth_, ' ').append(text).append("\n"); }

void LoopNestWriter::open(const std::string& head) {
  line(head.empty() ? "{" : head + " {");
  ++depth_;
}

void LoopNestWriter::close() {
  --depth_;
  line("}");
}

std::string LoopNestWriter::plus(const std::string& base, std::int64_t offset) {
  return offset == 0 ? base : fmt::format("({} {} {})", base, offset < 0 ? '-' : '+', std::abs(offset));
}

std::string LoopNestWriter::extreme(const std::string& helper, const std::string& a, const std::string& b) {
  return fmt::format("{}({}, {})", expressions_.helper(helper), a, b);
}

// Fields.

std::string LoopNestWriter::name(ir::FieldId id) const {
  const auto plain = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9'); };
  std::string spelled = fmt::format("f{}_", id);
  for (const char c : field(id).name.substr(0, field(id).name.find('$'))) {
    if (plain(c) || spelled.back() != '_') spelled += plain(c) ? c : '_';
  }
  return spelled;
}

std::string LoopNestWriter::level(const ir::Access& access) {
  if (access.level) return fmt::format("({}{})", access.absolute ? "" : "k + ", expressions_.text(*access.level));
  const Placement& placement = plan_.placements[access.field];
  if (placement.storage != Storage::Rolling) return plus("k", access.offset.k);
  return placement.depth == 1 ? "0" : fmt::format("({} & {})", plus("k", access.offset.k), placement.depth - 1);
}

std::string LoopNestWriter::start_of_row(const ir::Access& access) {
  const ir::FieldId id = access.field;
  const int rows = plan_.placements[id].rows;
  const std::string j = plus("j", access.offset.j);
  std::vector<std::string> terms;
  if (field(id).axes.k && !access.level) terms.push_back(fmt::format("{} * sk{}", level(access), id));
  if (field(id).axes.j)
    terms.push_back(fmt::format("{} * sj{}", rows > 0 ? fmt::format("({} & {})", j, rows - 1) : j, id));
  return terms.empty() ? "0" : fmt::format("{}", fmt::join(terms, " + "));
}

std::string LoopNestWriter::place_in_row(const ir::Access& access) {
  const ir::FieldId id = access.field;
  std::vector<std::string> terms;
  for (std::size_t d = 0; d < access.indices.size(); ++d) {
    terms.push_back(fmt::format("{} * sd{}_{}", expressions_.text(*access.indices[d]), id, d));
  }
  if (field(id).axes.k && access.level) terms.push_back(fmt::format("{} * sk{}", level(access), id));
  if (field(id).axes.i) terms.push_back(plus("i", access.offset.i));
  if (has_i_stride(field(id), unit_stride_)) terms.back() += fmt::format(" * si{}", id);
  return terms.empty() ? "0" : fmt::format("{}", fmt::join(terms, " + "));
}

std::string LoopNestWriter::element(const ir::Access& access) {
  if (plan_.placements[access.field].storage == Storage::Register) return name(access.field);
  return fmt::format("{}[{} + {}]", name(access.field), start_of_row(access), place_in_row(access));
}

std::vector<ir::FieldId> LoopNestWriter::registers_of(const ir::Body& body) const {
  std::set<ir::FieldId> registers;
  for (const Touch& touch : touches_of(body)) {
    if (plan_.placements[touch.field].storage == Storage::Register) registers.insert(touch.field);
  }
  return {registers.begin(), registers.end()};
}

void LoopNestWriter::declare_registers(const ir::Body& body) {
  for (const ir::FieldId id : registers_of(body)) line(fmt::format("{} {} = 0;", value_type(field(id).type), name(id)));
}

// Loops.

LoopNestWriter::Span LoopNestWriter::span_along_i(const Stage& stage) {
  return {extreme("greater", plus("i0", stage.reach.i_lo), position({false, stage.range.i_lo}, "ni")),
          extreme("lesser", plus("i1", stage.reach.i_hi), position({true, stage.range.i_hi}, "ni"))};
}

LoopNestWriter::Span LoopNestWriter::span_along_j(const Stage& stage) {
  return {extreme("greater", plus("j0", stage.reach.j_lo), position({false, stage.range.j_lo}, "nj")),
          extreme("lesser", plus("j1", stage.reach.j_hi), position({true, stage.range.j_hi}, "nj"))};
}

/// A range that holds every stage's interval, cut to the levels at hand.
LoopNestWriter::Span LoopNestWriter::levels_of(const Sweep& sweep) {
  ir::Interval all = sweep.stages.front().interval;
  for (const Stage& stage : sweep.stages) {
    const auto [start, end] = stage.interval;
    if (!never_above(plan_, all.start, start)) all.start = never_above(plan_, start, all.start) ? start : ir::Bound{};
    if (!never_above(plan_, end, all.end)) all.end = never_above(plan_, all.end, end) ? end : ir::Bound{true, 0};
  }
  return {extreme("greater", "k0", position(all.start, "nk")), extreme("lesser", "k1", position(all.end, "nk"))};
}

void LoopNestWriter::write(const Sweep& sweep) {
  const auto [first, last] = levels_of(sweep);
  open(sweep.order == ir::Order::Backward ? fmt::format("for (i64 k = {} - 1; k >= {}; --k)", last, first)
                                          : fmt::format("for (i64 k = {}; k < {}; ++k)", first, last));
  write_level(sweep);
  close();
}

void LoopNestWriter::write_on_its_levels(const Sweep& sweep, const Stage& stage, const std::function<void()>& write) {
  const bool one_interval =
      std::ranges::all_of(sweep.stages, [&](const Stage& other) { return other.interval == stage.interval; });
  const auto [start, end] = stage.interval;
  if (!one_interval) open(fmt::format("if (k >= {} && k < {})", position(start, "nk"), position(end, "nk")));
  write();
  if (!one_interval) close();
}

// Statements.

void LoopNestWriter::write_block(const std::string& head, const ir::Body& body) {
  open(head);
  write(body);
  close();
}

void LoopNestWriter::write(const ir::Body& body) {
  for (const ir::StmtRef& stmt : body) write(*stmt);
}

void LoopNestWriter::write(const ir::Stmt& stmt) {
  std::visit(Overloaded{
                 [&](const ir::Assign& assignment) {
                   line(fmt::format("{} = {};", element(assignment.target), expressions_.text(*assignment.value)));
                 },
                 [&](const ir::If& branch) {
                   write_block(fmt::format("if ({})", expressions_.text(*branch.condition)), branch.then_body);
                   if (!branch.else_body.empty()) write_block("else", branch.else_body);
                 },
                 [&](const ir::While& loop) {
                   write_block(fmt::format("while ({})", expressions_.text(*loop.condition)), loop.body);
                 },
                 [&](const ir::Region& region) { write_block(fmt::format("if ({})", within(region)), region.body); },
                 [](const auto&) { throw std::logic_error("a stage holds a statement that was not lowered"); },
             },
             stmt.node);
}

}  // namespace plumbline::codegen
