import shutil

import pytest
from conftest import plumbline

CONFTEST = """
import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, PARALLEL, computation, interval

def scale(a: Field[np.float32], out: Field[np.float64]):
    from __externals__ import FACTOR
    with computation(PARALLEL), interval(...):
        out = FACTOR * a * 0.1

STENCILS = [gtscript.stencil("numpy", scale, externals={"FACTOR": n}, dtypes={float: np.float32}) for n in (2, 3)]
"""

SUITE = """
import numpy as np
from conftest import STENCILS, Field, PARALLEL, computation, gtscript, interval

@gtscript.stencil("debug")
def fold(a: Field[np.float64], out: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        out = 2.0 * (a if a > 0.0 else -a)

def test_called():
    STENCILS[0](np.full((2, 2, 2), 0.7, np.float32), np.zeros((2, 2, 2)))

def test_frozen():
    frozen = STENCILS[1].freeze(origin={"a": (1, 0, 0), "out": (0, 0, 0)}, domain=(1, 2, 2))
    frozen(a=np.full((2, 2, 2), 0.7, np.float32), out=np.zeros((2, 2, 2)))

def test_too_weak_to_notice():
    out = np.zeros((2, 2, 2))
    fold(np.full((2, 2, 2), -1.0), out)
    assert (out > 0).all()

def test_in_place():
    a = np.ones((2, 2, 2))
    fold(a, a)

@gtscript.stencil("debug")
def limit(q: Field[np.float64], flux: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        flux = 3.0 * (q if q > 0.5 else -q)

def test_the_same_fault_elsewhere():
    limit(np.full((1, 1, 1), -2.0), np.zeros((1, 1, 1)))

def test_worse_than_the_known_fault(monkeypatch):
    monkeypatch.setattr("gt4py.cartesian.utils.Field.__setitem__", lambda *_: None)
    limit(np.full((1, 1, 1), -2.0), np.zeros((1, 1, 1)))
"""

CONFIGURING = """
import os, sys
assert not {"numpy", "gt4py"} & sys.modules.keys()
os.environ["GT4PY_LITERAL_FLOAT_PRECISION"] = "32"
"""

UNDISTURBED = """
import subprocess
from unittest import mock
import numpy as np
from gt4py.cartesian import gtscript, stencil_object
from gt4py.cartesian.gtscript import PARALLEL, Field, computation, interval

@gtscript.stencil("numpy")
def tenth(file: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        file = 0.1

def test_literals_are_single_and_mocks_see_nothing():
    out = np.zeros((1, 1, 1))
    with mock.patch.object(subprocess, "run") as run:
        tenth(out)
    assert out.item() == float(np.float32(0.1)) and not run.called
    assert "plumbline" not in type(stencil_object.__loader__).__module__
"""


@pytest.fixture
def run(pytester):
    return lambda *words: pytester.runpytest_subprocess("-p", "plumbline.pytest_plugin", *words)


def test_a_suite_is_verified_and_its_fault_saved_once_and_then_known(pytester, run):
    pytester.makeconftest(CONFTEST)
    pytester.makepyfile(test_model=SUITE)
    plain = run()
    plain.assert_outcomes(passed=6)
    assert "stencil calls" not in plain.stdout.str()

    checked = run("--plumbline")
    checked.assert_outcomes(passed=3, failed=3)
    checked.stdout.fnmatch_lines(
        [
            "*`out` is wrong at 8 points*",
            "6 stencil calls: 2 right, 3 wrong, 1 not checked",
            "wrong: test_model.fold on debug (*test_too_weak_to_notice): saved as *",
            "not checked: test_model.fold on debug (*test_in_place): `a` and `out` share memory*",
            "*3 failed, 3 passed, 1 stencil call not checked in *",
        ]
    )
    (case,) = (pytester.path / "plumbline-failures").iterdir()
    assert plumbline("compare", case, "--actual", case / "actual.npz", status=1)["verdict"] == "wrong"
    assert plumbline("replay", case, status=1)["still_failing"] == 1

    run("--plumbline", "--plumbline-strict", "-k", "in_place").assert_outcomes(failed=1)

    shutil.move(case, pytester.mkdir("known"))
    known = run("--plumbline", "--plumbline-known=known", "-k", "elsewhere or worse")
    known.assert_outcomes(passed=1, failed=1)
    known.stdout.fnmatch_lines(
        [
            "2 stencil calls: 0 right, 1 wrong, 1 known, 0 not checked",
            "wrong: *test_worse*: saved as *; a fresh build shows the known *, but gives another result",
            "known: test_model.limit on debug *",
        ]
    )
    assert run("--plumbline", "--plumbline-known=misspelt").ret == pytest.ExitCode.USAGE_ERROR


def test_a_run_that_checked_nothing_fails(pytester, run):
    pytester.makepyfile(test_none="def test_none(): pass")
    for options in ([], ["--plumbline-strict"]):
        result = run("--plumbline", *options)
        assert result.ret == 1 and "no stencil call was checked" in result.stdout.str()
    assert run("--plumbline", "--collect-only").ret == run("--plumbline", "--setup-plan").ret == 0


def test_the_plugin_changes_nothing_in_the_run(pytester, run):
    pytester.makeconftest(CONFIGURING)
    pytester.makepyfile(test_model=UNDISTURBED)
    result = run("--plumbline")
    assert result.ret == 0
    result.stdout.fnmatch_lines(["1 stencil calls: 1 right, 0 wrong, 0 not checked"])
