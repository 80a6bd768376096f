import gt4py.next as gtx
from gt4py.next import Dims, Field, float64
from gt4py.next.ffront.experimental import concat_where

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
KHalf = gtx.flip_staggered(K)


@gtx.scan_operator(axis=K, forward=True, init=(float64(-1.5),))
def sweep1(carry: tuple[float64,], a0: float64):
    return a0,


@gtx.field_operator
def op2(a0: Field[Dims[KHalf], float64], a1: Field[Dims[K], float64]):
    return concat_where(K <= 0, a0(K + 0.5), a1)


@gtx.field_operator
def op5(a0: Field[Dims[KHalf], float64], a1: Field[Dims[K], float64]):
    return sweep1(op2(a0, a1))
