import gt4py.next as gtx
from gt4py.next import Dims, Field, float64

I = gtx.Dimension("I")


@gtx.field_operator
def op1(a3: Field[Dims[I], float64]):
    return a3


@gtx.program
def prog(a1: Field[Dims[I], float64], out1: Field[Dims[I], float64]):
    op1(a1, out=out1, domain={I: (1, 1)})
