"""Programs of gt4py.next on its own backends, and its live calls."""

import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import ROOT, plumbline, verdicts
from plumbline.adapters.field_view.own_text import Attempt
from plumbline.adapters.job import Failure

EXAMPLES = ROOT / "examples/next"
MODEL = """
import numpy as np
import plumbline
import pytest
import gt4py.next as gtx
from gt4py.next import astype

gtx.config.BUILD_JOBS = 0
X = gtx.Dimension("X")
Row = gtx.Field[gtx.Dims[X], gtx.float64]

@gtx.field_operator
def scale(a: Row, n: gtx.int32) -> Row:
    return astype(n, gtx.float64) * a

@gtx.program
def step(a: Row, n: gtx.int32, out: Row):
    scale(a, n, out=out)

@gtx.field_operator
def flip(a: Row, keep: bool) -> Row:
    return -a if ~keep else a

def rows():
    return gtx.as_field([X], np.ones(3)), gtx.as_field([X], np.zeros(3))
"""


@pytest.fixture
def run(pytester):
    def run_tests(tests, *options):
        pytester.makepyfile(test_model=MODEL + tests)
        return pytester.runpytest_subprocess("-p", "plumbline.pytest_plugin", *options)

    return run_tests


def test_every_call_of_the_examples_is_checked(pytester, run):
    shutil.copytree(EXAMPLES / "tests", pytester.path, dirs_exist_ok=True)
    result = run("", "--plumbline", "--plumbline-strict")
    assert result.ret == 0
    result.stdout.fnmatch_lines(["5 stencil calls: 5 right, 0 wrong, 0 not checked"])


def test_programs_operators_and_precompiled_calls_are_judged(run):
    tests = """
def test_calls():
    a, out = rows()
    step(a, 2, out, offset_provider={})
    scale(out, 3, out=out, domain={X: (1, 3)}, offset_provider={})
    step.with_backend(gtx.itir_python).compile(n=[4], offset_provider={})(out, 4, a, offset_provider={})
    assert a.asnumpy().tolist() == [8, 24, 24]
"""
    result = run(tests, "--plumbline")
    assert result.ret == 0
    result.stdout.fnmatch_lines(["3 stencil calls: 3 right, 0 wrong, 0 not checked"])


def test_a_wrong_call_fails_its_test_and_is_saved_as_a_case(pytester, run):
    result = run("def test_flip():\n    a, out = rows()\n    flip(a, True, out=out)\n", "--plumbline")
    assert result.ret == 1
    result.stdout.fnmatch_lines(["1 stencil calls: 0 right, 1 wrong, 0 not checked"])
    (case,) = (pytester.path / "plumbline-failures").iterdir()
    assert verdicts(plumbline("verify", case, "-b", "gt4py-next:embedded", status=1)) == {case.name: ["wrong"]}


def test_assert_correct(run):
    tests = """
def test_both():
    a, out = rows()
    plumbline.assert_correct(step, a, 2, out, offset_provider={})
    with pytest.raises(AssertionError, match="`out` is wrong at 3 points"):
        plumbline.assert_correct(flip, a, True, out=out)
"""
    run(tests).assert_outcomes(passed=1)


@pytest.mark.parametrize("backend", ["embedded", "gtfn", "dace,unroll-scans=yes,static=integers"])
def test_the_example_on_a_generated_mesh(backend):
    plumbline("verify", EXAMPLES / "mixing.py", "-b", f"gt4py-next:{backend}", "--domain=7,1,4")


def test_a_unit_stride_is_promised_only_where_it_holds():
    Path("plane.py").write_text(MODEL.replace("Dims[X]", 'Dims[X, gtx.Dimension("Y")]'))
    for program, is_promised in ((["plane.py"], False), ([EXAMPLES / "mixing.py"], True)):
        text = plumbline("emit", *program, "-b", "gt4py-next:gtfn,unit-stride=yes")["text"]
        assert ("has_unit_stride=True" in text) == is_promised


def test_memory_that_runs_out_is_the_machines_fault_only_on_large_arrays():
    def allocate(*_):
        raise MemoryError("std::bad_alloc")

    attempt = Attempt(None, "gtfn", SimpleNamespace(run=allocate, OutOfBounds=IndexError))
    for length, status in ((8, "crashed"), (1 << 45, "unavailable")):
        with pytest.raises(Failure) as raised:
            attempt.run({"a": np.broadcast_to(0.0, length)}, {}, ())
        assert raised.value.reply["status"] == status


def test_a_campaign_finds_and_shrinks_a_fault_and_then_knows_it():
    # Unsteered, so that both run the same programs.
    campaign = ["fuzz", "-b", "gt4py-next:embedded", "--features=integer-division", "--programs=2", "--no-steering"]
    assert plumbline(*campaign, "--out=new", status=1)["passed"] == 1
    (found,) = (json.loads(path.read_text())["found"] for path in Path("new/findings").glob("*/case.json"))
    assert (found["verdict"], found["needs"]) == ("wrong", ["integer-division"])
    assert plumbline(*campaign, "--out=again", "--known", "new/findings")["failed"] == 1
