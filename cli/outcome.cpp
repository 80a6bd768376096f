#include "cli/outcome.h"

#include <algorithm>

#include "verify/report.h"

namespace plumbline::cli {
namespace {

using verify::Status;

/// Among verdicts of one status, a later one here stands for the whole. Of the others, the first seen does.
constexpr std::string_view kTelling[] = {"rejected", "identical", "within-bounds", "undecided", "wrong"};

std::ptrdiff_t rank_of(const std::string& verdict) {
  const auto* found = std::find(std::begin(kTelling), std::end(kTelling), verdict);
  return found == std::end(kTelling) ? -1 : found - std::begin(kTelling);
}

Outcome failed(Status status, std::string verdict, const ir::Diagnostic& error) {
  return {status, std::move(verdict), "", ir::Json::Object{{"error", verify::to_json(error)}},
          ir::render(error, "error") + "\n"};
}

}  // namespace

Outcome outcome_of_exception() {
  try {
    throw;
  } catch (const ir::IllegalProgram& error) {
    return failed(Status::BadInput, "illegal", error.diagnostic());
  } catch (const ir::NoMeaning& error) {
    return failed(Status::BadInput, "no-meaning", error.diagnostic());
  } catch (const ir::InputError& error) {
    return failed(Status::BadInput, "bad-input", error.diagnostic());
  } catch (const std::bad_alloc&) {
    return failed(Status::BadInput, "bad-input",
                  {{}, "there is not enough memory", "use a smaller domain", "out-of-memory"});
  } catch (const std::system_error& error) {
    return failed(Status::NoVerdict, "internal-error", {{}, error.what(), "", "system-error"});
  } catch (const std::exception& error) {
    return failed(Status::NoVerdict, "internal-error",
                  {{}, error.what(), "this is a fault in Plumbline; please report it", "internal-error"});
  }
}

void absorb(Outcome& whole, const Outcome& part) {
  const Status status = verify::worse(whole.status, part.status);
  const bool tells_more = part.status == status && rank_of(part.verdict) > rank_of(whole.verdict);
  if (whole.verdict.empty() || status != whole.status || tells_more) whole.verdict = part.verdict;
  whole.status = status;
  whole.text += part.text;
  whole.errors += part.errors;
}

ir::Json to_json(const Outcome& outcome) {
  ir::Json json = ir::Json::Object{{"verdict", ir::Json()}};
  add_keys(json, outcome.json);
  return json.set("verdict", outcome.verdict);
}

void add_warnings(Outcome& outcome, const std::vector<ir::Diagnostic>& warnings) {
  const ir::Json* earlier = outcome.json.find("warnings");
  ir::Json::List listed = earlier ? *earlier->get<ir::Json::List>() : ir::Json::List();
  for (const ir::Diagnostic& warning : warnings) {
    outcome.errors += ir::render(warning, "warning") + "\n";
    listed.push_back(verify::to_json(warning));
  }
  outcome.json.set("warnings", std::move(listed));
}

void add_keys(ir::Json& object, const ir::Json& more) {
  if (const auto* members = more.get<ir::Json::Object>()) {
    for (const auto& [key, member] : *members) object.set(key, member);
  }
}

}  // namespace plumbline::cli
