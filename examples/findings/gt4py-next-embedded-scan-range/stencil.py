import gt4py.next as gtx
from gt4py.next import Dims, Field, float64
from gt4py.next.ffront.experimental import concat_where

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
I = gtx.Dimension("I")


@gtx.scan_operator(axis=K, forward=True, init=-1.5)
def sweep2(carry: float64, a0: float64):
    return carry * carry


@gtx.field_operator
def op1(a0: Field[Dims[I, K], float64]):
    return concat_where(K == 2, sweep2(a0), a0)
