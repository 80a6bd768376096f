#include "fuzz/finding.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <ranges>

#include "fuzz/fortran/specimen.h"
#include "fuzz/next/specimen.h"
#include "report/result.h"
#include "support/files.h"
#include "verify/families.h"

namespace plumbline::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kLongestScript = std::uintmax_t{1} << 28;

Json stored_details_of(const Finding& finding) {
  Json more = Json::object();
  if (finding.program) more["program"] = *finding.program;
  if (finding.overrules) more["overrules"] = true;
  if (finding.max_width) more["max_width"] = *finding.max_width;
  if (finding.port_ulps) more["port_ulps"] = *finding.port_ulps;
  more.update({{"signature", to_json(finding.signature)},
               {"cures", finding.cures},
               {"shrunk", finding.shrunk},
               {"original_statements", finding.original_statements},
               {"report", finding.report}});
  if (finding.needs_measured) more["needs"] = finding.needs;
  if (!finding.known_as.empty()) more["known_as"] = finding.known_as;
  if (finding.picture) more["picture"] = to_json(*finding.picture);
  if (finding.original_picture) more["original_picture"] = to_json(*finding.original_picture);
  return more;
}

void note_program(const ir::Program& program, Finding& finding) {
  for (const ir::Field& field : program.fields) {
    if (is_parameter(field.role)) finding.parameters.push_back(field);
  }
  finding.language = program.language;
  finding.pattern = pattern_of(program);
  finding.signature.traits = is_external(finding.signature) ? finding.pattern : traits_of(program);
  finding.forms = forms_of(program);
  finding.needs = presumed_needs(finding.forms);
  finding.statements = count_statements(program);
}

/// Needs that the program lacks are those of another release or another program.
void note_needs(const Forms& needs, Finding& finding) {
  finding.needs_measured = std::ranges::includes(finding.forms, needs);
  if (finding.needs_measured) finding.needs = needs;
  // Shrinking cannot change a type or a dimension there, so much is left that the fault does without.
  if (finding.needs_measured && finding.language == ir::Language::Next) finding.pattern = needs;
}

/// Every option but the one for its environment takes one of a few values that the backend lists, or is checked by its
/// adapter.
bool chooses_command(std::string spec) {
  std::erase(spec, ' ');
  const bool is_ours = spec.find(':') == std::string::npos;
  const verify::Family* family = verify::family_of(spec);
  return family ? spec.find("," + family->environment + "=") != std::string::npos : !is_ours;
}

/// The worst point, as the protocol's `script` takes it. Null if no arrays came back.
Json expected_of(const Failure& failure) {
  const std::optional<verify::Judgement>& judgement = failure.seen.result.judgement;
  if (!judgement || judgement->fields.empty()) return nullptr;
  const verify::PointReport& worst = judgement->fields.front().worst;
  std::vector<std::int64_t> index = failure.specimen.call.arguments[worst.element.field].array.shape;
  std::int64_t rest = worst.element.index;
  for (std::int64_t& length : index | std::views::reverse) {
    const auto [quotient, remainder] = std::div(rest, length);
    rest = quotient, length = remainder;
  }
  return {{"field", judgement->fields.front().name}, {"index", index},
          {"value", report::to_json(worst.ieee)},    {"least", report::to_json(worst.lo)},
          {"greatest", report::to_json(worst.hi)},   {"may_be_nan", worst.may_be_nan}};
}

std::optional<Script> script_for(const Failure& failure) {
  const backend::Target target = failure.setup.target();
  const std::string name = target.backend->profile().script;
  if (name.empty()) return std::nullopt;
  std::optional<std::string> text =
      target.backend->script(target, failure.specimen.program, failure.specimen.call, expected_of(failure));
  return text ? std::optional(Script{name, std::move(*text)}) : std::nullopt;
}

std::optional<Script> script_in(const fs::path& folder) {
  for (const fs::path& file : fs::directory_iterator(folder)) {
    if (file.stem() == "show") return Script{file.filename(), read_file(file, kLongestScript)};
  }
  return std::nullopt;
}

std::optional<interp::Policy> policy_of(const Finding& finding) {
  const std::string& name = finding.found().policy;
  const auto* policy = std::find_if(interp::kPolicies.begin(), interp::kPolicies.end(), [&](interp::Policy known) {
    return name.empty() ? known == interp::Policy::Contract : name_of(known) == name;
  });
  if (policy == interp::kPolicies.end()) Stored(name, finding.folder / "case.json").refuse("a policy");
  return finding.overrules || *policy != interp::Policy::Contract ? std::optional(*policy) : std::nullopt;
}

Setup as_found(Setup setup, const Finding& finding) {
  const std::string& layout = finding.found().layout;
  setup.port_ulps = finding.port_ulps.value_or(setup.port_ulps);
  if (!layout.empty() && layout != name_of(setup.target().layout)) setup.options.emplace("layout", layout);
  return setup;
}

