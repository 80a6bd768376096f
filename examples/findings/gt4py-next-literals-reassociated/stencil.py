import gt4py.next as gtx
from gt4py.next import Dims, Field, float64

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Edge = gtx.Dimension("Edge")


@gtx.field_operator
def op1(a0: Field[Dims[Edge, K], float64], s0: float64):
    return s0 + (1e-3 - a0)(K - 1) - s0


@gtx.program(grid_type=gtx.GridType.UNSTRUCTURED)
def prog(a1: Field[Dims[Edge, K], float64], out2: Field[Dims[Edge, K], float64]):
    op1(a1, 2.5, out=out2[-8:-1, :])
