# Integer `/` is NumPy's true division, so the quotient of a large int64 passes through a float64.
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
from gt4py.next import Dims, Field, int64

I = gtx.Dimension("I")


@gtx.field_operator
def probes(in1: Field[Dims[I], int64], in2: Field[Dims[I], int64]):
    return in1 / in2
"""
SIGNATURE = {'parameters': [{'name': 'in1', 'type': 'int64', 'dimensions': [{'name': 'I', 'kind': 'horizontal'}]},
                {'name': 'in2', 'type': 'int64', 'dimensions': [{'name': 'I', 'kind': 'horizontal'}]},
                {'name': 'out', 'type': 'int64', 'dimensions': [{'name': 'I', 'kind': 'horizontal'}]}],
 'tables': []}

module = load(SOURCE)
backend = None
entry = getattr(module, 'probes').with_backend(backend)


def run(arrays, origins, domain):
    call_entry(entry, module, SIGNATURE, arrays, origins)


nan, inf = np.nan, np.inf
arrays = {
    'in1': np.array([9223372036854775807], np.int64),
    'in2': np.array([1], np.int64),
    'out': np.array([0], np.int64),
}
run(arrays, {'in1': (), 'in2': (), 'out': ()}, ())
actual = arrays['out'][(0,)].item()
print("out(0,) is", actual, "and should be 9223372036854775807")
raise SystemExit(0 if 9223372036854775807 <= actual <= 9223372036854775807 else 1)
