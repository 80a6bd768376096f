import gt4py.next as gtx
from gt4py.next import Dims, Field, astype, float64, int32

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Edge = gtx.Dimension("Edge")


@gtx.field_operator
def op1(m0: bool, a0: Field[Dims[Edge, K], float64]):
    t1 = -a0
    return (a0, a0, a0) if astype((7, m0, int32(2))[2], bool) else (a0, t1, t1)
