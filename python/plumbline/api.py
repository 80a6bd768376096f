"""The commands, on NumPy arrays."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from plumbline.command import InputError, NoVerdict, Report, invoke
from plumbline.values import as_python, save_arrays
from plumbline.watch import Unchecked, watching

# A Python or Fortran file, a case folder, the text of a Python file, a GT4Py stencil object, a function that defines a
# stencil, or a program or operator of gt4py.next.
Stencil = str | os.PathLike[str] | Callable[..., Any]
Origin = Sequence[int] | Mapping[str, Sequence[int]]
Policy = Literal["strict", "contract", "port", "fast"]


def listed(numbers: Sequence[int]) -> str:
    return ",".join(map(str, numbers))


def as_list(values: str | os.PathLike[str] | Sequence[Any]) -> list[Any]:
    return [values] if isinstance(values, (str, os.PathLike)) else list(values)


def origin_options(origin: Origin | None) -> list[str]:
    if not isinstance(origin, Mapping):
        return [] if origin is None else [listed(origin)]
    return [listed(at) if name == "_all_" else f"{name}={listed(at)}" for name, at in origin.items()]


@contextlib.contextmanager
def subject(
    stencil: Stencil,
    arrays: Mapping[str, ArrayLike] | None,
    domain: Sequence[int] | None,
    origin: Origin | None,
    externals: Mapping[str, Any] | None,
    name: str | None,
) -> Iterator[tuple[Path, Path, dict[str, object]]]:
    """A scratch folder, the path to give a command, and its options."""
    with tempfile.TemporaryDirectory(prefix="plumbline-") as scratch:
        folder, externals = Path(scratch), dict(externals or {})
        if hasattr(stencil, "definition_stage"):
            from plumbline.next.describe import describe_entry

            stencil, name = describe_entry(stencil)
        elif callable(stencil):
            from plumbline.live import describe

            stencil, externals = describe(stencil, externals).text, {}
        if isinstance(stencil, str) and "\n" in stencil:
            (folder / "stencil.py").write_text(stencil, "utf-8")
            (folder / "plumbline.toml").touch()  # The working folder's settings are for the files in it.
            stencil = folder / "stencil.py"
        if arrays is not None:
            save_arrays(folder / "inputs.npz", arrays)
        options: dict[str, object] = {
            "stencil": name,
            "inputs": None if arrays is None else folder / "inputs.npz",
            "domain": None if domain is None else listed(domain),
            "origin": origin_options(origin),
            "define": [
                f"{key}={value if isinstance(value, str) else as_python(value)}" for key, value in externals.items()
            ],
        }
        yield folder, Path(stencil), options


def run(
    stencil: Stencil,
    arrays: Mapping[str, ArrayLike] | None = None,
    *,
    domain: Sequence[int] | None = None,
    origin: Origin | None = None,
    externals: Mapping[str, Any] | None = None,
    name: str | None = None,
    arithmetic: Literal["exact", "ieee"] | None = None,
    backend: str | None = None,
    **options: object,
) -> dict[str, np.ndarray]:
    """Each parameter that the stencil writes, whole, from the oracle or a backend. `arrays` stay as they are."""
    with subject(stencil, arrays, domain, origin, externals, name) as (folder, path, given):
        output = folder / "output.npz"
        report = invoke("run", [path], output=output, arithmetic=arithmetic, backend=backend, **given, **options)
        if not report:
            raise RuntimeError(report.text)
        with np.load(output) as written:
            return dict(written)


def verify(
    stencil: Stencil,
    arrays: Mapping[str, ArrayLike] | None = None,
    *,
    backends: str | Sequence[str] = (),
    domain: Sequence[int] | None = None,
    origin: Origin | None = None,
    externals: Mapping[str, Any] | None = None,
    name: str | None = None,
    policy: Policy | None = None,
    **options: object,
) -> Report:
    """Judges backends against the oracle, on `arrays` or else on random inputs."""
    with subject(stencil, arrays, domain, origin, externals, name) as (_, path, given):
        return invoke("verify", [path], backend=as_list(backends), policy=policy, **given, **options)


def compare(
    stencil: Stencil,
    arrays: Mapping[str, ArrayLike] | None,
    actual: Mapping[str, ArrayLike],
    *,
    domain: Sequence[int] | None = None,
    origin: Origin | None = None,
    externals: Mapping[str, Any] | None = None,
    name: str | None = None,
    policy: Policy | None = None,
    **options: object,
) -> Report:
    """Judges `actual`, which was computed elsewhere from `arrays`."""
    with subject(stencil, arrays, domain, origin, externals, name) as (folder, path, given):
        save_arrays(folder / "actual.npz", actual)
        return invoke("compare", [path], actual=folder / "actual.npz", policy=policy, **given, **options)


def fuzz(
    backends: str | Sequence[str] = (),
    *,
    time: float | str | None = None,
    programs: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    out: str | os.PathLike[str] | None = None,
    features: str | Sequence[str] = (),
    known: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] = (),
    **options: object,
) -> Report:
    """Runs a campaign. Its findings are listed in `report.data["findings"]`."""
    chosen = {"backend": as_list(backends), "features": ",".join(as_list(features)) or None, "known": as_list(known)}
    return invoke("fuzz", time=time, programs=programs, seed=seed, jobs=jobs, out=out, **chosen, **options)


def assert_correct(stencil: Callable[..., Any], /, *positional: Any, **arguments: Any) -> None:
    """Calls a GT4Py stencil, program or operator as usual, and raises `AssertionError` unless its result is right.

    `stencil` may also be any function that calls stencils. Where there is no verdict, the error is a `NoVerdict`.
    """
    __tracebackhide__ = True
    calls: list[Any] = []
    with watching(calls.append):
        stencil(*positional, **arguments)
    if not calls:
        raise InputError(f"{stencil!r} ran no GT4Py stencil, so there is nothing to judge")
    doubts = []
    for call in calls:
        if isinstance(call, Unchecked):
            doubts.append(f"{call.name}: {call.reason}")
        elif (judgement := call.judge("contract")).state == "wrong":
            raise AssertionError(f"{call.name}: {judgement.text}")
        elif judgement.state == "unchecked":
            doubts.append(f"{call.name}: {judgement.text}")
    if doubts:
        raise NoVerdict(doubts[0])
