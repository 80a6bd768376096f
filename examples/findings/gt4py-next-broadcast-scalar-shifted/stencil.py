import gt4py.next as gtx
from gt4py.next import broadcast, float64

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Edge = gtx.Dimension("Edge")


@gtx.field_operator
def op4(s0: float64):
    return broadcast(s0, (Edge, K))(K - 2)
