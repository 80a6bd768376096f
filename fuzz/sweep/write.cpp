#include "fuzz/sweep/write.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <random>
#include <regex>

#include "front/parse.h"
#include "fuzz/fortran/generator/sample.h"
#include "fuzz/fortran/specimen.h"
#include "fuzz/next/specimen.h"
#include "fuzz/sweep/fields.h"
#include "fuzz/sweep/spellings.h"
#include "fuzz/sweep/text.h"
#include "ir/make_call.h"

namespace plumbline::fuzz::sweep {
namespace {

using Lines = std::vector<std::string>;

constexpr ir::Index3 kSpellingDomain{5, 4, 7};
constexpr std::int64_t kSpellingHalo = 2;

std::string indented(const Lines& lines, std::size_t depth, std::string_view end = "") {
  std::string text;
  for (const std::string& line : lines) text += fmt::format("{}{}{}\n", std::string(depth, ' '), line, end);
  return text;
}

std::set<std::string> words_in(const std::string& text) {
  static const std::regex word(R"([A-Za-z_]\w*)");
  return {std::sregex_token_iterator(text.begin(), text.end(), word), std::sregex_token_iterator()};
}

Lines gathered(const Part& probes, Lines Probe::*lines) {
  Lines all;
  for (std::size_t n = 0; n < probes.size(); ++n) {
    for (const std::string& line : probes[n].*lines) all.push_back(replaced(line, "#", std::to_string(n)));
  }
  return all;
}

std::string computations_of(const Part& probes, const Fields& fields) {
  std::string shared, own;
  for (std::size_t n = 0; n < probes.size(); ++n) {
    const bool is_apart = has_computation(probes[n]);
    (is_apart ? own : shared) += indented(fields.bodies()[n], is_apart ? 4 : 8);
  }
  return (shared.empty() ? "" : "    with computation(PARALLEL), interval(...):\n") + shared + own;
}

Lines parameters_of(const Part& probes, const Fields& fields, const std::string& body) {
  Lines parameters = gathered(probes, &Probe::parameters);
  const std::set<std::string> words = words_in(body);
  for (const std::string& common : common_parameters()) {
    if (words.contains(common.substr(0, common.find(':')))) parameters.push_back(common);
  }
  for (const Fields::Field& field : fields.all()) {
    const std::string type = field.type == Type::Bool ? "bool" : fmt::format("np.{}", name_of(field.type));
    parameters.push_back(field.is_stack || field.layers.size() > 1
                             ? fmt::format("{}: Field[IJK, ({}, ({},))]", field.name, type, field.layers.size())
                             : fmt::format("{}: Field[{}]", field.name, type));
  }
  return parameters;
}

std::string options_of(const Part& probes) {
  std::string options = "backend=\"numpy\"";
  for (const auto& [name, entries] : {std::pair{"externals", &Probe::externals}, {"dtypes", &Probe::dtypes}}) {
    if (const Lines all = gathered(probes, entries); !all.empty())
      options += fmt::format(", {}={{{}}}", name, fmt::join(all, ", "));
  }
  if (probes.front().int_bits == 32) options += ", literal_int_precision=32";
  if (probes.front().float_bits == 32) options += ", literal_float_precision=32";
  return options;
}

std::string stencil_text(const Part& probes, const Fields& fields) {
  const Lines head = gathered(probes, &Probe::head);
  const std::string body = indented(head, 4) + computations_of(probes, fields);
  const bool is_one_spelling = probes.size() == 1 && probes.front().operands.empty();
  const std::string rest =
      fmt::format("{}\n\n@gtscript.stencil({})\ndef {}(\n{}):\n{}", indented(gathered(probes, &Probe::above), 0),
                  options_of(probes), is_one_spelling ? std::string(kSpelled) + probes.front().family : "swept",
                  indented(parameters_of(probes, fields, body), 4, ","), body);
  const std::set<std::string> words = words_in(rest);
  return fmt::format(
      "{}{}import numpy as np\nfrom gt4py.cartesian import gtscript\n"
      "from gt4py.cartesian.gtscript import IJ, IJK, IK, JK, Field, {}I, J, K\n\n{}",
      words.contains("math") ? "import math\n" : "", words.contains("IntEnum") ? "from enum import IntEnum\n" : "",
      words.contains("GlobalTable") ? "GlobalTable, " : "", rest);
}

/// From 1 to 3, with full mantissas. A name has the same values beside any other probes, whatever its number.
Array plain_input(const ir::Field& field, ir::Index3 size) {
  Array array = Array::zeros(field.type, ir::shape_of(field, size));
  std::mt19937_64 engine(field.name.front());
  with_native_type(field.type, [&]<class T>(T) {
    for (T& element : array.as<T>()) {
      const double uniform = std::ldexp(static_cast<double>(engine() >> 11), -53);
      element = static_cast<T>(1 + (std::is_floating_point_v<T> ? 2 : 3) * uniform);
    }
  });
  return array;
}

Specimen as_stencil(const Part& probes, const Fields& fields) {
  const bool are_spellings = probes.front().operands.empty();
  const ir::Index3 domain = are_spellings ? kSpellingDomain : ir::Index3{fields.points(), 1, 1};
  const std::int64_t halo = are_spellings ? kSpellingHalo : 0;
  const ir::Index3 size{domain.i + 2 * halo, domain.j + 2 * halo, domain.k + 2 * halo};
  Specimen specimen{stencil_text(probes, fields)};
  specimen.program = front::parse_text(specimen.source).program;
  Arrays arrays = fields.arrays({size.i, size.j, size.k});
  for (const ir::Field& field : specimen.program.fields) {
    if (is_parameter(field.role) && !arrays.contains(field.name)) arrays[field.name] = plain_input(field, size);
  }
  specimen.call = ir::make_call(specimen.program, {std::move(arrays)}, {ir::Index3{halo, halo, halo}}, domain);
  return specimen;
}

Specimen as_routine(const Fields& fields) {
  Lines names, lines;
  for (const Fields::Field& field : fields.all()) {
    const std::string type = field.type == Type::Bool ? "logical"
                                                      : fmt::format("{}({})", is_float(field.type) ? "real" : "integer",
                                                                    size_of(field.type));
    names.push_back(field.name);
    lines.push_back(fmt::format("{}, dimension({}), intent({}) :: {}", type, fields.points(),
                                field.is_output ? "inout" : "in", field.name));
  }
  for (const Lines& body : fields.bodies()) lines.push_back(body.front());
  std::string arguments;
  for (std::size_t n = 0; n < names.size(); ++n)
    arguments += (n == 0 ? "" : n % 10 == 0 ? ", &\n      " : ", ") + names[n];
  return fortran::read_specimen(
      fmt::format("module generated\n  implicit none\ncontains\n  subroutine {0}({1})\n{2}  end subroutine {0}\n"
                  "end module generated\n",
                  fortran::kKernelName, arguments, indented(lines, 4)),
      {.stencil = fortran::kKernelName}, fields.arrays({fields.points()}));
}

Specimen as_next_program(const Fields& fields) {
  Lines inputs, all, input_names, output_names, results;
  std::set<std::string> imported{"Dims", "Field"};
  for (const Fields::Field& field : fields.all()) {
    all.push_back(fmt::format("{}: Field[Dims[I], {}]", field.name, name_of(field.type)));
    (field.is_output ? output_names : input_names).push_back(field.name);
    if (!field.is_output) inputs.push_back(all.back());
    imported.emplace(name_of(field.type));
  }
  for (const Lines& body : fields.bodies()) {
    results.push_back(body.front().substr(body.front().find("= ") + 2));
    imported.merge(words_in(results.back()));
  }
  std::erase_if(imported,
                [&](const std::string& word) { return word == "bool" || std::ranges::count(input_names, word) > 0; });
  const auto tuple = [](const Lines& items) {
    return items.size() == 1 ? items.front() : fmt::format("({})", fmt::join(items, ", "));
  };
  return next::read_specimen(
      fmt::format("import gt4py.next as gtx\nfrom gt4py.next import {}\n\nI = gtx.Dimension(\"I\")\n\n\n"
                  "@gtx.field_operator\ndef probes({}):\n    return {}\n\n\n"
                  "@gtx.program\ndef swept({}):\n    probes({}, out={})\n",
                  fmt::join(imported, ", "), fmt::join(inputs, ", "), tuple(results), fmt::join(all, ", "),
                  fmt::join(input_names, ", "), tuple(output_names)),
      "swept", fields.arrays({fields.points()}), {});
}

}  // namespace

bool Written::is_wrong(std::size_t probe, const verify::Judgement& judgement) const {
  const Output& output = outputs[probe];
  for (const verify::FieldReport& field : judgement.fields) {
    if (field.name != output.name || field.verdict != verify::Verdict::Wrong) continue;
    for (std::int64_t at = output.layer; at < std::ssize(field.elements); at += output.layers) {
      if (field.elements[at]) return true;
    }
  }
  return false;
}

Written write(ir::Language language, const Part& probes, bool layered) try {
  const Fields fields(probes, layered && language == ir::Language::GTScript);
  return {language == ir::Language::Fortran ? as_routine(fields)
          : language == ir::Language::Next  ? as_next_program(fields)
                                            : as_stencil(probes, fields),
          fields.outputs()};
} catch (const InputError& error) {
  throw std::logic_error(fmt::format("a part of the sweep was refused:\n{}", error.what()));
}

}  // namespace plumbline::fuzz::sweep
