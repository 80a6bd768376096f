"""Runs a program that is written in gt4py.next, as its author wrote it."""

import pkgutil
import pprint
import re
from typing import Any

import numpy as np

from plumbline.adapters.compiler_errors import refusal
from plumbline.adapters.embedding import quoted, text_of
from plumbline.adapters.field_view import toolchains
from plumbline.adapters.job import (
    Arrays,
    Failure,
    Job,
    Origins,
    Runner,
    failure_from,
    import_text,
    root_of,
    unsupported,
)

SCRIPT = """{calling}

SOURCE = {source}
SIGNATURE = {signature}

module = load(SOURCE)
{steps}


def run(arrays, origins, domain):
    call_entry(entry, module, SIGNATURE, arrays, origins)
"""
# Embedded execution works forwards, on whole boxes. It says so where a program needs more than those.
LIMITS_OF_EMBEDDED = re.compile(
    r"IndexOutOfBounds|NonContiguousDomain"
    r"|.*(infinite|finite domain|unbounded|open 'UnitRange'|non-contiguous or empty)",
    re.IGNORECASE,
)
# The last step of each toolchain, which calls the C++ compiler.
COMPILERS = {
    "gtfn": "gt4py.next.otf.compilation.compiler.CPPCompiler",
    "dace": "gt4py.next.program_processors.runners.dace.workflow.compilation.DaCeCompiler",
}


def script_for(job: Job, name: str) -> str:
    signature = {key: job.signature[key] for key in ("parameters", "tables")}
    return SCRIPT.format(
        calling=text_of("guards", "field_view/calling"),
        source=quoted(job.text),
        signature=pprint.pformat(signature, width=110, sort_dicts=False),
        steps="\n".join([*toolchains.backend_lines(job, name), *toolchains.entry_lines(job)]),
    )


def has_room_for(arrays: Arrays) -> bool:
    """With room for a thousand copies it is not the machine that is short, but a temporary that has a wrong size."""
    try:
        np.empty((1 << 30) + 1000 * sum(array.nbytes for array in arrays.values()), np.uint8)
    except MemoryError:
        return False
    return True


class Attempt:
    """One run. A refusal before the C++ compiler has a stage, so that shrinking it needs no compilation."""

    def __init__(self, job: Job, name: str, module: Any) -> None:
        self.job, self.name, self.module, self.stage = job, name, module, "lower"

    def failure_of(self, error: Exception) -> Failure:
        root = root_of(error)
        if self.name == "embedded" and LIMITS_OF_EMBEDDED.match(f"{type(root).__name__}: {root}"):
            return unsupported(f"embedded execution does not take this: {type(root).__name__}: {root}")
        if self.name == "embedded" or isinstance(root, self.module.OutOfBounds):
            return failure_from(error, "crashed")
        if self.name not in COMPILERS:
            return failure_from(error, "refused")
        if "error: " in str(error):
            return refusal("the generated C++ does not compile", str(error))
        return failure_from(error, "refused", self.stage)

    def run(self, arrays: Arrays, origins: Origins, domain: tuple[int, ...]) -> None:
        try:
            self.module.run(arrays, origins, domain)
        except Exception as error:
            if isinstance(error, MemoryError) and has_room_for(arrays):
                message = f"it asked for far more memory than its arrays take: {error}"
                raise Failure("crashed", f"MemoryError in program: {message}", cause="MemoryError in program") from None
            raise self.failure_of(error) from None

    def watch_compiler(self) -> None:
        """For good, since a worker builds one program."""
        owner = pkgutil.resolve_name(COMPILERS[self.name])
        real = owner.__call__

        def compile_source(*given: Any) -> Any:
            if self.job.stop_after:
                raise Failure("accepted")
            self.stage = ""
            return real(*given)

        owner.__call__ = compile_source


def build(job: Job, name: str) -> Runner:
    if name != "embedded" and (reason := job.signature["embedded_only"]):
        raise unsupported(f"only embedded execution takes this: {reason}")
    try:
        module = import_text(script_for(job, name))
    except Exception as error:
        raise failure_from(error, "refused", "parse") from None
    if job.stop_after == "parse":
        raise Failure("accepted")
    attempt = Attempt(job, name, module)
    if name in COMPILERS:
        attempt.watch_compiler()
    return attempt.run