void add_cases_below(const fs::path& folder, std::vector<fs::path>& cases) {
  if (front::is_case(folder)) return cases.push_back(folder);
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    // Hidden folders are drafts. A link is followed only to a case, so that a cycle of them ends.
    std::error_code ignored;
    if (entry->path().filename().string().starts_with('.') || !entry->is_directory(ignored)) continue;
    if (!entry->is_symlink(ignored) || front::is_case(entry->path())) add_cases_below(entry->path(), cases);
  }
  if (error) throw file_error(folder, "cannot look for cases here: " + error.message(), "", "unreadable-file");
}

}  // namespace

Finding make_finding(const Failure& failure, std::string pass, std::string version) {
  const auto& [source, program, call] = failure.specimen;
  const verify::Result& result = failure.seen.result;
  const backend::Target target = failure.setup.target();

  Finding finding{.saved = front::make_case(source, program, call)};
  finding.saved.found =
      front::Found{.backend = target.spec,
                   .version = std::move(version),
                   .policy = std::string(name_of(failure.setup.policy.value_or(interp::Policy::Contract))),
                   .layout = std::string(name_of(target.layout)),
                   .verdict = std::string(name_of(result.verdict))};
  finding.signature = {target.backend->name(), symptom_of(result), std::move(pass)};
  note_program(program, finding);
  finding.overrules = target.model.policy != target.backend->error_model(target.settings).policy;
  finding.max_width = failure.setup.verify.standard.max_width;
  if (target.model.policy == interp::Policy::Port) finding.port_ulps = failure.setup.port_ulps;
  finding.original_statements = finding.statements;
  finding.report = report::render(result);
  finding.place = place_in(result.message);
  if (program.language == ir::Language::GTScript) finding.picture = draw_picture(call, result);
  return finding;
}

Finding make_finding(const Reduction& reduction, const Finding& original) {
  const bool blamed = reduction.pass != kUnknownPass;
  Finding finding =
      make_finding(reduction.failure, blamed ? reduction.pass : original.signature.pass, original.found().version);
  finding.saved.found->seed = original.found().seed;
  finding.program = original.program;
  finding.cures = reduction.cures;
  finding.shrunk = reduction.finished;
  if (reduction.needs) note_needs(*reduction.needs, finding);
  finding.original_statements = original.original_statements;
  finding.original_picture = original.picture;
  finding.script = script_for(reduction.failure);
  return finding;
}

Setup setup_of(const Finding& finding, const std::string& spec, Seconds timeout) {
  const std::string& stored = finding.found().backend;
  if (spec.empty() && chooses_command(stored)) {
    throw file_error(finding.folder / "case.json", "its backend names a command, and none is run from a file",
                     "if you trust it, add: --backend " + shell_word(stored), "stored-command");
  }
  return as_found(parse_setup(spec.empty() ? stored : spec, policy_of(finding), {timeout, {finding.max_width}}),
                  finding);
}

Setup setup_of(const Finding& finding, const backend::BackendRef& backend, Seconds timeout) {
  const std::string& stored = finding.found().backend;
  const backend::Settings options =
      stored.starts_with(backend->name()) ? options_in(stored, *backend) : backend::Settings();
  return as_found({backend, options, policy_of(finding), {timeout, {finding.max_width}}}, finding);
}

void save_finding(const fs::path& folder, Finding& finding) {
  finding.saved.found->more = stored_details_of(finding);
  finding.saved.why = fmt::format("{}: {}", finding.found().backend, finding.signature.symptom);
  front::save_case(folder, finding.saved);
  if (finding.script) write_file(folder / finding.script->name, finding.script->text);
  finding.folder = folder;
}

Finding load_finding(const fs::path& folder) {
  Finding finding{folder, front::load_case(folder)};
  if (!finding.saved.found) {
    throw file_error(folder / "case.json", "this case is no finding: it has no `found`",
                     "run it with `plumbline verify`, or make a finding of it with `plumbline reduce`",
                     "not-a-finding");
  }
  const front::Found& found = finding.found();
  const Stored more(found.more, folder / "case.json");
  finding.signature = more["signature"].present()
                          ? signature_from(more["signature"])
                          : Signature{found.backend.substr(0, found.backend.find(',')), found.verdict};
  // The traits are worked out again, so that the findings of two releases compare.
  note_program(front::parse(finding.saved.source, finding.saved.parse_options).program, finding);
  finding.original_statements = std::max(finding.statements, static_cast<int>(more["original_statements"].integer()));
  if (more["program"].present()) finding.program = more["program"].integer();
  finding.overrules = more["overrules"].flag();
  if (more["max_width"].present()) finding.max_width = more["max_width"].number();
  if (more["port_ulps"].present()) finding.port_ulps = port_ulps_from(more["port_ulps"]);
  finding.cures = more["cures"].texts();
  finding.shrunk = more["shrunk"].flag();
  finding.report = more["report"].text();
  finding.place = place_in(finding.report);
  finding.known_as = more["known_as"].text();
  if (const std::vector<std::string> needs = more["needs"].texts(); more["needs"].present())
    note_needs({needs.begin(), needs.end()}, finding);
  finding.picture = picture_from(more["picture"]);
  finding.original_picture = picture_from(more["original_picture"]);
  finding.script = script_in(folder);
  return finding;
}

