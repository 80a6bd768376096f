#include "report/explanation.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include <filesystem>
#include "report/result.h"
#include "support/text.h"
#include "verify/judge/numbers.h"

namespace plumbline::report {
namespace {

using interp::Loss;
using interp::TraceStep;
using verify::number_of;

constexpr const char* kLossNames[] = {"cancellation", "amplification", "doubt", "not-finite"};

std::string_view line_at(const SourcePos& pos) {
  if (!pos.source || pos.line == 0) return "";
  std::string_view rest = pos.source->text;
  for (int line = 1; line < pos.line; ++line) rest.remove_prefix(rest.find('\n') + 1);
  return rest.substr(0, rest.find('\n'));
}

/// As in `diffusion.py:12  out = q - flux`.
std::string quote(const SourcePos& pos) {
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

std::string spell(const TraceStep& step) {
  const auto value = [&](interp::Scalar scalar) -> std::string {
    if (step.type == Type::Bool) return scalar.integer != 0 ? "True" : "False";
    return verify::spell(number_of(scalar, step.type), step.type);
  };
  std::string text = fmt::format("  {}\n    {}{}  ieee {}", quote(step.stmt->pos),
                                 step.field                   ? ""
                                 : step.location.axes.empty() ? "the test"
                                                              : "the test at ",
                                 ir::spell(step.location), value(step.ieee));
  if (step.field) text += "  exact " + (step.exact ? value(*step.exact) : "unknown");
  if (const auto& allowed = step.allowed) {
    text += "  bounds " + verify::spell_range(number_of(allowed->lo, step.type), number_of(allowed->hi, step.type),
                                              allowed->may_be_nan, step.type);
  }
  for (const Loss& loss : step.losses) text += "\n    ! " + spell(loss);
  return text + "\n";
}

Json json_of(const ir::Location& location) {
  Json json{{"field", location.field.empty() ? Json() : Json(location.field)}};
  json.update(to_json(location));
  return json;
}

Json json_of(const TraceStep& step) {
  const auto value = [&](interp::Scalar scalar) { return to_json(number_of(scalar, step.type)); };
  Json json = json_of(step.location);
  Json losses = Json::array();
  for (const Loss& loss : step.losses) {
    losses.push_back(with_position(
        Json::object({{"kind", kLossNames[static_cast<std::size_t>(loss.kind)]}, {"bits", loss.bits}}), loss.pos));
  }
  json["ieee"] = value(step.ieee);
  json["exact"] = step.exact ? value(*step.exact) : Json();
  json["allowed"] = step.allowed ? Json::array({value(step.allowed->lo), value(step.allowed->hi)}) : Json();
  json["may_be_nan"] = step.allowed && step.allowed->may_be_nan;
  json["losses"] = std::move(losses);
  return with_position(std::move(json), step.stmt->pos);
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

Outcome explain_steps(const ir::Location& element, const std::vector<TraceStep>& steps, std::size_t most) {
  const std::string name = ir::spell(element);
  const auto marked = std::ranges::count_if(steps, [](const TraceStep& step) { return !step.losses.empty(); });
  std::string text = steps.empty() ? name + " keeps the value that it came with\n"
                                   : fmt::format("{} comes from {}, of which {} lost accuracy:\n", name,
                                                 counted(std::ssize(steps), "step"), marked);
  const std::vector<bool> shown = choose_steps(steps, most);
  Json listed = Json::array();
  std::int64_t hidden = 0;
  for (std::size_t n = 0; n < steps.size(); ++n) {
    listed.push_back(json_of(steps[n]));
    if (shown[n] && hidden > 0) text += fmt::format("  ... {}\n", counted(hidden, "step"));
    if (shown[n]) text += spell(steps[n]);
    hidden = shown[n] ? 0 : hidden + 1;
  }
  if (most > 0 && steps.size() > most) text += "`--steps 0` shows all\n";
  return {{}, "explained", text, Json::object({{"element", json_of(element)}, {"steps", std::move(listed)}})};
}

Outcome explain_precision(const verify::PrecisionReport& report, double tolerance) {
  std::string text =
      fmt::format("in single precision, with errors over the field's size and a limit of {:g}:\n", tolerance);
  if (report.stop) text += indented(plumbline::render(*report.stop, "no output survives"), 2);
  Json outputs = Json::array();
  for (const verify::Survival& output : report.outputs) {
    text += fmt::format("  `{}` {}: error {:.2g}{}\n", output.worst.field,
                        output.survives ? "survives" : "does not survive", output.error,
                        output.error > 0 ? " at " + ir::spell(output.worst) : "");
    Json culprits = Json::array();
    for (const verify::Culprit& culprit : output.culprits) {
      text += fmt::format("    {:<8.2g} from {}\n", culprit.error, quote(culprit.pos));
      culprits.push_back(with_position(Json::object({{"error", culprit.error}}), culprit.pos));
    }
    if (!output.survives && culprits.empty()) text += "    no one line is to blame\n";
    outputs.push_back(Json::object({{"name", output.worst.field},
                                    {"survives", output.survives},
                                    {"error", output.error},
                                    {"worst", json_of(output.worst)},
                                    {"culprits", std::move(culprits)}}));
  }
  return {{},
          "explained",
          text,
          Json::object({{"limit", tolerance},
                        {"outputs", std::move(outputs)},
                        {"stop", report.stop ? to_json(*report.stop) : Json()}})};
}

}  // namespace plumbline::report
