#include "fuzz/campaign/pack.h"

#include <fmt/core.h>

#include <algorithm>

#include "fuzz/shrink/rebuild.h"
#include "ir/parse.h"
#include "ir/print.h"
#include "ir/walk.h"

namespace plumbline::fuzz {
namespace {

using namespace ir;

bool go_together(const Member& a, const Member& b) {
  return a.program.literal_int == b.program.literal_int && a.program.literal_float == b.program.literal_float &&
         std::ranges::equal(*a.calls, *b.calls, {}, &Call::domain, &Call::domain);
}

bool sweep_alike(const Computation& a, const Computation& b) {
  return a.order == b.order && std::ranges::equal(a.blocks, b.blocks, {}, &Block::interval, &Block::interval);
}

class Packer {
 public:
  explicit Packer(const std::vector<Member>& members) : members_(members), ids_(members.size()) {
    const Program& first = members.front().program;
    pack_.program = {.name = "packed", .literal_int = first.literal_int, .literal_float = first.literal_float};
    for (const Call& call : *members.front().calls) pack_.calls.push_back({call.domain});
    pack_.names.resize(members.size());
  }

  Pack run() {
    for (std::size_t member = 0; member < members_.size(); ++member) add_parameters(member);
    for (std::size_t member = 0; member < members_.size(); ++member) {
      const std::vector<Field>& fields = members_[member].program.fields;
      while (ids_[member].size() < fields.size()) ids_[member].push_back(add_field(member, ids_[member].size()));
    }
    for (std::size_t member = 0; member < members_.size(); ++member) add_computations(member);
    pack_.program = parse_text(print(pack_.program)).program;
    for (const Call& call : pack_.calls) check_call(pack_.program, call);
    return std::move(pack_);
  }

 private:
  FieldId add_field(std::size_t member, FieldId id) {
    Field& field = pack_.program.fields.emplace_back(members_[member].program.fields[id]);
    field.name = prefix_of(member) + field.name;
    return pack_.program.fields.size() - 1;
  }

  bool holds_same_input(FieldId packed, const Member& member, FieldId id) const {
    const Field &ours = pack_.program.fields[packed], &theirs = member.program.fields[id];
    return ours.role == theirs.role && ours.axes == theirs.axes &&
           std::ranges::equal(pack_.calls, *member.calls, [&](const Call& a, const Call& b) {
             return a.arguments[packed].origin == b.arguments[id].origin && a.arguments[packed].array == b.arguments[id].array;
           });
  }

  void add_parameters(std::size_t number) {
    const Member& member = members_[number];
    const std::vector<bool> written = written_fields(member.program);
    for (FieldId id = 0; id < member.calls->front().arguments.size(); ++id) {
      const auto same = std::ranges::find_if(inputs_, [&](FieldId input) { return !written[id] && holds_same_input(input, member, id); });
      const FieldId packed = same != inputs_.end() ? *same : add_field(number, id);
      if (same == inputs_.end()) {
        for (std::size_t n = 0; n < pack_.calls.size(); ++n) pack_.calls[n].arguments.push_back((*member.calls)[n].arguments[id]);
        if (!written[id]) {
          pack_.program.fields[packed].name = fmt::format("in{}", inputs_.size());
          inputs_.push_back(packed);
        }
      }
      ids_[number].push_back(packed);
      pack_.names[number].push_back(pack_.program.fields[packed].name);
    }
  }

  /// Members write nothing in common, so their computations may interleave in any way.
  void add_computations(std::size_t member) {
    Program own = members_[member].program;
    own.fields = pack_.program.fields;
    rebuild(own, {.field = [&](FieldId id) { return ids_[member][id]; }});
    std::vector<Computation>& all = pack_.program.computations;
    auto next = all.begin();
    for (const Computation& computation : own.computations) {
      const auto host = std::find_if(next, all.end(), [&](const Computation& other) { return sweep_alike(other, computation); });
      if (host == all.end()) {
        next = all.insert(next, computation) + 1;
        continue;
      }
      for (std::size_t n = 0; n < host->blocks.size(); ++n) {
        std::ranges::copy(computation.blocks[n].body, std::back_inserter(host->blocks[n].body));
      }
      next = host + 1;
    }
  }

  const std::vector<Member>& members_;
  std::vector<std::vector<FieldId>> ids_;  ///< By member and field.
  std::vector<FieldId> inputs_;
  Pack pack_;
};

}  // namespace

std::string prefix_of(std::size_t member) { return fmt::format("pack{}_", member); }

std::optional<Pack> make_pack(const std::vector<Member>& members) try {
  if (!std::ranges::all_of(members, [&](const Member& member) { return go_together(member, members.front()); })) return std::nullopt;
  return Packer(members).run();
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace plumbline::fuzz
