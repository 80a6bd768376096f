import gt4py.next as gtx
from gt4py.next import Dims, Field, astype, float64, int32, neighbor_sum

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Edge = gtx.Dimension("Edge")
E2EDim = gtx.Dimension("E2E", kind=gtx.DimensionKind.LOCAL)


@gtx.field_operator
def op1(a0: Field[Dims[Edge, E2EDim, K], float64], s0: float64):
    t0 = astype(a0, int32)
    if 3.0 <= s0:
        t0 = t0
    return neighbor_sum(t0, axis=E2EDim)
