"""`bench` against peers whose times are known."""

import math
import xml.etree.ElementTree as ElementTree

from support import KERNELS, ROOT
from test_protocol import ProtocolTest

SMALL = (KERNELS / "seven_point.py", KERNELS / "implicit_column.py", "--domain=9,4,6", "--repeats=3")


class Bench(ProtocolTest):
    def against(self, *habits):
        return "--against", self.backend(*habits, times=True)

    def test_the_speedup_is_over_the_best_peer_and_the_backends_take_turns(self):
        report = self.json("bench", *SMALL, *self.against("takes:2"), *self.against("takes:0.5"), "--plot", "p.svg")
        speedups = [0.5 / each["results"][0]["seconds"] for each in report["stencils"]]
        self.assertEqual([each["speedup"] for each in report["stencils"]], speedups)
        self.assertAlmostEqual(report["geomean_speedup"] / math.sqrt(math.prod(speedups)), 1)
        self.assertGreater(report["triad_bytes_per_second"], 0)
        processes = [line[0] for line in self.log()]
        self.assertEqual(processes, processes[:2] * 6)
        labels = [text.text for text in ElementTree.parse(self.folder / "p.svg").iterfind(".//{*}text")]
        self.assertEqual(labels.count("500 ms"), 2)

    def test_a_peer_that_is_wrong_or_does_not_time_itself_gets_no_time(self):
        for peer, verdict, status in [
            (self.against("takes:1", "wrong"), "wrong", 1),
            (self.against("takes:-1"), "crashed", 1),
            (("--against", self.backend()), "unsupported", 3),
        ]:
            report = self.json("bench", *SMALL[1:], *peer, status=status)
            self.assertEqual((report["verdict"], report["geomean_speedup"]), (verdict, None))
            self.assertNotIn("seconds", report["stencils"][0]["results"][1])

    def test_the_plot_never_replaces_a_stencil(self):
        file = self.stencil("q: Field, out: Field", "out = q")
        self.refusal("bench", file, "--plot", file)

    def test_the_large_kernels_verify_with_no_loose_point(self):
        report = self.json("verify", ROOT / "examples/large-kernels", "-b", "cpu", "-b", "cuda-sim", "--domain=35,5,12")
        self.assertEqual([[r["loose"] for r in each["results"]] for each in report["stencils"]], [[0, 0]] * 4)
