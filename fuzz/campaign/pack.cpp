#include "fuzz/campaign/pack.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "front/parse.h"
#include "fuzz/campaign/interleave.h"
#include "fuzz/campaign/layers.h"
#include "fuzz/shrink/rebuild.h"
#include "ir/build.h"
#include "ir/extents.h"
#include "ir/print.h"
#include "ir/walk.h"

namespace plumbline::fuzz {
namespace {

using namespace ir;

bool go_together(const Member& a, const Member& b) {
  return a.program.literal_int == b.program.literal_int && a.program.literal_float == b.program.literal_float &&
         std::ranges::equal(*a.calls, *b.calls, {}, &Call::domain, &Call::domain);
}

/// How a member's parameter enters the pack.
enum class Entry : std::uint8_t {
  Own,          ///< As a parameter that no other member has.
  Input,        ///< As one that all members with the same values have.
  InputLayer,   ///< As a layer that they have.
  OutputLayer,  ///< As a layer of its own.
};

/// Whether other layers may be written at the same time: offsets are judged field by field.
bool suits_a_layer(const PlacedUse& placed, bool in_sweep, bool dense) {
  const Access& access = placed.use.access;
  const bool stays_in_column = access.offset.i == 0 && access.offset.j == 0 && placed.range == Extent{};
  const bool stays_on_level = access.offset.k == 0 && !access.level;
  return stays_in_column && (stays_on_level || (dense && in_sweep && !placed.use.writes));
}

std::set<const Stmt*> statements_in_sweeps(const Program& program) {
  std::set<const Stmt*> statements;
  for (const Computation& computation : program.computations) {
    if (computation.order == Order::Parallel) continue;
    for (const Block& block : computation.blocks) {
      for (const StmtRef& stmt : block.body) statements.insert(stmt.get());
    }
  }
  return statements;
}

/// GT4Py takes what the subscript of a target reads for written, and would then refuse the other members' offsets.
void keep_subscripts_apart(const Access& target, std::vector<Entry>& entries) {
  const auto keep_apart = [&](const Expr& expr) {
    if (const auto* read = std::get_if<Read>(&expr.node)) entries[read->access.field] = Entry::Own;
  };
  if (target.level) for_each_expr(target.level, keep_apart);
  for (const ExprRef& index : target.indices) for_each_expr(index, keep_apart);
}

/// A scan's target is a whole field, and takes no index.
void keep_scan_targets_apart(const Stmt& stmt, std::vector<Entry>& entries) {
  const auto* scan = std::get_if<Scan>(&stmt.node);
  if (!scan) return;
  for (const Scan::Member& member : scan->members) entries[member.target] = Entry::Own;
}

/// By field.
std::vector<Entry> entries_of(const Program& program, bool dense) {
  const std::vector<bool> written = written_fields(program);
  std::vector<Entry> entries;
  for (FieldId id = 0; id < written.size(); ++id) {
    const Field& field = program.fields[id];
    if (written[id]) {
      entries.push_back(field.axes == kIJK && (dense || field.data_dims.empty()) ? Entry::OutputLayer : Entry::Own);
    } else {
      entries.push_back(dense && field.role == Role::Field ? Entry::InputLayer : Entry::Input);
    }
  }
  const std::set<const Stmt*> in_sweeps = statements_in_sweeps(program);
  for (const PlacedUse& placed : placed_uses(program, compute_extents(program))) {
    const Access& access = placed.use.access;
    if (written[access.field] && !suits_a_layer(placed, in_sweeps.contains(placed.statement), dense))
      entries[access.field] = Entry::Own;
    if (placed.use.writes) keep_subscripts_apart(access, entries);
  }
  for_each_stmt(program, [&](const Stmt& stmt) { keep_scan_targets_apart(stmt, entries); });
  return entries;
}

class Packer {
 public:
  Packer(const std::vector<Member>& members, bool dense) : members_(members), dense_(dense), ids_(members.size()) {
    const Program& first = members.front().program;
    pack_.program = {.name = "packed", .literal_int = first.literal_int, .literal_float = first.literal_float};
    pack_.places.resize(members.size());
  }

  Pack run() {
    for (std::size_t member = 0; member < members_.size(); ++member) add_parameters(member);
    make_calls();
    for (std::size_t member = 0; member < members_.size(); ++member) {
      const std::vector<Field>& fields = members_[member].program.fields;
      while (ids_[member].size() < fields.size()) ids_[member].push_back(add_field({member, ids_[member].size()}));
    }
    std::vector<Program> programs;
    for (std::size_t member = 0; member < members_.size(); ++member) programs.push_back(on_packed_fields(member));
    pack_.program.computations = interleave(programs);
    pack_.program = front::parse_text(print(pack_.program)).program;
    for (const Call& call : pack_.calls) check_call(pack_.program, call);
    return std::move(pack_);
  }

 private:
  /// A member's field.
  struct Source {
    std::size_t member = 0;
    FieldId id = 0;
  };
  /// A parameter of the pack, and the first source of each of its layers, or of the whole.
  struct Parameter {
    Entry entry = Entry::Own;
    std::vector<Source> sources;
    [[nodiscard]] bool is_stack() const { return entry == Entry::InputLayer || entry == Entry::OutputLayer; }
  };

  const Field& field_of(Source source) const { return members_[source.member].program.fields[source.id]; }
  const Argument& argument_of(Source source, std::size_t call) const {
    return (*members_[source.member].calls)[call].arguments[source.id];
  }

  FieldId add_field(Source source) {
    Field& field = pack_.program.fields.emplace_back(field_of(source));
    field.name = prefix_of(source.member) + field.name;
    return pack_.program.fields.size() - 1;
  }

