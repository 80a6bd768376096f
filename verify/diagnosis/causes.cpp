#include "verify/diagnosis/causes.h"

#include "ir/walk.h"

namespace plumbline::verify {
namespace {

/// What may feed what, whatever the values.
class Feeding {
 public:
  explicit Feeding(const ir::Program& program) : sources_(program.fields.size()), last_write_(program.fields.size()) {
    for (const ir::Computation& computation : program.computations) {
      for (const ir::Block& block : computation.blocks) add(block.body, {});
    }
  }

  /// By field.
  [[nodiscard]] std::vector<bool> all_sources_of(ir::FieldId field) const {
    std::vector<bool> reached(sources_.size());
    for (std::vector<ir::FieldId> open{field}; !open.empty();) {
      const ir::FieldId next = open.back();
      open.pop_back();
      for (const ir::FieldId source : sources_[next]) {
        if (!reached[source]) reached[source] = true, open.push_back(source);
      }
    }
    return reached;
  }

  [[nodiscard]] std::size_t last_write_of(ir::FieldId field) const { return last_write_[field]; }

 private:
  void add(const ir::Body& body, const std::set<ir::FieldId>& guards) {
    for (const ir::StmtRef& stmt : body) {
      std::set<ir::FieldId> reads = guards;
      ir::for_each_operand(*stmt, [&](const ir::ExprRef& operand) {
        ir::for_each_expr(operand, [&](const ir::Expr& expr) {
          if (const std::optional<ir::FieldId> field = ir::field_read_by(expr)) reads.insert(*field);
        });
      });
      bool holds_others = false;
      ir::for_each_body(*stmt, [&](const ir::Body& inner) { holds_others = true, add(inner, reads); });
      if (holds_others && !std::holds_alternative<ir::Scan>(stmt->node)) continue;
      for (const ir::Use& use : ir::uses_of(*stmt)) {
        if (!use.writes) continue;
        sources_[use.access.field].insert(reads.begin(), reads.end());
        last_write_[use.access.field] = ++writes_;
      }
    }
  }

  std::vector<std::set<ir::FieldId>> sources_;
  std::vector<std::size_t> last_write_;
  std::size_t writes_ = 0;
};

}  // namespace

void put_causes_first(const ir::Program& program, std::vector<FieldReport>& fields) {
  if (fields.size() < 2) return;
  const Feeding feeding(program);
  const auto id_of = [](const FieldReport& field) { return field.worst.element.field; };
  // An effect has all the sources of its cause, and that too.
  std::map<ir::FieldId, std::ptrdiff_t> causes;
  for (const FieldReport& field : fields) {
    const std::vector<bool> sources = feeding.all_sources_of(id_of(field));
    causes[id_of(field)] = std::ranges::count_if(
        fields, [&](const FieldReport& other) { return &other == &field || sources[id_of(other)]; });
  }
  std::ranges::stable_sort(fields, {}, [&](const FieldReport& field) {
    return std::tuple(field.verdict != Verdict::Wrong, causes[id_of(field)], feeding.last_write_of(id_of(field)));
  });
}

}  // namespace plumbline::verify
