import gt4py.next as gtx
from gt4py.next import Dims, Field, float64, maximum

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
I = gtx.Dimension("I")


@gtx.field_operator
def op1(a0: Field[Dims[I, K], float64], m0: bool):
    return (a0 < maximum(2.0 if m0 else 0.0, 1e-3 - 0.0))(K - 2)
