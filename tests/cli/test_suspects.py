"""`explain --actual` and `explain --against`: from results that differ to the line."""

import shutil
from fractions import Fraction

import numpy as np
from support import HEADER, ROOT, CommandTest, load

STENCIL = (
    HEADER
    + """from gt4py.cartesian.gtscript import exp
RD = 287.04

@gtscript.function
def limited(x, most):
    return min(x, most)

@gtscript.stencil(backend="numpy")
def column(t: Field, q: Field, p: Field, flux: Field, rho: Field, rain: Field, dry: Field):
    with computation(PARALLEL), interval(...):
        dry = 2.0 * p
        virtual = t * (1.0 + 0.608 * q)
        rho = p / (RD * virtual)
        excess = q - 0.3 * exp(t) + 0.07 * (q[1, 0, 0] - q)
        if excess > 0.25:
            excess = limited(excess, 0.7)
        t = t + excess * 0.11
        rain = rho * excess + t / RD
    with computation(FORWARD):
        with interval(0, 2):
            flux = rain
        with interval(2, None):
            flux = 0.9 * flux[0, 0, -1] + rain
"""
)
# What is mistyped, as what, and part of the hypothesis.
SLIPS = [
    ("0.608 * q", "0.6080001 * q", "as if 0.608 were 0.6080001"),
    ("0.608 * q", "0.6079999804496765 * q", "rounded to float32"),
    ("RD = 287.04", "RD = 287.05", "`RD` were 287.05, not 287.04, wherever it is used"),
    ("= t * (1.0 + 0.608 * q)", "= float64(float32(t * (1.0 + 0.608 * q)))", "in float32"),
    ("flux[0, 0, -1]", "flux[0, 0, -2]", "read at [0, 0, -2]"),
    ("interval(2, None)", "interval(3, None)", "interval(3, None)"),
    ("excess > 0.25", "excess < 0.25", "`>` were `<"),
    ("excess > 0.25", "excess > 0.9", "0.25 were 0.9"),
    ("t + excess", "t - excess", "`+` were `-`"),
    ("rho * excess + t / RD", "rho * excess * t / RD", "`+` were `*`"),
    ("min(x, most)", "max(x, most)", "`min` were `max`"),
    ("p / (RD * virtual)", "q / (RD * virtual)", "`p` were `q`"),
    (" + t / RD", "", "`t / RD` were missing"),
    ("        t = t + excess * 0.11", "        t = t", "missing"),
]
ROUTINE = """subroutine adjust(ncol, nlev, p, t, q)
  integer, intent(in) :: ncol, nlev
  real(8), intent(in) :: p(ncol, nlev)
  real(8), intent(inout) :: t(ncol, nlev), q(ncol, nlev)
  real(8) :: saturated, excess(ncol)
  integer :: i, k
  do k = 2, nlev
    do i = 1, ncol
      saturated = 0.3d0*exp(t(i, k))/p(i, k)
      excess(i) = max(q(i, k) - saturated, 0d0)/2
      t(i, k) = t(i, k) + 2.5d0*excess(i)
    end do
    do i = 1, ncol
      q(i, k) = q(i, k) - excess(i) &
                + 0.01d0*q(i, k - 1)*t(i, k)
    end do
  end do
end subroutine
"""
PORT = (
    HEADER
    + """from gt4py.cartesian.gtscript import exp

@gtscript.stencil(backend="numpy")
def adjust(p: Field, t: Field, q: Field):
    with computation(FORWARD), interval(1, None):
        growth = exp(t) * 0.3
        qs = growth * (1.0 / p)
        surplus = 0.5 * max(q - qs, 0.0)
        t += surplus * 2.5
        q += 0.01 * t * q[0, 0, -1] - surplus
"""
)


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1


class SuspectTest(CommandTest):
    def start(self, name, text, *options):
        self.name, self.text = name, text
        (self.folder / name).write_text(text)
        saved = ["--save-inputs", "in.npz", "-o", "ieee.npz"]
        domain = self.json("run", name, *options, "--arithmetic", "ieee", *saved)["domain"]
        self.call = ["--inputs", "in.npz", *(["--domain", ",".join(map(str, domain))] if domain else [])]

    def slipped(self, old, new):
        self.assertEqual(self.text.count(old), 1, old)
        (self.folder / f"slipped_{self.name}").write_text(self.text.replace(old, new))
        return f"slipped_{self.name}"

    def explained(self, old, new, *how, status=1):
        self.plumbline("run", self.slipped(old, new), *self.call, *(how or ["--arithmetic", "ieee"]), "-o", "out.npz")
        return self.json("explain", self.name, *self.call, "--actual", "out.npz", status=status)

    def assert_first(self, report, old, said):
        first = report["suspects"][0]
        self.assertEqual((first["file"], first["line"]), (self.name, line_of(self.text, old)), report["printed"])
        self.assertIn(said, first["hypothesis"])
        self.assertTrue(first["reproduces"], report["printed"])


