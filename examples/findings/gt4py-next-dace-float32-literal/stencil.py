import gt4py.next as gtx
from gt4py.next import Dims, Field, float32, neighbor_sum

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Edge = gtx.Dimension("Edge")
E2EDim = gtx.Dimension("E2E", kind=gtx.DimensionKind.LOCAL)


@gtx.scan_operator(axis=K, forward=True, init=(float32(0.1), float32(1e-3)))
def sweep1(carry: tuple[float32, float32], a0: float32):
    return a0, float32(1e-3) - carry[1]


@gtx.field_operator
def op3(a0: Field[Dims[Edge, E2EDim, K], float32], a1: Field[Dims[Edge, K], float32]):
    return neighbor_sum(a0 * a0 - a0, axis=E2EDim) * sweep1(a1)[1]
