"""Builds a routine, after a transformer has rewritten it if there is one, and decides whose fault a failure is."""

import abc
import contextlib
import pprint
import re
import signal
import subprocess
import traceback
from pathlib import Path

from plumbline.adapters.compiler_errors import refusal
from plumbline.adapters.embedding import quoted, text_of
from plumbline.adapters.guards import OutOfBounds
from plumbline.adapters.job import Arrays, Failure, Job, Node, Origins, Runner, failure_from, option, unsupported
from plumbline.adapters.routines import flags, native
from plumbline.adapters.routines.driver import Driver
from plumbline.adapters.routines.toolchain import Toolchain, require_working

CAMPAIGN_FLAGS = ["-O2", "-O0", "-O1", "-O3", "-O3 -march=native", "-O2 -march=native -ffp-contract=off"]
# A variable that a transformer leaves undefined then has the same value in every run.
POISON = ["-finit-real=nan", "-finit-integer=-9999", "-finit-logical=true"]
OWN_FAULT = re.compile(r"internal compiler error|submit a bug report|fatal internal error|verification of|IR failed")
STEP_FILE = "<step>"  # What a transformer compiles its own steps as.
CRASHES = (native.Stopped, native.Signalled, OutOfBounds)
# A transformer reads this before the first fork, so that no worker pays for what is loaded on first use.
WARM_UP = """module warm
contains
  subroutine up(n, a)
    integer :: n, i
    real :: a(n, 2)
    do i = 2, n
      a(i, :) = max(a(i - 1, :), 0.5) + 1
    end do
  end subroutine
end module
"""

SCRIPT = """{native}

SOURCE = {source}
DRIVER = {driver}
TYPES = {types}
LOWER = {lower}

{rewriting}
library = compile_library({command}, code, DRIVER)


def run(arrays, origins, domain):
    call_routine(library, TYPES, arrays, LOWER)
"""


def is_raised_here(error: Exception) -> bool:
    """A slip of the adapter's, as with a release that has renamed a transformation, is not the transformer's fault."""
    if isinstance(error, (Failure, subprocess.SubprocessError)):
        return False
    file = traceback.extract_tb(error.__traceback__)[-1].filename
    return file == STEP_FILE or Path(__file__).resolve().parents[1] in Path(file).parents


def flags_option(values: list[str], summary: str) -> Node:
    return {**option("flags", values, summary), "open": True}


class Compiler:
    """`gfortran` and `flang`."""

    builds_when_run = False

    def __init__(self, name: str) -> None:
        self.toolchain = Toolchain.find(name)

    def hello(self) -> Node:
        options = [flags_option(CAMPAIGN_FLAGS, "the compiler's flags for code generation; the policy follows them")]
        declared = {"languages": ["fortran"], "policy": "by-options", "libm": "glibc"}
        return {"version": self.toolchain.version(), "options": options, "strict": True, **declared}

    def policy(self, options: dict[str, str]) -> str:
        if options["flags"] not in CAMPAIGN_FLAGS:
            require_working(self.toolchain, options["flags"])
        return flags.policy_of(flags.checked(options["flags"]))

    def emit(self, job: Job, stage: str) -> str:
        return job.text if stage == "code" else self.script(job, ["code = SOURCE"], self.toolchain.command(job))

    def script(self, job: Job, rewriting: list[str], command: list[str]) -> str:
        driver = Driver(job.routine)
        return SCRIPT.format(
            native=text_of("guards", "routines/native"),
            source=quoted(job.text),
            driver=quoted(driver.text),
            types=pprint.pformat(driver.types, width=110, sort_dicts=False),
            lower=pprint.pformat({name: low for name, low in job.lower_bounds.items() if set(low) - {1}}, width=110),
            rewriting="\n".join(rewriting),
            command=command,
        )

    def build(self, job: Job) -> Runner:
        try:
            return self.runner(job, job.text, self.toolchain.command(job))
        except subprocess.SubprocessError as error:
            require_working(self.toolchain, job.options["flags"])
            if OWN_FAULT.search(str(error)):
                raise refusal(f"{self.toolchain.name} fails on the source", str(error)) from None
            raise self.not_compiled(error) from None

    def not_compiled(self, error: Exception) -> Failure:
        """Plumbline checks less of the standard than a compiler does, so this is no evidence against anyone."""
        return unsupported(str(refusal(f"{self.toolchain.name} does not compile the source as it is", str(error))))

    def runner(self, job: Job, code: str, command: list[str]) -> Runner:
        driver = Driver(job.routine)
        library = native.compile_library(command, code, driver.text)

        def run(arrays: Arrays, lower: Origins, _: tuple[int, ...]) -> None:
            try:
                native.call_routine(library, driver.types, arrays, lower)
            except native.Signalled as error:
                if f"signal {signal.SIGILL:d} " in str(error) and flags.may_need_another_processor(command):
                    raise Failure("unavailable", "this processor lacks instructions that the flags ask for") from None
                if re.search(r"MOD(ULO)? with P==0", str(error)):
                    raise unsupported("the standard forbids a remainder by zero, and flang stops there") from None
                raise
            except native.Stopped as error:
                if code == job.text and (missing := re.search(r"undefined symbol: (\S+)", str(error))):
                    raise unsupported(f"the source needs `{missing[1]}`, which {self.toolchain.name} lacks") from None
                raise

        return run


