import gt4py.next as gtx
from gt4py.next import Dims, Field, astype, float32, float64
from gt4py.next.ffront.experimental import concat_where

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
I = gtx.Dimension("I")


@gtx.field_operator
def op1(a1: Field[Dims[I, K], float32]):
    return astype(concat_where(2 == K, float32(0.1), a1), float64)
