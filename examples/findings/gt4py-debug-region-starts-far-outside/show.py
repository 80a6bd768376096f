# A region whose only bound lies far outside the domain, as NDSL's do away from a tile's edge, has no condition left and fails an assertion.
# Seen with GT4Py 1.2.6.
import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, I, PARALLEL, computation, horizontal, interval, region


def reduced(a: Field[np.float64], out: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        with horizontal(region[I[0] - 32766:, :]):
            out = a


from gt4py.cartesian.gtscript import stencil as build

stencil = build(backend='debug', definition=reduced, literal_int_precision=64, literal_float_precision=64, format_source=False)

import contextlib
import ctypes
import mmap
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

LEAST_ZONE, MOST_ZONE, FENCE = 64 << 10, 16 << 20, 16 << 20


class OutOfBounds(Exception):
    pass


def fenced(size: int) -> np.ndarray:
    """Bytes between two stretches of memory that end the process when they are touched."""
    whole = np.frombuffer(mmap.mmap(-1, size + 2 * FENCE, mmap.MAP_PRIVATE), np.uint8)
    for fence in (whole[:FENCE], whole[-FENCE:]):
        if ctypes.CDLL(None).mprotect(ctypes.c_void_p(fence.ctypes.data), ctypes.c_size_t(FENCE), 0) != 0:
            raise MemoryError("no guard zone could be set up")
    return whole[FENCE:-FENCE]


class Guarded:
    """A copy of an array of NumPy's or CuPy's, with its strides and alignment, amid signalling NaNs."""

    def __init__(self, name: str, array: Any, number: int) -> None:
        self.name, self.is_on_host = name, isinstance(array, np.ndarray)
        # Each array has its own, or a copy from one zone to another would not show.
        self.canary = (0x7FA4A502 if array.dtype == np.float32 else 0x7FF4A502) + number % 250
        self.span = array.itemsize + sum(max(n - 1, 0) * step for n, step in zip(array.shape, array.strides))
        pages, zone = -(-self.span // mmap.PAGESIZE) + 1, min(max(self.span, LEAST_ZONE), MOST_ZONE) // mmap.PAGESIZE
        self.start = zone * mmap.PAGESIZE + (array.ctypes.data if self.is_on_host else array.data.ptr) % mmap.PAGESIZE
        size = (pages + 2 * zone) * mmap.PAGESIZE
        self.memory: Any = fenced(size) if self.is_on_host else sys.modules["cupy"].empty(size, np.uint8)
        self.memory.view(np.uint32)[...] = self.canary
        if self.is_on_host:
            self.array: Any = np.ndarray(array.shape, array.dtype, self.memory, self.start, array.strides)
        else:
            placed = sys.modules["cupy"].ndarray(array.shape, array.dtype, self.memory.data + self.start, array.strides)
            self.array = placed if type(placed) is type(array) else placed.view(type(array))
        self.array[...] = array

    def check(self) -> None:
        size, found = self.array.itemsize, self.memory if self.is_on_host else self.memory.get()
        wanted = np.full(found.size // 4, self.canary, np.uint32).view(np.uint8)
        wanted_elements, found_elements = (
            np.ndarray(self.array.shape, f"u{size}", each, self.start, self.array.strides) for each in (wanted, found)
        )
        wanted_elements[...] = found_elements
        if (changed := np.flatnonzero(found != wanted)).size:
            strays = np.unique((changed - self.start) // size)
            first, end = strays[0], self.span // size
            where = f"{-first} before its start" if first < 0 else f"{first - end + 1} past its end"
            where = "in the padding between two of its rows" if 0 <= first < end else where
            count, which = ("1 element", "") if strays.size == 1 else (f"{strays.size} elements", "the first ")
            raise OutOfBounds(f"it wrote {count} outside the array `{self.name}`, {which}{where}")


@contextlib.contextmanager
def guard_zones() -> Iterator[Callable[[str, Any], Any]]:
    """Gives a function from a name and an array to a guarded copy, and checks all copies at the end."""
    copies: list[Guarded] = []

    def guarded(name: str, array: Any) -> Any:
        copies.append(Guarded(name, array, len(copies)))
        return copies[-1].array

    yield guarded
    for each in copies:
        each.check()


import gt4py.storage

AXES = {'a': 'IJK', 'out': 'IJK'}


def place(array, axes, origin):
    if not axes:
        return array if array.ndim else array[()]
    dimensions = [*axes, *map(str, range(array.ndim - len(axes)))]
    aligned = [max(at, 0) for at in origin] + [0] * (array.ndim - len(axes))
    return gt4py.storage.from_array(
        array, array.dtype, backend=stencil.backend, aligned_index=aligned, dimensions=dimensions
    )


def run(arrays, origins, domain):
    placed = {name: place(arrays[name], axes, origins[name]) for name, axes in AXES.items()}
    with guard_zones() as guarded:
        placed.update({name: guarded(name, array) for name, array in placed.items() if array.ndim})
        stencil(**placed, origin={name: origins[name] for name in AXES if AXES[name]}, domain=domain)
    arrays.update({name: np.asarray(array) for name, array in placed.items() if array.ndim})


nan, inf = np.nan, np.inf
arrays = {
    'a': np.array([[[0.0]]], np.float64),
    'out': np.array([[[0.0]]], np.float64),
}
run(arrays, {'a': (0, 0, 0), 'out': (0, 0, 0)}, (1, 1, 1))
