"""Python's values in the forms that the command reads."""

import enum
import math
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from plumbline.command import InputError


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


def on_host(value: Any) -> np.ndarray:
    """CuPy refuses to be converted unasked."""
    return np.asarray(value.get() if hasattr(value, "__cuda_array_interface__") and hasattr(value, "get") else value)


def save_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    """As `np.savez`, which would take a parameter called `file` for its own."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, value in arrays.items():
            if value is not None:
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.lib.format.write_array(member, on_host(value), allow_pickle=False)
