"""A Fortran compiler: where it is, and how it is called."""

import functools
import re
import shutil
import subprocess
from dataclasses import dataclass

from plumbline.adapters.job import Failure, Job
from plumbline.adapters.routines import flags, native

# Plain `flang` comes last: before LLVM 20 that was the name of another compiler.
COMMANDS = {"gfortran": ["gfortran"], "flang": ["flang-new", "flang-new-19", "flang"]}
PACKAGES = {"gfortran": "gfortran", "flang": "flang-19"}
# -fPIC alone would keep gfortran from inlining, as it does in a model's own build.
FIXED_FLAGS = {
    "gfortran": ["-w", "-ffree-line-length-none", "-fallow-argument-mismatch", "-fno-semantic-interposition", "-pipe"],
    "flang": [],
}
PROMOTION = ["-fdefault-real-8", "-fdefault-double-8"]


@dataclass(frozen=True)
class Toolchain:
    name: str
    program: str

    @staticmethod
    def find(name: str) -> "Toolchain":
        program = next(filter(shutil.which, COMMANDS[name]), None)
        if not program:
            raise RuntimeError(f"there is no `{COMMANDS[name][0]}`; run: apt-get install {PACKAGES[name]}")
        return Toolchain(name, program)

    def version(self) -> str:
        return subprocess.run([self.program, "--version"], capture_output=True, text=True).stdout.split("\n")[0]

    def command(self, job: Job) -> list[str]:
        promotion = PROMOTION if job.routine and job.routine["default_real"] == 8 else []
        unfused = ["-ffp-contract=off"] if job.strict else []
        return [self.program, *FIXED_FLAGS[self.name], *promotion, *flags.checked(job.options["flags"]), *unfused]


@functools.cache
def complaint_about(toolchain: Toolchain, text: str) -> str:
    """Why nothing builds with these flags, if so. That is no fault of a program's."""
    command = [toolchain.program, *FIXED_FLAGS[toolchain.name], *flags.checked(text)]
    try:
        native.compile_library(command, "subroutine empty\nend subroutine\n", "")
    except subprocess.SubprocessError as error:
        lines = str(error).strip().splitlines() or ["it gave no reason"]
        return next((line for line in lines if re.search(r"(?i)error: |not a recognized", line)), lines[0])
    return ""


def require_working(toolchain: Toolchain, text: str) -> None:
    if complaint := complaint_about(toolchain, text):
        raise Failure("unavailable", f"{toolchain.program} builds nothing with the flags `{text}`: {complaint}")
