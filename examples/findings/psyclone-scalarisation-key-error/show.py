# ScalarisationTrans raises KeyError on an array whose index it has already made a scalar.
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
  subroutine stencil(ni, nj, nk, infinity, nan, out_0_ilo, out_0_ihi, out_0_jlo, out_0_jhi, out_0_klo, out_0_khi, out_0)
    integer, intent(in) :: ni, nj, nk
    real(kind=r8), intent(in) :: infinity, nan
    integer, intent(in) :: out_0_ilo, out_0_ihi, out_0_jlo, out_0_jhi, out_0_klo, out_0_khi
    real(kind=r8), intent(inout) :: out_0(out_0_ilo:out_0_ihi, out_0_jlo:out_0_jhi, out_0_klo:out_0_khi)
    real(kind=r4) :: t_1(0:ni - 1, 0:nj - 1, 0:nk - 1, 0:2)
    integer(kind=i8) :: t2_2(0:ni - 1, 0:nj - 1, 0:nk - 1)
    integer :: i, j, k
    t_1(:, :, :, :) = 1.0_r4
    t2_2(0:ni - 1, 0:nj - 1, 0:nk - 1) = 2_i8
    do k = 0, nk - 1
      do j = 0, nj - 1
        do i = 0, ni - 1
          out_0(i, j, k) = real(t_1(i, j, k, t2_2(i, j, k)), kind=r8)
        end do
      end do
    end do
  end subroutine stencil
end module stencil_mod
"""
ENTRY = """\
subroutine entry(ni, nj, nk, infinity, nan, out_0_ilo, out_0_ihi, out_0_jlo, out_0_jhi, out_0_klo, out_0_khi, out_0) bind(C)
  use stencil_mod
  integer, intent(in) :: ni, nj, nk
  real(kind=r8), intent(in) :: infinity, nan
  integer, intent(in) :: out_0_ilo, out_0_ihi, out_0_jlo, out_0_jhi, out_0_klo, out_0_khi
  real(kind=r8), intent(inout) :: out_0(out_0_ilo:out_0_ihi, out_0_jlo:out_0_jhi, out_0_klo:out_0_khi)
  call stencil(ni, nj, nk, infinity, nan, out_0_ilo, out_0_ihi, out_0_jlo, out_0_jhi, out_0_klo, out_0_khi, out_0)
end
"""

tree = FortranReader().psyir_from_source(SOURCE)
transformations.ArrayAssignment2LoopsTrans().apply(tree.walk(nodes.Assignment)[0])
transformations.ArrayAssignment2LoopsTrans().apply(tree.walk(nodes.Assignment)[1])
transformations.LoopFuseTrans().apply(tree.walk(nodes.Loop)[4], tree.walk(nodes.Loop)[7])
transformations.LoopFuseTrans().apply(tree.walk(nodes.Loop)[5], tree.walk(nodes.Loop)[7])
transformations.LoopFuseTrans().apply(tree.walk(nodes.Loop)[6], tree.walk(nodes.Loop)[7])
transformations.ScalarisationTrans().apply(tree.walk(nodes.Loop)[6])
library = build_library([FortranWriter()(tree), ENTRY], ["-O2", "-fopenmp"])


def run(arrays, origins, domain):
    call_stencil(library, arrays, {name: origins[name] for name in ["out"]}, domain)


nan, inf = np.nan, np.inf
arrays = {
    "out": np.array([[[0.0]]], np.float64),
}
run(arrays, {"out": (0, 0, 0)}, (1, 1, 1))
