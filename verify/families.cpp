#include "verify/families.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "backend/protocol/external.h"
#include "support/python.h"

namespace plumbline::verify {
namespace {

const Family* family_of(std::string_view spec) {
  const auto found = std::ranges::find_if(families(), [&](const Family& family) {
    return family.members.empty() ? spec.substr(0, spec.find(',')) == family.name : spec.starts_with(family.name + ":");
  });
  return found == families().end() ? nullptr : &*found;
}

backend::BackendRef make_external(const std::string& name, const std::string& python) {
  const std::string rest = name.substr(name.find(':') + 1);
  const Family* family = family_of(name);
  if (!family) {
    if (rest.find_first_not_of(' ') == std::string::npos) {
      throw InputError(
          {{}, "`exec:` names no command", "write one after it, as in `exec:./my_backend.py`", "unknown-backend"});
    }
    return std::make_shared<const backend::ExternalBackend>(
        name, "a command that speaks the backend protocol", std::vector<std::string>{"/bin/sh", "-c", rest},
        "check the command, and that it speaks the backend protocol");
  }
  if (!family->members.empty() && std::ranges::count(family->members, rest) == 0) {
    throw InputError({{},
                      fmt::format("there is no backend `{}`", name),
                      fmt::format("after `{}:` comes one of: {}", family->name, fmt::join(family->members, ", ")),
                      "unknown-backend"});
  }
  const std::string launcher = python_package() / "adapters/launch.py";
  return std::make_shared<const backend::ExternalBackend>(
      python.empty() ? name : name + ",python=" + python, family->summary,
      std::vector<std::string>{python_interpreter(python), launcher, family->name, rest},
      "give `--python` a Python of version 3.10 or later");
}

}  // namespace

const std::vector<Family>& families() {
  static const std::vector<Family> all{
      {"gt4py",
       "GT4Py's cartesian backends",
       {"debug", "numpy", "gt:cpu_ifirst", "gt:cpu_kfirst", "gt:gpu", "dace:cpu", "dace:cpu_kfirst", "dace:cpu_KJI",
        "dace:gpu", "dace:gpu_IJK", "cuda"}},
      {"gfortran", "GCC's Fortran compiler, with your flags", {}},
      {"flang", "LLVM's Fortran compiler, with your flags", {}},
      {"gt4py-next", "the backends of gt4py.next", {"embedded", "roundtrip", "gtfn", "dace"}},
      {"psyclone",
       "Fortran, transformed by PSyclone and built by gfortran",
       {"all",         "none",      "inline",      "literals",  "returns", "ranges",       "matmul",
        "dot-product", "arrays",    "intrinsics",  "abs",       "sign",    "min-max",      "induction",
        "fuse",        "hoist",     "loop-bounds", "scalarise", "chunk",   "local-arrays", "openmp",
        "omp-target",  "acc-loops", "acc-kernels", "lfric"}},
      {"loki",
       "Fortran, transformed by Loki and built by gfortran",
       {"all",          "none",        "fusion",        "fission",
        "interchange",  "unroll",      "outline",       "merge-associates",
        "associates",   "sequence",    "marked",        "statement-functions",
        "internal",     "extract",     "elemental",     "functions",
        "constants",    "add-colons",  "remove-colons", "vectors",
        "lower-bounds", "propagation", "dead-code",     "unused",
        "scc"}}};
  return all;
}

bool has_adapter(std::string_view spec) { return family_of(spec) != nullptr; }

backend::BackendRef find_external(const std::string& name, const std::string& python) {
  if (!has_adapter(name) && !name.starts_with("exec:")) return nullptr;
  static std::map<std::pair<std::string, std::string>, backend::BackendRef> made;
  backend::BackendRef& backend = made[{name, python}];
  if (!backend) backend = make_external(name, python);
  return backend;
}

}  // namespace plumbline::verify
