"""The adapter's side of `cxx.py`."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from plumbline.adapters.compiler_errors import refusal
from plumbline.adapters.job import Failure, failure_from


def version_of(compiler: list[str]) -> str:
    return subprocess.run([*compiler, "--version"], capture_output=True, text=True).stdout.split("\n")[0]


def has_clang(folder: Path) -> bool:
    """With OpenMP, which comes in a package of its own."""
    probe = ["clang++", "-fopenmp", "-x", "c++", "-", "-o", str(folder / "probe")]
    text = b"#include <omp.h>\nint main() { return omp_get_max_threads(); }"
    return bool(shutil.which("clang++")) and subprocess.run(probe, input=text, capture_output=True).returncode == 0


class Toolchain:
    """GT4Py builds with setuptools, which runs `$CC` and `$CXX`. They become a script that runs the user's `$CXX`."""

    def __init__(self) -> None:
        is_given = "CXX" in os.environ
        self.compiler = shlex.split(os.environ.get("CXX", "c++"))
        if not shutil.which(self.compiler[0]):
            raise RuntimeError(f"there is no C++ compiler `{self.compiler[0]}`; run: apt-get install g++")
        self.folder = Path(tempfile.mkdtemp())
        self.versions = [version_of(self.compiler)]
        self.clang = self.compiler[0] if "clang" in self.versions[0] else ""
        if not self.clang and not is_given and has_clang(self.folder):
            self.clang = "clang++"
            self.versions.append(version_of([self.clang]))
        script = self.folder / "c++"
        words = [sys.executable, "-IS", str(Path(__file__).with_name("cxx.py")), str(self.folder), *self.compiler]
        script.write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
        script.chmod(0o700)
        os.environ["CC"] = os.environ["CXX"] = shlex.quote(str(script))

    def prepare(self, stop_after: str, precompile: bool) -> None:
        for name in ("log", "accepted", "broken", "shared-code"):
            (self.folder / name).unlink(missing_ok=True)
        (self.folder / "stop-after").write_text(stop_after)
        (self.folder / "precompile").write_text("yes" if precompile else "")

    def failure(self, error: BaseException) -> Failure:
        """Why the build that raised `error` ended."""
        if (self.folder / "accepted").exists():
            return Failure("accepted")
        if (self.folder / "broken").exists():
            compiler = os.environ.get("PLUMBLINE_CXX") or self.compiler[0]
            cause = refusal("", (self.folder / "broken").read_text("utf-8")).reply["message"].splitlines()[1:2]
            return Failure("unavailable", f"{compiler} cannot compile GT4Py's headers: {''.join(cause)}")
        if (self.folder / "shared-code").exists() and "undefined symbol" in str(error):
            return Failure("unavailable", f"Clang left a function out of its precompiled header; set CXX=g++: {error}")
        if (self.folder / "log").exists():
            return refusal("the generated C++ does not compile", (self.folder / "log").read_text("utf-8"), "compile")
        return failure_from(error, "refused", "generate")
