// A read sees its field as it was before one of the statements that write it. In gt4py.next that is another name.
#include <fmt/format.h>

#include "ir/build.h"
#include "support/source_text.h"
#include "verify/suspects/hypothesis.h"

namespace plumbline::verify::suspects {
namespace {

class Staleness {
 public:
  explicit Staleness(Proposals& proposals) : proposals_(proposals), program_(proposals.sites.program) {
    for (const Seat& seat : proposals.sites.seats) {
      if (const auto* assign = std::get_if<ir::Assign>(&seat.stmt->node))
        writers_[assign->target.field].push_back(&seat);
    }
  }

  void propose(const Site& site) {
    const auto* read = std::get_if<ir::Read>(&site.first().expr->node);
    if (!read || site.first().in_index || site.first().scan) return;
    const ir::Field& field = program_.fields[read->access.field];
    if (field.is_made || (!program_.routine && !field.data_dims.empty())) return;
    const std::vector<const Seat*> earlier = writers_before(site.first());
    if (earlier.empty()) return;
    propose(site, [&](const Spot& spot) { return writers_before(spot).back(); });
    if (ir::is_parameter(field.role) && earlier.size() > 1)
      propose(site, [&](const Spot& spot) { return writers_before(spot).front(); });
  }

 private:
  [[nodiscard]] std::vector<const Seat*> writers_before(const Spot& spot) {
    std::vector<const Seat*> writers = writers_[*ir::field_read_by(*spot.expr)];
    std::erase_if(writers, [&](const Seat* seat) { return seat->number >= spot.seat->number; });
    return writers;
  }

  /// The statement around `writer` that shares a body with `reader`, or with one around that.
  static const Seat* beside(const Seat* writer, const Seat* reader) {
    for (; writer; writer = writer->parent) {
      for (const Seat* around = reader; around; around = around->parent) {
        if (around->body == writer->body) return writer;
      }
    }
    return nullptr;
  }

  void propose(const Site& site, const std::function<const Seat*(const Spot&)>& writer_for) {
    if (std::ranges::any_of(site.spots, [&](const Spot* spot) { return writers_before(*spot).empty(); })) return;
    const SourcePos& written = writer_for(site.first())->stmt->pos;
    Hypothesis stale{Slip::Stale, site.pos,
                     fmt::format("`{}` still had its value from before `{}`", site.text, source_text(written))};
    std::vector<ir::Field> fields;
    std::vector<ir::ArrayView> views;
    std::map<std::size_t, ir::Body, std::greater<>> before_computations;
    std::map<const Seat*, ir::Body> before_statements;
    for (const Spot* spot : site.spots) {
      ir::Access access = std::get<ir::Read>(spot->expr->node).access;
      const ir::Access whole{.field = access.field, .view = access.view, .dummy = access.dummy};
      const ir::Field& field = program_.fields[access.field];
      access.field = program_.fields.size() + fields.size(), access.dummy = 0;
      fields.push_back({.name = "(old)", .type = field.type, .axes = program_.routine ? ir::Axes{} : ir::kIJK});
      if (access.view != 0) {
        access.view = static_cast<ir::ViewId>(program_.views.size() + views.size());
        views.push_back({"(old)", access.field, access.indices.size()});
      }
      const Seat *writer = writer_for(*spot), *sibling = beside(writer, spot->seat);
      ir::Body& body = sibling ? before_statements[sibling] : before_computations[writer->computation];
      add_copy(*spot->expr, whole, {.field = access.field, .view = access.view}, fields, body);
      stale.expressions.emplace_back(spot->expr.get(), in_place_of(*spot->expr, ir::Read{std::move(access)}));
    }
    for (auto& [seat, body] : before_statements)
      body.push_back(seat->stmt), stale.statements.emplace_back(seat->stmt.get(), body);
    stale.adjust = [=](ir::Program& program) {
      program.fields.insert(program.fields.end(), fields.begin(), fields.end());
      program.views.insert(program.views.end(), views.begin(), views.end());
      for (const auto& [number, body] : before_computations) {
        program.computations.insert(program.computations.begin() + static_cast<std::ptrdiff_t>(number),
                                    {ir::Order::Parallel, {{{}, body}}});
      }
    };
    proposals_.all.push_back(std::move(stale));
  }

  /// Copies a field, or each element of a view, with a new counter in `fields` for each dimension.
  void add_copy(const ir::Expr& read, ir::Access from, ir::Access to, std::vector<ir::Field>& fields,
                ir::Body& body) const {
    const auto integer = [&](auto node) { return std::make_shared<const ir::Expr>(ir::Expr{node, Type::Int32}); };
    const ir::ExprRef one = ir::make_integer(1, Type::Int32);
    std::vector<ir::Range> ranges;
    for (std::size_t n = 0; n < program_.views[from.view].rank; ++n) {
      const ir::ExprRef lower = integer(ir::Inquiry{ir::Inquiry::Kind::Lower, from.view, n});
      const ir::ExprRef extent = integer(ir::Inquiry{ir::Inquiry::Kind::Extent, from.view, n});
      ranges.push_back({lower, integer(ir::Binary{ir::BinaryOp::Add, lower,
                                                  integer(ir::Binary{ir::BinaryOp::Subtract, extent, one})})});
      from.indices.push_back(integer(ir::Read{{program_.fields.size() + fields.size()}}));
      fields.push_back({.name = "(counter)", .type = Type::Int32, .axes = {}});
    }
    to.indices = from.indices;
    ir::StmtRef copy = ir::make_stmt(ir::Assign{to, in_place_of(read, ir::Read{from})}, read.pos);
    for (std::size_t n = 0; n < ranges.size(); ++n) {
      const ir::FieldId counter = *ir::field_read_by(*from.indices[n]);
      copy = ir::make_stmt(ir::For{counter, ranges[n].lower, ranges[n].upper, one, {copy}, true}, read.pos);
    }
    if (!ranges.empty()) body.push_back(ir::make_stmt(ir::Action{ir::Allocate{to.field, to.view, ranges}}, read.pos));
    body.push_back(copy);
  }

  Proposals& proposals_;
  const ir::Program& program_;
  std::map<ir::FieldId, std::vector<const Seat*>> writers_;
};

}  // namespace

void propose_stale_values(Proposals& proposals) {
  Staleness staleness(proposals);
  for (const Site& site : proposals.sites.expressions) staleness.propose(site);
}

}  // namespace plumbline::verify::suspects
