// Names, and the variables that expressions are made of.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "fuzz/generator/draw.h"
#include "fuzz/next/generator/author.h"
#include "fuzz/next/generator/names.h"

namespace plumbline::fuzz::next {

using generator::between, generator::chance, generator::one_of;

Author::Author(std::set<std::string> allowed, const Grid& grid, int statements)
    : allowed_(std::move(allowed)), grid_(grid), fuel_(3 * statements), is_mesh_(uses("mesh", 100)) {
  horizontals_ = is_mesh_     ? std::vector{Dim::Cell, Dim::Edge}
                 : chance(35) ? std::vector{Dim::I, Dim::J}
                              : std::vector{Dim::I};
}

bool Author::uses(std::string_view part, int percent) {
  if (std::ranges::count(all_parts(), part, &Part::name) == 0)
    throw std::logic_error("no part is called " + std::string(part));
  return has(part) && chance(percent) && (sample_.parts.emplace(part), true);
}

std::string Author::choose(const std::vector<Choice>& choices) {
  const auto weight_of = [&](const Choice& choice) {
    return *choice.part == '\0' || has(choice.part) ? choice.weight : 0;
  };
  int total = 0;
  for (const Choice& choice : choices) total += weight_of(choice);
  auto chosen = choices.begin();
  for (int left = between(0, total - 1); (left -= weight_of(*chosen)) >= 0;) ++chosen;
  if (*chosen->part != '\0') uses(chosen->part, 100);
  return chosen->write();
}

/// Those of operators differ from all others. The rest recur from one operator to the next, as they do in real code.
std::string Author::fresh_name(const char* stem) {
  const bool is_operator = !scope_ || std::string_view(stem).size() > 1;
  if (!is_operator && has("odd-names") && chance(15)) {
    std::string odd(one_of(kOddNames));
    if (scope_->names.insert(odd).second) return uses("odd-names", 100), odd;
  }
  if (is_operator) return fmt::format("{}{}", stem, ++counts_[stem]);
  int number = 0;
  while (!scope_->names.insert(fmt::format("{}{}", stem, number)).second) ++number;
  return fmt::format("{}{}", stem, number);
}

void Author::in_block(const std::string& header, const std::function<void()>& write) {
  emit(header);
  const std::size_t known = scope_->variables.size();
  scope_->margin += "    ";
  write();
  scope_->margin.resize(scope_->margin.size() - 4);
  std::vector<Variable>& all = scope_->variables;
  all.erase(std::remove_if(all.begin() + static_cast<std::ptrdiff_t>(known), all.end(),
                           [](const Variable& each) { return !each.is_parameter; }),
            all.end());
}

std::string Author::add_parameter(const Want& want, bool is_private) {
  Variable added{"", want, true, is_private};
  if (!is_private && !table_in(want.box) && scope_->takes_tuples && uses("tuple", 12)) {
    const auto open = std::ranges::find_if(scope_->variables, [](const Variable& each) { return !each.tuple.empty(); });
    added.tuple = open == scope_->variables.end() ? fresh_name("q") : open->tuple;
    added.text =
        fmt::format("{}[{}]", added.tuple, std::ranges::count(scope_->variables, added.tuple, &Variable::tuple));
  } else {
    added.text = fresh_name(want.value                             ? "n"
                            : want.type == Type::Bool              ? "m"
                            : want.box.empty() && !scope_->is_scan ? "s"
                                                                   : "a");
  }
  return scope_->variables.emplace_back(std::move(added)).text;
}

bool Author::has_dimensions_of(const Want& a, const Want& b) {
  return a.type == b.type &&
         std::ranges::equal(a.box, b.box, [](const auto& x, const auto& y) { return x.first == y.first; });
}

void Author::grow(Want& known, const Want& more) {
  for (auto& [dim, range] : known.box)
    range = {std::min(range.lo, more.box.at(dim).lo), std::max(range.hi, more.box.at(dim).hi)};
  known.is_moved |= more.is_moved, known.levels = std::max(known.levels, more.levels);
}

std::string Author::variable(const Want& want, const std::vector<std::string>& but) {
  std::vector<std::size_t> fitting;
  for (std::size_t n = 0; n < scope_->variables.size(); ++n) {
    const Variable& each = scope_->variables[n];
    if (!has_dimensions_of(each.want, want) || each.want.value != want.value || each.want.is_offset != want.is_offset ||
        std::ranges::count(but, each.text) > 0)
      continue;
    Want grown = each.want;
    grow(grown, want);
    const bool suffices =
        grown.box == each.want.box && grown.is_moved == each.want.is_moved && grown.levels == each.want.levels;
    if (each.is_parameter ? !each.is_private : suffices) fitting.push_back(n);
  }
  if (fitting.empty() || chance(fitting.size() > 2 ? 10 : 35)) return add_parameter(want);
  Variable& chosen = scope_->variables[chance(50) ? fitting.back() : one_of(fitting)];
  grow(chosen.want, want);
  return chosen.text;
}

std::string Author::remember(std::string text, const Want& want) {
  return scope_->variables.emplace_back(Variable{std::move(text), want}).text;
}

}  // namespace plumbline::fuzz::next
