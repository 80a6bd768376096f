import gt4py.next as gtx
from gt4py.next import Dims, Field, int32, max_over

Edge = gtx.Dimension("Edge")
E2CDim = gtx.Dimension("E2C", kind=gtx.DimensionKind.LOCAL)


@gtx.field_operator
def op3(a1: Field[Dims[Edge, E2CDim], int32]):
    return max_over(a1, axis=E2CDim)
