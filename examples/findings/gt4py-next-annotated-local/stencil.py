import gt4py.next as gtx
from gt4py.next import Dims, Field, float64

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
I = gtx.Dimension("I")
J = gtx.Dimension("J")


@gtx.field_operator
def op2(a0: Field[Dims[I, J, K], float64]):
    t1: Field[Dims[I, J, K], float64] = a0
    return t1
