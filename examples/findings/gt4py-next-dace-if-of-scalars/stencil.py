import gt4py.next as gtx
from gt4py.next import Dims, Field, float64

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
I = gtx.Dimension("I")


@gtx.field_operator
def op1(m0: bool):
    if m0:
        return 0.1
    return 0.1


@gtx.field_operator
def op2(a0: Field[Dims[I, K], float64], s0: float64, m0: bool):
    return a0 - op1(m0) * s0
