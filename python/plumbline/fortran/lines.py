"""From a file to the lines that a compiler parses, each with the place that it came from."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from plumbline.fortran.tree import Refusal

MOST_LINES, MOST_INCLUDES_DEEP, LAST_FIXED_COLUMN = 500_000, 32, 72

MARKER = re.compile(r'# (\d+) "(.*)"')
INCLUDE = re.compile(r"""\s*include\s*(['"])(.+?)\1\s*(!.*)?$""", re.IGNORECASE)
COMPLAINT = re.compile(r"^(.+?):(\d+):(?:\d+:)?\s(?:.*\n)*?.*?[Ee]rror: (.*)", re.MULTILINE)
MISSING = re.compile(r"(.*): No such file or directory")


@dataclass
class Line:
    text: str
    file: str
    number: int


@dataclass
class Settings:
    include: list[str]
    define: dict[str, str]


def is_fixed(path: str) -> bool:
    return Path(path).suffix.lower() in (".f", ".for", ".ftn", ".f77")


def missing_include(name: str, file: str, line: int) -> Refusal:
    refusal = Refusal("missing-include", f"there is no file `{name}` to include", "", file, line)
    refusal.reply["name"] = name
    return refusal


def preprocess(text: str, path: str, settings: Settings) -> list[Line]:
    command = ["gfortran", "-E", "-cpp", "-w", "-x", "f95-cpp-input", "-ffree-form"]
    command += [f"-I{Path(folder).absolute()}" for folder in [str(Path(path).parent), *settings.include]]
    command += [f"-D{name}={value}" for name, value in settings.define.items()]
    try:
        done = subprocess.run([*command, "-"], input=text.encode(), capture_output=True, timeout=60, cwd="/")
    except FileNotFoundError:
        advice = "install it, as with `apt-get install gfortran`"
        raise Refusal("no-preprocessor", "this file needs the preprocessor of `gfortran`", advice, path) from None
    except subprocess.TimeoutExpired:
        raise Refusal("limit", "the preprocessor did not end", "look for a macro that grows", path) from None

    def named(file: str) -> str:
        return path if file == "<stdin>" else file

    if done.returncode != 0:
        errors = done.stderr.decode(errors="replace")
        found = COMPLAINT.search(errors)
        file, line, cause = (named(found[1]), int(found[2]), found[3]) if found else (path, 0, errors.strip())
        if missing := MISSING.match(cause):
            raise missing_include(missing[1], file, line)
        raise Refusal("syntax", f"the preprocessor stops: {cause}", "give the build's macros with `-D`", file, line)
    lines, file, number = [], path, 1
    for each in done.stdout.decode(errors="replace").replace("\r", "").split("\n"):
        if marker := MARKER.match(each):
            file, number = named(marker[2]), int(marker[1])
        else:
            lines.append(Line(each, file, number))
            number += 1
    return lines


def numbered(text: str, path: str) -> list[Line]:
    return [Line(each, path, number) for number, each in enumerate(text.split("\n"), 1)]


def add_included(lines: list[Line], settings: Settings, depth: int, whole: list[Line]) -> None:
    for line in lines:
        found = INCLUDE.match(line.text)
        if depth > MOST_INCLUDES_DEEP or len(whole) > MOST_LINES:
            message = f"this is past the limit of {MOST_LINES} lines, or of {MOST_INCLUDES_DEEP} nested includes"
            raise Refusal("limit", message, "look for a file that includes itself", line.file, line.number)
        if not found:
            whole.append(line)
            continue
        places = [Path(folder, found[2]) for folder in [str(Path(line.file).parent), *settings.include]]
        path = next((place for place in places if place.is_file()), None)
        if not path:
            raise missing_include(found[2], line.file, line.number)
        add_included(numbered(path.read_text("utf-8-sig", errors="replace"), str(path)), settings, depth + 1, whole)


def in_fixed_columns(text: str) -> str:
    """A tab in the first columns goes to the seventh or, before a digit, to the sixth."""
    if tabbed := re.match(r"([ \d]{0,5})\t([1-9]?)", text):
        text = f"{tabbed[1]:5}{tabbed[2]:1}{text[tabbed.end():]}"
    if text[:1] in "cC*dD!" or (text.lstrip().startswith("!") and text.index("!") != 5):
        return ""
    if text[5:6] == "0":
        text = f"{text[:5]} {text[6:]}"
    return text[:LAST_FIXED_COLUMN]


def lines_of(text: str, path: str, settings: Settings) -> list[Line]:
    has_macros = Path(path).suffix.startswith(".F") or re.search(r"^#", text, re.MULTILINE)
    lines: list[Line] = []
    add_included(preprocess(text, path, settings) if has_macros else numbered(text, path), settings, 0, lines)
    for line in lines:
        line.text = in_fixed_columns(line.text) if is_fixed(path) else line.text
        line.text = line.text.replace("\t", " ").replace("\f", " ")
    return lines
