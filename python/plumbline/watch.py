"""Judges the calls of GT4Py stencils while they are watched."""

import contextlib
import itertools
import json
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import gt4py
import numpy as np
from gt4py.cartesian.stencil_builder import StencilBuilder
from gt4py.cartesian.stencil_object import StencilObject

from plumbline.command import InputError, Report, invoke
from plumbline.live import Build, annotations_of, build_of, describe
from plumbline.values import on_host, save_arrays


@dataclass
class Call:
    text: str
    backend: str
    domain: list[int]
    origins: dict[str, list[int]]
    before: dict[str, np.ndarray]
    after: dict[str, np.ndarray]

    def save(self, folder: Path, policy: str) -> None:
        """As a case, with what came back in `actual.npz`."""
        found = {"backend": f"gt4py:{self.backend}", "version": f"GT4Py {gt4py.__version__}", "policy": policy}
        case = {"format": 1, "domain": self.domain, "origin": self.origins, "found": {**found, "verdict": "wrong"}}
        (folder / "stencil.py").write_text(self.text, "utf-8")
        save_arrays(folder / "inputs.npz", self.before)
        save_arrays(folder / "actual.npz", self.after)
        (folder / "case.json").write_text(json.dumps(case, indent=2) + "\n")

    def compare(self, policy: str, options: dict[str, object]) -> Report:
        with tempfile.TemporaryDirectory(prefix="plumbline-") as folder:
            self.save(Path(folder), policy)
            try:
                report = invoke("compare", [folder], actual=f"{folder}/actual.npz", policy=policy, **options)
            except InputError as error:
                raise InputError(str(error).replace(f"{folder}/", "")) from None
        text = report.text.split("actual.npz: ", 1)[-1].rstrip()
        return Report(report.verdict, report.status, text, report.data)


@dataclass
class Checked:
    name: str
    state: Literal["right", "wrong", "unchecked"]
    text: str
    call: Call | None = None


@dataclass
class Watcher:
    report: Callable[[Checked], None]
    policy: str
    options: dict[str, object]


watchers: list[Watcher] = []


def name_of(stencil: Any) -> str:
    definition = stencil.definition_func
    return f"{definition.__module__}.{definition.__qualname__} on {stencil.backend}"


def require_apart(fields: dict[str, Any], call: Call) -> None:
    """The oracle gives each parameter memory of its own."""
    changed = {name for name in fields if call.before[name].tobytes() != call.after[name].tobytes()}
    for a, b in itertools.combinations(sorted(fields), 2):
        if {a, b} & changed and (fields[a] is fields[b] or np.shares_memory(on_host(fields[a]), on_host(fields[b]))):
            raise InputError(f"`{a}` and `{b}` share memory, which the call changes")


def judge(stencil: Any, call: Call, fields: dict[str, Any], watcher: Watcher) -> Checked:
    require_apart(fields, call)
    description = describe(stencil)
    call.text, doubt = description.text, description.doubt
    report = call.compare(watcher.policy, watcher.options)
    if report.status != 1:
        return Checked(name_of(stencil), "right" if report else "unchecked", report.text)
    if not build_of(stencil).is_recorded and "literal_float_precision" not in call.text:
        narrow = call.text.replace("@gtscript.stencil(", "@gtscript.stencil(dtypes={float: np.float32}, ")
        if replace(call, text=narrow).compare(watcher.policy, watcher.options):
            doubt = "it may have been built with `dtypes={float: np.float32}`, which a stencil does not keep"
    if doubt:
        return Checked(name_of(stencil), "unchecked", f"{doubt}; if that is not the cause, it is {report.text}")
    return Checked(name_of(stencil), "wrong", report.text, call)


def checked_run(run: Callable[..., None]) -> Callable[..., None]:
    def wrapper(self: Any, _domain_: Any, _origin_: Any, exec_info: Any = None, **arguments: Any) -> None:
        if not watchers:
            return run(self, _domain_, _origin_, exec_info, **arguments)
        given = {name: value for name, value in arguments.items() if value is not None}
        before = {name: on_host(value).copy() for name, value in given.items()}
        try:
            run(self, _domain_, _origin_, exec_info, **arguments)
        except Exception as error:
            for watcher in watchers:
                watcher.report(Checked(name_of(self), "unchecked", f"it raised {type(error).__name__}"))
            raise
        fields = {name: value for name, value in given.items() if self.field_info.get(name)}
        origins = {name: [int(at) for at in _origin_[name][: len(self.field_info[name].axes)]] for name in fields}
        after = {name: on_host(value) for name, value in fields.items()}
        call = Call("", self.backend, [int(size) for size in _domain_], origins, before, after)
        for watcher in list(watchers):
            try:
                checked = judge(self, call, fields, watcher)
            except Exception as error:  # No test should fail for what only this could not do.
                checked = Checked(name_of(self), "unchecked", str(error) or repr(error))
            watcher.report(checked)

    wrapper.is_checked = True  # type: ignore[attr-defined]
    return wrapper


def watch_class(stencil_class: Any) -> None:
    """`run` is what a call and a frozen stencil have in common."""
    run = vars(stencil_class).get("run")
    if run and not hasattr(run, "is_checked"):
        stencil_class.run = checked_run(run)
    for subclass in stencil_class.__subclasses__():
        watch_class(subclass)


@contextlib.contextmanager
def watching(report: Callable[[Checked], None], policy: str = "contract", **options: object) -> Iterator[None]:
    """Reports each call of a stencil, whenever that was built. `options` are those of `compare`."""
    build = StencilBuilder.build

    def recording_build(builder: Any) -> Any:
        stencil_class = build(builder)
        constants = annotations_of(builder.definition)["nonlocals"]
        stencil_class._plumbline_build = Build(dict(builder.externals), dict(getattr(builder, "dtypes", {})), constants)
        watch_class(stencil_class)
        return stencil_class

    for stencil_class in StencilObject.__subclasses__():
        watch_class(stencil_class)
    StencilBuilder.build = recording_build
    watchers.append(watcher := Watcher(report, policy, options))
    try:
        yield
    finally:
        watchers.remove(watcher)
        StencilBuilder.build = build
