// Comparisons that put values in order. Where keys tie, rounding decides whose payload or number comes first.
#include <fmt/format.h>

#include "fuzz/generator/physics/operands.h"
#include "fuzz/generator/physics/phenomena.h"
#include "fuzz/generator/statements.h"

namespace plumbline::fuzz::generator {
namespace {

/// A key, and then whatever moves with it. Each is a temporary of its own.
using Record = Values;

std::vector<Record> any_records(Process& process, int count, bool with_payloads) {
  std::vector<Record> records;
  for (const Value& key : alike(process, count)) {
    Record& record = records.emplace_back(Record{stored(process, key)});
    if (with_payloads) record.push_back(stored(process, unrelated(process)));
  }
  return records;
}

bool prefers_statements(const Draft& draft) {
  return draft.allows(Feature::If) && (!draft.allows(Feature::Select) || chance(55));
}

void swap_under(Process& process, const Value& test, Record& first, Record& second) {
  process.draft.add_line(fmt::format("if {}:", test.text));
  for (std::size_t n = 0; n < first.size(); ++n) {
    Value spare = first[n];
    spare.text = declare(process, select(test, first[n], second[n])).name;
    assign_under(process, test, spare, first[n]);
    assign_under(process, test, first[n], second[n]);
    assign_under(process, test, second[n], spare);
  }
}

void select_in_order(Process& process, const Value& test, Record& first, Record& second) {
  for (std::size_t n = 0; n < first.size(); ++n) {
    const Value earlier = stored(process, select(test, second[n], first[n]));
    second[n] = stored(process, select(test, first[n], second[n]));
    first[n] = earlier;
  }
}

void add_network(Process& process) {
  using Comparators = std::vector<std::pair<int, int>>;
  const bool with_payloads = chance(45), in_place = prefers_statements(process.draft);
  const int count = with_payloads ? one_of({2, 2, 3}) : one_of({2, 3, 3, 3, 4});
  const Comparators comparators = count == 2   ? Comparators{{0, 1}}
                                  : count == 3 ? Comparators{{0, 1}, {1, 2}, {0, 1}}
                                               : Comparators{{0, 1}, {2, 3}, {0, 2}, {1, 3}, {1, 2}};
  std::vector<Record> records = any_records(process, count, with_payloads);
  const char* op = one_of({">", ">", "<", ">="});
  for (const auto& [a, b] : comparators) {
    const Value test = compare(records[a][0], op, records[b][0]);
    (in_place ? swap_under : select_in_order)(process, test, records[a], records[b]);
  }
  // Each place has its own weight, so the order shows. Without payloads, the weights may cancel where keys tie.
  const double ratio = one_of({0.3, -0.5, -1.0});
  Value result = records[0].back();
  for (int n = 1; n < count; ++n) result = process.number(ratio) * result + records[n].back();
  deliver(process, result);
}

/// The first or the last of the least or the greatest. It may skip the record whose number is `taken`.
Record best_of(Process& process, const std::vector<Record>& records, const char* op, const Value* taken) {
  Draft& draft = process.draft;
  const bool in_place = prefers_statements(draft), from_sentinel = taken || chance(40);
  Record best = records[0];
  if (from_sentinel) {
    best[0] = draft.constant_of(*op == '<' ? 1e32 : -1e32, records[0][0].type);
    best[0].range = records[0][0].range;  // Any key replaces it.
  }
  for (Value& part : best) part = in_place ? stored(process, doubted(part)) : part;
  for (std::size_t n = from_sentinel ? 0 : 1; n < records.size(); ++n) {
    Value test = compare(records[n][0], op, best[0]);
    if (taken) test = relation(relation(*taken, "!=", records[n][1]), "and", test);
    if (in_place) draft.add_line(fmt::format("if {}:", test.text));
    for (std::size_t part = 0; part < best.size(); ++part) {
      if (in_place) {
        assign_under(process, test, best[part], records[n][part]);
      } else if (!is_same(records[n][part], best[part])) {
        best[part] = stored(process, select(test, records[n][part], best[part]));
      }
    }
  }
  return best;
}

/// The number of a record is doubtful, so a chain of tests stands in for an index.
Value payload_of(Process& process, const Value& number, int count) {
  Value payload = unrelated(process);
  for (int n = 1; n < count; ++n) {
    const Value other = unrelated(process);
    payload = either(process, relation(number, "==", process.draft.whole(n)), other, payload);
  }
  return payload;
}

void add_selection(Process& process) {
  Draft& draft = process.draft;
  const int count = one_of({2, 3, 3, 4});
  std::vector<Record> records = any_records(process, count, false);
  for (int n = 0; n < count; ++n) records[n].push_back(draft.whole(n));
  const char* op = one_of({"<", "<", "<=", ">"});
  Record best = best_of(process, records, op, nullptr);
  if (count == 3 && chance(30)) best = best_of(process, records, op, &best[1]);
  if (chance(50)) return deliver(process, best[0] + payload_of(process, best[1], count));
  deliver(process, best[0]);
  add_bare_output(draft, best[1]);
}

/// The place of one key among the others, by counting.
void add_ranking(Process& process) {
  const Values keys = alike(process, between(3, 4));
  const Value own = named(process, keys[0]), one = process.number(1), zero = process.number(0);
  Value rank = one;
  for (std::size_t n = 1; n < keys.size(); ++n) {
    rank = rank + either(process, compare(keys[n], one_of({"<", "<="}), own), one, zero);
  }
  deliver(process, rank * own);
}

}  // namespace

void add_sorting(Process& process) {
  one_of({add_network, add_network, add_selection, add_selection, add_ranking})(process);
}

}  // namespace plumbline::fuzz::generator
