"""Why a number is what it is: `explain`, samples, the second pass and the pictures."""

import re
from fractions import Fraction

import numpy as np
from support import CASES, KERNELS, CommandTest, load

CANCELLING = "big = x + 1.0e8\nunused = x * 3.0\nout = big - 1.0e8\ntwice = x * 2.0"


class Explain(CommandTest):
    def test_each_step_has_its_values_and_a_cancellation_is_marked(self):
        file = self.stencil("x: Field, out: Field, twice: Field", CANCELLING)
        report = self.json("explain", file, "--range", "x=0.1", "--point", "out=1,2,3")
        big, out = report["steps"]
        self.assertEqual((big["field"], big["line"], big["losses"]), ("big", 11, []))
        self.assertEqual((out["point"], out["ieee"], out["exact"]), ([1, 2, 3], 0.1 + 1e8 - 1e8, 0.1))
        self.assertTrue(out["allowed"][0] <= min(0.1, out["ieee"]) and max(0.1, out["ieee"]) <= out["allowed"][1])
        self.assertEqual([loss["kind"] for loss in out["losses"]], ["cancellation"])
        self.assertAlmostEqual(out["losses"][0]["bits"], 30, delta=2)
        self.assertEqual(self.json("explain", file)["element"]["field"], "out")

    def test_a_branch_that_could_go_either_way_is_marked(self):
        file = self.stencil("x: Field, out: Field", "out = 1.0\nif x / 3.0 * 3.0 > x:\n    out = 2.0")
        steps = self.json("explain", file, "--range", "x=1", "--point", "0,0,0")["steps"]
        self.assertEqual([(loss["kind"], loss["line"]) for step in steps for loss in step["losses"]], [("doubt", 12)])

    def test_a_sweep_is_followed_down_its_column(self):
        file = self.stencil(
            "x: Field, s: Field", "s = s[0, 0, -1] + x", block="computation(FORWARD), interval(1, None)"
        )
        report = self.json("explain", file, "--range=x=0.1", "--range=s=0", "--point", "2,1,60", "--steps", 5)
        self.assertEqual([step["point"] for step in report["steps"]], [[2, 1, k] for k in range(1, 61)])
        self.assertEqual(report["steps"][-1]["exact"], float(60 * Fraction(0.1)))
        self.assertEqual(report["printed"].count("ieee"), 5)
        self.assertIn("keeps the value", self.plumbline("explain", file, "--point", "0,0,0").stdout)

    def test_a_point_that_is_none_is_refused(self):
        file = self.stencil("x: Field, out: Field, twice: Field", CANCELLING)
        for point, said in [
            ("0,0,0", "several"),
            ("x=0,0,0", "no output"),
            ("out=17,0,0", "no point"),
            ("out=1", "no point"),
        ]:
            self.assertIn(said, self.refusal("explain", file, "--point", point))

    def test_single_precision_blames_the_statements_that_cancel(self):
        file = self.stencil("x: Field, out: Field, twice: Field", CANCELLING)
        out, twice = self.json("explain", file, "--precision", 32)["outputs"]
        self.assertEqual((out["survives"], twice["survives"]), (False, True))
        self.assertEqual({culprit["line"] for culprit in out["culprits"]}, {11, 13})
        self.assertLess(twice["error"], 2**-23)