std::vector<fs::path> cases_below(const fs::path& root) {
  std::vector<fs::path> cases;
  add_cases_below(root, cases);
  std::sort(cases.begin(), cases.end());
  return cases;
}

std::vector<Finding> load_findings(const std::vector<std::string>& roots) {
  std::vector<Finding> findings;
  for (const std::string& root : roots) {
    for (const fs::path& folder : cases_below(root)) findings.push_back(load_finding(folder));
  }
  return findings;
}

Specimen specimen_of(const front::Case& saved) {
  if (front::is_fortran(saved.source->path))
    return fortran::read_specimen(saved.source, saved.parse_options, saved.inputs);
  if (saved.is_next) return next::read_specimen(saved.source, saved.parse_options, saved.inputs, saved.origins);
  ir::Program program = front::parse(saved.source, saved.parse_options).program;
  ir::Call call = ir::make_call(program, saved.inputs, saved.origins, saved.domain);
  return {saved.source->text, std::move(program), std::move(call)};
}

Forms required_by(const Finding& fault) {
  const Forms marks = marks_among(fault.needs);
  return is_telling(fault.signature.symptom) && !marks.empty() ? marks : fault.needs;
}

bool is_told_by_pass(const Finding& fault) {
  const Signature& look = fault.signature;
  return fault.language == ir::Language::Fortran && fault.place.empty() && look.symptom.starts_with("refused: ") &&
         look.pass != kUnknownPass && look.pass != kNoPass;
}

bool explains(const Finding& fault, const Finding& finding) {
  const Signature &known = fault.signature, &seen = finding.signature;
  if (!are_alike(known.symptom, seen.symptom) || !are_siblings(known.backend, seen.backend)) return false;
  if (!fault.place.empty() && !finding.place.empty()) return fault.place == finding.place;
  if (is_told_by_pass(fault) && known.pass == seen.pass) return true;
  if (!finding.shrunk || known.backend != seen.backend || !may_be_same_pass(known.pass, seen.pass)) return false;
  if (!std::ranges::includes(finding.forms, required_by(fault))) return false;
  if (is_telling(known.symptom) && !fault.needs.empty()) return true;
  // A failure that needs more may be a second fault. Where the known one needs little, all that it lacks counts.
  return std::ranges::includes(fault.forms,
                               marks_among(fault.needs).empty() ? finding.needs : marks_among(finding.needs));
}

bool repeats(const Finding& earlier, const Finding& finding) {
  if (!earlier.known_as.empty() || !finding.known_as.empty()) return earlier.known_as == finding.known_as;
  if (!earlier.place.empty() && !finding.place.empty()) return explains(earlier, finding);
  Signature look = earlier.signature;
  if (!earlier.shrunk && !finding.shrunk) {
    look.traits.clear();
    return may_explain(look, finding.signature);
  }
  const bool has_its_operators = std::ranges::all_of(
      earlier.needs, [&](const std::string& need) { return !is_operator(need) || finding.forms.contains(need); });
  const bool says_too_little = is_vague(look) && finding.shrunk && !finding.signature.traits.empty();
  return explains(earlier, finding) || (has_its_operators && !says_too_little && may_explain(look, finding.signature));
}

std::string key_of(const Finding& finding) { return finding.found().backend + "\n" + finding.saved.source->text; }

bool is_known(const std::vector<Finding>& known, const Finding& finding, const std::vector<std::string>& fixed) {
  return std::any_of(known.begin(), known.end(), [&](const Finding& fault) {
    const std::string key = key_of(fault);
    const bool is_itself = key == key_of(finding) && fault.signature.symptom == finding.signature.symptom;
    return (is_itself || key == finding.known_as || explains(fault, finding)) && std::ranges::count(fixed, key) == 0;
  });
}

std::string command_for(const Finding& finding) {
  const std::string folder = finding.folder.string();
  std::string command =
      fmt::format("plumbline verify {} --backend {}", shell_word(folder.starts_with('-') ? "./" + folder : folder),
                  shell_word(finding.found().backend));
  const std::string& policy = finding.found().policy;
  if (finding.overrules || (!policy.empty() && policy != name_of(interp::Policy::Contract)))
    command += " --policy " + shell_word(policy);
  if (finding.max_width) command += fmt::format(" --max-width {}", *finding.max_width);
  if (finding.port_ulps) command += fmt::format(" --port-ulps {}", *finding.port_ulps);
  return command;
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-+=.,/:@").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

}  // namespace plumbline::fuzz
