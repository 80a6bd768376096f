# `MOD` and `MODULO` of whole reals divide them as integers, which traps on -2^63 and -1.
# Seen with Debian flang-new version 19.1.7 (3~deb12u1).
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
import os
import pickle
import re
import signal
import subprocess
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NoReturn

import numpy as np

MOST_DIMENSIONS, LAST_WORDS, PR_SET_PDEATHSIG = 15, 1000, 1
# flang, and gfortran at -Ofast, put automatic arrays on the stack.
STACK = 1 << 30


class Stopped(Exception):
    """By STOP, or by an error that the compiler's runtime found."""


class Signalled(Exception):
    pass


def compile_library(command: list[str], source: str, driver: str) -> bytes:
    """Binding is lazy, since the source may call missing procedures from routines that never run."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "kernel.f90").write_text(source, "utf-8")
        Path(folder, "driver.f90").write_text(driver, "utf-8")
        words = [*command, "-shared", "-fPIC", "-Wl,-Bsymbolic,-z,lazy", "kernel.f90", "driver.f90", "-o", "kernel.so"]
        environment = {**os.environ, "LC_ALL": "C"}
        done = subprocess.run(words, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode != 0:
            said = done.stderr.decode(errors="replace").replace(f"{folder}/", "")
            # If the source has errors, the driver's only follow from them.
            said = re.split(r"\n[^\n]*driver\.f90", said)[0] if "kernel.f90:" in said else said
            raise subprocess.SubprocessError(said)
        return Path(folder, "kernel.so").read_bytes()


def enter(library: Path, tables: list[np.ndarray]) -> None:
    system = ctypes.CDLL(None)
    system.dlopen.restype, system.dlerror.restype = ctypes.c_void_p, ctypes.c_char_p
    handle = system.dlopen(bytes(library), os.RTLD_LAZY)
    if not handle:
        raise Stopped(system.dlerror().decode().removeprefix(f"{library}: "))
    ctypes.CDLL(None, handle=handle).plumbline_entry(*(ctypes.c_void_p(table.ctypes.data) for table in tables))


def call_here(library: Path, arrays: dict[str, np.ndarray], lower: dict[str, tuple[int, ...]]) -> dict[str, np.ndarray]:
    with guard_zones() as guarded:
        placed = {name: guarded(name, array) if array.ndim else array for name, array in arrays.items()}
        addresses = np.array([array.ctypes.data for array in placed.values()], np.uintp)
        lows, sizes = np.ones((2, len(placed), MOST_DIMENSIONS), np.int64)
        for n, (name, array) in enumerate(placed.items()):
            lows[n, : array.ndim], sizes[n, : array.ndim] = lower.get(name) or 1, array.shape
        threading.stack_size(STACK)
        with ThreadPoolExecutor(1) as thread:
            thread.submit(enter, library, [addresses, lows, sizes]).result()
    return placed


def serve_call(folder: Path, output: int, arrays: dict[str, np.ndarray], lower: dict[str, tuple[int, ...]]) -> NoReturn:
    """Leaves the arrays, or an exception, in the folder. A routine that hangs must not outlive its caller."""
    try:
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        os.chdir(folder)
        for source, stream in ((os.open(os.devnull, os.O_RDONLY), 0), (output, 1), (output, 2)):
            os.dup2(source, stream)
        (folder / "outcome").write_bytes(pickle.dumps(call_here(folder / "kernel.so", arrays, lower)))
    except Exception as error:
        (folder / "outcome").write_bytes(pickle.dumps(error))
    finally:
        os._exit(0)


def last_words(stream: int) -> str:
    kept = b""
    with open(stream, "rb") as output:
        while more := output.read(1 << 16):
            kept = (kept + more)[-8 * LAST_WORDS :]
    words = kept.decode(errors="replace").split("\nError termination.")[0].strip()[-LAST_WORDS:]
    return f", and its last output was:\n{words}" if words else ""


def call_routine(
    library: bytes, types: dict[str, str], arrays: dict[str, np.ndarray], lower: dict[str, tuple[int, ...]]
) -> None:
    """In a process of its own, so that saved variables start afresh. `types` has the driver's arrays in order."""
    given = {name: np.array(arrays[name], dtype, order="F") for name, dtype in types.items()}
    with tempfile.TemporaryDirectory() as path:
        folder = Path(path).resolve()
        (folder / "kernel.so").write_bytes(library)
        reading, writing = os.pipe()
        if (child := os.fork()) == 0:
            serve_call(folder, writing, given, lower)
        os.close(writing)
        words = last_words(reading)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status < 0:
            raise Signalled(f"it was ended by signal {-status} ({signal.strsignal(-status)}){words}")
        if not (folder / "outcome").exists():
            raise Stopped(f"it stopped with status {status} before the routine returned{words}")
        outcome = pickle.loads((folder / "outcome").read_bytes())
    if isinstance(outcome, Exception):
        raise outcome
    arrays.update({name: array.astype(arrays[name].dtype) for name, array in outcome.items()})


SOURCE = """\
module generated
  implicit none
contains
  subroutine kernel(out0, in1, in2)
    real(8), dimension(1), intent(inout) :: out0
    real(8), dimension(1), intent(in) :: in1
    real(8), dimension(1), intent(in) :: in2
    out0 = mod(in1, in2)
  end subroutine kernel
end module generated
"""
DRIVER = """\
subroutine plumbline_entry(pl_address, pl_low, pl_size) bind(C)
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_ptr
  use generated, only: pl_used1 => kernel
  implicit none
  type(c_ptr) :: pl_address(*)
  integer(8) :: pl_low(15, *), pl_size(15, *)
  integer(8) :: pl_i1, pl_i2, pl_i3, pl_i4, pl_i5, pl_i6, pl_i7, pl_i8, pl_i9, pl_i10, pl_i11, pl_i12, pl_i13, pl_i14, pl_i15
  real(8), pointer, contiguous :: pl_data1(:)
  real(8), pointer, contiguous :: pl_data2(:)
  real(8), pointer, contiguous :: pl_data3(:)
  call c_f_pointer(pl_address(1), pl_data1, pl_size(:1, 1))
  call c_f_pointer(pl_address(2), pl_data2, pl_size(:1, 2))
  call c_f_pointer(pl_address(3), pl_data3, pl_size(:1, 3))
  call pl_used1( &
    pl_data1, &
    pl_data2, &
    pl_data3 &
  )
end subroutine
"""
TYPES = {'out0': 'f8', 'in1': 'f8', 'in2': 'f8'}
LOWER = {}

code = SOURCE
library = compile_library(['flang-new-19', '-O2'], code, DRIVER)


def run(arrays, origins, domain):
    call_routine(library, TYPES, arrays, LOWER)


nan, inf = np.nan, np.inf
arrays = {
    'in1': np.array([-9.223372036854776e+18], np.float64),
    'in2': np.array([-1.0], np.float64),
    'out0': np.array([0.0], np.float64),
}
run(arrays, {'in1': (), 'in2': (), 'out0': ()}, ())
