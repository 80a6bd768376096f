import gt4py.next as gtx
from gt4py.next import Dims, Field, float64
from gt4py.next.ffront.experimental import concat_where

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
I = gtx.Dimension("I")


@gtx.field_operator
def op1(s0: float64, a4: Field[Dims[I, K], float64]):
    return concat_where((K >= -2) & (K < 2), s0 ** -2, a4 ** 2)
