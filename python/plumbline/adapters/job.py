"""What an adapter is given, and how it fails."""

import dataclasses
import importlib.util
import json
import re
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import numpy as np

Node = dict[str, Any]
Arrays = dict[str, np.ndarray]
Origins = dict[str, tuple[int, ...]]
Runner = Callable[[Arrays, Origins, tuple[int, ...]], None]
# Runs once on fresh inputs, and gives the seconds that it took and the arrays as they are then.
TimedRun = Callable[[], tuple[float, Arrays]]
Timer = Callable[[Arrays, Origins, tuple[int, ...]], TimedRun]

# Not the libraries under a compiler, nor the code that it generates: many faults come to light at one line of those.
OWN_SOURCE = re.compile(r".*/((?:gt4py/cartesian|gt4py/next|psyclone|loki)/[\w/]*\.py)$")
# A program of gt4py.next, or what `roundtrip` makes of it. Its functions have the names that its author gave them.
NEXT_PROGRAM = re.compile(r"/tmp\w+/stencil\.py$|^<(string|roundtrip)>$")


class Failure(Exception):
    """Ends a request with a status other than `ok`."""

    def __init__(self, status: str, message: str = "", **more: str) -> None:
        super().__init__(message)
        self.reply = {"status": status, "message": message, **more}


def unsupported(message: str) -> Failure:
    return Failure("unsupported", message)


def root_of(error: BaseException) -> BaseException:
    while error.__cause__ is not None and not isinstance(error, (Failure, NotImplementedError)):
        error = error.__cause__
    return error


def failure_from(error: BaseException, status: str, stage: str = "") -> Failure:
    """The compiler's exception as a verdict. Its type and place make the cause, since its text names the program."""
    error = root_of(error)
    if isinstance(error, Failure):
        return error
    if isinstance(error, NotImplementedError):
        return Failure("unsupported", f"NotImplementedError: {error}", stage=stage)
    if isinstance(error, (OSError, MemoryError)):
        return Failure("unavailable", f"{type(error).__name__}: {error}")
    # Where the stack happens to run out says nothing.
    frames = [] if isinstance(error, RecursionError) else traceback.extract_tb(error.__traceback__)
    function = frames and ("program" if NEXT_PROGRAM.search(frames[-1].filename) else frames[-1].name)
    cause = type(error).__name__ + (f" in {function}" if function else "")
    place = OWN_SOURCE.search(frames[-1].filename) if frames and status == "refused" else None
    raised = f"\nraised at {place[1]}:{frames[-1].lineno}" if place else ""
    return Failure(status, f"{cause}: {str(error).strip()[:2000]}{raised}", cause=cause, stage=stage)


def json_in(path: Path) -> Node:
    return dict(json.loads(path.read_bytes())) if path.exists() else {}


@dataclasses.dataclass(frozen=True)
class Job:
    """A program to build. Requests with equal jobs share one build.

    GTScript has a `program`, Fortran a `routine` and gt4py.next a `signature`, and the others are empty.
    """

    text: str
    program: Node
    source: Node | None
    options: dict[str, str]
    policy: str
    stop_after: str
    timed: bool
    routine: Node
    signature: Node
    origins: Origins  # In gt4py.next: those that are not 0, which a build may rely on.
    lower_bounds: Origins = dataclasses.field(compare=False)

    @staticmethod
    def of(request: Node) -> "Job":
        folder = Path(request["case"])
        routine = json_in(folder / "routine.json")
        arrays = routine.pop("arrays", {})
        signature = json_in(folder / "signature.json")
        origins = json_in(folder / "case.json").get("origin", {}) if signature else {}
        return Job(
            text=(folder / ("kernel.f90" if routine else "stencil.py")).read_text("utf-8", "replace"),
            program=json_in(folder / "program.json"),
            source=json_in(folder / "source.json") or None,
            options=request["options"],
            policy=request.get("policy", ""),
            stop_after=request.get("stop_after", ""),
            timed="repeats" in request,
            routine=routine,
            signature=signature,
            origins={name: tuple(origin) for name, origin in origins.items()},
            lower_bounds={name: tuple(array["lower"]) for name, array in arrays.items()},
        )

    @property
    def strict(self) -> bool:
        return self.policy == "strict"

    @property
    def fields(self) -> dict[str, Node]:
        return {field["name"]: field for field in self.program["fields"]}

    @property
    def parameters(self) -> dict[str, Node]:
        return {name: field for name, field in self.fields.items() if field["role"] in ("field", "scalar")}


class Adapter(Protocol):
    builds_when_run: bool  # Then a run has the time of a build.

    def hello(self) -> Node:
        """What it declares, beyond the protocol's version."""

    def build(self, job: Job) -> Runner:
        """Something that runs the program, and leaves each result in its dictionary of arrays."""

    def emit(self, job: Job, stage: str) -> str:
        """The generated `code`, or a `script` that needs only the compiler and defines a `Runner` called `run`."""


@runtime_checkable
class TimingAdapter(Protocol):
    def build_timer(self, job: Job) -> Timer:
        """As `build`, for this machine and with no help that the compiler's users would lack."""


@runtime_checkable
class PolicyAdapter(Protocol):
    def policy(self, options: dict[str, str]) -> str:
        """The policy that follows from the options. Raises a `Failure` for those that it will not take."""


def option(name: str, values: list[str], summary: str) -> Node:
    return {"name": name, "values": values, "summary": summary}


def import_text(text: str, name: str = "generated") -> Any:
    """GT4Py reads a function's text from its file, so there must be one."""
    path = Path(f"{name}.py").resolve()
    path.write_text(text, "utf-8")
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    exec(compile(text, path, "exec", dont_inherit=True), module.__dict__)
    return module
