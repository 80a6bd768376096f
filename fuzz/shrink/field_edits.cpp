#include <map>

#include "fuzz/shrink/edits.h"
#include "fuzz/shrink/rebuild.h"
#include "ir/build.h"
#include "ir/walk.h"

namespace plumbline::fuzz {
namespace {

using namespace ir;

Edit change_field(FieldId id, const std::function<void(Field&)>& change) {
  return [=](Draft& draft) {
    Field& field = draft.program.fields[id];
    change(field);
    rebuild(draft.program, {.access = [&](Access& access) {
              if (access.field == id) access.indices.resize(field.data_dims.size());
            }});
  };
}

void widen_literals(Draft& draft) {
  Program& program = draft.program;
  program.literal_int = Type::Int64;
  program.literal_float = Type::Float64;
  rebuild(program, {.expr = [](const Expr& expr) -> ExprRef {
            if (!std::holds_alternative<Literal>(expr.node) || expr.type == Type::Bool) return nullptr;
            return std::make_shared<const Expr>(Expr{expr.node, is_float(expr.type) ? Type::Float64 : Type::Int64});
          }});
}

void add_field_edits(const Field& field, FieldId id, Edits& edits) {
  const auto add = [&](const std::function<void(Field&)>& change) { edits.push_back(change_field(id, change)); };
  if (field.role == Role::ScanLocal) return;
  if (!field.data_dims.empty()) {
    add([](Field& plain) { plain.data_dims.clear(), plain.axes = kIJK; });
  }
  if (field.axes != kIJK && field.role != Role::Scalar) add([](Field& plain) { plain.axes = kIJK; });
  if (field.fill) {
    if (field.data_dims.empty()) add([](Field& plain) { plain.fill = nullptr; });
  } else if (field.type != Type::Float64) {
    add([](Field& plain) { plain.type = Type::Float64; });
    if (is_integer(field.type) && field.type != Type::Int64) add([](Field& plain) { plain.type = Type::Int64; });
  }
  if (field.role == Role::Temporary) {
    add([](Field& plain) { plain.role = Role::Field, plain.fill = nullptr; });
  }
}

}  // namespace

Edits field_edits(const Program& program) {
  Edits edits;
  if (program.literal_int != Type::Int64 || program.literal_float != Type::Float64) edits.emplace_back(widen_literals);
  for (FieldId id = 0; id < program.fields.size(); ++id) add_field_edits(program.fields[id], id, edits);
  return edits;
}

Edit plain_names(const Program& program) {
  return [written = written_fields(program)](Draft& draft) {
    std::vector<Field>& fields = draft.program.fields;
    std::vector<std::string> stems(fields.size());
    for_each_stmt(draft.program, [&](const Stmt& stmt) {
      if (const auto* loop = std::get_if<For>(&stmt.node)) stems[loop->counter] = "n";
      if (const auto* scan = std::get_if<Scan>(&stmt.node)) {
        for (const Scan::Member& member : scan->members) stems[member.carry] = "carry";
      }
    });
    char letter = 'a';
    std::map<std::string, int> counts;
    for (FieldId id = 0; id < fields.size(); ++id) {
      std::string& stem = stems[id];
      if (is_parameter(fields[id].role)) {
        stem = written[id] ? "out" : std::string(1, letter < 'h' ? letter++ : letter);
      } else if (stem.empty()) {
        stem = fields[id].role == Role::ScanLocal ? "x" : "t";
      }
      const int count = ++counts[stem];
      fields[id].name = count == 1 ? stem : stem + std::to_string(count);
    }
    draft.program.name = "reduced";
  };
}

}  // namespace plumbline::fuzz
