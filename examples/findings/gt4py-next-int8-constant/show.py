# `int8` is among the built-in types, but a constant of it raises `ValueError`.
# Seen with GT4Py 1.2.6.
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


import gt4py.next as gtx
from gt4py.next import Dims, Field, abs, arccos, arccosh, arcsin, arcsinh, arctan, arctanh, astype, broadcast, cbrt, ceil, cos, cosh, exp, floor, fmod, gamma, isfinite, isinf, isnan, log, max_over, maximum, min_over, minimum, neighbor_sum, sin, sinh, sqrt, tan, tanh, trunc, where, float32, float64, int8, int16, int32, int64

BACKEND = None

I, J, Cell = gtx.Dimension("I"), gtx.Dimension("J"), gtx.Dimension("Cell")
K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)


def field_of(guarded, name, domain, array):
    field = gtx.as_field(domain, array, allocator=BACKEND)
    return gtx.common._field(guarded(name, field.ndarray), domain=field.domain)


def call(program, parts, bounds):
    # Each part is a name, an array with the axes that it has, and its origin.
    fields = []
    with guard_zones() as guarded:
        for name, array, axes, origin in parts:
            ranges = {{"I": I, "J": J, "K": K}[a]: (-at, n - at) for a, at, n in zip(axes, origin, array.shape)}
            fields.append(field_of(guarded, name, gtx.domain(ranges), array) if axes else array[()])
        program.with_backend(BACKEND)(*fields, *map(np.int32, bounds), offset_provider={})
    for (_, array, axes, _), field in zip(parts, fields):
        if axes:
            array[...] = field.asnumpy()


@gtx.field_operator
def stage0(a_1: Field[Dims[I, J, K], int8], b_2: Field[Dims[I, J, K], int8]):
    v0 = (a_1 % b_2)
    v1 = astype(where((((v0 < int8(0)) & (b_2 > int8(0))) | ((v0 > int8(0)) & (b_2 < int8(0)))), (v0 + b_2), v0), float64)
    return v1


@gtx.program(grid_type=gtx.GridType.CARTESIAN)
def program1(a_1: Field[Dims[I, J, K], int8], b_2: Field[Dims[I, J, K], int8], out_0: Field[Dims[I, J, K], float64], n0: int32, n1: int32, n2: int32, n3: int32):
    stage0(a_1, b_2, out=(out_0), domain={I: (n0, n1), J: (n0, n2), K: (n0, n3)})


def run(arrays, origins, domain):
    ni, nj, nk = domain
    data = {"": np.arange(nk), **arrays}
    origins = {"": (0,), **origins}
    parts = [
        ('a', data['a'], 'IJK', origins['a']),
        ('b', data['b'], 'IJK', origins['b']),
        ('out', data['out'], 'IJK', origins['out']),
    ]
    call(program1, parts, [0, ni, nj, nk])


nan, inf = np.nan, np.inf
arrays = {
    'a': np.array([[[0]]], np.int8),
    'b': np.array([[[1]]], np.int8),
    'out': np.array([[[0.0]]], np.float64),
}
run(arrays, {'a': (0, 0, 0), 'b': (0, 0, 0), 'out': (0, 0, 0)}, (1, 1, 1))
