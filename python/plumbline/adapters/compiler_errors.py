"""Turns what a C++ or Fortran compiler printed into a verdict."""

import os
import re
from pathlib import Path

from plumbline.adapters.job import Failure

LONGEST_LINE, MOST_LINES = 600, 24
# A program of a pack shows in its own names, and in the layer of an output that GridTools' code stores to.
MEMBER = re.compile(r"\b(pack\d+_)|^\s*eval\((out\d+)\(.*?, (\d+)\)\) = ")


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
    if members := sorted({member_at(lines[n]) for n in errors} - {""}):
        shown.append("in the statements of " + ", ".join(members))
    return Failure("refused", "\n".join([f"{what}:", *shown]), cause=cause, stage=stage)


def is_quoted(lines: list[str], n: int) -> bool:
    """GCC numbers the lines that it quotes, and Clang puts a caret under them."""
    return 0 <= n < len(lines) - 1 and bool(re.match(r" *\d+ \| ", lines[n]) or re.match(r"[ ~]*\^", lines[n + 1]))


def member_at(error: str) -> str:
    """The program of a pack in whose statement the error lies. A condition is followed by its own body."""
    place = re.match(r"([^:]+):(\d+):", error)
    if not place or not os.path.isfile(place[1]):
        return ""
    text = Path(place[1]).read_text("utf-8", "replace")
    onward = text.split("\n")[int(place[2]) - 1 :] if "packed" in text else []
    found = next(filter(None, map(MEMBER.search, onward)), None)
    return (found[1] or f"{found[2]}[{found[3]}]") if found else ""
