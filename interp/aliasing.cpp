#include "interp/aliasing.h"

#include <fmt/format.h>

#include <algorithm>

namespace plumbline::interp {

void AliasWatch::note(const ir::Access& access, std::int64_t component, bool writes, const SourcePos& pos) {
  if (access.field != rule_->field) return;
  ir::DummyId own = access.dummy;
  while (own != 0 && std::ranges::count(rule_->dummies, own) == 0) own = program_->dummies[own].actual;

  Touches& touches = touches_[component];
  const auto name_of = [&](ir::DummyId id) {
    return id != 0 ? program_->dummies[id].name : program_->fields[access.field].name;
  };
  const auto require_own = [&](const std::optional<ir::DummyId>& other) {
    if (!other || *other == own) return;
    throw NoMeaning(
        {pos,
         fmt::format("`{}` and `{}` are one element here, and the call writes it", name_of(own), name_of(*other)),
         "pass a copy, as in `(x)`, or arguments that do not overlap",
         "overlapping-arguments",
         {{*call_, "this call makes them overlap"}}});
  };
  require_own(touches.writer);
  if (writes) {
    require_own(touches.reader), require_own(touches.other_reader);
    touches.writer = own;
  } else {
    (touches.reader.value_or(own) == own ? touches.reader : touches.other_reader) = own;
  }
}

}  // namespace plumbline::interp
