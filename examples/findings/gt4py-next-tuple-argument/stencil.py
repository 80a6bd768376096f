import gt4py.next as gtx
from gt4py.next import Dims, Field, float64

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
I = gtx.Dimension("I")
J = gtx.Dimension("J")


@gtx.field_operator
def op3(q0: tuple[Field[Dims[I, J, K], float64]], s0: float64):
    return q0[0] > s0


@gtx.program
def prog(a4: Field[Dims[I, J, K], float64], s0: float64, out3: Field[Dims[I, J, K], bool]):
    op3((a4,), s0, out=out3, domain={I: (0, 3), J: (0, 3), K: (1, 3)})
