# A WHERE inside a WHERE is lowered to a whole loop nest inside the outer one's IF, so the outer mask no longer applies point by point.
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


from psyclone.psyir import nodes, transformations
from psyclone.psyir.backend.fortran import FortranWriter
from psyclone.psyir.frontend.fortran import FortranReader

SOURCE = """\
module stencil_mod
  implicit none
  integer, parameter :: i1 = 1, i2 = 2, i4 = 4, i8 = 8, r4 = 4, r8 = 8
contains
  subroutine stencil(ni, nj, nk, infinity, nan, a_0_ilo, a_0_ihi, a_0_jlo, a_0_jhi, a_0_klo, a_0_khi, a_0, out_1_ilo, out_1_ihi, out_1_jlo, out_1_jhi, out_1_klo, out_1_khi, out_1, b_2_ilo, b_2_ihi, b_2_jlo, b_2_jhi, b_2_klo, b_2_khi, b_2, c_3_ilo, c_3_ihi, c_3_jlo, c_3_jhi, c_3_klo, c_3_khi, c_3)
    integer, intent(in) :: ni, nj, nk
    real(kind=r8), intent(in) :: infinity, nan
    integer, intent(in) :: a_0_ilo, a_0_ihi, a_0_jlo, a_0_jhi, a_0_klo, a_0_khi
    real(kind=r8), intent(in) :: a_0(a_0_ilo:a_0_ihi, a_0_jlo:a_0_jhi, a_0_klo:a_0_khi)
    integer, intent(in) :: out_1_ilo, out_1_ihi, out_1_jlo, out_1_jhi, out_1_klo, out_1_khi
    real(kind=r8), intent(inout) :: out_1(out_1_ilo:out_1_ihi, out_1_jlo:out_1_jhi, out_1_klo:out_1_khi)
    integer, intent(in) :: b_2_ilo, b_2_ihi, b_2_jlo, b_2_jhi, b_2_klo, b_2_khi
    logical, intent(in) :: b_2(b_2_ilo:b_2_ihi, b_2_jlo:b_2_jhi, b_2_klo:b_2_khi)
    integer, intent(in) :: c_3_ilo, c_3_ihi, c_3_jlo, c_3_jhi, c_3_klo, c_3_khi
    logical, intent(in) :: c_3(c_3_ilo:c_3_ihi, c_3_jlo:c_3_jhi, c_3_klo:c_3_khi)
    integer :: i, j, k
    where (b_2(0:ni - 1, 0:nj - 1, 0:nk - 1))
      where (c_3(0:ni - 1, 0:nj - 1, 0:nk - 1))
        out_1(0:ni - 1, 0:nj - 1, 0:nk - 1) = a_0(0:ni - 1, 0:nj - 1, 0:nk - 1)
      end where
    end where
  end subroutine stencil
end module stencil_mod
"""
ENTRY = """\
subroutine entry(ni, nj, nk, infinity, nan, a_0_ilo, a_0_ihi, a_0_jlo, a_0_jhi, a_0_klo, a_0_khi, a_0, out_1_ilo, out_1_ihi, out_1_jlo, out_1_jhi, out_1_klo, out_1_khi, out_1, b_2_ilo, b_2_ihi, b_2_jlo, b_2_jhi, b_2_klo, b_2_khi, b_2, c_3_ilo, c_3_ihi, c_3_jlo, c_3_jhi, c_3_klo, c_3_khi, c_3) bind(C)
  use stencil_mod
  integer, intent(in) :: ni, nj, nk
  real(kind=r8), intent(in) :: infinity, nan
  integer, intent(in) :: a_0_ilo, a_0_ihi, a_0_jlo, a_0_jhi, a_0_klo, a_0_khi
  real(kind=r8), intent(in) :: a_0(a_0_ilo:a_0_ihi, a_0_jlo:a_0_jhi, a_0_klo:a_0_khi)
  integer, intent(in) :: out_1_ilo, out_1_ihi, out_1_jlo, out_1_jhi, out_1_klo, out_1_khi
  real(kind=r8), intent(inout) :: out_1(out_1_ilo:out_1_ihi, out_1_jlo:out_1_jhi, out_1_klo:out_1_khi)
  integer, intent(in) :: b_2_ilo, b_2_ihi, b_2_jlo, b_2_jhi, b_2_klo, b_2_khi
  logical, intent(in) :: b_2(b_2_ilo:b_2_ihi, b_2_jlo:b_2_jhi, b_2_klo:b_2_khi)
  integer, intent(in) :: c_3_ilo, c_3_ihi, c_3_jlo, c_3_jhi, c_3_klo, c_3_khi
  logical, intent(in) :: c_3(c_3_ilo:c_3_ihi, c_3_jlo:c_3_jhi, c_3_klo:c_3_khi)
  call stencil(ni, nj, nk, infinity, nan, a_0_ilo, a_0_ihi, a_0_jlo, a_0_jhi, a_0_klo, a_0_khi, a_0, out_1_ilo, out_1_ihi, out_1_jlo, out_1_jhi, out_1_klo, out_1_khi, out_1, b_2_ilo, b_2_ihi, b_2_jlo, b_2_jhi, b_2_klo, b_2_khi, b_2, c_3_ilo, c_3_ihi, c_3_jlo, c_3_jhi, c_3_klo, c_3_khi, c_3)
end
"""

tree = FortranReader().psyir_from_source(SOURCE)
transformations.ChunkLoopTrans().apply(tree.walk(nodes.Loop)[4], chunksize=2)
transformations.ChunkLoopTrans().apply(tree.walk(nodes.Loop)[6], chunksize=2)
transformations.OMPLoopTrans(omp_directive="paralleldo").apply(tree.walk(nodes.Loop)[3], enable_reductions=True)
library = build_library([FortranWriter()(tree), ENTRY], ["-O2", "-fopenmp"])


def run(arrays, origins, domain):
    call_stencil(library, arrays, {name: origins[name] for name in ["a", "out", "b", "c"]}, domain)


nan, inf = np.nan, np.inf
arrays = {
    "a": np.full((1, 1, 3), 1.0, np.float64),
    "b": np.array([[[True, False, False]]], np.bool),
    "c": np.full((1, 1, 3), True, np.bool),
    "out": np.full((1, 1, 3), 0.0, np.float64),
}
run(arrays, {"a": (0, 0, 0), "b": (0, 0, 0), "c": (0, 0, 0), "out": (0, 0, 0)}, (1, 1, 3))
actual = arrays["out"][(0, 0, 1)].item()
print("out(0, 0, 1) is", actual, "and should be 0.0")
raise SystemExit(0 if 0.0 <= actual <= 0.0 else 1)
