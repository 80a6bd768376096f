#include "report/result.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/text.h"
#include "verify/judge/numbers.h"

namespace plumbline::report {
namespace {

constexpr const char* kTryPort = "`--policy port` allows other algebra too, and still gives a verdict";

std::string spell_range(const verify::PointReport& point, Type type) {
  if (point.untouchable)
    return fmt::format("only {}, as it came: no statement writes it", verify::spell(point.ieee, type));
  return verify::spell_range(point.lo, point.hi, point.may_be_nan, type);
}

std::string_view reason_for(interp::Cause cause) {
  using enum interp::Cause;
  switch (cause) {
    case Rounding: return "its rounding errors add up";
    case Cancellation: return "inexact terms cancel";
    case Amplification: return "it magnifies the error of an operand";
    case Branch: return "rounding decides a condition, so both sides count";
    case WholeNumber: return "rounding decides which whole number comes out";
    case OpenChoice: return "the language leaves its result open";
    case Index: return "rounding decides an index";
    case Loop: return "the bounds cannot tell when the loop ends";
    case Unwritten: return "on a branch that rounding may take, it reads what was not written";
    case IntegerRange: return "an integer may have no value in its type";
    case NotFinite: return "it may meet or make NaN or an infinity";
    case FastPolicy: break;
  }
  return "under `fast`, only what is exact in every order has bounds";
}

/// How many times as far from `ieee` as the witnesses it lies. Nothing if none was heard.
std::optional<double> spreads_of(const verify::PointReport& point) {
  const verify::Hearing& hearing = point.appeal.hearing;
  if (hearing.witnesses == 0) return std::nullopt;
  return verify::distance_between(point.actual, point.ieee) / hearing.spread;
}

/// Why a point that is inside its bounds does not pass.
std::string obstacle_to(const verify::PointReport& point) {
  const verify::Hearing& hearing = point.appeal.hearing;
  const std::string witnesses =
      fmt::format("{} {}", hearing.witnesses, hearing.witnesses == 1 ? "witness" : "witnesses");
  if (verify::is_finite(point.ieee) && !verify::is_finite(point.actual))
    return "NaN or an infinity never passes for a finite value";
  if (hearing.is_barred) return "NaN or an infinity feeds it, and `port` promises nothing of those";
  if (hearing.witnesses == 0) return "the bounds are loose, and no witness was heard";
  if (hearing.spread == 0) return fmt::format("the bounds are loose, and none of {} lies near it", witnesses);
  return fmt::format("it is {:.3g} times as far from `ieee` as the furthest of {}{}", *spreads_of(point), witnesses,
                     hearing.spread > hearing.rounding_size ? ", but they differ by more than rounding" : "");
}

std::string headline_of(const verify::FieldReport& field) {
  return fmt::format("  `{}` is {} at {}{}\n", field.name, name_of(field.verdict), counted(field.count, "point"),
                     field.count == 1 ? "" : ", " + field.where);
}

std::string details_of(const verify::FieldReport& field) {
  const verify::PointReport& worst = field.worst;
  std::string text;
  const auto row = [&](std::string_view label, const std::string& value) {
    text += fmt::format("    {:<10}{}\n", label, value);
  };
  row(field.count == 1 ? "at" : "worst at", spell(worst.location));
  row("actual", verify::spell(worst.actual, field.type));
  if (!worst.untouchable) {
    row("exact", worst.exact ? verify::spell(*worst.exact, field.type) : "unresolved");
    row("ieee", verify::spell(worst.ieee, field.type));
  }
  row("allowed", spell_range(worst, field.type));
  if (worst.actual == worst.ieee) {
    row("off by", "the sign of a zero");
  } else if (worst.ulps) {
    row("off by", fmt::format("{:.6g}{}", *worst.ulps, is_float(field.type) ? " ulp" : ""));
  }
  if (field.verdict != verify::Verdict::Undecided) return text;
  row("because", obstacle_to(worst));
  if (field.widened_by) {
    const std::string help = field.widened_by->cause == interp::Cause::FastPolicy ? kTryPort : "";
    const std::string message =
        fmt::format("this statement did most to widen the bounds: {}", reason_for(field.widened_by->cause));
    text += indented(plumbline::render({field.widened_by->pos, message, help}, "note"), 4);
  }
  if (field.branch)
    text += indented(plumbline::render({*field.branch, "a witness goes the other way here, and jumps"}, "note"), 4);
  return text;
}

std::string render_fields(const verify::Result& result, std::size_t in_full) {
  if (!result.judgement || result.judgement->fields.empty()) return "";
  const verify::Judgement& judgement = *result.judgement;
  std::string text;
  for (std::size_t n = 0; n < judgement.fields.size(); ++n)
    text += headline_of(judgement.fields[n]) + (n < in_full ? details_of(judgement.fields[n]) : "");
  return judgement.right.empty() ? text : text + fmt::format("  right: {}\n", fmt::join(judgement.right, ", "));
}

using report::to_json;

Json to_json(const verify::PointReport& point) {
  Json json = to_json(point.location);
  json.update({{"actual", to_json(point.actual)},
               {"exact", point.exact ? to_json(*point.exact) : Json()},
               {"ieee", to_json(point.ieee)},
               {"allowed", point.lo > point.hi ? Json() : Json::array({to_json(point.lo), to_json(point.hi)})},
               {"may_be_nan", point.may_be_nan},
               {"untouchable", point.untouchable},
               {"ulps", or_null(point.ulps)},
               {"witnesses", point.appeal.hearing.witnesses},
               {"spreads", spreads_of(point) ? Json(*spreads_of(point)) : Json()}});
  return json;
}

Json to_json(const verify::FieldReport& field) {
  return Json::object({{"name", field.name},
                       {"type", name_of(field.type)},
                       {"verdict", name_of(field.verdict)},
                       {"count", field.count},
                       {"pattern", field.pattern},
                       {"where", field.where},
                       {"worst", to_json(field.worst)},
                       {"widened_by", field.widened_by ? with_position({}, field.widened_by->pos) : Json()},
                       {"cause", field.widened_by ? Json(name_of(field.widened_by->cause)) : Json()},
                       {"branch", field.branch ? with_position({}, *field.branch) : Json()}});
}

/// What was checked, and how well.
std::string counts_of(const verify::Judgement& judgement) {
  std::string text = fmt::format("{} checked, {} loose", counted(judgement.points, "point"), judgement.loose);
  if (judgement.witnessed > 0) text += fmt::format(", {} witnessed", judgement.witnessed);
  if (judgement.not_finite > 0) text += fmt::format(", {} not finite", judgement.not_finite);
  if (judgement.masked > 0) text += fmt::format(", {} masked and left out", judgement.masked);
  text += fmt::format(", widest bound {:.2g}", judgement.widest);
  return judgement.points > judgement.not_finite
             ? text + fmt::format(", {} guaranteed", counted(judgement.digits, "digit"))
             : text;
}

}  // namespace

Json to_json(const verify::Number& number) {
  return std::visit([](auto value) { return Json(value); }, number);
}

Json to_json(const ir::Location& location) {
  std::string axes;
  ir::Position point, indices;
  for (std::size_t n = 0; n < location.axes.size(); ++n) {
    axes += (n > 0 && location.axes[n].start ? "," : "") + location.axes[n].name;
    (location.axes[n].is_within_point() ? indices : point).push_back(location.position[n]);
  }
  return {{"axes", axes}, {"point", point}, {"indices", indices}};
}

Json with_position(Json object, const SourcePos& pos) {
  const auto known = [&](int number) { return pos.source && number > 0 ? Json(number) : Json(); };
  object["file"] = pos.source ? Json(pos.source->path) : Json();
  object["line"] = known(pos.line);
  object["column"] = known(pos.column);
  return object;
}

std::string render_verdict(const verify::Result& result) {
  if (!result.judgement) {
    const std::size_t end = std::min(result.message.find('\n'), result.message.size());
    return fmt::format("{}: {}\n{}", name_of(result.verdict), result.message.substr(0, end),
                       indented(result.message.substr(std::min(end + 1, result.message.size())), 2));
  }
  const verify::Judgement& judgement = *result.judgement;
  const std::string sample =
      judgement.sampled_columns > 0 ? " on a sample of " + counted(judgement.sampled_columns, "column") : "";
  std::string text = fmt::format("{}{} ({})\n", name_of(result.verdict), sample, counts_of(judgement));
  text += indented(result.message, 2);
  if (!judgement.not_judged.empty()) text += fmt::format("  not judged: {}\n", fmt::join(judgement.not_judged, ", "));
  if (!result.unchecked_inputs.empty()) {
    text += fmt::format("  inputs not checked for writes, since the backend did not return them: {}\n",
                        fmt::join(result.unchecked_inputs, ", "));
  }
  if (judgement.jumped > 0) {
    const std::string message = fmt::format("at {} the result matches a witness that takes another branch{}",
                                            counted(judgement.jumped, "point"), judgement.branch ? ", as here" : "");
    text += indented(plumbline::render({judgement.branch.value_or(SourcePos{}), message}, "note"), 2);
  }
  return text;
}

std::string render(const verify::FieldReport& field) { return headline_of(field) + details_of(field); }

std::string render(const verify::Result& result) { return render_verdict(result) + render_fields(result, SIZE_MAX); }

std::string render_explained(const std::string& label, const verify::Result& result, const std::string& answer) {
  constexpr std::size_t kFieldsInFull = 1;
  return indented(label + ": " + render_verdict(result) + indented(answer, 2) + render_fields(result, kFieldsInFull),
                  2);
}

Json to_json(const verify::Result& result) {
  const verify::Judgement judgement = result.judgement.value_or(verify::Judgement{});
  Json fields = Json::array();
  for (const verify::FieldReport& field : judgement.fields) fields.push_back(to_json(field));
  return Json::object({{"verdict", name_of(result.verdict)},
                       {"message", result.message},
                       {"points", judgement.points},
                       {"loose", judgement.loose},
                       {"witnessed", judgement.witnessed},
                       {"not_finite", judgement.not_finite},
                       {"masked", judgement.masked},
                       {"digits", judgement.points > judgement.not_finite ? Json(judgement.digits) : Json()},
                       {"branch", judgement.branch ? with_position({}, *judgement.branch) : Json()},
                       {"not_judged", judgement.not_judged},
                       {"unchecked_inputs", result.unchecked_inputs},
                       {"widest", result.judgement ? Json(judgement.widest) : Json()},
                       {"sampled_columns", judgement.sampled_columns > 0 ? Json(judgement.sampled_columns) : Json()},
                       {"fields", std::move(fields)}});
}

Json to_json(const Diagnostic& diagnostic) {
  Json notes = Json::array();
  for (const Note& note : diagnostic.notes) {
    notes.push_back(with_position(Json::object({{"message", note.message}}), note.pos));
  }
  const Json head =
      Json::object({{"message", diagnostic.message}, {"rule", diagnostic.rule}, {"help", diagnostic.help}});
  Json json = with_position(head, diagnostic.pos);
  json["notes"] = std::move(notes);
  return json;
}

}  // namespace plumbline::report
