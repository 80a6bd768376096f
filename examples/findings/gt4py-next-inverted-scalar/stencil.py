import gt4py.next as gtx
from gt4py.next import Dims, Field, float64

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
I = gtx.Dimension("I")


@gtx.field_operator
def op1(m0: Field[Dims[I, K], bool], s0: float64):
    return m0 ^ ~(s0 > 0.5)


@gtx.program
def prog(m0: Field[Dims[I, K], bool], out2: Field[Dims[I, K], bool]):
    op1(m0, 2.5, out=out2, domain={I: (1, 3), K: (0, 5)})
