import gt4py.next as gtx
from gt4py.next import Dims, Field, int32, neighbor_sum

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Edge = gtx.Dimension("Edge")
E2EDim = gtx.Dimension("E2E", kind=gtx.DimensionKind.LOCAL)
E2E = gtx.FieldOffset("E2E", source=Edge, target=(Edge, E2EDim))


@gtx.field_operator
def op1(a0: Field[Dims[Edge, K], int32]):
    return neighbor_sum(a0(E2E), axis=E2EDim)
