"""A machine that lacks something gives no verdict, and one that is merely unusual gives the usual one."""

import os
import shlex
import signal
import subprocess
import sys
import unittest
from pathlib import Path

from support import CASES, PLUMBLINE, CommandTest

CASE = CASES / "while-inside-branch"
TOOLKIT = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda")) / "lib64"

FAILING_COMPILER = """#!/bin/sh
for word; do case $word in *.cpp) grep -q 'int probe' "$word" || { echo "$COMPLAINT" >&2; exit 1; };; esac; done
exec c++ "$@"
"""

FAILING_BACKEND = """
import json, sys
print(json.dumps({"id": json.loads(input())["id"], "protocol": 1}), flush=True)
input()
open("/dev/full", "wb", buffering=0).write(b"arrays")
"""

NOISY_BACKEND = """
import json, os, sys
print(json.dumps({"id": json.loads(input())["id"], "protocol": 1}), flush=True)
input()
print("warning: Resource temporarily unavailable", *["compiling"] * 20, sep="\\n", file=sys.stderr, flush=True)
os.abort()
"""


class Machine(CommandTest):
    def limited(self, limit, *arguments, **variables):
        command = f"ulimit {limit}; exec {shlex.join([PLUMBLINE, *map(str, arguments)])}"
        env = {**os.environ, **variables}
        return subprocess.run(["bash", "-c", command], cwd=self.folder, env=env, capture_output=True, text=True)

    def test_a_limit_on_the_size_of_files_is_not_the_backends_fault(self):
        for kilobytes in (1, 4, 8):
            done = self.limited(f"-f {kilobytes}", "verify", CASE, "-b", "cpu", PLUMBLINE_CACHE="cache")
            self.assertEqual(done.returncode, 3, done.stdout + done.stderr)
            self.assertIn("cpu: unavailable", done.stdout)

    def test_nor_is_a_lack_of_threads(self):
        done = self.limited("-v 8000000", "verify", CASE, "-b", "cpu,threads=always", OMP_NUM_THREADS="5000")
        self.assertEqual(done.returncode, 3, done.stdout + done.stderr)
        self.assertIn("no further thread", done.stdout)

    def test_nor_a_compiler_that_the_machine_stops(self):
        (self.folder / "c++").write_text(FAILING_COMPILER)
        (self.folder / "c++").chmod(0o755)
        for complaint, verdict, status in [
            ("c++: fatal error: Killed signal terminated program cc1plus", "unavailable", 3),
            ("ld: final link failed: No space left on device", "unavailable", 3),
            ("generated.cpp:1:1: error: expected a type", "refused", 1),
        ]:
            env = {"PLUMBLINE_CXX": str(self.folder / "c++"), "COMPLAINT": complaint}
            self.assertEqual(self.json("verify", CASE, "-b", "cpu", status=status, env=env)["verdict"], verdict)

    def test_nor_an_external_backends_full_disk(self):
        backend = "exec:" + shlex.join([sys.executable, "-c", FAILING_BACKEND])
        self.assertIn("a disk is full", self.plumbline("verify", CASE, "-b", backend, status=3).stdout)

    def test_an_earlier_warning_does_not_excuse_a_crash(self):
        (self.folder / "noisy.py").write_text(NOISY_BACKEND)
        done = self.plumbline("verify", CASE, "-b", f"exec:{sys.executable} noisy.py", status=1)
        self.assertIn("crashed", done.stdout)

    def test_many_jobs_get_the_files_that_they_need(self):
        done = self.limited("-Sn 24", "fuzz", "-b", "cpu", "-j", 8, "--programs", 8, "--statements", 2, "--seed", 1)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_what_the_program_inherits_does_not_stop_the_compiler(self):
        def unsettle():
            os.close(0)
            signal.signal(signal.SIGCHLD, signal.SIG_IGN)

        env = {"path": "/nowhere", **os.environ, "PLUMBLINE_CACHE": "cache"}
        command = [PLUMBLINE, "verify", CASE, "-b", "cpu"]
        done = subprocess.run(command, cwd=self.folder, env=env, preexec_fn=unsettle, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    @unittest.skipUnless(list(TOOLKIT.glob("libnvrtc.so.*")), "there is no CUDA toolkit")
    def test_a_toolkit_laid_out_as_pip_does_is_found_and_works(self):
        (self.folder / "cu/lib").mkdir(parents=True)
        for library in TOOLKIT.glob("libnvrtc*.so.*"):
            (self.folder / "cu/lib" / library.name).symlink_to(library)
        env = {"CUDA_HOME": str(self.folder / "cu"), "LD_LIBRARY_PATH": "", "LD_DEBUG": "files"}
        env |= {"LD_DEBUG_OUTPUT": str(self.folder / "loaded"), "PLUMBLINE_CACHE": "cache"}
        self.plumbline("verify", CASE, "-b", "cuda-sim", env=env)
        loaded = "".join(file.read_text() for file in self.folder.glob("loaded.*"))
        self.assertIn(f"{self.folder}/cu/lib/libnvrtc.so", loaded)
        self.assertRegex(loaded, r"file=/\S+/libnvrtc-builtins\.so")
