"""`fuzz`, `reduce`, `replay` and `report`, with a compiler that is made faulty and a stand-in for `sbatch`."""

import json
import os
import shlex
import shutil
from xml.etree import ElementTree

from support import CommandTest, load

# Turns each subtraction of a float field's element into an addition.
FAULTY_COMPILER = r"""#!/bin/sh
for word; do case $word in *.cpp) sed -i 's/\] - row\([0-9]\)/] + row\1/g' "$word";; esac; done
exec c++ "$@" -O0
"""

# Runs the array's tasks one after another, but for $SKIPPED_TASK.
SBATCH = r"""#!/bin/sh
printf '%s\n' "$@" > sbatch-arguments
for word; do case $word in --array=0-*) last=${word#*0-};; --refuse) echo 'no such partition' >&2; exit 1;; esac; done
for task in $(seq 0 "$last"); do
  [ "$task" = "$SKIPPED_TASK" ] || (cd / && SLURM_ARRAY_TASK_ID=$task sh "$word" >&2)
done
echo '42;cluster'
case $* in *--wait*) [ -z "$SKIPPED_TASK" ];; esac
"""

SMALL = ("--backend", "cpu", "--statements", 2)
SUBTRACTING = (*SMALL, "--features", "no-physics", "--programs", 1, "--seed", 2)


