#include "verify/report.h"

#include <fmt/format.h>

#include "ir/case.h"
#include "ir/spelling.h"
#include "verify/numbers.h"

namespace plumbline::verify {
namespace {

using ir::Json;

std::string spell_range(const PointReport& point, ir::Type type) {
  if (point.untouchable) return fmt::format("only {}, as it came: no statement writes it", spell(point.ieee, type));
  return verify::spell_range(point.lo, point.hi, point.may_be_nan, type);
}

std::string render(const ir::Program& program, const FieldReport& field) {
  const PointReport& worst = field.worst;
  std::string text = fmt::format("  `{}` is {} at {}{}\n", field.name, name_of(field.verdict),
                                 counted(field.count, "point"), field.count == 1 ? "" : ", " + field.where);
  const auto row = [&](std::string_view label, const std::string& value) {
    text += fmt::format("    {:<10}{}\n", label, value);
  };
  row(field.count == 1 ? "at" : "worst at", spell(program.fields.at(worst.element.field), worst.element));
  row("actual", spell(worst.actual, field.type));
  if (!worst.untouchable) {
    row("exact", worst.exact ? spell(*worst.exact, field.type) : "unresolved");
    row("ieee", spell(worst.ieee, field.type));
  }
  row("allowed", spell_range(worst, field.type));
  if (worst.ulps) row("off by", fmt::format("{:.6g}{}", *worst.ulps, ir::is_float(field.type) ? " ulp" : ""));
  if (field.widened_by) {
    text += indented(ir::render({*field.widened_by, "this statement did most to widen the bounds"}, "note"), 4);
  }
  return text;
}

using verify::to_json;

Json to_json(const ir::Field& field, const PointReport& point) {
  return Json::Object{{"axes", ir::spelling_of(field.axes)},
                      {"point", Json::list_of(ir::on_axes(field.axes, point.element.point))},
                      {"indices", Json::list_of(point.element.indices)},
                      {"actual", to_json(point.actual)},
                      {"exact", point.exact ? to_json(*point.exact) : Json()},
                      {"ieee", to_json(point.ieee)},
                      {"allowed", point.lo > point.hi ? Json() : Json::List{to_json(point.lo), to_json(point.hi)}},
                      {"may_be_nan", point.may_be_nan},
                      {"untouchable", point.untouchable},
                      {"ulps", point.ulps ? Json(*point.ulps) : Json()}};
}

Json to_json(const ir::Program& program, const FieldReport& field) {
  return Json::Object{{"name", field.name},
                      {"type", name_of(field.type)},
                      {"verdict", name_of(field.verdict)},
                      {"count", field.count},
                      {"pattern", field.pattern},
                      {"where", field.where},
                      {"worst", to_json(program.fields.at(field.worst.element.field), field.worst)},
                      {"widened_by", field.widened_by ? with_position({}, *field.widened_by) : Json()}};
}

}  // namespace

Json to_json(const Number& number) {
  return std::visit([](auto value) { return Json(value); }, number);
}

Json with_position(Json object, const ir::SourcePos& pos) {
  const auto known = [&](int number) { return pos.source && number > 0 ? Json(number) : Json(); };
  object.set("file", pos.source ? Json(pos.source->path) : Json());
  return object.set("line", known(pos.line)).set("column", known(pos.column));
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string indented(std::string_view lines, std::size_t spaces) {
  std::string text;
  while (!lines.empty()) {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    text.append(spaces, ' ').append(line) += '\n';
    lines.remove_prefix(std::min(line.size() + 1, lines.size()));
  }
  return text;
}

std::string render(const ir::Program& program, const Result& result) {
  if (!result.judgement) {
    const std::size_t end = std::min(result.message.find('\n'), result.message.size());
    return fmt::format("{}: {}\n{}", name_of(result.verdict), result.message.substr(0, end),
                       indented(result.message.substr(std::min(end + 1, result.message.size())), 2));
  }
  const Judgement& judgement = *result.judgement;
  const std::string sample =
      judgement.sampled_columns > 0 ? " on a sample of " + counted(judgement.sampled_columns, "column") : "";
  std::string text = fmt::format("{}{} ({} checked, {} loose, widest bound {:.2g})\n", name_of(result.verdict), sample,
                                 counted(judgement.points, "point"), judgement.loose, judgement.widest);
  text += indented(result.message, 2);
  for (const FieldReport& field : judgement.fields) text += render(program, field);
  return text;
}

Json to_json(const ir::Program& program, const Result& result) {
  const Judgement judgement = result.judgement.value_or(Judgement{});
  Json::List fields;
  for (const FieldReport& field : judgement.fields) fields.push_back(to_json(program, field));
  return Json::Object{{"verdict", name_of(result.verdict)},
                      {"message", result.message},
                      {"points", judgement.points},
                      {"loose", judgement.loose},
                      {"widest", result.judgement ? Json(judgement.widest) : Json()},
                      {"sampled_columns", judgement.sampled_columns > 0 ? Json(judgement.sampled_columns) : Json()},
                      {"fields", std::move(fields)}};
}

Json to_json(const ir::Diagnostic& diagnostic) {
  Json::List notes;
  for (const ir::Note& note : diagnostic.notes) {
    notes.push_back(with_position(Json::Object{{"message", note.message}}, note.pos));
  }
  const Json head = Json::Object{{"message", diagnostic.message}, {"rule", diagnostic.rule}, {"help", diagnostic.help}};
  return with_position(head, diagnostic.pos).set("notes", std::move(notes));
}

}  // namespace plumbline::verify
