import gt4py.next as gtx
from gt4py.next import Dims, Field, float64, int32

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Cell = gtx.Dimension("Cell")


@gtx.field_operator
def op1(m0: bool, a0: Field[Dims[Cell, K], int32], a1: Field[Dims[Cell, K], float64]):
    t0 = True if True else m0
    if m0:
        t0 = m0
    return a0 >= a0 ** 2 if m0 & t0 else a1 <= a1


@gtx.program(grid_type=gtx.GridType.UNSTRUCTURED)
def prog(
    m1: bool,
    a0: Field[Dims[Cell, K], int32],
    a1: Field[Dims[Cell, K], float64],
    out4: Field[Dims[Cell, K], bool],
):
    op1(m1, a0, a1, out=out4, domain={Cell: (0, 5), K: (0, 5)})
