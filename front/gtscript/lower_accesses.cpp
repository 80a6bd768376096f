// The ways to index a field, as a value or as a target.
#include "front/gtscript/lowering.h"
#include "ir/spelling.h"

namespace plumbline::front {
namespace {

constexpr std::string_view kAxisNames = "IJK";

int& offset_on(ir::Access& access, std::size_t axis) {
  return axis == 0 ? access.offset.i : axis == 1 ? access.offset.j : access.offset.k;
}

/// For `K` and `K + 1 - n`, which of the three axes it starts with.
std::optional<std::size_t> named_axis(const Node& node, const Frame& frame) {
  if (node.kind == Kind::Binary && (node.text == "+" || node.text == "-")) return named_axis(node[0], frame);
  if (node.kind != Kind::Name || node.text.size() != 1 || frame.fields.contains(node.text)) return std::nullopt;
  const std::size_t axis = kAxisNames.find(node.text);
  return axis == std::string_view::npos ? std::nullopt : std::optional(axis);
}

/// Whether `node` is a number or a constant's name, perhaps with a sign.
bool is_plain_constant(const Node& node, const Frame& frame) {
  if (node.kind == Kind::Unary && node.text != "not" && node.text != "~" && node[0].kind != Kind::Unary) {
    return is_plain_constant(node[0], frame);
  }
  const std::string name = dotted_name(node), root = name.substr(0, name.find('.'));
  return node.kind == Kind::Number || (!name.empty() && root != "K" && !frame.fields.contains(root));
}

int offset_in(const Value& value, const SourcePos& pos) {
  require_known(value, pos);
  const auto* number = value.as<Number>();
  if (!number || !is_integer(number->dtype.type)) {
    illegal(pos, "index-type", "an offset must be an integer", "write a whole number, without a point");
  }
  if (number->integer > kMaxOffset || number->integer < -kMaxOffset) {
    unreadable(pos, "limit", fmt::format("this offset is past {}, which is the limit", kMaxOffset),
               "use a smaller one");
  }
  return static_cast<int>(number->integer);
}

bool is_attribute(const Node& node, std::string_view name) { return node.kind == Kind::Attribute && node.text == name; }

}  // namespace

/// Nothing if `node` is not a field, indexed or not. Data indices may still be missing.
std::optional<ir::Access> Lowering::access_of(const Node& node, Frame& frame, bool writes) {
  const bool absolute = node.kind == Kind::Call && is_attribute(node[0], "at");
  const bool by_data = node.kind == Kind::Subscript && is_attribute(node[0], "A");
  const bool twice = node.kind == Kind::Subscript && node[0].kind == Kind::Subscript;
  const Node& name = absolute || by_data || twice ? node[0][0] : node.kind == Kind::Subscript ? node[0] : node;
  const auto found = name.kind == Kind::Name ? frame.fields.find(name.text) : frame.fields.end();
  if (found == frame.fields.end()) return std::nullopt;
  ir::Access access{found->second};
  if (&name == &node) return access;
  if (in_scan_) {
    illegal(node.pos, "scan-offset", "a scan operator sees single values, which cannot be indexed",
            "index the field where the operator is called, and pass that as another argument");
  }
  if (writes && (absolute || by_data)) {
    illegal(node.pos, "assignment-target", "`.A` and `.at` can only be read",
            "write to `f[0, 0, dk]` or `f[0, 0, 0][n]`");
  }
  if (absolute) return absolute_access(node, access.field, frame);
  if (!by_data) add_offsets(access, twice ? node[0] : node, frame, writes);
  if (by_data || twice) add_indices(access, node[1], frame);
  return access;
}

ir::Access Lowering::absolute_access(const Node& call, ir::FieldId id, Frame& frame) {
  const std::vector<const Node*> arguments = bind_arguments(call, {"K", "ddim"});
  if (!arguments[0] || call[1].kind != Kind::Keyword || (arguments[0]->is_name("K") && !frame.fields.contains("K"))) {
    illegal(call.pos, "index-form", "`.at` needs a level other than `K` itself, given by keyword",
            "write `f.at(K=level)`");
  }
  ir::Access access{id, {}, lower(*arguments[0], frame), true};
  if (arguments[1]) add_indices(access, *arguments[1], frame);
  return access;
}

void Lowering::add_indices(ir::Access& access, const Node& indices, Frame& frame) {
  for (const Node* index : members_of(indices)) access.indices.push_back(lower(*index, frame));
}

void Lowering::add_offsets(ir::Access& access, const Node& subscript, Frame& frame, bool writes) {
  if (subscript[1].kind == Kind::Ellipsis) return;
  const std::vector<const Node*> slots = members_of(subscript[1]);
  const ir::Axes axes = program_.fields[access.field].axes;
  if (!slots.empty() && named_axis(*slots.front(), frame)) {
    if (writes)
      illegal(subscript.pos, "assignment-target", "a target cannot name its axes", "write `f` or `f[0, 0, dk]`");
    add_named_offsets(access, subscript, frame);
    return drop_missing_axes(access, subscript.pos, writes);
  }
  const bool table = axes == ir::Axes{} && !program_.fields[access.field].data_dims.empty();
  const std::string own = spelling_of(axes), given = slots.size() == 3 ? "IJK" : own;
  if (slots.size() != given.size() || table) {
    illegal(subscript.pos, "index-count",
            fmt::format("`{}` has {}, but is given {} offset(s)", subscript[0].text,
                        own.empty() ? "no axes" : "the axes " + own, slots.size()),
            table ? "read a table as `table.A[n]`" : "give one offset for each axis, or none");
  }
  if (given != own) note_flat_index(access.field, subscript.pos);
  for (std::size_t n = 0; n < slots.size(); ++n) {
    const Node& slot = *slots[n];
    const bool plain = is_plain_constant(slot, frame);
    if (named_axis(slot, frame) || (given[n] != 'K' && !plain)) {
      illegal(slot.pos, "index-form",
              named_axis(slot, frame) ? "named axes and plain offsets cannot be mixed"
                                      : "an I or J offset must be a whole number or the name of a constant",
              "write `f[1, 0, -1]` or `f[I + 1, K - 1]`; only the K offset may vary at run time");
    }
    const Value value = plain ? constant(slot, frame) : Value{};
    if (given[n] == 'K' && !(value.as<Number>() && value.as<Number>()->dtype.python)) {
      access.level = lower(slot, frame);
    } else {
      offset_on(access, kAxisNames.find(given[n])) = offset_in(value, slot.pos);
    }
  }
  drop_missing_axes(access, subscript.pos, writes);
}

void Lowering::add_named_offsets(ir::Access& access, const Node& subscript, Frame& frame) {
  std::size_t next = 0;
  for (const Node* slot : members_of(subscript[1])) {
    const std::optional<std::size_t> axis = named_axis(*slot, frame);
    if (!axis || *axis < next) {
      illegal(slot->pos, "index-form", "named axes go in the order I, J, K, and cannot be mixed with plain offsets",
              "write `f[I + 1, K - 1]` or `f[1, 0, -1]`");
    }
    next = *axis + 1;
    std::int64_t sum = 0;
    for (const Node* term = slot; term->kind == Kind::Binary; term = &(*term)[0]) {
      sum += (term->text == "-" ? -1 : 1) * offset_in(constant((*term)[1], frame), (*term)[1].pos);
    }
    offset_on(access, *axis) = offset_in({python_int(sum)}, slot->pos);
  }
}

/// GT4Py ignores the offsets of a scalar too.
void Lowering::note_flat_index(ir::FieldId id, const SourcePos& pos) {
  if (program_.fields[id].role != ir::Role::Scalar)
    note_addition(pos, "flat-index", "an index on an axis that a field lacks");
}

void Lowering::drop_missing_axes(ir::Access& access, const SourcePos& pos, bool writes) {
  const ir::Field& field = program_.fields[access.field];
  const ir::Axes lost{!field.axes.i && access.offset.i != 0, !field.axes.j && access.offset.j != 0,
                      !field.axes.k && (access.offset.k != 0 || access.level)};
  if (lost == ir::Axes{}) return;
  const std::string lacks = fmt::format("`{}` has no {} axis", field.name, spelling_of(lost));
  if (writes)
    illegal(pos, "missing-axis", lacks + ", so it cannot be written at an offset there", "make that offset 0");
  note_flat_index(access.field, pos);
  warn({pos, lacks + ", so the offset there is ignored", "make that offset 0, or give the field that axis",
        "ignored-offset"});
  access.offset = {lost.i ? 0 : access.offset.i, lost.j ? 0 : access.offset.j, lost.k ? 0 : access.offset.k};
  if (lost.k) access.level = nullptr;
}

/// A name that is new becomes a temporary of the type `if_new`, unless it was declared.
ir::Access Lowering::target_of(const Node& node, Frame& frame, FieldType if_new) {
  const Node* name = &node;
  while (name->kind == Kind::Subscript || name->kind == Kind::Attribute) name = &(*name)[0];
  if (name->kind != Kind::Name || ir::is_python_keyword(name->text) || frame.tuples.contains(name->text) ||
      frame.externals.contains(name->text)) {
    illegal(node.pos, "assignment-target", "this cannot be assigned to", "assign to a field or a temporary");
  }
  const bool is_new = !frame.fields.contains(name->text);
  if (is_new) add_temporary(*name, frame, std::move(if_new));
  const std::int64_t updates = argument_updates_;
  std::optional<ir::Access> access = access_of(node, frame, true);
  if (argument_updates_ != updates) {
    illegal(node.pos, "call-placement", "a function that changes its argument cannot be called in a target's index",
            "assign its result to a temporary first");
  }
  if (!access || (is_new && (access->offset.k != 0 || access->level))) {
    illegal(node.pos, "assignment-target",
            access ? "a temporary's first assignment cannot have a K offset" : "this cannot be assigned to",
            fmt::format("assign to `{}` itself first", name->text));
  }
  return std::move(*access);
}

ir::FieldId Lowering::whole_target(const Node& node, Frame& frame, FieldType if_new) {
  if (frame.declared.contains(node.text)) frame.valueless.erase(node.text);
  const ir::Access access = target_of(node, frame, std::move(if_new));
  if (access.offset == ir::Offset{} && !access.level && program_.fields[access.field].data_dims.empty())
    return access.field;
  illegal(node.pos, "assignment-target",
          "a counter or the result of a scan or reduction has no offset or data dimension",
          "assign to a plain name first");
}

}  // namespace plumbline::front
