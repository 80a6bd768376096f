// A constant has another value, at one use or at all, or has been rounded to float32.
#include <fmt/format.h>

#include <regex>
#include <sstream>

#include "ir/build.h"
#include "ir/walk.h"
#include "support/text.h"
#include "verify/judge/numbers.h"
#include "verify/suspects/hypothesis.h"

namespace plumbline::verify::suspects {
namespace {

/// That of a float which is a literal, or a scalar that the call gives and nothing writes.
std::optional<double> constant_in(const Spot& spot, const Proposals& proposals, const std::vector<bool>& written) {
  const auto* outer = spot.parent ? std::get_if<ir::Cast>(&spot.parent->node) : nullptr;
  if (!is_float(spot.expr->type) || (outer && is_float(spot.parent->type))) return std::nullopt;
  const auto* cast = std::get_if<ir::Cast>(&spot.expr->node);
  const ir::Expr& expr = cast ? *cast->operand : *spot.expr;
  if (const auto* literal = std::get_if<ir::Literal>(&expr.node))
    return std::visit([&](auto x) { return interp::nearest(x, spot.expr->type); }, literal->value);
  const std::optional<ir::FieldId> id = ir::field_read_by(expr);
  if (!id || *id >= proposals.call.arguments.size() || written[*id] || !is_float(expr.type)) return std::nullopt;
  const Array& given = proposals.call.arguments[*id].array;
  if (!given.shape.empty() || given.size() != 1) return std::nullopt;
  return interp::nearest(interp::element_of(given, 0).real, spot.expr->type);
}

/// Where the file of `use` gives `name` its value, as far as its text shows.
std::optional<SourcePos> definition_of(const std::string& name, const SourcePos& use) {
  if (!std::regex_match(name, std::regex(R"(\w+)"))) return std::nullopt;
  const std::regex definition(R"((^|parameter.*[:,(]\s*))" + name + R"(\s*(:[^=]*)?=[^=])", std::regex::icase);
  constexpr std::size_t kLongestLine = 500;
  std::istringstream lines(use.source->text);
  std::string line;
  for (int number = 1; number < use.line && std::getline(lines, line); ++number) {
    if (line.size() > kLongestLine || line.find('=') == std::string::npos) continue;
    if (std::smatch found;
        lower_case(line).find(lower_case(name)) != std::string::npos && std::regex_search(line, found, definition))
      return SourcePos{use.source, number, static_cast<int>(found.position() + found.length(1) + 1),
                       static_cast<int>(name.size())};
  }
  return std::nullopt;
}

void propose_values(Hypothesis blank, bool decides, Proposals& proposals) {
  const Unknown unknown = *blank.unknown;
  const double step = unknown.type == Type::Float32 ? 0x1p-10 : 0x1p-20;
  proposals.all.push_back(with_value(blank, unknown.written == 0 ? step : unknown.written * (1 + step)));

  if (const double narrow = interp::nearest(unknown.written, Type::Float32); narrow != unknown.written) {
    Hypothesis& rounded = proposals.all.emplace_back(with_value(blank, narrow));
    rounded.slip = Slip::Float32Constant, rounded.unknown.reset();
    rounded.text = fmt::format("`{}` were rounded to float32", unknown.text);
  }
  if (!decides || unknown.written == 0) return;
  blank.unknown->is_threshold = true;
  for (const double factor : {2.0, 0.5}) proposals.all.push_back(with_value(blank, unknown.written * factor));
}

void add_uses(const Site& site, Hypothesis& hypothesis) {
  for (const Spot* spot : site.spots) hypothesis.expressions.emplace_back(spot->expr.get(), nullptr);
}

void propose_for_all_uses(const std::vector<const Site*>& uses, const Unknown& unknown, Proposals& proposals) {
  const std::optional<SourcePos> definition = definition_of(unknown.text, uses.front()->pos);
  Hypothesis blank{.pos = definition.value_or(uses.front()->pos), .unknown = unknown};
  for (const Site* use : uses) add_uses(*use, blank), blank.also.push_back(use->pos);
  propose_values(blank, std::ranges::any_of(uses, [](const Site* use) { return use->first().decides; }), proposals);
}

}  // namespace

void propose_constants(Proposals& proposals) {
  const std::vector<bool> written = ir::written_fields(proposals.sites.program);
  std::map<std::tuple<std::string, Type, double>, std::vector<const Site*>> uses;
  for (const Site& site : proposals.sites.expressions) {
    const std::optional<double> value = constant_in(site.first(), proposals, written);
    if (!value || !std::isfinite(*value)) continue;
    const auto is_the_same = [&](const Spot* spot) { return constant_in(*spot, proposals, written) == value; };
    if (!std::ranges::all_of(site.spots, is_the_same)) continue;
    Hypothesis blank{.pos = site.pos, .unknown = Unknown{site.text, site.first().expr->type, *value}};
    add_uses(site, blank);
    propose_values(blank, site.first().decides, proposals);
    const std::string name = proposals.sites.program.routine ? lower_case(site.text) : site.text;
    if (*value != 0) uses[{name, blank.unknown->type, *value}].push_back(&site);
  }
  for (const auto& [constant, sites] : uses) {
    const auto& [name, type, value] = constant;
    if (sites.size() > 1) propose_for_all_uses(sites, {sites.front()->text, type, value}, proposals);
  }
}

}  // namespace plumbline::verify::suspects