class TighterBounds(CommandTest):
    def test_a_stable_recurrence_is_not_loose_and_a_small_fault_in_it_shows(self):
        options = [CASES / "forward-recurrence-reads-below-interval/stencil.py", "--domain", "3,2,137"]
        for result in self.json("verify", *options)["stencils"][0]["results"]:
            self.assertEqual(result["loose"], 0)
            self.assertLess(result["widest"], 1e-13)
        wave = self.output_of(*options)["wave"]
        wave[1, 1, 135] += 1e-12
        self.json("compare", *options, "--actual", self.save("off.npz", wave=wave), status=1)

    def assert_allowed(self, file, inputs, **actual):
        options = ["--inputs", self.save("in.npz", **inputs), "--actual", self.save("a.npz", **actual)]
        self.assertEqual(self.json("compare", file, *options, "--max-width", 0, status=3)["verdict"], "undecided")

    def test_a_value_outside_a_recurrence_may_be_computed_anew_for_each_use(self):
        a, b = np.random.default_rng(0).uniform(1, 2, (2, 2, 2, 8))
        c = a * (1 + 1e-7)
        fma = np.vectorize(lambda x, y, z: float(Fraction(x) * Fraction(y) + Fraction(z)))
        out = fma(a, b, -(c * b)) - 0.75 * fma(-c, b, a * b)
        parameters = "a: Field, b: Field, c: Field, out: Field"
        sweep = "    with computation(FORWARD), interval(1, None):\n        t = t[0, 0, -1] + a\n"
        for declared, order, more in [("t", "PARALLEL", sweep), ("t: gtscript.Field[IJ, np.float64]", "FORWARD", "")]:
            body = f"{declared} = a * b - c * b\nout = t - 0.75 * t"
            body += "\nu = a\nfor n in range(2):\n    u = u * b"
            file = self.folder / self.stencil(parameters, body, block=f"computation({order}), interval(...)")
            file.write_text(file.read_text() + more)
            self.assert_allowed(file, dict(a=a, b=b, c=c, out=0 * a), out=out)

    def test_a_use_may_see_a_carried_float32_product_before_its_rounding(self):
        a, b = np.random.default_rng(0).uniform(1, 2, (2, 2, 2, 1)).astype(np.float32)
        body = "c = float64(a)\nfor n in range(1):\n    c = float32(c) * b\nout = c - c"
        file = self.stencil("a: gtscript.Field[np.float32], b: gtscript.Field[np.float32], out: Field", body)
        self.assert_allowed(file, dict(a=a, b=b, out=np.zeros(a.shape)), out=a * b - a.astype(float) * b)


class Samples(CommandTest):
    def setUp(self):
        super().setUp()
        self.options = [KERNELS / "horizontal_diffusion.py", "--domain", "40,30,3"]
        self.out = self.output_of(*self.options, "--arithmetic", "ieee")["out"]

    def compare(self, *options, status):
        return self.json(
            "compare", *self.options, "--actual", self.save("a.npz", out=self.out), *options, status=status
        )

    def test_a_sample_says_so_and_starts_with_the_corners(self):
        report = self.compare("--sample", 4, status=0)
        self.assertEqual((report["sampled_columns"], report["points"]), (4, 12))
        self.assertIn("sample of 4 columns", report["printed"])
        self.out[20, 15, 1] += 1
        self.compare("--sample", 4, status=0)
        self.compare(status=1)
        self.out[41, 2, 1] += 1
        self.assertEqual(self.compare("--sample", 4, status=1)["fields"][0]["worst"]["point"], [39, 0, 1])
        self.assertIsNone(self.compare("--sample", 1200, status=1)["sampled_columns"])
        self.assertIn("nothing", self.refusal("verify", *self.options, "--sample", 0))

    def test_no_backend_is_blamed_where_a_column_outside_the_sample_has_no_meaning(self):
        file = self.stencil("a: Field, n: gtscript.Field[IJ, np.int32]", "n = reduce_sum(a, over=K)")
        a, n = np.ones((5, 5, 2)), np.zeros((5, 5), np.int32)
        a[2, 2, 0] = np.nan
        options = ["--inputs", self.save("in.npz", a=a, n=n), "--actual", self.save("a.npz", n=n), "--sample", 4]
        self.assertEqual(self.json("compare", file, *options, status=2)["verdict"], "no-meaning")

    def test_threads_change_no_result(self):
        for arithmetic in ("ieee", "exact"):
            options = [KERNELS / "implicit_column.py", "--domain", "48,40,20", "--arithmetic", arithmetic]
            self.plumbline("run", *options, "-j", 1, "-o", "one.npz")
            self.assert_same_bits(self.output_of(*options, "-j", 5), load(self.folder / "one.npz"))

    def test_the_page_stands_alone_and_keeps_text_as_text(self):
        self.out[41, 2:32] = np.nan
        self.save("<b>.npz", out=self.out)
        self.plumbline("compare", *self.options, "--actual", "<b>.npz", "--html", "page.html", status=1)
        page = (self.folder / "page.html").read_text()
        self.assertGreaterEqual(page.count("<svg"), 3)
        self.assertIn("on the face i = 39", page)
        self.assertIsNone(re.search(r"<b>\.npz|<script|src=|href=|\b-?nan\b[^<>]*>", page))