class FuzzTest(CommandTest):
    def script(self, name, text):
        path = self.folder / name
        path.write_text(text)
        path.chmod(0o755)
        return str(path)

    def test_a_clean_campaign_is_reported_and_can_be_extended(self):
        first = self.json("fuzz", *SMALL, "--programs", 2, "--features", "scan,no-region")
        self.assertEqual((first["programs"], first["passed"], first["findings"]), (2, 2, []))
        self.assertEqual((first["features"]["scan"], first["features"].get("region")), (2, None))
        self.assertIn("cpu/fuse", first["passes"])
        self.assertEqual(first["out"], "plumbline-fuzz/1")
        self.assertEqual(json.loads((self.folder / first["out"] / "campaign.json").read_text())["format"], 1)
        self.assertEqual(ElementTree.parse(self.folder / first["out"] / "junit.xml").getroot().get("tests"), "1")

        more = self.plumbline("fuzz", *SMALL, "--programs", 3, "--features", "scan,no-region", "--out", first["out"])
        self.assertIn("2 programs were run before", more.stderr)
        self.assertIn("no finding in 3 programs", more.stdout)
        self.assertIn("another campaign", self.refusal("fuzz", *SMALL, "--out", first["out"]))

    def test_a_faulty_compiler_is_found_reported_known_and_fixed(self):
        faulty = {"PLUMBLINE_CXX": self.script("faulty-c++", FAULTY_COMPILER)}
        campaign = ("fuzz", *SMALL, "--features", "ij-offset", "--programs", 200, "--max-findings", 1, "--jobs", 1)
        report = self.json(*campaign, "--out", "it's <here>", status=1, env=faulty)
        (finding,) = report["findings"]
        self.assertEqual((report["verdict"], finding["pass"], finding["statements"]), ("wrong", "none", 1))
        self.assertEqual(finding["program"], report["programs"] - 1)
        self.assertIn(" - ", finding["source"])
        self.plumbline(*shlex.split(finding["command"])[1:], status=1, env=faulty)

        self.plumbline("report", "it's <here>", "--html", "page.html", "--junit", "junit.xml", status=1)
        self.assertIn(finding["command"], ElementTree.parse(self.folder / "junit.xml").find(".//failure").text)
        page = (self.folder / "page.html").read_text()
        self.assertIn('class="wrong"', page)
        self.assertNotIn("<here>", page)

        shutil.copytree(self.folder / finding["path"], self.folder / "known/subtraction")
        known = self.json("report", "it's <here>", "--known", "known")
        self.assertEqual((known["new_findings"], known["findings"][0]["known"]), (0, True))
        self.assertEqual(self.json("replay", "known", status=1, env=faulty)["still_failing"], 1)
        self.assertEqual(self.json("replay", "it's <here>")["findings"][0]["state"], "fixed")
        self.assertEqual(self.json("replay", "known", status=3, env={"PLUMBLINE_CXX": "absent"})["no_verdict"], 1)

    def test_a_known_finding_hides_neither_another_operator_nor_its_own_return(self):
        faulty = {"PLUMBLINE_CXX": self.script("faulty-c++", FAULTY_COMPILER)}
        text = FAULTY_COMPILER.replace(r"\] - row", r"\] [-*] row")
        worse = {"PLUMBLINE_CXX": self.script("worse-c++", text)}
        fields = "a: Field, b: Field, out: Field"
        for name, body in (("minus", "out = a - b"), ("times", "out = a * b")):
            self.stencil(fields, body, file=f"{name}.py")
            self.plumbline("reduce", f"{name}.py", "-b", "cpu", "--domain", "1,1,1", "-o", name, status=1, env=worse)
        campaign = ("fuzz", *SUBTRACTING, "--jobs", 1)
        self.assertTrue(self.json(*campaign, "--known", "minus", "-o", "a", env=faulty)["findings"][0]["known"])
        self.plumbline("report", "a", "--known", "times", status=1)

        # The finding shows the same symptom in the same operator, but on these inputs it passes.
        inputs = load(self.folder / "minus/inputs.npz")
        self.save("minus/inputs.npz", **{name: 0 * array for name, array in inputs.items()})
        returned = self.plumbline(*campaign, "--known", "minus", "-o", "b", status=1, env=faulty)
        self.assertIn("minus no longer fails", returned.stderr)
        self.plumbline("report", "b", "--known", "minus", status=1)

    def test_a_finished_campaign_does_not_pass_a_changed_compiler(self):
        campaign = ("fuzz", *SUBTRACTING, "--out", "night")
        self.plumbline(*campaign)
        faulty = {"PLUMBLINE_CXX": self.script("faulty-c++", FAULTY_COMPILER)}
        self.assertIn("starts again", self.plumbline(*campaign, status=1, env=faulty).stderr)
        self.plumbline(*campaign)

    def test_report_remembers_a_backend_that_was_unavailable(self):
        no_gpu = {"PLUMBLINE_CUDA_DRIVER": "absent"}
        self.plumbline("fuzz", *SMALL, "--backend", "cuda", "--programs", 1, "--out", "night", status=3, env=no_gpu)
        self.assertIn("cuda is unavailable", self.plumbline("report", "night", status=3).stdout)

    def test_reduce_shrinks_a_users_stencil_and_keeps_its_names(self):
        faulty = {"PLUMBLINE_CXX": self.script("faulty-c++", FAULTY_COMPILER)}
        body = """
            from __externals__ import GAIN
            mean = 0.5 * (wind + wind[0, 1, 0])
            flux = GAIN * mean * (vapour[1, 0, 0] - vapour)
            """
        file = self.stencil("wind: Field, vapour: Field, flux: Field", body, file="model.py")
        command = ("reduce", file, "-D", "GAIN=3.0", "--domain", "5,4,3", "--backend", "cpu")
        self.assertIn("no failure to reduce", self.plumbline(*command).stdout)
        self.assertFalse((self.folder / "model-reduced").exists())

        report = self.json(*command, status=1, env=faulty)
        self.assertIn("flux = vapour - vapour\n", report["source"])
        self.assertEqual((report["statements"], report["domain"]), (1, [1, 1, 1]))
        self.plumbline("verify", "model-reduced", "--backend", "cpu", status=1, env=faulty)
        self.assertIn("never overwritten", self.refusal(*command))

    def test_nothing_run_is_no_verdict(self):
        report = self.json("fuzz", *SMALL, status=3, env={"PLUMBLINE_CXX": "absent"})
        self.assertEqual((report["verdict"], report["programs"]), ("unavailable", 0))
        self.plumbline("replay", ".", status=3)

    def test_bad_options_are_refused_before_anything_is_written(self):
        for option in ("--jobs", "--programs"):  # CLI11's releases word a range in two ways.
            self.assertRegex(self.refusal("fuzz", option, 0), r"range (1 to|\[1 -) ")
        for options, cause in [
            (("--shard", "3/2"), "I/N"),
            (("--shard", "1"), "I/N"),
            (("--features", "loops"), "no feature"),
            (("--known", "absent"), "absent"),
            (("--backend", "cpu,speed=11"), "speed"),
            (("--sbatch=--wait",), "--slurm"),
            (("--slurm", 2, "--shard", "0/2"), "--shard"),
        ]:
            self.assertIn(cause, self.refusal("fuzz", *options))
        self.assertIn("no campaign", self.refusal("report", "."))
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_slurm_gets_the_options_and_report_names_a_missing_shard(self):
        self.script("sbatch", SBATCH)
        cluster = {"PATH": f"{self.folder}:{os.environ['PATH']}"}
        out = "100% $(night's)"
        command = ("fuzz", *SMALL, "--slurm", 2, "--programs", 3, "--time", "90m", "--seed", 5, "-j", 1, "--out", out)
        submitted = self.json(*command, "--sbatch=--comment=a b; c", env={**cluster, "SKIPPED_TASK": "1"})
        self.assertEqual((submitted["verdict"], submitted["job"]), ("submitted", "42"))
        arguments = (self.folder / "sbatch-arguments").read_text().splitlines()
        log = f"--output={self.folder.resolve()}/100%% $(night's)/shard-%a.log"
        for word in ("--array=0-1", "--cpus-per-task=1", "--time=95", "--comment=a b; c", log):
            self.assertIn(word, arguments)
        self.assertIn("shard 1/2 is missing", self.plumbline("report", out, status=3).stdout)

        merged = self.json(*command, "--sbatch=--wait", env=cluster)
        self.assertEqual([(shard["seed"], shard["programs"]) for shard in merged["shards"]], [(5, 2), (5, 1)])
        cancelled = self.plumbline(*command, "--sbatch=--wait", status=3, env={**cluster, "SKIPPED_TASK": "1"})
        self.assertIn("a task of job 42 failed", cancelled.stdout)
        self.assertIn("no such partition", self.plumbline(*command, "--sbatch=--refuse", status=2, env=cluster).stderr)
