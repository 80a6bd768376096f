import gt4py.next as gtx
from gt4py.next import Dims, Field, float64

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
I = gtx.Dimension("I")


@gtx.field_operator
def op1(deref: Field[Dims[I, K], float64]):
    return deref / deref


@gtx.program
def prog(a0: Field[Dims[I, K], float64], out1: Field[Dims[I, K], float64]):
    op1(a0, out=out1, domain={I: (1, 2), K: (0, 1)})
