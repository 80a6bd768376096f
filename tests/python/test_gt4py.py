"""The cartesian adapter, on the real GT4Py."""

import sys
import venv
from pathlib import Path

import pytest
from conftest import CASES, ROOT, plumbline, verdicts
from plumbline.adapters.compiler_errors import refusal

LOOP = CASES / "loop-over-data-dimension"


TYPED_LOCAL = """
import numpy as np
from gt4py.cartesian import gtscript

@gtscript.function
def narrow(a):
    t: float32 = a
    return t

def typed(a: gtscript.Field[np.float64], out: gtscript.Field[np.float64]):
    with computation(PARALLEL), interval(...):
        out = narrow(a)
"""


def test_numpy_refuses_a_loop_over_a_data_dimension_that_the_others_run():
    report = plumbline("verify", LOOP, "-b", "gt4py:numpy", "-b", "gt4py:debug", "-b", "gt4py:gt:cpu_kfirst", status=1)
    assert verdicts(report)[LOOP.name] == ["refused", "identical", "identical"]
    assert "Data indices must be scalars" in report["stencils"][0]["results"][0]["message"]


def test_a_dense_pack_runs_on_gridtools():
    known_faults = "no-min-max,no-variable-k,no-runtime-index,no-modulo,no-region,no-extended,no-colliding-names"
    backend = "gt4py:gt:cpu_ifirst,compiler=clang,opt-level=0"
    more = ["--programs", 8, "--statements", 4, "--features", f"no-sweep,{known_faults}", "--out", "campaign"]
    assert plumbline("fuzz", "-b", backend, *more)["passed"] == 8


def test_a_compile_error_names_its_program_in_a_pack():
    Path("computation.hpp").write_text(
        "namespace packed {\n"
        "pack3_t0 = eval(in1(0, 0, 0, 2));\n"
        "if (eval(in1(0, 0, 0, 4))) {\n"
        "  eval(out2(0, 0, eval(in5(0, 0, 0, 1)), 17)) = eval(in1(0, 0, 0, 6));\n"
    )
    message = refusal("no", "computation.hpp:2:1: error: a\ncomputation.hpp:3:5: error: b\n").reply["message"]
    assert message.endswith("in the statements of out2[17], pack3_")


def test_dace_runs_a_kernel():
    plumbline(
        "verify", ROOT / "examples/kernels/implicit_column.py", "-b", "gt4py:dace:cpu,opt-level=0", "--domain=3,2,9"
    )


def test_debug_agrees_with_every_case_that_plain_gtscript_can_express():
    found = verdicts(plumbline("verify", CASES, "-b", "gt4py:debug", status=3))
    assert found.pop("ext-reductions") == ["unsupported"]
    assert found["ext-for-loop"] == found["ext-scan-tuple-carry"] == ["identical"]
    assert {verdict for each in found.values() for verdict in each} == {"identical"}


def test_a_campaign_finds_and_shrinks_the_refusal_and_goes_on_to_others():
    report = plumbline("fuzz", "-b", "gt4py:numpy", "--programs", 12, "--jobs", 2, "--out", "campaign", status=1)
    refusals = [finding for finding in report["findings"] if "Data indices must be scalars" in finding["report"]]
    assert refusals[0]["statements"] == 1
    assert len(report["findings"]) > len(refusals)


def test_only_the_stencil_of_a_file_is_run_and_with_its_own_functions():
    Path("model.py").write_text(
        """
import numpy as np
import missing_module
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field
open("{}", "w")
HALF = 1 / 2

@gtscript.function
def halved(x):
    return HALF * x

@gtscript.stencil(backend="cuda", externals={{"N": 1}})
def step(a: Field[np.float64], out: Field[np.float64]):
    from __externals__ import N
    with computation(PARALLEL), interval(...):
        out = halved(a) + N
out = missing_module.load()
""".format(Path("touched").resolve())
    )
    plumbline("verify", "model.py", "-b", "gt4py:numpy", "-D", "N=3", "--domain=2,2,2")
    assert "def halved" in plumbline("emit", "model.py", "-b", "gt4py:numpy")["text"]
    assert not Path("touched").exists()


def test_two_releases_side_by_side():
    oldest = ROOT / ".venv-oldest"
    if not oldest.exists():
        pytest.skip("`./dev test` installs GT4Py 1.0.4")
    pythons = ["--python", sys.executable, "--python", oldest]
    listed = plumbline("backends", "gt4py:numpy", *pythons)["backends"]
    assert [each["detail"] for each in listed][1] == "GT4Py 1.0.4"
    assert "level" in listed[1]["lacks"] and listed[0]["lacks"] == ["absolute-k"]
    case = CASES / "chained-temporaries-widen-extents"
    assert verdicts(plumbline("verify", case, "-b", "gt4py:numpy", *pythons))[case.name] == ["identical"] * 2

    Path("typed.py").write_text(TYPED_LOCAL)
    found = verdicts(plumbline("verify", "typed.py", "-b", "gt4py:numpy", *pythons, status=3))
    assert list(found.values()) == [["identical", "unsupported"]]


