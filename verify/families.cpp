#include "verify/families.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "backend/protocol/external.h"
#include "support/machine.h"
#include "support/process.h"
#include "support/python.h"

namespace plumbline::verify {
namespace {

/// `$PLUMBLINE_JULIA`, else the one on the search path, else the checkout's own.
std::string julia_program() {
  std::error_code ignored;
  if (std::string given = environment("PLUMBLINE_JULIA"); !given.empty()) return given;
  const std::filesystem::path own = own_program().parent_path() / "../../.venv-julia/bin/julia";
  return find_program("julia").empty() && std::filesystem::exists(own, ignored) ? own.lexically_normal().string()
                                                                                : "julia";
}

backend::BackendRef make_julia(const std::string& name, const Family& family, const std::string& project) {
  if (std::error_code ignored;
      !project.empty() && !project.starts_with('@') && !std::filesystem::exists(project, ignored))
    throw usage_error(fmt::format("`project=` names `{}`, which does not exist", project),
                      "give the folder with its Project.toml");
  std::vector<std::string> command{julia_program(), "--startup-file=no", "--color=no"};
  if (!project.empty()) command.push_back("--project=" + project);
  // There the package is judged, which is slow to compile. The other two judge Julia's optimiser.
  if (name == "julia:oceananigans") command.emplace_back("-O0");
  command.insert(command.end(), {python_package() / "adapters/julia/main.jl", name.substr(name.find(':') + 1)});
  return std::make_shared<const backend::ExternalBackend>(
      project.empty() ? name : name + ",project=" + project, family.summary, command,
      "install Julia 1.10 or later, as with `conda install -c conda-forge julia`, or set PLUMBLINE_JULIA to it");
}

backend::BackendRef make_external(const std::string& name, const std::string& place) {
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
  if (family->name == "julia") return make_julia(name, *family, place);
  const std::string launcher = python_package() / "adapters/launch.py";
  return std::make_shared<const backend::ExternalBackend>(
      place.empty() ? name : name + ",python=" + place, family->summary,
      std::vector<std::string>{python_interpreter(place), launcher, family->name, rest},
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
        "scc"}},
      {"julia",
       "Julia: plain loops, KernelAbstractions or Oceananigans",
       {"loops", "kernels", "oceananigans"},
       "project"}};
  return all;
}

const Family* family_of(std::string_view spec) {
  const auto found = std::ranges::find_if(families(), [&](const Family& family) {
    return family.members.empty() ? spec.substr(0, spec.find(',')) == family.name : spec.starts_with(family.name + ":");
  });
  return found == families().end() ? nullptr : &*found;
}

backend::BackendRef find_external(const std::string& name, const std::string& place) {
  if (!family_of(name) && !name.starts_with("exec:")) return nullptr;
  static std::map<std::pair<std::string, std::string>, backend::BackendRef> made;
  backend::BackendRef& backend = made[{name, place}];
  if (!backend) backend = make_external(name, place);
  return backend;
}

}  // namespace plumbline::verify
