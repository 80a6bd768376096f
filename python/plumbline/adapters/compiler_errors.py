"""Turns what a C++ or Fortran compiler printed into a verdict."""

import re
from pathlib import Path

from plumbline.adapters.job import Failure

LONGEST_LINE, MOST_LINES = 600, 24
MEMBER = re.compile(r"\bpack(\d+)_")


def refusal(what: str, output: str, stage: str = "") -> Failure:
    """Keeps each error with the line that it quotes. The first, without its names, is the cause."""
    lines = output.splitlines()
    errors = [n for n, line in enumerate(lines) if re.search(r"\b[Ee]rror: ", line)]
    if not errors:
        return Failure("refused", f"{what}:\n{output[-2000:]}", cause=what, stage=stage)
    kept = sorted({near for n in errors for near in (n - 2, n + 1) if is_quoted(lines, near)} | set(errors))
    shown = [re.sub(r"^\S*/", "", lines[n])[:LONGEST_LINE] for n in kept[:MOST_LINES]]
    first = re.split(r"\b[Ee]rror: ", lines[errors[0]], maxsplit=1)[1]
    cause = " ".join(re.sub(r"'[^']*'|\([^)]*\)|\S*\d\S*", " ", first.split(";")[0]).split()[:10])
    if members := sorted(set().union(*(members_near(lines[n]) for n in errors))):
        shown.append("near the names " + " ".join(f"pack{member}_" for member in members))
    return Failure("refused", "\n".join([f"{what}:", *shown]), cause=cause, stage=stage)


def is_quoted(lines: list[str], n: int) -> bool:
    """GCC numbers the lines that it quotes, and Clang puts a caret under them."""
    return 0 <= n < len(lines) - 1 and bool(re.match(r" *\d+ \| ", lines[n]) or re.match(r"[ ~]*\^", lines[n + 1]))


def members_near(error: str) -> set[int]:
    """The programs of a pack that the error may lie in. They stand in order, but not each line has a name of theirs."""
    place = re.match(r"([^:]+):(\d+):", error)
    if not place or not Path(place[1]).is_file():
        return set()
    names = [list(map(int, MEMBER.findall(line))) for line in Path(place[1]).read_text("utf-8", "replace").split("\n")]
    at = int(place[2]) - 1
    before = [member for line in names[: at + 1] for member in line][-1:]
    after = [member for line in names[at:] for member in line][:1]
    if before and after and 0 <= after[0] - before[0] < 8:
        return set(range(before[0], after[0] + 1))
    return {last + n for last in before for n in range(3)} | {max(first - n, 0) for first in after for n in range(3)}
