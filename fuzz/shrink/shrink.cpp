// A candidate with a new program costs a compilation, and one with only a new call next to nothing. So the large cuts
// come first. The domain stays roomy until the program is small, since a cut changes values, and on a few points a
// fault that depends on them would then hide.
#include "fuzz/shrink.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "fuzz/fortran/shrink.h"
#include "fuzz/fortran/specimen.h"
#include "fuzz/next/shrink.h"
#include "fuzz/shrink/arrays.h"
#include "fuzz/shrink/edits.h"
#include "fuzz/shrink/search.h"
#include "fuzz/shrink/text_edits.h"
#include "ir/print.h"
#include "ir/walk.h"

namespace plumbline::fuzz {
namespace {

using namespace ir;

/// On more points than this, the oracle costs more than the compiler.
constexpr std::int64_t kRoomyPoints = 4096;

/// No edit may raise this. Those that keep it lead to a plain form that they then leave alone, so shrinking ends.
std::pair<int, int> size_of(const Program& program) {
  int nodes = 0;
  const auto count = [&](const Expr& expr) {
    const auto* cast = std::get_if<Cast>(&expr.node);
    if (!cast || cast->written) ++nodes;
  };
  for_each_stmt(program, [&](const Stmt& stmt) {
    for_each_operand(stmt, [&](const ExprRef& root) { for_each_expr(root, count); });
  });
  return {count_statements(program), nodes};
}

std::int64_t points_of(Index3 domain) { return domain.i * domain.j * domain.k; }

class Shrinker {
 public:
  Shrinker(Specimen failing, Evidence evidence, const Test& test, const ShrinkOptions& options)
      : search_(std::move(failing), evidence, test, options) {}

  Shrunk run() {
    return search_.run([&] {
      shrink_domain(kRoomyPoints);
      if (options_.reads_text && !fails_as_printed()) shrink_text();
      if (!options_.reads_text || fails_as_printed()) {
        shrink_tree();
      } else {
        shrink_domain(1);
      }
      trim_margins();
      simplify_inputs();
    });
  }

 private:
  using Tried = Search::Tried;

  void shrink_tree() {
    if (options_.rename && options_.reads_text) attempt(plain_names(best_.program));
    shrink_program();
    // On fewer points other values decide. The second try of a program finds it in the compile cache, if that is ours.
    while (shrink_domain(1) && !options_.reads_text) {
      tested_.clear();
      shrink_program();
    }
    if (options_.rename) attempt(plain_names(best_.program));
  }

  bool fails_as_printed() {
    const std::string printed = print(best_.program);
    return printed == best_.source || attempt_text(printed);
  }

  bool attempt_text(const std::string& source) {
    if (!tested_.insert(source).second) return false;
    std::optional<Specimen> candidate = with_text(best_, source);
    return candidate && !shows_any(candidate->program, options_.shunned) &&
           search_.attempt(std::move(*candidate)) == Tried::Fails;
  }

  void shrink_text() {
    for (bool changed = true; changed;) {
      changed = false;
      for (const auto list : {line_cuts, text_cuts}) {
        std::vector<std::string> texts = list(best_.source);
        for (std::size_t n = 0; n < texts.size(); ++n) {
          while (n < texts.size() && attempt_text(texts[n])) changed = true, texts = list(best_.source);
        }
      }
    }
  }

  bool attempt(Call call) { return search_.attempt({best_.source, best_.program, std::move(call)}) == Tried::Fails; }

  bool attempt(const Edit& edit) {
    search_.mind_deadline();
    Draft draft{best_.program};
    try {
      edit(draft);
    } catch (const IllegalProgram&) {
      return false;
    }
    for (Specimen& variant : settle(best_, draft)) {
      const std::string source = variant.source;
      if (source == best_.source || tested_.contains(source)) return false;
      if (size_of(variant.program) > size_of(best_.program) || shows_any(variant.program, options_.shunned)) continue;
      const Tried tried = search_.attempt(std::move(variant));
      if (tried == Tried::Meaningless) continue;
      tested_.insert(source);
      return tried == Tried::Fails;
    }
    return false;
  }

  /// Goes once through a list that is made afresh after each success.
  bool sweep(Edits (*list)(const Program&)) {
    bool changed = false;
    Edits edits = list(best_.program);
    for (std::size_t n = 0; n < edits.size();) {
      if (attempt(edits[n])) {
        changed = true;
        edits = list(best_.program);
      } else {
        ++n;
      }
    }
    return changed;
  }

  bool slice() { return evidence_.element && attempt(keep_only_sources_of(best_.program, evidence_.element->field)); }

  /// Removes halves, then quarters, down to single statements, from the end.
  bool remove_runs(bool nested) {
    bool changed = false;
    const auto count = [&] { return std::ssize(statements_of(best_.program, nested)); };
    for (std::ptrdiff_t run = (count() + 1) / 2; run > 0; run = run == 1 ? 0 : (std::min(run, count()) + 1) / 2) {
      for (std::ptrdiff_t end = count(); end > 0; end = std::min(end - run, count())) {
        const std::vector<const Stmt*> all = statements_of(best_.program, nested);
        if (!attempt(remove_statements({all.begin() + std::max<std::ptrdiff_t>(0, end - run), all.begin() + end}))) {
          continue;
        }
        changed = true;
        slice();
      }
    }
    return changed;
  }

