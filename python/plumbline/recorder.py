"""Writes each call into a recording as soon as it has returned. A line names only files that are whole."""

import atexit
import contextlib
import fnmatch
import hashlib
import json
import os
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from plumbline import watch

if TYPE_CHECKING:
    from plumbline.calls import Call
    from plumbline.source import Description


def digest_of(*parts: Any) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()[:32]


def store_once(path: Path, write: Callable[[Path], object]) -> None:
    if not path.exists():
        write(draft := path.with_name(f".{os.getpid()}.draft"))
        draft.replace(path)


@dataclass
class Recorder:
    folder: Path
    only: list[str]
    first: int
    last: int

    def __post_init__(self) -> None:
        self.begin_process()
        os.register_at_fork(after_in_child=self.begin_process)

    def begin_process(self) -> None:
        self.calls = self.folder / f"calls-{time.time_ns()}-{os.getpid()}.jsonl"
        self.thread, self.lock, self.count = threading.local(), threading.Lock(), 0

    def wants(self, name: str) -> bool:
        """Asked once of each call, before its arrays are copied."""
        with self.lock:
            self.thread.number = self.count = self.count + 1
        dotted = name.rpartition(" on ")[0] or name
        spellings = (dotted, dotted.rpartition(".")[2])
        is_named = any(fnmatch.fnmatchcase(each, pattern) for each in spellings for pattern in self.only or ["*"])
        return is_named and self.first <= self.thread.number <= self.last

    def __call__(self, seen: "Call | watch.Unchecked") -> None:
        with self.lock:
            entry = {"obstacle": seen.reason} if isinstance(seen, watch.Unchecked) else self.entry_of(seen)
            with self.calls.open("a", encoding="utf-8") as file:
                file.write(json.dumps({"number": self.thread.number, "name": seen.name, **entry}) + "\n")

    def entry_of(self, call: "Call") -> dict[str, Any]:
        arguments: dict[str, dict[str, Any]] = {
            name: {"before": self.store_array(array)} for name, array in call.before.items()
        }
        for name, array in call.after.items():
            arguments[name] |= {"after": self.store_array(array), "memory": call.memory[name]}
        return {
            "backend": call.backend,
            "source": self.store_source(call.description),
            "doubt": call.description.doubt,
            "domain": call.domain,
            "origin": call.origins,
            "arguments": arguments,
        }

    def store_array(self, array: Any) -> str:
        from plumbline.values import save_arrays

        digest = digest_of(f"{array.dtype.str} {array.shape}".encode(), array.tobytes())
        store_once(self.folder / "arrays" / f"{digest}.npz", lambda path: save_arrays(path, {"array": array}))
        return digest

    def store_text(self, text: str, suffix: str, digest: str = "") -> str:
        digest = digest or digest_of(text.encode())
        store_once(self.folder / "sources" / f"{digest}{suffix}", lambda path: path.write_text(text, "utf-8"))
        return digest

    def store_source(self, description: "Description") -> str:
        """With the user's own files, so that a report can show their lines as they were."""
        digest = digest_of(description.text.encode(), repr(description.places).encode())
        if not (self.folder / "sources" / f"{digest}.py").exists():
            texts = {place.file: place.text for place in description.places.values()}
            copies = {file: self.store_text(text, ".txt") for file, text in texts.items()}
            places = {
                line: {"file": own.file, "text": copies[own.file], "line": own.line, "last_line": own.last_line}
                for line, own in description.places.items()
            }
            self.store_text(json.dumps(places), ".json", digest)
        return self.store_text(description.text, ".py", digest)


def start(folder: str, only: list[str], first: int, last: int) -> None:
    recorder, stack = Recorder(Path(folder), only, first, last), contextlib.ExitStack()
    stack.enter_context(watch.watching(recorder, recorder.wants))
    atexit.register(stack.close)
