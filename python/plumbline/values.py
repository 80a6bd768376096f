"""Python's values in the forms that the command reads."""

import contextlib
import enum
import importlib
import itertools
import math
import sys
import weakref
import zipfile
from collections.abc import Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from plumbline.command import InputError

views_by_owner: dict[int, dict[str, int]] = {}
memory_numbers = itertools.count()


def as_python(value: Any) -> str:
    """The text of a constant."""
    if isinstance(value, enum.IntEnum):
        return str(int(value))
    if isinstance(value, np.generic):
        return repr(bool(value)) if value.dtype == bool else f"np.{value.dtype}({as_python(value.item())})"
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    if value is None or isinstance(value, (bool, int, float)):
        return repr(value)
    if type(value).__name__ == "AxisIndex":
        return f"{value.axis}[{value.index}] + {value.offset}"
    if isinstance(value, type) and issubclass(value, (np.generic, int, float)):
        return f"np.{np.dtype(value)}".replace("np.bool", "bool")
    raise InputError(f"a stencil cannot use {value!r} as a constant")


def device_interface(value: Any) -> dict[str, Any] | None:
    """Where an array on a GPU lies. CuPy on ROCm has no `__cuda_array_interface__`."""
    if hasattr(value, "__cuda_array_interface__"):
        return dict(value.__cuda_array_interface__)
    if getattr(sys.modules.get("cupy"), "ndarray", None) in type(value).__mro__:
        return {"data": (value.data.ptr,), "shape": value.shape, "strides": value.strides, "typestr": value.dtype.str}
    return None


def on_host(value: Any) -> np.ndarray:
    """CuPy refuses to be converted unasked."""
    if device_interface(value) is None:
        return np.asarray(value)
    return np.asarray((value if hasattr(value, "get") else importlib.import_module("cupy").asarray(value)).get())


def footprint(value: Any) -> np.ndarray:
    """An array at the addresses of `value`. If those are a GPU's, its elements must not be touched."""
    if (found := device_interface(value)) is None:
        return np.asarray(value)
    layout = {key: found.get(key) for key in ("shape", "strides", "typestr")}
    return np.asarray(SimpleNamespace(__array_interface__={**layout, "data": (found["data"][0], True), "version": 3}))


def share_memory(a: Any, b: Any) -> bool:
    return a is b or np.shares_memory(footprint(a), footprint(b))


def memory_of(value: Any) -> int:
    """The same number for each view of the same elements, for as long as the array that owns them lives."""
    owner = value
    while hasattr(getattr(owner, "base", None), "base"):
        owner = owner.base
    if id(owner) not in views_by_owner:
        views_by_owner[id(owner)] = {}
        with contextlib.suppress(TypeError):
            weakref.finalize(owner, views_by_owner.pop, id(owner))
    layout = footprint(value).__array_interface__
    key = repr([layout[part] for part in ("shape", "strides", "typestr")] + [layout["data"][0]])
    return views_by_owner[id(owner)].setdefault(key, next(memory_numbers))


def save_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    """As `np.savez`, which would take a parameter called `file` for its own."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, value in arrays.items():
            if value is not None:
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.lib.format.write_array(member, on_host(value), allow_pickle=False)