class Transformed(Compiler, abc.ABC):
    """A failure is the transformer's only if the untouched source does not share it."""

    def __init__(self) -> None:
        super().__init__("gfortran")

    @abc.abstractmethod
    def rewrite(self, job: Job, script: list[str] | None) -> str:
        """`script` gets Python that turns `SOURCE` into `code`, as far as the step that raises if one does."""

    def flags_for_directives(self, code: str) -> list[str]:
        return []

    def hello(self) -> Node:
        return {**super().hello(), "options": [flags_option(["-O0"], "gfortran's flags for a Fortran program")]}

    def command(self, job: Job, code: str) -> list[str]:
        return [*self.toolchain.command(job), *POISON, *self.flags_for_directives(code)]

    def emit(self, job: Job, stage: str) -> str:
        if stage == "code":
            return self.rewrite(job, None)
        steps: list[str] = []
        code = ""
        with contextlib.suppress(Exception):  # The script then ends at the same step.
            code = self.rewrite(job, steps)
        return self.script(job, steps, self.command(job, code))

    def untouched(self, job: Job) -> Runner:
        try:
            return self.runner(job, job.text, self.command(job, ""))
        except subprocess.SubprocessError as error:
            require_working(self.toolchain, job.options["flags"])
            raise self.not_compiled(error) from None

    def build(self, job: Job) -> Runner:
        try:
            code = self.rewrite(job, None)
            rewritten = self.runner(job, code, self.command(job, code))
        except Exception as error:
            if is_raised_here(error):
                raise
            self.untouched(job)
            if not isinstance(error, subprocess.SubprocessError):
                raise failure_from(error, "refused") from None
            if OWN_FAULT.search(str(error)):
                raise unsupported(str(refusal("gfortran itself fails on the result", str(error)))) from None
            raise refusal("gfortran does not compile the result", str(error)) from None

        def run(arrays: Arrays, lower: Origins, domain: tuple[int, ...]) -> None:
            try:
                rewritten(arrays, lower, domain)
            except CRASHES:
                self.require_sound_source(job, arrays, lower)
                raise

        return run

    def require_sound_source(self, job: Job, arrays: Arrays, lower: Origins) -> None:
        try:
            self.untouched(job)(dict(arrays), lower, ())
        except CRASHES as error:
            raise unsupported(f"the untouched source fails on gfortran too: {error}") from None


def make_adapter(name: str) -> Compiler:
    return Compiler(name)
