import gt4py.next as gtx
from gt4py.next import Dims, Field, int64, max_over

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Edge = gtx.Dimension("Edge")
E2EDim = gtx.Dimension("E2E", kind=gtx.DimensionKind.LOCAL)
E2E = gtx.FieldOffset("E2E", source=Edge, target=(Edge, E2EDim))


@gtx.field_operator
def op1(a1: Field[Dims[Edge, K], int64]):
    return max_over(a1(E2E) ** 2, axis=E2EDim)
