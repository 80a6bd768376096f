"""`exec:` backends, and what campaigns do with them."""

import json
import os
import shlex
import sys
from pathlib import Path

from support import CASES, PLUMBLINE, CommandTest

STAND_IN = Path(__file__).with_name("stand_in_backend.py")
FIRST, SECOND = CASES / "while-inside-branch", CASES / "ext-for-loop"


class ProtocolTest(CommandTest):
    def backend(self, *habits, **hello):
        return "exec:" + shlex.join([sys.executable, str(STAND_IN), PLUMBLINE, "log", json.dumps(hello), *habits])

    def log(self):
        return [line.split(" ", 3) for line in (self.folder / "log").read_text().splitlines()]

    def results(self, backend, *more, status=0):
        report = self.json("verify", FIRST, SECOND, "--backend", backend, *more, status=status)
        return [each["results"][0] for each in report["stencils"]]

    def verdicts(self, *arguments, **options):
        return [result["verdict"] for result in self.results(*arguments, **options)]


class Requests(ProtocolTest):
    def test_one_process_serves_all_cases_through_its_noise_and_leaves_nothing(self):
        scratch = self.folder / "scratch"
        scratch.mkdir()
        self.plumbline("verify", FIRST, SECOND, "--backend", self.backend("noisy"), env={"TMPDIR": str(scratch)})
        (process,) = {line[0] for line in self.log()}
        self.assertRaises(ProcessLookupError, os.kill, int(process), 0)
        self.assertEqual(list(scratch.iterdir()), [])

    def test_a_crash_gets_a_verdict_and_the_next_case_a_new_process(self):
        first, second = self.results(self.backend("crash:while"), status=1)
        self.assertEqual([first["verdict"], second["verdict"]], ["crashed", "identical"])
        self.assertIn("the last words", first["message"])

    def test_so_does_a_hang(self):
        self.assertEqual(
            self.verdicts(self.backend("hang:while"), "--timeout=1s", status=1), ["timed-out", "identical"]
        )

    def test_being_suspended_is_no_crash(self):
        self.assertEqual(self.verdicts(self.backend("pause")), ["identical"] * 2)

    def test_each_answer_has_its_verdict(self):
        for habit, verdict, status in [
            ("wrong", "wrong", 1),
            ("refused", "refused", 1),
            ("unsupported", "unsupported", 3),
            ("nonsense", "crashed", 1),
            ("flatten", "crashed", 1),
        ]:
            self.assertEqual(self.verdicts(self.backend(habit), status=status), [verdict] * 2)

    def test_ok_without_arrays_does_not_pass_on_those_of_the_case_before(self):
        self.assertEqual(self.verdicts(self.backend("idle:range("), status=1), ["identical", "crashed"])

    def test_declared_features_policy_and_options(self):
        self.assertEqual(self.verdicts(self.backend(lacks=["for"]), status=3), ["identical", "unsupported"])
        self.assertEqual(self.verdicts(self.backend("refused:range(", wants=["lowered"])), ["identical"] * 2)
        self.assertEqual(self.results(self.backend(policy="strict", libm="cuda"))[0]["policy"], "strict")
        with_option = self.backend(options=[{"name": "level", "values": ["2", "0"]}])
        self.results(with_option + ",level=0")
        self.assertEqual(self.log()[-1][3], '{"level": "0"}')
        self.assertIn("level", self.refusal("verify", FIRST, "--backend", with_option + ",level=7"))

    def test_a_command_that_does_not_speak_the_protocol_is_unavailable(self):
        for backend, reason in [
            ("exec:no-such-command", "not found"),
            ("exec:true", "did not answer"),
            (self.backend(protocol=99), "up to 1"),
            (self.backend(lacks=["whlie"]), "`whlie` is none"),
        ]:
            self.assertIn(reason, self.results(backend, status=3)[0]["message"])
        self.assertIn("gt:cpu_ifirst", self.refusal("verify", FIRST, "--backend", "gt4py:fast"))


