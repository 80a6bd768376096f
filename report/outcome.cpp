#include "report/outcome.h"

#include "report/result.h"

namespace plumbline::report {
namespace {

using verify::Status;

/// Among verdicts of one status. Any on a run tells more than `rejected`; of all others, the first stands.
bool tells_more(const std::string& later, const std::string& earlier) {
  const std::optional<verify::Verdict> first = verify::verdict_named(earlier), second = verify::verdict_named(later);
  if (!second) return false;
  return first ? worse(*first, *second) != *first : *second <= verify::Verdict::Wrong;
}

Outcome failed(verify::Status status, std::string verdict, const Diagnostic& error) {
  return {status, std::move(verdict), "", Json::object({{"error", to_json(error)}}), render(error, "error") + "\n"};
}

}  // namespace

Outcome outcome_of_exception() {
  try {
    throw;
  } catch (const IllegalProgram& error) {
    return failed(verify::Status::BadInput, "illegal", error.diagnostic());
  } catch (const NoMeaning& error) {
    return failed(verify::Status::BadInput, "no-meaning", error.diagnostic());
  } catch (const InputError& error) {
    return failed(verify::Status::BadInput, "bad-input", error.diagnostic());
  } catch (const std::bad_alloc&) {
    return failed(verify::Status::BadInput, "bad-input",
                  {{}, "there is not enough memory", "use a smaller domain", "out-of-memory"});
  } catch (const std::system_error& error) {
    return failed(verify::Status::NoVerdict, "internal-error", {{}, error.what(), "", "system-error"});
  } catch (const std::exception& error) {
    return failed(verify::Status::NoVerdict, "internal-error",
                  {{}, error.what(), "this is a fault in Plumbline; please report it", "internal-error"});
  }
}

void absorb(Outcome& whole, const Outcome& part) {
  const verify::Status status = verify::worse(whole.status, part.status);
  const bool outranks = part.status == status && tells_more(part.verdict, whole.verdict);
  if (whole.verdict.empty() || status != whole.status || outranks) whole.verdict = part.verdict;
  whole.status = status;
  whole.text += part.text;
  whole.errors += part.errors;
}

void merge(Outcome& whole, const Outcome& part) {
  absorb(whole, part);
  whole.json.update(part.json);
}

Json to_json(const Outcome& outcome) {
  Json json{{"verdict", nullptr}};
  json.update(outcome.json);
  json["verdict"] = outcome.verdict;
  return json;
}

void add_warnings(Outcome& outcome, const std::vector<Diagnostic>& warnings) {
  outcome.json.emplace("warnings", Json::array());
  for (const Diagnostic& warning : warnings) {
    outcome.errors += render(warning, "warning") + "\n";
    outcome.json["warnings"].push_back(to_json(warning));
  }
}

}  // namespace plumbline::report
