"""GTScript, translated for the backends of gt4py.next."""

from pathlib import Path

import pytest
from conftest import CASES, plumbline, verdicts

COLUMN = """
@scan_operator(axis=K, forward=False, init=(0.0, 0))
def fall(carry, x):
    return 0.5 * carry[0] + x, carry[1] + 1

def column(a: Field[float], modes: Field[IJK, (float, (3,))], out: Field[float], count: Field[int]):
    with computation(PARALLEL), interval(1, None):
        total = 0.0
        for n in range(3):
            total = total + a[1, 0, 0] * modes[0, 0, 0][n]
        flux, count = fall(total if a > 1.0 else a[0, -1, 0])
        out = out + flux
"""

EDGES = """
LEAST = -9223372036854775807 - 1

def edges(a: Field[float], rest: Field[float], least: Field[int]):
    with computation(PARALLEL), interval(...):
        rest = 0.0 % (a * 1e999)
        least = LEAST
"""


def test_embedded_agrees_with_every_case_that_it_can_express():
    found = verdicts(plumbline("verify", CASES, "-b", "gt4py-next:embedded", status=3))
    assert found["ext-scan-tuple-carry"] == found["chained-temporaries-widen-extents"] == ["identical"]
    assert {verdict for each in found.values() for verdict in each} == {"identical", "unsupported"}


@pytest.mark.parametrize("backend", ["embedded", "gtfn", "dace"])
def test_a_scan_a_shift_a_where_and_a_fold(backend):
    Path("column.py").write_text(COLUMN)
    plumbline("verify", "column.py", "-b", f"gt4py-next:{backend}", "--domain=3,2,4")


def test_a_fold_is_a_reduction_of_the_field_view():
    Path("column.py").write_text(COLUMN)
    text = plumbline("emit", "column.py", "-b", "gt4py-next:embedded")["text"]
    assert all(word in text for word in ("neighbor_sum((", "forward=False", "where(", "(J - 1)"))


def test_a_short_campaign():
    assert (
        plumbline(
            "fuzz", "-b", "gt4py-next:embedded", "--language=gtscript", "--programs", 8, "--jobs", 1, "--out", "c"
        )["passed"]
        >= 4
    )


def test_extreme_values_keep_their_meaning():
    Path("edges.py").write_text(EDGES)
    assert plumbline("verify", "edges.py", "-b", "gt4py-next:embedded", "--policy=strict")["verdict"] == "identical"
