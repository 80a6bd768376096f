"""A call that has been recorded, and is judged later."""

import abc
import contextlib
import json
import tempfile
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import gt4py
import numpy as np

from plumbline.command import InputError, Report, invoke
from plumbline.source import Description
from plumbline.values import save_arrays
from plumbline.watch import Unchecked


@dataclass
class Judgement:
    state: Literal["right", "wrong", "unchecked"]
    text: str
    wrong_fields: tuple[str, ...] = ()


@dataclass
class Call:
    name: str
    description: Description
    was_build_seen: bool
    backend: str
    domain: list[int] | None  # gt4py.next has none.
    origins: dict[str, list[int]]
    before: dict[str, np.ndarray]
    after: dict[str, np.ndarray]
    memory: dict[str, int]  # Of each field, as `memory_of` gives it.

    @property
    def size(self) -> int:
        return sum(array.nbytes for array in (*self.before.values(), *self.after.values()))

    def save(self, folder: Path, policy: str) -> None:
        """As a case, with what came back in `actual.npz`."""
        found = {"backend": self.backend, "version": f"GT4Py {gt4py.__version__}", "policy": policy}
        kind = {"format": 1, "domain": self.domain} if self.domain else {"format": 2, "language": "next"}
        case = {**kind, "origin": self.origins, "found": {**found, "verdict": "wrong"}}
        (folder / "stencil.py").write_text(self.description.text, "utf-8")
        save_arrays(folder / "inputs.npz", self.before)
        save_arrays(folder / "actual.npz", self.after)
        (folder / "case.json").write_text(json.dumps(case, indent=2) + "\n")

    def compare(self, policy: str) -> Report:
        with tempfile.TemporaryDirectory(prefix="plumbline-") as folder:
            self.save(Path(folder), policy)
            try:
                axes = "IJK" if self.domain else None
                report = invoke("compare", [folder], actual=f"{folder}/actual.npz", policy=policy, axes=axes)
            except InputError as error:
                raise InputError(str(error).replace(f"{folder}/", "")) from None
        text = report.text.split("actual.npz: ", 1)[-1].rstrip()
        return Report(report.verdict, report.status, text, report.data)

    def doubt(self, policy: str) -> str:
        """Why a wrong result need not be the backend's fault."""
        text = self.description.text
        if not self.was_build_seen and "literal_float_precision" not in text:
            narrow = text.replace("@gtscript.stencil(", "@gtscript.stencil(dtypes={float: np.float32}, ")
            if replace(self, description=Description(narrow)).compare(policy):
                return "it may have been built with `dtypes={float: np.float32}`, which a stencil does not keep"
        return self.description.doubt

    def judge(self, policy: str) -> Judgement:
        try:
            report = self.compare(policy)
            if report.status != 1:
                return Judgement("right" if report else "unchecked", report.text)
            if doubt := self.doubt(policy):
                return Judgement("unchecked", f"{doubt}; if that is not the cause, it is {report.text}")
            return Judgement("wrong", report.text, tuple(field["name"] for field in report.data["fields"]))
        except Exception as error:  # No test should fail for what only this could not do.
            return Judgement("unchecked", str(error) or repr(error))


class Recording(abc.ABC):
    """Made just before a call. The code that makes the call sees no error or warning from it."""

    def __init__(self, name: str) -> None:
        self.name, self.obstacle = name, ""

    @abc.abstractmethod
    def call(self) -> Call:
        """Once it has returned."""

    @contextlib.contextmanager
    def quietly(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                yield
        except Exception as error:
            self.obstacle = str(error) or repr(error)

    def finish(self) -> Call | Unchecked:
        if not self.obstacle:
            with self.quietly():
                return self.call()
        return Unchecked(self.name, self.obstacle)
