import gt4py.next as gtx
from gt4py.next import Dims, Field, abs, float64

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
I = gtx.Dimension("I")


@gtx.field_operator
def op1(a0: Field[Dims[I, K], float64]):
    return abs(a0)


@gtx.program
def prog(a2: Field[Dims[I, K], float64], out2: Field[Dims[I, K], float64]):
    op1(a2, out=out2, domain={I: (3, 3), K: (0, 1)})
