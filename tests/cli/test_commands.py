"""The command line's contract: options, JSON, exit statuses, and no process left behind."""

import os
import select
import signal
import subprocess

from support import CASES, HEADER, KERNELS, PLUMBLINE, CommandTest, stencil_text

DIFFUSION = KERNELS / "horizontal_diffusion.py"
COPY = ("q: Field, out: Field", "out = q")


class Usage(CommandTest):
    def test_help_and_version(self):
        self.assertRegex(self.plumbline("--version").stdout, r"^plumbline \d+\.\d+\.\d+\n$")
        overview = self.plumbline("--help").stdout
        for command in "check", "run", "verify", "compare", "emit", "backends":
            self.assertIn(command, overview)
            self.assertRegex(self.plumbline(command, "--help").stdout, rf"(?s)plumbline {command} \[OPTIONS.*--json")

    def test_json_may_be_spelled_with_its_value(self):
        self.assertIn('"verdict": "bad-input"', self.plumbline("check", "absent.py", "--json=true", status=2).stdout)

    def test_a_mistake_is_named_in_text_and_in_json(self):
        mistakes = {
            (): "no command",
            ("verfy", "a.py"): "no command `verfy`",
            ("verify",): "PATH",
            ("run", DIFFUSION): "--output",
            ("verify", DIFFUSION, "--fast"): "--fast",
            ("verify", DIFFUSION, "--policy", "lax"): "lax not in {strict,contract,port,fast}",
            ("verify", DIFFUSION, "--backend", "gpu"): "no backend `gpu`",
            ("verify", DIFFUSION, "--domain", "4x4x4"): "--domain",
            ("verify", DIFFUSION, "--domain", "4,4"): "three numbers",
            ("verify", DIFFUSION, "--domain", "4,0,4"): "4x0x4",
            ("verify", DIFFUSION, "--timeout", "0"): "--timeout",
            ("verify", DIFFUSION, "--max-width", "nan"): "--max-width",
            ("verify", DIFFUSION, "--seed", "-1"): "--seed",
            ("verify", DIFFUSION, "--inputs", ""): "is empty",
            ("verify", DIFFUSION, "--stencil", "other"): "other",
            ("check", DIFFUSION, "-D", "N"): "NAME=VALUE",
            ("check", "."): "no case and no stencil",
            ("emit", DIFFUSION, "--after", "nothing"): "no pass `nothing`",
            ("run", DIFFUSION, "-o", "o.npz", "-b", "cpu", "--arithmetic", "ieee"): "does not go with",
        }
        for arguments, words in mistakes.items():
            with self.subTest(arguments):
                self.assertIn(words, self.refusal(*arguments))
                report = self.json(*arguments, status=2)
                self.assertEqual(report["verdict"], "bad-input")
                self.assertIn("message", report.get("stencils", [report])[0]["error"])


class Check(CommandTest):
    def test_access_and_halo(self):
        [stencil] = self.json("check", DIFFUSION)["stencils"]
        self.assertEqual(
            [(each["name"], each["access"]) for each in stencil["parameters"]],
            [("q", "read"), ("nu", "read"), ("out", "write")],
        )
        self.assertEqual(stencil["parameters"][0]["halo"], {"I": [2, 2], "J": [2, 2], "K": [0, 0]})
        self.assertRegex(self.plumbline("check", DIFFUSION).stdout, r"q +float64 IJK +read +halo I\(2, 2\) J\(2, 2\)")

    def test_warnings_and_additions(self):
        self.assertIn("warning:", self.plumbline("check", CASES / "integer-accumulator-truncates").stderr)
        self.assertTrue(self.json("check", CASES / "ext-for-loop")["stencils"][0]["additions"])

    def test_one_bad_stencil_in_a_folder_hides_no_other(self):
        self.stencil(*COPY, file="lib/good.py")
        self.stencil(*COPY, file=".hidden/passed_over.py")
        (self.folder / "lib/loop").symlink_to(self.folder)
        (self.folder / "driver.py").write_text("print('no stencil here')\n")
        bad = stencil_text("q: Field", "q = q[1, 0, 0]", name="bad")
        (self.folder / "two.py").write_text(HEADER + bad + stencil_text(*COPY, name="fine"))
        stencils = self.json("check", ".", status=2)["stencils"]
        self.assertEqual(
            [(each["stencil"], each["verdict"]) for each in stencils],
            [("s", "legal"), ("bad", "illegal"), ("fine", "legal")],
        )
        self.assertEqual(stencils[1]["error"]["line"], 11)
        self.assertEqual(self.json("check", "--stencil", "fine", ".")["verdict"], "legal")
        self.assertIn("--stencil", self.refusal("emit", "two.py"))

    def test_a_definition_replaces_a_constant(self):
        [stencil] = self.json("check", "-D", "MODES=3", KERNELS / "aerosol_modes.py")["stencils"]
        self.assertEqual(stencil["parameters"][0]["data_dims"], [3])


