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
"""


def test_an_unchanged_suite_is_verified(pytester):
    pytester.makeconftest(CONFTEST)
    pytester.makepyfile(test_model=SUITE)
    plain = pytester.runpytest_subprocess("-p", "plumbline.pytest_plugin")
    plain.assert_outcomes(passed=4)
    assert "stencil calls" not in plain.stdout.str()

    checked = pytester.runpytest_subprocess("-p", "plumbline.pytest_plugin", "--plumbline")
    checked.assert_outcomes(passed=3, failed=1)
    checked.stdout.fnmatch_lines(
        [
            "*`out` is wrong at 8 points*",
            "4 stencil calls: 2 right, 1 wrong, 1 not checked",
            "wrong: test_model.fold on debug (*test_too_weak_to_notice): saved as *",
            "not checked: test_model.fold on debug (*test_in_place): `a` and `out` share memory*",
        ]
    )
    (case,) = (pytester.path / "plumbline-failures").iterdir()
    assert plumbline("compare", case, "--actual", case / "actual.npz", status=1)["verdict"] == "wrong"
    assert plumbline("replay", case, status=1)["still_failing"] == 1

    strict = ["-p", "plumbline.pytest_plugin", "--plumbline", "--plumbline-strict", "-k", "in_place"]
    pytester.runpytest_subprocess(*strict).assert_outcomes(failed=1)
