import gt4py.next as gtx
from gt4py.next import Dims, Field, int32

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
I = gtx.Dimension("I")


@gtx.field_operator
def op1(a0: Field[Dims[I, K], int32]):
    return a0 * (a0 / int32(4))
