// One name stands for another, or two are swapped.
#include <fmt/format.h>

#include <set>

#include "ir/build.h"
#include "ir/walk.h"
#include "verify/suspects/hypothesis.h"

namespace plumbline::verify::suspects {
namespace {

/// How many other names are tried for a read, and for one of the most suspect reads.
constexpr std::int64_t kNames = 10, kNamesIfSuspect = 80;
constexpr std::size_t kSuspectReads = 250;
constexpr std::size_t kMostSwappedInputs = 24;

const ir::Access* access_at(const Spot& spot) {
  const auto* read = std::get_if<ir::Read>(&spot.expr->node);
  return read ? &read->access : nullptr;
}

ir::FieldId field_at(const Spot& spot) { return *ir::field_read_by(*spot.expr); }

std::string name_at(const Site& site) { return site.text.substr(0, site.text.find_first_of("([")); }

/// They differ in a letter or two, or one is most of the other.
bool look_alike(std::string_view a, std::string_view b) {
  const auto front = std::ranges::mismatch(a, b).in1 - a.begin();
  const auto back = std::mismatch(a.rbegin(), a.rend() - front, b.rbegin(), b.rend() - front).first - a.rbegin();
  return front + back > 0 &&
         std::max(std::ssize(a), std::ssize(b)) - (front + back) <= std::max(2L, (front + back) / 2);
}

std::int64_t apart(const Spot& a, const Spot& b) {
  return std::abs(static_cast<std::int64_t>(a.seat->number) - static_cast<std::int64_t>(b.seat->number));
}

class Names {
 public:
  explicit Names(Proposals& proposals) : proposals_(proposals), program_(proposals.sites.program) {
    for (const Site& site : proposals.sites.expressions) {
      const std::optional<ir::FieldId> field = ir::field_read_by(*site.first().expr);
      const bool is_call = !program_.routine && site.text.ends_with(')');
      if (field && !is_call && !program_.fields[*field].is_made) reads_.push_back({&site, name_at(site)});
    }
  }

  void propose() {
    std::vector<const Named*> ranked;
    for (const Named& read : reads_) ranked.push_back(&read);
    std::ranges::stable_sort(ranked, std::greater(),
                             [&](const Named* read) { return proposals_.suspicion[read->site->first().seat->number]; });
    std::size_t suspects = 0;
    for (const Named* read : ranked) {
      const std::int64_t most = read->site->first().in_index  ? 2
                                : ++suspects <= kSuspectReads ? kNamesIfSuspect
                                                              : kNames;
      for (const Named* other : likeliest_for(*read, most)) propose_pair(*read, *other);
    }
    propose_swapped_inputs();
  }

 private:
  struct Named {
    const Site* site;
    std::string name;
  };

  [[nodiscard]] bool may_stand_for(const Spot& other, const Spot& own) const {
    const ir::Field &a = program_.fields[field_at(own)], &b = program_.fields[field_at(other)];
    if (&a == &b || a.type != b.type || a.dimensions != b.dimensions || own.scan != other.scan) return false;
    // A temporary of gt4py.next that was defined by itself would have no end.
    if (program_.script) return !b.is_table && (ir::is_parameter(b.role) || is_defined_before(other, own));
    if (program_.routine) return access_at(own)->indices.size() == access_at(other)->indices.size();
    const ir::Offset offset = access_at(own)->offset;
    const bool has_axes = (b.axes.i || offset.i == 0) && (b.axes.j || offset.j == 0) &&
                          (b.axes.k || (offset.k == 0 && !access_at(own)->level));
    return a.data_dims == b.data_dims && has_axes;
  }

  /// What a scan gives comes after all of its body.
  static bool is_defined_before(const Spot& other, const Spot& own) {
    const auto number = [](const Spot& spot) { return spot.scan == spot.seat->scan ? spot.seat->number : SIZE_MAX; };
    return number(other) <= number(own);
  }

