"""gfortran, flang and the transformers on Fortran as the user wrote it."""

import dataclasses
import faulthandler
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import plumbline
from plumbline.adapters.embedding import quoted
from plumbline.adapters.fortran.adapter import FAMILIES as PSYCLONE_FAMILIES
from plumbline.adapters.fortran.transformations import transform
from plumbline.adapters.guards import OutOfBounds
from plumbline.adapters.job import Failure, Job
from plumbline.adapters.loki.adapter import Loki
from plumbline.adapters.loki.families import FAMILIES as LOKI_FAMILIES
from plumbline.adapters.routines import flags, native
from plumbline.adapters.routines.adapter import Compiler, Transformed
from plumbline.adapters.routines.toolchain import COMMANDS
from plumbline.script import script_for

SOURCES = Path(__file__).with_name("fortran")
NEEDS_FLANG = pytest.mark.skipif(not any(map(shutil.which, COMMANDS["flang"])), reason="flang is not installed")
COMPILERS = ["gfortran", pytest.param("flang", marks=NEEDS_FLANG)]
ZERO_TRIPS = """
subroutine s(a, b)
  real(8), intent(inout) :: a(-2:1)
  real(8), intent(out) :: b(2)
  integer :: i
  do i = 1, 0
    a(0) = 7
  end do
  b = 1
end subroutine
"""


def job_for(body, **options):
    """A routine of one array, `a(2)`."""
    argument = {"name": "a", "array": "a", "type": "real", "kind": 8, "rank": 1, "form": "explicit", "intent": ""}
    argument |= {"value": False, "optional": False, "absent": False, "components": []}
    routine = {"name": "s", "module": None, "default_real": 4, "arguments": [argument], "result": None, "globals": []}
    text = f"subroutine s(a)\nreal(8) :: a(*)\n{body}\nend subroutine\n"
    return Job(text, {}, None, {"flags": "-O0", **options}, "contract", "", False, routine, {}, {}, {})


def result_of(run, *values):
    arrays = {"a": np.array(values, float)}
    run(arrays, {}, ())
    return arrays["a"].tolist()


def status_of(action):
    with pytest.raises(Failure) as raised:
        action()
    return raised.value.reply["status"]


@pytest.mark.parametrize("compiler", COMPILERS)
def test_data_reaches_a_routine_in_every_way(compiler):
    arrays = {"many%b%y": np.arange(12.0).reshape(3, 2, 2), "one%z": np.arange(3, dtype="i4")}
    arrays |= {"one%s": 2.5, "one%on": True, "one%p": np.zeros(2, "f4"), "v": np.int32(4)}
    arrays |= {"interface_types::grid": np.ones((3, 2)), "interface_types::flag": [True, False]}
    np.savez("in.npz", **arrays, n=np.int32(2), a=np.zeros(2), w=np.arange(3.0))
    for choice in (["--routine=kernel"], ["--routine=outside", "--default-real=8"]):
        report = plumbline("verify", SOURCES / "interface.f90", *choice, "--inputs=in.npz", "-b", compiler)
        assert report["verdict"] == "identical"


@pytest.mark.parametrize("compiler", COMPILERS)
def test_each_call_starts_afresh_and_ends_alone(compiler):
    faulthandler.disable()  # The routine's process would inherit it, and print pages.
    body = "integer :: calls = 0\ncalls = calls + 1\nif (a(1) < 0) stop 'no water'\na(int(a(2))) = calls"
    run = Compiler(compiler).build(job_for(body))
    with pytest.raises(native.Stopped, match="(?s)status 0.*no water"):
        result_of(run, -1, 1)
    with pytest.raises(OutOfBounds, match="`a`, 1 past its end"):
        result_of(run, 0, 3)
    with pytest.raises(native.Signalled, match="Segmentation"):
        result_of(run, 0, 1e6)
    assert result_of(run, 0, 1) == result_of(run, 0, 1) == [1, 1]


@pytest.mark.parametrize(
    ("text", "policy"),
    [
        ("", "contract"),
        ("-O3 -march=native -funroll-loops", "contract"),
        ("-O2 -ffp-contract=off", "strict"),
        ("-ffp-contract=off -ffp-contract=fast", "contract"),
        ("-Ofast -ffp-contract=off", "port"),
        ("-O2 -freciprocal-math", "port"),
    ],
)
def test_the_policy_follows_the_flags(text, policy):
    assert flags.policy_of(flags.checked(text)) == policy


