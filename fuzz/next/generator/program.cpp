// The entry: its statements, their domains, and its inputs.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "fuzz/generator/draw.h"
#include "fuzz/next/generator/author.h"
#include "fuzz/shrink/arrays.h"

namespace plumbline::fuzz::next {

using generator::between, generator::chance, generator::one_of;

namespace {

constexpr int kDepth = 4;

Want with_margins(Want want) {
  for (auto& [dim, range] : want.box) {
    if (dim < Dim::I || table_in({{dim, {}}})) continue;
    range.lo -= chance(25);
    range.hi += chance(25);
  }
  return want;
}

}  // namespace

Range Author::any_range(Dim dim) {
  if (dim <= Dim::Edge) {
    const int lo = chance(30);
    const int hi = grid_.whole(dim).hi - chance(30);
    return {lo, hi};
  }
  const int lo = uses("negative-index", 50) ? between(-3, -1) : one_of({0, 0, 1, 2, 3});
  return {lo, lo + (dim == Dim::K ? one_of({3, 4, 2, 5, 1}) : between(1, 3))};
}

Want Author::any_result() {
  Want want{any_type(true)};
  const int shape = between(0, 19);
  if (shape != 19) {
    for (const Dim dim : is_mesh_ ? std::vector{one_of(horizontals_)} : horizontals_) want.box[dim] = any_range(dim);
  }
  if (shape != 17 && shape != 18) want.box[Dim::K] = any_range(Dim::K);
  return want;
}

/// A program cannot call a type, so its literals are those of Python.
std::string Author::program_scalar(const Want& want) {
  const char* literal = want.type == Type::Float64 ? "2.5" : want.type == Type::Int32 ? "2" : nullptr;
  if (want.type == Type::Bool) return chance(15) ? one_of({"True", "False"}) : variable(want);
  if (!uses("scalar-arithmetic", 35)) return want.value ? leaf(want) : literal && chance(15) ? literal : variable(want);
  if (!want.value) {
    const std::string first = variable(want);
    return fmt::format("{} {} {}", first, one_of({"*", "+", "-"}), literal ? literal : variable(want));
  }
  const int kind = between(0, 2);
  const std::string name = variable({.type = Type::Int32,
                                     .value = *want.value + (kind == 0   ? -1
                                                             : kind == 1 ? 2
                                                                         : -3)});
  return kind == 0 ? name + " + 1" : kind == 1 ? name + " - 2" : fmt::format("maximum({}, {})", name, *want.value);
}

std::string Author::domain_of(const Box& box) {
  const bool is_empty = uses("empty-range", 60);
  const Dim emptied = chance(60) ? box.rbegin()->first : box.begin()->first;
  std::vector<std::string> entries;
  for (const auto& [dim, range] : box) {
    const int stop = !is_empty || dim != emptied ? range.hi : range.lo - (range.lo > 0 && chance(30));
    const std::string start = program_scalar({.type = Type::Int32, .value = range.lo});
    entries.push_back(
        fmt::format("{}: ({}, {})", name_of(dim), start, program_scalar({.type = Type::Int32, .value = stop})));
  }
  return fmt::format("{{{}}}", fmt::join(entries, ", "));
}

std::string Author::sliced(const Want& result) {
  Want array = result;
  std::vector<std::string> slices;
  for (auto& [dim, range] : array.box) {
    const int before = chance(50), after = chance(50), length = range.hi - range.lo;
    range = {range.lo - before, range.hi + after};
    const std::string start = before == 0 ? "" : chance(70) ? "1" : std::to_string(-length - after);
    slices.push_back(start + ":" + (after == 0 ? "" : chance(70) ? "-1" : std::to_string(before + length)));
  }
  return fmt::format("{}[{}]", add_parameter(array, true), fmt::join(slices, ", "));
}

void Author::add_statement() {
  std::vector<Want> results{any_result()};
  const bool is_sliced = uses("slice", 60), has_domain = !is_sliced && chance(75);
  const int more = uses("tuple-out", 70) ? between(1, 2) : 0;
  const bool has_own_domains = more > 0 && has_domain && uses("own-domains", 80);
  for (int n = 0; n < more; ++n)
    results.push_back(has_own_domains ? any_result() : results[0].with(chance(60) ? results[0].type : any_type(true)));
  for (Want& result : results) result.levels = has_own_domains ? Want::Levels::Clipped : Want::Levels::Stored;
  Scope own;
  const std::string name = define_operator(results, kDepth, own);

  std::vector<std::string> targets, domains;
  for (const Want& result : results) {
    targets.push_back(is_sliced    ? sliced(result)
                      : has_domain ? variable(result, targets)
                                   : add_parameter(result, true));
    if (has_own_domains || (has_domain && domains.empty())) domains.push_back(domain_of(result.box));
  }
  const std::string arguments = arguments_for(own, [&](const Want& want) {
    if (want.box.empty()) return program_scalar(want);
    for (Variable& each : scope_->variables) {
      const bool may_be_input =
          has_domain && std::ranges::count(targets, each.text) > 0 && has_dimensions_of(each.want, want);
      if (may_be_input && !want.is_moved && !want.is_offset && uses("in-place", 70))
        return grow(each.want, want), each.text;
    }
    return variable(want, targets);
  });
  const auto tuple = [](const std::vector<std::string>& all) {
    return all.size() == 1 ? all[0] : fmt::format("({})", fmt::join(all, ", "));
  };
  emit(fmt::format("{}({}{}out={}{})", name, arguments, arguments.empty() ? "" : ", ", tuple(targets),
                   has_domain ? ", domain=" + tuple(domains) : ""));
}

void Author::write_direct_call() {
  std::vector<Want> results{any_result()};
  if (uses("tuple-out", 60)) results.push_back(results[0].with(any_type(true)));
  Scope own;
  sample_.entry = define_operator(results, kDepth, own, true);
  for (const Variable& each : own.variables) {
    const std::string name =
        each.tuple.empty()
            ? each.text
            : each.tuple + "." + each.text.substr(each.tuple.size() + 1, each.text.size() - each.tuple.size() - 2);
    if (each.is_parameter) add_input(name, with_margins(each.want));
  }
  for (std::size_t n = 0; n < results.size(); ++n)
    add_input(results.size() == 1 ? "out" : fmt::format("out.{}", n), results[n]);
}

void Author::add_input(const std::string& name, const Want& want) {
  std::vector<std::int64_t> shape;
  for (const auto& [dim, range] : want.box)
    shape.push_back(range.hi - range.lo), sample_.origins.by_field[name].push_back(-range.lo);
  const bool is_dyadic = chance(60), is_special = is_float(want.type) && uses("special-values", 50);
  std::mt19937_64 random(generator::any_bits());
  const auto from = [&](int lo, int hi) {
    return static_cast<double>(lo + static_cast<int>(random() % (hi - lo + 1)));
  };
  refill(sample_.inputs[name] = Array::zeros(want.type, shape), [&](std::int64_t, double) {
    if (want.value) return static_cast<double>(*want.value);
    if (!is_float(want.type)) return want.type == Type::Bool ? from(0, 1) : want.is_offset ? from(-1, 1) : from(-9, 9);
    constexpr double kSpecial[] = {-0.0, HUGE_VAL, -HUGE_VAL, NAN};
    if (is_special && random() % 5 == 0) return kSpecial[random() % std::size(kSpecial)];
    return is_dyadic ? from(-16, 16) / 4 : from(-40'000, 40'000) / 10'007;
  });
}

Sample Author::run() && {
  Scope program;
  scope_ = &program;
  if (uses("direct", 100)) {
    write_direct_call();
  } else {
    const int statements = uses("several-statements", 100) ? between(2, 3) : 1, share = fuel_ / statements + 1;
    for (int n = 0; n < statements; ++n) fuel_ = share, add_statement();
    sample_.entry =
        define(is_mesh_ ? "program(grid_type=gtx.GridType.UNSTRUCTURED)" : "program", "prog", "", program, "");
    for (Variable& each : program.variables) {
      for (auto& [dim, range] : each.want.box) range = dim <= Dim::Edge && !each.is_private ? grid_.whole(dim) : range;
      add_input(each.text, each.is_private ? each.want : with_margins(each.want));
    }
  }
  sample_.inputs.insert(grid_.tables.begin(), grid_.tables.end());
  sample_.text = preamble();
  for (const auto& entry : classes_) sample_.text += entry.second;
  sample_.text += definitions_;
  return std::move(sample_);
}

}  // namespace plumbline::fuzz::next
