#include "fuzz/shrink/specimen.h"

#include <algorithm>
#include <random>

#include "front/parse.h"
#include "fuzz/fortran/forms.h"
#include "fuzz/fortran/specimen.h"
#include "fuzz/next/forms.h"
#include "fuzz/shrink/arrays.h"
#include "fuzz/shrink/rebuild.h"
#include "ir/print.h"
#include "ir/walk.h"

namespace plumbline::fuzz {
namespace {

using namespace ir;

struct Usage {
  int reads = 0, writes = 0;
  bool read_first = false;
  bool counts_a_loop = false;
};

std::vector<Usage> usage_of(const Program& program) {
  std::vector<Usage> usage(program.fields.size());
  for (const Computation& computation : program.computations) {
    for (const Block& block : computation.blocks) {
      for (const StmtRef& stmt : block.body) {
        for (const Use& use : uses_of(*stmt)) {
          Usage& field = usage[use.access.field];
          if (!use.writes && field.writes == 0) field.read_first = true;
          ++(use.writes ? field.writes : field.reads);
        }
      }
    }
  }
  for_each_stmt(program, [&](const Stmt& stmt) {
    if (const auto* loop = std::get_if<For>(&stmt.node)) usage[loop->counter].counts_a_loop = true;
  });
  return usage;
}

/// Which temporaries become parameters, besides those that are read before any write.
struct Promotion {
  bool unread = false;        ///< Those that have lost their last reader.
  bool partly_unset = false;  ///< Those that have lost a write.
};

void promote_temporaries(Program& program, const std::vector<Usage>& before, Promotion promotion) {
  const std::vector<Usage> usage = usage_of(program);
  for (FieldId id = 0; id < before.size(); ++id) {
    Field& field = program.fields[id];
    if (field.role != Role::Temporary || usage[id].counts_a_loop) continue;
    if ((usage[id].read_first && !field.fill) || (promotion.unread && usage[id].reads == 0 && before[id].reads > 0) ||
        (promotion.partly_unset && !field.fill && usage[id].writes < before[id].writes)) {
      field.role = Role::Field;
      field.fill = nullptr;
    }
  }
}

/// Drops unused fields and puts the parameters first. Returns each field's former id.
std::vector<FieldId> compact(Program& program) {
  const std::vector<Usage> usage = usage_of(program);
  std::vector<FieldId> former, renumbered(program.fields.size());
  for (FieldId id = 0; id < usage.size(); ++id) {
    if (usage[id].reads + usage[id].writes > 0) former.push_back(id);
  }
  std::stable_partition(former.begin(), former.end(),
                        [&](FieldId id) { return is_parameter(program.fields[id].role); });
  std::vector<Field> fields;
  for (const FieldId id : former) {
    renumbered[id] = fields.size();
    fields.push_back(program.fields[id]);
  }
  program.fields = std::move(fields);
  rebuild(program, {.field = [&](FieldId id) { return renumbered[id]; }});
  return former;
}

/// Floats use their whole mantissa and both signs. Integers may be indices or divisors, so they come in several kinds.
enum class Integers : std::uint8_t { Small, Zeros, Ones };

void invent_values(Array& array, std::uint64_t seed, Integers integers) {
  std::mt19937_64 random(seed);
  refill(array, [&](std::int64_t, double) {
    if (is_float(array.type)) return static_cast<double>(random() >> 11) * 0x1p-53 * 3 - 1;
    if (array.type == Type::Bool) return static_cast<double>(random() % 2);
    if (integers == Integers::Small) return static_cast<double>(random() % 3);
    return integers == Integers::Ones ? 1.0 : 0.0;
  });
}

Call fit_call(const Specimen& before, const Program& program, const std::vector<FieldId>& former, Integers integers) {
  const std::vector<std::optional<Halo>> old_halos = compute_halos(before.program), halos = compute_halos(program);
  Call call{before.call.domain, {}};
  for (FieldId id = 0; id < halos.size(); ++id) {
    const FieldId old = former[id];
    const bool had_array = old < old_halos.size() && old_halos[old];
    const Halo needed = halos[id].value_or(Halo{});
    Halo margins = had_array ? margins_of(before.program.fields[old], before.call.arguments[old], call.domain) : Halo{};
    for (const Axis& axis : kAxes) {
      margins.before.*axis.of = std::max(margins.before.*axis.of, needed.before.*axis.of);
      margins.after.*axis.of = std::max(margins.after.*axis.of, needed.after.*axis.of);
    }
    Argument& argument = call.arguments.emplace_back(blank_argument(program.fields[id], call.domain, margins));
    if (had_array) {
      copy_points(before.program.fields[old], before.call.arguments[old], {}, program.fields[id], argument);
    } else {
      invent_values(argument.array, before.source.size() * 1000 + old, integers);
    }
  }
  return call;
}

void add_variants(const Specimen& before, Program program, Promotion promotion, std::vector<Specimen>& variants) {
  promote_temporaries(program, usage_of(before.program), promotion);
  const std::vector<FieldId> former = compact(program);
  const std::string source = print(program);
  if (std::any_of(variants.begin(), variants.end(), [&](const Specimen& other) { return other.source == source; })) {
    return;
  }
  program = front::parse_text(source).program;

  bool invents_integers = false;
  for (FieldId id = 0; id < program.fields.size() && is_parameter(program.fields[id].role); ++id) {
    invents_integers |= former[id] >= before.call.arguments.size() && is_integer(program.fields[id].type);
  }
  for (const Integers integers : {Integers::Small, Integers::Zeros, Integers::Ones}) {
    variants.push_back({source, program, fit_call(before, program, former, integers)});
    if (!invents_integers) break;
  }
}

}  // namespace

std::vector<Specimen> settle(const Specimen& before, const Draft& draft) {
  std::vector<Specimen> variants;
  if (draft.program.computations.empty()) return variants;
  const bool expose = draft.expose_results;
  for (const Promotion promotion : {Promotion{expose, false}, Promotion{expose, true}, Promotion{false, false}}) {
    try {
      add_variants(before, draft.program, promotion, variants);
    } catch (const InputError&) {
      continue;  // Edits are blind to the language's rules: the parser is their judge.
    }
  }
  return variants;
}

int count_statements(const Program& program) {
  if (program.script) return next::count_statements(program);
  if (fortran::is_fortran(program)) return fortran::count_statements(fortran::outline_of(program));
  int count = 0;
  for_each_stmt(program, [&](const Stmt&) { ++count; });
  return count;
}

}  // namespace plumbline::fuzz
