"""Has PSyclone generate an LFRic algorithm's layer, and runs it against just enough of a field module.

A finding's script holds this file's text, so it needs only NumPy and PSyclone.
"""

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

from plumbline.adapters.fortran.native import call
from plumbline.adapters.guards import guard_zones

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
