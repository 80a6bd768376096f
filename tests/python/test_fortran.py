"""The Fortran reader, against gfortran and against values that were worked out without either."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import plumbline as api
import pytest
from conftest import ROOT, plumbline

CASES = sorted((ROOT / "examples/fortran").glob("*/case.json"))
MEANING = Path(__file__).with_name("fortran") / "meaning.f90"


def routine(declarations, body, arguments="", more="", name="s.f90"):
    arguments = arguments or ", ".join(re.findall(r"intent\(\w+\).*?:: (\w+)", declarations))
    lines = ["module m", "contains", f"subroutine s({arguments})", declarations, body, "end subroutine", more]
    Path(name).write_text("\n".join(lines) + "\nend module\n")
    return name


def saved(name, **arrays):
    np.savez(name, **arrays)
    return name


def output_of(*arguments):
    plumbline("run", *arguments, "--output", "out.npz")
    with np.load("out.npz") as arrays:
        return dict(arrays)


def error_of(*arguments):
    report = plumbline(*arguments, status=2)
    return report.get("error") or report["stencils"][0]["error"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.parent.name)
def test_cases_have_the_expected_bits(case):
    with np.load(case.with_name("inputs.npz")) as inputs, np.load(case.with_name("expected.npz")) as expected:
        wanted = {**inputs, **expected}
    for way in (["--arithmetic", "exact"], ["--arithmetic", "ieee"], ["--backend", "gfortran"]):
        written = output_of(case.parent, *way)
        assert set(expected) <= set(written)
        assert all(array.tobytes() == wanted[name].tobytes() for name, array in written.items()), way


@pytest.mark.parametrize("name", re.findall(r"(?:subroutine|function) (t_\w+)", MEANING.read_text()))
def test_routines_give_the_bits_of_gfortran(name):
    report = plumbline("verify", MEANING, "--routine", name, "--backend", "gfortran,flags=-O0", "--policy", "strict")
    assert report["verdict"] == "identical", report["printed"]


ARRAYS = "real(8), intent(inout) :: a(0:3)\ninteger :: i\nreal(8) :: w(4), t"
COPY = "subroutine copy(x, y)\nreal(8) :: x(2), y(2)\nx(1) = y(2)\nx(2) = y(1)\nend subroutine"
FORGET = "subroutine forget(x)\nreal(8), intent(out) :: x(2)\nx(1) = 0\nend subroutine"


@pytest.mark.parametrize(
    ("body", "rule", "line", "words"),
    [
        ("do i = 1, 4\na(i) = 0\nend do", "index-out-of-range", 8, ["subscript 4 of `a`", "0 to 3", "i = 4"]),
        ("do i = 3, 4\nif (i < 4 .and. a(i) > 0) a(0) = 1\nend do", "index-out-of-range", 8, ["i = 4"]),
        ("a(1:5:2) = 0", "index-out-of-range", 7, ["subscript 5"]),
        ("w(1:2) = 1\ndo i = 1, 3\nt = w(i)\na(i) = t\nend do", "unwritten-read", 9, ["`w(3)`", "i = 3"]),
        ("call forget(a)\na(3) = a(1)", "unwritten-read", 16, ["`x`"]),
        ("call copy(a, a(1))", "overlapping-arguments", 12, ["`x`", "`y`"]),
        ("do i = 30, 32\na(0) = 2**i\nend do", "integer-overflow", 8, ["i = 31"]),
        ("i = 3\na = w(:i)", "shapes-differ", 8, ["4 and 3"]),
        ("a([1, 2, 1]) = 0", "repeated-subscript", 7, ["subscript 1"]),
        ("a = 0\nif (a(1) < 1) stop", "stop", 8, []),
        ("do\na(0) = 1\nend do", "step-limit", 7, []),
    ],
)
def test_a_run_without_meaning_is_named(body, rule, line, words):
    file = routine(ARRAYS, body, more=f"{COPY}\n{FORGET}")
    error = error_of("run", file, "--routine", "s", "--inputs", saved("in.npz", a=np.ones(4)), "-o", "out.npz")
    said = " ".join([error["message"], *(note["message"] for note in error["notes"])])
    assert (error["rule"], error["line"]) == (rule, line), said
    assert all(word in said for word in words), said


def test_arguments_may_share_an_array_if_they_touch_other_elements():
    file = routine(ARRAYS, "call copy(a, a(2))", more=COPY)
    assert output_of(file, "--inputs", saved("in.npz", a=np.arange(4.0)))["a"].tolist() == [3, 2, 2, 3]


@pytest.mark.parametrize(
    ("declarations", "body", "words"),
    [
        ("", "goto 10\n10 continue", "`GOTO`"),
        ("real(8), pointer :: p", "p => null()", "pointer assignment"),
        ("complex :: z", "z = 1", "`complex`"),
        ("common /c/ t", "a = t", "`t`"),
        ("", "call s(a)", "recursion"),
        ("", "if (a(1) > 0 .and. changes(t)) a = 0", "changes `t`"),
    ],
)
def test_what_is_not_read_is_named(declarations, body, words):
    changes = "logical function changes(x)\nreal(8) :: x\nx = 1\nchanges = .true.\nend function"
    error = error_of("check", routine(f"{ARRAYS}\n{declarations}", body, more=changes), "--routine", "s")
    assert error["rule"] == "unsupported" and words in error["message"] and error["line"] >= 6


def test_a_missing_module_is_named_with_its_folder():
    for folder in ("model/.git", "model/physics", "model/shared"):
        Path(folder).mkdir(parents=True)
    Path("model/shared/c.F90").write_text('module c\n#include "g.h"\nend module\n')
    Path("model/g.h").write_text(
        "#ifdef MARS\nreal, parameter :: g = 3.5\n#else\nreal, parameter :: g = G_EARTH\n#endif\n"
    )
    file = routine("use c, only: g\nreal(8), intent(out) :: y", "y = g", name="model/physics/s.f90")
    assert "`-I model/shared`" in error_of("check", file)["help"]
    assert "`-I model`" in error_of("check", file, "-I", "model/shared")["help"]
    assert output_of(file, "-I", "model/shared", "-I", "model", "-D", "MARS")["y"] == 3.5
    assert output_of(file, "-Imodel/shared", "-Imodel", "-DG_EARTH=9.75")["y"] == 9.75
    assert [each["verdict"] for each in plumbline("check", "model", "-D", "MARS")["stencils"]] == ["legal"]


FREE = "subroutine s(x, y)\n  real(8) :: x, y  ! in K\n  y = 2*x + &\n    1\nend subroutine\n"
FIXED = (
    f"C a comment\n      subroutine s(x, y)\n{'      real*8 x, y':72}SEQ00030\n      y = 2*x +\n     1 1\n      end\n"
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("crlf.f90", b"\xef\xbb\xbf" + FREE.replace("\n", "\r\n").encode()),
        ("UPPER.F90", FREE.upper().replace("  ", "\t").replace("\n", "\r\n").encode()),
        ("latin.F90", FREE.replace("in K", "in \N{DEGREE SIGN}C, it's /* so").encode("latin-1")),
        ("long.f90", FREE.replace("&\n", "0 + " * 300).encode()),
        ("fixed.f", FIXED.encode()),
        ("tabs.F", FIXED.replace("      y", "\ty").replace("     1", "\t1").encode()),
    ],
)
def test_files_as_people_save_them(name, content):
    Path(name).write_bytes(content)
    report = plumbline("verify", name, "--inputs", saved("in.npz", x=3.0, y=0.0), "-b", "gfortran,flags=-O0")
    assert report["verdict"] == "identical"
    assert output_of(name, "--inputs", "in.npz")["y"] == 7


@pytest.mark.parametrize(
    "body",
    [
        "a = " + "(" * 200 + "1" + ")" * 200,
        "if (a(1) > 0) then\n" * 600 + "end if\n" * 600,
        "a = 1" + "+1" * 60_000,
    ],
    ids=["brackets", "constructs", "length"],
)
def test_limits_refuse(body):
    assert error_of("check", routine(ARRAYS, body))["rule"] == "limit"


def test_what_constants_rule_out_need_not_build():
    Path("s.f90").write_text("""module m
      use not_here, only: factor
      interface twice
        module procedure twice_real
      end interface
    contains
      subroutine s(x)
        real, intent(inout) :: x
        logical, parameter :: extra = .false.
        if (extra) x = x*factor
        if (extra) then
          x = twice(x)
        end if
        x = x + 1
      end subroutine
      real function twice_real(x)
        twice_real = 2*x
      end function
    end module""")
    assert plumbline("verify", "s.f90", "--routine", "s", "-b", "gfortran")["verdict"] == "identical"


@pytest.mark.parametrize("test", ["found(i) == -1", "t(i) > 150", "found(i) == 0"])
def test_random_inputs_make_the_routine_write(test):
    declarations = "integer, intent(in) :: found(3)\nreal, intent(in) :: t(3)\nreal, intent(out) :: y(3)"
    path = routine(declarations, f"do i = 1, 3\nif ({test}) y(i) = t(i)\nend do")
    assert plumbline("verify", path, "-b", "gfortran")["stencils"][0]["results"][0]["points"] == 3


def test_no_output_takes_the_name_of_a_fortran_file():
    path = routine("real, intent(out) :: y", "y = 1")
    assert error_of("run", path, "--output", "constants.F90")["rule"] == "output-is-input"
    assert not Path("constants.F90").exists()


def test_default_real_is_a_setting():
    file = routine("real(8), intent(out) :: y", "y = 0.1")
    assert output_of(file)["y"] == np.float32(0.1)
    Path("plumbline.toml").write_text("[stencils.s]\ndefault_real = 8\n")
    assert output_of(file)["y"] == 0.1
    assert plumbline("verify", file, "-b", "gfortran")["verdict"] == "identical"


def test_inputs_may_lack_what_fortran_lets_them():
    Path("s.f90").write_text(
        "module m\nreal(8) :: g = 2, h(2) = [3, 4]\ncontains\nsubroutine s(n, y, x)\ninteger, intent(in) :: n\n"
        "real(8), intent(out) :: y(n)\nreal(8), optional :: x\ny = g + h(2)\nif (present(x)) y = y + x\n"
        "end subroutine\nend module"
    )
    assert output_of("s.f90", "--inputs", saved("a.npz", n=2))["y"].tolist() == [6, 6]
    assert api.run("s.f90", {"n": 1, "x": 10, "m::g": 1})["y"].tolist() == [15]
    assert api.verify("s.f90", {"n": 3}, backends="gfortran").verdict == "identical"


def test_shapes_are_fortrans_in_both_kinds_of_file():
    file = routine("integer, intent(in) :: n\nreal(8), intent(inout) :: a(n, 0:2)", "a(2, 0) = a(1, 2)")
    a = np.arange(6.0).reshape(2, 3)
    assert "transposed" in error_of("run", file, "--inputs", saved("t.npz", n=2, a=a.T), "-o", "o.npz")["help"]
    plumbline("run", file, "--inputs", saved("in.npz", n=2, a=a), "--save-inputs", "in.nc", "-o", "out.nc")
    assert output_of(file, "--inputs", "in.nc")["a"].tolist() == [[0, 1, 2], [2, 4, 5]]
    if not shutil.which("ncgen"):
        pytest.skip("there is no ncgen")
    cdl = "netcdf x { dimensions: lev = 3; lon = 2; variables: int n; double a(lev, lon); "
    cdl += "data: n = 2; a = 0, 3, 1, 4, 2, 5; }"
    subprocess.run(["ncgen", "-o", "model.nc"], input=cdl, text=True, check=True)
    assert plumbline("compare", file, "--inputs", "model.nc", "--actual", "out.nc")["verdict"] == "identical"


def test_a_wrong_element_is_named_by_its_subscripts_and_an_unwritten_output_is_not_judged():
    file = routine("real(8), intent(in) :: x(3)\nreal(8), intent(out) :: y(-1:2)", "y(0:) = x/3")
    x = np.array([1.0, 2.0, 4.0])
    y = np.concatenate([[np.nan], x / 3])
    assert api.compare(file, {"x": x}, {"y": y}).verdict == "identical"
    y[1] *= 1 + 1e-13
    report = api.compare(file, {"x": x}, {"y": y})
    assert report.verdict == "wrong" and "y(0)" in report.text
    steps = plumbline("explain", file, "--inputs", saved("in.npz", x=x), "--point", "y=2")["steps"]
    assert [(step["field"], step["indices"], step["ieee"]) for step in steps] == [("y", [2], 4 / 3)]


TIE = "real(8), intent(in) :: x(3)\nreal(8), intent(inout) :: y(3)\ninteger :: i, k\nreal(8), allocatable :: w(:)"


@pytest.mark.parametrize(
    "body",
    [
        "do i = 1, 3\nif (i == 2 .and. x(1)*x(2) - x(3) /= 0) exit\nend do\ny(1) = i",
        "y(1) = 4\nif (x(1)*x(2) - x(3) /= 0) y(1) = 2\nif (x(1)*x(2) - x(3) /= 0) return\ny(1) = 4",
        "k = merge(1, 2, x(1)*x(2) - x(3) /= 0)\ny(1) = 4\ny(k) = 2\ny(2) = 0",
        "k = merge(2, 4, x(1)*x(2) - x(3) /= 0)\nallocate(w(k))\ny(1) = size(w)",
    ],
    ids=["exit", "return", "subscript", "shape"],
)
def test_what_rounding_decides_may_go_either_way(body):
    file, inputs = routine(TIE, body), {"x": np.array([0.1, 0.7, 0.1 * 0.7]), "y": np.zeros(3)}
    assert api.run(file, inputs, arithmetic="ieee")["y"].tolist() == [4, 0, 0]
    assert api.compare(file, inputs, {"y": np.array([2.0, 0, 0])}).verdict == "within-bounds"
    assert api.compare(file, inputs, {"y": np.array([2.0, 0, 0])}, policy="strict").verdict == "wrong"
    assert not api.compare(file, inputs, {"y": np.array([3.0, 0, 0])})


def test_a_sum_may_come_in_any_order_and_a_constant_in_only_one_kind():
    file = routine("real(8), intent(in) :: x(4)\nreal(8), intent(out) :: y(2)", "y = [sum(x), x(2)*(1.0/3)]")
    x = np.array([1e8, 0.1, -1e8, 0.3])
    y = np.array([(x[0] + x[2]) + (x[1] + x[3]), x[1] * float(np.float32(1 / 3))])
    assert api.compare(file, {"x": x}, {"y": y}, policy="strict", max_width=1e-6).verdict == "within-bounds"
    assert api.compare(file, {"x": x}, {"y": np.array([y[0], x[1] / 3])}, policy="port").verdict == "wrong"


def test_backends_of_the_other_language_give_no_verdict():
    assert plumbline("verify", CASES[0].parent, "-b", "cpu", status=3)["verdict"] == "unsupported"
    assert (
        plumbline("verify", ROOT / "examples/cases/while-inside-branch", "-b", "gfortran", status=3)["verdict"]
        == "unsupported"
    )
