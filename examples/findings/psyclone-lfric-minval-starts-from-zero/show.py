# The built-in minval_X starts from 0, so the least of positive values is 0.
# Seen with PSyclone 3.4.0, GNU Fortran (Debian 12.2.0-14+deb12u1) 12.2.0.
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
    for name, origin in origins.items():
        array = arrays[name]
        placed[name] = np.array(array, np.int32 if array.dtype == bool else array.dtype, order="F")
        arguments += [np.array(end, np.int32) for at, n in zip(origin, array.shape) for end in (-at, n - at - 1)]
        arguments.append(placed[name])
    call(library, arguments)
    arrays.update({name: array.astype(arrays[name].dtype) for name, array in placed.items()})


import contextlib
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
subroutine entry(n, data, scalars) bind(C)
  use algorithm_mod
  use field_mod
  integer :: n, f
  real(8), target :: data(n, {fields})
  real(8) :: scalars(*)
  type(field_type) :: fields({fields})
  do f = 1, {fields}
    fields(f)%data => data(:, f)
  end do
  call algorithm({arguments})
end
"""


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
    arguments = [*(f"fields({n + 1})" for n in range(fields)), *(f"scalars({n + 1})" for n in range(scalars))]
    entry = ENTRY.format(fields=fields, arguments=", ".join(arguments))
    return [INFRASTRUCTURE, str(layer.gen), str(Alg(tree, layer).gen), entry]


def domain_of(array: np.ndarray, origin: tuple[int, ...], domain: tuple[int, ...]) -> np.ndarray:
    return array[tuple(slice(at, at + n) for at, n in zip(origin, domain))] if array.ndim else array


def lfric_arguments(fields: list[np.ndarray | None], scalars: list[np.ndarray | None], size: int) -> list[np.ndarray]:
    """None stands for a temporary."""
    data = np.array([np.zeros(size) if field is None else field.ravel() for field in fields])
    return [np.array(size, np.int32), data, np.array([0.0 if scalar is None else scalar for scalar in scalars], float)]


ALGORITHM = """\
module algorithm_mod
contains
subroutine algorithm(spare0, out_0)
  use constants_mod, only: r_def
  use field_mod, only: field_type
  type(field_type), intent(inout) :: spare0
  real(r_def), intent(inout) :: out_0
  call invoke( &
    setval_c(spare0, 1.0_r_def), &
    minval_X(out_0, spare0) &
  )
end subroutine
end module
"""
FIELDS, SCALARS = [None], ["out"]

SOURCES = lfric_sources(ALGORITHM, len(FIELDS), len(SCALARS), "serial", fuse=True)
library = build_library(SOURCES, ["-O2", "-fopenmp"])


def run(arrays, origins, domain):
    views = {name: domain_of(array, origins[name], domain) for name, array in arrays.items()}
    arguments = lfric_arguments([*map(views.get, FIELDS)], [*map(views.get, SCALARS)], int(np.prod(domain)))
    call(library, arguments)
    for name, values in zip(FIELDS + SCALARS, [*arguments[1], *arguments[2]]):
        if name in views:
            views[name][...] = values.reshape(views[name].shape)


nan, inf = np.nan, np.inf
arrays = {
    "out": np.array(0.0, np.float64),
}
run(arrays, {"out": ()}, (1, 1, 1))
actual = arrays["out"][()].item()
print("out() is", actual, "and should be 1.0")
raise SystemExit(0 if 1.0 <= actual <= 1.0 else 1)
