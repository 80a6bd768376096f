import gt4py.next as gtx
from gt4py.next import Dims, Field, broadcast, int32

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Edge = gtx.Dimension("Edge")


@gtx.scan_operator(axis=K, forward=True, init=int32(1))
def sweep1(carry: int32, a0: int32, a2: int32):
    return a2


@gtx.field_operator
def op1(a0: Field[Dims[Edge, K], int32], a2: Field[Dims[K], int32]):
    return sweep1(a0, broadcast(a2, (Edge, K)))
