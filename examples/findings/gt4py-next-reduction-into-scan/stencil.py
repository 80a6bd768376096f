import gt4py.next as gtx
from gt4py.next import Dims, Field, float64, neighbor_sum

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Cell = gtx.Dimension("Cell")
Edge = gtx.Dimension("Edge")
C2EDim = gtx.Dimension("C2E", kind=gtx.DimensionKind.LOCAL)
C2E = gtx.FieldOffset("C2E", source=Edge, target=(Cell, C2EDim))
E2EDim = gtx.Dimension("E2E", kind=gtx.DimensionKind.LOCAL)


@gtx.scan_operator(axis=K, forward=True, init=3.0)
def sweep2(carry: float64, a0: float64):
    return a0


@gtx.field_operator
def op6(a0: Field[Dims[Edge, E2EDim, K], float64]):
    return sweep2(neighbor_sum(neighbor_sum(a0, axis=E2EDim)(C2E), axis=C2EDim))
