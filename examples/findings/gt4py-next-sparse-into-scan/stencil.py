import gt4py.next as gtx
from gt4py.next import Dims, Field, float64, neighbor_sum

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Edge = gtx.Dimension("Edge")
E2CDim = gtx.Dimension("E2C", kind=gtx.DimensionKind.LOCAL)


@gtx.scan_operator(axis=K, forward=False, init=1.0)
def sweep1(carry: float64, a0: float64):
    return a0


@gtx.field_operator
def op2(a1: Field[Dims[Edge, E2CDim, K], float64]):
    return sweep1(neighbor_sum(a1, axis=E2CDim))
