"""Builds Fortran and calls it. A finding's script holds this file's text, so it needs only NumPy."""

import ctypes
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from plumbline.adapters.guards import guard_zones


def build_library(sources: list[str], flags: list[str]) -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "all.f90").write_text("\n".join(sources))
        command = ["gfortran", "-shared", "-fPIC", "-w", "-ffree-line-length-none", *flags, "all.f90", "-o", "all.so"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if done.returncode != 0:
            raise subprocess.SubprocessError(done.stderr)
        return ctypes.CDLL(f"{folder}/all.so")


def call(library: ctypes.CDLL, arguments: list[np.ndarray]) -> None:
    library.entry(*(ctypes.c_void_p(argument.ctypes.data) for argument in arguments))


def call_stencil(
    library: ctypes.CDLL, arrays: dict[str, np.ndarray], origins: dict[str, tuple[int, ...]], domain: tuple[int, ...]
) -> None:
    """`origins` has the parameters in order."""
    integers, placed = list(domain), {}
    with guard_zones() as guarded:
        for name, origin in origins.items():
            array = arrays[name]
            placed[name] = guarded(name, np.array(array, np.int32 if array.dtype == bool else array.dtype, order="F"))
            integers += [end for at, n in zip(origin, array.shape) for end in (-at, n - at - 1)]
        addresses = np.array([array.ctypes.data for array in placed.values()], np.uintp)
        sizes = np.array([array.size for array in placed.values()], np.int64)
        call(library, [np.array(integers, np.int32), np.array([np.inf, np.nan]), addresses, sizes])
    arrays.update({name: array.astype(arrays[name].dtype) for name, array in placed.items()})
