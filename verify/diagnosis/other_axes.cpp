#include "verify/diagnosis/other_axes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "verify/diagnosis/axis_order.h"
#include "verify/judge/masked.h"

namespace plumbline::verify {
namespace {

std::string spell_axes(const data::DataLayout& layout) {
  std::vector<std::string> options;
  for (const auto& [name, order] : layout.axes)
    options.push_back(fmt::format("--axes {}{}{}", name, name.empty() ? "" : "=", order));
  return fmt::format("{}", fmt::join(options, " "));
}

bool passes_with(const data::DataLayout& layout, const Loader& loader, const std::string& path,
                 const VerifyOptions& options, const Criteria& criteria) try {
  Subject subject = loader.open(path);
  subject.settings.layout = layout;
  parse(subject);
  loader.bind(subject);
  Verifier verifier = verifier_for(subject, options);
  const Result result = judge_masked(verifier.judge(0), subject.masks, read_results(subject, loader.actual), criteria);
  return status_of(result.verdict) == Status::Agreed;
} catch (const InputError&) {
  return false;
}

}  // namespace

std::string axes_that_pass(const Loader& loader, const Subject& subject, const Judge& judge, const Result& result,
                           const VerifyOptions& options, const Criteria& criteria) {
  const bool are_inputs_unnamed = !loader.inputs.empty() && !data::is_netcdf(loader.inputs);
  if (judge.program().language != ir::Language::GTScript) return "";
  if (result.verdict != Verdict::Wrong || (!are_inputs_unnamed && data::is_netcdf(loader.actual))) return "";
  const std::vector<FieldReport>& fields = result.judgement->fields;
  const auto wrong = std::ranges::find_if(fields, [&](const FieldReport& field) {
    return field.verdict == Verdict::Wrong && judge.ieee().contains(field.name);
  });
  if (wrong == fields.end()) return "";
  const Settings& settings = subject.settings;
  const CallRequest request{settings.domain, settings.origins};
  const Misread files{read_results(subject, loader.actual), settings.layout,
                      are_inputs_unnamed ? std::optional(request) : std::nullopt};
  for (const data::DataLayout& layout : likelier_layouts(judge, *wrong, files)) {
    if (passes_with(layout, loader, subject.path, options, criteria)) return spell_axes(layout);
  }
  return "";
}

}  // namespace plumbline::verify
