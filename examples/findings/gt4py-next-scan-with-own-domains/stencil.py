import gt4py.next as gtx
from gt4py.next import Dims, Field, float64

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Cell = gtx.Dimension("Cell")


@gtx.scan_operator(axis=K, forward=True, init=1.0)
def sweep2(carry: float64, a0: float64):
    return carry


@gtx.field_operator
def op2(a0: Field[Dims[Cell, K], float64], a2: Field[Dims[Cell, K], float64]):
    return sweep2(a0), a2


@gtx.program(grid_type=gtx.GridType.UNSTRUCTURED)
def prog(
    a6: Field[Dims[Cell, K], float64],
    a8: Field[Dims[Cell, K], float64],
    out4: Field[Dims[Cell, K], float64],
    out5: Field[Dims[Cell, K], float64],
):
    op2(a6, a8, out=(out4, out5), domain=({Cell: (0, 3), K: (2, 6)}, {Cell: (0, 3), K: (3, 8)}))
