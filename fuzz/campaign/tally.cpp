#include "fuzz/campaign/tally.h"

#include <cstdlib>

namespace plumbline::fuzz {
namespace {

constexpr std::pair<const char*, Counts Tally::*> kGroups[] = {
    {"totals", &Tally::totals},     {"decided", &Tally::decided}, {"live", &Tally::live},
    {"features", &Tally::features}, {"pairs", &Tally::pairs},     {"passes", &Tally::passes}};

}  // namespace

Tally& Tally::operator+=(const Tally& other) {
  for (const auto& [name, group] : kGroups) {
    for (const auto& [key, count] : other.*group) (this->*group)[key] += count;
  }
  return *this;
}

std::int64_t Tally::total(const std::string& name) const {
  const auto found = totals.find(name);
  return found == totals.end() ? 0 : found->second;
}

std::int64_t Tally::decided_programs() const {
  std::int64_t programs = 0;
  for (const auto& [statements, count] : live) programs += count;
  return programs;
}

std::int64_t Tally::median_live() const {
  std::map<std::int64_t, std::int64_t> sorted;
  for (const auto& [statements, count] : live) sorted[std::atoll(statements.c_str())] = count;
  std::int64_t to_go = (decided_programs() + 1) / 2;
  for (const auto& [statements, count] : sorted) {
    if ((to_go -= count) <= 0) return statements;
  }
  return 0;
}

Json to_json(const Tally& tally) {
  Json json;
  for (const auto& [name, group] : kGroups) json[name] = tally.*group;
  return json;
}

Tally tally_from(const Stored& stored) {
  Tally tally;
  for (const auto& [name, group] : kGroups) {
    const Stored counts = stored[name];
    for (const std::string& key : counts.keys()) (tally.*group)[key] = counts[key].integer();
  }
  return tally;
}

}  // namespace plumbline::fuzz