class Campaigns(ProtocolTest):
    def fuzz(self, backend, out, *more, status=0):
        return self.json("fuzz", "--backend", backend, "--out", out, "--statements=6", *more, status=status)

    def without_sweep(self, backend, out, *more, status=0):
        return self.fuzz(backend, out, "--features=no-sweep", *more, status=status)

    def test_declared_limits_are_respected(self):
        lacking = self.backend("crash:while ", "crash:range(", lacks=["while", "for"])
        self.assertEqual(self.fuzz(lacking, "a", "--programs=10")["passed"], 10)
        self.assertIn("lacks it", self.refusal("fuzz", "--backend", lacking, "--features=while"))

    def test_programs_are_packed_and_some_are_not(self):
        self.assertEqual(self.without_sweep(self.backend(pack=8), "a", "--programs=16")["passed"], 16)
        self.assertEqual(sorted(line[2] for line in self.log()), ["False"] * 6 + ["True"] * 6)

    def test_a_failure_in_a_pack_is_traced_to_its_program(self):
        report = self.fuzz(self.backend("refused:abs(", pack=12), "a", "--programs=12", status=1)
        self.assertGreater(report["passed"], 0)
        self.assertIn("abs(", report["findings"][0]["source"])
        self.assertEqual(report["findings"][0]["statements"], 1)

    def test_programs_that_stop_early_are_taken_out_of_a_pack_before_it_is_built(self):
        for dense in (False, True):
            report = self.fuzz(self.backend("parse:abs(", pack=24, dense_packs=dense), str(dense), "--programs=24")
            self.assertGreater(report["unsupported"], 1)
            self.assertGreater(report["passed"], 8)
            self.assertEqual([line[2] for line in self.log()].count("True"), 3)  # One pack, on three calls.
            (self.folder / "log").unlink()

    def test_programs_of_several_blocks_are_kept_out_of_a_dense_pack(self):
        for dense, packs in [(False, 1), (True, 2)]:
            backend = self.backend(pack=32, dense_packs=dense)
            report = self.json("fuzz", "-b", backend, "--out", str(dense), "--programs=32", "--features=no-physics")
            self.assertEqual(report["passed"], 32)
            self.assertEqual([line[2] for line in self.log()].count("True"), packs * 3)
            (self.folder / "log").unlink()

    def test_programs_that_stop_only_together_are_not_taken_out_one_by_one(self):
        at_most_sixteen = self.backend(*(f"parse:pack{n}_" for n in range(16, 31)), pack=32)
        self.assertEqual(self.without_sweep(at_most_sixteen, "a", "--programs=32")["passed"], 32)
        self.assertLessEqual([line[2] for line in self.log()].count("False"), 2 * 3)

    def test_a_wrong_value_in_a_dense_pack_is_a_finding(self):
        report = self.fuzz(self.backend("wrong:abs(", pack=8, dense_packs=True), "a", "--programs=16", status=1)
        self.assertIn("abs(", report["findings"][0]["source"])
        self.assertEqual(report["findings"][0]["statements"], 1)

    def test_batches_grow_to_the_size_of_a_pack(self):
        self.assertEqual(self.fuzz(self.backend(pack=64), "a", "--programs=128")["passed"], 128)
        self.assertEqual([line[2] for line in self.log()].count("True"), 3 * 3)  # Of 32, 32 and 64, on three calls.

    def test_with_packs_too_the_jobs_change_nothing(self):
        def counts(jobs):
            report = self.fuzz(self.backend("wrong:abs(", pack=4), jobs, "--programs=32", "--jobs", jobs, status=1)
            return report["passed"], report["failed"], [finding["source"] for finding in report["findings"]]

        self.assertEqual(counts("1"), counts("3"))

    def test_a_finding_steers_after_two_more_packs(self):
        def failed(programs, *more):
            backend, out = self.backend("refused:abs(", pack=8), f"{programs}-{len(more)}"
            return self.fuzz(backend, out, f"--programs={programs}", *more, status=1)["failed"]

        self.assertGreater(failed(8), 0)
        self.assertEqual(failed(24), failed(24, "--no-steering"))
        self.assertLess(failed(32), failed(32, "--no-steering"))

    def test_one_refusal_gives_at_most_three_findings(self):
        refusals = [f"refused:{word}" for word in ("abs(", "min(", "max(", " % ", " / ", "while ", "if ")]
        report = self.without_sweep(self.backend(*refusals), "a", "--programs=16", "--no-steering", status=1)
        self.assertEqual(len(report["findings"]), 3)
        self.assertEqual(sum(finding["failures"] for finding in report["findings"]), report["failed"])

    def test_a_failure_that_only_a_pack_shows_is_a_finding(self):
        more = ["--programs=4", "--time=5s"]
        self.assertIn("packed", self.fuzz(self.backend("refused:def packed", pack=4), "a", *more, status=1)["printed"])
