"""Runs clang-tidy on the units that hold the given source files, unless one has passed just as it is now."""

import argparse
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "plumbline-tidy"


@functools.cache
def digest_of(file: Path) -> bytes:
    return hashlib.sha256(file.read_bytes()).digest()


def includes_by_object(build: Path) -> dict[str, list[Path]]:
    """What the compiler read for each object that is up to date."""
    listing = subprocess.check_output(["ninja", "-t", "deps"], cwd=build, text=True)
    entries = re.findall(r"^(\S+): .*\(VALID\)\n((?: +.*\n)*)", listing, re.MULTILINE)
    return {name: [build / line.strip() for line in lines.splitlines()] for name, lines in entries}


def flags_and_object(command: str) -> tuple[list[str], str]:
    """Without GCC's precompiled header, which Clang cannot read, and which would hide a missing include."""
    words = shlex.split(re.sub(r"-Winvalid-pch -include (\"[^\"]*\"|\S+)", "", command))
    output = words.index("-o")
    return words[1:output], words[output + 1]


def units_by_source(entries: list[dict[str, str]]) -> dict[Path, Path]:
    """CMake compiles some folders through one file that includes their sources."""
    units = {}
    for unit in (Path(entry["file"]) for entry in entries):
        sources = re.findall(r'^#include "(.*\.cpp)"$', unit.read_text(), re.MULTILINE)
        units.update({Path(source): unit for source in [unit, *sources]})
    return units


def passes(tidy: list[str], file: str, flags: list[str], read: list[Path] | None, tool: bytes) -> bool:
    key = hashlib.sha256(tool + " ".join([file, *flags]).replace(str(ROOT), "").encode())
    for each in read or []:
        key.update(digest_of(each))
    stamp = PASSED / key.hexdigest()
    if read and stamp.exists():
        return True
    done = subprocess.run([*tidy, file, "--", *flags], capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout + done.stderr, flush=True)
    elif read:
        stamp.touch()
    return done.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="clang-tidy")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="a finished Ninja build")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("files", nargs="+", type=Path)
    options = parser.parse_args()

    PASSED.mkdir(parents=True, exist_ok=True)
    tool = subprocess.check_output([options.program, "--version"]) + digest_of(ROOT / ".clang-tidy")
    includes = includes_by_object(options.build)
    entries = json.loads((options.build / "compile_commands.json").read_text())
    commands = {Path(entry["file"]): entry["command"] for entry in entries}
    unit_of = units_by_source(entries)
    units = list(dict.fromkeys(unit_of[file.absolute()] for file in options.files))
    tidy = [options.program, "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]

    def check(unit: Path) -> bool:
        flags, target = flags_and_object(commands[unit])
        return passes(tidy, str(unit), flags, includes.get(target), tool)

    with ThreadPoolExecutor(options.jobs) as pool:
        failed = list(pool.map(check, units)).count(False)
    print(f"clang-tidy: {failed} of {len(units)} units have faults")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
