"""Runs the `plumbline` program."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


class InputError(ValueError):
    """Bad input, or a program that is illegal or has no meaning."""


class NoVerdict(AssertionError):
    """The result could not be judged, so it has not passed."""


@dataclass(frozen=True)
class Report:
    """What a command said. It is true only if all agree."""

    verdict: str
    status: int  # The command's exit status.
    text: str = field(repr=False)
    data: dict[str, Any] = field(repr=False)  # What `--json` prints.

    def __bool__(self) -> bool:
        return self.status == 0

    def __str__(self) -> str:
        return self.text


def executable() -> str:
    """`$PLUMBLINE`, else the wheel's own, else a checkout's build, else the one on the search path."""
    here = Path(__file__).resolve().parent
    for path in (
        os.environ.get("PLUMBLINE"),
        here / "bin/plumbline",
        here.parents[1] / "build/bin/plumbline",
        "plumbline",
    ):
        if path and (found := shutil.which(path)):
            return found
    raise FileNotFoundError("there is no `plumbline` program; install the package with pip, or set PLUMBLINE")


def environment() -> dict[str, str]:
    """Adapters run in this environment, unless the user names another."""
    return {"PLUMBLINE_PYTHON": sys.executable, **os.environ}


def spelled(options: dict[str, object]) -> list[str]:
    """A list repeats its option, and None leaves it out."""
    words = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        for each in value if isinstance(value, list) else [] if value is None or value is False else [value]:
            words.append(flag if each is True else f"{flag}={each}")
    return words


def invoke(command: str, paths: Iterable[object] = (), /, **options: object) -> Report:
    """Raises `InputError` where the command would exit with 2."""
    words = [executable(), command, "--json", *spelled(options), "--", *map(str, paths)]
    done = subprocess.run(words, env=environment(), capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode not in (0, 1, 2, 3) or not done.stdout:
        raise RuntimeError(f"plumbline ended with status {done.returncode}:\n{done.stderr}")
    if done.returncode == 2:
        raise InputError(done.stderr.strip())
    data = json.loads(done.stdout)
    return Report(data["verdict"], done.returncode, data["printed"] or done.stderr, data)