class Emit(CommandTest):
    def test_the_checked_program_means_the_same(self):
        (self.folder / "again.py").write_text(self.plumbline("emit", DIFFUSION).stdout)
        self.assert_same_bits(
            self.output_of("again.py", "--domain", "3,3,2"), self.output_of(DIFFUSION, "--domain", "3,3,2")
        )

    def test_each_pass_and_the_code(self):
        cpu = self.json("backends")["backends"][0]
        self.assertEqual((cpu["name"], cpu["available"]), ("cpu", True))
        texts = [self.plumbline("emit", DIFFUSION, "--after", name).stdout for name in cpu["passes"]]
        self.assertGreater(len(set(texts)), 2)
        self.assertEqual(self.json("emit", DIFFUSION, "--backend", "cpu")["text"], texts[-1])
        self.assertIn('extern "C"', texts[-1])


class BrokenCompiler(CommandTest):
    def compiler(self, body):
        script = self.folder / "c++"
        script.write_text(f'#!/bin/sh\ncase "$*" in *-shared*) {body};; *) exec c++ "$@";; esac\n')
        script.chmod(0o755)
        return {"PLUMBLINE_CXX": str(script), "PLUMBLINE_CACHE": str(self.folder / "cache")}

    def test_none_is_no_pass(self):
        env = {"PLUMBLINE_CXX": str(self.folder / "absent"), "CUDA_VISIBLE_DEVICES": ""}
        self.assertEqual(
            self.json("verify", self.stencil(*COPY), "-b", "cpu", status=3, env=env)["verdict"], "unavailable"
        )
        report = self.json("verify", "s.py", status=3, env=env)
        self.assertEqual((report["verdict"], report["skipped"][0]["backend"]), ("unavailable", "cpu"))

    def test_a_refusal_is_the_backends_fault(self):
        # It refuses only once, since a compiler that cannot build even an empty library is unavailable.
        env = self.compiler("""[ -e refused ] && exec c++ "$@"; : >refused; echo 'no, thank you'; exit 1""")
        done = self.plumbline("run", self.stencil(*COPY), "-b", "cpu", "-o", "out.npz", status=1, env=env)
        self.assertRegex(done.stdout, "(?s)refused.*no, thank you")
        self.assertFalse((self.folder / "out.npz").exists())

    def test_no_process_outlives_a_timeout_or_a_signal(self):
        # The compiler holds a pipe open, so the end of that stream shows that it is gone.
        os.mkfifo(self.folder / "alive")
        env = {**os.environ, **self.compiler("exec 9>alive; echo >&9; sleep 120")}
        for ending in signal.SIGINT, signal.SIGKILL, "timeout":
            with (
                self.subTest(ending),
                open(os.open(self.folder / "alive", os.O_RDONLY | os.O_NONBLOCK), "rb", 0) as alive,
            ):
                timeout = "1s" if ending == "timeout" else "2m"
                process = subprocess.Popen(
                    [PLUMBLINE, "verify", self.stencil(*COPY), "-b", "cpu", "--timeout", timeout],
                    cwd=self.folder,
                    env=env,
                    stdout=subprocess.PIPE,
                    preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
                )
                self.assertTrue(select.select([alive], [], [], 60)[0])
                self.assertEqual(alive.read(1), b"\n")
                if ending != "timeout":
                    process.send_signal(ending)
                self.assertEqual(b"timed-out" in process.communicate()[0], ending == "timeout")
                self.assertEqual(process.returncode, 1 if ending == "timeout" else -ending)
                self.assertTrue(select.select([alive], [], [], 30)[0])
                self.assertEqual(alive.read(1), b"")


class WideStencils(CommandTest):
    def test_many_arrays_are_cut_into_functions_unless_a_temporary_ties_them(self):
        parameters = ", ".join(f"a{n}: Field, out{n}: Field" for n in range(40))
        lines = [f"out{n} = a{n} + a{n}[1, 0, 0]" for n in range(40)]
        for body, is_cut in [(lines, True), (["t = exp(a0)", *lines, "out39 += t[0, 1, 0]"], False)]:
            path = self.stencil(parameters, "\n".join(body))
            self.assertEqual("kernel_0_1" in self.plumbline("emit", path, "-b", "cpu").stdout, is_cut)
            self.plumbline("verify", path, "-b", "cpu", "--domain", "19,5,3")
