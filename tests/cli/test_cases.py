"""The example cases, and how `verify` treats a case."""

import json

import numpy as np
from support import CASES, CommandTest, load

ENGINES = [
    ("--arithmetic", "exact"),
    ("--arithmetic", "ieee"),
    ("--backend", "cpu,scan=inner"),
    ("--backend", "cpu,scan=outer"),
]
LEGAL = "while-inside-branch"
ILLEGAL = "overlapping-intervals-in-one-computation"


class Examples(CommandTest):
    def test_each_gives_its_expected_bits_or_is_rejected(self):
        cases = sorted(path.parent for path in CASES.glob("*/case.json"))
        self.assertGreaterEqual(len(cases), 20)
        for case in cases:
            rejected = json.loads((case / "case.json").read_text()).get("expect") == "rejected"
            for engine in ENGINES:
                with self.subTest(case=case.name, engine=engine):
                    if rejected:
                        self.assertRegex(self.refusal("run", case, *engine, "-o", "none.npz"), r"stencil\.py:\d+:\d+")
                        self.assertFalse((self.folder / "none.npz").exists())
                    else:
                        self.assert_same_bits(self.output_of(case, *engine), load(case / "expected.npz"))

    def test_the_whole_folder_verifies_in_another_layout(self):
        report = self.json("verify", CASES, "--backend", "cpu,layout=fortran")
        self.assertEqual(len(report["stencils"]), len(list(CASES.glob("*/case.json"))))
        self.assertEqual({each["verdict"] for each in report["stencils"]}, {"identical", "rejected"})


class Expectations(CommandTest):
    def verify(self, *paths, status):
        return self.json("verify", *paths, "--backend", "cpu", status=status)

    def test_the_oracle_is_held_to_the_expected_arrays(self):
        case = self.copy_case(LEGAL)
        expected = load(case / "expected.npz")
        np.savez(case / "expected.npz", **{name: array + 1 for name, array in expected.items()})
        [stencil] = self.verify(case, status=1)["stencils"]
        self.assertEqual((stencil["expected"]["verdict"], stencil["results"][0]["verdict"]), ("wrong", "identical"))

        np.savez(case / "expected.npz")
        self.assertIn("expected.npz", self.verify(case, status=2)["stencils"][0]["error"]["file"])

    def test_the_exact_result_is_expected_even_where_bounds_are_loose(self):
        case = self.copy_case("forward-recurrence-reads-below-interval", domain=[2, 2, 137], origin=[0, 0, 0])
        values = np.random.default_rng(0).uniform(0.5, 1.5, (2, 2, 2, 137))
        np.savez(case / "inputs.npz", forcing=values[0], wave=values[1])
        (case / "expected.npz").unlink()
        self.plumbline("run", case, "--output", case / "expected.npz")
        [stencil] = self.json("verify", case, "--backend", "cpu,fma=off")["stencils"]
        self.assertEqual(stencil["expected"]["verdict"], "within-bounds")

    def test_a_rejected_case_passes_only_if_it_is_rejected(self):
        self.assertEqual(self.verify(CASES / ILLEGAL, status=0)["verdict"], "rejected")
        self.assertEqual(self.verify(self.copy_case(ILLEGAL, expect="values"), status=2)["verdict"], "illegal")
        case = self.copy_case(LEGAL, expect="rejected")
        self.assertEqual(self.verify(case, status=1)["verdict"], "not-rejected")
        (case / "inputs.npz").unlink()
        self.assertEqual(self.verify(case, status=2)["verdict"], "bad-input")

    def test_a_fault_comes_before_bad_input_and_that_before_no_verdict(self):
        faulty = self.copy_case(LEGAL, expect="rejected")
        self.assertEqual(self.verify("missing.py", faulty, CASES / LEGAL, status=1)["verdict"], "not-rejected")
        no_compiler = {"PLUMBLINE_CXX": str(self.folder / "no-compiler")}
        report = self.json("verify", CASES / LEGAL, "missing.py", "-b", "cpu", status=2, env=no_compiler)
        self.assertEqual([each["verdict"] for each in report["stencils"]], ["unavailable", "bad-input"])

    def test_a_case_is_never_run_on_other_inputs(self):
        case = self.copy_case(LEGAL)
        self.assertIn("`--domain` does not apply", self.refusal("verify", case, "--domain", "2,2,2"))
        (case / "case.json").unlink()
        self.assertIn("no case.json", self.refusal("verify", self.folder))

    def test_a_newer_format_is_refused(self):
        self.assertIn("format 3", self.refusal("verify", self.copy_case(LEGAL, format=3)))