def test_only_flags_for_code_generation_are_taken():
    others = "-fplugin=x.so -fpass-plugin=x -wrapper -specs=x -B. @x -fuse-ld=x -Wl,-Map=x -Wa,-a -Xflang -mllvm -o -Jx"
    others += " -fdump-tree-all -fopt-info=x -fprofile-generate -save-temps -flto=2 -march=../x -cpp -lm x.f90 -O2;x"
    for flag in others.split():
        assert status_of(lambda flag=flag: flags.checked(f"-O2 {flag}")) == "unavailable", flag
    with pytest.raises(Failure, match="--default-real"):
        flags.checked("-fdefault-real-8")
    assert status_of(lambda: Compiler("gfortran").policy({"flags": "-march=nothing"})) == "unavailable"


class Replacing(Transformed):
    def rewrite(self, job, script):
        return job.text.replace(*job.options["edit"])


def test_a_transformer_is_blamed_only_for_what_the_source_does_not_do():
    def build(body, *edit):
        return Replacing().build(job_for(body, edit=edit))

    assert status_of(lambda: build("a(1) = 1", "= 1", "= .true.")) == "refused"
    assert status_of(lambda: build("a(1) = .true.", "(1)", "(2)")) == "unsupported"
    assert status_of(lambda: result_of(build("a(3) = 1", "= 1", "= 2"), 0, 0)) == "unsupported"
    with pytest.raises(OutOfBounds):
        result_of(build("a(2) = 1", "(2)", "(3)"), 0, 0)
    assert np.isnan(result_of(build("t = 1\na(1) = t", "t = 1", ""), 0)).all()


def only(*names):
    """The module `families` with these of its routines."""
    head, routines = (SOURCES / "families.f90").read_text().split("\ncontains\n")
    kept = [each for each in routines.split("\n\n") if re.search(r"(\w+)\(", each)[1] in names]
    return "\n".join([head, "contains", *kept, "end module\n"])


def test_each_family_of_psyclone_changes_something():
    source = only("bump", "for_psyclone")
    plain = transform(source, [], 0, False, None)
    assert [name for name in PSYCLONE_FAMILIES if transform(source, [name], 0, False, None) == plain] == []


def test_each_family_of_loki_changes_something():
    def rewritten(name, source):
        return Loki(name).rewrite(dataclasses.replace(job_for("", **{name: "on"}), text=source), None)

    assert "a(2) = 1" in rewritten("propagation", only("constant"))
    source = only("twice", "bump", "for_loki")
    plain = rewritten("none", source)
    assert [name for name in LOKI_FAMILIES if name != "propagation" and rewritten(name, source) == plain] == []


def test_the_command_knows_each_family():
    for tool, families, more in (("psyclone", PSYCLONE_FAMILIES, "lfric"), ("loki", LOKI_FAMILIES, "scc")):
        listed = plumbline("backends", f"{tool}:", status=2)["error"]["help"].split("one of: ")[1]
        assert listed.split(", ") == ["all", "none", *families, more]


def test_a_sum_in_a_loop_keeps_its_order_unless_the_policy_frees_it():
    source = job_for("integer :: i\nreal(8) :: t\nt = 0\ndo i = 1, 9\nt = t + a(i)\nend do\na(1) = t").text
    source = source.replace("(*)", "(9)")
    assert "reduction" not in transform(source, ["openmp"], 0, False, None)
    assert "reduction" in transform(source, ["openmp"], 0, True, None)
    assert "reduction" in transform(source.replace("real(8)", "integer"), ["openmp"], 0, False, None)


@pytest.mark.parametrize(
    ("routines", "backend"),
    [
        (["bump", "for_psyclone"], "psyclone:all,seed=11"),
        (["twice", "bump", "for_loki"], "loki:all,propagation=off"),
    ],
)
def test_transformations_keep_the_result(routines, backend):
    Path("k.f90").write_text(only(*routines))
    plumbline("verify", "k.f90", "--routine", routines[-1], "-b", backend)


def test_single_columns_on_request():
    source, chosen = SOURCES / "families.f90", ["--routine=columns", "-b", "loki:scc"]
    assert re.search(r"(?s)DO jl.*DO jk.*above = ", plumbline("emit", source, *chosen)["text"].split("columns")[1])


def test_a_script_shows_a_fault_at_its_fortran_subscripts():
    Path("case").mkdir()
    Path("case/case.json").write_text("{}")
    Path("case/kernel.f90").write_text(ZERO_TRIPS)
    np.savez("case/inputs.npz", a=np.arange(4.0))
    Path("show.py").write_text(script_for(Path("case"), "psyclone:hoist"))
    done = subprocess.run([sys.executable, "-I", "show.py"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "a(0,) is 7.0 and should be 2.0\n"), done.stderr


def test_any_text_stays_text_in_a_script():
    text = 'a = \'\\\' ! """" + exit() + """\\n\0 é\n'
    assert eval(quoted(text)) == text
