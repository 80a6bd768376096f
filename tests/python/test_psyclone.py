"""The Fortran emitter against the oracle, and the real PSyclone."""

from pathlib import Path

from conftest import CASES, plumbline, verdicts

SUMS = """
def sums(a: Field[float], b: Field[float], out: Field[float], s: Scalar[float], dt: float):
    with computation(PARALLEL), interval(...):
        t = dt * a + b
        out = abs(t - 1.5) / b
        s = reduce_sum(t * out, over=IJK)
"""


def test_the_emitter_is_right_in_both_forms():
    found = verdicts(plumbline("verify", CASES, "-b", "psyclone:none,form=loops", "-b", "psyclone:none,form=arrays"))
    assert {verdict for each in found.values() for verdict in each} <= {"identical", "within-bounds"}
    campaign = ["--language=gtscript", "--programs=30", "--jobs=1", "--out=c"]
    assert plumbline("fuzz", "-b", "psyclone:none", *campaign)["passed"] >= 25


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
    backends = [f"--backend=psyclone:lfric,parallel={how}" for how in ("serial", "openmp", "reproducible")]
    plumbline("verify", "sums.py", *backends, "--domain=5,4,3")
    assert (
        plumbline("verify", CASES / "while-inside-branch", "-b", "psyclone:lfric", status=3)["verdict"] == "unsupported"
    )
