#include "verify/registry.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cpu/backend.h"
#include "gpu/backends.h"
#include "verify/families.h"

namespace plumbline::verify {
namespace {

/// The parts between commas, without the spaces around them.
std::vector<std::string> split_at_commas(std::string_view text) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    std::string& part = parts.emplace_back(text.substr(start, end - start));
    part.erase(part.find_last_not_of(' ') + 1).erase(0, part.find_first_not_of(' '));
    start = end + 1;
  }
  return parts;
}

/// A command may hold commas, so only words of the form `name=value` at its end are options.
std::vector<std::string> split_spec(std::string_view spec) {
  if (!spec.starts_with("exec:")) return split_at_commas(spec);
  std::vector<std::string> parts;
  for (std::size_t comma = 0; (comma = spec.rfind(',')) != std::string_view::npos; spec = spec.substr(0, comma)) {
    const std::string_view last = spec.substr(comma + 1);
    if (last.find('=') == std::string_view::npos || last.find_first_of(" \t'\"") != std::string_view::npos) break;
    parts.emplace(parts.begin(), last);
  }
  parts.emplace(parts.begin(), spec);
  return parts;
}

}  // namespace

std::vector<backend::BackendRef> our_backends() {
  return {cpu::make_backend(), gpu::cuda_backend(), gpu::cuda_sim_backend()};
}

backend::BackendRef find_backend(const std::string& name, const std::string& python) {
  if (backend::BackendRef external = find_external(name, python)) return external;
  std::vector<std::string> names;
  for (const backend::BackendRef& backend : our_backends()) {
    if (names.emplace_back(backend->name()) == name) return backend;
  }
  for (const Family& family : families()) names.push_back(family.name + (family.members.empty() ? "" : ":NAME"));
  names.emplace_back("exec:COMMAND");
  throw InputError({{},
                    fmt::format("there is no backend `{}`", name),
                    fmt::format("choose one of: {}", fmt::join(names, ", ")),
                    "unknown-backend"});
}

std::vector<backend::BackendRef> default_backends(ir::Language language) {
  if (language == ir::Language::Fortran) return {find_backend("gfortran", ""), find_backend("flang", "")};
  if (language == ir::Language::Next)
    return {find_backend("gt4py-next:embedded", ""), find_backend("gt4py-next:roundtrip", "")};
  return our_backends();
}

backend::Target parse_target(const std::string& spec, std::optional<interp::Policy> policy) {
  const std::vector<std::string> parts = split_spec(spec);
  backend::Settings given;
  for (auto part = parts.begin() + 1; part != parts.end(); ++part) {
    const std::size_t equals = part->find('=');
    if (equals == std::string::npos) {
      throw backend::bad_option(fmt::format("the option `{}` in `{}` has no value", *part, spec),
                                "write options as in `cpu,scan=outer,fuse=off`; `plumbline backends` lists them");
    }
    if (!given.emplace(part->substr(0, equals), part->substr(equals + 1)).second) {
      throw backend::bad_option(fmt::format("`{}` sets `{}` twice", spec, part->substr(0, equals)),
                                "to try both values, give `--backend` twice");
    }
  }
  const auto place = family_of(spec) ? given.extract(family_of(spec)->environment) : backend::Settings::node_type();
  return backend::make_target(find_backend(parts.front(), place ? place.mapped() : ""), given, policy);
}

}  // namespace plumbline::verify
