# The built-in maxval_X starts from 0, so the greatest of negative values is 0.
# Seen with PSyclone 3.4.0, GNU Fortran (Debian 12.2.0-14+deb12u1) 12.2.0.
import os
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


import ctypes
import subprocess
import tempfile
from pathlib import Path

import numpy as np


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
    arguments = [*(np.array(size, np.int32) for size in domain), np.array(np.inf), np.array(np.nan)]
    placed = {}
    with guard_zones() as guarded:
        for name, origin in origins.items():
            array = arrays[name]
            placed[name] = guarded(name, np.array(array, np.int32 if array.dtype == bool else array.dtype, order="F"))
            arguments += [np.array(end, np.int32) for at, n in zip(origin, array.shape) for end in (-at, n - at - 1)]
            arguments.append(placed[name])
        call(library, arguments)
    arrays.update({name: array.astype(arrays[name].dtype) for name, array in placed.items()})


import contextlib
import ctypes
import re
import tempfile
from pathlib import Path

import numpy as np
from psyclone.alg_gen import Alg
from psyclone.configuration import Config
from psyclone.domain.lfric.transformations import LFRicLoopFuseTrans
from psyclone.parse.algorithm import parse
from psyclone.psyGen import PSyFactory
from psyclone.psyir.nodes import Loop
from psyclone.psyir.transformations import OMPParallelTrans, TransformationError
from psyclone.transformations import LFRicOMPLoopTrans

INFRASTRUCTURE = """
module constants_mod
  integer, parameter :: r_def = 8, i_def = 4
end module

module field_mod
  use constants_mod
  type function_space_type
    integer(i_def) :: undf
  contains
    procedure :: get_undf
  end type
  type field_proxy_type
    real(r_def), pointer :: data(:)
    type(function_space_type) :: vspace
  end type
  type field_type
    real(r_def), pointer :: data(:)
  contains
    procedure :: get_proxy
  end type
contains
  integer(i_def) function get_undf(self)
    class(function_space_type), intent(in) :: self
    get_undf = self%undf
  end function
  type(field_proxy_type) function get_proxy(self)
    class(field_type), intent(in) :: self
    get_proxy%data => self%data
    get_proxy%vspace%undf = size(self%data)
  end function
end module
"""

ENTRY = """
subroutine entry(n, addresses) bind(C)
  use iso_c_binding
  use algorithm_mod
  use field_mod
  type scalar_type
    real(8), pointer :: data
  end type
  integer :: n, f
  type(c_ptr) :: addresses(*)
  type(scalar_type) :: scalars({scalars})
  type(field_type) :: fields({fields})
  do f = 1, {fields}
    call c_f_pointer(addresses(f), fields(f)%data, [n])
  end do
  do f = 1, {scalars}
    call c_f_pointer(addresses({fields} + f), scalars(f)%data)
  end do
  call algorithm({arguments})
end
"""


class DataRace(Exception):
    pass


def lfric_sources(algorithm: str, fields: int, scalars: int, parallel: str, fuse: bool) -> list[str]:
    Config.get().api = "lfric"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "algorithm.x90").write_text(algorithm)
        tree, calls = parse(f"{folder}/algorithm.x90", api="lfric")
    layer = PSyFactory("lfric", distributed_memory=False).create(calls)
    for invoke in layer.invokes.invoke_list:
        for loop in invoke.schedule.walk(Loop)[1:] if fuse else ():
            with contextlib.suppress(TransformationError):  # All fields do have the same space.
                LFRicLoopFuseTrans().apply(loop.siblings[loop.position - 1], loop, same_space=True)
        for loop in invoke.schedule.walk(Loop) if parallel != "serial" else ():
            LFRicOMPLoopTrans().apply(loop, {"reprod": parallel == "reproducible"})
            OMPParallelTrans().apply(loop.parent.parent)
    arguments = [*(f"fields({n + 1})" for n in range(fields)), *(f"scalars({n + 1})%data" for n in range(scalars))]
    entry = ENTRY.format(fields=fields, scalars=scalars, arguments=", ".join(arguments))
    return [INFRASTRUCTURE, str(layer.gen), str(Alg(tree, layer).gen), entry]


def require_no_race(layer: str) -> None:
    """A run shows a race only now and then, so each scalar that a parallel region sets must be private or reduced."""
    for region in re.findall(r"!\$omp parallel\b.*?!\$omp end parallel", layer, re.DOTALL):
        clauses = " ".join(re.findall(r"(?:private|reduction)\((.*?)\)", region))
        for statement, name in re.findall(r"^ *((\w+) = .*)", region, re.MULTILINE):
            if name not in re.findall(r"\w+", clauses):
                raise DataRace(f"all threads run `{statement}`, and no clause makes `{name}` private or a reduction")


def domain_of(array: np.ndarray, origin: tuple[int, ...], domain: tuple[int, ...]) -> np.ndarray:
    return array[tuple(slice(at, at + n) for at, n in zip(origin, domain))] if array.ndim else array


def call_algorithm(
    library: ctypes.CDLL, fields: list[str], scalars: list[str], views: dict[str, np.ndarray], size: int
) -> None:
    """`views` has the parameters' domains. The other names are those of temporaries."""
    with guard_zones() as guarded:
        data = [guarded(name, views[name].flatten() if name in views else np.zeros(size)) for name in fields]
        data += [guarded(name, np.array(views.get(name, 0.0), float)) for name in scalars]
        call(library, [np.array(size, np.int32), np.array([array.ctypes.data for array in data], np.uintp)])
    for name, values in zip(fields + scalars, data):
        if name in views:
            views[name][...] = values.reshape(views[name].shape)


ALGORITHM = """\
module algorithm_mod
contains
subroutine algorithm(a_0, out_1)
  use constants_mod, only: r_def
  use field_mod, only: field_type
  type(field_type), intent(inout) :: a_0
  real(r_def), intent(inout) :: out_1
  call invoke( &
    maxval_X(out_1, a_0) &
  )
end subroutine
end module
"""
FIELDS, SCALARS = ['a'], ['out']

SOURCES = lfric_sources(ALGORITHM, len(FIELDS), len(SCALARS), 'serial', fuse=True)
require_no_race(SOURCES[1])
os.environ.setdefault("OMP_NUM_THREADS", "3")
library = build_library(SOURCES, ['-O2', '-fopenmp'])


def run(arrays, origins, domain):
    views = {name: domain_of(array, origins[name], domain) for name, array in arrays.items()}
    call_algorithm(library, FIELDS, SCALARS, views, int(np.prod(domain)))


nan, inf = np.nan, np.inf
arrays = {
    'a': np.array([[[-0.375]]], np.float64),
    'out': np.array(0.0, np.float64),
}
run(arrays, {'a': (0, 0, 0), 'out': ()}, (1, 1, 1))
actual = arrays['out'][()].item()
print("out() is", actual, "and should be -0.375")
raise SystemExit(0 if -0.375 <= actual <= -0.375 else 1)
