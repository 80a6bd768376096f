# `gamma` is Python's, which raises at a pole, where embedded execution gives an infinity or NaN.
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
from gt4py.next import Dims, Field, float64, gamma

I = gtx.Dimension("I")


@gtx.field_operator
def probes(in1: Field[Dims[I], float64]):
    return gamma(in1)
"""
SIGNATURE = {'parameters': [{'name': 'in1', 'type': 'float64', 'dimensions': [{'name': 'I', 'kind': 'horizontal'}]},
                {'name': 'out', 'type': 'float64', 'dimensions': [{'name': 'I', 'kind': 'horizontal'}]}],
 'tables': []}

module = load(SOURCE)
from gt4py.next.program_processors.runners import roundtrip
backend = roundtrip.default
entry = getattr(module, 'probes').with_backend(backend)


def run(arrays, origins, domain):
    call_entry(entry, module, SIGNATURE, arrays, origins)


nan, inf = np.nan, np.inf
arrays = {
    'in1': np.array([1.0, -1.0, 1.0000000000000002, -1.0000000000000002, 0.9999999999999999, -0.9999999999999999, 0.0, -0.0, 5e-324, -5e-324, 0.5, -0.5, 0.5000000000000001, -0.5000000000000001, 0.49999999999999994, -0.49999999999999994, 1.5, -1.5, 1.5000000000000002, -1.5000000000000002, 1.4999999999999998, -1.4999999999999998, 2.5, -2.5, 2.5000000000000004, -2.5000000000000004, 2.4999999999999996, -2.4999999999999996, 2.0, -2.0, 2.0000000000000004, -2.0000000000000004, 1.9999999999999998, -1.9999999999999998, 3.0, -3.0, 3.0000000000000004, -3.0000000000000004, 2.9999999999999996, -2.9999999999999996, -7.0, 7.0, -6.999999999999999, 6.999999999999999, -7.000000000000001, 7.000000000000001, 0.1, -0.1, 0.10000000000000002, -0.10000000000000002, 0.09999999999999999, -0.09999999999999999, -0.3333333333333333, 0.3333333333333333, -0.33333333333333326, 0.33333333333333326, -0.33333333333333337, 0.33333333333333337, 0.4999999999999999, -0.4999999999999999, 1.0000000000000004, -1.0000000000000004, 1.1102230246251565e-16, -1.1102230246251565e-16, 1.1102230246251568e-16, -1.1102230246251568e-16, 1.1102230246251564e-16, -1.1102230246251564e-16, 1.0000000596046448, -1.0000000596046448, 1.000000059604645, -1.000000059604645, 1.0000000596046446, -1.0000000596046446, 1.0000000596046452, -1.0000000596046452, 4503599627370495.5, -4503599627370495.5, 4503599627370496.0, -4503599627370496.0, 4503599627370495.0, -4503599627370495.0, 4503599627370497.0, -4503599627370497.0, 4503599627370498.0, -4503599627370498.0, 16777216.0, -16777216.0, 16777216.000000004, -16777216.000000004, 16777215.999999998, -16777215.999999998, 2147483648.0, -2147483648.0, 2147483648.0000005, -2147483648.0000005, 2147483647.9999998, -2147483647.9999998, 9007199254740992.0, -9007199254740992.0, 9007199254740994.0, -9007199254740994.0, 9007199254740991.0, -9007199254740991.0, -9.223372036854776e+18, 9.223372036854776e+18, -9.223372036854775e+18, 9.223372036854775e+18, -9.223372036854778e+18, 9.223372036854778e+18, 1.7976931348623157e+308, -1.7976931348623157e+308, inf, -inf, 1.7976931348623155e+308, -1.7976931348623155e+308, 2.2250738585072014e-308, -2.2250738585072014e-308, 2.225073858507202e-308, -2.225073858507202e-308, 2.225073858507201e-308, -2.225073858507201e-308, 1e-323, -1e-323, nan, 0.7853981633974483, -0.7853981633974483, 0.7853981633974484, -0.7853981633974484, 0.7853981633974482, -0.7853981633974482, 1.5707963267948966, -1.5707963267948966, 1.5707963267948968, -1.5707963267948968, 1.5707963267948963, -1.5707963267948963, 3.141592653589793, -3.141592653589793, 3.1415926535897936, -3.1415926535897936, 3.1415926535897927, -3.1415926535897927, 1e+22, -1e+22, 1.0000000000000002e+22, -1.0000000000000002e+22, 9.999999999999998e+21, -9.999999999999998e+21, 1e-08, -1e-08, 1.0000000000000002e-08, -1.0000000000000002e-08, 9.999999999999999e-09, -9.999999999999999e-09, 1e-20, -1e-20, 1.0000000000000001e-20, -1.0000000000000001e-20, 9.999999999999998e-21, -9.999999999999998e-21, 4.0, -4.0, 4.000000000000001, -4.000000000000001, 3.9999999999999996, -3.9999999999999996, 8.0, -8.0, 8.000000000000002, -8.000000000000002, 7.999999999999999, -7.999999999999999, 27.0, -27.0, 27.000000000000004, -27.000000000000004, 26.999999999999996, -26.999999999999996, 1000.0, -1000.0, 1000.0000000000001, -1000.0000000000001, 999.9999999999999, -999.9999999999999, 3.5, -3.5, 3.5000000000000004, -3.5000000000000004, 3.4999999999999996, -3.4999999999999996, 127.5, -127.5, 127.50000000000001, -127.50000000000001, 127.49999999999999, -127.49999999999999, 128.5, -128.5, 128.50000000000003, -128.50000000000003, 128.49999999999997, -128.49999999999997, 32767.5, -32767.5, 32767.500000000004, -32767.500000000004, 32767.499999999996, -32767.499999999996, 2147483647.5, -2147483647.5, 2147483647.5000002, -2147483647.5000002, 2147483647.4999998, -2147483647.4999998, 9.2, -9.2, 9.200000000000001, -9.200000000000001, 9.199999999999998, -9.199999999999998, 19.1, -19.1, 19.100000000000005, -19.100000000000005, 19.099999999999998, -19.099999999999998, 26.5, -26.5, 26.500000000000004, -26.500000000000004, 26.499999999999996, -26.499999999999996, 27.3, -27.3, 27.300000000000004, -27.300000000000004, 27.299999999999997, -27.299999999999997, 35.04, -35.04, 35.040000000000006, -35.040000000000006, 35.03999999999999, -35.03999999999999, 88.72, -88.72, 88.72000000000001, -88.72000000000001, 88.71999999999998, -88.71999999999998, 89.4, -89.4, 89.40000000000002, -89.40000000000002, 89.39999999999999, -89.39999999999999, 103.9, -103.9, 103.90000000000002, -103.90000000000002, 103.89999999999999, -103.89999999999999, 170.5, -170.5, 170.50000000000003, -170.50000000000003, 170.49999999999997, -170.49999999999997, 171.6, -171.6, 171.60000000000002, -171.60000000000002, 171.59999999999997, -171.59999999999997, 709.78, -709.78, 709.7800000000001, -709.7800000000001, 709.7799999999999, -709.7799999999999, 710.4, -710.4, 710.4000000000001, -710.4000000000001, 710.3999999999999, -710.3999999999999, 745.1, -745.1, 745.1000000000001, -745.1000000000001, 745.0999999999999, -745.0999999999999, 3.4028234663852886e+38, -3.4028234663852886e+38, 3.402823466385289e+38, -3.402823466385289e+38, 3.4028234663852882e+38, -3.4028234663852882e+38, 3.4028235677973366e+38, -3.4028235677973366e+38, 3.402823567797337e+38, -3.402823567797337e+38, 3.4028235677973362e+38, -3.4028235677973362e+38, 1.401298464324817e-45, -1.401298464324817e-45, 1.4012984643248174e-45, -1.4012984643248174e-45, 1.4012984643248169e-45, -1.4012984643248169e-45, 7.006492321624085e-46, -7.006492321624085e-46, 7.006492321624087e-46, -7.006492321624087e-46, 7.0064923216240846e-46, -7.0064923216240846e-46], np.float64),
    'out': np.full((317,), 0.0, np.float64),
}
run(arrays, {'in1': (), 'out': ()}, ())
