"""The backends `julia:`. Those that need packages take them from `$JULIA_PROJECT`, and are skipped without them."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import CASES, FINDINGS, ROOT, plumbline
from plumbline.command import executable

JULIA = os.environ.get("PLUMBLINE_JULIA") or shutil.which("julia") or str(ROOT / ".venv-julia/bin/julia")
HEADER = "from gt4py.cartesian.gtscript import Field\n\n"
THEIRS = sorted(FINDINGS.glob("julia-*"))

pytestmark = pytest.mark.skipif(not shutil.which(JULIA), reason="Julia is not installed")


def stencil(parameters, *lines):
    signature = ", ".join(f"{name}: Field[float]" for name in parameters)
    body = "".join(f"        {line}\n" for line in lines)
    Path("s.py").write_text(f"{HEADER}def s({signature}):\n    with computation(PARALLEL), interval(...):\n{body}")
    return "s.py"


def result_on(path, backend, *options, **more):
    return plumbline("verify", path, "-b", backend, "--domain", "3,2,4", *options, **more)["stencils"][0]["results"][0]


def require(backend):
    done = subprocess.run([executable(), "backends", backend, "--json"], capture_output=True, check=False)
    (described,) = json.loads(done.stdout)["backends"]
    if not described["available"]:
        pytest.skip(described["detail"])


@pytest.mark.parametrize("backend", ["julia:loops", "julia:kernels", "julia:oceananigans"])
def test_each_case_passes(backend):
    require(backend)
    results = [
        result for case in plumbline("verify", CASES, "-b", backend)["stencils"] for result in case.get("results", [])
    ]
    assert len(results) > 15 and {result["libm"] for result in results} == {"julia"}


def test_generated_programs_pass():
    assert (
        plumbline("fuzz", "-b", "julia:loops", "--programs", 12, "--seed", 1, "--jobs", 1)["verdict"] == "within-bounds"
    )


def test_the_users_names_stay_names():
    names = ["end", "function", "i", "ks", "grid", "min", "Float64", "stage1", "_", "true", "run", "end_", "π"]
    terms = " + ".join(f"{n + 1}.0 * {name}" for n, name in enumerate(names))
    assert result_on(stencil([*names, "launch"], f"launch = {terms}"), "julia:loops")["verdict"] == "identical"


def test_a_domain_error_is_no_fault_and_no_pass():
    path = stencil(["a", "b", "c"], "b = sqrt(a - 1.0)", "c = a")
    result = result_on(path, "julia:loops", "--range", "a=0:2", status=3)
    assert result["verdict"] == "unsupported" and "DomainError" in result["message"]


def test_gamma_is_right_where_julias_own_c_library_is_not():
    result = result_on(stencil(["a", "b"], "b = gamma(a)"), "julia:loops", "--range", "a=-170.4:-170.1")
    assert result["verdict"] in ("identical", "within-bounds")


@pytest.mark.parametrize(("columns", "status"), [("is", 0), ("widened(is, -1, 0)", 1)])
def test_a_write_beside_an_array_is_no_pass(columns, status):
    text = plumbline("emit", stencil(["a", "b"], "b = a[1, 0, 0]"), "-b", "julia:loops", "--after", "script")["text"]
    arrays = 'Dict("a" => ones(4, 1, 1), "b" => zeros(3, 1, 1)), Dict("a" => (0, 0, 0), "b" => (0, 0, 0))'
    Path("s.jl").write_text(text.replace("stage1!((is,", f"stage1!(({columns},") + f"run!({arrays}, (3, 1, 1))\n")
    done = subprocess.run([JULIA, "s.jl"], capture_output=True, text=True, check=False)
    assert (done.returncode, "outside an array" in done.stderr) == (status, status == 1), done.stderr


def test_what_is_missing_is_named_with_its_remedy():
    path = stencil(["a", "b"], "b = a")
    assert "conda install" in result_on(path, "julia:loops", status=3, env={"PLUMBLINE_JULIA": "/no/julia"})["message"]
    Path("empty").mkdir(), Path("empty/Project.toml").touch()
    result = result_on(path, "julia:kernels,project=empty", status=3, env={"JULIA_LOAD_PATH": "@:@stdlib"})
    assert result["verdict"] == "unavailable" and 'Pkg.add(["KernelAbstractions"])' in result["message"]
    plumbline("verify", path, "-b", "julia:kernels,project=nowhere", status=2)


def test_a_finding_gets_a_script_that_passes_once_the_fault_is_gone():
    Path("fault.jl").write_text("Base.cbrt(x::Float64) = x\n")
    faulty = Path("faulty").absolute()
    faulty.write_text(f'#!/bin/sh\nexec {shlex.join([JULIA, "-L", str(Path("fault.jl").absolute())])} "$@"\n')
    faulty.chmod(0o755)
    path = stencil(["a", "b"], "b = a[1, 0, 0] + cbrt(a)")
    subprocess.run(
        [executable(), "reduce", path, "-b", "julia:loops", "--out", "found"],
        env={**os.environ, "PLUMBLINE_JULIA": str(faulty)},
        check=False,
    )
    shown = subprocess.run([faulty, "found/show.jl"], capture_output=True, text=True, check=False)
    assert shown.returncode == 1 and "and should be" in shown.stdout, shown.stderr
    assert subprocess.run([JULIA, "found/show.jl"], check=False).returncode == 0


@pytest.mark.parametrize("finding", THEIRS, ids=lambda finding: finding.name)
def test_a_kept_finding_still_fails_and_its_script_shows_it(finding):
    found = json.loads((finding / "case.json").read_bytes())["found"]
    require(found["backend"].split(",")[0])
    assert plumbline("replay", finding, status=1)["findings"][0]["verdict"] == found["verdict"]
    shown = subprocess.run([JULIA, finding / "show.jl"], capture_output=True, text=True, check=False)
    assert shown.returncode == 1
    assert (
        "and should be" in shown.stdout if found["verdict"] == "wrong" else found["report"].split()[1] in shown.stderr
    )
