import importlib
import types
from unittest import mock

import numpy as np
import plumbline
import pytest
from conftest import CASES
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import FORWARD, IJ, PARALLEL, Field, I, computation, horizontal, interval, region

SUM = """
def total(a: Field[float], b: Field[float], file: Field[float]):
    from __externals__ import C
    with computation(PARALLEL), interval(...):
        file = a[1, 0, 0] + b + C
"""
WEIGHT = 0.25
constants = types.SimpleNamespace(G=np.float32(9.81))
Real = Field[np.float64]


@gtscript.function
def weighted(x, offset=1.5):
    return WEIGHT * x + offset


def arrays(**shapes):
    rng = np.random.default_rng(0)
    return {name: rng.uniform(0.5, 1.5, shape) for name, shape in shapes.items()}


def test_run_gives_the_exact_result_and_leaves_the_arrays_alone():
    given = {"a": np.full((2, 1, 1), 1e16), "b": np.ones((1, 1, 1)), "file": np.zeros((1, 1, 1))}
    assert plumbline.run(SUM, given, externals={"C": -1e16})["file"].item() == 1
    assert plumbline.run(SUM, given, externals={"C": -1e16}, arithmetic="ieee")["file"].item() == 0
    assert given["file"].item() == 0


def test_compare_tells_rounding_from_a_fault():
    given = arrays(a=(4, 2, 2), b=(3, 2, 2), file=(3, 2, 2))
    right = given["a"][1:] + given["b"] + 0.1
    assert plumbline.compare(SUM, given, {"file": right}, externals={"C": 0.1})
    report = plumbline.compare(SUM, given, {"file": right + 1e-12}, externals={"C": 0.1})
    assert not report and report.verdict == "wrong" and "`file` is wrong at 12 points" in str(report)


def test_verify_and_fuzz():
    assert plumbline.verify(CASES / "ext-for-loop", backends="cpu").verdict == "identical"
    assert plumbline.fuzz(["cpu"], programs=3, out="campaign").data["passed"] == 3


def test_bad_input_raises():
    with pytest.raises(plumbline.InputError, match="-D C="):
        plumbline.verify(SUM)


def test_the_additions_can_be_imported():
    lang = importlib.import_module("plumbline.lang")
    assert lang.Scalar[np.float64] and lang.scan_operator(axis=None)(len) is len
    with pytest.raises(RuntimeError, match="only in a stencil"):
        lang.reduce_sum(1.0, over=None)


@pytest.mark.parametrize("edge", [I[0], I[-1] - 1])
def test_assert_correct_takes_types_constants_and_functions_from_live_objects(edge):
    local = 3

    def definition(a: Real, top: Field[IJ, "T"], out: "Real", *, dt: float, unused: Real = None):  # noqa: F821
        from __externals__ import EDGE, helper, settings

        with computation(FORWARD), interval(...):
            out = helper(a[1, 0, 0]) * constants.G + weighted(top, offset=dt) * local * settings.scale
            with horizontal(region[EDGE, :]):
                out = -out

    externals = {"EDGE": edge, "helper": weighted, "settings": types.SimpleNamespace(scale=0.5)}
    stencil = gtscript.stencil("numpy", definition, externals=externals, dtypes={"T": np.float64})
    given = arrays(a=(5, 3, 2), top=(4, 3), out=(4, 3, 2))
    before = given["out"].copy()
    plumbline.assert_correct(stencil, **given, dt=0.5)
    assert not np.array_equal(given["out"], before)


def test_assert_correct_catches_a_real_fault_and_passes_the_backend_without_it():
    def definition(a: Real, out: Real):
        with computation(PARALLEL), interval(...):
            out = 2.0 * (a if a > 1.0 else -a)

    plumbline.assert_correct(gtscript.stencil("numpy", definition), **arrays(a=(3, 3, 3), out=(3, 3, 3)))
    with pytest.raises(AssertionError, match="`out` is wrong") as caught:
        plumbline.assert_correct(gtscript.stencil("debug", definition), **arrays(a=(3, 3, 3), out=(3, 3, 3)))
    assert not isinstance(caught.value, plumbline.NoVerdict)


def test_the_time_of_copying_is_on_none_of_gt4pys_clocks():
    @gtscript.stencil("numpy")
    def fill(out: Real):
        with computation(PARALLEL), interval(...):
            out = 1.0

    now, stamps = [0.0], {}

    def copy_slowly(array):
        now[0] += 100
        return array

    with mock.patch("time.perf_counter", lambda: now[0]), mock.patch("plumbline.watch.perf_counter", lambda: now[0]):
        with mock.patch("plumbline.cartesian_recording.on_host", copy_slowly):
            plumbline.assert_correct(fill, np.zeros((1, 1, 1)), exec_info=stamps)
    assert [value for key, value in stamps.items() if key.endswith("_time")] == [200] * 6


def test_what_cannot_be_judged_does_not_pass():
    @gtscript.stencil("numpy")
    def double(a: Real, out: Real):
        with computation(PARALLEL), interval(...):
            out = 2.0 * a

    same = np.ones((2, 2, 2))
    with pytest.raises(plumbline.NoVerdict, match="share memory"):
        plumbline.assert_correct(double, same, same)
    with pytest.raises(plumbline.InputError, match="no GT4Py stencil"):
        plumbline.assert_correct(print)


def test_a_stencil_that_dace_orchestrates_does_not_pass():
    @gtscript.lazy_stencil(backend="dace:cpu")
    def fill(out: Real):
        with computation(PARALLEL), interval(...):
            out = 1.0

    with pytest.raises(plumbline.NoVerdict, match="fill: DaCe builds it into a program"):
        plumbline.assert_correct(lambda: fill.__sdfg__(out=np.zeros((2, 2, 2)), origin=(0, 0, 0)))
