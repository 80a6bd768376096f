import gt4py.next as gtx
from gt4py.next import Dims, Field, astype, float64

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Edge = gtx.Dimension("Edge")


@gtx.scan_operator(axis=K, forward=True, init=1e-3)
def sweep1(carry: float64, a0: float64):
    return a0


@gtx.field_operator
def op1(a2: Field[Dims[Edge, K], float64]):
    return astype(sweep1(a2), float64)
