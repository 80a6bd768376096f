import gt4py.next as gtx
from gt4py.next import Dims, Field, float64, int32
from gt4py.next.ffront.experimental import concat_where

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
I = gtx.Dimension("I")
J = gtx.Dimension("J")


@gtx.field_operator
def op1(n0: int32, a0: Field[Dims[I, J, K], float64], a1: Field[Dims[J, K], float64], s1: float64):
    return concat_where(K != n0, concat_where(K <= 0, a0, a1), s1), concat_where(K == n0 + 1, 0.0, a0)


@gtx.program
def prog(
    n0: int32,
    n1: int32,
    n2: int32,
    n3: int32,
    a3: Field[Dims[I, J, K], float64],
    s0: float64,
    a4: Field[Dims[J, K], float64],
    out9: Field[Dims[I, J, K], float64],
    out10: Field[Dims[I, J, K], float64],
):
    op1(n3 + 1, a3, a4, s0, out=(out9, out10), domain={I: (n0, n1), J: (0, 3), K: (n2, 4)})
