// A backend that needs no compiler: the oracle, run on a program that a planted pass has spoilt.
#pragma once

#include <cstring>

#include "backend/in_process.h"
#include "fuzz/reduce.h"
#include "fuzz/shrink/arrays.h"
#include "fuzz/shrink/rebuild.h"
#include "ir/build.h"
#include "ir/print.h"
#include "ir/walk.h"

namespace plumbline::fuzz::test {

using Fault = std::function<void(ir::Program&)>;

/// Calls `visit` with each element of `argument` and the same element of `view`, where that has it.
inline void for_each_element(const ir::Field& field, ir::Argument& argument, const ir::View& view,
                             const std::function<void(std::int64_t, std::byte*)>& visit) {
  std::vector<std::int64_t> strides, origin;
  for (const Axis& axis : kAxes) {
    if (field.axes.*axis.present) strides.push_back(view.strides.*axis.of), origin.push_back(argument.origin.*axis.of);
  }
  strides.insert(strides.end(), view.data_strides.begin(), view.data_strides.end());
  origin.resize(strides.size());
  const std::int64_t bytes = size_of(field.type);
  for (std::int64_t at = 0; at < argument.array.size(); ++at) {
    std::int64_t place = view.origin, rest = at;
    for (std::size_t n = strides.size(); n-- > 0; rest /= argument.array.shape[n]) {
      place += (rest % argument.array.shape[n] - origin[n]) * strides[n];
    }
    if (place >= 0 && place * bytes < std::ssize(view.memory)) visit(at * bytes, &view.memory[place * bytes]);
  }
}

/// A frame does not tell its shapes, so this copies generous margins in, and only what changed out.
inline void interpret(const ir::Program& program, const ir::Frame& frame) {
  ir::Call call{frame.domain};
  const std::vector<std::optional<ir::Halo>> halos = ir::compute_halos(program);
  for (ir::FieldId id = 0; id < frame.views.size(); ++id) {
    const ir::Field& field = program.fields[id];
    ir::Halo margins = halos[id].value_or(ir::Halo{});
    for (const Axis& axis : kAxes) {
      margins.before.*axis.of = std::max<std::int64_t>(margins.before.*axis.of, 0) + 4;
      margins.after.*axis.of = std::max<std::int64_t>(margins.after.*axis.of, 0) + 4;
    }
    ir::Argument& argument = call.arguments.emplace_back(blank_argument(field, frame.domain, margins));
    if (!halos[id]) continue;
    for_each_element(field, argument, frame.views[id], [&](std::int64_t at, std::byte* element) {
      std::memcpy(&argument.array.bytes[at], element, size_of(field.type));
    });
  }
  const Arrays outputs = interp::run_ieee(program, call);
  for (ir::FieldId id = 0; id < frame.views.size(); ++id) {
    const ir::Field& field = program.fields[id];
    const auto output = outputs.find(field.name);
    if (output == outputs.end()) continue;
    for_each_element(field, call.arguments[id], frame.views[id], [&](std::int64_t at, std::byte* element) {
      const std::byte* now = &output->second.bytes[at];
      if (std::memcmp(now, &call.arguments[id].array.bytes[at], size_of(field.type)) == 0) return;
      std::memcpy(element, now, size_of(field.type));
    });
  }
}

/// Has the passes `first`, `second` and `third`. Each does nothing, or what `faults` says. `emitter` is always on.
class FaultyBackend : public backend::InProcessBackend {
 public:
  explicit FaultyBackend(std::map<std::string, Fault> faults) : faults_(std::move(faults)) {}

  [[nodiscard]] std::string name() const override { return "faulty"; }
  [[nodiscard]] std::string summary() const override { return "for tests"; }
  [[nodiscard]] std::string probe() const override { return "1.0"; }

  [[nodiscard]] std::vector<backend::Switch> own_switches() const override {
    return {{"first", {"on", "off"}}, {"second", {"on", "off"}}, {"third", {"on", "off"}}};
  }

  [[nodiscard]] backend::Compiled compile(const ir::Program& program, const backend::Settings& settings,
                                          bool /*unit_stride*/) const override {
    ir::Program spoilt = program;
    for (const auto& [pass, fault] : faults_) {
      if (pass == "emitter" || settings.at(pass) == "on") fault(spoilt);
    }
    return [spoilt](const ir::Frame& frame) { interpret(spoilt, frame); };
  }

 private:
  std::map<std::string, Fault> faults_;
};

inline Setup setup_with(std::map<std::string, Fault> faults) {
  return {std::make_shared<FaultyBackend>(std::move(faults))};
}

/// Computes `to` where the program has `from` on floats.
inline Fault confuse(ir::BinaryOp from, ir::BinaryOp to) {
  return [=](ir::Program& program) {
    rebuild(program, {.expr = [&](const ir::Expr& expr) -> ir::ExprRef {
              const auto* binary = std::get_if<ir::Binary>(&expr.node);
              if (!binary || binary->op != from || !is_float(expr.type)) return nullptr;
              return ir::make_binary(to, binary->lhs, binary->rhs);
            }});
  };
}

/// Reads float inputs at the point itself where the program has an offset in J.
inline void lose_j_offsets(ir::Program& program) {
  rebuild(program, {.access = [&](ir::Access& access) {
            const ir::Field& field = program.fields[access.field];
            if (field.role == ir::Role::Field && is_float(field.type)) access.offset.j = 0;
          }});
}

/// Does `action` if the program has a statement of that kind.
template <class Node>
Fault on_any(const std::function<void()>& action) {
  return [=](ir::Program& program) {
    ir::for_each_stmt(program, [&](const ir::Stmt& stmt) {
      if (std::holds_alternative<Node>(stmt.node)) action();
    });
  };
}

}  // namespace plumbline::fuzz::test
