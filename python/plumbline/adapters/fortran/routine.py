"""What the two forms of statement share: names, variables, and the points at which a statement runs."""

from dataclasses import dataclass

from plumbline.adapters.fortran.expressions import declared
from plumbline.adapters.job import Job, Node
from plumbline.adapters.tree import bound_text, plus, safe_names

Range = tuple[str, str]


class Routine:
    def __init__(self, job: Job) -> None:
        self.fields, self.names, self.strict = job.fields, safe_names(job.fields), job.strict
        self.locals: list[str] = []

    def local(self, stem: str, type_name: str, shape: list[Range] | None = None) -> str:
        name = f"{stem}{len(self.locals)}"
        self.locals.append(f"{declared(type_name)} :: {name}{subscripts([':'.join(each) for each in shape or []])}")
        return name

    def axes_of(self, name: str) -> str:
        """A scan's variables are scalars."""
        return "" if self.fields[name]["role"] == "scan-local" else str(self.fields[name]["axes"])


@dataclass
class Place:
    """Where a top-level statement runs. In a sweep, `k` is the current level."""

    extent: list[int]
    block: Node
    in_sweep: bool

    @property
    def axes(self) -> str:
        return "IJ" if self.in_sweep else "IJK"

    def range(self, axis: str, shift: int = 0) -> Range:
        if axis == "K":
            return bound_text(self.block["start"], "nk", shift), bound_text(self.block["end"], "nk", shift - 1)
        lo, hi = self.extent[:2] if axis == "I" else self.extent[2:]
        return str(lo + shift), plus(f"n{axis.lower()}", hi + shift - 1)


def subscripts(items: list[str]) -> str:
    return f"({', '.join(items)})" if items else ""


def nested(opening: str, body: list[str], closing: str) -> list[str]:
    return [opening, *("  " + line for line in body), closing]


def loop(axis: str, bounds: Range, body: list[str], upwards: bool = True) -> list[str]:
    lo, hi = bounds
    return nested(
        f"do {axis.lower()} = {lo}, {hi}" if upwards else f"do {axis.lower()} = {hi}, {lo}, -1", body, "end do"
    )
