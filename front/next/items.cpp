#include "front/next/items.h"

#include <fmt/ranges.h>

#include "front/python/errors.h"
#include "ir/script.h"

namespace plumbline::front::next {

const Term& term_in(const Item& item, const SourcePos& pos) {
  if (const Term* term = item.as<Term>()) return *term;
  if (const Value* value = item.as<Value>(); value && name_in_package(*value).empty()) require_known(*value, pos);
  illegal(pos, "operand-type",
          item.as<Members>() ? "a scalar or a field is needed here, and this is a tuple"
                             : "a scalar or a field is needed here",
          item.as<Members>() ? "take a member, as in `t[0]`"
                             : "give a parameter, a literal, or a member of an `Enum` with a numeric base");
}

Spec spec_of(const Item& item, const SourcePos& pos) {
  const Members* members = item.as<Members>();
  if (!members) {
    const Term& term = term_in(item, pos);
    return {term.type(), term.is_field, term.dimensions};
  }
  Spec spec{.has_members = true, .record = members->record};
  for (const Item& member : members->items) spec.members.push_back(spec_of(member, pos));
  return spec;
}

Item map_terms(const Item& item, const SourcePos& pos, const std::function<Term(const Term&)>& change) {
  return map_terms(item, item, pos, [&](const Term& term, const Term&) { return change(term); });
}

Item map_terms(const Item& first, const Item& second, const SourcePos& pos,
               const std::function<Term(const Term&, const Term&)>& combine) {
  const Members *left = first.as<Members>(), *right = second.as<Members>();
  if (!left && !right) return {combine(term_in(first, pos), term_in(second, pos))};
  if (!left || !right || left->items.size() != right->items.size())
    illegal(pos, "operand-type", "these are not tuples of one shape", "give each the same members");
  Members combined{{}, left->record};
  for (std::size_t n = 0; n < left->items.size(); ++n)
    combined.items.push_back(map_terms(left->items[n], right->items[n], pos, combine));
  return {std::move(combined)};
}

std::vector<Term> terms_in(const Item& item, const SourcePos& pos) {
  std::vector<Term> terms;
  static_cast<void>(map_terms(item, pos, [&](const Term& term) { return terms.emplace_back(term); }));
  return terms;
}

std::string spell(const ir::Program& program, const Spec& spec) {
  if (spec.record) return std::string(spec.record->word(1));
  std::vector<std::string> members;
  for (const Spec& member : spec.members) members.push_back(spell(program, member));
  if (spec.has_members) return fmt::format("tuple[{}]", fmt::join(members, ", "));
  if (!spec.is_field) return std::string(name_of(spec.type));
  return fmt::format("Field[Dims[{}], {}]", ir::spell_dimensions(program, spec.dimensions), name_of(spec.type));
}

}  // namespace plumbline::front::next
