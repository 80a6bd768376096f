#include "cli/explanation.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "ir/case.h"
#include "ir/spelling.h"
#include "verify/numbers.h"
#include "verify/report.h"

namespace plumbline::cli {
namespace {

using interp::Loss;
using interp::TraceStep;
using ir::Json;
using verify::number_of;

constexpr const char* kLossNames[] = {"cancellation", "amplification", "doubt", "not-finite"};

std::string_view line_at(const ir::SourcePos& pos) {
  if (!pos.source || pos.line == 0) return "";
  std::string_view rest = pos.source->text;
  for (int line = 1; line < pos.line; ++line) rest.remove_prefix(rest.find('\n') + 1);
  return rest.substr(0, rest.find('\n'));
}

/// As in `diffusion.py:12  out = q - flux`.
std::string quote(const ir::SourcePos& pos) {
  const std::string_view line = line_at(pos);
  return fmt::format("{}:{}  {}", pos.source ? std::filesystem::path(pos.source->path).filename().string() : "",
                     pos.line, line.substr(std::min(line.find_first_not_of(" \t"), line.size())));
}

std::string spell(const Loss& loss) {
  const std::string_view line = line_at(loss.pos);
  const std::string place =
      fmt::format("`{}` (line {}, column {})",
                  line.substr(std::min<std::size_t>(loss.pos.column - 1, line.size()), loss.pos.length), loss.pos.line,
                  loss.pos.column);
  const std::string lost = std::isfinite(loss.bits) ? fmt::format("{:.0f} bits", loss.bits) : "all bits";
  switch (loss.kind) {
    case Loss::Kind::Cancellation: return fmt::format("cancellation at {} loses {}", place, lost);
    case Loss::Kind::Amplification: return fmt::format("{} magnifies the error, and loses {}", place, lost);
    case Loss::Kind::Doubt: return place + " could go either way";
    case Loss::Kind::NotFinite: break;
  }
  return place + " makes NaN or an infinity of finite numbers";
}

interp::Element element_of(const ir::Program& program, const TraceStep& step) {
  const std::vector<std::int64_t>& lengths = program.fields[*step.field].data_dims;
  interp::Element element{*step.field, step.point, lengths};
  std::int64_t rest = step.component;
  for (std::size_t n = lengths.size(); n-- > 0; rest /= lengths[n]) element.indices[n] = rest % lengths[n];
  return element;
}

std::string spell(const ir::Program& program, const TraceStep& step) {
  const auto value = [&](interp::Scalar scalar) -> std::string {
    if (step.type == ir::Type::Bool) return scalar.integer != 0 ? "True" : "False";
    return verify::spell(number_of(scalar, step.type), step.type);
  };
  const ir::Index3 at = step.point;
  std::string text = fmt::format("  {}\n    {}  ieee {}", quote(step.stmt->pos),
                                 step.field ? verify::spell(program.fields[*step.field], element_of(program, step))
                                            : fmt::format("the test at (i={}, j={}, k={})", at.i, at.j, at.k),
                                 value(step.ieee));
  if (step.field) text += "  exact " + (step.exact ? value(*step.exact) : "unknown");
  if (const auto& allowed = step.allowed) {
    text += "  bounds " + verify::spell_range(number_of(allowed->lo, step.type), number_of(allowed->hi, step.type),
                                              allowed->may_be_nan, step.type);
  }
  for (const Loss& loss : step.losses) text += "\n    ! " + spell(loss);
  return text + "\n";
}

Json json_of(const ir::Program& program, const interp::Element& element) {
  const ir::Field& field = program.fields[element.field];
  return Json::Object{{"field", field.name},
                      {"axes", ir::spelling_of(field.axes)},
                      {"point", Json::list_of(ir::on_axes(field.axes, element.point))},
                      {"indices", Json::list_of(element.indices)}};
}

Json json_of(const ir::Program& program, const TraceStep& step) {
  const auto value = [&](interp::Scalar scalar) { return verify::to_json(number_of(scalar, step.type)); };
  const ir::Index3 at = step.point;
  Json json =
      step.field
          ? json_of(program, element_of(program, step))
          : Json::Object{
                {"field", Json()}, {"axes", "IJK"}, {"point", Json::List{at.i, at.j, at.k}}, {"indices", Json::List{}}};
  Json::List losses;
  for (const Loss& loss : step.losses) {
    losses.push_back(verify::with_position(
        Json::Object{{"kind", kLossNames[static_cast<std::size_t>(loss.kind)]}, {"bits", loss.bits}}, loss.pos));
  }
  json.set("ieee", value(step.ieee)).set("exact", step.exact ? value(*step.exact) : Json());
  json.set("allowed", step.allowed ? Json(Json::List{value(step.allowed->lo), value(step.allowed->hi)}) : Json());
  json.set("may_be_nan", step.allowed && step.allowed->may_be_nan).set("losses", std::move(losses));
  return verify::with_position(std::move(json), step.stmt->pos);
}

/// -1 if it lost nothing.
double harm_of(const TraceStep& step) {
  double harm = -1;
  for (const Loss& loss : step.losses) harm = std::max(harm, loss.bits > 0 ? loss.bits : interp::kInfinity);
  return harm;
}

std::vector<bool> choose_steps(const std::vector<TraceStep>& steps, std::size_t most) {
  std::vector<bool> shown(steps.size(), most == 0);
  std::vector<std::size_t> order(steps.size());
  std::iota(order.rbegin(), order.rend(), 0);
  if (!order.empty())
    std::stable_sort(order.begin() + 1, order.end(),
                     [&](auto a, auto b) { return harm_of(steps[a]) > harm_of(steps[b]); });
  for (std::size_t n = 0; n < std::min(most, order.size()); ++n) shown[order[n]] = true;
  return shown;
}

}  // namespace

Outcome explain_steps(const ir::Program& program, const interp::Element& element, const std::vector<TraceStep>& steps,
                      std::size_t most) {
  const std::string name = verify::spell(program.fields[element.field], element);
  const auto marked = std::ranges::count_if(steps, [](const TraceStep& step) { return !step.losses.empty(); });
  std::string text = steps.empty() ? name + " keeps the value that it came with\n"
                                   : fmt::format("{} comes from {}, of which {} lost accuracy:\n", name,
                                                 verify::counted(std::ssize(steps), "step"), marked);
  const std::vector<bool> shown = choose_steps(steps, most);
  Json::List listed;
  std::int64_t hidden = 0;
  for (std::size_t n = 0; n < steps.size(); ++n) {
    listed.push_back(json_of(program, steps[n]));
    if (shown[n] && hidden > 0) text += fmt::format("  ... {}\n", verify::counted(hidden, "step"));
    if (shown[n]) text += spell(program, steps[n]);
    hidden = shown[n] ? 0 : hidden + 1;
  }
  if (most > 0 && steps.size() > most) text += "`--steps 0` shows all\n";
  return {{}, "explained", text, Json::Object{{"element", json_of(program, element)}, {"steps", std::move(listed)}}};
}

Outcome explain_precision(const ir::Program& program, const verify::PrecisionReport& report, double tolerance) {
  std::string text =
      fmt::format("in single precision, with errors over the field's size and a limit of {:g}:\n", tolerance);
  if (report.stop) text += verify::indented(ir::render(*report.stop, "no output survives"), 2);
  Json::List outputs;
  for (const verify::Survival& output : report.outputs) {
    const ir::Field& field = program.fields[output.field];
    text += fmt::format("  `{}` {}: error {:.2g}{}\n", field.name, output.survives ? "survives" : "does not survive",
                        output.error, output.error > 0 ? " at " + verify::spell(field, output.worst) : "");
    Json::List culprits;
    for (const verify::Culprit& culprit : output.culprits) {
      text += fmt::format("    {:<8.2g} from {}\n", culprit.error, quote(culprit.pos));
      culprits.push_back(verify::with_position(Json::Object{{"error", culprit.error}}, culprit.pos));
    }
    if (!output.survives && culprits.empty()) text += "    no one line is to blame\n";
    outputs.push_back(Json::Object{{"name", field.name},
                                   {"survives", output.survives},
                                   {"error", output.error},
                                   {"worst", json_of(program, output.worst)},
                                   {"culprits", std::move(culprits)}});
  }
  return {{},
          "explained",
          text,
          Json::Object{{"limit", tolerance},
                       {"outputs", std::move(outputs)},
                       {"stop", report.stop ? verify::to_json(*report.stop) : Json()}}};
}

}  // namespace plumbline::cli
