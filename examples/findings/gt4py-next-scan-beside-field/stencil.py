import gt4py.next as gtx
from gt4py.next import Dims, Field, float64

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Cell = gtx.Dimension("Cell")


@gtx.scan_operator(axis=K, forward=True, init=2.0)
def sweep2(carry: float64, a0: float64):
    return a0


@gtx.field_operator
def op1(a1: Field[Dims[Cell, K], float64]):
    return a1, a1, sweep2(a1)


@gtx.program(grid_type=gtx.GridType.UNSTRUCTURED)
def prog(
    a4: Field[Dims[Cell, K], float64],
    out4: Field[Dims[Cell, K], float64],
    out5: Field[Dims[Cell, K], float64],
    out6: Field[Dims[Cell, K], float64],
):
    op1(a4, out=(out4, out5, out6), domain={Cell: (0, 5), K: (2, 5)})
