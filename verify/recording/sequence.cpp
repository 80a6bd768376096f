#include "verify/recording/sequence.h"

#include <fmt/format.h>

#include "interp/reach.h"
#include "ir/walk.h"
#include "verify/judge/numbers.h"

namespace plumbline::verify {
namespace {

std::optional<ir::FieldId> used_parameter(const Subject& subject, const std::string& name) {
  for (ir::FieldId id = 0; id < subject.call.arguments.size(); ++id) {
    if (subject.parsed.program.fields[id].name == name && subject.call.arguments[id].array.size() > 0) return id;
  }
  return std::nullopt;
}

/// What the call does not write keeps the doubt that it had.
std::pair<Array, Array> doubt_after(const ir::Argument& before, const interp::FieldBounds& bounds) {
  using enum interp::FieldBounds::Flag;
  std::pair<Array, Array> doubt = before.doubt ? *before.doubt : std::pair(before.array, before.array);
  const auto whole = [&](std::int64_t value) {
    return is_float(before.array.type) ? interp::Scalar{.real = static_cast<double>(value)}
                                       : interp::Scalar{.integer = value};
  };
  for (std::int64_t index = 0; index < before.array.size(); ++index) {
    if ((bounds.flags[index] & kWritten) == 0) continue;
    const bool is_open = (bounds.flags[index] & (kMayBeNan | kUndecided)) != 0;
    interp::set_element(doubt.first, index, is_open ? whole(1) : interp::element_of(bounds.lo, index));
    interp::set_element(doubt.second, index, is_open ? whole(0) : interp::element_of(bounds.hi, index));
  }
  return doubt;
}

}  // namespace

std::vector<std::vector<std::string>> changes_between_calls(const Recording& recording) {
  std::vector<std::vector<std::string>> changes;
  std::map<std::string, std::string> left;
  for (const RecordedCall& call : recording.calls) {
    std::vector<std::string>& changed = changes.emplace_back();
    for (const auto& [name, argument] : call.arguments) {
      if (left.contains(argument.memory) && left[argument.memory] != argument.before) changed.push_back(name);
    }
    for (const auto& entry : call.arguments) {
      if (!entry.second.memory.empty()) left[entry.second.memory] = entry.second.after;
    }
  }
  return changes;
}

Subject Sequence::subject_of(const RecordedCall& call) {
  Subject subject = recording_.subject_of(call);
  for (const auto& [name, argument] : call.arguments) {
    const auto kept = kept_.find(argument.memory);
    if (kept == kept_.end()) continue;
    const std::optional<ir::FieldId> id = used_parameter(subject, name);
    if (kept->second.recorded != argument.before) {
      kept_.erase(kept);
    } else if (id) {
      ir::Argument& own = subject.call.arguments[*id];
      own.array = kept->second.own.array, own.doubt = kept->second.own.doubt;
    }
  }
  subject.inputs = "what the calls before it leave";
  return subject;
}

void Sequence::keep(const RecordedCall& call, const Subject& subject, const Arrays& results,
                    const interp::Bounds* bounds) {
  const std::vector<bool> written = ir::written_fields(subject.parsed.program);
  for (const auto& [name, argument] : call.arguments) {
    const std::optional<ir::FieldId> id = used_parameter(subject, name);
    if (argument.memory.empty() || !id || !written[*id] || !results.contains(name)) continue;
    Kept& kept = kept_[argument.memory] = {argument.after, {results.at(name)}};
    if (bounds) {
      kept.own.doubt =
          std::make_shared<const std::pair<Array, Array>>(doubt_after(subject.call.arguments[*id], bounds->at(name)));
    }
  }
}

double drift_between(const Arrays& ieee, const Arrays& actual) {
  double drift = 0;
  for (const auto& [name, values] : ieee) {
    double size = 0, distance = 0;
    for (std::int64_t index = 0; actual.contains(name) && index < values.size(); ++index) {
      const Number value = number_at(values, index), other = number_at(actual.at(name), index);
      if (is_finite(value)) size = std::max(size, magnitude_of(value));
      distance = std::max(distance, distance_between(value, other));
    }
    if (distance > 0) drift = std::max(drift, distance / size);
  }
  return drift;
}

std::vector<FinalOutputs> final_outputs_of(const Recording& recording) {
  struct Ending {
    std::string name;
    std::vector<bool> overwritten;
  };
  const std::vector<std::vector<std::string>> changes = changes_between_calls(recording);
  std::vector<FinalOutputs> finals(recording.calls.size());
  std::map<std::string, Ending> endings;  // By memory.
  std::set<std::string> names, replaced;
  for (std::size_t n = finals.size(); n-- > 0;) {
    const RecordedCall& call = recording.calls[n];
    if (!call.obstacle.empty()) continue;
    const Subject subject = recording.subject_of(call);
    const std::vector<bool> written = ir::written_fields(subject.parsed.program);
    for (const auto& [name, argument] : call.arguments) {
      const std::optional<ir::FieldId> id = used_parameter(subject, name);
      if (!id || !written[*id] || argument.memory.empty() || replaced.contains(argument.memory)) continue;
      const std::vector<bool> writable = interp::writable_elements(subject.parsed.program, subject.call, *id);
      const auto [entry, is_last] =
          endings.try_emplace(argument.memory, Ending{name, std::vector<bool>(writable.size())});
      Ending& ending = entry->second;
      if (is_last && !names.insert(name).second) ending.name = fmt::format("{}@{}", name, call.number);
      std::vector<bool>& others = finals[n].overwritten[name] = ending.overwritten;
      for (std::size_t index = 0; index < writable.size(); ++index)
        others[index] = others[index] || !writable[index],
        ending.overwritten[index] = ending.overwritten[index] || writable[index];
      if (std::ranges::count(others, false) > 0) finals[n].names[name] = ending.name;
    }
    for (const std::string& name : changes[n]) replaced.insert(call.arguments.at(name).memory);
  }
  return finals;
}

}  // namespace plumbline::verify
