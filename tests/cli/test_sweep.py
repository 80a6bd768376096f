"""The special programs of a campaign, each against a fault that the others would miss."""

import numpy as np
from support import CommandTest

COMPILER = """#!/bin/sh
for word; do case $word in *.cpp) sed -i '{edits}' "$word";; esac; done
exec c++ "$@"
"""

STENCIL = """import numpy as np
from gt4py.cartesian import gtscript

@gtscript.stencil(backend="numpy", literal_float_precision=32)
def s(a: Field[np.float64], b: Field[np.float64], out: Field[np.float64]):
    t: Field[IJK, (np.float64, (1,))] = 0.1
    with computation(PARALLEL), interval(...):
        out = {value}
"""


class SweepTest(CommandTest):
    def campaign(self, edits, *options, status=1):
        compiler = self.folder / "faulty-c++"
        compiler.write_text(COMPILER.format(edits=edits))
        compiler.chmod(0o755)
        return self.json("fuzz", "-b", "cpu,opt-level=0", *options, status=status, env={"PLUMBLINE_CXX": str(compiler)})

    def test_our_backends_pass_all_edges(self):
        report = self.json("fuzz", "-b", "cpu", "-b", "cuda-sim", "--features=edges", "--programs=13")
        self.assertEqual(report["passed"], 13)
        self.assertGreater(report["probes"], 1800)

    def test_two_faults_in_one_part_are_two_findings(self):
        edits = r"s/= round(/= rint(/; s/= ceil(\([^;]*\));/= -floor(0.0 - \1) + 0.0;/"
        report = self.campaign(edits, "--features=edges", "--programs=2")
        signatures = sorted(finding["signature"].rsplit("/", 1)[1] for finding in report["findings"])
        self.assertEqual(signatures, ["ceil+rounding", "round_away_from_zero+rounding"])

    def test_a_value_that_is_kept_too_wide_shows_under_strict_alone(self):
        edits = r"s/\<float f\([0-9]\)/double f\1/; s/(\(row[0-9a-z_]*\[i\]\) \([-+*]\) /(double(\1) \2 /"
        small = ("--programs=8", "--statements=3", "--max-findings=1")
        (finding,) = self.campaign(edits, "--features=widths,no-integer", *small)["findings"]
        self.assertIn("--policy strict", finding["command"])

    def test_a_fault_that_needs_many_points_shows_in_a_large_call(self):
        edits = "s/j1 = a.6./j1 = a[6] - (ni * nj > 2000)/"
        small = ("--programs=1", "--statements=1")
        self.assertEqual(self.campaign(edits, "--features=no-physics", *small, status=0)["large"], 0)
        report = self.campaign(edits, "--features=large,no-physics", *small)
        self.assertEqual((report["large"], report["verdict"]), (1, "wrong"))

    def test_the_sweep_goes_with_no_other_feature(self):
        self.assertIn("fixed list", self.refusal("fuzz", "--features=edges,scan"))
        self.assertIn("excluded too", self.refusal("fuzz", "--features=large,no-large"))

    def result_of(self, value, a=0.0, b=0.0):
        (self.folder / "s.py").write_text(STENCIL.format(value=value))
        np.savez(self.folder / "in.npz", **{name: np.full((1, 1, 1), x) for name, x in dict(a=a, b=b, out=7.0).items()})
        self.plumbline("run", "s.py", "--inputs=in.npz", "--arithmetic=ieee", "-o", "out.npz")
        return np.load(self.folder / "out.npz")["out"].item()

    def test_minus_infinity_to_a_huge_negative_power_is_zero(self):
        self.assertEqual(self.result_of("a ** b", -np.inf, -(2.0**63)), 0)

    def test_a_fill_has_the_precision_of_its_field(self):
        self.assertEqual(self.result_of("t[0, 0, 0][0]"), 0.1)
