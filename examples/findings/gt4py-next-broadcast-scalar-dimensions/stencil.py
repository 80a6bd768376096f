import gt4py.next as gtx
from gt4py.next import Dims, Field, broadcast, float64

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
I = gtx.Dimension("I")


@gtx.field_operator
def op1(a0: Field[Dims[I], float64]):
    return a0 - broadcast(float64(-0.5), (I, K))