class StencilTest(SuspectTest):
    def setUp(self):
        super().setUp()
        self.start("s.py", STENCIL, "--domain", "6,5,8")

    def test_each_kind_of_slip_is_found_and_named(self):
        for old, new, said in SLIPS:
            with self.subTest(new):
                report = self.explained(old, new)
                self.assert_first(report, old, said)
                self.assertEqual(report["suspects"][0]["support"], "same-bits")

    def test_a_stale_value_is_found_where_it_is_read(self):
        update, use = "        t = t + excess * 0.11\n", "        rain = rho * excess + t / RD\n"
        self.assert_first(self.explained(update + use, use + update), use, "`t` still had its value from before")

    def test_a_slip_is_found_in_a_build_that_rounds_otherwise(self):
        for old, new, said in SLIPS[0], SLIPS[8]:
            self.assert_first(self.explained(old, new, "--backend", "cpu"), old, said)

    def test_a_slip_without_a_hypothesis_is_ranked_and_not_claimed(self):
        report = self.explained("excess * 0.11", "sqrt(q) * exp(-p)")
        self.assertFalse(any(suspect["reproduces"] for suspect in report["suspects"]))
        self.assertIn("no hypothesis was shown to reproduce the file", report["printed"])
        self.assertIn(line_of(STENCIL, "excess * 0.11"), [suspect["line"] for suspect in report["suspects"][:3]])

    def test_one_more_wrong_point_in_any_column_ends_the_claim(self):
        self.explained(*SLIPS[8][:2])
        for column in (0, 0), (3, 2), (5, 4):
            arrays = load(self.folder / "out.npz")
            arrays["dry"][(*column, 3)] *= 1 + 1e-12
            report = self.json("explain", "s.py", *self.call, "--actual", self.save("worse.npz", **arrays), status=1)
            self.assertFalse(any(suspect["reproduces"] for suspect in report["suspects"]), report["printed"])
            self.assertEqual(report["suspects"][0]["line"], line_of(STENCIL, SLIPS[8][0]))

    def test_a_result_that_passes_is_put_down_to_its_liberty(self):
        report = self.explained("t / RD", "t * (1.0 / RD)", status=0)
        self.assertEqual(report["verdict"], "within-bounds")
        self.assert_first(report, "t / RD", "reciprocal")

    def test_an_fma_is_told_by_its_bits(self):
        file = self.stencil("a: Field, b: Field, out: Field", "out = a * b - 1.0")
        a, b = np.random.default_rng(0).uniform(0.5, 1.5, (2, 4, 3, 5))
        fused = np.vectorize(lambda x, y: float(Fraction(x) * Fraction(y) - 1))(a, b)
        call = ["--inputs", self.save("in.npz", a=a, b=b, out=0 * a), "--actual", self.save("out.npz", out=fused)]
        for policy, status in ("contract", 0), ("strict", 1):
            first = self.json("explain", file, *call, "--policy", policy, status=status)["suspects"][0]
            self.assertEqual((first["kind"], first["support"]), ("fma", "same-bits"))

    def test_identical_results_have_no_suspect(self):
        report = self.json("explain", "s.py", *self.call, "--actual", "ieee.npz")
        self.assertEqual((report["verdict"], report["suspects"]), ("identical", []))

    def test_the_report_leads_with_the_answer_and_has_causes_before_effects(self):
        report = self.explained(*SLIPS[0][:2])
        self.assertEqual([field["name"] for field in report["fields"]], ["rho", "rain", "flux"])
        compared = self.json("compare", "s.py", *self.call, "--actual", "out.npz", status=1)
        self.assertEqual([field["name"] for field in compared["fields"]], ["rho", "rain", "flux"])
        self.plumbline("explain", "s.py", *self.call, "--actual", "out.npz", "--html", "r.html", status=1)
        page = (self.folder / "r.html").read_text()
        for text, parts in (
            (report["printed"], ["wrong", "as if 0.608", "virtual = t", "`rho` is wrong", "right: t, dry"]),
            (page, ["as if 0.608", "<mark>0.608</mark>", "<code>rho</code>", 'class="wrong4"', "<summary>"]),
        ):
            places = [text.index(part) for part in parts]
            self.assertEqual(places, sorted(places))

    def test_source_text_stays_text_in_the_page(self):
        self.start("s.py", STENCIL.replace("0.608 * q)", "0.608 * q)  # <script>"), "--domain", "6,5,8")
        self.explained(*SLIPS[0][:2])
        self.plumbline("explain", "s.py", *self.call, "--actual", "out.npz", "--html", "r.html", status=1)
        self.assertIn("# &#60;script&#62;", (self.folder / "r.html").read_text())

    def test_two_sources_part_at_the_slip(self):
        for old, new, _ in SLIPS[0], SLIPS[4], SLIPS[6], SLIPS[8], SLIPS[11]:
            with self.subTest(new):
                report = self.json("explain", "s.py", *self.call, "--against", self.slipped(old, new), status=1)
                lines = [report["parting"][side]["line"] for side in ("own", "other")]
                self.assertEqual(lines, [line_of(STENCIL, old)] * 2, report["printed"])
        self.assertIsNone(
            self.json("explain", "s.py", "--against", self.slipped("t / RD", "t * (1.0 / RD)"))["parting"]
        )

    def test_options_that_do_not_go_together_are_refused(self):
        self.assertIn("--point", self.refusal("explain", "s.py", "--actual", "ieee.npz", "--point", "t=0,0,0"))
        self.assertIn("--actual", self.refusal("explain", "s.py", "--html", "r.html"))
        self.assertIn("--pair", self.refusal("explain", "s.py", "--against", "s.py", "--pair", "t=nothing"))
        self.assertIn("--against-with", self.refusal("explain", "s.py", "--against", "s.py", "--against-with=--nope"))