  void shrink_program_once() {
    slice();
    remove_runs(false);
    bool changed = sweep(unwrappings);
    changed |= remove_runs(true);
    changed |= sweep(liftings);
    changed |= sweep(expression_cuts);
    if (changed && count_statements(best_.program) > 2 && !slice()) remove_runs(false);
    sweep(block_edits);
    sweep(field_edits);
  }

  void shrink_program() {
    if (options_.one_round) return shrink_program_once();
    for (bool changed = true; changed;) {
      changed = slice();
      changed |= remove_runs(false);
      changed |= sweep(unwrappings);
      changed |= remove_runs(true);
      changed |= sweep(liftings);
      changed |= sweep(expression_cuts);
      if (changed) continue;
      changed |= sweep(block_edits);
      changed |= sweep(field_edits);
      changed |= sweep(detail_edits);
    }
  }

  /// Tries `length` on one axis: at the start, with the wrong point at either end or in the middle, and at the end.
  bool cut_axis(std::int64_t Index3::*axis, std::int64_t length) {
    const std::int64_t last = best_.call.domain.*axis - length;
    const std::int64_t wrong = evidence_.element ? evidence_.element->point.*axis : 0;
    std::set<std::int64_t> starts{0, last};
    for (const std::int64_t start : {wrong - length + 1, wrong - length / 2, wrong}) {
      starts.insert(std::clamp<std::int64_t>(start, 0, last));
    }
    return std::any_of(starts.begin(), starts.end(), [&](std::int64_t at) {
      Index3 start, domain = best_.call.domain;
      start.*axis = at;
      domain.*axis = length;
      return attempt(window(best_.program, best_.call, start, domain));
    });
  }

  /// Faults of vectors and tiles begin just past a power of two.
  bool shorten(std::int64_t Index3::*axis, std::int64_t least) {
    const std::int64_t now = best_.call.domain.*axis;
    std::set<std::int64_t> lengths{now / 2, now - 1};
    for (std::int64_t power = 1; power < now; power *= 2) lengths.insert({power, power + 1});
    return std::any_of(lengths.begin(), lengths.end(),
                       [&](std::int64_t length) { return length >= least && length < now && cut_axis(axis, length); });
  }

  bool shrink_domain(std::int64_t enough) {
    const Index3 before = best_.call.domain;
    const std::int64_t least = enough > 1 ? 8 : 1;
    for (bool changed = true; changed;) {
      changed = false;
      for (const Axis& axis : kAxes) {
        if (points_of(best_.call.domain) > enough) changed |= shorten(axis.of, least);
      }
    }
    return best_.call.domain != before;
  }

  /// Leaves each array its halo and no more.
  void trim_margins() {
    const std::vector<std::optional<Halo>> halos = compute_halos(best_.program);
    for (FieldId id = 0; id < halos.size(); ++id) {
      if (!halos[id]) continue;
      Halo margins = *halos[id];
      for (const Axis& axis : kAxes) {
        margins.before.*axis.of = std::max<std::int64_t>(margins.before.*axis.of, 0);
        margins.after.*axis.of = std::max<std::int64_t>(margins.after.*axis.of, 0);
      }
      const Field& field = best_.program.fields[id];
      Call call = best_.call;
      call.arguments[id] = blank_argument(field, call.domain, margins);
      if (call.arguments[id].array.shape == best_.call.arguments[id].array.shape) continue;
      copy_points(field, best_.call.arguments[id], {}, field, call.arguments[id]);
      attempt(std::move(call));
    }
  }

  /// Values that can be checked by hand. Outputs come first, so that they start as zeros where they can.
  void simplify_inputs() {
    using Values = double (*)(std::int64_t, double);
    constexpr Values kPlain[] = {
        [](std::int64_t, double) { return 0.0; },
        [](std::int64_t, double) { return 1.0; },
        [](std::int64_t, double) { return 2.0; },
        [](std::int64_t at, double) { return static_cast<double>(at + 1); },
        [](std::int64_t, double old) { return std::round(old) + 0.0; },
        [](std::int64_t, double old) { return std::round(old * 8) / 8; },
        [](std::int64_t, double old) { return std::round(old * 100) / 100; },
    };
    const std::vector<bool> written = written_fields(best_.program);
    for (const bool outputs : {true, false}) {
      for (FieldId id = 0; id < best_.call.arguments.size(); ++id) {
        if (written[id] != outputs) continue;
        for (const Values values : kPlain) {
          Call call = best_.call;
          refill(call.arguments[id].array, values);
          if (call.arguments[id].array == best_.call.arguments[id].array || attempt(std::move(call))) break;
        }
      }
    }
  }

  Search search_;
  const Specimen& best_ = search_.best();
  const Evidence& evidence_ = search_.evidence();
  const ShrinkOptions& options_ = search_.options();
  std::set<std::string> tested_;
};

}  // namespace

Shrunk shrink(Specimen failing, Evidence evidence, const Test& test, const ShrinkOptions& options) {
  if (failing.program.script) return next::shrink(std::move(failing), test, options);
  if (fortran::is_fortran(failing.program)) return fortran::shrink(std::move(failing), test, options);
  return Shrinker(std::move(failing), evidence, test, options).run();
}

}  // namespace plumbline::fuzz
