#include "verify/suspects/counterpart.h"

#include <fmt/format.h>

#include "data/axes.h"
#include "data/npy.h"
#include "interp/scalar.h"
#include "ir/script_call.h"
#include "support/files.h"
#include "support/scratch.h"

namespace plumbline::verify {
namespace {

using Lengths = std::vector<std::int64_t>;

Lengths without_ones(Lengths shape) { return std::erase(shape, 1), shape; }

/// The index in an array of the shape `to`, if that has the element.
std::optional<std::int64_t> index_in(const Lengths& to, const Lengths& from, std::int64_t index) {
  std::int64_t found = 0, stride = 1;
  for (std::size_t n = from.size(); n-- > 0; index /= from[n], stride *= to[n]) {
    if (index % from[n] >= to[n]) return std::nullopt;
    found += index % from[n] * stride;
  }
  return found;
}

/// A row of columns has one point along J.
Array with_rank_of(Array array, const data::Parameter& parameter) {
  if (array.shape.size() + 1 == parameter.rank() && parameter.axes.starts_with("IJ"))
    array.shape.insert(array.shape.begin() + 1, 1);
  while (array.shape.size() > parameter.rank() && std::ranges::count(array.shape, 1) > 0)
    array.shape.erase(std::ranges::find(array.shape, 1));
  return array;
}

std::optional<ir::FieldId> parameter_named(const ir::Program& program,
                                           const std::function<bool(const std::string&)>& is) {
  for (ir::FieldId id = 0; id < program.fields.size() && ir::is_parameter(program.fields[id].role); ++id) {
    if (is(program.fields[id].name)) return id;
  }
  return std::nullopt;
}

std::optional<ir::FieldId> parameter_named(const ir::Program& program, const std::string& name) {
  return parameter_named(program, [&](const std::string& own) { return lower_case(own) == lower_case(name); });
}

}  // namespace

Counterpart::Counterpart(const Subject& own, Loader loader, const std::string& path,
                         const std::map<std::string, std::string>& pairs)
    : subject(loader.open(path)) {
  parse(subject);
  for (const auto& [name, other] : pairs) {
    if (!parameter_named(own.parsed.program, name) || !parameter_named(subject.parsed.program, other))
      throw usage_error(fmt::format("`--pair {}={}` does not name a parameter of each source", name, other));
    own_names_[lower_case(other)] = lower_case(name);
  }
  if (!loader.inputs.empty() || front::is_case(path)) {
    loader.bind(subject);
    return;
  }
  const Scratch scratch(std::filesystem::temp_directory_path(), false);
  loader.inputs = (scratch.path() / "inputs.npz").string();
  data::write_npz(loader.inputs, inputs_from(own));
  subject.settings.layout = {.axes = {{"", "IJK"}}};
  take_origins(own);
  try {
    loader.bind(subject);
  } catch (const InputError& error) {
    Diagnostic advised = error.diagnostic();
    if (advised.pos.source && advised.pos.source->path == loader.inputs) advised.pos = whole_file(path);
    advised.help =
        "it gets the inputs of the first source; name others with `--pair`, or give it its own with "
        "`--against-with \"--inputs FILE\"`";
    throw InputError(std::move(advised));
  }
  subject.inputs = "the same inputs";
}

std::string Counterpart::own_name_of(const std::string& name) const {
  const auto paired = own_names_.find(lower_case(name));
  return paired == own_names_.end() ? lower_case(name) : paired->second;
}

Arrays Counterpart::inputs_from(const Subject& own) const {
  Arrays arrays;
  if (!own.seed && !front::is_case(own.path)) arrays = read_data(subject, own.inputs, data::Digits::Any).values.arrays;
  const std::vector<std::optional<ir::Halo>> used = ir::compute_halos(own.parsed.program);
  for (const data::Parameter& parameter : ir::parameters_of(subject.parsed.program)) {
    const std::optional<ir::FieldId> id = parameter_named(own.parsed.program, own_name_of(parameter.name));
    if (id && used[*id]) arrays[parameter.name] = own.call.arguments[*id].array;
    if (!arrays.contains(parameter.name)) continue;
    Array& array = arrays.at(parameter.name) = with_rank_of(std::move(arrays.at(parameter.name)), parameter);
    if (is_integer(array.type) && parameter.type == Type::Int64)
      array = data::converted(array, parameter.type, nullptr);
  }
  return arrays;
}

void Counterpart::take_origins(const Subject& own) {
  const ir::Program &program = subject.parsed.program, &first = own.parsed.program;
  if (program.language != first.language || program.routine) return;
  if (!program.script && !subject.settings.domain) subject.settings.domain = own.call.domain;
  if (subject.settings.origins) return;
  ir::Origins& origins = subject.settings.origins.emplace();
  for (const data::Parameter& parameter : ir::parameters_of(program)) {
    const std::optional<ir::FieldId> id = parameter_named(first, own_name_of(parameter.name));
    if (!id) continue;
    const ir::Argument& argument = own.call.arguments[*id];
    Lengths origin = ir::on_axes(first.fields[*id].axes, argument.origin);
    for (const std::int64_t start : argument.starts) origin.push_back(-start);
    if (!origin.empty()) origins.by_field[parameter.name] = origin;
  }
}

Arrays Counterpart::results_as_own(const Arrays& results, const Arrays& own) const {
  Arrays taken;
  for (const auto& [name, theirs] : results) {
    const auto is_it = [&, &name = name](const auto& each) { return lower_case(each.first) == own_name_of(name); };
    const auto found = std::ranges::find_if(own, is_it);
    if (found == own.end()) continue;
    Array& array = taken[found->first] = found->second;
    const Lengths from = without_ones(array.shape), to = without_ones(theirs.shape);
    if (from.size() != to.size() || is_float(array.type) != is_float(theirs.type)) {
      throw file_error(
          subject.path,
          fmt::format("its `{}` is {} {}, and the first source has {} {}", name, name_of(theirs.type),
                      data::spell_shape(theirs.shape), name_of(array.type), data::spell_shape(array.shape)),
          "say which output is which with `--pair NAME=OTHER`", "array-shape");
    }
    for (std::int64_t index = 0; index < array.size(); ++index) {
      if (const auto there = index_in(to, from, index))
        interp::set_element(array, index, interp::element_of(theirs, *there));
    }
  }
  if (!taken.empty()) return taken;
  throw file_error(subject.path, "it has no output of the same name as the first source",
                   "say which output is which with `--pair NAME=OTHER`", "unknown-output");
}

ir::Element Counterpart::element_for(const ir::Program& program, const ir::Call& call, ir::Element own) const {
  const std::string name = lower_case(program.fields[own.field].name);
  const ir::FieldId id = parameter_named(subject.parsed.program, [&](const std::string& other) {
                           return own_name_of(other) == name;
                         }).value();
  const Lengths from = without_ones(call.arguments[own.field].array.shape);
  return {id, index_in(without_ones(subject.call.arguments[id].array.shape), from, own.index).value()};
}

}  // namespace plumbline::verify