  /// Those that look alike, and then the nearest.
  [[nodiscard]] std::vector<const Named*> likeliest_for(const Named& read, std::int64_t most) const {
    constexpr std::int64_t kAsNearAsAlike = 2;
    std::map<ir::FieldId, std::pair<std::int64_t, const Named*>> nearest;
    for (const Named& other : reads_) {
      if (!may_stand_for(other.site->first(), read.site->first())) continue;
      const std::pair own{apart(other.site->first(), read.site->first()), &other};
      auto& known = nearest.try_emplace(field_at(other.site->first()), own).first->second;
      known = std::min(known, own);
    }
    std::vector<std::pair<std::int64_t, const Named*>> ranked;
    for (const auto& entry : nearest) {
      const auto [distance, other] = entry.second;
      ranked.emplace_back(look_alike(read.name, other->name) ? std::min(distance, kAsNearAsAlike) : distance, other);
    }
    std::ranges::sort(ranked);
    std::vector<const Named*> likeliest;
    for (std::int64_t n = 0; n < std::min(most, std::ssize(ranked)); ++n) likeliest.push_back(ranked[n].second);
    return likeliest;
  }

  /// Each inlined copy of a function takes the name from its own copy.
  [[nodiscard]] ir::ExprRef renamed(const Spot& own, const Site& donor) const {
    const Spot& other =
        **std::ranges::min_element(donor.spots, {}, [&](const Spot* spot) { return apart(*spot, own); });
    if (!may_stand_for(other, own)) return nullptr;
    if (program_.script) return in_place_of(*own.expr, other.expr->node);
    ir::Access access = *access_at(own);
    const ir::Access& taken = *access_at(other);
    access.field = taken.field, access.view = taken.view, access.dummy = taken.dummy;
    return in_place_of(*own.expr, ir::Read{std::move(access)});
  }

  void propose_pair(const Named& read, const Named& other) {
    const std::size_t before = proposals_.all.size();
    const bool is_stale = read.name == other.name;
    const std::string text = is_stale ? fmt::format("`{}` still had an earlier value", read.name)
                                      : fmt::format("`{}` were `{}`", read.name, other.name);
    proposals_.add(is_stale ? Slip::Stale : Slip::Name, *read.site, read.site->pos, text,
                   [&](const Spot& spot) { return renamed(spot, *other.site); });
    const bool is_beside = other.site->first().seat == read.site->first().seat && read.site < other.site;
    if (proposals_.all.size() == before || !is_beside) return;
    Hypothesis swapped{Slip::Name, read.site->pos, fmt::format("`{}` and `{}` were swapped", read.name, other.name)};
    if (add_renamed(read, other, swapped) && add_renamed(other, read, swapped))
      proposals_.all.push_back(std::move(swapped));
  }

  bool add_renamed(const Named& read, const Named& other, Hypothesis& hypothesis) const {
    return std::ranges::all_of(read.site->spots, [&](const Spot* spot) {
      return hypothesis.expressions.emplace_back(spot->expr.get(), renamed(*spot, *other.site)).second != nullptr;
    });
  }

  /// As when arguments are passed in the wrong order.
  void propose_swapped_inputs() {
    const std::vector<bool> written = ir::written_fields(program_);
    std::map<ir::FieldId, std::vector<const Named*>> inputs;
    for (const Named& read : reads_) {
      const ir::FieldId id = field_at(read.site->first());
      if (ir::is_parameter(program_.fields[id].role) && !written[id] && is_float(program_.fields[id].type))
        inputs[id].push_back(&read);
    }
    if (inputs.size() > kMostSwappedInputs) return;
    for (const auto& [first, reads] : inputs) {
      for (const auto& [second, others] : inputs) {
        if (first < second && program_.fields[first].axes == program_.fields[second].axes) swap_all(reads, others);
      }
    }
  }

  void swap_all(const std::vector<const Named*>& reads, const std::vector<const Named*>& others) {
    const Named &a = *reads.front(), &b = *others.front();
    Hypothesis swapped{Slip::Name, a.site->pos, fmt::format("`{}` and `{}` were swapped throughout", a.name, b.name)};
    for (const auto& [group, donor] : {std::pair{&reads, &b}, {&others, &a}}) {
      for (const Named* read : *group) {
        if (!add_renamed(*read, *donor, swapped)) return;
        swapped.also.push_back(read->site->pos);
      }
    }
    proposals_.all.push_back(std::move(swapped));
  }

  Proposals& proposals_;
  const ir::Program& program_;
  std::vector<Named> reads_;
};

}  // namespace

void propose_names(Proposals& proposals) { Names(proposals).propose(); }

}  // namespace plumbline::verify::suspects
