import gt4py.next as gtx
from gt4py.next import Dims, Field, float64

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Edge = gtx.Dimension("Edge")


@gtx.field_operator
def op3(m1: bool, a0: Field[Dims[Edge, K], float64], a1: Field[Dims[Edge, K], float64]):
    if m1 ^ (m1 ^ False):
        t0 = a0
    else:
        t0 = a1
    return t0