@pytest.mark.parametrize("backend", ["gt4py:numpy", "gt4py-next:embedded", "psyclone:all,seed=3"])
def test_a_compiler_that_is_not_installed_gives_the_command_that_installs_it(backend):
    venv.create("bare")
    report = plumbline("verify", LOOP, "-b", backend, "--python", "bare", status=3)
    assert report["verdict"] == "unavailable"
    assert f"-m pip install {backend[:5]}" in report["printed"]


def test_a_broken_toolchain_is_not_the_backends_fault():
    report = plumbline("verify", LOOP, "-b", "gt4py:gt:cpu_ifirst", status=3, env={"CXX": "c++ -nostdinc"})
    assert "cannot compile GT4Py's headers" in report["printed"]


def test_the_example_backend():
    example = ROOT / "examples/backends/with_gt4py.py"
    assert len(example.read_text().splitlines()) < 60
    plumbline("verify", LOOP, CASES / "ext-for-loop", "-b", f"exec:'{sys.executable}' '{example}'")


def test_gt4py_is_timed_and_its_result_verified():
    kernel = ROOT / "examples/kernels/hydrostatic_pressure.py"
    report = plumbline("bench", kernel, "--against", "gt4py:numpy", "--domain=9,4,6", "--repeats=4")
    ours, theirs = report["stencils"][0]["results"]
    assert theirs["verdict"] == "identical" and len(theirs["all_seconds"]) == 4
    assert report["geomean_speedup"] == pytest.approx(theirs["seconds"] / ours["seconds"])


def test_the_oracles_speedup_is_the_ratio_of_the_times_that_were_measured():
    report = plumbline("bench", ROOT / "examples/kernels/seven_point.py", "--oracle", "--domain=4,4,6", "--repeats=3")
    (stencil,) = report["stencils"]
    (theirs,) = stencil["results"]
    assert (theirs["backend"], theirs["verdict"], len(theirs["all_seconds"])) == ("gt4py:debug", "identical", 3)
    assert theirs["seconds"] == sorted(theirs["all_seconds"])[1]
    assert stencil["speedup"] == pytest.approx(
        theirs["seconds"] / (stencil["ieee_seconds"] + stencil["bounds_seconds"])
    )
    assert stencil["exact_speedup"] == pytest.approx(theirs["seconds"] / stencil["exact_seconds"])
    assert report["geomean_speedup"] == pytest.approx(stencil["speedup"])


def test_scipys_erfc_passes_over_its_whole_range():
    Path("tail.py").write_text(
        "import numpy as np\n"
        "from gt4py.cartesian.gtscript import PARALLEL, Field, computation, erfc, interval\n"
        "def tail(a: Field[np.float64], out: Field[np.float64]):\n"
        "    with computation(PARALLEL), interval(...):\n"
        "        out = erfc(a)\n"
    )
    command = ["verify", "tail.py", "-b", "gt4py:numpy", "--range", "a=-7:28"]
    plumbline(*command)
    plumbline(*command, "--libm", "glibc", status=1)


def test_a_guarded_read_beyond_a_temporary_is_not_held_against_gt4py():
    Path("height.py").write_text(
        "import numpy as np\n"
        "from gt4py.cartesian.gtscript import BACKWARD, K, PARALLEL, Field, computation, interval\n"
        "def height(dz: Field[np.float64], out: Field[np.float64]):\n"
        "    with computation(PARALLEL), interval(...):\n"
        "        edge = 2.0 * dz\n"
        "    with computation(BACKWARD), interval(...):\n"
        "        out = edge\n"
        "        if K < 3:\n"
        "            out = edge[0, 0, 1] + dz\n"
    )
    report = plumbline("verify", "height.py", "--domain", "2,2,4", "-b", "cpu", "-b", "gt4py:debug", status=3)
    assert verdicts(report)["height"] == ["identical", "unsupported"]


NAMES = """
import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field

len, AXES = 2.0, 3.0

@gtscript.function
def map(x):
    return len * x + AXES

def {stencil}(file: Field[np.float64], allow_pickle: Field[np.float64], args: Field[np.float64], kwds: float):
    with computation(PARALLEL), interval(...):
        allow_pickle = map(file)
        args = kwds
"""


def test_the_users_names_are_not_ours():
    for name in ("run", "build", "np", "dict"):
        Path(f"as_{name}.py").write_text(NAMES.format(stencil=name))
    backends = ["gt4py:numpy", "gt4py-next:embedded", "psyclone:none"]
    backends.append(f"exec:'{sys.executable}' '{ROOT}/examples/backends/with_gt4py.py'")
    report = plumbline("verify", *Path().glob("as_*.py"), "--domain=2,2,2", *(f"--backend={b}" for b in backends))
    assert [len(each) for each in verdicts(report).values()] == [4] * 4