class MeshTest(SuspectTest):
    def test_slips_in_operators_scans_and_domains(self):
        self.start("mixing.py", (ROOT / "examples/next/mixing.py").read_text())
        for old, new, said in (
            ("0.1 * neighbor", "0.12 * neighbor", "0.1 were 0.12"),
            ("q + above[1]", "q - above[1]", "`+` were `-`"),
            ("K: (0, levels)", "K: (0, levels - 1)", "`levels` were 1 less"),
        ):
            with self.subTest(new):
                self.assert_first(self.explained(old, new), old, said)


class FortranTest(SuspectTest):
    def setUp(self):
        super().setUp()
        if not (ROOT / ".venv").exists() or not shutil.which("gfortran"):
            self.skipTest("it needs fparser and gfortran")

    def test_slips_in_a_routine_that_is_cut_to_columns(self):
        self.start("adjust.f90", ROUTINE, "--range", "ncol=400", "--range", "nlev=130")
        for old, new, said in (
            ("2.5d0*", "2.501d0*", "were 2.501"),
            ("q(i, k - 1)", "q(i, k)", "`k - 1` were 1 more"),
            ("k = 2, nlev", "k = 2, nlev - 1", "`nlev` were 1 less"),
        ):
            with self.subTest(new):
                report = self.explained(old, new)
                self.assert_first(report, old, said)
                self.assertLess(report["search"]["whole_runs"], 40)

    def test_a_stale_array_is_found_across_loops(self):
        self.start("adjust.f90", ROUTINE)
        text = ROUTINE.replace("excess(ncol)", "excess(ncol), old(ncol, nlev)").replace("*t(i, k)\n", "*old(i, k)\n")
        report = self.explained(ROUTINE, text.replace("  do k", "  old = t; do k"))
        self.assert_first(report, "+ 0.01d0", "`t(i, k)` still had its value")

    def test_sources_without_a_temporary_in_common_part_before_their_output(self):
        start = HEADER + "def f(t: Field, p: Field, q: Field):\n    with computation(PARALLEL), interval(...):\n"
        for factor, first in ("exp(t)", "x"), ("exp(t / (t + 1.0))", "s"):
            own = [f"s = 0.6 * 611.0 * {factor} / p", "x = 0.5 * (q - s)", "q -= x"]
            other = [f"e = 611.0 * {factor}", "y = 0.5 * (q - 0.6001 * e / p)", "q -= y"]
            for name, lines in ("a.py", own), ("b.py", other):
                (self.folder / name).write_text(start + "".join(f"        {line}\n" for line in lines))
            parting = self.json("explain", "a.py", "--range", "p=1e4:2e4", "--against", "b.py", status=1)["parting"]
            self.assertEqual([parting[side]["field"] for side in ("own", "other")], [first, "y"])

    def test_a_port_in_another_language_with_other_names_and_algebra(self):
        self.start("adjust.f90", ROUTINE, "--range", "ncol=6", "--range", "nlev=9")
        (self.folder / "port.py").write_text(PORT)
        self.assertEqual(
            self.json("explain", "adjust.f90", *self.call, "--against", "port.py")["verdict"], "within-bounds"
        )
        for old, new, own in ("0.5 * max", "0.51 * max", "excess(i) = "), ("* 2.5", "* 2.4", "t(i, k) = "):
            (self.folder / "port.py").write_text(PORT.replace(old, new))
            report = self.json("explain", "adjust.f90", *self.call, "--against", "port.py", status=1)
            lines = [report["parting"][side]["line"] for side in ("own", "other")]
            self.assertEqual(lines, [line_of(ROUTINE, own), line_of(PORT, old)], report["printed"])
