import gt4py.next as gtx
from gt4py.next import Dims, Field, abs, int32

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
I = gtx.Dimension("I")
J = gtx.Dimension("J")


@gtx.field_operator
def op2(a0: Field[Dims[I, J, K], int32]):
    return (a0 % (abs(a0) + int32(1)))(I + 1)(K + 2)
