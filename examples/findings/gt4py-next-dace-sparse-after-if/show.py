# On DaCe, a sum over skipped slots of a sparse field that an `if` has chosen is an invalid memlet
# Seen with GT4Py 1.2.6, DaCe 2.0.0b2.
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


import dataclasses
import sys
import tempfile
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gt4py.next as gtx
import numpy as np


def load(source: str) -> Any:
    """GT4Py reads a function's text from its file, so there must be one."""
    gtx.config.BUILD_JOBS = 0  # Its pool of processes would run this script again in each.
    folder = tempfile.TemporaryDirectory(dir=".")
    path = Path(folder.name, "stencil.py").resolve()
    path.write_text(source, "utf-8")
    module = sys.modules["stencil"] = types.ModuleType("stencil")
    vars(module).update(__file__=str(path), __folder__=folder)
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return module


def dimension_of(described: dict[str, str]) -> Any:
    return gtx.Dimension(described["name"], gtx.DimensionKind(described["kind"]))


@dataclasses.dataclass
class Arguments:
    module: Any
    backend: Any
    arrays: dict[str, np.ndarray]
    origins: dict[str, tuple[int, ...]]
    guarded: Callable[[str, Any], Any]
    fields: dict[str, Any] = dataclasses.field(default_factory=dict)

    def domain_of(self, described: dict[str, Any]) -> Any:
        shape = self.arrays[described["name"]].shape
        ranges = zip(described["dimensions"], self.origins.get(described["name"]) or [0] * len(shape), shape)
        return gtx.domain({dimension_of(each): (-origin, length - origin) for each, origin, length in ranges})

    def value_of(self, parameter: dict[str, Any]) -> Any:
        name = parameter["name"]
        if "members" in parameter:
            members = tuple(map(self.value_of, parameter["members"]))
            return getattr(self.module, parameter["class"])(*members) if "class" in parameter else members
        if "dimensions" not in parameter:
            return bool(self.arrays[name]) if self.arrays[name].dtype == bool else self.arrays[name][()]
        field = gtx.as_field(self.domain_of(parameter), self.arrays[name], allocator=self.backend)
        self.fields[name] = gtx.common._field(self.guarded(name, field.ndarray), domain=field.domain)
        return self.fields[name]

    def offset_provider(self, tables: list[dict[str, Any]]) -> dict[str, Any]:
        """Compiled backends want a table for each sparse field, even if only single slots are taken."""
        provider = {}
        sparse = [
            each.domain
            for each in self.fields.values()
            if any(dimension.kind == gtx.DimensionKind.LOCAL for dimension in each.domain.dims[1:2])
        ]
        for domain in sorted(sparse, key=lambda each: each.ranges[0].stop):
            zeros = np.zeros((domain.ranges[0].stop, domain.shape[1]), np.int32)
            rows, local = domain.dims[:2]
            provider[local.value] = gtx.as_connectivity([rows, local], rows, zeros, allocator=self.backend)
        for table in tables:
            neighbours, entries = (
                dimension_of(table["neighbours"] or table["dimensions"][0]),
                self.arrays[table["name"]],
            )
            provider[table["name"]] = gtx.as_connectivity(
                self.domain_of(table), neighbours, entries, allocator=self.backend
            )
        return provider


def call_entry(
    entry: Any,
    module: Any,
    signature: dict[str, Any],
    arrays: dict[str, np.ndarray],
    origins: dict[str, tuple[int, ...]],
) -> None:
    with guard_zones() as guarded:
        given = Arguments(module, entry.backend, arrays, origins, guarded)
        named = {parameter["name"]: given.value_of(parameter) for parameter in signature["parameters"]}
        out = {} if hasattr(entry, "with_static_params") else {"out": named.pop("out")}
        entry(*named.values(), **out, offset_provider=given.offset_provider(signature["tables"]))
    arrays.update({name: np.array(field.ndarray) for name, field in given.fields.items()})


SOURCE = """\
import gt4py.next as gtx
from gt4py.next import Dims, Field, astype, float64, int32, neighbor_sum

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Edge = gtx.Dimension("Edge")
E2EDim = gtx.Dimension("E2E", kind=gtx.DimensionKind.LOCAL)


@gtx.field_operator
def op1(a0: Field[Dims[Edge, E2EDim, K], float64], s0: float64):
    t0 = astype(a0, int32)
    if 3.0 <= s0:
        t0 = t0
    return neighbor_sum(t0, axis=E2EDim)
"""
SIGNATURE = {'parameters': [{'name': 'a0',
                 'type': 'float64',
                 'dimensions': [{'name': 'Edge', 'kind': 'horizontal'},
                                {'name': 'E2E', 'kind': 'local'},
                                {'name': 'K', 'kind': 'vertical'}]},
                {'name': 's0', 'type': 'float64'},
                {'name': 'out',
                 'type': 'int32',
                 'dimensions': [{'name': 'Edge', 'kind': 'horizontal'}, {'name': 'K', 'kind': 'vertical'}]}],
 'tables': [{'name': 'E2E',
             'dimensions': [{'name': 'Edge', 'kind': 'horizontal'}, {'name': 'E2E', 'kind': 'local'}],
             'neighbours': None}]}

module = load(SOURCE)
from gt4py.next.program_processors.runners.dace import run_dace_cpu as backend
entry = getattr(module, 'op1').with_backend(backend)


def run(arrays, origins, domain):
    call_entry(entry, module, SIGNATURE, arrays, origins)


nan, inf = np.nan, np.inf
arrays = {
    'E2E': np.array([[-1, -1, 2, 2], [1, 0, -1, 0], [4, 0, 3, 2], [3, -1, -1, -1], [4, -1, 1, 0]], np.int64),
    'a0': np.array([[[1.0, 2.0, 3.0, 4.0, 5.0], [6.0, 7.0, 8.0, 9.0, 10.0], [11.0, 12.0, 13.0, 14.0, 15.0], [16.0, 17.0, 18.0, 19.0, 20.0]], [[21.0, 22.0, 23.0, 24.0, 25.0], [26.0, 27.0, 28.0, 29.0, 30.0], [31.0, 32.0, 33.0, 34.0, 35.0], [36.0, 37.0, 38.0, 39.0, 40.0]], [[41.0, 42.0, 43.0, 44.0, 45.0], [46.0, 47.0, 48.0, 49.0, 50.0], [51.0, 52.0, 53.0, 54.0, 55.0], [56.0, 57.0, 58.0, 59.0, 60.0]], [[61.0, 62.0, 63.0, 64.0, 65.0], [66.0, 67.0, 68.0, 69.0, 70.0], [71.0, 72.0, 73.0, 74.0, 75.0], [76.0, 77.0, 78.0, 79.0, 80.0]], [[81.0, 82.0, 83.0, 84.0, 85.0], [86.0, 87.0, 88.0, 89.0, 90.0], [91.0, 92.0, 93.0, 94.0, 95.0], [96.0, 97.0, 98.0, 99.0, 100.0]]], np.float64),
    'out': np.full((4, 4), 0, np.int32),
    's0': np.array(1.0, np.float64),
}
run(arrays, {'E2E': (), 'a0': (), 'out': (), 's0': ()}, ())
