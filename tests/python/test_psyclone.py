"""The Fortran emitter against the oracle, and the real PSyclone."""

from pathlib import Path

import numpy as np
from conftest import CASES, plumbline, verdicts

SUMS = """
def sums(a: Field[float], b: Field[float], out: Field[float], dt: float,
         s: Scalar[float], up: Scalar[float], down: Scalar[float]):
    with computation(PARALLEL), interval(...):
        t = dt * a + b
        out = abs(t - 1.5) / b
        s = reduce_sum(t * out, over=IJK)
        up = reduce_sum(abs(a), over=IJK)
        down = reduce_sum(-abs(a), over=IJK)
"""

RESULTS = [f"{what}_{sign}" for what in ("least", "most") for sign in ("up", "down")]
SIGNS = f"""
def signs(a: Field[float], {", ".join(f"{name}: Scalar[float]" for name in RESULTS)}):
    with computation(PARALLEL), interval(...):
        least_up, most_up = reduce_min_max(a, over=IJK)
        least_down = reduce_min(-a, over=IJK)
        most_down = reduce_max(-a, over=IJK)
"""
LFRIC_FORMS = [f"--backend=psyclone:lfric,parallel={how}" for how in ("serial", "openmp", "reproducible")]


def test_the_emitter_is_right_in_both_forms():
    found = verdicts(plumbline("verify", CASES, "-b", "psyclone:none,form=loops", "-b", "psyclone:none,form=arrays"))
    assert {verdict for each in found.values() for verdict in each} <= {"identical", "within-bounds"}
    campaign = ["--language=gtscript", "--programs=30", "--features=no-sweep", "--jobs=1", "--out=c"]
    assert plumbline("fuzz", "-b", "psyclone:none", *campaign)["passed"] >= 25


def test_a_stencil_may_have_more_bounds_than_ctypes_has_arguments():
    names = [f"a{n}" for n in range(150)]
    parameters = ", ".join(f"{name}: Field[np.float64]" for name in [*names, "out"])
    body = f"    with computation(PARALLEL), interval(...):\n        out = {' + '.join(names)}\n"
    Path("wide.py").write_text(f"def wide({parameters}):\n{body}")
    assert plumbline("verify", "wide.py", "-b", "psyclone:none")["verdict"] in ("identical", "within-bounds")


def test_transformations_are_applied_and_keep_the_result():
    Path("sums.py").write_text(SUMS)
    assert "sum(" in plumbline("emit", "sums.py", "-b", "psyclone:none")["text"]
    text = plumbline("emit", "sums.py", "-b", "psyclone:all")["text"].lower()
    assert "sum(" not in text and "!$omp parallel do" in text and "reduction(+" in text
    plumbline("verify", "sums.py", "-b", "psyclone:all", "-b", "psyclone:all,form=loops,seed=5", "--domain=5,4,3")


def test_lfric_built_ins_in_each_form_of_parallelism():
    Path("sums.py").write_text(SUMS)
    text = plumbline("emit", "sums.py", "-b", "psyclone:lfric")["text"]
    assert all(name in text for name in ("aX_plus_Y(", "X_divideby_Y(", "X_innerproduct_Y("))
    plumbline("verify", "sums.py", *LFRIC_FORMS, "--domain=5,4,3")
    assert (
        plumbline("verify", CASES / "while-inside-branch", "-b", "psyclone:lfric", status=3)["verdict"] == "unsupported"
    )


def test_lfric_reductions_on_data_of_either_sign():
    Path("signs.py").write_text(SIGNS)
    np.savez("in.npz", a=np.arange(1.0, 13).reshape(3, 2, 2), **dict.fromkeys(RESULTS, 7.0))
    report = plumbline("verify", "signs.py", "--inputs=in.npz", *LFRIC_FORMS, status=1)
    serial, openmp, reproducible = report["stencils"][0]["results"]
    assert {field["name"] for field in serial["fields"]} == {"least_up", "most_down"}
    assert {field["name"] for field in reproducible["fields"]} == {"least_up", "most_up", "least_down", "most_down"}
    assert openmp["verdict"] == "refused" and "DataRace" in openmp["message"] and "MIN(" in openmp["message"]


def write_stencil(parameters, value):
    body = f"    with computation(PARALLEL), interval(...):\n        out = {value}\n"
    Path("one.py").write_text(f"LEAST = -9223372036854775807 - 1\ndef one({parameters}):\n{body}")


def test_the_least_integer_is_written_as_fortran_takes_it():
    write_stencil("out: Field[int]", "LEAST")
    assert plumbline("verify", "one.py", "-b", "psyclone:none")["verdict"] == "identical"


def test_what_the_translation_lacks_is_no_fault_of_psyclone():
    write_stencil("out: Field[float]", "(-0.5) ** 2.0")
    assert plumbline("verify", "one.py", "-b", "psyclone:all", status=3)["verdict"] == "unsupported"
    write_stencil("out: Field[int]", "1")
    assert plumbline("verify", "one.py", "-b", "psyclone:lfric", status=3)["verdict"] == "unsupported"
