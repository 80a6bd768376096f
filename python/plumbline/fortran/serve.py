"""Answers each line of JSON that names a Fortran file with a line that holds its syntax.

It is started as a file, so that Plumbline need not be installed beside fparser.
"""

import contextlib
import hashlib
import importlib
import importlib.util
import json
import os
import shlex
import sys
import tempfile
import threading
import types
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
# fparser takes several frames for each operator of a sum, and for each nested construct.
RECURSION_LIMIT, STACK_BYTES = 20_000, 1 << 29
# Shorter files parse as fast as they load.
LEAST_CACHED_LINES, MOST_CACHED_FILES = 200, 2000


def cache_file(key: str) -> Path:
    """Its name follows this package's code and fparser's, so that no entry outlives either."""
    spec = importlib.util.find_spec("fparser")
    code = [*sorted(HERE.glob("*.py")), *([Path(spec.origin)] if spec and spec.origin else [])]
    digest = hashlib.sha256(repr([key, [(str(each), each.stat().st_mtime_ns) for each in code]]).encode())
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(os.environ.get("PLUMBLINE_CACHE") or Path(home, "plumbline"), "syntax", f"{digest.hexdigest()}.json")


def keep(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
        draft.write(text)
    os.replace(draft.name, path)
    for old in sorted(path.parent.iterdir(), key=os.path.getmtime)[:-MOST_CACHED_FILES]:
        old.unlink()


def syntax_of(request: dict[str, Any]) -> str:
    from plumbline.fortran.lines import Settings, is_fixed, lines_of

    path, text = request["path"], Path(request["text"]).read_text("utf-8")
    lines = lines_of(text, path, Settings(request["include"], request["define"]))
    cached = cache_file(repr([path, lines])) if len(lines) >= LEAST_CACHED_LINES else None
    with contextlib.suppress(OSError):
        if cached:
            return cached.read_text()
    files = {path: 0}
    parse = importlib.import_module("plumbline.fortran.parse").parse
    units = [unit.as_json(files) for unit in parse(lines, is_fixed(path))]
    is_plain = not is_fixed(path) and "\n".join(line.text for line in lines) == text
    reply = json.dumps({"units": units, "files": list(files), "is_plain": is_plain}, separators=(",", ":"))
    with contextlib.suppress(OSError):
        if cached:
            keep(cached, reply)
    return reply


def answer(request: dict[str, Any]) -> str:
    from plumbline.fortran.tree import Refusal

    try:
        return syntax_of(request)
    except ModuleNotFoundError:
        advice = f"run: {shlex.quote(sys.executable)} -m pip install fparser"
        return json.dumps({"error": Refusal("no-fparser", "reading Fortran needs `fparser`", advice).reply})
    except Refusal as refusal:
        return json.dumps({"error": refusal.reply})


def serve() -> None:
    sys.setrecursionlimit(RECURSION_LIMIT)
    for line in sys.stdin:
        print(answer(json.loads(line)), flush=True)


def main() -> None:
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != HERE]
    package = types.ModuleType("plumbline")
    package.__path__ = [str(HERE.parent)]
    sys.modules["plumbline"] = package
    threading.stack_size(STACK_BYTES)
    threading.Thread(target=serve).start()


if __name__ == "__main__":
    main()
