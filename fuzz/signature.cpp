#include "fuzz/signature.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "fuzz/details.h"
#include "fuzz/features.h"
#include "fuzz/forms.h"
#include "ir/spelling.h"
#include "ir/walk.h"
#include "verify/families.h"

namespace plumbline::fuzz {
namespace {

/// A compiler's first error, else the first line.
std::string telling_line(const std::string& message) {
  const std::size_t error = message.find("error");
  const std::size_t start = error == std::string::npos ? 0 : error;
  return message.substr(start, message.find('\n', start) - start);
}

/// Drops what is quoted, and words with a digit or a slash.
std::string gist_of(std::string line) {
  for (std::size_t open = 0; (open = line.find_first_of("'`\"", open)) != std::string::npos;) {
    const std::size_t close = line.find_first_of("'`\"", open + 1);
    line.erase(open, close == std::string::npos ? 1 : close - open + 1);
  }
  constexpr std::size_t kMaxWords = 10;
  std::vector<std::string> words;
  std::istringstream stream(line);
  for (std::string word; words.size() < kMaxWords && stream >> word;) {
    if (word.find_first_of("0123456789/") == std::string::npos) words.push_back(word);
  }
  return fmt::format("{}", fmt::join(words, " "));
}

/// `crashed: Value` for `crashed: ValueError in run`. Empty unless a run raised an exception.
std::string exception_in(const std::string& symptom) {
  const std::size_t end = symptom.find("Error in ");
  return symptom.starts_with("crashed: ") && end != std::string::npos ? symptom.substr(0, end) : "";
}

void add_operation(const ir::Expr& expr, std::set<std::string>& traits) {
  if (const auto* unary = std::get_if<ir::Unary>(&expr.node)) {
    if (unary->op > ir::UnaryOp::Not) traits.emplace(ir::spelling_of(unary->op));
  } else if (const auto* cast = std::get_if<ir::Cast>(&expr.node)) {
    if (is_float(cast->operand->type) && is_integer(expr.type)) traits.emplace("float-to-int");
  }
}

void for_each_operation(const ir::Program& program, const std::function<void(const ir::Expr&)>& visit) {
  ir::for_each_stmt(program, [&](const ir::Stmt& stmt) {
    ir::for_each_operand(stmt, [&](const ir::ExprRef& root) { ir::for_each_expr(root, visit); });
  });
}

}  // namespace

std::string symptom_of(const verify::Result& result) {
  const bool has_gist = result.verdict == verify::Verdict::Crashed || result.verdict == verify::Verdict::Refused;
  std::string symptom(name_of(result.verdict));
  if (!has_gist && result.message.starts_with("while compiling")) symptom += ": while compiling";
  return has_gist ? symptom + ": " + (result.cause.empty() ? gist_of(telling_line(result.message)) : result.cause)
                  : symptom;
}

bool is_telling(const std::string& symptom) {
  return !exception_in(symptom).empty() || symptom.starts_with("refused") || symptom.starts_with("timed-out");
}

bool are_alike(const std::string& symptom, const std::string& other) {
  return symptom == other || (!exception_in(symptom).empty() && exception_in(symptom) == exception_in(other));
}

std::string place_in(const std::string& message) {
  constexpr std::string_view kLead = "raised at ";
  std::string place;
  std::istringstream lines(message);
  for (std::string line; std::getline(lines >> std::ws, line);) {
    if (line.starts_with(kLead)) place = line.substr(kLead.size());
  }
  return place;
}

bool are_siblings(const std::string& backend, const std::string& other) {
  return backend.substr(0, backend.find(':')) == other.substr(0, other.find(':'));
}

bool may_be_same_pass(const std::string& pass, const std::string& other) {
  return pass == other || pass == kUnknownPass || other == kUnknownPass;
}

std::set<std::string> traits_of(const ir::Program& program) {
  if (program.language != ir::Language::GTScript) return forms_of(program);
  // Shrinking brings these about, or leaves them by chance, so they say nothing about the fault.
  FeatureSet incidental{Feature::InPlace,      Feature::Intervals,           Feature::Integer,
                        Feature::RuntimeBound, Feature::HorizontalReduction, Feature::PartialReduction};
  const FeatureSet features = features_of(program);
  if (!(features & FeatureSet{Feature::If, Feature::Select, Feature::While}).empty())
    incidental.add(Feature::BoolField);

  std::set<std::string> traits;
  for (const Feature feature : (features - incidental).list()) {
    traits.emplace(feature == Feature::Forward || feature == Feature::Backward ? "sequential" : name_of(feature));
  }
  for_each_operation(program, [&](const ir::Expr& expr) { add_operation(expr, traits); });
  return traits;
}

Pattern pattern_of(const ir::Program& program) {
  Pattern pattern = traits_of(program);
  if (program.language != ir::Language::GTScript) return pattern;
  pattern.merge(details_of(program));
  // Shrinking turns a table into a field, and the finding must still match the program that it came from.
  if (pattern.contains("table")) pattern.emplace("data-dims");
  return pattern;
}

bool shows_any(const ir::Program& program, const std::vector<Pattern>& patterns) {
  return !patterns.empty() && shows_any(pattern_of(program), patterns);
}

bool shows_any(const Pattern& own, const std::vector<Pattern>& patterns) {
  return std::ranges::any_of(patterns, [&](const Pattern& pattern) { return std::ranges::includes(own, pattern); });
}

bool is_external(const Signature& signature) {
  return signature.backend.find(':') != std::string::npos || verify::family_of(signature.backend) != nullptr;
}

bool is_vague(const Signature& signature) {
  return signature.traits.empty() && signature.symptom.find(':') == std::string::npos;
}

bool may_explain(const Signature& fault, const Signature& failure) {
  return fault.backend == failure.backend && fault.symptom == failure.symptom &&
         may_be_same_pass(fault.pass, failure.pass) &&
         std::includes(failure.traits.begin(), failure.traits.end(), fault.traits.begin(), fault.traits.end());
}

std::string spell(const Signature& signature) {
  return fmt::format("{}/{}/{}{}{}", signature.backend, signature.symptom, signature.pass,
                     signature.traits.empty() ? "" : "/", fmt::join(signature.traits, "+"));
}

Json to_json(const Signature& signature) {
  return Json::object({{"backend", signature.backend},
                       {"symptom", signature.symptom},
                       {"pass", signature.pass},
                       {"traits", signature.traits}});
}

Signature signature_from(const Stored& stored) {
  const std::vector<std::string> traits = stored["traits"].texts();
  return {stored["backend"].text(), stored["symptom"].text(), stored["pass"].text(), {traits.begin(), traits.end()}};
}

}  // namespace plumbline::fuzz
