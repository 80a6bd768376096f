"""Builds a routine with its driver, and calls it. A finding's script holds this file's text, so it needs only NumPy."""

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

from plumbline.adapters.guards import guard_zones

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
