"""`plumbline record`, and the commands on what it saves."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, plumbline

MODEL = """
import os
import sys

import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import PARALLEL, Field, computation, interval, sqrt

GAIN = float(os.environ.get("GAIN", 0.7))


@gtscript.stencil(backend="numpy", externals={"NU": 0.1})
def smooth(q: Field[float], out: Field[float]):
    from __externals__ import NU

    with computation(PARALLEL), interval(...):
        out = q + NU * (
            q[1, 0, 0] + q[-1, 0, 0] - 2.0 * q
        )


@gtscript.stencil(backend="numpy")
def grow(q: Field[float], total: Field[float], dt: float):
    with computation(PARALLEL), interval(...):
        total += GAIN * dt * sqrt(q)


q, smoothed, total = np.random.default_rng(0).uniform(1, 2, (3, 6, 3, 4))
where = {"origin": (1, 0, 0), "domain": (4, 3, 4)}
smooth(q, smoothed, **where)
grow(smoothed, total, 0.5, **where)
if "negative" in sys.argv:
    smoothed[2, 1, 1] = -1
grow(smoothed, total, 0.25, **where)
if "killed" in sys.argv:
    os.kill(os.getpid(), 9)
smooth(total, q, **where)
np.savez("final.npz", out=q, total=total, smoothed=smoothed)
"""
FORMAT_1 = ROOT / "tests/python/recording-1"


def record(*words, options=(), out="run", **more):
    Path("model.py").write_text(MODEL)
    return plumbline("record", "--out", out, *options, "--", sys.executable, "model.py", *words, **more)


def verdicts_of(report):
    return [call["verdict"] for call in report["stencils"]]


def test_a_run_is_judged_with_nothing_typed():
    assert record()["calls"] == 4
    # Three arrays and two scalars as they came, and four results.
    assert len(list(Path("run/arrays").iterdir())) == 9
    Path("model.py").unlink()
    assert verdicts_of(plumbline("compare", "run")) == ["identical"] * 4
    for whole in [], ["--whole"]:
        report = plumbline("verify", "run", "-b", "cpu", *whole)
        assert [len(call["results"]) for call in report["stencils"]] == [1] * 4
        assert (report["first_wrong"], report["first_nan"], report["ended"]) == (None, None, True)
    assert plumbline("explain", "run", "--call", 2, "--point", "total=0,0,0")["verdict"] == "explained"


def test_the_first_wrong_call_is_named_with_the_users_own_line():
    record()
    record(out="port", env={"GAIN": "0.71"})
    report = plumbline("compare", "run", "--actual", "port", status=1)
    assert (verdicts_of(report), report["first_wrong"]) == (["identical", "wrong", "wrong", "identical"], 2)
    assert "the first call that goes wrong is 2, __main__.grow" in report["printed"].splitlines()[1]
    first = plumbline("explain", "run", "--actual", "port", "--whole", status=1)["suspects"][0]
    assert (Path(first["file"]).name, MODEL.splitlines()[first["line"] - 1].split()[0]) == ("model.py", "total")
    assert "`GAIN` were 0.71" in first["hypothesis"]


def test_final_arrays_are_judged_through_the_bounds_of_all_calls():
    record()
    with np.load("final.npz") as final:
        arrays = dict(final)
    assert plumbline("compare", "run", "--whole", "--actual", "final.npz")["verdict"] == "identical"
    assert "--whole" in plumbline("compare", "run", "--actual", "final.npz", status=2)["error"]["help"]
    # Wider intermediates in the earlier calls move the last one's results further than it may itself.
    _, _, total = np.random.default_rng(0).uniform(1, 2, (3, 6, 3, 4)).astype(np.longdouble)
    for dt in 0.5, 0.25:
        total[1:5] = (total + 0.7 * dt * np.sqrt(arrays["smoothed"].astype(np.longdouble)))[1:5].astype(float)
    total, out = total.astype(float), arrays["out"].copy()
    out[1:5] = total[1:5] + 0.1 * (total[2:] + total[:4] - 2.0 * total[1:5])
    np.savez("wide.npz", out=out)
    assert plumbline("compare", "run", "--whole", "--actual", "wide.npz")["verdict"] == "within-bounds"
    plumbline("compare", "run", "--call", 4, "--actual", "wide.npz", status=1)
    out[2, 1, 1] *= 1 + 1e-13
    np.savez("wrong.npz", out=out)
    assert plumbline("compare", "run", "--whole", "--actual", "wrong.npz", status=1)["first_wrong"] == 4


def test_a_change_by_host_code_is_a_new_input_and_a_nan_is_traced():
    record("negative")
    report = plumbline("compare", "run", "--whole")
    assert [call["changed_by_host"] for call in report["stencils"]] == [[], [], ["q"], []]
    assert "new inputs, which host code changed since the last call: q" in report["printed"]
    assert report["first_nan"] == 3
    assert "sqrt(q)" in MODEL.splitlines()[report["stencils"][2]["makes_nan"]["line"] - 1]


def test_a_killed_run_keeps_its_calls():
    assert record("killed", status=3)["calls"] == 3
    with next(Path("run").glob("*.jsonl")).open("a") as calls:
        calls.write('{"number": 4, "na')
    report = plumbline("compare", "run")
    assert (len(report["stencils"]), report["ended"]) == (3, False)


@pytest.mark.parametrize(("options", "numbers"), [(["--only", "gr*"], [2, 3]), (["--calls", "3:"], [3, 4])])
def test_only_the_chosen_calls_are_kept(options, numbers):
    record(options=options)
    assert [call["call"] for call in plumbline("compare", "run")["stencils"]] == numbers


def test_operators_of_next_are_recorded_under_pytest():
    tests = ROOT / "examples/next/tests/test_implicit_mixing.py"
    plumbline(
        "record", "--out", "run", "--", sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", tests
    )
    assert plumbline("compare", "run", "--whole")["stencils"]


def test_nothing_is_overwritten_and_nothing_passes_unrun():
    Path("kept").mkdir(), Path("kept/mine").touch()
    assert record(out="kept", status=2)["error"]["rule"] == "output-exists"
    assert plumbline("record", "--out", "none", "--", sys.executable, "-c", "pass", status=3)["verdict"] == "incomplete"
    plumbline("verify", "none", status=2)
    plumbline("record", "--out", "never", "--", "no-such-program", status=2)
    assert not Path("never").exists()


def test_format_1_opens_and_a_later_or_damaged_one_is_refused():
    assert verdicts_of(plumbline("compare", FORMAT_1, "--whole")) == ["identical"] * 2
    shutil.copytree(FORMAT_1, "run")
    plumbline("compare", "run", "--junit", "run/recording.json", status=2)
    next(Path("run/arrays").iterdir()).unlink()
    plumbline("compare", "run", status=2)
    Path("run/recording.json").write_text(json.dumps({"format": 2}))
    assert "later release" in plumbline("compare", "run", status=2)["error"]["message"]