  /// Whether both may enter one parameter. Outputs are not filled up, since a stray write there would go unseen.
  bool fit(Source a, Source b, Entry entry) const {
    const Field &ours = field_of(a), &theirs = field_of(b);
    if (entry == Entry::Own || ours.role != theirs.role || ours.type != theirs.type || ours.axes != theirs.axes ||
        ours.data_dims.size() != theirs.data_dims.size()) {
      return false;
    }
    for (std::size_t call = 0; call < members_.front().calls->size(); ++call) {
      const Argument &our = argument_of(a, call), &their = argument_of(b, call);
      const auto ours_end = our.array.shape.end() - (entry == Entry::InputLayer ? std::ssize(ours.data_dims) : 0);
      if (our.origin != their.origin || !std::equal(our.array.shape.begin(), ours_end, their.array.shape.begin()) ||
          (entry == Entry::Input && our.array != their.array)) {
        return false;
      }
    }
    return true;
  }

  FieldId parameter_for(Source source, Entry entry) {
    for (FieldId id = 0; id < parameters_.size(); ++id) {
      if (parameters_[id].entry == entry && fit(parameters_[id].sources.front(), source, entry)) return id;
    }
    parameters_.push_back({entry, {source}});
    const FieldId added = add_field(source);
    if (entry != Entry::Own)
      pack_.program.fields[added].name = fmt::format("{}{}", entry == Entry::OutputLayer ? "out" : "in", added);
    return added;
  }

  std::int64_t layer_for(Source source, Parameter& stack) const {
    const auto is_same = [&](Source other) {
      return stack.entry == Entry::InputLayer ? fit(other, source, Entry::Input)
                                              : other.member == source.member && other.id == source.id;
    };
    const std::int64_t layer = std::ranges::find_if(stack.sources, is_same) - stack.sources.begin();
    if (layer == std::ssize(stack.sources)) stack.sources.push_back(source);
    return layer;
  }

  void add_parameters(std::size_t member) {
    const std::vector<Entry> entries = entries_of(members_[member].program, dense_);
    for (FieldId id = 0; id < members_[member].calls->front().arguments.size(); ++id) {
      const FieldId packed = ids_[member].emplace_back(parameter_for({member, id}, entries[id]));
      Pack::Place& place = pack_.places[member].emplace_back(Pack::Place{pack_.program.fields[packed].name});
      if (parameters_[packed].is_stack()) place.layer = layer_for({member, id}, parameters_[packed]);
    }
  }

  Argument argument_for(const Parameter& parameter, std::size_t call) const {
    Argument argument = argument_of(parameter.sources.front(), call);
    if (!parameter.is_stack()) return argument;
    std::vector<const Array*> layers;
    for (const Source source : parameter.sources) layers.push_back(&argument_of(source, call).array);
    argument.array = stacked(layers);
    return argument;
  }

  void make_calls() {
    for (const Call& model : *members_.front().calls) {
      Call call{model.domain};
      for (const Parameter& parameter : parameters_)
        call.arguments.push_back(argument_for(parameter, pack_.calls.size()));
      pack_.calls.push_back(std::move(call));
    }
    for (FieldId id = 0; id < parameters_.size(); ++id) {
      if (!parameters_[id].is_stack()) continue;
      std::vector<std::int64_t>& data_dims = pack_.program.fields[id].data_dims;
      const std::vector<std::int64_t>& shape = pack_.calls.front().arguments[id].array.shape;
      data_dims = {shape.end() - std::ssize(data_dims) - 1, shape.end()};
    }
  }

  Program on_packed_fields(std::size_t member) const {
    Program own = members_[member].program;
    own.fields = pack_.program.fields;
    const std::vector<Pack::Place>& places = pack_.places[member];
    const auto add_layer = [&](Access& access) {
      if (access.field >= places.size() || !places[access.field].layer) return;
      access.indices.push_back(make_integer(*places[access.field].layer, own.literal_int));
    };
    rebuild(own, {.access = add_layer, .field = [&](FieldId id) { return ids_[member][id]; }});
    return own;
  }

  const std::vector<Member>& members_;
  bool dense_;
  std::vector<std::vector<FieldId>> ids_;  ///< By member and field.
  std::vector<Parameter> parameters_;
  Pack pack_;
};

}  // namespace

std::string prefix_of(std::size_t member) { return fmt::format("pack{}_", member); }

bool mentions(const std::string& message, const Pack& pack, std::size_t member) {
  const auto holds = [&](const std::string& name) { return message.find(name) != std::string::npos; };
  return holds(prefix_of(member)) || std::ranges::any_of(pack.places[member], [&](const Pack::Place& place) {
           return place.layer && place.name.starts_with("out") &&
                  holds(fmt::format("{}[{}]", place.name, *place.layer));
         });
}

Arrays share_of(const Pack& pack, std::size_t member, const Program& program, const Arrays& arrays) {
  Arrays own;
  for (FieldId id = 0; id < pack.places[member].size(); ++id) {
    const auto& [name, layer] = pack.places[member][id];
    if (const auto array = arrays.find(name); array != arrays.end()) {
      own[program.fields[id].name] =
          layer ? layer_of(array->second, *layer, program.fields[id].data_dims) : array->second;
    }
  }
  return own;
}

std::optional<Pack> make_pack(const std::vector<Member>& members, bool dense) try {
  if (!std::ranges::all_of(members, [&](const Member& member) { return go_together(member, members.front()); }))
    return std::nullopt;
  return Packer(members, dense).run();
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace plumbline::fuzz
