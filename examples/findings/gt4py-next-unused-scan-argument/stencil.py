import gt4py.next as gtx
from gt4py.next import Dims, Field, float64

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
I = gtx.Dimension("I")


@gtx.scan_operator(axis=K, forward=True, init=(2.0,))
def sweep1(carry: tuple[float64,], a0: float64, a2: float64):
    t4, *p0 = a0, a2, carry
    return t4,


@gtx.field_operator
def op1(a1: Field[Dims[I, K], float64], a2: Field[Dims[I, K], float64]):
    return sweep1(a1, a2(K - 1))
