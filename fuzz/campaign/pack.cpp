#include "fuzz/campaign/pack.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "fuzz/shrink/rebuild.h"
#include "ir/build.h"
#include "ir/extents.h"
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

/// By field: whether it is an output that is touched only at the current point, and so depends on no other layer.
std::vector<bool> plain_outputs(const Program& program) {
  std::vector<bool> plain = written_fields(program);
  for (const PlacedUse& placed : placed_uses(program, compute_extents(program))) {
    const Access& access = placed.use.access;
    if (access.offset != Offset{} || access.level || !access.indices.empty() ||
        program.fields[access.field].axes != kIJK) {
      plain[access.field] = false;
    }
  }
  return plain;
}

Array stacked(const std::vector<const Array*>& layers) {
  std::vector<std::int64_t> shape = layers.front()->shape;
  shape.push_back(std::ssize(layers));
  Array stack = Array::zeros(layers.front()->type, shape);
  const std::int64_t size = size_of(stack.type), count = std::ssize(layers);
  for (std::int64_t n = 0; n < stack.size(); ++n)
    std::memcpy(&stack.bytes[n * size], &layers[n % count]->bytes[n / count * size], size);
  return stack;
}

Array layer_of(const Array& stack, std::int64_t layer) {
  Array array = Array::zeros(stack.type, {stack.shape.begin(), stack.shape.end() - 1});
  const std::int64_t size = size_of(stack.type), count = stack.shape.back();
  for (std::int64_t n = 0; n < array.size(); ++n)
    std::memcpy(&array.bytes[n * size], &stack.bytes[(n * count + layer) * size], size);
  return array;
}

class Packer {
 public:
  explicit Packer(const std::vector<Member>& members) : members_(members), ids_(members.size()) {
    const Program& first = members.front().program;
    pack_.program = {.name = "packed", .literal_int = first.literal_int, .literal_float = first.literal_float};
    for (const Call& call : *members.front().calls) pack_.calls.push_back({call.domain});
    pack_.places.resize(members.size());
  }

  Pack run() {
    for (std::size_t member = 0; member < members_.size(); ++member) add_parameters(member);
    fill_stacks();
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

  /// The first of `candidates` that has the field's type, shape and origin in every call, and perhaps its values.
  std::optional<FieldId> find_like(const std::vector<FieldId>& candidates, const Member& member, FieldId id,
                                   bool same_values) const {
    for (const FieldId packed : candidates) {
      const Field &ours = pack_.program.fields[packed], &theirs = member.program.fields[id];
      const auto alike = [&](const Call& our_call, const Call& their_call) {
        const Argument &a = our_call.arguments[packed], &b = their_call.arguments[id];
        return a.origin == b.origin && a.array.type == b.array.type && a.array.shape == b.array.shape &&
               (!same_values || a.array == b.array);
      };
      if (ours.role == theirs.role && ours.axes == theirs.axes && std::ranges::equal(pack_.calls, *member.calls, alike))
        return packed;
    }
    return std::nullopt;
  }

  FieldId add_parameter(std::size_t member, FieldId id) {
    for (std::size_t n = 0; n < pack_.calls.size(); ++n)
      pack_.calls[n].arguments.push_back((*members_[member].calls)[n].arguments[id]);
    return add_field(member, id);
  }

  FieldId add_common(std::vector<FieldId>& common, std::string_view stem, std::size_t member, FieldId id) {
    if (const std::optional<FieldId> found = find_like(common, members_[member], id, &common == &inputs_))
      return *found;
    const FieldId added = add_parameter(member, id);
    pack_.program.fields[added].name = fmt::format("{}{}", stem, common.size());
    return common.emplace_back(added);
  }

  void add_parameters(std::size_t member) {
    const Program& program = members_[member].program;
    const std::vector<bool> written = written_fields(program), plain = plain_outputs(program);
    for (FieldId id = 0; id < members_[member].calls->front().arguments.size(); ++id) {
      const FieldId packed = plain[id]     ? add_common(stacks_, "out", member, id)
                             : written[id] ? add_parameter(member, id)
                                           : add_common(inputs_, "in", member, id);
      ids_[member].push_back(packed);
      Pack::Place& place = pack_.places[member].emplace_back(Pack::Place{pack_.program.fields[packed].name});
      if (!plain[id]) continue;
      place.layer = std::ssize(layers_[packed]);
      layers_[packed].emplace_back(member, id);
    }
  }

  void fill_stacks() {
    for (const auto& [packed, layers] : layers_) {
      pack_.program.fields[packed].data_dims = {std::ssize(layers)};
      for (std::size_t n = 0; n < pack_.calls.size(); ++n) {
        std::vector<const Array*> arrays;
        for (const auto& [member, id] : layers) arrays.push_back(&(*members_[member].calls)[n].arguments[id].array);
        pack_.calls[n].arguments[packed].array = stacked(arrays);
      }
    }
  }

  /// Members write nothing in common, so their computations may interleave in any way.
  void add_computations(std::size_t member) {
    Program own = members_[member].program;
    own.fields = pack_.program.fields;
    const std::vector<Pack::Place>& places = pack_.places[member];
    const auto add_layer = [&](Access& access) {
      if (access.field >= places.size() || !places[access.field].layer) return;
      access.indices = {make_integer(*places[access.field].layer, own.literal_int)};
    };
    rebuild(own, {.access = add_layer, .field = [&](FieldId id) { return ids_[member][id]; }});
    std::vector<Computation>& all = pack_.program.computations;
    auto next = all.begin();
    for (const Computation& computation : own.computations) {
      const auto host =
          std::find_if(next, all.end(), [&](const Computation& other) { return sweep_alike(other, computation); });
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
  std::vector<FieldId> inputs_, stacks_;
  std::map<FieldId, std::vector<std::pair<std::size_t, FieldId>>> layers_;  ///< Of each stack: a member and its field.
  Pack pack_;
};

}  // namespace

std::string prefix_of(std::size_t member) { return fmt::format("pack{}_", member); }

Arrays share_of(const Pack& pack, std::size_t member, const Program& program, const Arrays& arrays) {
  Arrays own;
  for (FieldId id = 0; id < pack.places[member].size(); ++id) {
    const auto& [name, layer] = pack.places[member][id];
    if (const auto array = arrays.find(name); array != arrays.end()) {
      own[program.fields[id].name] = layer ? layer_of(array->second, *layer) : array->second;
    }
  }
  return own;
}

std::optional<Pack> make_pack(const std::vector<Member>& members) try {
  if (!std::ranges::all_of(members, [&](const Member& member) { return go_together(member, members.front()); }))
    return std::nullopt;
  return Packer(members).run();
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace plumbline::fuzz
